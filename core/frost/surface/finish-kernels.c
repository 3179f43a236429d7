// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/surface/finish-kernels.h"

#include "core/frost/surface/chance.h"

static void tone(const FbTone *tone, float *rgba, int count) {
  const FbVec luminance = vec_pixel(tone->luminance), saturation = vec_splat(tone->saturation);
  const FbVec gain = vec_pixel(tone->gain), lift = vec_pixel(tone->lift);
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec v = vec_load(rgba + i);
    const FbVec rich = vec_lerp(vec_pixel_sum(v * luminance), v, saturation);
    const FbVec color = vec_max(rich, vec_min(v, vec_splat(0))); // no new negative light
    vec_store(rgba + i, vec_select(FB_ALPHA_LANES, v, color * gain + lift));
  }
}

// Noise is added to the square root of the light, where the eye finds it as strong in the shadows
// as in the highlights. It dies away toward black and white, where clipping would tilt its mean.
FB_INLINE FbVec grainy(FbVec v, FbVec noise) {
  const FbVec root = vec_sqrt(vec_max(v, vec_splat(0)));
  const FbVec shift = noise * vec_clamp(vec_min(root, 1 - root) * 8, 0, 1);
  return vec_select(FB_ALPHA_LANES, v, v + shift * (2 * vec_min(root, vec_splat(1)) + shift));
}

static void grain(float amount, uint32_t seed, FbRect row, float *rgba) {
  for (int x = 0; x < row.width; x += FB_LANES) {
    const VecPair pair = random_pair(
        point_number((FbInts){FB_LANE_NUMBERS} + (row.x + x), (FbInts){0} + row.y, seed));
    float noise[FB_LANES];
    vec_store(noise, (pair.x + pair.y) * (amount / 2));
    FB_UNROLL
    for (int k = 0; k < FB_LANES; k += FB_VEC_PIXELS) {
      float *at = rgba + 4 * (x + k);
      vec_store(at, grainy(vec_load(at), vec_per_pixel(noise + k)));
    }
  }
}

// Steps of the plastic number's inverse powers spread thresholds evenly over any small patch.
static void dither(const FbDither *dither, FbRect row, float *rgba) {
  const uint32_t step_x = 0xc13fa9a9U, step_y = 0x91e10da5U;
  const float span = 0.94F; // of a level: the rest is room for the error of the encoder's table
  const FbInts channel = (FbInts){FB_EACH_PIXEL(0, 1, 2, 0)} * FB_DITHER_STEPS;
  FbBits phase = (FbBits)((FbInts){FB_LANE_NUMBERS} / 4 + row.x) * step_x +
                 ((uint32_t)row.y * step_y + dither->seed * 0x9e3779b9U);
  for (int i = 0; i < 4 * row.width; i += FB_LANES, phase += FB_VEC_PIXELS * step_x) {
    const FbVec v = vec_load(rgba + i);
    const FbInts step = vec_truncate(vec_sqrt(vec_clamp(v, 0, 1)) * (FB_DITHER_STEPS - 1));
    const FbVec level = vec_select(FB_ALPHA_LANES, vec_splat(1.0F / 255),
                                   vec_gather((const float *)dither->levels, channel + step));
    vec_store(rgba + i, v + level * vec_from_ints((FbInts)phase) * (span * 0x1p-32F));
  }
}

const FbFinishKernels FB_KERNELS(fb_finish_kernels) = {tone, grain, dither};
