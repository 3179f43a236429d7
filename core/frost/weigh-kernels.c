// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/weigh-kernels.h"

#include "core/base/block.h"

FB_INLINE FbVec reds(const float *pixels) {
  const FbVec v = vec_load(pixels);
  return __builtin_shufflevector(v, v, FB_SHUFFLE_PIXELS(0, 0, 0, 0));
}

static void multiply(float *rgba, const float *weights, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES)
    vec_store(rgba + i, vec_load(rgba + i) * reds(weights + i));
}

static void multiply_alpha(float *rgba, const float *weights, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec v = vec_load(rgba + i);
    vec_store(rgba + i, vec_select(FB_ALPHA_LANES, v * reds(weights + i), v));
  }
}

static void divide(float *rgba, const float *weights, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    // A blur of ones misses 1 by rounding, and must act the same whether it is read or not.
    const FbVec blurred = reds(weights + i);
    const FbVec weight = vec_select(vec_abs(blurred - 1) < 4e-6F, vec_splat(1), blurred);
    vec_store(rgba + i, vec_where(weight > 1e-20F, vec_load(rgba + i) / weight));
  }
}

FB_INLINE FbInts solid_lanes(FbVec v) {
  const FbVec low = {FB_EACH_PIXEL(-1e30F, -1e30F, -1e30F, 1)}, high = vec_abs(low);
  return (v >= low) & (v <= high);
}

static bool is_solid(const float *rgba, int count) {
  FbInts all = solid_lanes(vec_pixel(rgba + 4 * (count - 1)));
  for (int i = 0; i + FB_LANES <= 4 * count; i += FB_LANES)
    all &= solid_lanes(vec_load(rgba + i));
  return !vec_any(~all);
}

const FbWeighKernels FB_KERNELS(fb_weigh_kernels) = {multiply, multiply_alpha, divide, is_solid};
