// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/pane/host-pane.h"

#include "plug-in/gimp/version.h"

#include <string.h>

FbLayerInfo fb_host_layer_info(FbItemId layer) {
  const FbItemId mask = gimp_layer_get_mask(layer);
  const GimpLayerMode mode = gimp_layer_get_mode(layer);
  return (FbLayerInfo){
      .parent = gimp_item_get_parent(layer),
      .mask = mask != FB_NO_ID && gimp_layer_get_apply_mask(layer) ? mask : FB_NO_ID,
      .opacity = gimp_layer_get_opacity(layer),
      .floating = gimp_layer_is_floating_sel(layer),
      .normal = mode == GIMP_LAYER_MODE_NORMAL || mode == GIMP_LAYER_MODE_NORMAL_LEGACY ||
                mode == GIMP_LAYER_MODE_PASS_THROUGH,
  };
}

void fb_host_layer_set_opacity(FbItemId layer, double opacity) {
  gimp_layer_set_opacity(layer, opacity);
}

GArray *fb_host_stack(FbImageId image) {
  int count = 0;
  FbItemId *top = gimp_image_get_layers(image, &count);
  GArray *stack = fb_take_id_list(top, count);
  for (unsigned i = 0; i < stack->len; i++) {
    const FbItemId item = g_array_index(stack, FbItemId, i);
    if (gimp_item_is_group(item)) {
      g_autofree FbItemId *children = gimp_item_get_children(item, &count);
      g_array_insert_vals(stack, i + 1, children, (unsigned)count);
    }
  }
  return stack;
}

FbItemId fb_host_selection_mask(FbImageId image) {
  return gimp_selection_is_empty(image) ? FB_NO_ID : gimp_image_get_selection(image);
}

FbImageId fb_host_image_copy(FbImageId image) {
  const FbImageId copy = gimp_image_duplicate(image);
  gimp_image_undo_disable(copy);
  return copy;
}

FbItemId fb_host_image_visible_part(FbImageId copy, FbRect area) {
  gimp_image_resize(copy, area.width, area.height, -area.x, -area.y);
  const FbItemId layer = gimp_layer_new_from_visible(copy, copy, "visible");
  gimp_image_insert_layer(copy, layer, 0, 0);
  return layer;
}

void fb_host_layer_insert_under(FbImageId image, FbItemId layer, FbItemId sibling) {
  const FbItemId parent = gimp_item_get_parent(sibling);
  gimp_image_insert_layer(image, layer, MAX(parent, 0),
                          gimp_image_get_item_position(image, sibling) + 1);
  gimp_image_set_active_layer(image, sibling);
}

void fb_host_layer_remove(FbImageId image, FbItemId layer) {
  gimp_image_remove_layer(image, layer);
}

char *fb_host_item_tag(FbItemId item, const char *name) {
  return fb_take_parasite_text(gimp_item_get_parasite(item, name));
}

void fb_host_item_set_tag(FbItemId item, const char *name, const char *text) {
  GimpParasite *parasite = gimp_parasite_new(
      name, GIMP_PARASITE_PERSISTENT | GIMP_PARASITE_UNDOABLE, (uint32_t)strlen(text) + 1, text);
  gimp_item_attach_parasite(item, parasite);
  gimp_parasite_free(parasite);
}
