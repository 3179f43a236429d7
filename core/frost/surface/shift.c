// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/surface/shift.h"

#include "core/frost/mean.h"
#include "core/frost/weigh.h"
#include "core/pixels/codec-kernels.h"

#include <string.h>

static FbStage *mirrored(FbStage *input, FbView view) {
  return fb_edge_stage(input, fb_rect_of_size(view.size), FB_EDGE_MIRROR);
}

void *fb_shift_alloc(size_t size, const FbStageClass *class, FbStage *input, double distance,
                     const FbJob *job, GError **error) {
  const FbView view = job->view;
  FbShift *self = fb_stage_alloc(size, class, mirrored(input, view));
  self->reach = fb_shift_reach(distance / MIN(fb_view_step_x(view), fb_view_step_y(view)));
  self->keep_alpha =
      job->inputs->lock_alpha || !job->inputs->picture->format->alpha || fb_samples_selection(job);
  // What is around a tile is worked out again for it, so tiles grow with the reach.
  const int side = CLAMP(fb_round_up(4 * self->reach, 128), 128, 512);
  self->stage.tile_size = (FbSize){MAX(side, 256), MAX(side, input->tile_size.height)};
  if (!fb_samples_selection(job))
    return self;

  FbStage *selection = fb_selection_stage(job, error);
  if (!selection) {
    fb_stage_free(&self->stage);
    return NULL;
  }
  self->allowed = mirrored(selection, view);
  return self;
}

FbRect fb_shift_needs(const FbStage *stage, FbRect rect) {
  const int reach = ((const FbShift *)stage)->reach;
  return fb_rect_grow(rect, reach, reach);
}

void fb_shift_clear(FbStage *stage) {
  fb_stage_free(((FbShift *)stage)->allowed);
}

FbTile fb_shift_begin(const FbShift *shift, FbScratch *scratch, const FbTile *tile, FbRect around) {
  const FbRect rect = tile->rect;
  const FbTile source = fb_tile_new(scratch, around);
  fb_stage_fill(shift->stage.input, scratch, &source);
  for (int y = around.y; y < fb_rect_bottom(around); y++) {
    float *row = fb_tile_row(&source, y);
    if (y >= rect.y && y < fb_rect_bottom(rect))
      memcpy(fb_tile_row(tile, y), fb_tile_at(&source, rect.x, y),
             sizeof(float[4]) * (size_t)rect.width);
    fb_codec_kernels()->premultiply(row, row, around.width);
  }
  if (shift->allowed)
    fb_weigh_tile(&source, shift->allowed, fb_weigh_kernels()->multiply, scratch);
  return source;
}
