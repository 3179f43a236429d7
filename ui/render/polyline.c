// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/polyline.h"

static double squared_distance_to_segment(FbSpot from, FbSpot to, FbSpot spot) {
  const double dx = to.x - from.x, dy = to.y - from.y, x = spot.x - from.x, y = spot.y - from.y;
  const double squared = dx * dx + dy * dy;
  const double along = squared > 0 ? CLAMP((x * dx + y * dy) / squared, 0, 1) : 0;
  return (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
}

double fb_polyline_distance(const FbSpot *points, int count, FbSpot spot) {
  double least = INFINITY;
  for (int i = 0; i < count; i++)
    least = fmin(least, squared_distance_to_segment(points[MAX(i - 1, 0)], points[i], spot));
  return sqrt(least);
}

// Douglas and Peucker's algorithm: a span is split at its farthest point, until that is near
// enough. The stack holds the ends of the spans that are still to come.
GArray *fb_polyline_simplify(const FbSpot *points, int count, double tolerance) {
  GArray *kept = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(FbSpot)), points[0]);
  g_autofree int *ends = g_new(int, count);
  ends[0] = count - 1;
  for (int start = 0, top = 0; start < count - 1;) {
    int farthest = 0;
    double most = tolerance * tolerance;
    for (int i = start + 1; i < ends[top]; i++) {
      const double off = squared_distance_to_segment(points[start], points[ends[top]], points[i]);
      if (off > most)
        most = off, farthest = i;
    }
    if (farthest) {
      ends[++top] = farthest;
    } else {
      start = ends[top--];
      g_array_append_val(kept, points[start]);
    }
  }
  return kept;
}
