// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp/files.h"

static const char *const exporters[] = {
    [FB_FILE_PNG] = "file-png-save",   [FB_FILE_JPEG] = "file-jpeg-save",
    [FB_FILE_TIFF] = "file-tiff-save", [FB_FILE_WEBP] = "file-webp-save",
    [FB_FILE_EXR] = "file-exr-save",
};

FbImageId fb_version_load(const char *path) {
  return gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path);
}

// The loaders have done it.
void fb_version_turn_upright(FbImageId image) {
}

bool fb_version_can_export(FbFileType type) {
  return gimp_procedural_db_proc_exists(exporters[type]);
}

#define INT(value) GIMP_PDB_INT32, (int)(value)
#define FLOAT(value) GIMP_PDB_FLOAT, (double)(value)
#define TEXT(value) GIMP_PDB_STRING, (value)

// gimp_file_save() passes 0 for every option, which drops metadata or means the worst quality.
static GimpParam *run_exporter(FbImageId image, FbItemId layer, const char *path, FbFileType type,
                               int quality, int *count) {
#define RUN(file, ...)                                                                            \
  gimp_run_procedure(exporters[type], count, INT(GIMP_RUN_NONINTERACTIVE), GIMP_PDB_IMAGE, image, \
                     GIMP_PDB_DRAWABLE, layer, TEXT(file), TEXT(file), __VA_ARGS__)
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  g_autofree char *comment = fb_take_parasite_text(gimp_image_get_parasite(image, "gimp-comment"));
  switch (type) {
  case FB_FILE_PNG: // not interlaced, level 6, and of the optional chunks only the resolution
    return RUN(path, INT(FALSE), INT(6), INT(FALSE), INT(FALSE), INT(FALSE), INT(TRUE), INT(FALSE),
               GIMP_PDB_END);
  case FB_FILE_JPEG: // unsmoothed, optimized, progressive, with color at full size
    return RUN(path, FLOAT(quality / 100.0), FLOAT(0), INT(TRUE), INT(TRUE),
               TEXT(comment ? comment : ""), INT(2), INT(TRUE), INT(0), INT(0), GIMP_PDB_END);
  case FB_FILE_TIFF: // Deflate
    return RUN(uri, INT(3), GIMP_PDB_END);
  case FB_FILE_WEBP: // a still picture
    return RUN(path, INT(0), INT(quality == 100), FLOAT(quality), FLOAT(100), INT(FALSE),
               INT(FALSE), INT(FALSE), INT(0), INT(gimp_export_exif()), INT(gimp_export_iptc()),
               INT(gimp_export_xmp()), INT(0), INT(FALSE), GIMP_PDB_END);
  default: return RUN(path, GIMP_PDB_END);
  }
#undef RUN
}

void fb_version_export(FbImageId image, FbItemId layer, const char *path, FbFileType type,
                       int quality) {
  int count = 0;
  GimpParam *results = run_exporter(image, layer, path, type, quality, &count);
  gimp_destroy_params(results, count);
}
