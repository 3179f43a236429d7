// SPDX-License-Identifier: GPL-3.0-or-later
// Lines through points, for brush strokes and for outlines.
#pragma once

#include "core/base/base.h"

typedef struct {
  double x, y;
} FbSpot;

static inline double fb_spots_apart(FbSpot a, FbSpot b) {
  return hypot(a.x - b.x, a.y - b.y);
}

// A line has at least one point, and this is the distance to the nearest of its segments.
double fb_polyline_distance(const FbSpot *points, int count, FbSpot spot);

// A new array of FbSpot, with as few of the points as keep the line within `tolerance`.
GArray *fb_polyline_simplify(const FbSpot *points, int count, double tolerance);
