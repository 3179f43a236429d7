// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/zones.h"

#include "core/base/memory.h"

#include <stdatomic.h>

enum { SIDE = 32 };

typedef enum { UNJUDGED, MIXED, INSIDE, OUTSIDE, SKY } Verdict;

// What a square of the view may show: the points s · (`ray` + e), for s from `near` to `far` and
// any e up to `spread` long.
typedef struct {
  FbPoint ray;
  double spread, near, far;
} Beam;

static double dot(FbPoint a, FbPoint b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// From the center to the beam's axis at s.
static double distance_at(const Beam *beam, FbPoint center, double s) {
  const FbPoint ray = beam->ray;
  const FbPoint way = {s * ray.x - center.x, s * ray.y - center.y, s * ray.z - center.z};
  return sqrt(dot(way, way));
}

// A sphere is convex, so the beam's ends tell.
static bool is_within(const Beam *beam, FbPoint center, double radius) {
  return distance_at(beam, center, beam->near) + beam->near * beam->spread < radius &&
         distance_at(beam, center, beam->far) + beam->far * beam->spread < radius;
}

// distance_at(s)² − (radius + s · spread)² is a parabola, of which the lowest point tells.
static bool is_clear_of(const Beam *beam, FbPoint center, double radius) {
  const double curve = dot(beam->ray, beam->ray) - beam->spread * beam->spread;
  const double lowest = (dot(beam->ray, center) + radius * beam->spread) / curve;
  const double s = CLAMP(lowest, beam->near, beam->far);
  return curve > 0 && distance_at(beam, center, s) > radius + s * beam->spread;
}

static Verdict judge_surfaces(const FbZones *zones, FbRect square, FbDepthBounds z) {
  const FbFront *front = zones->front;
  const FbView view = zones->view;
  const double margin = 0.001; // for the kernel's rounding
  const double width = square.width * fb_view_step_x(view);
  const double height = square.height * fb_view_step_y(view);
  const Beam beam = {
      {fb_front_x(view, square.x + (square.width - 1) / 2.0),
       fb_front_y(view, square.y + (square.height - 1) / 2.0), front->focal},
      sqrt(width * width + height * height) / 2,
      MIN((double)z.nearest / front->center[2], FB_DEEPEST) * (1 - FB_DEPTH_BOUNDS_ROUNDING),
      MIN((double)z.farthest / front->center[2], FB_DEEPEST) * (1 + FB_DEPTH_BOUNDS_ROUNDING)};
  const FbPoint center = {front->center[0], front->center[1], front->focal};
  if (is_clear_of(&beam, center,
                  MAX(front->radius + front->fade, 0) + margin * front->fade +
                      margin * fabsf(front->radius)))
    return OUTSIDE;
  return is_within(&beam, center, front->radius * (1 - margin) - front->noise.amount) ? INSIDE
                                                                                      : MIXED;
}

static Verdict judge(const FbZones *zones, FbRect square) {
  const FbFront *front = zones->front;
  const FbDepthBounds z = zones->depth ? fb_depth_bounds(zones->depth, zones->view, square)
                                       : (FbDepthBounds){front->center[2], front->center[2]};
  const Verdict sky = front->sky == 0 ? OUTSIDE : SKY;
  if (z.nearest > z.farthest)
    return sky;
  const Verdict surfaces = judge_surfaces(zones, square, z);
  return !z.sky || surfaces == sky ? surfaces : MIXED;
}

static Verdict verdict_at(const FbZones *zones, int x, int y) {
  _Atomic(uint8_t) *known = zones->verdicts + (ptrdiff_t)(y / SIDE) * zones->columns + x / SIDE;
  Verdict verdict = atomic_load_explicit(known, memory_order_relaxed);
  if (verdict == UNJUDGED) {
    const FbRect square = {x / SIDE * SIDE, y / SIDE * SIDE, SIDE, SIDE};
    verdict = judge(zones, fb_rect_intersect(square, fb_rect_of_size(zones->view.size)));
    atomic_store_explicit(known, (uint8_t)verdict, memory_order_relaxed);
  }
  return verdict;
}

static FbZone zone_at(const FbZones *zones, FbRect rect, int x, int y) {
  const int right = fb_rect_right(rect);
  Verdict verdict = verdict_at(zones, x, y);
  int end = fb_round_up(x + 1, SIDE);
  while (end < right && verdict_at(zones, end, y) == verdict)
    end += SIDE;
  // Odd pixels at the end go with the mixed.
  int width = end - x;
  if (end < right && (verdict == MIXED || width < FB_ROW_SLACK)) {
    verdict = MIXED;
    width = fb_round_up(width, FB_ROW_SLACK);
  } else if (end < right) {
    width -= width % FB_ROW_SLACK;
  }
  const float t = verdict == SKY ? zones->front->sky : (float)(verdict == INSIDE);
  return (FbZone){fb_rect_intersect((FbRect){x, y, width, SIDE - y % SIDE}, rect), verdict != MIXED,
                  zones->front->invert ? 1 - t : t};
}

bool fb_zones_next(const FbZones *zones, FbRect rect, FbZone *zone) {
  const FbRect last = zone->rect;
  int x = rect.x, y = rect.y;
  if (!fb_rect_is_empty(last)) {
    const bool row_ends = fb_rect_right(last) == fb_rect_right(rect);
    x = row_ends ? rect.x : fb_rect_right(last);
    y = row_ends ? fb_rect_bottom(last) : last.y;
  }
  if (rect.width <= 0 || y >= fb_rect_bottom(rect))
    return false;
  *zone = zone_at(zones, rect, x, y);
  return true;
}

bool fb_zones_init(FbZones *zones, const FbFront *front, const FbDepth *depth, FbView view,
                   GError **error) {
  const int columns = (view.size.width - 1) / SIDE + 1, rows = (view.size.height - 1) / SIDE + 1;
  const size_t count = (size_t)columns * (size_t)rows;
  void *verdicts = fb_alloc(count, error);
  *zones =
      (FbZones){front, depth, view, verdicts ? memset(verdicts, UNJUDGED, count) : NULL, columns};
  return verdicts != NULL;
}

void fb_zones_clear(FbZones *zones) {
  fb_free((void *)zones->verdicts);
}
