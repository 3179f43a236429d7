// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/reduce.h"

#include "core/stages/resample-kernels.h"

#include <math.h>
#include <string.h>

enum {
  BATCH = 6,        // input rows read at a time
  OPEN = BATCH + 4, // result rows that one batch can touch
};

typedef struct {
  double size;
  bool tent;
} Axis;

typedef struct {
  FbStage stage;
  Axis across, down;
} Reduce;

static double radius_of(Axis axis) {
  return axis.tent ? axis.size : axis.size / 2;
}

// The share of the filter that lies before `x`, which runs from -1 to 1. Weighing whole pixels by
// this keeps flat areas flat and every pixel equally bright, whatever the size of a cell.
static double share_before(Axis axis, double x) {
  return 0.5 + (axis.tent ? x - x * fabs(x) / 2 : x / 2);
}

static FbFootprint extent_of(Axis axis, int cell) {
  const double middle = (cell + 0.5) * axis.size, slop = 1e-6;
  const int first = (int)floor(middle - radius_of(axis) + slop);
  return (FbFootprint){first, (int)ceil(middle + radius_of(axis) - slop) - first};
}

// The most pixels that a cell takes from.
static int widest(Axis axis) {
  return (int)ceil(2 * radius_of(axis)) + 1;
}

// Positions count from `origin`. Zeros follow each footprint's weights, up to widest().
static const FbFootprint *footprints(Axis axis, int first_cell, int count, int origin,
                                     FbScratch *scratch) {
  const int most = widest(axis);
  const double per_radius = 1 / radius_of(axis);
  FbFootprint *prints = fb_scratch_new(scratch, FbFootprint, count);
  float *weights = fb_scratch_new(scratch, float, (count * most));
  for (int i = 0; i < count; i++, weights += most) {
    const FbFootprint extent = extent_of(axis, first_cell + i);
    const double start = extent.first - (first_cell + i + 0.5) * axis.size;
    prints[i] = (FbFootprint){extent.first - origin, extent.count, weights};
    double before = 0;
    for (int k = 0; k < most; k++) {
      const double after =
          k + 1 < extent.count ? share_before(axis, (start + k + 1) * per_radius) : 1;
      weights[k] = (float)(after - before);
      before = after;
    }
  }
  return prints;
}

static FbRect reduce_needs(const FbStage *stage, FbRect rect) {
  const Reduce *self = (const Reduce *)stage;
  const FbFootprint left = extent_of(self->across, rect.x), top = extent_of(self->down, rect.y);
  const FbFootprint right = extent_of(self->across, fb_rect_right(rect) - 1);
  const FbFootprint bottom = extent_of(self->down, fb_rect_bottom(rect) - 1);
  return (FbRect){left.first, top.first, right.first + right.count - left.first,
                  bottom.first + bottom.count - top.first};
}

// Adds to `sum` the rows of the batch that lie in `print`. True if they were its last.
static bool add_batch(const FbTile *batch, FbFootprint print, float *sum) {
  const int from = MAX(print.first, batch->rect.y);
  const int to = MIN(print.first + print.count, fb_rect_bottom(batch->rect));
  fb_resample_kernels()->add_rows(fb_tile_row(batch, from), batch->stride,
                                  print.weights + (from - print.first), to - from,
                                  from == print.first, sum, batch->rect.width);
  return to == print.first + print.count;
}

static void reduce_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Reduce *self = (const Reduce *)stage;
  const FbResampleKernels *kernels = fb_resample_kernels();
  const FbRect rect = tile->rect, from = reduce_needs(stage, rect);
  const FbFootprint *columns =
      self->across.size == 1 ? NULL : footprints(self->across, rect.x, rect.width, from.x, scratch);
  const FbFootprint *rows = footprints(self->down, rect.y, rect.height, 0, scratch);
  const FbTile sums = fb_tile_new(scratch, (FbRect){0, 0, from.width, OPEN});
  FbTile batch = fb_tile_new(scratch, (FbRect){from.x, from.y, from.width, BATCH});

  for (int finished = 0; finished < rect.height; batch.rect.y += BATCH) {
    batch.rect.height = MIN(BATCH, fb_rect_bottom(from) - batch.rect.y);
    fb_stage_fill(stage->input, scratch, &batch);
    for (int i = finished; i < rect.height && rows[i].first < fb_rect_bottom(batch.rect); i++) {
      float *result = fb_tile_row(tile, rect.y + i);
      float *sum = columns ? fb_tile_row(&sums, i % OPEN) : result;
      if (!add_batch(&batch, rows[i], sum))
        continue;
      if (columns) {
        memset(sum + 4 * from.width, 0, sizeof(float[4]) * FB_ROW_SLACK); // weighed by the zeros
        kernels->reduce_row(sum, columns, widest(self->across), result, rect.width);
      }
      kernels->round_to_opaque(result, rect.width);
      finished++;
    }
  }
}

static const FbStageClass reduce_class = {.fill = reduce_fill, .needs = reduce_needs};

FbStage *fb_reduce_stage(FbStage *input, FbCellSize cell, FbReduceFilter filter) {
  Reduce *self = fb_stage_new(Reduce, &reduce_class, input);
  self->across = (Axis){cell.x, filter == FB_REDUCE_TENT && cell.x > 1};
  self->down = (Axis){cell.y, filter == FB_REDUCE_TENT && cell.y > 1};
  self->stage.tile_size = (FbSize){MAX((int)(768 / cell.x), 16), MAX((int)(128 / cell.y), 32)};
  return &self->stage;
}
