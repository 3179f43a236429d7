// SPDX-License-Identifier: GPL-3.0-or-later
// What the kernels for texels and for pixels share.
#pragma once

#include "core/base/block.h"
#include "core/depth/enlarge/block.h"

FB_INLINE FbVec least_jump(FbDepthJump jump, FbVec value) {
  return jump.fixed + jump.relative * vec_abs(value);
}

FB_INLINE FbVec square_of(const FbVec color[3]) {
  return color[0] * color[0] + color[1] * color[1] + color[2] * color[2];
}

// Of two colors, by the square of their difference: 1 if they are the same, and falling slowly
// enough that the closest of several poor matches wins.
FB_INLINE FbVec likeness(FbVec square) {
  const float noise = 0.06F;
  const FbVec root = noise * noise / (noise * noise + square);
  return root * root;
}

// The value with the strongest claim so far.
typedef struct {
  FbVec strength, value;
} FbClaim;

FB_INLINE void stake_claim(FbClaim *best, FbVec strength, FbVec value) {
  best->value = vec_select(strength > best->strength, value, best->value);
  best->strength = vec_max(strength, best->strength);
}
