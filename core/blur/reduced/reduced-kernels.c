// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/reduced/reduced-kernels.h"

#include "core/base/simd.h"

static void lost_detail(const float *row, const int *middles, float *cells, int count) {
  const float most = 1e4F; // a ring subtracts, and more would leave a trace inside it
  for (int i = 0; i < count; i += FB_VEC_PIXELS) {
    const FbVec middle =
        vec_of_pixels(row + 4 * middles[i], row + 4 * middles[MIN(i + 1, count - 1)]);
    FbVec v = vec_abs(middle - vec_load(cells + 4 * i));
    v = vec_max(v, FB_SHUFFLE_TWO(v, v, 1, 0, 3, 2));
    v = vec_max(v, FB_SHUFFLE_TWO(v, v, 2, 3, 0, 1));
    vec_store(cells + 4 * i, vec_with_alpha(vec_min(v, vec_splat(most)), vec_splat(1)));
  }
}

static FbStretch find_above(const float *greys, float limit, int count) {
  enum { STEP = 4 * FB_VEC_PIXELS }; // most rows have none, so it first looks at many at a time
  int first = 0, end = count;
  for (; first + STEP <= end; first += STEP) {
    const float *at = greys + 4 * first;
    const FbVec most = vec_max(vec_max(vec_load(at), vec_load(at + FB_LANES)),
                               vec_max(vec_load(at + 2 * FB_LANES), vec_load(at + 3 * FB_LANES)));
    if (vec_any((most > limit) & ~FB_ALPHA_LANES))
      break;
  }
  while (first < end && greys[4 * first] <= limit)
    first++;
  while (first < end && greys[4 * (end - 1)] <= limit)
    end--;
  return (FbStretch){first, end - first};
}

static bool all_above(const float *greys, float limit, int count) {
  for (int i = 0; i < count; i++)
    if (greys[4 * i] <= limit)
      return false;
  return true;
}

static void blend(const float *fine, const float *doubts, float low, float high, float *coarse,
                  int count) {
  const float slope = 1 / (high - low);
  for (int i = 0; i < 4 * count; i += 4) {
    const FbPixel from = pixel_load(coarse + i), to = pixel_load(fine + i);
    const float share = (doubts[i] - low) * slope;
    if (share > 0)
      pixel_store(coarse + i, share < 1 ? from + (to - from) * share : to);
  }
}

const FbReducedKernels FB_KERNELS(fb_reduced_kernels) = {lost_detail, find_above, all_above, blend};
