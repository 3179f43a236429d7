// SPDX-License-Identifier: GPL-3.0-or-later
// Joint bilateral upsampling, with a weighted mode in place of the mean. A small map's edges are a
// few of the photo's pixels wide, and seldom in the right place. So near a depth edge, the map's
// samples vote for their side of it, each weighted by its distance (the spatial weight) and by how
// close its color in the photo is (the range weight). Only the winning side is interpolated, so no
// pixel floats between two surfaces. The vote is held twice: for the map's own samples, which moves
// the edge, and then for each pixel. Away from edges it is bilinear.
//
// The map is worked on in blocks, as tiles ask for them.
//
// The method is Kopf and others' (2007), as the Point Cloud Library describes it for its class
// BilateralUpsampling.
#include "core/depth/upsample.h"

#include <float.h>

// ---- The guide

enum { FB_GUIDE_MOST = 256 };

// The colors that edges are judged by, four floats a pixel, for the pixels at each of `columns` in
// each of `rows`, which ascend: FB_GUIDE_MOST in all. Waits for rows that are still being loaded.
// `rgba` has FB_ROW_SLACK.
static void read_guide(const FbPicture *guide, const int *columns, int width, const int *rows,
                       int height, float *rgba) {
  _Alignas(double) uint8_t native[sizeof(double) * 4 * (FB_GUIDE_MOST + FB_ROW_SLACK)];
  const ptrdiff_t row_bytes = (ptrdiff_t)width * guide->format->bytes_per_pixel;
  fb_picture_await(guide, rows[height - 1] + 1);
  for (int j = 0; j < height; j++)
    fb_gather_pixels(guide->format, fb_picture_at(guide, 0, rows[j]), columns, width,
                     native + j * row_bytes);
  fb_decode_row(guide->format, native, rgba, width * height, FB_PREMULTIPLIED);
  fb_depth_kernels()->to_lightness(rgba, 4 * width * height);
}

// ---- Blocks

// All that blocks are made from.
typedef struct {
  const FbDepthField *field;
  const FbPicture *guide; // the layer, over which the map is stretched
  FbDepthJump jump;
} BlockMaker;

// A map smaller than this is all edges: what lies between two surfaces may be a third.
enum { SMALLEST_TO_SHARPEN = 24 };

// (x, y) is the texel at the block's corner.
static void read_draft_values(const FbDepthField *field, int x, int y, int margin,
                              FbDepthDraft *draft) {
  const int first = FB_DRAFT_MARGIN - margin, side = FB_BLOCK_TEXELS + 2 * margin;
  for (int j = 0; j < side; j++)
    fb_depth_field_row(field, x - margin, y - margin + j, side + FB_ROW_SLACK,
                       &draft->values[first + j][first]);
}

// The pixel in the first or second half of a texel.
static int pixel_in_texel(int texel, int half, int texels, int pixels) {
  return fb_nearest_sample(2 * CLAMP(texel, 0, texels - 1) + half, 2 * texels, pixels);
}

// A texel's color is the mean of four of its pixels.
static void read_draft_colors(const BlockMaker *maker, int x, int y, FbDepthDraft *draft) {
  enum { FIRST = FB_DRAFT_MARGIN - FB_SETTLE_REACH, SIDE = FB_BLOCK_TEXELS + 2 * FB_SETTLE_REACH };
  const FbSize map = fb_depth_map_size(&maker->field->map), layer = maker->guide->size;
  int columns[2 * SIDE];
  for (int i = 0; i < 2 * SIDE; i++)
    columns[i] = pixel_in_texel(x - FB_SETTLE_REACH + i / 2, i % 2, map.width, layer.width);
  for (int j = 0; j < SIDE; j++) {
    float halves[2][4 * (2 * SIDE + FB_ROW_SLACK)];
    for (int half = 0; half < 2; half++) {
      const int row = pixel_in_texel(y - FB_SETTLE_REACH + j, half, map.height, layer.height);
      read_guide(maker->guide, columns, 2 * SIDE, &row, 1, halves[half]);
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

static int columns_of_blocks(const FbDepthField *field) {
  return field->map.area.width / FB_BLOCK_CELLS + 1;
}

static void *make_block(const void *data, int number, FbScratch *scratch, uint64_t *marks) {
  const FbBilateralKernels *kernels = fb_bilateral_kernels();
  const BlockMaker *maker = data;
  const FbDepthField *field = maker->field;
  FbDepthDraft *draft = fb_scratch_new(scratch, FbDepthDraft, 1);
  const int column = number % columns_of_blocks(field), row = number / columns_of_blocks(field);
  const int x = column * FB_BLOCK_CELLS - 2, y = row * FB_BLOCK_CELLS - 2;
  read_draft_values(field, x, y, field->map.step > 0 ? FB_DRAFT_MARGIN : FB_SETTLE_MARGIN, draft);
  if (field->map.step > 0)
    kernels->smooth_terraces(draft, field->map.step, field->range);

  FbDepthBlock *block = g_atomic_rc_box_new(FbDepthBlock);
  for (int j = 0; j < FB_BLOCK_TEXELS; j++)
    memcpy(block->values[j], &draft->values[FB_DRAFT_MARGIN + j][FB_DRAFT_MARGIN],
           sizeof block->values[j]);
  fb_bilateral_kernels()->mark_cells(block, maker->jump);
  if (kernels->find_edges(draft, maker->jump) || has_edges(block)) {
    const FbSize map = fb_depth_map_size(&field->map);
    read_draft_colors(maker, x, y, draft);
    kernels->settle_edges(draft, MAX(map.width, map.height) >= SMALLEST_TO_SHARPEN, block);
    fb_bilateral_kernels()->mark_cells(block, maker->jump);
  }
  return block;
}

// ---- The upsampler

// The budget, in bytes, holds the rows of 24 MP that a wide blur reads at a time.
enum { BUDGET = 6000000, PATCH = 16 };

struct FbUpsampler {
  BlockMaker maker;
  FbBlocks blocks;
};

// Where the pixels of a row or column fall among the map's cells.
typedef struct {
  const int *pixels;
  int *cells;
  float *fractions;
  int count;
} CellAxis;

static FbDepthJump jump_of(const FbDepthField *field, FbDepthType type) {
  const float rounding = 2.5F * field->map.step;
  if (fb_depth_type_is_absolute(type))
    return (FbDepthJump){rounding, 0.03F};
  return (FbDepthJump){MAX(rounding, 0.02F * (field->range.high - field->range.low)), 0};
}

FbUpsampler *fb_upsampler_new(const FbDepthField *field, FbDepthType type, const FbPicture *guide) {
  FbUpsampler *upsampler = g_new0(FbUpsampler, 1);
  upsampler->maker = (BlockMaker){field, fb_picture_ref(guide), jump_of(field, type)};
  const int columns = columns_of_blocks(field), rows = field->map.area.height / FB_BLOCK_CELLS + 1;
  upsampler->blocks = (FbBlocks){fb_block_store_new(columns * rows, BUDGET), columns, make_block,
                                 &upsampler->maker};
  return upsampler;
}

void fb_upsampler_free(FbUpsampler *upsampler) {
  fb_block_store_unref(upsampler->blocks.store);
  fb_picture_unref(upsampler->maker.guide);
  g_free(upsampler);
}

FbDepthRange fb_upsampler_bounds(const FbUpsampler *upsampler, FbRect texels) {
  const FbDepthField *field = upsampler->maker.field;
  const int reach = 2 + FB_SETTLE_REACH;
  const FbRect whole = fb_rect_of_size(fb_depth_map_size(&field->map));
  FbDepthRange range = fb_min_max_grid_range(
      &field->grid, fb_rect_intersect(fb_rect_grow(texels, reach, reach), whole));
  if (range.low > range.high)
    return range;
  // Smoothing moves a value by up to a step, and a surface may slope down to a sky of 0.
  range.low = MAX(range.low - field->map.step, field->range.low);
  range.high = MIN(range.high + field->map.step, field->range.high);
  if (range.sky && isfinite(field->rule.sky_up_to))
    range.low = field->rule.sky_up_to * (1 + 2 * FLT_EPSILON) + FLT_MIN;
  return range;
}

static CellAxis axis_new(FbScratch *scratch, const int *pixels, int count, int layer, int texels) {
  const CellAxis axis = {pixels, fb_scratch_new(scratch, int, count),
                         fb_scratch_new(scratch, float, count), count};
  const double scale = (double)texels / layer;
  for (int i = 0; i < count; i++) {
    const double place = (pixels[i] + 0.5) * scale + 0.5;
    axis.cells[i] = (int)place;
    axis.fractions[i] = (float)(place - axis.cells[i]);
  }
  return axis;
}

// The pixels from `start` on that lie in the same group of `cells` cells; no more than `most`.
static inline CellAxis cell_run_at(const CellAxis *axis, int start, int cells, int most) {
  const int limit = (axis->cells[start] / cells + 1) * cells;
  int count = 1;
  while (count < most && start + count < axis->count && axis->cells[start + count] < limit)
    count++;
  return (CellAxis){axis->pixels + start, axis->cells + start, axis->fractions + start, count};
}

typedef struct {
  const BlockMaker *maker;
  const FbLattice *pixels;
  const FbDepthBlock *block;
  float *stretched[2]; // the last even and the last odd row of texels
  FbEdgePixels *edge;
  ptrdiff_t stride;
} BlockPainter;

static void paint_edge(const BlockPainter *painter, CellAxis x, CellAxis y, float *values) {
  FbEdgePixels *edge = painter->edge;
  float rgba[4 * (PATCH * PATCH + FB_ROW_SLACK)];
  read_guide(painter->maker->guide, x.pixels, x.count, y.pixels, y.count, rgba);
  edge->count = x.count * y.count;
  for (int j = 0, p = 0; j < y.count; j++)
    for (int i = 0; i < x.count; i++, p++) {
      edge->across[p] = x.fractions[i];
      edge->down[p] = y.fractions[j];
      for (int c = 0; c < 3; c++)
        edge->colors[c][p] = rgba[4 * p + c];
    }
  fb_bilateral_kernels()->choose_sides(painter->block, x.cells[0] % FB_BLOCK_CELLS,
                                       y.cells[0] % FB_BLOCK_CELLS, painter->maker->jump, edge);
  for (int j = 0, p = 0; j < y.count; j++)
    for (int i = 0; i < x.count; i++)
      values[j * painter->stride + i] = edge->values[p++];
}

static bool is_wanted(const FbLattice *pixels, CellAxis x, CellAxis y) {
  if (!pixels->wanted)
    return true;
  uint64_t columns = 0;
  for (int j = 0; j < y.count; j++)
    columns |= pixels->wanted[y.pixels - pixels->rows + j];
  return columns & fb_bit_run((int)(x.pixels - pixels->columns), x.count);
}

// `y` lies within one row of cells, whose two rows of texels have been stretched.
static void paint_cells(const BlockPainter *painter, CellAxis x, CellAxis y, float *values) {
  const int row = y.cells[0] % FB_BLOCK_CELLS;
  for (int j = 0; j < y.count; j++)
    fb_resample_kernels()->lerp_rows(painter->stretched[(row + 1) % 2], painter->stretched[row % 2],
                                     y.fractions[j], values + j * painter->stride, x.count);
  const uint64_t edges = painter->block->edges[row];
  for (int i = 0; edges && i < x.count;) {
    const CellAxis cell = cell_run_at(&x, i, 1, PATCH);
    if (edges >> (cell.cells[0] % FB_BLOCK_CELLS) & 1 && is_wanted(painter->pixels, cell, y))
      paint_edge(painter, cell, y, values + i);
    i += cell.count;
  }
}

static void paint_block(const BlockPainter *painter, CellAxis x, CellAxis y, float *values) {
  for (int j = 0, next = 0; j < y.count;) {
    const CellAxis cells = cell_run_at(&y, j, 1, PATCH);
    const int row = cells.cells[0] % FB_BLOCK_CELLS;
    for (next = MAX(next, row + 1); next <= row + 2; next++)
      fb_bilateral_kernels()->stretch_row(painter->block->values[next], x.cells, x.fractions,
                                          painter->stretched[next % 2], x.count);
    paint_cells(painter, x, cells, values + j * painter->stride);
    j += cells.count;
  }
}

void fb_upsampler_read(const FbUpsampler *upsampler, FbScratch *scratch, const FbLattice *pixels,
                       float *values, ptrdiff_t stride) {
  const FbSize count = pixels->count;
  const FbSize map = fb_depth_map_size(&upsampler->maker.field->map);
  const FbSize layer = upsampler->maker.guide->size;
  const CellAxis all_x = axis_new(scratch, pixels->columns, count.width, layer.width, map.width);
  const CellAxis all_y = axis_new(scratch, pixels->rows, count.height, layer.height, map.height);
  BlockPainter painter = {&upsampler->maker, pixels,
                          .stretched = {fb_scratch_new(scratch, float, count.width),
                                        fb_scratch_new(scratch, float, count.width)},
                          .edge = fb_scratch_new(scratch, FbEdgePixels, 1), .stride = stride};
  for (int j = 0; j < count.height;) {
    const CellAxis y = cell_run_at(&all_y, j, FB_BLOCK_CELLS, INT_MAX);
    const int row = y.cells[0] / FB_BLOCK_CELLS, first = all_x.cells[0] / FB_BLOCK_CELLS;
    const int last = all_x.cells[count.width - 1] / FB_BLOCK_CELLS;
    fb_blocks_share_out(&upsampler->blocks, (FbRect){first, row, last + 1 - first, 1}, false);
    // From left to right, because each block's rows run over into the next one's.
    for (int i = 0; i < count.width;) {
      const CellAxis x = cell_run_at(&all_x, i, FB_BLOCK_CELLS, INT_MAX);
      FbDepthBlock *block =
          fb_blocks_get(&upsampler->blocks, x.cells[0] / FB_BLOCK_CELLS, row, scratch);
      painter.block = block;
      paint_block(&painter, x, y, values + j * stride + i);
      g_atomic_rc_box_release(block);
      i += x.count;
    }
    j += y.count;
  }
}
