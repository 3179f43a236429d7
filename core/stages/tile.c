// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/tile.h"

#include <string.h>

FbTile fb_tile_new(FbScratch *scratch, FbRect rect) {
  // An odd number of cache lines keeps a column of pixels from sharing a few cache sets.
  const ptrdiff_t stride = (ptrdiff_t)4 * (fb_round_up(rect.width + FB_ROW_SLACK, 8) + 4);
  return (FbTile){rect, fb_scratch_new(scratch, float, stride *rect.height), stride};
}

void fb_tile_clear(const FbTile *tile) {
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    memset(fb_tile_row(tile, y), 0, sizeof(float[4]) * (size_t)tile->rect.width);
}
