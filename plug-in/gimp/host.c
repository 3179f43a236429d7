// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/host.h"

#include "plug-in/gimp/objects.h"

static FbItemKind kind_of_item(GimpItem *item) {
  if (gimp_item_is_layer(item))
    return gimp_item_is_group(item) ? FB_ITEM_GROUP : FB_ITEM_LAYER;
  return gimp_item_is_layer_mask(item) ? FB_ITEM_MASK : FB_ITEM_CHANNEL;
}

static bool is_attached(GimpItem *item, FbItemKind kind, GimpImage *image) {
  if (kind == FB_ITEM_MASK)
    item = GIMP_ITEM(gimp_layer_from_mask(GIMP_LAYER_MASK(item)));
  // GIMP has no way to ask but a call that fails otherwise, and reports that to the user.
  GimpPlugIn *plug_in = gimp_get_plug_in();
  const GimpPDBErrorHandler handler = gimp_plug_in_get_pdb_error_handler(plug_in);
  gimp_plug_in_set_pdb_error_handler(plug_in, GIMP_PDB_ERROR_HANDLER_PLUGIN);
  const bool attached = item == GIMP_ITEM(gimp_image_get_selection(image)) ||
                        item == GIMP_ITEM(gimp_image_get_floating_sel(image)) ||
                        (gimp_image_get_item_position(image, item) >= 0 &&
                         gimp_pdb_get_last_status(gimp_get_pdb()) == GIMP_PDB_SUCCESS);
  gimp_plug_in_set_pdb_error_handler(plug_in, handler);
  return attached;
}

// A locked group locks all that is in it.
static bool pixels_locked(GimpItem *item) {
  for (; item; item = gimp_item_get_parent(item))
    if (gimp_item_get_lock_content(item))
      return true;
  return false;
}

bool fb_host_item_info(FbItemId item, FbItemInfo *info) {
  if (!gimp_item_id_is_valid(item) || !gimp_item_id_is_drawable(item))
    return false;
  GimpItem *object = gimp_item_get_by_id(item);
  GimpDrawable *drawable = GIMP_DRAWABLE(object);
  const FbItemKind kind = kind_of_item(object);
  GimpImage *image = gimp_item_get_image(object);
  *info = (FbItemInfo){
      .kind = kind,
      .image = gimp_image_get_id(image),
      .bounds = {0, 0, gimp_drawable_get_width(drawable), gimp_drawable_get_height(drawable)},
      .format = gimp_drawable_get_format(drawable),
      .attached = is_attached(object, kind, image),
      .indexed = gimp_drawable_is_indexed(drawable),
      .visible = gimp_item_get_visible(object),
      .pixels_locked = pixels_locked(object),
      .alpha_locked = kind == FB_ITEM_LAYER && gimp_layer_get_lock_alpha(GIMP_LAYER(object)),
  };
  gimp_drawable_get_offsets(drawable, &info->bounds.x, &info->bounds.y);
  return true;
}

char *fb_host_item_name(FbItemId item) {
  return gimp_item_get_name(gimp_item_get_by_id(item));
}

void fb_host_item_set_visible(FbItemId item, bool visible) {
  gimp_item_set_visible(gimp_item_get_by_id(item), visible);
}

GeglBuffer *fb_host_item_buffer(FbItemId item) {
  return gimp_drawable_get_buffer(fb_drawable_by_id(item));
}

FbRect fb_host_selected_area(FbItemId item) {
  GimpDrawable *drawable = fb_drawable_by_id(item);
  FbRect area;
  if (!gimp_drawable_mask_intersect(drawable, &area.x, &area.y, &area.width, &area.height))
    return (FbRect){0};
  return area;
}

GeglBuffer *fb_host_shadow_buffer(FbItemId item) {
  return gimp_drawable_get_shadow_buffer(fb_drawable_by_id(item));
}

void fb_host_merge_shadow(FbItemId item, FbRect area) {
  GimpDrawable *drawable = fb_drawable_by_id(item);
  gimp_drawable_merge_shadow(drawable, TRUE);
  gimp_drawable_update(drawable, area.x, area.y, area.width, area.height);
}

FbItemId fb_host_layer_named(FbImageId image, const char *name) {
  return FB_ITEM_ID(gimp_image_get_layer_by_name(gimp_image_get_by_id(image), name));
}

GArray *fb_host_images(void) {
  GArray *ids = g_array_new(FALSE, FALSE, sizeof(FbImageId));
  g_autofree GimpImage **images = gimp_get_images();
  for (GimpImage **image = images; image && *image; image++) {
    const FbImageId id = gimp_image_get_id(*image);
    g_array_append_val(ids, id);
  }
  return ids;
}

FbSize fb_host_image_size(FbImageId image) {
  GimpImage *object = gimp_image_get_by_id(image);
  return (FbSize){gimp_image_get_width(object), gimp_image_get_height(object)};
}

char *fb_host_image_file(FbImageId image) {
  g_autoptr(GFile) file = gimp_image_get_file(gimp_image_get_by_id(image));
  return file ? g_file_get_path(file) : NULL;
}

GBytes *fb_host_image_profile(FbImageId image) {
  GimpColorProfile *profile = gimp_image_get_color_profile(gimp_image_get_by_id(image));
  if (!profile)
    return NULL;
  size_t length = 0;
  const uint8_t *icc = gimp_color_profile_get_icc_profile(profile, &length);
  return g_bytes_new_with_free_func(icc, length, g_object_unref, profile);
}

FbItemId fb_host_layer_new(FbImageId image, const char *name, FbRect bounds, bool alpha) {
  GimpImage *object = gimp_image_get_by_id(image);
  const GimpImageType rgb = alpha ? GIMP_RGBA_IMAGE : GIMP_RGB_IMAGE;
  const GimpImageType grey = alpha ? GIMP_GRAYA_IMAGE : GIMP_GRAY_IMAGE;
  const GimpImageType type = gimp_image_get_base_type(object) == GIMP_RGB ? rgb : grey;
  GimpLayer *layer = gimp_layer_new(object, name, bounds.width, bounds.height, type, 100,
                                    gimp_image_get_default_new_layer_mode(object));
  gimp_layer_set_offsets(layer, bounds.x, bounds.y);
  return FB_ITEM_ID(layer);
}

FbItemId fb_host_layer_copy(FbItemId layer, const char *name) {
  FbItemInfo info;
  if (fb_host_item_info(layer, &info) && info.kind == FB_ITEM_GROUP)
    return fb_host_layer_new(info.image, name, info.bounds, true);
  GimpItem *copy = GIMP_ITEM(gimp_layer_copy(fb_layer_by_id(layer)));
  gimp_item_set_name(copy, name);
  gimp_item_set_lock_content(copy, FALSE);
  gimp_item_set_visible(copy, TRUE);
  return gimp_item_get_id(copy);
}

FbItemId fb_host_channel_new(FbImageId image, const char *name) {
  const FbSize size = fb_host_image_size(image);
  GeglColor *black = gegl_color_new("black");
  GimpChannel *channel =
      gimp_channel_new(gimp_image_get_by_id(image), name, size.width, size.height, 50, black);
  g_object_unref(black);
  gimp_item_set_visible(GIMP_ITEM(channel), FALSE);
  return FB_ITEM_ID(channel);
}

void fb_host_item_delete(FbItemId item) {
  gimp_item_delete(gimp_item_get_by_id(item));
}

void fb_host_layer_insert(FbImageId image, FbItemId layer, FbItemId sibling) {
  GimpImage *object = gimp_image_get_by_id(image);
  GimpItem *below = gimp_item_get_by_id(sibling);
  GimpLayer *parent = below ? GIMP_LAYER(gimp_item_get_parent(below)) : NULL;
  gimp_image_insert_layer(object, fb_layer_by_id(layer), parent,
                          below ? gimp_image_get_item_position(object, below) : 0);
}

void fb_host_channel_insert(FbImageId image, FbItemId channel) {
  GimpImage *object = gimp_image_get_by_id(image);
  g_autofree GimpItem **selected = fb_selected_items(object);
  gimp_image_insert_channel(object, fb_channel_by_id(channel), NULL, 0);
  fb_select_items(object, selected);
}

FbItemId fb_host_select_channel(FbImageId image, FbItemId channel) {
  GimpImage *object = gimp_image_get_by_id(image);
  GimpChannel *shape = fb_channel_by_id(channel);
  g_autofree GimpItem **selected = fb_selected_items(object);
  gimp_image_insert_channel(object, shape, NULL, 0);
  // The user's feather setting must not soften it.
  gimp_context_push();
  gimp_context_set_feather(FALSE);
  gimp_image_select_item(object, GIMP_CHANNEL_OP_REPLACE, GIMP_ITEM(shape));
  gimp_context_pop();
  gimp_image_remove_channel(object, shape);
  fb_select_items(object, selected);
  return FB_ITEM_ID(gimp_image_get_selection(object));
}

FbImageId fb_host_image_new(FbImageId model, FbSize size) {
  GimpImage *original = gimp_image_get_by_id(model);
  GimpImage *image =
      gimp_image_new_with_precision(size.width, size.height, gimp_image_get_base_type(original),
                                    gimp_image_get_precision(original));
  gimp_image_undo_disable(image);
  double across = 0, down = 0;
  gimp_image_get_resolution(original, &across, &down);
  gimp_image_set_resolution(image, across, down);
  GimpColorProfile *profile = gimp_image_get_color_profile(original);
  if (profile) {
    gimp_image_set_color_profile(image, profile);
    g_object_unref(profile);
  }
  return gimp_image_get_id(image);
}

void fb_host_image_finish(FbImageId image, bool show) {
  GimpImage *object = gimp_image_get_by_id(image);
  gimp_image_undo_enable(object);
  if (show)
    gimp_display_new(object);
}

void fb_host_image_delete(FbImageId image) {
  gimp_image_delete(gimp_image_get_by_id(image));
}

void fb_host_undo_begin(FbImageId image) {
  gimp_image_undo_group_start(gimp_image_get_by_id(image));
}

void fb_host_undo_end(FbImageId image) {
  gimp_image_undo_group_end(gimp_image_get_by_id(image));
}

void fb_host_progress_begin(const char *text) {
  gimp_progress_init(text);
}

void fb_host_progress(double fraction) {
  gimp_progress_update(fraction);
}

void fb_host_progress_end(void) {
  gimp_progress_end();
}
