// SPDX-License-Identifier: GPL-3.0-or-later
// Random numbers for kernels. Scripts rely on each seed keeping its pattern.
#pragma once

#include "core/base/simd.h"

// Two numbers from -1 to 1.
typedef struct {
  FbVec x, y;
} VecPair;

// A number for a point of a lattice. Adding these steps gives its neighbours'.
#define FB_NEXT_COLUMN 0x8da6b343U
#define FB_NEXT_ROW 0xd8163841U

FB_INLINE FbBits point_number(FbInts column, FbInts row, uint32_t seed) {
  return (FbBits)column * FB_NEXT_COLUMN + (FbBits)row * FB_NEXT_ROW + seed * 0x9e3779b9U;
}

FB_INLINE VecPair random_pair(FbBits point) {
  const FbInts bits = (FbInts)vec_hash(point);
  return (VecPair){(vec_from_ints(bits >> 16) + 0.5F) * 0x1p-15F,
                   (vec_from_ints(bits & 0xffff) - 32767.5F) * 0x1p-15F};
}
