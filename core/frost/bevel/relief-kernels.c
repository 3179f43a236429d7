// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/relief-kernels.h"

#include "core/base/block.h"

static void approach(const float from[2], const float to[2], FbRect rect, float *squares,
                     int stride) {
  const float run = to[0] - from[0], rise = to[1] - from[1], top = (float)rect.y - from[1];
  const float per_length = 1 / (run * run + rise * rise + 1e-12F);
  for (int i = 0; i < rect.width; i += FB_LANES) {
    const FbVec x = vec_from_ints((FbInts){FB_LANE_NUMBERS} + (rect.x + i)) - from[0];
    for (int j = 0; j < rect.height; j++) {
      const float y = top + (float)j;
      const FbVec along = vec_clamp((x * run + y * rise) * per_length, 0, 1);
      const FbVec dx = x - along * run, dy = y - along * rise;
      float *at = squares + j * stride + i;
      vec_store(at, vec_min(dx * dx + dy * dy, vec_load(at)));
    }
  }
}

static void signed_roots(const uint8_t *positive, float *squares, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(squares + i, vec_sqrt(vec_load(squares + i)));
  for (int i = 0; i < count; i++)
    squares[i] *= (float)(2 * positive[i] - 1);
}

static void soften(float *values, int step, int count) {
  for (float *at = values; at < values + count; at += FB_LANES)
    vec_store(at, (vec_load(at) + vec_load(at + 2 * step)) * 0.25F + vec_load(at + step) * 0.5F);
}

// In cells, at the height of the row.
FB_INLINE FbVec distances_at(const FbReliefRow *row, int offset) {
  typedef int16_t Shorts __attribute__((vector_size(FB_LANES * 2)));
  Shorts above, below;
  memcpy(&above, row->points + offset, sizeof above);
  memcpy(&below, row->points + offset + FB_RELIEF_SIDE, sizeof below);
  const FbVec upper = vec_from_ints(__builtin_convertvector(above, FbInts));
  const FbVec lower = vec_from_ints(__builtin_convertvector(below, FbInts));
  return vec_lerp(upper, lower, vec_splat(row->down)) * (1.0F / FB_RELIEF_UNIT);
}

// At each point of a block's row.
typedef struct {
  float distance[FB_RELIEF_SIDE + 8], slope_x[FB_RELIEF_SIDE + 8], slope_y[FB_RELIEF_SIDE + 8];
} Points;

// False if none of them is near the border.
FB_INLINE bool read_points(const FbReliefRow *row, int first, int last, Points *points) {
  FbInts near = {0};
  for (int i = first; i <= last; i += FB_LANES) {
    const FbVec distance = distances_at(row, i);
    vec_store(points->distance + i, distance);
    near |= vec_abs(distance) < row->width + 2;
  }
  for (int i = first; i <= last && vec_any(near); i += FB_LANES) {
    vec_store(points->slope_x + i, (distances_at(row, i + 1) - distances_at(row, i - 1)) * 0.5F);
    vec_store(points->slope_y + i,
              (distances_at(row, i + FB_RELIEF_SIDE) - distances_at(row, i - FB_RELIEF_SIDE)) *
                  0.5F);
  }
  return vec_any(near);
}

static void find_border(const FbReliefRow *row, FbRect pixels, FbBorder *border) {
  Points points;
  if (!read_points(row, row->left[0], row->left[pixels.width - 1] + 1, &points))
    return;
  for (int x = 0; x < pixels.width; x += FB_BORDER_RUN) {
    FbBorderRun *run = &border->runs[border->count];
    FbInts within = {0};
    for (int i = 0; i < FB_BORDER_RUN; i += FB_LANES) {
      const int32_t *left = row->left + x + i;
      const FbVec across = vec_load(row->across + x + i);
      const FbVec distance = vec_interpolate(points.distance, left, across);
      const FbVec dx = vec_interpolate(points.slope_x, left, across),
                  dy = vec_interpolate(points.slope_y, left, across);
      // Outside, a feathered pane still shows: there the border fades again, a cell further on.
      const FbVec depth = vec_max(vec_max(distance, -distance - 1), vec_splat(0));
      const FbInts near = (depth < row->width) & ((FbInts){FB_LANE_NUMBERS} < pixels.width - x - i);
      const FbVec per_length = 1 / vec_sqrt(vec_max(dx * dx + dy * dy, vec_splat(1)));
      vec_store(run->nearness + i, vec_where(near, 1 - depth / row->width));
      vec_store(run->inward_x + i, dx * per_length);
      vec_store(run->inward_y + i, dy * per_length);
      within |= near;
    }
    run->x = pixels.x + x;
    run->y = pixels.y;
    border->count += vec_any(within);
  }
}

const FbReliefKernels FB_KERNELS(fb_relief_kernels) = {approach, signed_roots, soften, find_border};
