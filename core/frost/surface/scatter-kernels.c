// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/surface/scatter-kernels.h"

#include "core/frost/surface/chance.h"
#include "core/frost/surface/sample.h"

FB_INLINE VecPair pair_lerp(VecPair from, VecPair to, FbVec share) {
  const FbVec eased = share * share * (3 - 2 * share);
  return (VecPair){vec_lerp(from.x, to.x, eased), vec_lerp(from.y, to.y, eased)};
}

// Random pairs at whole coordinates, joined smoothly.
FB_INLINE VecPair ripple(FbVec x, FbVec y, uint32_t seed) {
  const FbInts column = vec_floor(x), row = vec_floor(y);
  const FbVec across = x - vec_from_ints(column);
  VecPair lines[2];
  FB_UNROLL
  for (int i = 0; i < 2; i++)
    lines[i] = pair_lerp(random_pair(column, row + i, seed), random_pair(column + 1, row + i, seed),
                         across);
  return pair_lerp(lines[0], lines[1], y - vec_from_ints(row));
}

// Two layers, each turned askew, so that no lattice shows.
FB_INLINE VecPair ripples(FbVec x, FbVec y, uint32_t seed) {
  const VecPair a = ripple(0.96F * x + 0.28F * y, 0.96F * y - 0.28F * x, seed);
  const VecPair b = ripple(0.55F * x + 0.95F * y, 0.55F * y - 0.95F * x, ~seed);
  return (VecPair){(a.x + b.x) * 0.5F, (a.y + b.y) * 0.5F};
}

// The shift at a point of the layer, within the unit disc.
FB_INLINE VecPair shift_at(const FbScatter *scatter, FbVec x, FbVec y) {
  const uint32_t seed = scatter->seed ^ 0x5bd1e995U; // apart from the grain
  const VecPair square = scatter->size > 1
                             ? ripples(x * (1 / scatter->size), y * (1 / scatter->size), seed)
                             : random_pair(vec_truncate(x), vec_truncate(y), seed);
  return (VecPair){square.x * vec_sqrt(1 - 0.5F * square.y * square.y),
                   square.y * vec_sqrt(1 - 0.5F * square.x * square.x)};
}

// Adds one sample to each of a vector's worth of pixels, from (x, y) on.
FB_INLINE void draw(const FbScatter *scatter, const FbTile *source, int x, int y, int count,
                    const float within[2], FbPixel sums[FB_LANES]) {
  const FbInts lanes = {FB_LANE_NUMBERS};
  const VecPair shift = shift_at(scatter, (vec_from_ints(lanes + x) + within[0]) * scatter->step_x,
                                 vec_splat(((float)y + within[1]) * scatter->step_y));
  const FbVec dx = shift.x * scatter->distance_x, dy = shift.y * scatter->distance_y;
  const FbInts left = vec_floor(dx), top = vec_floor(dy);
  const FbVec across = dx - vec_from_ints(left), down = dy - vec_from_ints(top);
  const FbInts offsets = top * (int)source->stride + 4 * (left + lanes);
  const float *here = fb_tile_at(source, x, y);
  for (int i = 0; i < count; i++)
    sums[i] += pixel_between(here + offsets[i], source->stride, across[i], down[i]);
}

static void scatter(const FbScatter *plan, const FbTile *source, const FbTile *tile) {
  const FbScatter scatter = *plan;
  const FbTile from = *source;
  const int draws = scatter.draws, right = fb_rect_right(tile->rect);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    for (int x = tile->rect.x; x < right; x += FB_LANES) {
      const int count = MIN(FB_LANES, right - x);
      FbPixel sums[FB_LANES] = {0};
      for (int j = 0; j < draws; j++)
        for (int i = 0; i < draws; i++)
          draw(&scatter, &from, x, y, count, (float[]){(i + 0.5F) / draws, (j + 0.5F) / draws},
               sums);
      float *pixels = fb_tile_at(tile, x, y);
      for (int i = 0; i < count; i++)
        pixel_settle(pixels + 4 * i, sums[i], draws * draws, scatter.keep_alpha);
    }
}

const FbScatterKernels FB_KERNELS(fb_scatter_kernels) = {scatter};
