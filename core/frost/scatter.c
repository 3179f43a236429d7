// SPDX-License-Identifier: GPL-3.0-or-later
// Displacement mapping: each pixel is a bilinear sample from somewhere near it. Scatter displaces
// by noise, white for a sandblasted surface and two layers of value noise for a rippled one. The
// bevel's refraction builds on the same stage.
#include "core/frost/private.h"

// ---- Displacement

void *fb_displacement_alloc(size_t size, const FbStageClass *class, FbStage *input, double distance,
                            bool extend, const FbJob *job, GError **error) {
  const FbView view = job->view;
  const FbSize usual = input->tile_size;
  const int n_inputs = fb_samples_selection(job) ? 2 : 1;
  FbStage *inputs[2] = {input, n_inputs > 1 ? fb_selection_stage(job, error) : NULL};
  for (int i = 0; i < n_inputs; i++)
    inputs[i] = extend ? fb_edge_stage(inputs[i], fb_rect_of_size(view.size), FB_EDGE_MIRROR)
                       : fb_cache_stage(inputs[i]);
  FbDisplacement *self = fb_stage_alloc(size, class, inputs, n_inputs);
  if (!self)
    return NULL;
  const FbPicture *mask = n_inputs > 1 ? fb_selection_in_view(job) : NULL;
  const int reach =
      fb_displacement_reach(distance / MIN(fb_view_step_x(view), fb_view_step_y(view)));
  self->reach = reach;
  self->mask = mask ? fb_picture_ref(mask) : NULL;
  self->keep_alpha =
      !job->inputs->picture->format->alpha || job->inputs->lock_alpha || n_inputs > 1;
  // What is around a tile is read again for it, so tiles must not be thin.
  const FbSize least = {reach <= 10 ? 256 : 512, reach <= 10 ? 128 : reach <= 128 ? 256 : 512};
  self->stage.tile_size =
      (FbSize){CLAMP(usual.width, least.width, 512), MAX(least.height, usual.height)};
  return self;
}

FbRect fb_displacement_needs(const FbStage *stage, int input, FbRect rect) {
  const int reach = ((const FbDisplacement *)stage)->reach;
  return fb_rect_grow(rect, reach, reach);
}

void fb_displacement_clear(FbStage *stage) {
  g_clear_pointer(&((FbDisplacement *)stage)->mask, fb_picture_unref);
}

bool fb_displacement_is_solid(const FbDisplacement *self, const FbTile *source) {
  bool solid = self->stage.n_inputs == 1 || fb_mask_is_full(self->mask, source->rect);
  for (int y = source->rect.y; solid && y < fb_rect_bottom(source->rect); y++)
    solid = fb_blend_kernels()->is_solid(fb_tile_row(source, y), source->rect.width);
  return solid;
}

void fb_displacement_begin(const FbDisplacement *self, FbScratch *scratch, const FbTile *source,
                           bool solid, const FbTile *tile) {
  const FbRect rect = tile->rect, around = source->rect;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    memcpy(fb_tile_row(tile, y), fb_tile_at(source, rect.x, y),
           sizeof(float[4]) * (size_t)rect.width);
  for (int y = around.y; !solid && y < fb_rect_bottom(around); y++)
    fb_codec_kernels()->premultiply(fb_tile_row(source, y), around.width);
  if (self->stage.n_inputs > 1 && !solid)
    fb_weigh_tile(source, self->stage.inputs[1], fb_blend_kernels()->multiply, scratch);
}

// ---- Scatter

// What is around a tile is worked out again for it, while the reach is short. From the first of
// these, in pixels, it is worked out once and copied to each tile. From the second, copying would
// cost several times the tile, and each sample is read from where it lies.
enum { CACHED_REACH = 40, FAR_REACH = 160 };

typedef struct {
  FbDisplacement base;
  FbScatter scatter;
  FbSize size;     // of what is sampled
  double scale[2]; // its pixels in one of the view
  bool is_coarse;
} Scatter;

static void scatter_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Scatter *self = (const Scatter *)stage;
  const FbTile source =
      fb_stage_read(stage->inputs[0], scratch, fb_displacement_needs(stage, 0, tile->rect));
  const bool solid = !self->scatter.several && fb_displacement_is_solid(&self->base, &source);
  if (!solid)
    fb_displacement_begin(&self->base, scratch, &source, false, tile);
  fb_scatter_kernels()->scatter_near(&self->scatter, &source, solid, tile);
}

static const FbStageClass scatter_class = {
    .fill = scatter_fill, .needs = fb_displacement_needs, .clear = fb_displacement_clear};

static int mirror_index(int position, int length) {
  const int at = fb_modulo(position, 2 * length);
  return at < length ? at : 2 * length - 1 - at;
}

static FbRect far_reach(const Scatter *self, FbRect rect) {
  const int reach =
      fb_displacement_reach(MAX(self->scatter.distance_x, self->scatter.distance_y)) + 1;
  return fb_rect_grow(fb_coarse_rect(rect, self->scale), reach, reach);
}

static void far_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Scatter *self = (const Scatter *)stage;
  const FbRect rect = tile->rect, own = fb_coarse_rect(rect, self->scale);
  const FbRect around = far_reach(self, rect);
  const int origin = mirror_index(own.x, self->size.width);
  const float **rows = fb_scratch_new(scratch, const float *, around.height);
  const float **allowed = fb_scratch_new(scratch, const float *, around.height);
  int32_t *columns = fb_scratch_new(scratch, int32_t, around.width);
  for (int i = 0; i < around.height; i++) {
    const int y = mirror_index(around.y + i, self->size.height);
    rows[i] = fb_cache_at(stage->inputs[0], origin, y);
    allowed[i] = stage->n_inputs > 1 ? fb_cache_at(stage->inputs[1], origin, y) : NULL;
  }
  for (int i = 0; i < around.width; i++)
    columns[i] = 4 * (mirror_index(around.x + i, self->size.width) - origin);
  const int reach = own.x - around.x;
  const FbPixelTable table = {rows + reach, stage->n_inputs > 1 ? allowed + reach : NULL,
                              columns + reach,
                              fb_coarse_places(scratch, rect.x, rect.width, self->scale[0]),
                              fb_coarse_places(scratch, rect.y, rect.height, self->scale[1])};
  if (self->is_coarse)
    fb_tile_clear(tile);
  else
    fb_stage_fill(stage->inputs[0], scratch, tile);
  fb_scatter_kernels()->scatter_far(&self->scatter, &table, tile);
}

static FbRect far_needs(const FbStage *stage, int input, FbRect rect) {
  const Scatter *self = (const Scatter *)stage;
  return fb_edge_reads(fb_rect_of_size(self->size), FB_EDGE_MIRROR, far_reach(self, rect));
}

static const FbStageClass far_class = {
    .fill = far_fill, .needs = far_needs, .clear = fb_displacement_clear};

double fb_scatter_distance(const FbFrostSettings *frost, FbView view) {
  const double distance = fb_layer_pixels(frost->scatter, view);
  return distance + (distance > FAR_REACH ? fb_coarse_reach(frost, view) : 0);
}

FbStage *fb_add_scatter(FbStage *graph, const FbJob *job, GError **error) {
  const FbFrostSettings *frost = fb_frost(job->settings);
  const FbView view = job->view;
  const double distance = fb_layer_pixels(frost->scatter, view);
  if (distance == 0)
    return graph;
  const double reach = distance / fb_view_step(view);
  const int band = MAX(graph->band, graph->tile_size.height);
  const bool far = reach > FAR_REACH;
  // If nothing has bent the mean, a coarse one serves as well, and all its rows fit the budget.
  const FbSize source =
      far && frost->pattern.kind == FB_PATTERN_NONE && frost->refraction.value == 0
          ? fb_coarse_size(job)
          : view.size;
  const bool is_coarse = source.width < view.size.width || source.height < view.size.height;
  if (is_coarse) {
    fb_stage_unref(graph);
    graph = fb_coarse_mean_stage(job, error);
    if (!graph)
      return NULL;
  }
  Scatter *self = fb_displacement_alloc(
      sizeof *self, far ? &far_class : &scatter_class,
      reach > CACHED_REACH && !far ? fb_cache_stage(graph) : graph, distance, !far, job, error);
  if (!self)
    return NULL;
  self->base.stage.band = band;
  self->size = source;
  self->scale[0] = (double)source.width / view.size.width;
  self->scale[1] = (double)source.height / view.size.height;
  self->is_coarse = is_coarse;
  if (far)
    self->base.stage.tile_size = (FbSize){256, 32};
  const double size = fb_layer_pixels(frost->scatter_size, view);
  const double step_x = fb_view_step_x(view), step_y = fb_view_step_y(view);
  self->scatter = (FbScatter){
      .distance_x = (float)(distance / step_x * self->scale[0]),
      .distance_y = (float)(distance / step_y * self->scale[1]),
      .step_x = (float)step_x,
      .step_y = (float)step_y,
      .size = (float)size,
      .several = fb_view_is_scaled(view) && size < 2 * step_x,
      .seed = (uint32_t)frost->seed,
      .keep_alpha = self->base.keep_alpha && !is_coarse,
  };
  return &self->base.stage;
}
