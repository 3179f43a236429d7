// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/private.h"

#include "core/base/simd.h"

static void ramp(float offset, float slope, int x, float *coc, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec column = vec_from_ints((FbInts){FB_LANE_NUMBERS} + (x + i));
    vec_store(coc + i, vec_clamp(offset + column * slope, 0, 1));
  }
}

static void defocus(const void *params, FbRect row, float *z) {
  const FbLens lens = *(const FbLens *)params;
  for (int i = 0; i < row.width; i += FB_LANES) {
    const FbVec behind = lens.focus - 1 / vec_load(z + i);
    const FbVec coc = vec_clamp((vec_abs(behind) - lens.sharp) * lens.gain, 0, 1);
    vec_store(z + i, vec_select(behind < 0, coc * -lens.near, coc));
  }
}

const FbCocKernels FB_KERNELS(fb_coc_kernels) = {ramp, defocus};
