// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/io/private.h"

#include "build-config.h"

#include <errno.h>
#include <glib/gstdio.h>

// The side is GIMP's own limit. Depth is read inside GIMP's process too, so it has a limit in
// bytes: a small compressed file can promise any amount.
enum { LONGEST_SIDE = 524288, MOST_MEGAPIXELS = 500, MOST_DEPTH_MEGABYTES = 2000 };

#ifndef EDQUOT // Windows reports a quota as a full disk
#define EDQUOT ENOSPC
#endif

// These stand in for the formats whose libraries the build has left out.
static void refuse_exr(GError **error) {
  fb_file_fail(error, FB_FILE_ERROR_UNSUPPORTED,
               _("This Frostbloom was built without OpenEXR. Use a floating-point TIFF, or install "
                 "OpenEXR and build Frostbloom again."));
}

static void read_no_exr(FbReader *reader) {
  refuse_exr(&reader->error);
}

static void write_no_exr(FbWriter *writer) {
  refuse_exr(&writer->error);
}

static void read_no_heic(FbReader *reader) {
  fb_file_fail(&reader->error, FB_FILE_ERROR_UNSUPPORTED,
               _("This Frostbloom was built without libheif, so it cannot read the depth map in a "
                 "HEIC photo. Install libheif and build Frostbloom again."));
}

// clang-format off
static const struct {
  FbFileType type;
  void (*read)(FbReader *reader);
  const char *signature; // a regular expression for the first bytes
  bool (*has_depth)(FbReader *reader); // for the formats that phones embed a map in
} formats[] = {
    {FB_FILE_PNG,      fb_read_png,      "\\x89PNG"},
    {FB_FILE_JPEG,     fb_read_jpeg_or_its_depth, "\\xff\\xd8", fb_jpeg_has_depth},
    {FB_FILE_HEIC,     FB_WITH_HEIF ? fb_read_heic_depth : read_no_heic,
                       "....ftyp(hei[cxms]|hev[cx]|m[is]f1)", FB_WITH_HEIF ? fb_heic_has_depth : NULL},
    {FB_FILE_TIFF,     fb_read_tiff,     "II[*+]\\x00|MM\\x00[*+]"},
    {FB_FILE_WEBP,     fb_read_webp,     "RIFF....WEBP"},
    {FB_FILE_EXR,      FB_WITH_OPENEXR ? fb_read_exr : read_no_exr, "v/1\\x01"},
    {FB_FILE_NETPBM,   fb_read_netpbm,   "P[2356Ff]\\s"},
    {FB_FILE_RADIANCE, fb_read_radiance, "#\\?(RADIANCE|RGBE)"},
    {FB_FILE_NUMPY,    fb_read_npy,      "\\x93NUMPY"},
    {FB_FILE_NUMPY,    fb_read_npz,      "PK\\x03\\x04"},
};
// clang-format on

G_DEFINE_QUARK(frostbloom - file - error, fb_file_error)

bool fb_file_fail(GError **error, FbFileError code, const char *format, ...) {
  if (error && *error)
    return false;
  va_list args;
  va_start(args, format);
  g_autofree char *text = g_strdup_vprintf(format, args);
  va_end(args);
  g_autofree char *valid = g_utf8_make_valid(text, -1); // it may quote the file
  g_set_error_literal(error, FB_FILE_ERROR, code, valid);
  return false;
}

bool fb_reader_damaged(FbReader *reader, const char *detail) {
  return fb_file_fail(&reader->error, FB_FILE_ERROR_DAMAGED, _("It is damaged or incomplete (%s)."),
                      detail ? detail : _("unexpected layout"));
}

bool fb_reader_cut_short(FbReader *reader) {
  return fb_reader_damaged(reader, _("it ends too soon"));
}

// A library's "write error" says less than the system's reason.
bool fb_writer_failed(FbWriter *writer, const char *detail) {
  const bool no_room = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
  return fb_file_fail(&writer->error, FB_FILE_ERROR_ACCESS, "%s.",
                      no_room || !detail ? g_strerror(errno) : detail);
}

bool fb_reader_check_size(FbReader *reader, int64_t width, int64_t height,
                          int64_t bytes_per_pixel) {
  if (width < 1 || height < 1)
    return fb_reader_damaged(reader, _("no pixels"));
  if (MAX(width, height) > LONGEST_SIDE || width * height > MOST_MEGAPIXELS * INT64_C(1000000))
    return fb_file_fail(&reader->error, FB_FILE_ERROR_TOO_LARGE,
                        _("It is too large: %.0f × %.0f pixels, where the limit is %d megapixels "
                          "and %d pixels a side."),
                        (double)width, (double)height, MOST_MEGAPIXELS, LONGEST_SIDE);
  const double megabytes = (double)(width * height) * (double)bytes_per_pixel / 1e6;
  return reader->purpose != FB_READ_DEPTH || megabytes <= MOST_DEPTH_MEGABYTES ||
         fb_file_fail(&reader->error, FB_FILE_ERROR_TOO_LARGE,
                      _("It is too large: reading it takes %.0f MB, where the limit is %d MB."),
                      megabytes, MOST_DEPTH_MEGABYTES);
}

bool fb_reader_allocate(FbReader *reader, int64_t width, int64_t height, int channels,
                        FbSampleType type) {
  const FbFormat *format = fb_format_of(channels, type, true, NULL);
  if (!fb_reader_check_size(reader, width, height, format->bytes_per_pixel))
    return false;
  const FbSize size = {(int)width, (int)height};
  reader->file->picture = fb_picture_new(format, size, fb_rect_of_size(size), &reader->error);
  return reader->file->picture != NULL;
}

// Opening a pipe or a device could wait forever.
static GFileInfo *query_regular_file(const char *path, GError **error) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInfo) info = g_file_query_info(
      file, "standard::type,standard::size,time::*,id::file,etag::value", 0, NULL, NULL);
  if (info && g_file_info_get_file_type(info) == G_FILE_TYPE_REGULAR)
    return g_steal_pointer(&info);
  fb_file_fail(error, FB_FILE_ERROR_ACCESS, "%s",
               info ? _("It is not a file.")
                    : _("There is no such file, or its folder cannot be opened."));
  return NULL;
}

char *fb_file_stamp(const char *path, GError **error) {
  // The time of change catches a copy that keeps the time of modification.
  static const char *const facts[] = {"standard::size", "id::file", "etag::value", "time::changed",
                                      "time::changed-usec"};
  g_autoptr(GFileInfo) info = query_regular_file(path, error);
  if (!info)
    return NULL;
  GString *stamp = g_string_new(path);
  for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
    g_autofree char *fact = g_file_info_get_attribute_as_string(info, facts[i]);
    g_string_append_printf(stamp, " %s", fact ? fact : "");
  }
  return g_string_free(stamp, FALSE);
}

// The file's row in `formats`, or −1.
static int format_by_signature(FbReader *reader) {
  char start[12];
  const size_t length = fread(start, 1, sizeof start, reader->stream);
  if (length < 4 || fseek(reader->stream, 0, SEEK_SET) != 0) {
    fb_reader_cut_short(reader);
    return -1;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_autoptr(GRegex) signature =
        g_regex_new(formats[i].signature, G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_DOTALL, 0, NULL);
    if (g_regex_match_full(signature, start, (gssize)length, 0, 0, NULL, NULL))
      return (int)i;
  }
  return -1;
}

static void read_by_signature(FbReader *reader) {
  const int row = format_by_signature(reader);
  if (row >= 0) {
    reader->file->type = formats[row].type;
    formats[row].read(reader);
  }
  // A reader that finds the file to be no business of its own leaves without a word.
  if (!reader->file->picture)
    fb_file_fail(&reader->error, FB_FILE_ERROR_FOREIGN,
                 _("It is not PNG, JPEG, HEIC, TIFF, WebP, OpenEXR, Radiance, PGM, PFM or NumPy."));
}

bool fb_file_read(FbPictureFile *file, const char *path, FbReadPurpose purpose, GError **error) {
  *file = (FbPictureFile){.path = g_canonicalize_filename(path, NULL), .frames = 1};
  g_autoptr(GFileInfo) info = query_regular_file(path, error);
  if (!info)
    return false;
  FbReader reader = {file, purpose, g_fopen(path, "rb")};
  if (!reader.stream)
    return fb_file_fail(error, FB_FILE_ERROR_ACCESS, "%s.", g_strerror(errno));
  read_by_signature(&reader);
  (void)fclose(reader.stream);
  if (reader.error) {
    g_propagate_error(error, reader.error);
    return false;
  }
  if (file->orientation < 1 || file->orientation > 8)
    file->orientation = file->type <= FB_FILE_WEBP ? fb_metadata_orientation(file->path) : 1;
  return true;
}

bool fb_file_has_embedded_depth(const char *path) {
  g_autoptr(GFileInfo) info = query_regular_file(path, NULL);
  FbReader reader = {.purpose = FB_READ_DEPTH, .stream = info ? g_fopen(path, "rb") : NULL};
  if (!reader.stream)
    return false;
  const int row = format_by_signature(&reader);
  const bool found = row >= 0 && formats[row].has_depth && formats[row].has_depth(&reader);
  (void)fclose(reader.stream);
  g_clear_error(&reader.error);
  return found;
}

void fb_file_clear(FbPictureFile *file) {
  g_free(file->path);
  g_clear_pointer(&file->picture, fb_picture_unref);
  g_clear_pointer(&file->extras, g_ptr_array_unref);
  g_clear_pointer(&file->profile, g_bytes_unref);
  g_clear_pointer(&file->png_chunks, g_ptr_array_unref);
  *file = (FbPictureFile){0};
}

static bool turn_in_place(FbPicture **picture, int orientation, GError **error) {
  g_autoptr(FbPicture) stored = *picture;
  *picture = fb_picture_turn(stored, orientation, error);
  return *picture != NULL;
}

bool fb_file_turn_upright(FbPictureFile *file, GError **error) {
  const int orientation = file->orientation;
  file->orientation = 1;
  if (fb_orientation(orientation).transposed) {
    const double across = file->dpi[0];
    file->dpi[0] = file->dpi[1];
    file->dpi[1] = across;
  }
  for (unsigned i = 0; file->extras && i < file->extras->len; i++)
    if (!turn_in_place((FbPicture **)&file->extras->pdata[i], orientation, error))
      return false;
  return turn_in_place(&file->picture, orientation, error);
}

bool fb_file_write(const FbPictureFile *file, const char *path, int quality, GError **error) {
  static void (*const writers[])(FbWriter * writer) = {
      [FB_FILE_PNG] = fb_write_png,
      [FB_FILE_JPEG] = fb_write_jpeg,
      [FB_FILE_TIFF] = fb_write_tiff,
      [FB_FILE_WEBP] = fb_write_webp,
      [FB_FILE_EXR] = FB_WITH_OPENEXR ? fb_write_exr : write_no_exr,
  };
  g_return_val_if_fail(file->type >= FB_FILE_PNG && file->type <= FB_FILE_EXR, false);
  errno = 0;
  FbWriter writer = {file, path, g_fopen(path, "wb"), quality};
  if (writer.stream)
    writers[file->type](&writer);
  if (!writer.stream || fclose(writer.stream) != 0)
    fb_writer_failed(&writer, NULL);
  if (writer.error)
    g_propagate_error(error, writer.error);
  return !writer.error;
}
