// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gegl/blocks.h"

#include "core/stages/stages.h"

#include <string.h>

struct FbBlockMap {
  FbSize layer, block;
  int columns, rows;
  bool done[];
};

// Blocks are made equal, since a sliver at the end would be mostly margin.
static int side_for(int length, int reach, int least) {
  const int count = MAX(1, length / MAX(least, 8 * reach));
  return fb_round_up(MAX(1, (length + count - 1) / count), FB_HOST_TILE);
}

FbBlockMap *fb_block_map_new(FbSize layer, FbSize reach) {
  const FbSize block = {side_for(layer.width, reach.width, 896),
                        side_for(layer.height, reach.height, 384)};
  const int columns = (layer.width + block.width - 1) / block.width;
  const int rows = (layer.height + block.height - 1) / block.height;
  FbBlockMap *blocks =
      g_malloc0(sizeof(FbBlockMap) + sizeof(bool) * (size_t)columns * (size_t)rows);
  *blocks = (FbBlockMap){layer, block, columns, rows};
  return blocks;
}

void fb_block_map_free(FbBlockMap *blocks) {
  g_free(blocks);
}

// In columns and rows.
static FbRect touched(const FbBlockMap *blocks, FbRect rect) {
  if (fb_rect_is_empty(rect))
    return (FbRect){0};
  const FbSize block = blocks->block;
  const int column = rect.x / block.width, row = rect.y / block.height;
  return (FbRect){column, row, (fb_rect_right(rect) - 1) / block.width - column + 1,
                  (fb_rect_bottom(rect) - 1) / block.height - row + 1};
}

void fb_block_map_mark(FbBlockMap *blocks, FbRect rect, bool done) {
  const FbRect span = touched(blocks, rect);
  for (int row = span.y; row < fb_rect_bottom(span); row++)
    for (int column = span.x; column < fb_rect_right(span); column++)
      blocks->done[row * blocks->columns + column] = done;
}

bool fb_block_map_all_done(const FbBlockMap *blocks) {
  return !memchr(blocks->done, false, (size_t)blocks->columns * (size_t)blocks->rows);
}

GArray *fb_block_map_missing(const FbBlockMap *blocks, FbRect rect) {
  GArray *runs = g_array_new(FALSE, FALSE, sizeof(FbRect));
  const FbSize block = blocks->block;
  const FbRect span = touched(blocks, rect);
  for (int row = span.y; row < fb_rect_bottom(span); row++)
    for (int first = span.x, end = first; first < fb_rect_right(span); first = ++end) {
      while (end < fb_rect_right(span) && !blocks->done[row * blocks->columns + end])
        end++;
      const FbRect whole = {first * block.width, row * block.height, (end - first) * block.width,
                            block.height};
      const FbRect run = fb_rect_intersect(whole, fb_rect_of_size(blocks->layer));
      if (end > first)
        g_array_append_val(runs, run);
    }
  return runs;
}
