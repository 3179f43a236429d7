// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/discs/sharpen.h"

#include "core/vary/discs/sharpen-kernels.h"

typedef struct {
  FbStage stage;
  bool across, down;
} Sharpen;

static FbRect sharpen_needs(const FbStage *stage, FbRect rect) {
  const Sharpen *self = (const Sharpen *)stage;
  return fb_rect_grow(rect, self->across * FB_SHARPEN_REACH, self->down * FB_SHARPEN_REACH);
}

static void sharpen_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Sharpen *self = (const Sharpen *)stage;
  const FbTile soft = fb_tile_new(scratch, sharpen_needs(stage, tile->rect));
  fb_stage_fill(stage->input, scratch, &soft);
  fb_sharpen_kernels()->sharpen(&soft, self->across, self->down, tile);
}

FbStage *fb_sharpen_means_stage(FbStage *means, FbCellSize cell) {
  static const FbStageClass class = {.fill = sharpen_fill, .needs = sharpen_needs};
  Sharpen *self = fb_stage_new(Sharpen, &class, means);
  self->across = cell.x > 1;
  self->down = cell.y > 1;
  return &self->stage;
}
