// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/pack-kernels.h"

#include "core/base/simd.h"

static int channels_needed(float *row, int count, int at_least) {
  FbInts differs = {0};
  for (int i = 4 * count; i % FB_LANES; i++)
    row[i] = 1;
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec v = vec_load(row + i);
    differs |= v != __builtin_shufflevector(v, vec_splat(1), FB_SHUFFLE_PIXELS(0, 0, 0, FB_LANES));
  }
  const bool color = at_least > 2 || vec_any(differs & ~FB_ALPHA_LANES);
  const bool alpha = at_least == 2 || vec_any(differs & FB_ALPHA_LANES);
  return (color ? 3 : 1) + alpha;
}

static int pack(float *row, int count, int channels) {
  const int needed = channels_needed(row, count, channels);
  if (needed == 3 && channels == 3)
    for (int i = 0; i < count; i++)
      pixel_store(row + 3 * i, pixel_load(row + 4 * i));
  else if (needed == channels)
    for (int i = 0; i < count; i++) {
      row[channels * i] = row[4 * i];
      row[channels * i + 1] = row[4 * i + 3]; // the next grey overwrites an alpha that is unwanted
    }
  return needed;
}

static void unpack(float *row, int count, int channels, float alpha) {
  const FbPixel opaque = {alpha, alpha, alpha, alpha};
  for (int i = count - 1; i >= 0; i--) {
    const FbPixel v = pixel_load(row + channels * i);
    if (channels == 3)
      pixel_store(row + 4 * i, __builtin_shufflevector(v, opaque, 0, 1, 2, 7));
    else
      pixel_store(row + 4 * i, (FbPixel){v[0], v[0], v[0], channels == 2 ? v[1] : alpha});
  }
}

const FbPackKernels FB_KERNELS(fb_pack_kernels) = {pack, unpack};
