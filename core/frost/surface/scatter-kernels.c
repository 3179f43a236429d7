// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/surface/scatter-kernels.h"

#include "core/frost/shift/sample.h"
#include "core/frost/surface/chance.h"

FB_INLINE VecPair pair_lerp(VecPair from, VecPair to, FbVec share) {
  const FbVec eased = share * share * (3 - 2 * share);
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

// `x` and `y` say where in its pixel each sample starts.
static void place(const FbScatter *scatter, FbRect run, float x, float y, ptrdiff_t stride,
                  Samples *samples) {
  const FbVec layer_y = vec_splat(((float)run.y + y) * scatter->step_y);
  for (int i = 0; i < run.width; i += FB_LANES) {
    const FbInts columns = (FbInts){FB_LANE_NUMBERS} + i;
    const VecPair shift =
        shift_at(scatter, (vec_from_ints(columns + run.x) + x) * scatter->step_x, layer_y);
    samples_place(samples, i, shift.x * scatter->distance_x, shift.y * scatter->distance_y, stride);
  }
}

FB_INLINE void scatter_run(const FbScatter *scatter, int side, bool solid, const FbTile *source,
                           FbRect run, float *pixels) {
  const ptrdiff_t stride = source->stride;
  const bool keep_alpha = scatter->keep_alpha;
  const float *here = fb_tile_at(source, run.x, run.y);
  Samples samples[4];
  for (int j = 0; j < side; j++)
    for (int i = 0; i < side; i++)
      place(scatter, run, (i + 0.5F) / side, (j + 0.5F) / side, stride, &samples[j * side + i]);
  float sums[4 * FB_MOST_SAMPLES];
  for (int i = 0; i < fb_round_up(run.width, FB_VEC_PIXELS); i++) {
    FbPixel sum = {0};
    for (const Samples *at = samples; at < samples + side * side; at++)
      sum += samples_read(at, i, here, stride);
    pixel_store((solid ? pixels : sums) + 4 * i, sum);
  }
  for (int i = 0; !solid && i < 4 * run.width; i += FB_LANES) {
    const FbVec sum = vec_load(sums + i), own = vec_load(pixels + i);
    vec_store(pixels + i, vec_with_alpha(color_of_sum(sum, own),
                                         keep_alpha ? own : sum / (float)(side * side)));
  }
}

static void scatter(const FbScatter *scatter, const FbTile *source, bool solid,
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

const FbScatterKernels FB_KERNELS(fb_scatter_kernels) = {scatter};
