// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/pane/backdrop.h"

typedef enum { OVER, CARD, UNDER, AROUND, LEFT_OUT } Side;

static FbItemId item_at(const GArray *stack, unsigned index) {
  return g_array_index(stack, FbItemId, index);
}

// Of Side, in the order of the image's stack. The groups that hold the card are around it.
static GByteArray *sides_of(const FbCard *card, const GArray *stack, const FbCall *call) {
  GByteArray *sides = g_byte_array_new();
  Side here = OVER;
  for (unsigned i = 0; i < stack->len; i++) {
    const FbItemId item = item_at(stack, i);
    if (item == card->layer.id)
      here = CARD;
    else if (here == CARD && !fb_layer_is_within(item, card->layer.id))
      here = UNDER;
    uint8_t side = here;
    if (here == OVER && fb_layer_is_within(card->layer.id, item))
      side = AROUND;
    else if (item == card->frost || item == call->hide ||
             (here == OVER && !fb_host_layer_info(item).normal))
      side = LEFT_OUT;
    g_byte_array_append(sides, &side, 1);
  }
  return sides;
}

// `copies` is the stack of `copy`, and `stack` that of its original.
static void show_remade_frosts(const GArray *pairs, const GArray *stack, FbImageId copy,
                               const GArray *copies) {
  for (unsigned p = 0; p < pairs->len; p++) {
    const FbPair *pair = &g_array_index(pairs, FbPair, p);
    for (unsigned i = 0; i < stack->len; i++)
      if (item_at(stack, i) == pair->frost)
        fb_host_item_set_visible(item_at(copies, i), false);
      else if (item_at(stack, i) == pair->card && pair->remade != FB_NO_ID)
        fb_host_layer_put_under(copy, fb_host_layer_copy_to(copy, pair->remade), item_at(copies, i),
                                FB_NO_ID);
  }
}

static FbImageId copy_with_only(const FbCard *card, Side side, const FbCall *call) {
  const FbImageId copy = fb_host_image_copy(card->layer.info.image);
  g_autoptr(GArray) stack = fb_host_stack(card->layer.info.image);
  g_autoptr(GArray) copies = fb_host_stack(copy);
  g_autoptr(GByteArray) sides = sides_of(card, stack, call);
  for (unsigned i = 0; i < stack->len; i++)
    if (sides->data[i] != side && sides->data[i] != AROUND)
      fb_host_item_set_visible(item_at(copies, i), false);
    else if (item_at(stack, i) == card->layer.id)
      fb_host_layer_set_opacity(item_at(copies, i), 100);
  if (call->update)
    show_remade_frosts(call->update, stack, copy, copies);
  return copy;
}

static FbPicture *read_side(const FbCard *card, Side side, FbRect area, const FbCall *call,
                            GError **error) {
  const FbImageId copy = copy_with_only(card, side, call);
  FbDrawable visible;
  FbPicture *picture = NULL;
  if (fb_drawable_open(&visible, fb_host_image_visible_part(copy, area), "source", error))
    picture = fb_drawable_read(&visible, fb_rect_of_size(visible.size), call->cancellable, error);
  fb_host_image_delete(copy);
  if (picture) {
    picture->size = fb_host_image_size(card->layer.info.image);
    picture->area = area;
  }
  return picture;
}

static FbRect on_canvas(const FbCard *card, FbRect area) {
  return fb_rect_intersect(area, fb_rect_of_size(fb_host_image_size(card->layer.info.image)));
}

FbPicture *fb_backdrop_read(const FbCard *card, FbRect area, const FbCall *call, GError **error) {
  return read_side(card, UNDER, area, call, error);
}

FbPicture *fb_card_face_read(const FbCard *card, const FbCall *call, GError **error) {
  return read_side(card, CARD, on_canvas(card, card->layer.info.bounds), call, error);
}

bool fb_foreground_read(const FbCard *card, const FbCall *call, const FbPicture **picture,
                        GError **error) {
  g_autoptr(GArray) stack = fb_host_stack(card->layer.info.image);
  g_autoptr(GByteArray) sides = sides_of(card, stack, call);
  FbRect area = {0};
  for (unsigned i = 0; i < stack->len; i++) {
    FbItemInfo info;
    if (sides->data[i] == OVER && fb_host_item_info(item_at(stack, i), &info) && info.visible)
      area = fb_rect_union(area, on_canvas(card, info.bounds));
  }
  if (fb_rect_is_empty(area))
    return true;
  *picture = read_side(card, OVER, area, call, error);
  return *picture != NULL;
}
