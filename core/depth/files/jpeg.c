// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/files/readers.h"

#include <jpeglib.h>
#include <libexif/exif-data.h>
#include <setjmp.h>
// This needs jpeglib.h first.
#include <jerror.h>

typedef struct {
  FbDepthFile *file;
  jmp_buf escape;
} Client;

static void on_error(j_common_ptr jpeg) {
  Client *client = jpeg->client_data;
  char message[JMSG_LENGTH_MAX];
  jpeg->err->format_message(jpeg, message);
  fb_depth_file_damaged(client->file, message);
  longjmp(client->escape, 1);
}

// After these warnings, libjpeg would make the missing pixels up.
static void on_message(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
      code == JWRN_MUST_RESYNC)
    on_error(jpeg);
}

static void read_pixels(FbDepthFile *file, j_decompress_ptr jpeg) {
  jpeg_create_decompress(jpeg);
  jpeg_stdio_src(jpeg, file->stream);
  jpeg_read_header(jpeg, TRUE);
  const bool grey = jpeg->num_components == 1;
  jpeg->out_color_space = grey ? JCS_GRAYSCALE : JCS_RGB;
  if (!fb_depth_file_allocate(file, jpeg->image_width, jpeg->image_height, grey ? 1 : 3, FB_U8))
    return;
  jpeg_start_decompress(jpeg);
  while (jpeg->output_scanline < jpeg->output_height) {
    JSAMPROW row = fb_picture_at(file->picture, 0, (int)jpeg->output_scanline);
    jpeg_read_scanlines(jpeg, &row, 1);
  }
}

static uint16_t orientation_of(const char *path) {
  ExifData *exif = exif_data_new_from_file(path);
  const ExifEntry *entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
  const uint16_t orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                                   ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                                   : 0;
  g_clear_pointer(&exif, exif_data_unref);
  return orientation;
}

void fb_depth_read_jpeg(FbDepthFile *file) {
  Client client = {file};
  struct jpeg_error_mgr errors;
  struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &client};
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  if (setjmp(client.escape) == 0)
    read_pixels(file, &jpeg);
  jpeg_destroy_decompress(&jpeg);
  file->orientation = orientation_of(file->path);
}
