// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/interactive/listing.h"

#include "plug-in/apply/pane/card.h"
#include "ui/pairing.h"

#include <stdlib.h>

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

// Judges by a grid of single pixels. Shapes and text are flat or evenly graded, so that each opaque
// sample is close to the mean of its two neighbors, and in a photo most are not. A layer that fills
// the canvas is a background, however smooth. A thumbnail would not do: it may be switched off.
static bool looks_like_photo(const FbLayer *layer) {
  enum { SIDE = 10, TOLERANCE = 3, FEWEST_TRIPLES = 6 };
  g_autoptr(GeglBuffer) buffer = fb_host_item_buffer(layer->id);
  int opaque = 0, triples = 0, uneven = 0;
  for (int row = 0; row < SIDE; row++) {
    uint8_t samples[SIDE][4];
    for (int i = 0, run = 0; i < SIDE; i++) {
      const GeglRectangle pixel = {(int)((i + 0.5) * layer->bounds.width / SIDE),
                                   (int)((row + 0.5) * layer->bounds.height / SIDE), 1, 1};
      gegl_buffer_get(buffer, &pixel, 1, babl_format("R'G'B'A u8"), samples[i], GEGL_AUTO_ROWSTRIDE,
                      GEGL_ABYSS_NONE);
      run = samples[i][3] == 255 ? run + 1 : 0;
      opaque += run > 0;
      if (run < 3)
        continue;
      int most = 0;
      for (int c = 0; c < 3; c++)
        most = MAX(most, abs(samples[i - 2][c] + samples[i][c] - 2 * samples[i - 1][c]));
      triples++;
      uneven += most > 2 * TOLERANCE;
    }
  }
  const FbRect seen = fb_rect_intersect(layer->bounds, fb_rect_of_size(layer->canvas));
  const double cover = (double)seen.width * seen.height / layer->canvas.width /
                       layer->canvas.height * opaque / (SIDE * SIDE);
  return (triples >= FEWEST_TRIPLES && 3 * uneven > triples) ||
         (cover > 0.9 && fb_host_layer_info(layer->id).mask == FB_NO_ID);
}

void fb_examine_layer(FbDocument *document, FbItemId id) {
  FbLayer *layer = (FbLayer *)fb_document_layer(document, id);
  if (layer->kind == FB_LAYER_MASK)
    layer = (FbLayer *)fb_document_layer(document, layer->owner);
  layer->frosted = fb_frost_of_original(layer->id) != FB_NO_ID;
  layer->photo =
      !layer->frosted && fb_pair_could_be_card(document, layer->id) && looks_like_photo(layer);
}
