// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/enlarge/block.h"

#include "core/depth/enlarge/guide.h"
#include "core/depth/enlarge/kernels.h"
#include "core/pixels/codec.h"

// A map smaller than this is all edges: what lies between two surfaces may be a third.
enum { SMALLEST_TO_SHARPEN = 24 };

// (x, y) is the texel at the block's corner.
static void read_values(const FbDepthField *field, int x, int y, int margin, FbDepthDraft *draft) {
  const int first = FB_DRAFT_MARGIN - margin, side = FB_BLOCK_TEXELS + 2 * margin;
  for (int j = 0; j < side; j++)
    fb_depth_field_row(field, x - margin, y - margin + j, side + FB_ROW_SLACK,
                       &draft->values[first + j][first]);
}

// The pixel in the first or second half of a texel.
static int pixel_in_texel(int texel, int half, int texels, int pixels) {
  return fb_cell_at_middle(2 * CLAMP(texel, 0, texels - 1) + half, 2 * texels, pixels);
}

// A texel's color is the mean of four of its pixels.
static void read_colors(const FbBlockMaker *maker, int x, int y, FbDepthDraft *draft) {
  enum { FIRST = FB_DRAFT_MARGIN - FB_SETTLE_REACH, SIDE = FB_BLOCK_TEXELS + 2 * FB_SETTLE_REACH };
  const FbSize map = fb_depth_map_size(&maker->field->map), layer = maker->guide->size;
  int columns[2 * SIDE];
  for (int i = 0; i < 2 * SIDE; i++)
    columns[i] = pixel_in_texel(x - FB_SETTLE_REACH + i / 2, i % 2, map.width, layer.width);
  for (int j = 0; j < SIDE; j++) {
    float halves[2][4 * (2 * SIDE + FB_ROW_SLACK)];
    for (int half = 0; half < 2; half++) {
      const int row = pixel_in_texel(y - FB_SETTLE_REACH + j, half, map.height, layer.height);
      fb_guide_read(maker->guide, columns, 2 * SIDE, &row, 1, halves[half]);
    }
    for (int i = 0; i < SIDE; i++)
      for (int c = 0, at = 8 * i; c < 3; c++, at++)
        draft->colors[c][FIRST + j][FIRST + i] =
            (halves[0][at] + halves[0][at + 4] + halves[1][at] + halves[1][at + 4]) / 4;
  }
}

static bool has_edges(const FbDepthBlock *block) {
  uint64_t any = 0;
  for (int y = 0; y < FB_BLOCK_CELLS; y++)
    any |= block->edges[y];
  return any != 0;
}

FbDepthBlock *fb_depth_block_new(const FbBlockMaker *maker, FbDepthDraft *draft, int column,
                                 int row) {
  const FbTexelKernels *kernels = fb_texel_kernels();
  const FbDepthField *field = maker->field;
  const int x = column * FB_BLOCK_CELLS - 2, y = row * FB_BLOCK_CELLS - 2;
  read_values(field, x, y, field->map.step > 0 ? FB_DRAFT_MARGIN : FB_SETTLE_MARGIN, draft);
  if (field->map.step > 0)
    kernels->smooth_terraces(draft, field->map.step, field->range);

  FbDepthBlock *block = g_atomic_rc_box_new(FbDepthBlock);
  for (int j = 0; j < FB_BLOCK_TEXELS; j++)
    memcpy(block->values[j], &draft->values[FB_DRAFT_MARGIN + j][FB_DRAFT_MARGIN],
           sizeof block->values[j]);
  fb_pixel_kernels()->mark_cells(block, maker->jump);
  if (kernels->find_edges(draft, maker->jump) || has_edges(block)) {
    const FbSize map = fb_depth_map_size(&field->map);
    read_colors(maker, x, y, draft);
    kernels->settle_edges(draft, MAX(map.width, map.height) >= SMALLEST_TO_SHARPEN, block);
    fb_pixel_kernels()->mark_cells(block, maker->jump);
  }
  return block;
}
