// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/weigh.h"

typedef struct {
  FbStage stage;
  FbWeighRow how;
} Weigh;

void fb_weigh_tile(const FbTile *tile, const FbStage *weights, FbWeighRow how, FbScratch *scratch) {
  const FbTile by = fb_tile_new(scratch, tile->rect);
  fb_stage_fill(weights, scratch, &by);
  for (int y = by.rect.y; y < fb_rect_bottom(by.rect); y++)
    how(fb_tile_row(tile, y), fb_tile_row(&by, y), by.rect.width);
}

static void weigh_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Weigh *self = (const Weigh *)stage;
  fb_stage_fill(stage->input, scratch, tile);
  fb_weigh_tile(tile, stage->second, self->how, scratch);
}

FbStage *fb_weigh_stage(FbStage *input, FbStage *weights, FbWeighRow how) {
  static const FbStageClass weigh_class = {.fill = weigh_fill};
  Weigh *self = fb_stage_join(Weigh, &weigh_class, input, weights);
  if (!self)
    return NULL;
  self->how = how;
  return &self->stage;
}
