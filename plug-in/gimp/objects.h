// SPDX-License-Identifier: GPL-3.0-or-later
// The code in this folder serves GIMP 2.10 and 3. It is written with 3's calls, which take objects,
// and gimp2/compat.h has those calls for 2.10. The rest of the plug-in knows images and items by
// their numbers, so these functions go between the two.
#pragma once

#include "plug-in/apply/host.h"

#include <libgimp/gimp.h>
#if GIMP_MAJOR_VERSION < 3
#include "plug-in/gimp2/compat.h"
#endif

// FB_NO_ID gives NULL, as it does with gimp_image_get_by_id() and gimp_item_get_by_id().
static inline GimpDrawable *fb_drawable_by_id(FbItemId id) {
  return GIMP_DRAWABLE(gimp_item_get_by_id(id));
}

static inline GimpLayer *fb_layer_by_id(FbItemId id) {
  return GIMP_LAYER(gimp_item_get_by_id(id));
}

static inline GimpChannel *fb_channel_by_id(FbItemId id) {
  return GIMP_CHANNEL(gimp_item_get_by_id(id));
}

// The number of an item of any kind, or FB_NO_ID for NULL.
#define FB_ITEM_ID(item) gimp_item_get_id(GIMP_ITEM(item))

// Frees an array that ends with NULL, and returns its items as FbItemId. NULL counts as empty.
GArray *fb_take_item_ids(GimpItem **items);

// The layers, or else the channels, that the user is working on, in a new array that ends with
// NULL. Inserting an item selects it in their place.
GimpItem **fb_selected_items(GimpImage *image);
void fb_select_items(GimpImage *image, GimpItem **items);

// Frees the parasite. NULL gives NULL.
char *fb_take_parasite_text(GimpParasite *parasite);
