// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/weigh.h"

#include "core/frost/mask.h"

typedef struct {
  FbStage stage;
  FbWeighRow how;
  FbPicture *mask;
  FbSize reach;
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
  if (!fb_mask_is_full(self->mask, fb_rect_grow(tile->rect, self->reach.width, self->reach.height)))
    fb_weigh_tile(tile, stage->second, self->how, scratch);
}

static void weigh_clear(FbStage *stage) {
  g_clear_pointer(&((Weigh *)stage)->mask, fb_picture_unref);
}

FbStage *fb_weigh_by_mask_stage(FbStage *input, FbStage *weights, FbWeighRow how,
                                const FbPicture *mask, FbSize reach) {
  static const FbStageClass weigh_class = {.fill = weigh_fill, .clear = weigh_clear};
  Weigh *self = fb_stage_join(Weigh, &weigh_class, input, weights);
  if (!self)
    return NULL;
  *self = (Weigh){self->stage, how, mask ? fb_picture_ref(mask) : NULL, reach};
  return &self->stage;
}

FbStage *fb_weigh_stage(FbStage *input, FbStage *weights, FbWeighRow how) {
  return fb_weigh_by_mask_stage(input, weights, how, NULL, (FbSize){0});
}
