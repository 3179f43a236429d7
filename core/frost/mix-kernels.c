// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/mix-kernels.h"

#include "core/base/block.h"

#include <float.h>

static void mix(const float *sharp, float share, bool keep_alpha, float *mean, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec stored = vec_load(sharp + i), blurred = vec_load(mean + i);
    const FbVec source = vec_where(vec_abs(stored) <= FLT_MAX, stored);
    // Mixing premultiplied values moves the straight colour by the mean's part of the new alpha.
    const FbVec part = vec_alpha(blurred) * share, alpha = vec_alpha(source) * (1 - share) + part;
    const FbVec weight = vec_where(part > 0, part / alpha);
    const FbVec color = source * (1 - weight) + blurred * weight;
    vec_store(mean + i, vec_select(FB_ALPHA_LANES, keep_alpha ? source : alpha, color));
  }
}

const FbMixKernels FB_KERNELS(fb_mix_kernels) = {mix};
