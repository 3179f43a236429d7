// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/listing.h"

typedef struct {
  GPtrArray *layers;
  const char *image_name;
  FbSize canvas;
  FbItemId active;
  bool has_active;
} Listing;

// `parent` is the group that holds the item, or the layer whose mask it is, or NULL.
static const FbLayer *add_item(Listing *listing, FbItemId item, const FbLayer *parent) {
  static const FbLayerKind kinds[] = {[FB_ITEM_LAYER] = FB_LAYER_PLAIN,
                                      [FB_ITEM_GROUP] = FB_LAYER_GROUP,
                                      [FB_ITEM_MASK] = FB_LAYER_MASK,
                                      [FB_ITEM_CHANNEL] = FB_LAYER_CHANNEL};
  FbItemInfo info;
  if (item == FB_NO_ID || !fb_host_item_info(item, &info))
    return NULL;
  listing->has_active |= item == listing->active;
  fb_layers_add(listing->layers,
                (FbLayer){item, info.image, kinds[info.kind], fb_host_item_name(item),
                          g_strdup(listing->image_name), info.bounds,
                          .visible = info.visible && (!parent || parent->visible),
                          .writable = info.kind != FB_ITEM_GROUP && !info.pixels_locked,
                          .owner = parent ? parent->id : FB_NO_LAYER, .canvas = listing->canvas,
                          .alpha = babl_format_has_alpha(info.format)});
  return listing->layers->pdata[listing->layers->len - 1];
}

// NOLINTNEXTLINE(misc-no-recursion): groups nest
static void add_stack(Listing *listing, FbImageId image, const FbLayer *group) {
  g_autoptr(GArray) items = fb_host_layers(image, group ? group->id : FB_NO_ID);
  for (unsigned i = 0; i < items->len; i++) {
    const FbLayer *layer = add_item(listing, g_array_index(items, FbItemId, i), group);
    if (layer)
      add_item(listing, fb_host_layer_mask(layer->id), layer);
    if (layer && layer->kind == FB_LAYER_GROUP)
      add_stack(listing, image, layer);
  }
}

static void add_image(Listing *listing, FbImageId image) {
  g_autofree char *name = fb_host_image_name(image);
  g_autoptr(GArray) channels = fb_host_channels(image);
  listing->image_name = name;
  listing->canvas = fb_host_image_size(image);
  add_stack(listing, image, NULL);
  for (unsigned i = 0; i < channels->len; i++)
    add_item(listing, g_array_index(channels, FbItemId, i), NULL);
  if (!listing->has_active)
    add_item(listing, listing->active, NULL);
}

GPtrArray *fb_list_layers(FbImageId image, FbItemId active) {
  Listing listing = {fb_layers_new(), .active = active};
  g_autoptr(GArray) images = fb_host_images();
  add_image(&listing, image);
  for (unsigned i = 0; i < images->len; i++)
    if (g_array_index(images, FbImageId, i) != image)
      add_image(&listing, g_array_index(images, FbImageId, i));
  return listing.layers;
}
