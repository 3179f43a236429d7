// SPDX-License-Identifier: GPL-3.0-or-later
// Displacement mapping: each pixel is a bilinear sample from somewhere near it. Scatter displaces
// by noise, white for a sandblasted surface and two layers of value noise for a rippled one. The
// bevel's refraction builds on the same stage.
#include "core/frost/private.h"

// ---- Displacement

void *fb_displacement_alloc(size_t size, const FbStageClass *class, FbStage *input, double distance,
                            const FbJob *job, GError **error) {
  const FbView view = job->view;
  const FbSize usual = input->tile_size;
  const int n_inputs = fb_samples_selection(job) ? 2 : 1;
  FbStage *inputs[2] = {input, n_inputs > 1 ? fb_selection_stage(job, error) : NULL};
  for (int i = 0; i < n_inputs; i++)
    inputs[i] = fb_edge_stage(inputs[i], fb_rect_of_size(view.size), FB_EDGE_MIRROR);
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

void *fb_far_displacement_alloc(size_t size, const FbStageClass *class, FbStage *input,
                                FbTextureUse use, const FbJob *job, GError **error) {
  FbStage *texture = fb_texture_stage(input, use, job, error);
  FbDisplacement *self = fb_stage_alloc(size, class, &texture, 1);
  if (self)
    self->keep_alpha = fb_needs_own_pixels(job);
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
enum { CACHED_REACH = 40, FAR_REACH = 127 };

typedef struct {
  FbDisplacement base;
  FbScatter scatter;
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

static void far_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbPixelTable table = fb_texture_table(stage->inputs[0], scratch, tile->rect);
  fb_stage_fill(stage->inputs[0], scratch, tile);
  fb_scatter_kernels()->scatter_far(&((const Scatter *)stage)->scatter, &table, tile);
}

static const FbStageClass far_class = {.fill = far_fill};

bool fb_scatters_far(const FbFrostSettings *frost, FbView view) {
  return fb_layer_pixels(frost->scatter, view) / fb_view_step(view) > FAR_REACH;
}

// The bevel before it may sample the coarse mean too.
double fb_scatter_distance(const FbFrostSettings *frost, FbView view) {
  return fb_layer_pixels(frost->scatter, view) +
         (fb_scatters_far(frost, view) ? 2 * fb_coarse_reach(frost, view) : 0);
}

FbStage *fb_add_scatter(FbStage *graph, const FbJob *job, GError **error) {
  const FbFrostSettings *frost = fb_frost(job->settings);
  const FbView view = job->view;
  const double distance = fb_layer_pixels(frost->scatter, view);
  if (distance == 0)
    return graph;
  const double reach = distance / fb_view_step(view);
  const int band = MAX(graph->band, graph->tile_size.height);
  const FbTextureUse use = {distance,
                            frost->pattern.kind == FB_PATTERN_NONE && frost->refraction.value == 0};
  Scatter *self = fb_scatters_far(frost, view)
                      ? fb_far_displacement_alloc(sizeof *self, &far_class, graph, use, job, error)
                      : fb_displacement_alloc(sizeof *self, &scatter_class,
                                              reach > CACHED_REACH ? fb_cache_stage(graph) : graph,
                                              distance, job, error);
  if (!self)
    return NULL;
  self->base.stage.band = band;
  const double size = fb_layer_pixels(frost->scatter_size, view);
  const double step_x = fb_view_step_x(view), step_y = fb_view_step_y(view);
  self->scatter = (FbScatter){
      .distance_x = (float)(distance / step_x),
      .distance_y = (float)(distance / step_y),
      .step_x = (float)step_x,
      .step_y = (float)step_y,
      .size = (float)size,
      .several = fb_view_is_scaled(view) && size < 2 * step_x,
      .seed = (uint32_t)frost->seed,
      .keep_alpha = self->base.keep_alpha,
  };
  return &self->base.stage;
}
