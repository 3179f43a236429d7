// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/surface/finish-kernels.h"
#include "core/frost/surface/finish.h"

typedef struct {
  FbStage stage;
  FbDither dither;
} Dither;

static void dither_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  fb_stage_fill(stage->input, scratch, tile);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_finish_kernels()->dither(&((const Dither *)stage)->dither,
                                (FbRect){rect.x, y, rect.width, 1}, fb_tile_row(tile, y));
}

// The gap below each level, as the one above is wider: noise must not carry a level over either.
static void measure_levels(const float byte_to_linear[256], float levels[FB_DITHER_STEPS]) {
  for (int i = 0, byte = 1; i < FB_DITHER_STEPS; i++) {
    const double root = (double)i / (FB_DITHER_STEPS - 1);
    while (byte < 255 && byte_to_linear[byte] < root * root)
      byte++;
    levels[i] = byte_to_linear[byte] - byte_to_linear[byte - 1];
  }
}

FbStage *fb_add_dither(FbStage *chain, const FbJob *job, GError **error) {
  static const FbStageClass dither_class = {.fill = dither_fill};
  const FbFormat *format = job->inputs->picture->format;
  if (!job->settings->frost.dither || format->type != FB_U8)
    return chain;
  Dither *self = fb_stage_new(Dither, &dither_class, chain);
  self->dither.seed = (uint32_t)job->settings->frost.seed;
  for (int c = 0; c < 3; c++)
    measure_levels(format->curves->byte_to_linear[c], self->dither.levels[c]);
  return &self->stage;
}
