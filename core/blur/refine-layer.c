// SPDX-License-Identifier: GPL-3.0-or-later
// Coarse to fine, for a layer of a varying blur. A coarse level loses the fine patterns that line
// an aperture's outline, so its error is in proportion to the contrast there, divided by the
// radius. In most of a photograph that is too little to matter. The estimate is the mean contrast
// of the cells in an annulus around the outline, and where it is high, the layer cross-fades to its
// fine level.
#include "core/blur/layers.h"

// ---- The error estimate, for each cell. It is 1 where the coarse level is at its limit

enum { CONTRAST, LEVEL_COC }; // the inputs
enum {
  ANNULUS_SAMPLES = 32,
  CELL_MARGIN = 9, // pixels that a cell and its upsampling reach, on the diagonal
};

typedef struct {
  int16_t x, y;
} CellOffset;

typedef struct {
  FbStage stage;
  FbFactor factor; // of the CoC's level
  float radius;    // the aperture's larger one, in cells
  int least, most; // of the band's radii, in whole cells
  FbSize reach;    // in cells
  float borne;     // the contrast that makes an estimate of 1, for each cell of the radius
  GArray **annuli; // of CellOffset, for each radius from `least` on
} LayerEstimate;

// Two cells wide, and within the band's largest aperture. A sample of its cells is enough, since
// only contrast along much of the outline can matter.
static GArray *annulus_of(FbAperture aperture, double coc, double most, FbSize reach) {
  const double rx = aperture.radius_x / FB_CELL, ry = aperture.radius_y / FB_CELL;
  FbAperture outside = aperture, inside = aperture;
  outside.radius_x = MIN(coc * rx + 1, most * rx);
  outside.radius_y = MIN(coc * ry + 1, most * ry);
  inside.radius_x = MIN(coc, most) * rx - 1;
  inside.radius_y = MIN(coc, most) * ry - 1;
  g_auto(FbSpans) outer = fb_spans_of(outside);
  g_auto(FbSpans) inner = fb_spans_of(inside);
  GArray *annulus = g_array_new(FALSE, FALSE, sizeof(CellOffset));
  int found = 0;
  for (int y = -reach.height; y <= reach.height; y++)
    for (int x = -reach.width; x <= reach.width; x++) {
      const int across = outer.symmetric ? ABS(x) : x, down = outer.symmetric ? ABS(y) : y;
      if (fb_spans_coverage(&outer, across, down) < 0.5F ||
          fb_spans_coverage(&inner, across, down) >= 0.5F)
        continue;
      // Steps of the golden ratio pick evenly, and fall in with no row or column.
      if (fmod(found++ * 0.618034, 1) * (outer.area - inner.area) < ANNULUS_SAMPLES)
        g_array_append_val(annulus, ((CellOffset){(int16_t)x, (int16_t)y}));
    }
  return annulus;
}

static int level_pixel_of(int cell, double factor) {
  return (int)floor((cell + 0.5) * FB_CELL / factor);
}

static FbRect layer_estimate_needs(const FbStage *stage, int input, FbRect rect) {
  const LayerEstimate *self = (const LayerEstimate *)stage;
  if (input == CONTRAST)
    return fb_rect_grow(rect, self->reach.width, self->reach.height);
  const int x = level_pixel_of(rect.x, self->factor.x), y = level_pixel_of(rect.y, self->factor.y);
  return (FbRect){x, y, level_pixel_of(fb_rect_right(rect) - 1, self->factor.x) + 1 - x,
                  level_pixel_of(fb_rect_bottom(rect) - 1, self->factor.y) + 1 - y};
}

// For `count` cells from `contrast` on, whose apertures have one radius.
static void estimate_run(const LayerEstimate *self, int radius, const float *restrict contrast,
                         ptrdiff_t stride, float *restrict estimates, int count) {
  const GArray *annulus = self->annuli[radius - self->least];
  for (unsigned i = 0; i < annulus->len; i++) {
    const CellOffset offset = g_array_index(annulus, CellOffset, i);
    for (int x = 0; x < count; x++)
      estimates[x] += contrast[offset.y * stride + offset.x + x];
  }
  for (int x = 0; x < count; x++)
    estimates[x] /= (float)annulus->len * (float)radius * self->borne;
}

// A light that is white on black, or brighter, makes a disc whose rim shows every flaw. So the
// estimate is high as far around as the coarse level would carry that light.
static void mark_bright_lights(FbSize reach, const FbTile *contrast, const FbTile *estimates) {
  for (int y = contrast->rect.y; y < fb_rect_bottom(contrast->rect); y++)
    for (int x = contrast->rect.x; x < fb_rect_right(contrast->rect); x++) {
      const int first = x;
      while (x < fb_rect_right(contrast->rect) && *fb_tile_at(contrast, x, y) >= FB_CONTRAST_STEPS)
        x++;
      for (int dy = -reach.height; x > first && dy <= reach.height; dy++) {
        const int half = (int)(reach.width * sqrt(1 - pow((double)dy / reach.height, 2)));
        const FbRect row = fb_rect_intersect(
            estimates->rect, (FbRect){first - half, y + dy, x - first + 2 * half, 1});
        for (int i = 0; row.height > 0 && i < row.width; i++)
          fb_tile_at(estimates, row.x, row.y)[i] = 2;
      }
    }
}

static void layer_estimate_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const LayerEstimate *self = (const LayerEstimate *)stage;
  const FbRect rect = tile->rect;
  const FbTile contrast =
      fb_stage_read(stage->inputs[CONTRAST], scratch, fb_stage_needs(stage, CONTRAST, rect));
  const FbTile coc =
      fb_stage_read(stage->inputs[LEVEL_COC], scratch, fb_stage_needs(stage, LEVEL_COC, rect));
  int *columns = fb_scratch_new(scratch, int, rect.width);
  int *radii = fb_scratch_new(scratch, int, rect.width); // 0 where the band does not show
  for (int x = 0; x < rect.width; x++)
    columns[x] = level_pixel_of(rect.x + x, self->factor.x) - coc.rect.x;
  fb_tile_clear(tile);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    const float *cocs = fb_tile_row(&coc, level_pixel_of(y, self->factor.y));
    for (int x = 0; x < rect.width; x++) {
      const int radius = (int)(cocs[columns[x]] * self->radius + 0.5F);
      radii[x] = cocs[columns[x]] < 0 ? 0 : CLAMP(radius, self->least, self->most);
    }
    for (int x = 0, end = 0; x < rect.width; x = end) {
      while (end < rect.width && radii[end] == radii[x])
        end++;
      if (radii[x] > 0)
        estimate_run(self, radii[x], fb_tile_at(&contrast, rect.x + x, y), contrast.stride,
                     fb_tile_row(tile, y) + x, end - x);
    }
  }
  mark_bright_lights(self->reach, &contrast, tile);
}

static void layer_estimate_clear(FbStage *stage) {
  const LayerEstimate *self = (const LayerEstimate *)stage;
  for (int radius = self->least; radius <= self->most; radius++)
    g_array_unref(self->annuli[radius - self->least]);
  g_free(self->annuli);
}

FbStage *fb_layer_estimate_stage(FbStage *coc, const FbLayerInputs *inputs, int band) {
  static const FbStageClass class = {
      .fill = layer_estimate_fill, .needs = layer_estimate_needs, .clear = layer_estimate_clear};
  const FbBlur *blur = &inputs->plan->blur;
  const FbBand *own = &inputs->plan->bands.at[band];
  const FbCoarseLevel coarse = fb_plan_coarse_level(blur, own);
  const FbAperture aperture = blur->aperture;
  const double radius = MAX(aperture.radius_x, aperture.radius_y) / FB_CELL;
  const FbSize reach = fb_layer_reach(blur, own->most);
  FbStage *cells = fb_edge_stage(fb_stage_ref(inputs->occupancy),
                                 fb_cells_of(fb_rect_of_size(blur->size)), blur->edge);
  LayerEstimate *self = fb_stage_new(LayerEstimate, &class, cells, coc);
  *self = (LayerEstimate){
      self->stage,
      coarse.level.factor,
      (float)radius,
      (int)lround(own->least * radius),
      (int)lround(own->most * radius),
      {(reach.width - CELL_MARGIN) / FB_CELL, (reach.height - CELL_MARGIN) / FB_CELL},
      (float)(coarse.contrast * FB_CONTRAST_STEPS / (own->least * radius))};
  self->annuli = g_new(GArray *, self->most + 1 - self->least);
  for (int cells_long = self->least; cells_long <= self->most; cells_long++)
    self->annuli[cells_long - self->least] =
        annulus_of(aperture, cells_long / radius, own->most, self->reach);
  return &self->stage;
}

// ---- The cross-fade

enum { LAYER_ESTIMATE, COARSE_PART, FINE_PART, SQUARES }; // the inputs

static const float fade_start = 0.8F; // of the estimate; it ends at 1

typedef struct {
  FbStage stage;
  FbSize reach; // of the estimate
  int harmless; // the contrast, in steps, that starts no cross-fade at any of the band's radii
} RefinedLayer;

static FbRect refined_layer_needs(const FbStage *stage, int input, FbRect rect) {
  const FbSize reach = ((const RefinedLayer *)stage)->reach;
  return input == SQUARES ? fb_cells_of(fb_rect_grow(rect, reach.width, reach.height)) : rect;
}

static void refined_layer_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const RefinedLayer *self = (const RefinedLayer *)stage;
  const FbRect rect = tile->rect;
  const FbRect around = fb_rect_grow(rect, self->reach.width, self->reach.height);
  if (fb_occupancy_contrast(stage->inputs[SQUARES], around) <= self->harmless) {
    fb_stage_fill(stage->inputs[COARSE_PART], scratch, tile);
    return;
  }
  const FbTile estimates = fb_stage_read(stage->inputs[LAYER_ESTIMATE], scratch, rect);
  const FbRect fine = fb_extent_between(&estimates, rect, fade_start, INFINITY);
  const FbRect coarse =
      fb_rect_is_empty(fine) ? rect : fb_extent_between(&estimates, rect, -1, 1.01F);
  if (fb_rect_is_empty(coarse)) {
    fb_stage_fill(stage->inputs[FINE_PART], scratch, tile);
    return;
  }
  const FbTile part = fb_tile_part(tile, coarse);
  fb_stage_fill(stage->inputs[COARSE_PART], scratch, &part);
  if (fb_rect_is_empty(fine))
    return;
  const FbTile pixels = fb_stage_read(stage->inputs[FINE_PART], scratch, fine);
  for (int y = fine.y; y < fb_rect_bottom(fine); y++)
    fb_refine_kernels()->cross_fade(fb_tile_row(&pixels, y), fb_tile_at(&estimates, fine.x, y),
                                    fade_start, 1, fb_tile_at(tile, fine.x, y), fine.width);
}

FbStage *fb_refined_layer_stage(FbStage *coarse, FbStage *fine, FbStage *estimate) {
  static const FbStageClass class = {.fill = refined_layer_fill, .needs = refined_layer_needs};
  const LayerEstimate *cells = (const LayerEstimate *)estimate;
  FbStage *occupancy = estimate->inputs[CONTRAST]->inputs[0];
  RefinedLayer *self = fb_stage_new(
      RefinedLayer, &class, fb_upsample_stage(fb_stage_ref(estimate), (FbFactor){FB_CELL, FB_CELL}),
      coarse, fine, fb_stage_ref(occupancy));
  self->reach = (FbSize){FB_CELL * (cells->reach.width + 2), FB_CELL * (cells->reach.height + 2)};
  self->harmless = (int)(0.99F * fade_start * cells->borne * (float)cells->least);
  self->stage.channels = 4;
  return &self->stage;
}
