// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/relief-kernels.h"

#include "core/base/simd.h"

static void approach(const float from[2], const float to[2], FbRect rect, float *squares,
                     int stride) {
  const float run = to[0] - from[0], rise = to[1] - from[1], top = (float)rect.y - from[1];
  const float per_length = 1 / (run * run + rise * rise + 1e-12F);
  for (int i = 0; i < rect.width; i += FB_LANES) {
    const FbVec x = vec_from_ints((FbInts){FB_LANE_NUMBERS} + (rect.x + i)) - from[0];
    for (int j = 0; j < rect.height; j++) {
      const float y = top + (float)j;
      const FbVec along = vec_clamp((x * run + y * rise) * per_length, 0, 1);
      const FbVec dx = x - along * run, dy = y - along * rise;
      float *at = squares + j * stride + i;
      vec_store(at, vec_min(dx * dx + dy * dy, vec_load(at)));
    }
  }
}

static void signed_roots(const uint8_t *positive, float *squares, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(squares + i, vec_sqrt(vec_load(squares + i)));
  for (int i = 0; i < count; i++)
    squares[i] *= (float)(2 * positive[i] - 1);
}

static void soften(float *values, int step, int count) {
  for (float *at = values; at < values + count; at += FB_LANES)
    vec_store(at, (vec_load(at) + vec_load(at + 2 * step)) * 0.25F + vec_load(at + step) * 0.5F);
}

const FbReliefKernels FB_KERNELS(fb_relief_kernels) = {approach, signed_roots, soften};
