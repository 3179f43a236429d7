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

// The slope of sRGB's curve towards linear light, from the root of that light. The parabola is
// through its values at white and at a 30th of white, and is within 15% of it everywhere.
FB_INLINE FbVec srgb_slope(FbVec root) {
  return vec_max(root * (1.57F + 0.705F * root), vec_splat(1 / 12.92F));
}

// It takes two short loops, because the processor cannot overlap the turns of one long one.
static void add_photo_grain(const FbPhotoGrain *grain, const FbGrainPixel *noise, const float *coc,
                            float *rgba, int count) {
  const float grains = grain->grains, own_pixel = grain->own_pixel;
  const bool perceptual = grain->perceptual;
  float changes[3][FB_GRAIN_SQUARE]; // at a level of 1
  int32_t steps[FB_GRAIN_SQUARE];
  unsigned blurred = 0; // a bit for each vector
  for (int i = 0; i < count; i += FB_LANES) {
    // The mean of n grains keeps 1/n of their variance, and the rest is to be given back.
    const FbVec c = vec_load(coc + i), others = c * c * grains - own_pixel;
    const FbInts lacking = (others > 0) & ((FbInts){FB_LANE_NUMBERS} < count - i);
    if (!vec_any(lacking))
      continue;
    blurred |= 1U << i / FB_LANES;
    const FbVec lost = vec_sqrt(others / (others + 1));
    FbBits bytes;
    memcpy(&bytes, noise + i, sizeof bytes);
    FbVec channels[4], tone = {0};
    block_load(rgba + 4 * i, channels);
    FB_UNROLL
    for (int k = 0; k < 3; k++) {
      const FbVec light = vec_clamp(channels[k], 0, 1), root = vec_sqrt(light);
      const FbVec change = vec_from_ints((FbInts)(bytes << (24 - 8 * k)) >> 24) * lost;
      vec_store(changes[k] + i,
                vec_where(lacking, perceptual ? change : change * srgb_slope(root)));
      tone += perceptual ? light : root;
    }
    const FbInts step = vec_truncate(tone * (FB_GRAIN_STEPS / 3.0F) + 0.5F);
    memcpy(steps + i, &step, sizeof step);
  }
  for (; blurred; blurred &= blurred - 1) {
    const int i = FB_LANES * __builtin_ctz(blurred);
    const FbVec level = vec_interpolate(grain->levels, steps + i, vec_splat(0));
    FbVec pixels[4] = {vec_load(changes[0] + i) * level, vec_load(changes[1] + i) * level,
                       vec_load(changes[2] + i) * level};
    vec_transpose(pixels);
    EACH_VECTOR (k) {
      float halves[FB_LANES], *at = rgba + 4 * (i + k);
      vec_store(halves, pixels[k]);
      for (int half = 0; half < FB_VEC_PIXELS; half++)
        pixel_store(at + 16 * half, pixel_load(at + 16 * half) + pixel_load(halves + 4 * half));
    }
  }
}

const FbLensKernels FB_KERNELS(fb_lens_kernels) = {mark_clipped, add_photo_grain};
