// SPDX-License-Identifier: GPL-3.0-or-later
// Random numbers for kernels. Scripts rely on each seed keeping its pattern.
#pragma once

#include "core/base/simd.h"

// Two numbers from -1 to 1.
typedef struct {
  FbVec x, y;
} VecPair;

FB_INLINE VecPair random_pair(FbInts column, FbInts row, uint32_t seed) {
  const FbBits line = vec_hash((FbBits)row * 0xd8163841U + seed * 0x9e3779b9U);
  const FbInts bits = (FbInts)vec_hash((FbBits)column * 0x8da6b343U + line);
  return (VecPair){(vec_from_ints(bits >> 16) + 0.5F) * 0x1p-15F,
                   (vec_from_ints(bits & 0xffff) - 32767.5F) * 0x1p-15F};
}
