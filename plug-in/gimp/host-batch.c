// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/host-batch.h"

#include "plug-in/gimp/files.h"

// Between these two, GIMP leaves the telling of a failure to us.
static void keep_errors(void) {
  gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
}

static bool take_error(GError **error) {
  const bool fine = gimp_get_pdb_status() == GIMP_PDB_SUCCESS ||
                    fb_fail(error, FB_ERROR_INPUT, "%s", gimp_get_pdb_error());
  gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_INTERNAL);
  return fine;
}

FbImageId fb_host_file_load(const char *path, GError **error) {
  gimp_plugin_enable_precision();
  keep_errors();
  const FbImageId image = fb_version_load(path);
  if (!take_error(error))
    return FB_NO_ID;
  gimp_image_undo_disable(image);
  fb_version_turn_upright(image);
  return image;
}

int fb_host_layer_count(FbImageId image) {
  int count = 0;
  g_free(gimp_image_get_layers(image, &count));
  return count;
}

static bool is_whole_picture(FbImageId image, FbItemId layer) {
  FbItemInfo info;
  return fb_host_item_info(layer, &info) && info.kind == FB_ITEM_LAYER && info.visible &&
         !info.pixels_locked && !info.alpha_locked &&
         fb_rect_equal(info.bounds, fb_rect_of_size(fb_host_image_size(image))) &&
         gimp_layer_get_mask(layer) == FB_NO_ID && gimp_layer_get_opacity(layer) == 100;
}

FbItemId fb_host_image_merge(FbImageId image) {
  if (gimp_image_base_type(image) == GIMP_INDEXED)
    gimp_image_convert_rgb(image);
  gimp_selection_none(image);
  int count = 0;
  g_autofree FbItemId *layers = gimp_image_get_layers(image, &count);
  if (count == 1 && is_whole_picture(image, layers[0]))
    return layers[0];
  const FbItemId merged = gimp_layer_new_from_visible(image, image, _("Visible"));
  gimp_image_insert_layer(image, merged, 0, 0);
  for (int i = 0; i < count; i++)
    gimp_image_remove_layer(image, layers[i]);
  return merged;
}

static void put_on_white(FbItemId layer) {
  gimp_context_push();
  gimp_context_set_default_colors();
  gimp_layer_flatten(layer);
  gimp_context_pop();
}

bool fb_host_file_save(FbImageId image, FbItemId layer, const char *path, FbFileType type,
                       int quality, GError **error) {
  if (!fb_version_can_export(type))
    return fb_fail(error, FB_ERROR_INPUT, _("This GIMP has no plug-in for that format."));
  if (type == FB_FILE_JPEG && gimp_drawable_has_alpha(layer))
    put_on_white(layer);
  keep_errors();
  fb_version_export(image, layer, path, type, quality);
  return take_error(error);
}
