// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/source/layout.h"

enum { GRID = 48, USUAL_GAP = 50, NEARLY_WHITE = 235 };

// Is `area` grey or color-mapped? If so, it becomes the map.
static bool adopt(FbDepthMap *map, FbRect area) {
  const FbSize grid = {MIN(area.width, GRID), MIN(area.height, GRID)};
  uint8_t rgb[3 * GRID * GRID];
  int count = 0;
  for (int j = 0; j < grid.height; j++)
    for (int i = 0; i < grid.width; i++)
      count += fb_depth_map_color(map, area.x + fb_cell_at_middle(i, grid.width, area.width),
                                  area.y + fb_cell_at_middle(j, grid.height, area.height),
                                  rgb + (ptrdiff_t)3 * count);
  if (count > 0 && !fb_color_map_recognize(rgb, count, map->color_format, &map->colors))
    return false;
  map->area = area;
  if (map->colors)
    map->white = UINT8_MAX;
  return true;
}

static bool is_depth_like(const FbDepthMap *map, FbRect area) {
  FbDepthMap trial = *map;
  const bool adopted = adopt(&trial, area);
  g_clear_pointer(&trial.colors, fb_color_map_free);
  return adopted;
}

static bool is_white_column(const FbDepthMap *map, int x) {
  for (int j = 0; j < GRID; j++) {
    uint8_t rgb[3];
    fb_depth_map_color(map, x, fb_cell_at_middle(j, GRID, map->area.height), rgb);
    if (rgb[0] + 2 * rgb[1] + rgb[2] < 4 * NEARLY_WHITE)
      return false;
  }
  return true;
}

// The width of the white band down the middle.
static int measure_gap(const FbDepthMap *map) {
  const int width = map->area.width;
  int half = width / 2;
  while (half > width / 4 && is_white_column(map, half - 1) && is_white_column(map, width - half))
    half--;
  const int gap = width - 2 * half;
  // JPEG frays the band's sides.
  return abs(gap - USUAL_GAP) <= 4 && width % 2 == 0 && width > USUAL_GAP ? USUAL_GAP : gap;
}

bool fb_depth_find_layout(FbDepthMap *map, GError **error) {
  if (map->picture->format->colors == 1)
    return true;
  const FbRect whole = map->area;
  const int gap = measure_gap(map), half = (whole.width - gap) / 2;
  const FbRect left = {0, 0, half, whole.height}, right = {half + gap, 0, half, whole.height};
  // Without the usual gap, only a photo on the left shows that the picture has two halves.
  if (half >= GRID && (gap == USUAL_GAP || (gap > 1 && !is_depth_like(map, left))) &&
      adopt(map, right))
    return true;
  return adopt(map, whole) ||
         fb_fail(
             error, FB_ERROR_INPUT,
             _("This is not a depth map: it is neither gray nor colored with Spectral, inferno, "
               "magma, plasma, viridis or turbo. Choose the depth map that goes with the "
               "picture."));
}
