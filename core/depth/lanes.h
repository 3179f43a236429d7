// SPDX-License-Identifier: GPL-3.0-or-later
// Vectors in which each lane is a pixel.
#pragma once

#include "core/base/simd.h"

// `v`, or 0 where the mask is not set.
FB_INLINE FbVec vec_keep(FbInts mask, FbVec v) {
  return (FbVec)(mask & (FbInts)v);
}

// Takes lanes from two vectors, alike in each group of four. 4 to 7 are those of the second.
#if FB_LANES == 8
#define FB_LANE_OF_TWO(lane, group) ((lane) + (lane) / 4 * 4 + (group)*4)
#define FB_FOUR_OF_TWO(a, b, c, d, group)                                       \
  FB_LANE_OF_TWO(a, group), FB_LANE_OF_TWO(b, group), FB_LANE_OF_TWO(c, group), \
      FB_LANE_OF_TWO(d, group)
#define vec_mix(first, second, ...)                                      \
  __builtin_shufflevector(first, second, FB_FOUR_OF_TWO(__VA_ARGS__, 0), \
                          FB_FOUR_OF_TWO(__VA_ARGS__, 1))
#else
#define vec_mix __builtin_shufflevector
#endif

FB_INLINE void vec_transpose(FbVec v[4]) {
  const FbVec left[2] = {vec_mix(v[0], v[1], 0, 4, 1, 5), vec_mix(v[2], v[3], 0, 4, 1, 5)};
  const FbVec right[2] = {vec_mix(v[0], v[1], 2, 6, 3, 7), vec_mix(v[2], v[3], 2, 6, 3, 7)};
  v[0] = vec_mix(left[0], left[1], 0, 1, 4, 5);
  v[1] = vec_mix(left[0], left[1], 2, 3, 6, 7);
  v[2] = vec_mix(right[0], right[1], 0, 1, 4, 5);
  v[3] = vec_mix(right[0], right[1], 2, 3, 6, 7);
}

// FB_LANES pixels, as a vector for each channel.
FB_INLINE void vec_load_channels(const float *rgba, FbVec channels[4]) {
  FB_UNROLL
  for (int i = 0; i < 4; i++)
#if FB_LANES == 8
    channels[i] = __builtin_shufflevector(pixel_load(rgba + 4 * i), pixel_load(rgba + 4 * i + 16),
                                          FB_LANE_NUMBERS);
#else
    channels[i] = vec_load(rgba + 4 * i);
#endif
  vec_transpose(channels);
}

// Spoils `channels`.
FB_INLINE void vec_store_channels(float *rgba, FbVec channels[4]) {
  vec_transpose(channels);
  FB_UNROLL
  for (int i = 0; i < 4; i++) {
    pixel_store(rgba + 4 * i, __builtin_shufflevector(channels[i], channels[i], 0, 1, 2, 3));
#if FB_LANES == 8
    pixel_store(rgba + 4 * i + 16, __builtin_shufflevector(channels[i], channels[i], 4, 5, 6, 7));
#endif
  }
}
