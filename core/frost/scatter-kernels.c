// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/private.h"

#include "core/base/simd.h"

FB_INLINE VecPair pair_lerp(VecPair from, VecPair to, FbVec fraction) {
  const FbVec eased = fraction * fraction * (3 - 2 * fraction);
  return (VecPair){vec_lerp(from.x, to.x, eased), vec_lerp(from.y, to.y, eased)};
}

// Random pairs at whole coordinates, joined smoothly.
FB_INLINE VecPair ripple(FbVec x, FbVec y, uint32_t seed) {
  const FbInts column = vec_floor(x), row = vec_floor(y);
  const FbVec across = x - vec_from_ints(column);
  const FbBits upper = point_number(column, row, seed), lower = upper + FB_NEXT_ROW;
  return pair_lerp(pair_lerp(random_pair(upper), random_pair(upper + FB_NEXT_COLUMN), across),
                   pair_lerp(random_pair(lower), random_pair(lower + FB_NEXT_COLUMN), across),
                   y - vec_from_ints(row));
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
                             : random_pair(point_number(vec_truncate(x), vec_truncate(y), seed));
  return (VecPair){square.x * vec_sqrt(1 - 0.5F * square.y * square.y),
                   square.y * vec_sqrt(1 - 0.5F * square.x * square.x)};
}

// In pixels of the view, for a vector of them from (x, y) on. Each pixel has `side` by `side` rays,
// spread evenly over it.
FB_INLINE VecPair shift_of_ray(const FbScatter *scatter, int x, int y, int side, int ray) {
  const int column = ray % side, row = ray / side;
  const FbVec across = vec_from_ints((FbInts){FB_LANE_NUMBERS} + x) + (column + 0.5F) / side;
  const VecPair shift = shift_at(scatter, across * scatter->step_x,
                                 vec_splat(((float)y + (row + 0.5F) / side) * scatter->step_y));
  return (VecPair){shift.x * scatter->distance_x, shift.y * scatter->distance_y};
}

// `pixels` start as the run's own, and become the mean of their rays' premultiplied `sums`.
FB_INLINE void finish_run(const FbScatter *scatter, const float *sums, int rays, int count,
                          float *pixels) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec sum = vec_load(sums + i), own = vec_load(pixels + i);
    vec_store(pixels + i, vec_with_alpha(color_of_sum(sum, own),
                                         scatter->keep_alpha ? own : sum / (float)rays));
  }
}

FB_INLINE void scatter_run(const FbScatter *scatter, int side, bool solid, const FbTile *source,
                           FbRect run, float *pixels) {
  const ptrdiff_t stride = source->stride;
  const float *here = fb_tile_at(source, run.x, run.y);
  VecSamples samples[4];
  for (int ray = 0; ray < side * side; ray++)
    for (int i = 0; i < run.width; i += FB_LANES) {
      const VecPair shift = shift_of_ray(scatter, run.x + i, run.y, side, ray);
      samples_place(&samples[ray], i, shift.x, shift.y, stride);
    }
  float sums[4 * FB_MOST_SAMPLES];
  for (int i = 0; i < fb_round_up(run.width, FB_VEC_PIXELS); i++) {
    FbPixel sum = {0};
    for (const VecSamples *at = samples; at < samples + side * side; at++)
      sum += samples_read(at, i, here, stride);
    pixel_store((solid ? pixels : sums) + 4 * i, sum);
  }
  if (!solid)
    finish_run(scatter, sums, side * side, run.width, pixels);
}

static void scatter_near(const FbScatter *scatter, const FbTile *source, bool solid,
                         const FbTile *tile) {
  const int right = fb_rect_right(tile->rect);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    for (int x = tile->rect.x; x < right; x += FB_MOST_SAMPLES) {
      const FbRect run = {x, y, MIN(FB_MOST_SAMPLES, right - x), 1};
      if (solid)
        scatter_run(scatter, 1, true, source, run, fb_tile_at(tile, x, y));
      else if (scatter->several)
        scatter_run(scatter, 2, false, source, run, fb_tile_at(tile, x, y));
      else
        scatter_run(scatter, 1, false, source, run, fb_tile_at(tile, x, y));
    }
}

// Premultiplied, with NaN and infinity as 0, and with no weight where it may not be sampled.
FB_INLINE FbPixel table_read(const FbPixelTable *table, int x, int y) {
  typedef int32_t Mask __attribute__((vector_size(sizeof(FbPixel))));
  const FbPixel stored = pixel_load(table->rows[y] + table->columns[x]);
  const FbPixel pixel = (FbPixel)((Mask)stored & (((Mask)stored & INT32_MAX) < 0x7f800000));
  const float weight = pixel[3] * (table->allowed ? table->allowed[y][table->columns[x]] : 1);
  return (FbPixel){pixel[0], pixel[1], pixel[2], 1} * weight;
}

// Each sample is a miss of the processor's caches, so those of a run are all fetched before the
// first is read.
static void add_far_ray(const FbScatter *scatter, const FbPixelTable *table, const FbTile *tile,
                        FbRect run, int side, int ray, float *sums) {
  const int column = run.x - tile->rect.x, row = run.y - tile->rect.y;
  int32_t xs[FB_MOST_SAMPLES], ys[FB_MOST_SAMPLES];
  float across[FB_MOST_SAMPLES], down[FB_MOST_SAMPLES];
  for (int i = 0; i < run.width; i += FB_LANES) {
    const VecPair shift = shift_of_ray(scatter, run.x + i, run.y, side, ray);
    const FbVec dx = shift.x + vec_load(table->across.past + column + i);
    const FbVec dy = shift.y + table->down.past[row];
    const FbInts left = vec_floor(dx), top = vec_floor(dy);
    vec_store(across + i, dx - vec_from_ints(left));
    vec_store(down + i, dy - vec_from_ints(top));
    for (int k = 0; k < FB_LANES && i + k < run.width; k++) {
      const int x = xs[i + k] = table->across.before[column + i + k] + left[k];
      const int y = ys[i + k] = table->down.before[row] + top[k];
      __builtin_prefetch(table->rows[y] + table->columns[x]);
      __builtin_prefetch(table->rows[y + 1] + table->columns[x]);
    }
  }
  for (int i = 0; i < run.width; i++) {
    FbPixel sides[2];
    for (int k = 0; k < 2; k++) {
      const FbPixel upper = table_read(table, xs[i] + k, ys[i]);
      sides[k] = upper + (table_read(table, xs[i] + k, ys[i] + 1) - upper) * down[i];
    }
    pixel_store(sums + 4 * i,
                pixel_load(sums + 4 * i) + sides[0] + (sides[1] - sides[0]) * across[i]);
  }
}

static void scatter_far(const FbScatter *scatter, const FbPixelTable *source, const FbTile *tile) {
  const int right = fb_rect_right(tile->rect), side = scatter->several ? 2 : 1;
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    for (int x = tile->rect.x; x < right; x += FB_MOST_SAMPLES) {
      const FbRect run = {x, y, MIN(FB_MOST_SAMPLES, right - x), 1};
      float sums[4 * FB_MOST_SAMPLES] = {0};
      for (int ray = 0; ray < side * side; ray++)
        add_far_ray(scatter, source, tile, run, side, ray, sums);
      finish_run(scatter, sums, side * side, run.width, fb_tile_at(tile, x, y));
    }
}

const FbScatterKernels FB_KERNELS(fb_scatter_kernels) = {scatter_near, scatter_far};
