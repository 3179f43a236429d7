// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/objects.h"

GArray *fb_take_item_ids(GimpItem **items) {
  GArray *ids = g_array_new(FALSE, FALSE, sizeof(FbItemId));
  for (GimpItem **item = items; item && *item; item++) {
    const FbItemId id = gimp_item_get_id(*item);
    g_array_append_val(ids, id);
  }
  g_free(items);
  return ids;
}

GimpItem **fb_selected_items(GimpImage *image) {
  GimpLayer **layers = gimp_image_get_selected_layers(image);
  if (layers && layers[0])
    return (GimpItem **)layers;
  g_free(layers);
  return (GimpItem **)gimp_image_get_selected_channels(image);
}

void fb_select_items(GimpImage *image, GimpItem **items) {
  if (!items || !items[0])
    return;
  if (gimp_item_is_layer(items[0]))
    gimp_image_set_selected_layers(image, (const GimpLayer **)items);
  else
    gimp_image_set_selected_channels(image, (const GimpChannel **)items);
}

char *fb_take_parasite_text(GimpParasite *parasite) {
  if (!parasite)
    return NULL;
  uint32_t size = 0;
  const char *data = gimp_parasite_get_data(parasite, &size);
  char *text = g_strndup(data, size);
  gimp_parasite_free(parasite);
  return text;
}
