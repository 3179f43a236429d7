// SPDX-License-Identifier: GPL-3.0-or-later
// The layers of a varying blur. Each band of the CoC is blurred at its own level:
//
//   picture ─ × membership ─ downsample ─┐
//                                        ├─ gather ─ sharpen ─ upsample
//   CoC ───── weights ────── downsample ─┘
//
// A low-resolution pixel takes the mean CoC of the band's members in it. Beside them, where their
// blur spills, it takes that of the members around, by normalized convolution.
#include "core/blur/layers.h"

// ---- The foreground's outline

typedef struct {
  FbStage stage;
  FbRect whole;
} Dilation;

static FbRect dilation_needs(const FbStage *stage, int input, FbRect rect) {
  return fb_rect_intersect(fb_rect_grow(rect, 1, 1), ((const Dilation *)stage)->whole);
}

// A pixel on an outline holds some of the nearer thing's color, whichever depth it was given, and
// would be left behind as a sharp trace of it. Hence a separable 3 × 3 minimum of negative values.
static void dilation_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbLayerKernels *kernels = fb_layer_kernels();
  const FbRect rect = tile->rect, from = dilation_needs(stage, 0, rect);
  const FbTile coc = fb_stage_read(stage->inputs[0], scratch, from);
  float *columns = fb_scratch_new(scratch, float, from.width + 2 + FB_ROW_SLACK) + 1;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    kernels->foremost(fb_tile_row(&coc, MAX(y - 1, from.y)), fb_tile_row(&coc, y),
                      fb_tile_row(&coc, MIN(y + 1, fb_rect_bottom(from) - 1)), columns, from.width);
    columns[-1] = columns[from.width] = INFINITY;
    const float *middle = columns + (rect.x - from.x);
    kernels->foremost(middle - 1, middle, middle + 1, fb_tile_row(tile, y), rect.width);
  }
}

FbStage *fb_dilate_foreground_stage(FbStage *coc, FbSize size) {
  static const FbStageClass class = {.fill = dilation_fill, .needs = dilation_needs};
  Dilation *self = fb_stage_new(Dilation, &class, coc);
  self->whole = fb_rect_of_size(size);
  self->stage.tile_size = (FbSize){512, 64};
  return &self->stage;
}

// ---- Membership

// With a picture, that times how much each pixel belongs to the band. Without one, the band's
// weights: see FbLayerKernels.
typedef struct {
  FbStage stage; // inputs: the CoC, any picture, and any fringe
  FbBand band;
  const FbStage *picture;
  FbFringe fringe;
} Members;

static void members_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbLayerKernels *kernels = fb_layer_kernels();
  const Members *self = (const Members *)stage;
  if (self->picture)
    fb_stage_fill(self->picture, scratch, tile);
  const FbTile coc = fb_stage_read(stage->inputs[0], scratch, tile->rect);
  const unsigned mark = fb_scratch_mark(scratch);
  for (FbSquares run = {0}; fb_stage_next_squares(self->fringe.where, scratch, tile->rect, &run);) {
    const FbRect rect = run.rect;
    if (run.blank) {
      for (int y = rect.y; y < fb_rect_bottom(rect); y++)
        (self->picture ? kernels->keep_members : kernels->weigh_members)(
            &self->band, fb_tile_at(&coc, rect.x, y), fb_tile_at(tile, rect.x, y), rect.width);
      continue;
    }
    const FbTile near = fb_stage_read(self->fringe.coc, scratch, rect);
    const FbTile shares = fb_stage_read(self->fringe.shares, scratch, rect);
    for (int y = rect.y; y < fb_rect_bottom(rect); y++)
      (self->picture ? kernels->keep_parts : kernels->weigh_parts)(
          &self->band, fb_tile_at(&coc, rect.x, y), fb_tile_row(&near, y), fb_tile_row(&shares, y),
          fb_tile_at(tile, rect.x, y), rect.width);
    fb_scratch_release(scratch, mark);
  }
}

// Takes references of its own.
static FbStage *members_stage(FbStage *coc, FbStage *picture, FbFringe fringe, const FbBand *band) {
  static const FbStageClass class = {.fill = members_fill};
  Members *self = fb_stage_new(Members, &class, fb_stage_ref(coc));
  FbStage *const others[] = {picture, fringe.shares, fringe.coc};
  for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
    if (others[i])
      fb_stage_add_input(&self->stage, fb_stage_ref(others[i]));
  *self = (Members){self->stage, *band, picture, fringe};
  self->stage.channels = 4;
  return &self->stage;
}

// ---- One layer

typedef struct {
  const FbBlur *blur;
  const FbLevel *level;
  int band;
  FbStage *occupancy;
} Layer;

// `picture` at the layer's level and edge-extended, good within `reach` full-size pixels of the
// band.
static FbStage *layer_downsample(const Layer *layer, FbStage *picture, FbEdge edge, FbSize reach,
                                 bool cached) {
  const FbLevel *level = layer->level;
  FbStage *stage = fb_edge_stage(picture, fb_rect_of_size(layer->blur->size), edge);
  if (!level->downsampled)
    return stage;
  stage = fb_gate_stage(fb_downsample_stage(stage, level->factor, FB_TENT_FILTER),
                        fb_stage_ref(layer->occupancy), layer->band, level->factor, reach);
  return cached ? fb_level_extend(level, fb_cache_stage(stage), edge) : stage;
}

// Inputs: the weights smeared, and the weights.
static void mean_coc_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  const FbTile around = fb_stage_read(stage->inputs[0], scratch, rect);
  const FbTile weights = fb_stage_read(stage->inputs[1], scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_layer_kernels()->mean_coc(fb_tile_row(&weights, y), fb_tile_row(&around, y),
                                 fb_tile_row(tile, y), rect.width);
}

// The weights, downsampled once more. It takes a reference of its own.
static FbStage *smeared(const Layer *layer, FbStage *weights, FbFactor smear) {
  const FbFactor own = layer->level->factor;
  FbStage *stage = fb_downsample_stage(fb_stage_ref(weights), smear, FB_TENT_FILTER);
  if (layer->level->caches_weights)
    return stage;
  return fb_cache_stage(fb_gate_stage(stage, fb_stage_ref(layer->occupancy), layer->band,
                                      (FbFactor){smear.x * own.x, smear.y * own.y},
                                      (FbSize){(int)own.x, (int)own.y}));
}

// The CoC at the layer's level: -1 from `beyond` of its pixels past the members. The weights are
// smeared that far by downsampling and upsampling them once more.
static FbStage *layer_coc(const Layer *layer, FbStage *weights, FbSize beyond) {
  static const FbStageClass class = {.fill = mean_coc_fill};
  const FbFactor smear = {beyond.width + 2, beyond.height + 2};
  FbStage *around = smeared(layer, weights, smear);
  FbStage *stage = fb_stage_new(FbStage, &class, fb_upsample_stage(around, smear), weights);
  stage->channels = 1;
  return stage;
}

void fb_layer_stages(const FbBlurPlan *plan, int band, FbStage *source, FbStage *coc,
                     FbFringe fringe, FbStage *occupancy, FbStage *parts[FB_N_LAYER_PARTS]) {
  const FbBand *own = &plan->bands.at[band];
  const FbLevel *level = &plan->levels[band];
  const Layer layer = {&plan->blur, level, band, occupancy};
  const bool is_signed = plan->blur.coc == FB_COC_SIGNED;
  const FbEdge edge = plan->blur.edge;
  const FbSize no_reach = {0}, reach = fb_layer_reach(&plan->blur, own->most);
  g_autoptr(FbGatherTable) table = fb_gather_table_new(level->aperture, own->least, own->most);

  // Under a signed CoC, what lies past the border has the depth of what the edge mode shows there,
  // and a band shows as far past its members as its apertures reach.
  g_autoptr(FbStage) weights =
      layer_downsample(&layer, members_stage(coc, NULL, fringe, own),
                       is_signed && fb_edge_is_periodic(edge) ? edge : FB_EDGE_EXTEND, no_reach,
                       level->caches_weights);
  const FbSize beyond = is_signed ? table->reach : (FbSize){FB_SHARPEN_REACH, FB_SHARPEN_REACH};
  g_autoptr(FbStage) level_coc =
      is_signed || level->downsampled
          ? layer_coc(&layer, fb_stage_ref(weights), beyond)
          : fb_point_stage(fb_stage_ref(coc), fb_layer_kernels()->drop_others, own, sizeof *own);

  parts[FB_LAYER_MEAN] = parts[FB_LAYER_MEMBERS] = parts[FB_LAYER_COVERAGE] =
      parts[FB_LAYER_CLOSE] = NULL;
  if (!is_signed || own->in_front) {
    const int reaches = is_signed ? 2 : 1;
    parts[FB_LAYER_MEAN] = layer_downsample(&layer, fb_stage_ref(source), edge,
                                            (FbSize){reaches * reach.width, reaches * reach.height},
                                            level->caches_colors);
  }
  if (is_signed) {
    parts[FB_LAYER_MEMBERS] = layer_downsample(&layer, members_stage(coc, source, fringe, own),
                                               edge, no_reach, level->caches_colors);
    parts[FB_LAYER_COVERAGE] = fb_stage_ref(weights);
  }
  for (FbStage **part = parts; part < parts + FB_N_LAYER_PARTS; part++) {
    if (*part)
      *part = fb_gather_stage(*part, fb_stage_ref(level_coc), table);
    if (*part && level->downsampled)
      *part = fb_upsample_stage(fb_sharpen_stage(*part, level->factor, level->sharpening),
                                level->factor);
  }
  // The tent and the upsampling together reach twice this far, which is within the band's reach.
  const FbFactor close = {MAX(table->reach.width * 2 / 5, 1), MAX(table->reach.height * 2 / 5, 1)};
  if (fringe.where && own->in_front && close.x * close.y >= 9)
    parts[FB_LAYER_CLOSE] =
        fb_upsample_stage(smeared(&layer, weights, close),
                          (FbFactor){close.x * level->factor.x, close.y * level->factor.y});
}
