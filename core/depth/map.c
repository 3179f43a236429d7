// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/map.h"

#include "core/depth/value-kernels.h"
#include "core/pixels/codec.h"

enum { RUN = 512, LARGEST_PIXEL = 4 * sizeof(double) };

FbDepthMap fb_depth_map_of_picture(const FbPicture *picture) {
  static const float whites[] = {UINT8_MAX, UINT16_MAX, (float)UINT32_MAX, 1, 1, 1};
  return (FbDepthMap){picture, picture->area, whites[picture->format->type]};
}

static void read_run(const FbDepthMap *map, const uint8_t *native, int count, float *values) {
  const FbFormat *format = map->picture->format;
  fb_read_channel(format, native, 0, values, count);
  if (!fb_depth_map_is_float(map))
    fb_depth_value_kernels()->to_whole(values, count, map->white);
  if (format->alpha) {
    float alpha[RUN + FB_ROW_SLACK];
    fb_read_channel(format, native, format->colors, alpha, count);
    fb_depth_value_kernels()->drop_transparent(values, alpha, count);
  }
}

void fb_depth_map_row(const FbDepthMap *map, int x, int y, int count, float *values) {
  for (int i = 0; i < count; i += RUN)
    read_run(map, fb_picture_at(map->picture, map->area.x + x + i, map->area.y + y),
             MIN(RUN, count - i), values + i);
}

static inline void gather(size_t bytes, const uint8_t *row, const int *columns, int count,
                          uint8_t *pixels) {
  for (int i = 0; i < count; i++)
    memcpy(pixels + (size_t)i * bytes, row + (size_t)columns[i] * bytes, bytes);
}

void fb_gather_pixels(const FbFormat *format, const uint8_t *row, const int *columns, int count,
                      uint8_t *pixels) {
  switch (format->bytes_per_pixel) { // a constant size makes each copy one instruction
  case 1: gather(1, row, columns, count, pixels); break;
  case 2: gather(2, row, columns, count, pixels); break;
  case 3: gather(3, row, columns, count, pixels); break;
  case 4: gather(4, row, columns, count, pixels); break;
  default: gather((size_t)format->bytes_per_pixel, row, columns, count, pixels); break;
  }
}

void fb_depth_map_pick(const FbDepthMap *map, const int *columns, int y, int count, float *values) {
  _Alignas(double) uint8_t native[(RUN + FB_ROW_SLACK) * LARGEST_PIXEL];
  const uint8_t *row = fb_picture_at(map->picture, map->area.x, map->area.y + y);
  for (int i = 0; i < count; i += RUN) {
    fb_gather_pixels(map->picture->format, row, columns + i, MIN(RUN, count - i), native);
    read_run(map, native, MIN(RUN, count - i), values + i);
  }
}
