// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/files.h"

static const char *const exporters[] = {
    [FB_FILE_PNG] = "file-png-export",   [FB_FILE_JPEG] = "file-jpeg-export",
    [FB_FILE_TIFF] = "file-tiff-export", [FB_FILE_WEBP] = "file-webp-export",
    [FB_FILE_EXR] = "file-exr-export",
};

FbImageId fb_version_load(const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return fb_id(gimp_file_load(GIMP_RUN_NONINTERACTIVE, file));
}

void fb_version_turn_upright(FbImageId image) {
  gimp_image_policy_rotate(IMAGE(image), FALSE);
}

bool fb_version_can_export(FbFileType type) {
  return gimp_pdb_procedure_exists(gimp_get_pdb(), exporters[type]);
}

// The exporters' own defaults date from when they were registered, before preferences were read.
static void keep_metadata(GimpProcedureConfig *config) {
  const struct {
    const char *name;
    gboolean wanted;
  } kinds[] = {
      {"include-color-profile", gimp_export_color_profile()},
      {"include-comment", gimp_export_comment()},
      {"include-exif", gimp_export_exif()},
      {"include-iptc", gimp_export_iptc()},
      {"include-xmp", gimp_export_xmp()},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(config), kinds[i].name))
      g_object_set(config, kinds[i].name, kinds[i].wanted, NULL);
}

static void set_options(GimpProcedureConfig *config, FbFileType type, int quality) {
  if (type == FB_FILE_PNG)
    g_object_set(config, "compression", 6, "bkgd", FALSE, "time", FALSE, NULL);
  else if (type == FB_FILE_JPEG)
    g_object_set(config, "quality", quality / 100.0, "sub-sampling", "sub-sampling-1x1", NULL);
  else if (type == FB_FILE_TIFF)
    g_object_set(config, "compression", "adobe_deflate", NULL);
  else if (type == FB_FILE_WEBP)
    g_object_set(config, "quality", (double)quality, "lossless", quality == 100, NULL);
}

void fb_version_export(FbImageId image, FbItemId layer, const char *path, FbFileType type,
                       int quality) {
  GimpProcedure *exporter = gimp_pdb_lookup_procedure(gimp_get_pdb(), exporters[type]);
  GimpProcedureConfig *config = gimp_procedure_create_config(exporter);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_object_set(config, "run-mode", GIMP_RUN_NONINTERACTIVE, "image", IMAGE(image), "file", file,
               NULL);
  keep_metadata(config);
  set_options(config, type, quality);
  gimp_value_array_unref(gimp_procedure_run_config(exporter, config));
  g_object_unref(config);
}
