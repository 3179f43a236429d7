// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/field/value-kernels.h"

#include "core/base/simd.h"

static void to_whole(float *values, int count, float white) {
  // Adding 2^23 leaves a float no bits for a fraction.
  const float rounder = white < 0x1p23F ? 0x1p23F : 0;
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(values + i, (vec_load(values + i) * white + rounder) - rounder);
}

static void drop_transparent(float *values, const float *alpha, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(values + i,
              vec_select(vec_load(alpha + i) > 0, vec_load(values + i), vec_splat(NAN)));
}

static bool sort(const FbDepthRule *shared, float *values, int count) {
  const FbDepthRule rule = *shared;
  FbInts holes = {0};
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec v = vec_load(values + i);
    const FbInts valid = (v >= rule.lowest) & (v <= rule.highest);
    const FbInts background = (v >= rule.background_from) | (v == rule.background_also);
    const FbVec kept = vec_select(background, vec_splat(FB_DEPTH_BACKGROUND), v);
    vec_store(values + i, vec_select(valid, kept, vec_splat(NAN)));
    holes |= ~valid & ((FbInts){FB_LANE_NUMBERS} < count - i);
  }
  return vec_any(holes);
}

static void widen_range(const FbDepthRule *rule, const float *sorted, int count,
                        FbDepthRange *range) {
  FbVec low = vec_splat(range->low), high = vec_splat(range->high);
  FbInts any_sky = {0};
  for (int i = 0; i < count; i += FB_LANES) {
    const FbInts past_end = (FbInts){FB_LANE_NUMBERS} >= count - i;
    const FbVec v = (FbVec)((FbInts)vec_load(sorted + i) | past_end); // all bits set is NaN
    const FbInts sky = (v >= FB_DEPTH_BACKGROUND) | (v <= rule->sky_up_to);
    low = vec_min((FbVec)((FbInts)v | sky), low);
    high = vec_max((FbVec)((FbInts)v | sky), high);
    any_sky |= sky;
  }
  for (int lane = 0; lane < FB_LANES; lane++) {
    range->low = MIN(range->low, low[lane]);
    range->high = MAX(range->high, high[lane]);
  }
  range->sky |= vec_any(any_sky);
}

static void to_z(const FbDepthFormula *shared, float *values, int count) {
  const FbDepthFormula f = *shared;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec v = vec_load(values + i);
    const FbVec y = vec_clamp((v - f.origin) * f.gain, f.least, f.most) + f.offset;
    const FbVec z = vec_clamp(f.numerator > 0 ? f.numerator / y : y, 1e-30F, 1e30F);
    const FbInts sky = (v > FB_DEPTH_BACKGROUND / 2) | (v <= f.sky_up_to);
    vec_store(values + i, vec_select(sky, vec_splat(INFINITY), z));
  }
}

static void to_planar(float *z, const float *across, float down, int count) {
  const float rest = 1 + down * down;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec slope = vec_load(across + i);
    vec_store(z + i, vec_load(z + i) / vec_sqrt(slope * slope + rest));
  }
}

const FbDepthValueKernels FB_KERNELS(fb_depth_value_kernels) = {
    to_whole, drop_transparent, sort, widen_range, to_z, to_planar,
};
