// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/shares/share-kernels.h"

#include "core/base/simd.h"

static void slope(float offset, float slope, int x, float *shares, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec column = vec_from_ints((FbInts){FB_LANE_NUMBERS} + (x + i));
    vec_store(shares + i, vec_clamp(offset + column * slope, 0, 1));
  }
}

static void scale(float origin, float gain, const float *alpha, float *values, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec share = vec_clamp((vec_load(values + i) - origin) * gain, 0, 1);
    vec_store(values + i, alpha ? share * vec_clamp(vec_load(alpha + i), 0, 1) : share);
  }
}

static void defocus(FbLens lens, float *z, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec behind = lens.focus - 1 / vec_load(z + i);
    const FbVec share = vec_clamp((vec_abs(behind) - lens.sharp) * lens.gain, 0, 1);
    vec_store(z + i, vec_select(behind < 0, -share, share));
  }
}

static void complement(float *kept, const float *z, float focus, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec share = vec_clamp(1 - vec_load(kept + i), 0, 1);
    vec_store(kept + i, z ? vec_select(vec_load(z + i) < focus, -share, share) : share);
  }
}

static void foremost(const float *before, const float *own, const float *after, float *result,
                     int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec share = vec_load(own + i);
    const FbVec lowest = vec_min(vec_min(vec_load(before + i), vec_load(after + i)), share);
    vec_store(result + i, vec_select(lowest < 0, lowest, share));
  }
}

const FbShareKernels FB_KERNELS(fb_share_kernels) = {slope, scale, defocus, complement, foremost};
