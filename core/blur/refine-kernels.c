// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/private.h"

#include "core/base/simd.h"

// For each pixel of a block, the size of its largest channel. Overwrites `v`.
FB_INLINE FbVec largest_channels(FbVec v[4]) {
  vec_transpose(v);
  const FbVec largest =
      vec_max(vec_max(vec_abs(v[0]), vec_abs(v[1])), vec_max(vec_abs(v[2]), vec_abs(v[3])));
#if FB_LANES == 8
  return __builtin_shufflevector(largest, largest, 0, 4, 1, 5, 2, 6, 3, 7);
#else
  return largest;
#endif
}

static void residual(const float *row, const int *middles, const float *low_res, float *residuals,
                     int count) {
  const float most = 1e4F; // the annulus subtracts, and more would leave a trace inside it
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec v[4];
    EACH_VECTOR (k) {
      const int at = i + k * FB_VEC_PIXELS;
      v[k] = vec_of_pixels(row + 4 * middles[MIN(at, count - 1)],
                           row + 4 * middles[MIN(at + 1, count - 1)]) -
             vec_load(low_res + 4 * at);
    }
    vec_store(residuals + i, vec_min(largest_channels(v), vec_splat(most)));
  }
}

static void add_peaks(const float *row, ptrdiff_t stride, float across, float down, float *values,
                      int count) {
  const float most = 1; // keeps the sum small enough for upsampling to round it finely
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec v[4];
    EACH_VECTOR (k) {
      const float *at = row + 4 * i + k * FB_LANES;
      const FbVec own = vec_load(at);
      const FbVec laplacian = (vec_load(at - 4) + vec_load(at + 4)) * across +
                              (vec_load(at - stride) + vec_load(at + stride)) * down -
                              own * (2 * (across + down));
      v[k] = laplacian * vec_max(FB_SHADOW / (vec_abs(own) + FB_BLACK), vec_splat(1));
    }
    const FbVec peaks = vec_min(largest_channels(v), vec_splat(most));
    vec_store(values + i, vec_load(values + i) + peaks);
  }
}

static FbInterval find_above(const float *values, float limit, int count) {
  // Most rows have none, so it first asks only whether there are any.
  const int whole = count - count % FB_LANES;
  FbVec highest = vec_where((FbInts){FB_LANE_NUMBERS} < count - whole, vec_load(values + whole));
  for (int i = 0; i < whole; i += FB_LANES)
    highest = vec_max(vec_load(values + i), highest);
  if (!vec_any(highest > limit))
    return (FbInterval){count, 0};
  int first = 0, end = count;
  while (first + FB_LANES <= end && !vec_any(vec_load(values + first) > limit))
    first += FB_LANES;
  while (first + FB_LANES <= end && !vec_any(vec_load(values + end - FB_LANES) > limit))
    end -= FB_LANES;
  while (first < end && values[first] <= limit)
    first++;
  while (first < end && values[end - 1] <= limit)
    end--;
  return (FbInterval){first, end - first};
}

static bool all_above(const float *values, float limit, int count) {
  int i = 0;
  while (i + FB_LANES <= count && !vec_any(vec_load(values + i) <= limit))
    i += FB_LANES;
  while (i < count && values[i] > limit)
    i++;
  return i == count;
}

static void cross_fade(const float *fine, const float *estimates, float low, float high,
                       float *coarse, int count) {
  const float slope = 1 / (high - low);
  for (int i = 0; i < count; i++) {
    const FbPixel from = pixel_load(coarse + 4 * i), to = pixel_load(fine + 4 * i);
    const float fraction = (estimates[i] - low) * slope;
    if (fraction > 0)
      pixel_store(coarse + 4 * i, fraction < 1 ? from + (to - from) * fraction : to);
  }
}

const FbRefineKernels FB_KERNELS(fb_refine_kernels) = {residual, add_peaks, find_above, all_above,
                                                       cross_fade};
