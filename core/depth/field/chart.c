// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/field/chart.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/depth/field/value-kernels.h"
#include "core/pixels/codec.h"

enum { LEAST_SHIFT = 3, MOST_SQUARES = 1 << 15 };

typedef struct {
  const FbDepthChart *chart;
  const FbDepthMap *map;
  const FbDepthRule *rule;
  FbRect area;
} Charting;

int fb_shift_for_squares(FbRect rect, int least, int most) {
  for (int shift = least;; shift++) {
    const FbRect squares = fb_squares_of(rect, shift);
    if ((int64_t)squares.width * squares.height <= most)
      return shift;
  }
}

// `squares` is one row of them.
static void chart_squares(FbRect squares, FbScratch *scratch, void *data) {
  const Charting *charting = data;
  const FbDepthChart *chart = charting->chart;
  const FbDepthValueKernels *kernels = fb_depth_value_kernels();
  const FbRect area = charting->area;
  const FbRect part = fb_pixels_of(squares, chart->shift, (FbSize){area.width, area.height});
  const ptrdiff_t stride = part.width + FB_ROW_SLACK;
  float *buffer = fb_scratch_new(scratch, float, FB_ROWS_AT_ONCE *stride);
  FbDepthLanes *lanes = fb_scratch_new(scratch, FbDepthLanes, squares.width);
  for (int y = 0; y < part.height; y += FB_ROWS_AT_ONCE) {
    const float *rows[FB_ROWS_AT_ONCE];
    for (int j = 0; j < FB_ROWS_AT_ONCE; j++)
      rows[j] = fb_depth_map_peek(charting->map, area.x + part.x,
                                  area.y + part.y + MIN(y + j, part.height - 1), part.width,
                                  buffer + j * stride);
    kernels->widen_lanes(charting->rule, rows, part.width, 1 << chart->shift, y == 0, lanes);
  }
  kernels->join_lanes(lanes, squares.width,
                      chart->squares + (ptrdiff_t)squares.y * chart->count.width + squares.x);
}

bool fb_depth_chart_init(FbDepthChart *chart, const FbDepthMap *map, const FbDepthRule *rule,
                         FbRect area, GCancellable *cancellable, GError **error) {
  const FbRect pixels = {0, 0, area.width, area.height};
  const int shift = fb_shift_for_squares(pixels, LEAST_SHIFT, MOST_SQUARES);
  const FbRect all = fb_squares_of(pixels, shift);
  const size_t bytes = sizeof(FbDepthRange) * (size_t)(all.width * all.height);
  *chart = (FbDepthChart){fb_alloc(bytes, error), {all.width, all.height}, shift};
  Charting charting = {chart, map, rule, area};
  return chart->squares &&
         fb_parallel_tiles(all, (FbSize){128, 1}, chart_squares, &charting, cancellable, error);
}

void fb_depth_chart_clear(FbDepthChart *chart) {
  g_clear_pointer(&chart->squares, fb_free);
}

FbDepthRange fb_depth_chart_range(const FbDepthChart *chart, FbRect rect) {
  const FbRect squares = fb_squares_of(rect, chart->shift);
  FbDepthRange range = FB_NO_DEPTH_RANGE;
  for (int y = squares.y; y < fb_rect_bottom(squares); y++)
    for (int x = squares.x; x < fb_rect_right(squares); x++)
      range = fb_depth_range_union(range, chart->squares[y * chart->count.width + x]);
  return range;
}
