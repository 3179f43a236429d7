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
#define FB_TWO_FROM(i) __builtin_shufflevector(values, values, i, i, i, i, (i) + 1, (i) + 1, (i) + 1, (i) + 1)
  return k == 0 ? FB_TWO_FROM(0) : k == 1 ? FB_TWO_FROM(2) : k == 2 ? FB_TWO_FROM(4) : FB_TWO_FROM(6);
#else
  return vec_splat(values[k]);
#endif
}

typedef struct {
  FbVec r, g, b, a;
} VecChannels;

// Swaps rows and columns in each four by four.
FB_INLINE VecChannels vec_transposed(FbVec p, FbVec q, FbVec r, FbVec s) {
  const FbVec low[] = {FB_SHUFFLE_TWO(p, q, 0, 1, 0, 1), FB_SHUFFLE_TWO(r, s, 0, 1, 0, 1)};
  const FbVec high[] = {FB_SHUFFLE_TWO(p, q, 2, 3, 2, 3), FB_SHUFFLE_TWO(r, s, 2, 3, 2, 3)};
  return (VecChannels){FB_SHUFFLE_TWO(low[0], low[1], 0, 2, 0, 2), FB_SHUFFLE_TWO(low[0], low[1], 1, 3, 1, 3),
                       FB_SHUFFLE_TWO(high[0], high[1], 0, 2, 0, 2), FB_SHUFFLE_TWO(high[0], high[1], 1, 3, 1, 3)};
}

// From the order in which transposing a block leaves its pixels: first the even, then the odd.
FB_INLINE FbVec vec_in_order(FbVec v) {
#if FB_LANES == 8
  return __builtin_shufflevector(v, v, 0, 4, 1, 5, 2, 6, 3, 7);
#else
  return v;
#endif
}

FB_INLINE VecChannels block_channels(const float *rgba) {
  const VecChannels c = vec_transposed(vec_load(rgba), vec_load(rgba + FB_LANES), vec_load(rgba + 2 * FB_LANES), vec_load(rgba + 3 * FB_LANES));
  return (VecChannels){vec_in_order(c.r), vec_in_order(c.g), vec_in_order(c.b), vec_in_order(c.a)};
}
