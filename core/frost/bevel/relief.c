// SPDX-License-Identifier: GPL-3.0-or-later
// Distances are kept on a lattice that has at most MOST_CELLS across the border, in square blocks,
// and only for the blocks that the border touches.
#include "core/frost/bevel/relief.h"

#include "core/base/memory.h"
#include "core/base/simd.h"
#include "core/frost/bevel/outline.h"
#include "core/frost/bevel/relief-kernels.h"
#include "core/frost/lengths.h"

#include <stdatomic.h>

enum {
  MOST_CELLS = 16,
  BLOCK = 64,
  SIDE = BLOCK + 3, // with the points around it that slopes at its cells' corners need
  UNIT = 1024,      // stored steps in one cell
};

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
      kept[j * SIDE + i] = (int16_t)(distances[j * stride + i] * UNIT);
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

// The distance and its two slopes, in cells.
static FbPixel point_at(const int16_t *at) {
  return (FbPixel){(float)(2 * at[0]), (float)(at[1] - at[-1]), (float)(at[SIDE] - at[-SIDE])} *
         (0.5F / UNIT);
}

static double place_of(const FbRelief *relief, int pixel, double cells_per_pixel) {
  return (pixel + 0.5) * cells_per_pixel - 0.5 / relief->cell;
}

// The first pixel of the view that is not left of a column of the lattice.
static int pixel_from(const FbRelief *relief, int column) {
  return (int)ceil((column + 0.5 / relief->cell) / relief->cells_per_x - 0.5 - 1e-9);
}

// A stretch of a row of pixels within one cell, whose upper left point is `at`.
static int cell_border(const FbRelief *relief, const int16_t *at, int column, float down,
                       FbRect row, FbBorderPixel *pixels) {
  const FbPixel left = point_at(at) * (1 - down) + point_at(at + SIDE) * down;
  const FbPixel right = point_at(at + 1) * (1 - down) + point_at(at + SIDE + 1) * down;
  int count = 0;
  for (int x = row.x; x < fb_rect_right(row); x++) {
    const FbPixel point =
        left + (right - left) * (float)(place_of(relief, x, relief->cells_per_x) - column);
    // Outside, a feathered pane still shows: there the border fades again, a cell further on.
    const float depth = MAX(MAX(point[0], -point[0] - 1), 0);
    if (depth >= relief->width)
      continue;
    const float slope = point[1] * point[1] + point[2] * point[2];
    const FbPixel unit = slope > 1 ? point / sqrtf(slope) : point;
    pixels[count++] = (FbBorderPixel){x, row.y, 1 - depth / relief->width, unit[1], unit[2]};
  }
  return count;
}

static int row_border(const FbRelief *relief, FbRect row, FbBorderPixel *pixels) {
  const double place = place_of(relief, row.y, relief->cells_per_y);
  const int j = (int)floor(place), far = (int)((relief->width + 3) * UNIT);
  const int last = (int)place_of(relief, fb_rect_right(row), relief->cells_per_x);
  int count = 0;
  for (int i = (int)place_of(relief, row.x, relief->cells_per_x) - 1; i <= last; i++) {
    const FbRect where = {block_of(i), block_of(j), 1, 1};
    const int16_t *block =
        fb_rect_contains(relief->grid, where) ? *block_at(relief, where.x, where.y) : NULL;
    if (!block) {
      i = where.x * BLOCK + BLOCK - 1;
      continue;
    }
    const int16_t *at = block + (j - where.y * BLOCK + 1) * SIDE + (i - where.x * BLOCK + 1);
    if (ABS(*at) >= far)
      continue;
    const int x = pixel_from(relief, i);
    const FbRect part = {x, row.y, pixel_from(relief, i + 1) - x, 1};
    count += cell_border(relief, at, i, (float)(place - j), fb_rect_intersect(part, row),
                         pixels + count);
  }
  return count;
}

int fb_relief_border(const FbRelief *relief, FbRect rect, FbBorderPixel *pixels) {
  int count = 0;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    count += row_border(relief, (FbRect){rect.x, y, rect.width, 1}, pixels + count);
  return count;
}
