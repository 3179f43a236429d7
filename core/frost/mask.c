// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/mask.h"

#include "core/pixels/codec.h"

#include <string.h>

bool fb_mask_is_level(const FbPicture *mask, FbRect rect, int step) {
  const size_t pixel = (size_t)mask->format->bytes_per_pixel, row = pixel * (size_t)rect.width;
  const uint8_t *first = fb_picture_at(mask, rect.x, rect.y);
  bool level = memcmp(first, first + pixel, row - pixel) == 0;
  for (int y = rect.y + step; level && y < fb_rect_bottom(rect); y += step)
    level = memcmp(first, fb_picture_at(mask, rect.x, y), row) == 0;
  return level;
}

bool fb_mask_is_full(const FbPicture *mask, FbRect rect) {
  float first[1 + FB_ROW_SLACK];
  if (!mask || !fb_rect_contains(fb_rect_intersect(mask->area, fb_rect_of_size(mask->size)), rect))
    return false;
  fb_read_channel(mask->format, fb_picture_at(mask, rect.x, rect.y), 0, first, 1);
  return first[0] == 1 && fb_mask_is_level(mask, rect, 1);
}
