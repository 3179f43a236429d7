// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/mix.h"

#include "core/frost/mix-kernels.h"
#include "core/stages/resample-kernels.h"

typedef struct {
  FbStage stage;
  FbMix mix;
} Mix;

static void mix_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Mix *self = (const Mix *)stage;
  const FbRect rect = tile->rect;
  const bool keep_alpha = self->mix.opaque || self->mix.lock_alpha;
  fb_stage_fill(stage->input, scratch, tile);

  FbTile sharp = fb_tile_new(scratch, (FbRect){rect.x, rect.y, rect.width, 1});
  for (; sharp.rect.y < fb_rect_bottom(rect); sharp.rect.y++) {
    float *row = fb_tile_row(tile, sharp.rect.y);
    const bool has_gaps = fb_resample_kernels()->unpremultiply(row, rect.width, self->mix.opaque);
    if (has_gaps || self->mix.share < 1 || self->mix.lock_alpha) {
      fb_stage_fill(stage->second, scratch, &sharp);
      fb_mix_kernels()->mix(sharp.pixels, self->mix.share, keep_alpha, row, rect.width);
    }
  }
}

FbStage *fb_mix_stage(FbStage *mean, FbStage *sharp, FbMix mix) {
  static const FbStageClass mix_class = {.fill = mix_fill};
  Mix *self = fb_stage_join(Mix, &mix_class, mean, sharp);
  if (!self)
    return NULL;
  self->mix = mix;
  return &self->stage;
}
