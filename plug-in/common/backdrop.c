// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/common/backdrop.h"

// `copies` is the stack of a copy of the image. Groups that hold the card stay as they are.
static void hide_all_but(const FbCard *card, FbSideOfCard side, const GArray *copies) {
  g_autoptr(GArray) stack = fb_host_stack(card->layer.info.image);
  FbItemId parent = card->info.parent;
  FbSideOfCard here = FB_UNDER_CARD;
  for (unsigned i = stack->len; i-- > 0;) {
    const FbItemId item = g_array_index(stack, FbItemId, i);
    if (item == parent)
      parent = fb_host_layer_info(item).parent;
    else if (here != side || item == card->layer.id || item == card->frost)
      fb_host_item_set_visible(g_array_index(copies, FbItemId, i), false);
    if (item == card->layer.id)
      here = FB_OVER_CARD;
  }
}

FbPicture *fb_backdrop_read(const FbCard *card, FbSideOfCard side, FbRect area,
                            GCancellable *cancellable, GError **error) {
  const FbImageId image = card->layer.info.image, copy = fb_host_image_copy(image);
  g_autoptr(GArray) copies = fb_host_stack(copy);
  hide_all_but(card, side, copies);
  FbDrawable visible;
  FbPicture *picture = NULL;
  if (fb_drawable_open(&visible, fb_host_image_visible_part(copy, area), "source", error))
    picture = fb_drawable_read(&visible, fb_rect_of_size(visible.size), cancellable, error);
  fb_host_image_delete(copy);
  if (picture) {
    picture->size = fb_host_image_size(image);
    picture->area = area;
  }
  return picture;
}
