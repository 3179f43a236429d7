// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/sharpen.h"

#include "core/stages/sharpen-kernels.h"

typedef struct {
  FbStage stage;
  bool across, down;
  float strength;
} Sharpen;

static FbRect sharpen_needs(const FbStage *stage, FbRect rect) {
  const Sharpen *self = (const Sharpen *)stage;
  return fb_rect_grow(rect, self->across * FB_SHARPEN_REACH, self->down * FB_SHARPEN_REACH);
}

static void sharpen_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Sharpen *self = (const Sharpen *)stage;
  const FbTile soft = fb_tile_new(scratch, sharpen_needs(stage, tile->rect));
  fb_stage_fill(stage->input, scratch, &soft);
  fb_sharpen_kernels()->sharpen(&soft, self->across, self->down, self->strength, tile);
}

FbStage *fb_sharpen_stage(FbStage *means, FbCellSize cell, float strength) {
  static const FbStageClass class = {.fill = sharpen_fill, .needs = sharpen_needs};
  Sharpen *self = fb_stage_new(Sharpen, &class, means);
  self->across = cell.x > 1;
  self->down = cell.y > 1;
  self->strength = strength;
  return &self->stage;
}
