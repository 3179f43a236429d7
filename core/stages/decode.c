// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/decode.h"

typedef struct {
  FbStage stage;
  FbPicture *picture;
  const FbFormat *format;
  FbAlphaForm form;
} Decode;

static void decode_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Decode *self = (const Decode *)stage;
  const FbPicture *picture = self->picture;
  const FbRect held = fb_rect_intersect(tile->rect, picture->area);
  fb_picture_await(picture, fb_rect_bottom(held));
  if (!fb_rect_equal(held, tile->rect))
    fb_tile_clear(tile);
  if (fb_rect_is_empty(held))
    return;
  const FbTile inside = fb_tile_part(tile, held);
  const FbRows rows = fb_tile_rows(&inside, picture);
  fb_decode_rows(self->format, &rows, self->form);
  // Decoding may have run over into what was cleared.
  const int right = fb_rect_right(held), spoilt = fb_rect_right(tile->rect) - right;
  if (spoilt > 0) {
    const FbTile rest = fb_tile_part(tile, (FbRect){right, held.y, spoilt, held.height});
    fb_tile_clear(&rest);
  }
}

static void decode_clear(FbStage *stage) {
  fb_picture_unref(((Decode *)stage)->picture);
}

static const FbStageClass decode_class = {.fill = decode_fill, .clear = decode_clear};

static FbStage *decode_as(const FbPicture *picture, const FbFormat *format, FbAlphaForm form) {
  Decode *self = fb_stage_new(Decode, &decode_class, NULL);
  self->picture = fb_picture_ref(picture);
  self->format = format;
  self->form = form;
  return &self->stage;
}

FbStage *fb_decode_stage(const FbPicture *picture, FbAlphaForm form) {
  return decode_as(picture, picture->format, form);
}

FbStage *fb_decode_stored_stage(const FbPicture *picture, FbAlphaForm form) {
  return decode_as(picture, fb_format_stored(picture->format), form);
}

const FbPicture *fb_chain_verbatim(const FbStage *chain) {
  const Decode *self = chain->class == &decode_class ? (const Decode *)chain : NULL;
  return self && self->format == self->picture->format ? self->picture : NULL;
}
