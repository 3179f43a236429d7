// SPDX-License-Identifier: GPL-3.0-or-later
// Distances are kept on a lattice that has at most MOST_CELLS across the border, in square blocks,
// and only for the blocks that the border touches.
#include "core/frost/bevel/relief.h"

#include "core/base/memory.h"
#include "core/frost/bevel/outline.h"
#include "core/frost/bevel/relief-kernels.h"
#include "core/frost/lengths.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_CELLS = 16, BLOCK = FB_RELIEF_BLOCK, SIDE = FB_RELIEF_SIDE };

struct FbRelief {
  double cells_per_x, cells_per_y; // across a pixel of the view
  int cell;
  float width;      // in cells
  FbRect grid;      // of blocks
  int16_t **blocks; // NULL where there is no border
};

typedef struct {
  FbRelief *relief;
  FbOutline outline;
  _Atomic(GError *) error;
} Builder;

static int16_t **block_at(const FbRelief *relief, int column, int row) {
  const FbRect grid = relief->grid;
  return relief->blocks + (size_t)(row - grid.y) * (size_t)grid.width + (column - grid.x);
}

static int block_of(int point) {
  return (point - fb_modulo(point, BLOCK)) / BLOCK;
}

static void keep_block(Builder *builder, FbRect block, const float *distances, int stride) {
  GError *error = NULL;
  int16_t *kept = fb_alloc(sizeof(int16_t[SIDE][SIDE]), &error);
  *block_at(builder->relief, block.x, block.y) = kept;
  if (!kept) {
    error = atomic_exchange(&builder->error, error);
    g_clear_error(&error);
    return;
  }
  for (int j = 0; j < SIDE; j++)
    for (int i = 0; i < SIDE; i++)
      kept[j * SIDE + i] = (int16_t)(distances[j * stride + i] * FB_RELIEF_UNIT);
}

// Softening leaves the distance from a straight edge as it is. It evens out the steps of pixels in
// the outline, which a lens would magnify, and rounds the creases in corners.
static void build_block(FbRect block, FbScratch *scratch, void *data) {
  Builder *builder = data;
  const int passes = 1 + (int)(builder->relief->width / 4);
  const int range = (int)ceilf(builder->relief->width) + passes + 3;
  const FbRect rect =
      fb_rect_grow((FbRect){block.x * BLOCK - 1, block.y * BLOCK - 1, SIDE, SIDE}, passes, passes);
  const int stride = rect.width + FB_ROW_SLACK;
  float *distances = fb_scratch_new(scratch, float, stride *rect.height);
  if (!fb_outline_distances(&builder->outline, rect, range, distances, stride, scratch))
    return;
  for (int pass = 0; pass < passes; pass++) {
    fb_relief_kernels()->soften(distances, stride, stride * (rect.height - 2) - FB_ROW_SLACK);
    fb_relief_kernels()->soften(distances, 1, stride * (rect.height - 2) - FB_ROW_SLACK);
  }
  keep_block(builder, block, distances, stride);
}

// The blocks that hold `pixels`.
static FbRect grid_over(FbRect pixels, int cell) {
  const int left = block_of(pixels.x / cell - 1), top = block_of(pixels.y / cell - 1);
  return (FbRect){left, top, block_of(fb_rect_right(pixels) / cell) + 1 - left,
                  block_of(fb_rect_bottom(pixels) / cell) + 1 - top};
}

static size_t count_blocks(const FbRelief *relief) {
  return (size_t)relief->grid.width * (size_t)relief->grid.height;
}

static FbRelief *relief_new(const FbJob *job, const FbPicture *mask, double width, GError **error) {
  const FbRect layer = fb_rect_of_size(job->view.layer), bounds = mask ? mask->area : layer;
  const int cell = MAX((int)fb_view_step(job->view), (int)ceil(width / MOST_CELLS));
  g_autoptr(FbRelief) relief = g_atomic_rc_box_new(FbRelief);
  *relief = (FbRelief){fb_view_step_x(job->view) / cell, fb_view_step_y(job->view) / cell, cell,
                       (float)(width / cell), grid_over(fb_rect_intersect(bounds, layer), cell)};
  relief->blocks = fb_alloc(count_blocks(relief) * sizeof(int16_t *), error);
  if (!relief->blocks)
    return NULL;
  memset(relief->blocks, 0, count_blocks(relief) * sizeof(int16_t *));

  Builder builder = {relief, {mask, bounds, cell}};
  const bool done = fb_parallel_tiles(relief->grid, (FbSize){1, 1}, build_block, &builder,
                                      job->cancellable, error);
  if (builder.error)
    g_propagate_error(done ? error : NULL, builder.error);
  return done && !builder.error ? g_steal_pointer(&relief) : NULL;
}

FbRelief *fb_relief_get(const FbJob *job, double width, const char *slot, GError **error) {
  const FbPicture *mask = job->inputs->shape ? job->inputs->shape : job->inputs->selection;
  const FbView view = job->view;
  g_autofree char *key =
      g_strdup_printf("%u %u %a %d %d", job->inputs->picture->serial, mask ? mask->serial : 0,
                      width, view.size.width, view.size.height);
  FbRelief *relief = fb_memo_find(job->memo, slot, key);
  if (relief)
    return relief;
  relief = relief_new(job, mask, width, error);
  if (relief)
    fb_memo_keep(job->memo, slot, key, relief, (GDestroyNotify)fb_relief_unref);
  return relief;
}

static void relief_clear(void *data) {
  const FbRelief *relief = data;
  for (size_t i = 0; relief->blocks && i < count_blocks(relief); i++)
    fb_free(relief->blocks[i]);
  fb_free(relief->blocks);
}

void fb_relief_unref(FbRelief *relief) {
  g_atomic_rc_box_release_full(relief, relief_clear);
}

// The lattice point before a pixel of the view, and the share of the way to the next.
static int point_before(const FbRelief *relief, int pixel, double cells_per_pixel, float *share) {
  const double place = (pixel + 0.5) * cells_per_pixel - 0.5 / relief->cell;
  const int point = (int)(place + 1) - 1;
  *share = (float)(place - point);
  return point;
}

// `rect` lies within one column of blocks.
static void add_border(const FbRelief *relief, int column, FbReliefRow row, FbRect rect,
                       FbBorder *border) {
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    const int j = point_before(relief, y, relief->cells_per_y, &row.down);
    const FbRect where = {column, block_of(j), 1, 1};
    const int16_t *block =
        fb_rect_contains(relief->grid, where) ? *block_at(relief, where.x, where.y) : NULL;
    if (!block)
      continue;
    row.points = block + (j - where.y * BLOCK + 1) * SIDE + 1;
    fb_relief_kernels()->find_border(&row, (FbRect){rect.x, y, rect.width, 1}, border);
  }
}

FbBorder fb_relief_border(const FbRelief *relief, FbScratch *scratch, FbRect rect) {
  // Each block can end in a short run.
  const int most_runs =
      rect.width / FB_BORDER_RUN + (int)(rect.width * relief->cells_per_x) / BLOCK + 3;
  FbBorder border = {fb_scratch_new(scratch, FbBorderRun, (most_runs * rect.height))};
  int32_t *left = fb_scratch_new(scratch, int32_t, rect.width + FB_BORDER_RUN);
  float *across = fb_scratch_new(scratch, float, rect.width + FB_BORDER_RUN);
  for (int x = rect.x, count = 0; x < fb_rect_right(rect); x += count) {
    const int column = block_of(point_before(relief, x, relief->cells_per_x, across));
    for (count = 0; x + count < fb_rect_right(rect); count++) {
      left[count] =
          point_before(relief, x + count, relief->cells_per_x, &across[count]) - column * BLOCK;
      if (left[count] >= BLOCK)
        break;
    }
    for (int i = count; i < count + FB_BORDER_RUN; i++) {
      left[i] = left[count - 1];
      across[i] = 0;
    }
    const FbReliefRow row = {.left = left, .across = across, .width = relief->width};
    add_border(relief, column, row, (FbRect){x, rect.y, count, rect.height}, &border);
  }
  return border;
}
