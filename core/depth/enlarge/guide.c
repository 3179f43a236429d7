// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/enlarge/guide.h"

#include "core/depth/enlarge/kernels.h"
#include "core/pixels/codec.h"

void fb_guide_read(const FbPicture *guide, const int *columns, int width, const int *rows,
                   int height, float *rgba) {
  _Alignas(double) uint8_t native[sizeof(double) * 4 * (FB_GUIDE_MOST + FB_ROW_SLACK)];
  const ptrdiff_t row_bytes = (ptrdiff_t)width * guide->format->bytes_per_pixel;
  fb_picture_await(guide, rows[height - 1] + 1);
  for (int j = 0; j < height; j++)
    fb_gather_pixels(guide->format, fb_picture_at(guide, 0, rows[j]), columns, width,
                     native + j * row_bytes);
  fb_decode_row(guide->format, native, rgba, width * height, FB_PREMULTIPLIED);
  fb_pixel_kernels()->to_lightness(rgba, 4 * width * height);
}
