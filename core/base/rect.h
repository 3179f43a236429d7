// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  int x, y, width, height;
} FbRect;

typedef struct {
  int width, height;
} FbSize;

static inline int fb_round_up(int value, int step) {
  return (value + step - 1) / step * step;
}

// Never negative.
static inline int fb_modulo(int value, int period) {
  const int rest = value % period;
  return rest < 0 ? rest + period : rest;
}

static inline FbRect fb_rect_of_size(FbSize size) {
  return (FbRect){0, 0, size.width, size.height};
}

static inline int fb_rect_right(FbRect r) {
  return r.x + r.width;
}

static inline int fb_rect_bottom(FbRect r) {
  return r.y + r.height;
}

static inline bool fb_rect_is_empty(FbRect r) {
  return r.width <= 0 || r.height <= 0;
}

static inline bool fb_rect_equal(FbRect a, FbRect b) {
  return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static inline bool fb_rect_contains(FbRect outer, FbRect inner) {
  return inner.x >= outer.x && inner.y >= outer.y && fb_rect_right(inner) <= fb_rect_right(outer) &&
         fb_rect_bottom(inner) <= fb_rect_bottom(outer);
}

static inline bool fb_rect_has_row(FbRect r, int y) {
  return (unsigned)(y - r.y) < (unsigned)r.height;
}

static inline FbRect fb_rect_grow(FbRect r, int dx, int dy) {
  return (FbRect){r.x - dx, r.y - dy, r.width + 2 * dx, r.height + 2 * dy};
}

static inline FbRect fb_rect_intersect(FbRect a, FbRect b) {
  const int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
  const int right = MIN(fb_rect_right(a), fb_rect_right(b));
  const int bottom = MIN(fb_rect_bottom(a), fb_rect_bottom(b));
  return (FbRect){x, y, MAX(right - x, 0), MAX(bottom - y, 0)};
}

static inline FbRect fb_rect_union(FbRect a, FbRect b) {
  if (fb_rect_is_empty(a) || fb_rect_is_empty(b))
    return fb_rect_is_empty(a) ? b : a;
  const int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
  return (FbRect){x, y, MAX(fb_rect_right(a), fb_rect_right(b)) - x,
                  MAX(fb_rect_bottom(a), fb_rect_bottom(b)) - y};
}
