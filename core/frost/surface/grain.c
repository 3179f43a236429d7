// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/lengths.h"
#include "core/frost/surface/finish-kernels.h"
#include "core/frost/surface/finish.h"

typedef struct {
  FbStage stage;
  float amount;
  uint32_t seed;
} Grain;

static void grain_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Grain *self = (const Grain *)stage;
  const FbRect rect = tile->rect;
  fb_stage_fill(stage->input, scratch, tile);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_finish_kernels()->grain(self->amount, self->seed, (FbRect){rect.x, y, rect.width, 1},
                               fb_tile_row(tile, y));
}

FbStage *fb_add_grain(FbStage *chain, const FbJob *job, GError **error) {
  static const FbStageClass grain_class = {.fill = grain_fill};
  const FbFrostSettings *frost = &job->settings->frost;
  if (frost->grain == 0)
    return chain;
  Grain *self = fb_stage_new(Grain, &grain_class, chain);
  // A pixel of a small view is the mean of many grains, which is fainter.
  self->amount = (float)(frost->grain / 100 / 8 / fb_view_step(job->view));
  self->seed = (uint32_t)frost->seed;
  return &self->stage;
}
