// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/lens/private.h"

#include "core/base/simd.h"

static void mark_clipped(const float *rgba, uint8_t *bits, int count) {
  for (int i = 0; i < count; i += 8) {
    unsigned byte = 0;
    for (int first = 0; first < 8; first += FB_LANES) {
      const VecChannels v = block_channels(rgba + 4 * (i + first));
      const FbInts clipped = (v.r >= FB_CLIPPED) | (v.g >= FB_CLIPPED) | (v.b >= FB_CLIPPED);
      if (vec_any(clipped))
        for (int k = 0; k < FB_LANES; k++)
          byte |= (unsigned)(clipped[k] & 1) << (first + k);
    }
    bits[i / 8] = (uint8_t)(byte & ((1U << MIN(count - i, 8)) - 1));
  }
}

// The slope of sRGB's curve towards linear light. The parabola is through its values at white and
// at a 30th of white, and is within 15% of it everywhere.
FB_INLINE FbVec srgb_slope(FbVec linear) {
  const FbVec root = vec_sqrt(vec_clamp(linear, 0, 1));
  return vec_max(root * (1.57F + 0.705F * root), vec_splat(1 / 12.92F));
}

static void add_photo_grain(const FbPhotoGrain *grain, const float *noise, const float *coc,
                            float *rgba, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    // The mean of n grains keeps 1/n of their variance, and the rest is to be given back.
    const FbVec c = vec_load(coc + i);
    const FbVec others = vec_max(c * c * grain->grains - grain->own_pixel, vec_splat(0));
    if (!vec_any(others > 0))
      continue;
    const VecChannels v = block_channels(rgba + 4 * i);
    const FbVec gray = vec_clamp((v.r + v.g + v.b) * (1 / 3.0F), 0, 1);
    const FbVec tone = grain->perceptual ? gray : vec_sqrt(gray);
    const FbVec level = vec_gather(grain->levels, vec_truncate(tone * FB_GRAIN_STEPS + 0.5F));
    const FbVec strength = level * vec_sqrt(others / (others + 1));
    EACH_VECTOR (k) {
      const int at = 4 * i + k * FB_LANES;
      const FbVec pixels = vec_load(rgba + at);
      const FbVec change = vec_load(noise + at) * block_spread(strength, k);
      vec_store(rgba + at, pixels + (grain->perceptual ? change : change * srgb_slope(pixels)));
    }
  }
}

const FbLensKernels FB_KERNELS(fb_lens_kernels) = {mark_clipped, add_photo_grain};
