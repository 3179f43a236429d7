// SPDX-License-Identifier: GPL-3.0-or-later
// A card and its frost carry the same tag, so that renaming, restacking and saving keep them
// paired.
#include "plug-in/apply/pane/card.h"

static const char card_tag[] = "frostbloom-card-1", frost_tag[] = "frostbloom-frost-1";

static bool has_tag(const GArray *stack, int index, const char *name, const char *text) {
  g_autofree char *own = fb_host_item_tag(g_array_index(stack, FbItemId, index), name);
  return g_strcmp0(own, text) == 0;
}

// Copies of a layer have its tag too. A frost belongs to the nearest such card above it, or else
// to the nearest below.
static FbItemId owner_of(const GArray *stack, int frost, const char *text) {
  for (int step = -1; step <= 1; step += 2)
    for (int i = frost + step; i >= 0 && i < (int)stack->len; i += step)
      if (has_tag(stack, i, card_tag, text))
        return g_array_index(stack, FbItemId, i);
  return FB_NO_ID;
}

static FbItemId frost_of(const GArray *stack, FbItemId card) {
  g_autofree char *text = fb_host_item_tag(card, card_tag);
  for (int i = 0; text && i < (int)stack->len; i++)
    if (has_tag(stack, i, frost_tag, text) && owner_of(stack, i, text) == card)
      return g_array_index(stack, FbItemId, i);
  return FB_NO_ID;
}

// The layer itself, or the one whose mask it is.
static FbItemId layer_of(const GArray *stack, FbItemId drawable, FbItemKind kind) {
  if (kind <= FB_ITEM_GROUP)
    return drawable;
  for (unsigned i = 0; i < stack->len; i++)
    if (fb_host_layer_info(g_array_index(stack, FbItemId, i)).mask == drawable)
      return g_array_index(stack, FbItemId, i);
  return FB_NO_ID;
}

// The layer itself, or the one whose frost it is.
static FbItemId card_of(const GArray *stack, FbItemId layer) {
  g_autofree char *text = fb_host_item_tag(layer, frost_tag);
  for (int i = 0; text && i < (int)stack->len; i++)
    if (g_array_index(stack, FbItemId, i) == layer && owner_of(stack, i, text) != FB_NO_ID)
      return owner_of(stack, i, text);
  return layer;
}

bool fb_layer_is_within(FbItemId layer, FbItemId group) {
  while (layer != FB_NO_ID && layer != group)
    layer = fb_host_layer_info(layer).parent;
  return layer == group;
}

static bool has_layers_below(const GArray *stack, FbItemId card, FbItemId frost) {
  for (unsigned i = stack->len; i-- > 0 && g_array_index(stack, FbItemId, i) != card;) {
    const FbItemId item = g_array_index(stack, FbItemId, i);
    if (item != frost && !fb_layer_is_within(item, card))
      return true;
  }
  return false;
}

// `format` has one %s, for the item's name.
static bool refuse(FbItemId item, const char *format, GError **error) {
  g_autofree char *name = fb_host_item_name(item);
  return fb_fail(error, FB_ERROR_INPUT, format, name);
}

bool fb_card_open(FbCard *card, const FbDrawable *drawable, GError **error) {
  g_autoptr(GArray) stack = fb_host_stack(drawable->info.image);
  const FbItemId given = layer_of(stack, drawable->id, drawable->info.kind);
  if (given == FB_NO_ID)
    return refuse(drawable->id, _("“%s” is not a layer, which “source=below” needs."), error);
  const FbItemId layer = card_of(stack, given);
  card->info = fb_host_layer_info(layer);
  if (card->info.floating)
    return refuse(layer, _("“%s” is floating. Make it a layer with Layer > To New Layer."), error);
  // The frost would be blended into the very layers that it is a picture of.
  for (FbItemId group = card->info.parent; group != FB_NO_ID;
       group = fb_host_layer_info(group).parent)
    if (!fb_host_layer_info(group).normal)
      return refuse(group,
                    _("The group “%s” would blend the frost into what is below. Set its mode to "
                      "Normal or Pass through, or move the card out of it."),
                    error);
  card->frost = frost_of(stack, layer);
  if (!has_layers_below(stack, layer, card->frost))
    return refuse(layer,
                  _("There is nothing below “%s” to frost. Choose the card or text above it, or "
                    "set “source” to this layer."),
                  error);
  FbItemInfo frost;
  if (card->frost != FB_NO_ID && fb_host_item_info(card->frost, &frost) && frost.pixels_locked)
    return refuse(card->frost, _("“%s” would be replaced, but its pixels are locked."), error);
  return fb_drawable_open(&card->layer, layer, "drawable", error);
}

FbPair fb_pair_of(FbItemId drawable) {
  const FbPair none = {FB_NO_ID, FB_NO_ID, FB_NO_ID};
  FbItemInfo info;
  if (!fb_host_item_info(drawable, &info) || !info.attached)
    return none;
  g_autoptr(GArray) stack = fb_host_stack(info.image);
  const FbItemId layer = layer_of(stack, drawable, info.kind);
  if (layer == FB_NO_ID)
    return none;
  const FbItemId card = card_of(stack, layer), frost = frost_of(stack, card);
  return frost == FB_NO_ID ? none : (FbPair){card, frost, FB_NO_ID};
}

FbItemId fb_frost_of_original(FbItemId drawable) {
  FbItemInfo info;
  g_autofree char *text =
      fb_host_item_info(drawable, &info) ? fb_host_item_tag(drawable, card_tag) : NULL;
  g_autoptr(GArray) stack = text ? fb_host_stack(info.image) : NULL;
  for (int i = 0; stack && i < (int)stack->len; i++)
    if (has_tag(stack, i, frost_tag, text))
      return g_array_index(stack, FbItemId, i);
  return FB_NO_ID;
}

GArray *fb_pairs_list(FbImageId image) {
  g_autoptr(GArray) stack = fb_host_stack(image);
  GArray *pairs = g_array_new(FALSE, FALSE, sizeof(FbPair));
  for (unsigned i = stack->len; i-- > 0;) {
    const FbItemId card = g_array_index(stack, FbItemId, i);
    const FbPair pair = {card, frost_of(stack, card), FB_NO_ID};
    if (pair.frost == FB_NO_ID)
      continue;
    // A group is listed above the cards in it, but its frost lies below theirs.
    unsigned place = pairs->len;
    while (place > 0 && fb_layer_is_within(g_array_index(pairs, FbPair, place - 1).card, card))
      place--;
    g_array_insert_val(pairs, place, pair);
  }
  return pairs;
}

// The tag is new each time, which parts the pair from any duplicates of it.
void fb_pair_renew(FbImageId image, const FbPair *pair) {
  g_autofree char *text = g_uuid_string_random();
  fb_host_item_set_tag(pair->remade, frost_tag, text);
  fb_host_layer_put_under(image, pair->remade, pair->card, pair->frost);
  fb_host_item_set_tag(pair->card, card_tag, text);
}
