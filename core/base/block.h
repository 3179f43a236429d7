// SPDX-License-Identifier: GPL-3.0-or-later
// A block has one pixel for each lane of a vector, and so fills four vectors. These go between its
// pixels and vectors that hold one value for each of them.
#pragma once

#include "core/base/simd.h"

#define EACH_VECTOR(k) FB_UNROLL for (int k = 0; (k) < 4; (k)++) // NOLINT(*-parentheses)

// Zero in the other lanes.
FB_INLINE FbVec vec_where(FbInts mask, FbVec v) {
  return (FbVec)((FbInts)v & mask);
}

FB_INLINE int vec_count(FbInts mask) {
  int count = 0;
  FB_UNROLL
  for (int i = 0; i < FB_LANES; i++)
    count -= mask[i];
  return count;
}

FB_INLINE float vec_highest(FbVec v) {
  float highest = v[0];
  for (int i = 1; i < FB_LANES; i++)
    highest = MAX(highest, v[i]);
  return highest;
}

// The values for the pixels of vector k, each in all four of its lanes.
FB_INLINE FbVec block_spread(FbVec values, int k) {
#if FB_LANES == 8
#define FB_TWO_FROM(i) \
  __builtin_shufflevector(values, values, i, i, i, i, (i) + 1, (i) + 1, (i) + 1, (i) + 1)
  return k == 0   ? FB_TWO_FROM(0)
         : k == 1 ? FB_TWO_FROM(2)
         : k == 2 ? FB_TWO_FROM(4)
                  : FB_TWO_FROM(6);
#else
  return vec_splat(values[k]);
#endif
}

// Swaps rows and columns in each four by four.
FB_INLINE void vec_transpose(FbVec v[4]) {
  const FbVec low[] = {FB_SHUFFLE_TWO(v[0], v[1], 0, 1, 0, 1),
                       FB_SHUFFLE_TWO(v[2], v[3], 0, 1, 0, 1)};
  const FbVec high[] = {FB_SHUFFLE_TWO(v[0], v[1], 2, 3, 2, 3),
                        FB_SHUFFLE_TWO(v[2], v[3], 2, 3, 2, 3)};
  v[0] = FB_SHUFFLE_TWO(low[0], low[1], 0, 2, 0, 2);
  v[1] = FB_SHUFFLE_TWO(low[0], low[1], 1, 3, 1, 3);
  v[2] = FB_SHUFFLE_TWO(high[0], high[1], 0, 2, 0, 2);
  v[3] = FB_SHUFFLE_TWO(high[0], high[1], 1, 3, 1, 3);
}

// A block, as a vector for each channel.
FB_INLINE void block_load(const float *rgba, FbVec channels[4]) {
  EACH_VECTOR (k) {
    channels[k] = vec_of_pixels(rgba + 4 * k, rgba + 4 * k + 16);
  }
  vec_transpose(channels);
}

typedef struct {
  FbVec r, g, b, a;
} VecChannels;

FB_INLINE VecChannels block_channels(const float *rgba) {
  FbVec channels[4];
  block_load(rgba, channels);
  return (VecChannels){channels[0], channels[1], channels[2], channels[3]};
}

// Spoils `channels`.
FB_INLINE void block_store(float *rgba, FbVec channels[4]) {
  vec_transpose(channels);
  FB_UNROLL
  for (int i = 0; i < 4; i++) {
    pixel_store(rgba + 4 * i, __builtin_shufflevector(channels[i], channels[i], 0, 1, 2, 3));
#if FB_LANES == 8
    pixel_store(rgba + 4 * i + 16, __builtin_shufflevector(channels[i], channels[i], 4, 5, 6, 7));
#endif
  }
}
