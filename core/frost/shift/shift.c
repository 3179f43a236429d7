// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/shift/shift.h"

#include "core/frost/mask.h"
#include "core/frost/mean.h"
#include "core/frost/weigh.h"
#include "core/pixels/codec-kernels.h"

#include <string.h>

static FbStage *mirrored(FbStage *input, FbView view) {
  return fb_edge_stage(input, fb_rect_of_size(view.size), FB_EDGE_MIRROR);
}

// What is around a tile is read again for it, so tiles must not be thin.
static FbSize tile_size_for(int reach, FbSize of_input) {
  const FbSize own = {reach <= 10 ? 256 : 512, reach <= 10 ? 128 : reach <= 128 ? 256 : 512};
  return (FbSize){CLAMP(of_input.width, own.width, 512), MAX(own.height, of_input.height)};
}

void *fb_shift_alloc(size_t size, const FbStageClass *class, FbStage *input, double distance,
                     const FbJob *job, GError **error) {
  const FbView view = job->view;
  FbShift *self = fb_stage_alloc(size, class, mirrored(input, view));
  self->reach = fb_shift_reach(distance / MIN(fb_view_step_x(view), fb_view_step_y(view)));
  const bool opaque = !job->inputs->picture->format->alpha;
  self->keep_alpha = opaque || job->inputs->lock_alpha || fb_samples_selection(job);
  self->stage.tile_size = tile_size_for(self->reach, input->tile_size);
  if (!fb_samples_selection(job))
    return self;

  FbStage *selection = fb_selection_stage(job, error);
  if (!selection) {
    fb_stage_free(&self->stage);
    return NULL;
  }
  self->allowed = mirrored(selection, view);
  const FbPicture *mask = fb_mask_in_view(job, job->inputs->selection);
  self->mask = mask ? fb_picture_ref(mask) : NULL;
  return self;
}

FbRect fb_shift_needs(const FbStage *stage, FbRect rect) {
  const int reach = ((const FbShift *)stage)->reach;
  return fb_rect_grow(rect, reach, reach);
}

void fb_shift_clear(FbStage *stage) {
  fb_stage_free(((FbShift *)stage)->allowed);
  g_clear_pointer(&((FbShift *)stage)->mask, fb_picture_unref);
}

FbTile fb_shift_read(const FbShift *shift, FbScratch *scratch, FbRect around) {
  const FbTile source = fb_tile_new(scratch, around);
  fb_stage_fill(shift->stage.input, scratch, &source);
  return source;
}

bool fb_shift_is_solid(const FbShift *shift, const FbTile *source) {
  bool solid = !shift->allowed || fb_mask_is_full(shift->mask, source->rect);
  for (int y = source->rect.y; solid && y < fb_rect_bottom(source->rect); y++)
    solid = fb_weigh_kernels()->is_solid(fb_tile_row(source, y), source->rect.width);
  return solid;
}

void fb_shift_begin(const FbShift *shift, FbScratch *scratch, const FbTile *source, bool solid,
                    const FbTile *tile) {
  const FbRect rect = tile->rect, around = source->rect;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    memcpy(fb_tile_row(tile, y), fb_tile_at(source, rect.x, y),
           sizeof(float[4]) * (size_t)rect.width);
  for (int y = around.y; !solid && y < fb_rect_bottom(around); y++)
    fb_codec_kernels()->premultiply(fb_tile_row(source, y), around.width);
  if (shift->allowed && !solid)
    fb_weigh_tile(source, shift->allowed, fb_weigh_kernels()->multiply, scratch);
}
