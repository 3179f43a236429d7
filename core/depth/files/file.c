// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/files/file.h"

#include "core/depth/files/readers.h"
#include "core/depth/files/upright.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { LONGEST_SIDE = 524288, MOST_MEGAPIXELS = 500 }; // the side is GIMP's own limit

static const struct {
  const char *magic;
  void (*read)(FbDepthFile *file);
} formats[] = {
    {"\x89PNG", fb_depth_read_png}, {"\xff\xd8", fb_depth_read_jpeg}, {"II", fb_depth_read_tiff},
    {"MM", fb_depth_read_tiff},     {"v/1\x01", fb_depth_read_exr},   {"Pf", fb_depth_read_pfm},
    {"PF", fb_depth_read_pfm},
};

bool fb_depth_file_damaged(FbDepthFile *file, const char *detail) {
  g_autofree char *text = g_utf8_make_valid(detail, -1);
  return !file->error &&
         fb_fail(&file->error, FB_ERROR_INPUT, _("It is damaged or incomplete (%s)."), text);
}

bool fb_depth_file_allocate(FbDepthFile *file, int64_t width, int64_t height, int channels,
                            FbSampleType type) {
  static const char *const models[] = {"Y'", "Y'A", "R'G'B'", "R'G'B'A"};
  static const char *const types[] = {"u8", "u16", "u32", "half", "float", "double"};
  if (width < 1 || height < 1)
    return fb_depth_file_damaged(file, _("no pixels"));
  if (MAX(width, height) > LONGEST_SIDE || width * height > MOST_MEGAPIXELS * INT64_C(1000000))
    return fb_fail(&file->error, FB_ERROR_INPUT,
                   _("It is too large: %.0f × %.0f pixels, where the limit is %d megapixels and "
                     "%d pixels a side."),
                   (double)width, (double)height, MOST_MEGAPIXELS, LONGEST_SIDE);
  g_autofree char *encoding = g_strjoin(" ", models[channels - 1], types[type], NULL);
  const FbSize size = {(int)width, (int)height};
  file->picture =
      fb_picture_new(fb_format_named(encoding, NULL), size, fb_rect_of_size(size), &file->error);
  return file->picture != NULL;
}

static void name_the_file(const char *path, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, _("Cannot read the “depth-file” %s: "), name);
}

static GFileInfo *query(const char *path, GError **error) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInfo) info = g_file_query_info(
      file, "standard::type,standard::size,time::*,id::file,etag::value", 0, NULL, NULL);
  if (!info)
    fb_fail(error, FB_ERROR_INPUT, _("There is no such file, or its folder cannot be opened."));
  else if (g_file_info_get_file_type(info) != G_FILE_TYPE_REGULAR)
    fb_fail(error, FB_ERROR_INPUT, _("It is not a file."));
  else
    return g_steal_pointer(&info);
  name_the_file(path, error);
  return NULL;
}

char *fb_depth_file_stamp(const char *path, GError **error) {
  // The time of change catches a copy that keeps the time of modification.
  static const char *const facts[] = {"standard::size", "id::file", "etag::value", "time::changed",
                                      "time::changed-usec"};
  g_autoptr(GFileInfo) info = query(path, error);
  if (!info)
    return NULL;
  GString *stamp = g_string_new(path);
  for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
    g_autofree char *fact = g_file_info_get_attribute_as_string(info, facts[i]);
    g_string_append_printf(stamp, " %s", fact ? fact : "");
  }
  return g_string_free(stamp, FALSE);
}

static void read_by_content(FbDepthFile *file) {
  char start[5] = {0};
  if (fread(start, 1, 4, file->stream) < 4 || fseek(file->stream, 0, SEEK_SET) != 0) {
    fb_depth_file_damaged(file, _("it ends too soon"));
    return;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_str_has_prefix(start, formats[i].magic)) {
      formats[i].read(file);
      return;
    }
  fb_fail(&file->error, FB_ERROR_INPUT,
          _("It is not PNG, JPEG, TIFF, OpenEXR or PFM. Open it in GIMP as an image of its own, "
            "and choose its layer as the depth."));
}

FbPicture *fb_depth_file_read(const char *path, GError **error) {
  g_autoptr(GFileInfo) info = query(path, error);
  if (!info)
    return NULL;
  FbDepthFile file = {path, g_fopen(path, "rb")};
  if (file.stream) {
    read_by_content(&file);
    (void)fclose(file.stream);
  } else {
    fb_fail(&file.error, FB_ERROR_INPUT, "%s.", g_strerror(errno));
  }
  g_autoptr(FbPicture) stored = file.picture;
  FbPicture *shown = file.error ? NULL : fb_picture_upright(stored, file.orientation, &file.error);
  if (shown)
    return shown;
  g_propagate_error(error, file.error);
  name_the_file(path, error);
  return NULL;
}
