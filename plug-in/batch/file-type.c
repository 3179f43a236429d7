// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/batch/file-type.h"

#include <glib.h>
#include <string.h>

// The first of each is the usual one.
static const char *const extensions[][3] = {
    [FB_FILE_PNG] = {"png"},   [FB_FILE_JPEG] = {"jpg", "jpeg"}, [FB_FILE_TIFF] = {"tif", "tiff"},
    [FB_FILE_WEBP] = {"webp"}, [FB_FILE_EXR] = {"exr"},
};

static bool is_among(const char *extension, const char *const *list) {
  while (*list && g_ascii_strcasecmp(extension, *list) != 0)
    list++;
  return *list != NULL;
}

// The dot before the extension, or the end of a path that has none.
static const char *end_of_stem(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && !strchr(dot, G_DIR_SEPARATOR) ? dot : path + strlen(path);
}

static const char *extension_of(const char *path) {
  const char *end = end_of_stem(path);
  return *end ? end + 1 : end;
}

FbFileType fb_file_type_named(const char *extension) {
  for (FbFileType type = FB_FILE_PNG; type <= FB_FILE_EXR; type++)
    if (is_among(extension, extensions[type]))
      return type;
  return FB_FILE_SAME;
}

FbFileType fb_file_type_of(const char *path) {
  return fb_file_type_named(extension_of(path));
}

char *fb_path_with_type(const char *path, FbFileType type) {
  static const char *const brighter_than_white[] = {"hdr", "pfm", NULL};
  const FbFileType own = fb_file_type_of(path);
  if (own != FB_FILE_SAME && (type == own || type == FB_FILE_SAME))
    return g_strdup(path);
  if (type == FB_FILE_SAME)
    type = is_among(extension_of(path), brighter_than_white) ? FB_FILE_EXR : FB_FILE_PNG;
  return g_strdup_printf("%.*s.%s", (int)(end_of_stem(path) - path), path, extensions[type][0]);
}

char *fb_path_stem(const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  return g_strndup(name, (size_t)(end_of_stem(name) - name));
}

bool fb_path_is_layered(const char *path) {
  static const char *const layered[] = {"xcf", "psd", "psb", "ora", NULL};
  return is_among(extension_of(path), layered);
}
