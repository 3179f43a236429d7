// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/reduced/sharpen.h"

#include "core/blur/reduced/reduced-kernels.h"

typedef struct {
  FbStage stage;
  float across, down;
} Sharpen;

static FbRect sharpen_needs(const FbStage *stage, FbRect rect) {
  return fb_rect_grow(rect, 1, 2);
}

static void sharpen_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Sharpen *self = (const Sharpen *)stage;
  const FbRect rect = tile->rect;
  const FbTile soft = fb_tile_new(scratch, sharpen_needs(stage, rect));
  fb_stage_fill(stage->input, scratch, &soft);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_reduced_kernels()->sharpen(fb_tile_at(&soft, rect.x, y), soft.stride, self->across,
                                  self->down, fb_tile_row(tile, y), rect.width);
}

static const FbStageClass sharpen_class = {.fill = sharpen_fill, .needs = sharpen_needs};

FbStage *fb_sharpen_stage(FbStage *input, FbCellSize cell, float strength) {
  Sharpen *self = fb_stage_new(Sharpen, &sharpen_class, input);
  self->across = cell.x > 1 ? strength : 0;
  self->down = cell.y > 1 ? strength : 0;
  self->stage.tile_size.width = 256;
  return &self->stage;
}
