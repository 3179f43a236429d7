// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/exact/pack-kernels.h"

#include "core/base/rect.h"
#include "core/base/simd.h"

#if FB_LANES == 8
#define COLORS_ALONE 0, 1, 2, 4, 5, 6, 7, 7
#define COLORS_THEN_ALPHA 0, 1, 2, 11, 3, 4, 5, 15
#define GREY_AND_ALPHA 0, 3, 4, 7, 4, 5, 6, 7
#define GREY_ALONE 0, 4, 2, 3, 4, 5, 6, 7
#else
#define COLORS_ALONE 0, 1, 2, 3
#define COLORS_THEN_ALPHA 0, 1, 2, 7
#define GREY_AND_ALPHA 0, 3, 2, 3
#define GREY_ALONE 0, 1, 2, 3
#endif

FB_INLINE int pack_to(int channels, const float *row, float *packed, int count) {
  FbInts differs = {0};
  for (int i = 0; i < count; i += FB_VEC_PIXELS) {
    const FbVec v = vec_load(row + 4 * i);
    differs |= v != __builtin_shufflevector(v, vec_splat(1), FB_SHUFFLE_PIXELS(0, 0, 0, FB_LANES));
    vec_store(packed + channels * i, channels == 3   ? __builtin_shufflevector(v, v, COLORS_ALONE)
                                     : channels == 2 ? __builtin_shufflevector(v, v, GREY_AND_ALPHA)
                                                     : __builtin_shufflevector(v, v, GREY_ALONE));
  }
  const bool color = channels == 3 || vec_any(differs & ~FB_ALPHA_LANES);
  const bool alpha = channels == 2 || vec_any(differs & FB_ALPHA_LANES);
  return (color ? 3 : 1) + alpha;
}

static int pack(float *row, float *packed, int count, int channels) {
  pixel_store(row + 4 * count, (FbPixel){1, 1, 1, 1}); // the rest of the last vector
  switch (channels) {
  case 1: return pack_to(1, row, packed, count);
  case 2: return pack_to(2, row, packed, count);
  default: return pack_to(3, row, packed, count);
  }
}

static void unpack(float *row, int count, int channels, float alpha) {
  if (channels == 3) {
    for (int i = fb_round_up(count, FB_VEC_PIXELS); (i -= FB_VEC_PIXELS) >= 0;)
      vec_store(row + 4 * i, __builtin_shufflevector(vec_load(row + 3 * i), vec_splat(alpha),
                                                     COLORS_THEN_ALPHA));
    return;
  }
  for (int i = count - 1; i >= 0; i--) {
    const float grey = row[channels * i];
    pixel_store(row + 4 * i, (FbPixel){grey, grey, grey, channels == 2 ? row[2 * i + 1] : alpha});
  }
}

const FbPackKernels FB_KERNELS(fb_pack_kernels) = {pack, unpack};
