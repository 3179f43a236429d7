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

// ---- Samples from far away

// The four pixels around each place, in reading order.
typedef struct {
  int32_t left[FB_MOST_SAMPLES], top[FB_MOST_SAMPLES];
  float across[FB_MOST_SAMPLES], down[FB_MOST_SAMPLES];
} Quads;

FB_INLINE const uint8_t *corner_at(const FbPixelTable *table, const Quads *quads, int i, int corner,
                                   size_t bytes) {
  // NOLINTNEXTLINE(clang-analyzer-core.*): whole vectors of places have been stored
  return table->rows[quads->top[i] + corner / 2] +
         (size_t)table->columns[quads->left[i] + corner % 2] * bytes;
}

FB_INLINE void copy_corners(const FbPixelTable *table, const Quads *quads, int count, size_t bytes,
                            uint8_t *restrict native) {
  int i = 0;
  do {
    EACH_VECTOR (k) {
      memcpy(native + (size_t)(4 * i + k) * bytes, corner_at(table, quads, i, k, bytes), bytes);
    }
  } while (++i < count);
}

static void decode_corners(const FbPixelTable *table, const Quads *quads, int count, float *rgba) {
  _Alignas(FbVec) uint8_t native[4 * (FB_MOST_SAMPLES + FB_ROW_SLACK) * sizeof(double[4])];
  switch (table->format->bytes_per_pixel) { // a constant size makes each copy one instruction
  case 3: copy_corners(table, quads, count, 3, native); break;
  case 4: copy_corners(table, quads, count, 4, native); break;
  case 8: copy_corners(table, quads, count, 8, native); break;
  case 16: copy_corners(table, quads, count, 16, native); break;
  default: copy_corners(table, quads, count, (size_t)table->format->bytes_per_pixel, native);
  }
  fb_decode_row(table->format, native, rgba, 4 * count, FB_PREMULTIPLIED);
  for (int i = 0; table->allowed && i < 4 * count; i++) {
    const float *row = table->allowed[quads->top[i / 4] + i % 4 / 2];
    pixel_store(rgba + 4 * i,
                pixel_load(rgba + 4 * i) * row[table->columns[quads->left[i / 4] + i % 2]]);
  }
}

FB_INLINE FbPixel join_quad(const float *const corners[4], float across, float down) {
  FbPixel sides[2];
  for (int k = 0; k < 2; k++)
    sides[k] =
        pixel_load(corners[k]) + (pixel_load(corners[k + 2]) - pixel_load(corners[k])) * down;
  return sides[0] + (sides[1] - sides[0]) * across;
}

static void sample(const FbPixelTable *given, FbRect run, const float *dx, const float *dy,
                   float *rgba) {
  const FbPixelTable table = *given;
  const int column = run.x - table.tile.x, row = run.y - table.tile.y;
  const size_t bytes = table.format ? (size_t)table.format->bytes_per_pixel : sizeof(FbPixel);
  Quads quads;
  for (int i = 0; i < run.width; i += FB_LANES) {
    const FbVec x = vec_load(dx + i) * table.scale[0] + vec_load(table.across.past + column + i);
    const FbVec y = vec_load(dy + i) * table.scale[1] + table.down.past[row];
    FbInts left, top = vec_floor(y);
    vec_store(quads.across + i, x - vec_from_ints(vec_floor(x)));
    vec_store(quads.down + i, y - vec_from_ints(top));
    memcpy(&left, table.across.before + column + i, sizeof left);
    left += vec_floor(x);
    top += table.down.before[row];
    memcpy(quads.left + i, &left, sizeof left);
    memcpy(quads.top + i, &top, sizeof top);
  }
  // NOLINTBEGIN(clang-analyzer-core.*): whole vectors of places have been stored
  // Each sample misses the processor's caches, so all are fetched before the first is read.
  for (int i = 0; i < run.width; i++) {
    __builtin_prefetch(corner_at(&table, &quads, i, 0, bytes));
    __builtin_prefetch(corner_at(&table, &quads, i, 3, bytes));
  }
  float decoded[4 * (4 * FB_MOST_SAMPLES + FB_ROW_SLACK)];
  if (table.format)
    decode_corners(&table, &quads, run.width, decoded);
  for (int i = 0; i < run.width; i++) {
    const float *corners[4];
    EACH_VECTOR (k) {
      corners[k] = table.format ? decoded + 4 * (4 * i + k)
                                : (const float *)corner_at(&table, &quads, i, k, sizeof(FbPixel));
    }
    pixel_store(rgba + 4 * i, join_quad(corners, quads.across[i], quads.down[i]));
  }
  // NOLINTEND(clang-analyzer-core.*)
}

static void add_far_ray(const FbScatter *scatter, const FbPixelTable *table, FbRect run, int side,
                        int ray, float *sums) {
  float dx[FB_MOST_SAMPLES], dy[FB_MOST_SAMPLES], further[4 * FB_MOST_SAMPLES];
  for (int i = 0; i < run.width; i += FB_LANES) {
    const VecPair shift = shift_of_ray(scatter, run.x + i, run.y, side, ray);
    vec_store(dx + i, shift.x);
    vec_store(dy + i, shift.y);
  }
  sample(table, run, dx, dy, ray == 0 ? sums : further);
  for (int i = 0; ray > 0 && i < 4 * run.width; i++)
    sums[i] += further[i];
}

static void scatter_far(const FbScatter *scatter, const FbPixelTable *source, const FbTile *tile) {
  const int right = fb_rect_right(tile->rect), side = scatter->several ? 2 : 1;
  float sums[4 * FB_MOST_SAMPLES] = {0};
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    for (int x = tile->rect.x; x < right; x += FB_MOST_SAMPLES) {
      const FbRect run = {x, y, MIN(FB_MOST_SAMPLES, right - x), 1};
      for (int ray = 0; ray < side * side; ray++)
        add_far_ray(scatter, source, run, side, ray, sums);
      finish_run(scatter, sums, side * side, run.width, fb_tile_at(tile, x, y));
    }
}

const FbScatterKernels FB_KERNELS(fb_scatter_kernels) = {scatter_near, sample, scatter_far};
