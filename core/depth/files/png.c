// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/files/readers.h"

#include <errno.h>
#include <png.h>

static void on_error(png_structp png, const char *message) {
  fb_depth_file_damaged(png_get_error_ptr(png), message);
  png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
}

static void read_pixels(FbDepthFile *file, png_structp png, png_infop info) {
  png_init_io(png, file->stream);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_read_info(png, info);
  const bool wide = png_get_bit_depth(png, info) == 16;
  const int kind = png_get_color_type(png, info);
  const bool alpha = (kind & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
  if (!fb_depth_file_allocate(file, png_get_image_width(png, info), png_get_image_height(png, info),
                              (kind & PNG_COLOR_MASK_COLOR ? 3 : 1) + alpha, wide ? FB_U16 : FB_U8))
    return;
  png_set_expand(png);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  if (png_get_rowbytes(png, info) != file->picture->stride)
    png_error(png, _("unexpected layout"));
  for (int pass = 0; pass < passes; pass++)
    for (int y = 0; y < file->picture->size.height; y++)
      png_read_row(png, fb_picture_at(file->picture, 0, y), NULL);
}

void fb_depth_read_png(FbDepthFile *file) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  if (!info)
    fb_fail(&file->error, FB_ERROR_MEMORY, "%s.", g_strerror(ENOMEM));
  else if (setjmp(png_jmpbuf(png)) == 0)
    read_pixels(file, png, info);
  png_destroy_read_struct(&png, &info, NULL);
}
