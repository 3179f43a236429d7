// SPDX-License-Identifier: GPL-3.0-or-later
// The range of values in each square of a map, so that what lies in an area is known unread.
#pragma once

#include "core/depth/field/values.h"
#include "core/depth/source/map.h"

typedef struct {
  FbDepthRange *squares;
  FbSize count;
  int shift; // a square is 2^`shift` pixels across
} FbDepthChart;

// Positions in the chart count from the corner of `area`.
bool fb_depth_chart_init(FbDepthChart *chart, const FbDepthMap *map, const FbDepthRule *rule,
                         FbRect area, GCancellable *cancellable, GError **error);
void fb_depth_chart_clear(FbDepthChart *chart);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbDepthChart, fb_depth_chart_clear)

// Of all the squares that `rect` touches. It lies within the chart's area.
FbDepthRange fb_depth_chart_range(const FbDepthChart *chart, FbRect rect);

// The squares of 2^`shift` pixels that `rect` touches.
static inline FbRect fb_squares_of(FbRect rect, int shift) {
  const int x = rect.x >> shift, y = rect.y >> shift;
  return (FbRect){x, y, ((fb_rect_right(rect) - 1) >> shift) - x + 1,
                  ((fb_rect_bottom(rect) - 1) >> shift) - y + 1};
}

// The smallest shift, from `least` up, that cuts `rect` into at most `most` squares.
int fb_shift_for_squares(FbRect rect, int least, int most);

// The pixels of those squares, as far as they are within `size`.
static inline FbRect fb_pixels_of(FbRect squares, int shift, FbSize size) {
  return fb_rect_intersect((FbRect){squares.x << shift, squares.y << shift, squares.width << shift,
                                    squares.height << shift},
                           fb_rect_of_size(size));
}
