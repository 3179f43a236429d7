// SPDX-License-Identifier: GPL-3.0-or-later
// Reading between the pixels of a premultiplied tile, for kernels.
#pragma once

#include "core/base/block.h"

#define FB_WEIGHTLESS 1e-12F

enum { FB_MOST_SAMPLES = 64 };

// One sample for each pixel of a stretch of a row.
typedef struct {
  int32_t offsets[FB_MOST_SAMPLES]; // of the upper left of four pixels, in floats from the stretch
  float across[FB_MOST_SAMPLES], down[FB_MOST_SAMPLES]; // the share of the way to the others
} Samples;

// For a vector of pixels from `first` on, at these distances from them.
FB_INLINE void samples_place(Samples *samples, int first, FbVec dx, FbVec dy, ptrdiff_t stride) {
  const FbInts left = vec_floor(dx), top = vec_floor(dy);
  const FbInts offsets = top * (int)stride + 4 * (left + (FbInts){FB_LANE_NUMBERS} + first);
  memcpy(samples->offsets + first, &offsets, sizeof offsets);
  vec_store(samples->across + first, dx - vec_from_ints(left));
  vec_store(samples->down + first, dy - vec_from_ints(top));
}

FB_INLINE FbPixel samples_read(const Samples *samples, int i, const float *stretch,
                               ptrdiff_t stride) {
  // NOLINTNEXTLINE(clang-analyzer-core.Undefined*): whole vectors of samples have been placed
  const float *at = stretch + samples->offsets[i];
  float mixed[8];
  FB_UNROLL
  for (int k = 0; k < 8; k += FB_LANES)
    vec_store(mixed + k,
              vec_lerp(vec_load(at + k), vec_load(at + stride + k), vec_splat(samples->down[i])));
  const FbPixel left = pixel_load(mixed);
  return left + (pixel_load(mixed + 4) - left) * samples->across[i];
}

// The straight color of a sum of samples, or `otherwise` if they have no weight.
FB_INLINE FbVec color_of_sum(FbVec sum, FbVec otherwise) {
  const FbVec weight = vec_alpha(sum);
  return vec_select(weight > FB_WEIGHTLESS, sum / weight, otherwise);
}
