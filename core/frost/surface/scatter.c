// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/surface/scatter.h"

#include "core/frost/lengths.h"
#include "core/frost/shift/shift.h"
#include "core/frost/surface/scatter-kernels.h"
#include "core/stages/cache.h"

typedef struct {
  FbShift shift;
  FbScatter scatter;
} Scatter;

static void scatter_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Scatter *self = (const Scatter *)stage;
  const FbTile source = fb_shift_read(&self->shift, scratch, fb_shift_needs(stage, tile->rect));
  const bool solid = !self->scatter.several && fb_shift_is_solid(&self->shift, &source);
  if (!solid)
    fb_shift_begin(&self->shift, scratch, &source, false, tile);
  fb_scatter_kernels()->scatter(&self->scatter, &source, solid, tile);
}

static const FbStageClass scatter_class = {
    .fill = scatter_fill, .needs = fb_shift_needs, .clear = fb_shift_clear};

FbStage *fb_add_scatter(FbStage *chain, const FbJob *job, GError **error) {
  const FbFrostSettings *frost = &job->settings->frost;
  const FbView view = job->view;
  const double distance = fb_pixels_of(frost->scatter, view);
  if (distance == 0)
    return chain;
  // What is around a tile is worked out again for it. Sharing that pays once it is wide, until its
  // rows would take too much memory.
  const double reach = distance / fb_view_step(view);
  const bool shared = reach > 40 && reach <= 160;
  const int band = MAX(chain->band, chain->tile_size.height);
  Scatter *self = fb_shift_alloc(sizeof *self, &scatter_class,
                                 shared ? fb_cache_stage(chain) : chain, distance, job, error);
  if (!self)
    return NULL;
  self->shift.stage.band = band;
  const double size = fb_pixels_of(frost->scatter_size, view);
  const double step_x = fb_view_step_x(view), step_y = fb_view_step_y(view);
  self->scatter = (FbScatter){
      .distance_x = (float)(distance / step_x),
      .distance_y = (float)(distance / step_y),
      .step_x = (float)step_x,
      .step_y = (float)step_y,
      .size = (float)size,
      .several = fb_view_is_scaled(view) && size < 2 * step_x,
      .seed = (uint32_t)frost->seed,
      .keep_alpha = self->shift.keep_alpha,
  };
  return &self->shift.stage;
}
