// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/enlarge/enlarger.h"

#include "core/depth/enlarge/guide.h"
#include "core/depth/enlarge/kernels.h"
#include "core/pixels/codec.h"

#include <float.h>

enum { SLOTS = 512, PATCH = 16 }; // the blocks kept take at most 50 MB

typedef struct {
  GMutex mutex;
  int64_t number;
  FbDepthBlock *block;
} Slot;

struct FbEnlarger {
  FbBlockMaker maker;
  Slot slots[SLOTS];
};

// Where the pixels of a row or column fall among the map's cells.
typedef struct {
  const int *pixels;
  int *cells;
  float *shares;
  int count;
} Axis;

static FbDepthJump jump_of(const FbDepthField *field, FbDepthType type) {
  const float rounding = 2.5F * field->map.step;
  if (fb_depth_type_is_absolute(type))
    return (FbDepthJump){rounding, 0.03F};
  return (FbDepthJump){MAX(rounding, 0.02F * (field->range.high - field->range.low)), 0};
}

FbEnlarger *fb_enlarger_new(const FbDepthField *field, FbDepthType type, const FbPicture *guide) {
  FbEnlarger *enlarger = g_new0(FbEnlarger, 1);
  enlarger->maker = (FbBlockMaker){field, fb_picture_ref(guide), jump_of(field, type)};
  for (int i = 0; i < SLOTS; i++)
    g_mutex_init(&enlarger->slots[i].mutex);
  return enlarger;
}

void fb_enlarger_free(FbEnlarger *enlarger) {
  for (int i = 0; i < SLOTS; i++) {
    g_mutex_clear(&enlarger->slots[i].mutex);
    g_clear_pointer(&enlarger->slots[i].block, g_atomic_rc_box_release);
  }
  fb_picture_unref(enlarger->maker.guide);
  g_free(enlarger);
}

FbDepthRange fb_enlarger_bounds(const FbEnlarger *enlarger, FbRect texels) {
  const FbDepthField *field = enlarger->maker.field;
  const int reach = 2 + FB_SETTLE_REACH;
  const FbRect whole = fb_rect_of_size(fb_depth_map_size(&field->map));
  FbDepthRange range = fb_depth_chart_range(
      &field->chart, fb_rect_intersect(fb_rect_grow(texels, reach, reach), whole));
  if (range.low > range.high)
    return range;
  // Smoothing moves a value by up to a step, and a surface may slope down to a sky of 0.
  range.low = MAX(range.low - field->map.step, field->range.low);
  range.high = MIN(range.high + field->map.step, field->range.high);
  if (range.sky && isfinite(field->rule.sky_up_to))
    range.low = field->rule.sky_up_to * (1 + 2 * FLT_EPSILON) + FLT_MIN;
  return range;
}

static FbDepthBlock *get_block(FbEnlarger *enlarger, FbDepthDraft *draft, int column, int row) {
  const int64_t columns = enlarger->maker.field->map.area.width / FB_BLOCK_CELLS + 1;
  const int64_t number = row * columns + column;
  Slot *slot = &enlarger->slots[number % SLOTS];
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot->mutex);
  if (!slot->block || slot->number != number) {
    g_clear_pointer(&slot->block, g_atomic_rc_box_release);
    slot->block = fb_depth_block_new(&enlarger->maker, draft, column, row);
    slot->number = number;
  }
  return g_atomic_rc_box_acquire(slot->block);
}

static Axis axis_new(FbScratch *scratch, const int *pixels, int count, int layer, int texels) {
  const Axis axis = {pixels, fb_scratch_new(scratch, int, count),
                     fb_scratch_new(scratch, float, count), count};
  const double scale = (double)texels / layer;
  for (int i = 0; i < count; i++) {
    const double place = (pixels[i] + 0.5) * scale + 0.5;
    axis.cells[i] = (int)place;
    axis.shares[i] = (float)(place - axis.cells[i]);
  }
  return axis;
}

// The pixels from `start` on that lie in the same group of `cells` cells; no more than `most`.
static inline Axis run_at(const Axis *axis, int start, int cells, int most) {
  const int limit = (axis->cells[start] / cells + 1) * cells;
  int count = 1;
  while (count < most && start + count < axis->count && axis->cells[start + count] < limit)
    count++;
  return (Axis){axis->pixels + start, axis->cells + start, axis->shares + start, count};
}

typedef struct {
  const FbBlockMaker *maker;
  const FbDepthBlock *block;
  float *stretched[2]; // the last even and the last odd row of texels
  FbEdgePixels *edge;
  ptrdiff_t stride;
} Painter;

static void paint_edge(const Painter *painter, Axis x, Axis y, float *values) {
  FbEdgePixels *edge = painter->edge;
  float rgba[4 * (PATCH * PATCH + FB_ROW_SLACK)];
  fb_guide_read(painter->maker->guide, x.pixels, x.count, y.pixels, y.count, rgba);
  edge->count = x.count * y.count;
  for (int j = 0, p = 0; j < y.count; j++)
    for (int i = 0; i < x.count; i++, p++) {
      edge->across[p] = x.shares[i];
      edge->down[p] = y.shares[j];
      for (int c = 0; c < 3; c++)
        edge->colors[c][p] = rgba[4 * p + c];
    }
  fb_pixel_kernels()->choose_sides(painter->block, x.cells[0] % FB_BLOCK_CELLS,
                                   y.cells[0] % FB_BLOCK_CELLS, painter->maker->jump, edge);
  for (int j = 0, p = 0; j < y.count; j++)
    for (int i = 0; i < x.count; i++)
      values[j * painter->stride + i] = edge->values[p++];
}

// `y` lies within one row of cells, whose two rows of texels have been stretched.
static void paint_cells(const Painter *painter, Axis x, Axis y, float *values) {
  const FbPixelKernels *kernels = fb_pixel_kernels();
  const int row = y.cells[0] % FB_BLOCK_CELLS;
  for (int j = 0; j < y.count; j++)
    kernels->blend_rows(painter->stretched[(row + 1) % 2], painter->stretched[row % 2], y.shares[j],
                        values + j * painter->stride, x.count);
  const uint64_t edges = painter->block->edges[row];
  for (int i = 0; edges && i < x.count;) {
    const Axis cell = run_at(&x, i, 1, PATCH);
    if (edges >> (cell.cells[0] % FB_BLOCK_CELLS) & 1)
      paint_edge(painter, cell, y, values + i);
    i += cell.count;
  }
}

static void paint_block(const Painter *painter, Axis x, Axis y, float *values) {
  for (int j = 0, next = 0; j < y.count;) {
    const Axis cells = run_at(&y, j, 1, PATCH);
    const int row = cells.cells[0] % FB_BLOCK_CELLS;
    for (next = MAX(next, row + 1); next <= row + 2; next++)
      fb_pixel_kernels()->stretch_row(painter->block->values[next], x.cells, x.shares,
                                      painter->stretched[next % 2], x.count);
    paint_cells(painter, x, cells, values + j * painter->stride);
    j += cells.count;
  }
}

void fb_enlarger_read(FbEnlarger *enlarger, FbScratch *scratch, const int *columns, const int *rows,
                      FbSize count, float *values, ptrdiff_t stride) {
  const FbSize map = fb_depth_map_size(&enlarger->maker.field->map);
  const FbSize layer = enlarger->maker.guide->size;
  const Axis all_x = axis_new(scratch, columns, count.width, layer.width, map.width);
  const Axis all_y = axis_new(scratch, rows, count.height, layer.height, map.height);
  FbDepthDraft *draft = fb_scratch_new(scratch, FbDepthDraft, 1);
  Painter painter = {&enlarger->maker,
                     .stretched = {fb_scratch_new(scratch, float, count.width),
                                   fb_scratch_new(scratch, float, count.width)},
                     .edge = fb_scratch_new(scratch, FbEdgePixels, 1), .stride = stride};
  for (int j = 0; j < count.height;) {
    const Axis y = run_at(&all_y, j, FB_BLOCK_CELLS, INT_MAX);
    // From left to right, because each block's rows run over into the next one's.
    for (int i = 0; i < count.width;) {
      const Axis x = run_at(&all_x, i, FB_BLOCK_CELLS, INT_MAX);
      FbDepthBlock *block =
          get_block(enlarger, draft, x.cells[0] / FB_BLOCK_CELLS, y.cells[0] / FB_BLOCK_CELLS);
      painter.block = block;
      paint_block(&painter, x, y, values + j * stride + i);
      g_atomic_rc_box_release(block);
      i += x.count;
    }
    j += y.count;
  }
}
