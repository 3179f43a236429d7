// SPDX-License-Identifier: GPL-3.0-or-later
// Three lines of text (kind, size, and a scale whose sign is the byte order), then rows of floats
// from the bottom up.
#include "core/depth/files/readers.h"

#include <math.h>

// Also takes the one space that ends the word.
static double read_number(FILE *stream) {
  char word[64];
  if (fscanf(stream, "%63s", word) != 1)
    return NAN;
  if (fgetc(stream) == '\r') {
    const int next = fgetc(stream);
    if (next != '\n')
      (void)ungetc(next, stream);
  }
  char *end = NULL;
  const double number = g_ascii_strtod(word, &end);
  return *end ? NAN : number;
}

static bool read_rows(FbDepthFile *file, bool swap) {
  const FbPicture *picture = file->picture;
  for (int y = picture->size.height - 1; y >= 0; y--) {
    uint32_t *row = (uint32_t *)fb_picture_at(picture, 0, y);
    if (fread(row, picture->stride, 1, file->stream) != 1)
      return false;
    for (size_t i = 0; swap && i < picture->stride / sizeof *row; i++)
      row[i] = GUINT32_SWAP_LE_BE(row[i]);
  }
  return true;
}

void fb_depth_read_pfm(FbDepthFile *file) {
  (void)fgetc(file->stream);
  const int channels = fgetc(file->stream) == 'F' ? 3 : 1;
  const double width = read_number(file->stream), height = read_number(file->stream);
  const double scale = read_number(file->stream);
  if (!(fabs(width) < 1e18 && fabs(height) < 1e18 && fabs(scale) > 0))
    fb_depth_file_damaged(file, _("unexpected layout"));
  else if (fb_depth_file_allocate(file, (int64_t)width, (int64_t)height, channels, FB_FLOAT) &&
           !read_rows(file, (scale < 0) != (G_BYTE_ORDER == G_LITTLE_ENDIAN)))
    fb_depth_file_damaged(file, _("it ends too soon"));
}
