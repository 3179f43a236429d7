// SPDX-License-Identifier: GPL-3.0-or-later
// host-batch.h for GIMP 2.10.
#include "plug-in/batch/host-batch.h"

#include <libgimp/gimp.h>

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
  const FbImageId image = gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path);
  if (!take_error(error))
    return FB_NO_ID;
  gimp_image_undo_disable(image);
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
  gimp_context_set_background(&(GimpRGB){1, 1, 1, 1});
  gimp_layer_flatten(layer);
  gimp_context_pop();
}

#define INT(value) GIMP_PDB_INT32, (int)(value)
#define FLOAT(value) GIMP_PDB_FLOAT, (double)(value)

// gimp_file_save() passes 0 for every option, which drops metadata or means the worst quality.
static GimpParam *export(FbImageId image, FbItemId layer, const char *path, FbFileType type,
                         int quality, int *count) {
#define RUN(procedure, ...)                                                                  \
  gimp_run_procedure(procedure, count, INT(GIMP_RUN_NONINTERACTIVE), GIMP_PDB_IMAGE, image,  \
                     GIMP_PDB_DRAWABLE, layer, GIMP_PDB_STRING, path, GIMP_PDB_STRING, path, \
                     __VA_ARGS__)
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  GimpParasite *parasite = gimp_image_get_parasite(image, "gimp-comment");
  g_autofree char *comment =
      parasite ? g_strndup(gimp_parasite_data(parasite), (size_t)gimp_parasite_data_size(parasite))
               : g_strdup("");
  gimp_parasite_free(parasite);
  switch (type) {
  case FB_FILE_PNG: // not interlaced, level 6, and of the optional chunks only the resolution
    return RUN("file-png-save", INT(FALSE), INT(6), INT(FALSE), INT(FALSE), INT(FALSE), INT(TRUE),
               INT(FALSE), GIMP_PDB_END);
  case FB_FILE_JPEG: // unsmoothed, optimized, sequential, with color at full size
    return RUN("file-jpeg-save", FLOAT(quality / 100.0), FLOAT(0), INT(TRUE), INT(FALSE),
               GIMP_PDB_STRING, comment, INT(2), INT(TRUE), INT(0), INT(0), GIMP_PDB_END);
  case FB_FILE_TIFF: // Deflate
    path = uri;
    return RUN("file-tiff-save", INT(3), GIMP_PDB_END);
  case FB_FILE_WEBP: // a still picture
    return RUN("file-webp-save", INT(0), INT(quality == 100), FLOAT(quality), FLOAT(100),
               INT(FALSE), INT(FALSE), INT(FALSE), INT(0), INT(gimp_export_exif()),
               INT(gimp_export_iptc()), INT(gimp_export_xmp()), INT(0), INT(FALSE), GIMP_PDB_END);
  default: return RUN("file-exr-save", GIMP_PDB_END);
  }
#undef RUN
}

bool fb_host_file_save(FbImageId image, FbItemId layer, const char *path, FbFileType type,
                       int quality, GError **error) {
  if (type == FB_FILE_JPEG && gimp_drawable_has_alpha(layer))
    put_on_white(layer);
  keep_errors();
  int count = 0;
  GimpParam *results = export(image, layer, path, type, quality, &count);
  gimp_destroy_params(results, count);
  return take_error(error);
}
