// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/resample-kernels.h"

#include "core/base/block.h"

enum { WIDE = 4 }; // vectors in flight, to hide the latency of a chain of sums

// Sums of many weights miss 1 by a little, and an opaque picture must stay opaque.
static const float rounding = 4e-6F;

static void add_rows(const float *rows, ptrdiff_t stride, const float *weights, int n_rows,
                     bool fresh, float *sum, int count) {
  for (int i = 0; i < 4 * count; i += WIDE * FB_LANES) {
    FbVec total[WIDE];
    FB_UNROLL
    for (int k = 0; k < WIDE; k++)
      total[k] = fresh ? vec_splat(0) : vec_load(sum + i + k * FB_LANES);
    for (int row = 0; row < n_rows; row++) {
      FB_UNROLL
      for (int k = 0; k < WIDE; k++)
        total[k] += weights[row] * vec_load(rows + row * stride + i + k * FB_LANES);
    }
    FB_UNROLL
    for (int k = 0; k < WIDE; k++)
      vec_store(sum + i + k * FB_LANES, total[k]);
  }
}

FB_INLINE void reduce_by(int taps, const float *row, const FbFootprint *footprints, float *result,
                         int count) {
  for (int i = 0; i < count; i++) {
    const float *pixels = row + 4 * footprints[i].first, *weights = footprints[i].weights;
    FbPixel even = weights[0] * pixel_load(pixels), odd = {0};
    int k = 1;
    for (; k + 1 < taps; k += 2) {
      odd += weights[k] * pixel_load(pixels + 4 * k);
      even += weights[k + 1] * pixel_load(pixels + 4 * k + 4);
    }
    if (k < taps)
      odd += weights[k] * pixel_load(pixels + 4 * k);
    pixel_store(result + 4 * i, even + odd);
  }
}

// Small cells are many, and their loops are worth unrolling.
static void reduce_row(const float *row, const FbFootprint *footprints, int taps, float *result,
                       int count) {
  switch (taps) {
  case 4: reduce_by(4, row, footprints, result, count); break;
  case 5: reduce_by(5, row, footprints, result, count); break;
  case 6: reduce_by(6, row, footprints, result, count); break;
  default: reduce_by(taps, row, footprints, result, count);
  }
}

static void round_to_opaque(float *rgba, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec v = vec_load(rgba + i), lack = 1 - vec_alpha(v);
    vec_store(rgba + i,
              vec_select(vec_abs(lack) < rounding, vec_with_alpha(v + v * lack, vec_splat(1)), v));
  }
}

static void stretch_row(const float *row, const int *left, const float *shares, float *result,
                        int count) {
  for (int i = 0; i < count; i++) {
    const FbPixel from = pixel_load(row + 4 * left[i]), to = pixel_load(row + 4 * left[i] + 4);
    pixel_store(result + 4 * i, from + (to - from) * shares[i]);
  }
}

static void mix_rows(const float *from, const float *to, float share, float *result, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES)
    vec_store(result + i, vec_lerp(vec_load(from + i), vec_load(to + i), vec_splat(share)));
}

// One division serves the pixels of four vectors.
static bool unpremultiply(float *rgba, int count, bool opaque) {
  const float solid = opaque ? 0 : 1 - rounding, weightless = 1e-20F;
  FbInts all_have_weight = ~(FbInts){0};
  for (int i = count; i % FB_LANES; i++)
    pixel_store(rgba + 4 * i, (FbPixel){1, 1, 1, 1});
  for (float *at = rgba; at < rgba + 4 * count; at += 4 * FB_LANES) {
    const FbVec v[4] = {vec_load(at), vec_load(at + FB_LANES), vec_load(at + 2 * FB_LANES),
                        vec_load(at + 3 * FB_LANES)};
    const FbVec first = FB_SHUFFLE_TWO(v[0], v[1], 3, 3, 3, 3),
                last = FB_SHUFFLE_TWO(v[2], v[3], 3, 3, 3, 3);
    const FbVec alpha = FB_SHUFFLE_TWO(first, last, 0, 2, 0, 2);
    const FbInts has_weight = alpha > weightless;
    const FbVec factor = vec_where(has_weight, 1 / alpha);
    const FbVec kept = vec_where(has_weight, vec_select(alpha < solid, alpha, vec_splat(1)));
    all_have_weight &= has_weight;
#define STORE_STRAIGHT(k)                                                                        \
  vec_store(at + (k)*FB_LANES, vec_with_alpha(v[k] * FB_SHUFFLE_TWO(factor, factor, k, k, k, k), \
                                              FB_SHUFFLE_TWO(kept, kept, k, k, k, k)))
    STORE_STRAIGHT(0);
    STORE_STRAIGHT(1);
    STORE_STRAIGHT(2);
    STORE_STRAIGHT(3);
  }
  return vec_any(~all_have_weight);
}

const FbResampleKernels FB_KERNELS(fb_resample_kernels) = {add_rows,    reduce_row, round_to_opaque,
                                                           stretch_row, mix_rows,   unpremultiply};
