// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/weigh.h"

typedef struct {
  FbStage stage;
  FbStage *weights;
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
  fb_weigh_tile(tile, self->weights, self->how, scratch);
}

static bool weigh_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  return fb_stage_prepare(stage->input, rect, cancellable, error) &&
         fb_stage_prepare(((Weigh *)stage)->weights, rect, cancellable, error);
}

static void weigh_clear(FbStage *stage) {
  fb_stage_free(((Weigh *)stage)->weights);
}

static const FbStageClass weigh_class = {
    .fill = weigh_fill, .prepare = weigh_prepare, .clear = weigh_clear};

FbStage *fb_weigh_stage(FbStage *input, FbStage *weights, FbWeighRow how) {
  if (!input || !weights) {
    fb_stage_free(input);
    fb_stage_free(weights);
    return NULL;
  }
  Weigh *self = fb_stage_new(Weigh, &weigh_class, input);
  self->weights = weights;
  self->how = how;
  return &self->stage;
}
