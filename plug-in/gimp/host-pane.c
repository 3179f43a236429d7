// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/pane/host-pane.h"

#include "plug-in/gimp/version.h"

#include <string.h>

FbLayerInfo fb_host_layer_info(FbItemId layer) {
  GimpLayer *object = fb_layer_by_id(layer);
  GimpLayerMask *mask = gimp_layer_get_mask(object);
  const GimpLayerMode mode = gimp_layer_get_mode(object);
  return (FbLayerInfo){
      .parent = gimp_item_get_id(gimp_item_get_parent(GIMP_ITEM(object))),
      .mask = mask && gimp_layer_get_apply_mask(object) ? FB_ITEM_ID(mask) : FB_NO_ID,
      .opacity = gimp_layer_get_opacity(object),
      .floating = gimp_layer_is_floating_sel(object),
      .normal = mode == GIMP_LAYER_MODE_NORMAL || mode == GIMP_LAYER_MODE_NORMAL_LEGACY ||
                mode == GIMP_LAYER_MODE_PASS_THROUGH,
  };
}

void fb_host_layer_set_opacity(FbItemId layer, double opacity) {
  gimp_layer_set_opacity(fb_layer_by_id(layer), opacity);
}

GArray *fb_host_stack(FbImageId image) {
  GArray *stack = fb_take_item_ids((GimpItem **)gimp_image_get_layers(gimp_image_get_by_id(image)));
  for (unsigned i = 0; i < stack->len; i++) {
    GimpItem *item = gimp_item_get_by_id(g_array_index(stack, FbItemId, i));
    if (gimp_item_is_group(item)) {
      g_autoptr(GArray) children = fb_take_item_ids(gimp_item_get_children(item));
      g_array_insert_vals(stack, i + 1, children->data, children->len);
    }
  }
  return stack;
}

GArray *fb_host_channels(FbImageId image) {
  return fb_take_item_ids((GimpItem **)gimp_image_get_channels(gimp_image_get_by_id(image)));
}

FbItemId fb_host_layer_mask(FbItemId layer) {
  return FB_ITEM_ID(gimp_layer_get_mask(fb_layer_by_id(layer)));
}

FbRect fb_host_selection_bounds(FbImageId image) {
  gboolean any = FALSE;
  int left = 0, top = 0, right = 0, bottom = 0;
  gimp_selection_bounds(gimp_image_get_by_id(image), &any, &left, &top, &right, &bottom);
  return any ? (FbRect){left, top, right - left, bottom - top}
             : fb_rect_of_size(fb_host_image_size(image));
}

FbItemId fb_host_selection_mask(FbImageId image) {
  GimpImage *object = gimp_image_get_by_id(image);
  return gimp_selection_is_empty(object) ? FB_NO_ID : FB_ITEM_ID(gimp_image_get_selection(object));
}

FbImageId fb_host_image_copy(FbImageId image) {
  GimpImage *copy = gimp_image_duplicate(gimp_image_get_by_id(image));
  gimp_image_undo_disable(copy);
  return gimp_image_get_id(copy);
}

FbItemId fb_host_image_visible_part(FbImageId copy, FbRect area) {
  GimpImage *image = gimp_image_get_by_id(copy);
  gimp_image_resize(image, area.width, area.height, -area.x, -area.y);
  GimpLayer *layer = gimp_layer_new_from_visible(image, image, "visible");
  gimp_image_insert_layer(image, layer, NULL, 0);
  return FB_ITEM_ID(layer);
}

static void copy_mask(FbItemId layer, FbItemId old) {
  const FbItemId old_mask = fb_host_layer_mask(old);
  FbItemInfo from, to;
  if (old_mask == FB_NO_ID || !fb_host_item_info(old, &from) || !fb_host_item_info(layer, &to))
    return;
  const bool moves = from.bounds.width == to.bounds.width && from.bounds.height == to.bounds.height;
  const GeglRectangle place = {moves ? 0 : from.bounds.x - to.bounds.x,
                               moves ? 0 : from.bounds.y - to.bounds.y, from.bounds.width,
                               from.bounds.height};
  GimpLayerMask *mask = gimp_layer_create_mask(fb_layer_by_id(layer), GIMP_ADD_MASK_WHITE);
  g_autoptr(GeglBuffer) source = fb_host_item_buffer(old_mask);
  g_autoptr(GeglBuffer) target = fb_host_item_buffer(FB_ITEM_ID(mask));
  gegl_buffer_copy(source, NULL, GEGL_ABYSS_NONE, target, &place);
  gegl_buffer_flush(target);
  gimp_layer_add_mask(fb_layer_by_id(layer), mask);
  gimp_layer_set_apply_mask(fb_layer_by_id(layer), gimp_layer_get_apply_mask(fb_layer_by_id(old)));
}

void fb_host_layer_take_after(FbItemId layer, FbItemId old) {
  GimpItem *to = gimp_item_get_by_id(layer), *from = gimp_item_get_by_id(old);
  g_autofree char *name = gimp_item_get_name(from);
  gimp_item_set_name(to, name);
  gimp_item_set_visible(to, gimp_item_get_visible(from));
  gimp_item_set_color_tag(to, gimp_item_get_color_tag(from));
  gimp_layer_set_opacity(GIMP_LAYER(to), gimp_layer_get_opacity(GIMP_LAYER(from)));
  gimp_layer_set_mode(GIMP_LAYER(to), gimp_layer_get_mode(GIMP_LAYER(from)));
  fb_version_copy_link(to, from);
  copy_mask(layer, old);
}

void fb_host_layer_put_under(FbImageId image, FbItemId layer, FbItemId sibling, FbItemId old) {
  GimpImage *object = gimp_image_get_by_id(image);
  GimpItem *above = gimp_item_get_by_id(sibling);
  g_autofree GimpItem **selected = fb_selected_items(object);
  for (GimpItem **item = selected; item && *item; item++)
    if (gimp_item_get_id(*item) == old)
      *item = gimp_item_get_by_id(layer);
  if (old != FB_NO_ID)
    gimp_image_remove_layer(object, fb_layer_by_id(old));
  gimp_image_insert_layer(object, fb_layer_by_id(layer), GIMP_LAYER(gimp_item_get_parent(above)),
                          gimp_image_get_item_position(object, above) + 1);
  fb_select_items(object, selected);
}

void fb_host_layer_activate(FbImageId image, FbItemId layer) {
  fb_select_items(gimp_image_get_by_id(image), (GimpItem *[]){gimp_item_get_by_id(layer), NULL});
}

FbItemId fb_host_layer_copy_to(FbImageId image, FbItemId layer) {
  return FB_ITEM_ID(
      gimp_layer_new_from_drawable(fb_drawable_by_id(layer), gimp_image_get_by_id(image)));
}

char *fb_host_item_tag(FbItemId item, const char *name) {
  return fb_take_parasite_text(gimp_item_get_parasite(gimp_item_get_by_id(item), name));
}

void fb_host_item_set_tag(FbItemId item, const char *name, const char *text) {
  GimpParasite *parasite = gimp_parasite_new(
      name, GIMP_PARASITE_PERSISTENT | GIMP_PARASITE_UNDOABLE, (uint32_t)strlen(text) + 1, text);
  gimp_item_attach_parasite(gimp_item_get_by_id(item), parasite);
  gimp_parasite_free(parasite);
}
