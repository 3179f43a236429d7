// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/pixels/sample-kernels.h"

#include "core/base/simd.h"

// The compiler vectorises these two as they stand.
static void bytes_to_floats(const uint8_t *restrict bytes, float *restrict floats, int samples) {
  for (int i = 0; i < samples; i++)
    floats[i] = (float)bytes[i] / 255;
}

static void shorts_to_floats(const uint16_t *shorts, float *floats, int samples) {
  for (int i = 0; i < samples; i++)
    floats[i] = (float)shorts[i] / 65535;
}

// Stores no more than the `left` samples that the row still has room for.
FB_INLINE void store_shorts(uint16_t *to, FbInts values, int left) {
  const FbShorts narrowed = vec_to_shorts(values);
  if (left >= FB_LANES)
    memcpy(to, &narrowed, sizeof narrowed);
  else
    for (int i = 0; i < left; i++)
      to[i] = (uint16_t)values[i];
}

static void floats_to_shorts(const float *floats, uint16_t *shorts, int samples) {
  for (int i = 0; i < samples; i += FB_LANES)
    store_shorts(shorts + i, vec_truncate(vec_clamp(vec_load(floats + i), 0, 1) * 65535 + 0.5F),
                 samples - i);
}

// babl converts half floats one at a time, which would take longer than any filter. A half's
// exponent and fraction are a float's, further right and with a smaller bias.
enum {
  HALF_SHIFT = 13,
  HALF_REBIAS = (127 - 15) << 23,
  HALF_INFINITY = 0x7c00,
  HALF_SIGN = 0x8000
};
static const float least_normal_half = 0x1p-14F, least_half = 0x1p-24F;

static void halves_to_floats(const uint16_t *halves, float *floats, int samples) {
  for (int i = 0; i < samples; i += FB_LANES) {
    const FbInts half = vec_load_shorts(halves + i), size = half & ~HALF_SIGN;
    const FbVec normal =
        (FbVec)((size << HALF_SHIFT) + HALF_REBIAS + ((size >= HALF_INFINITY) & HALF_REBIAS));
    const FbVec v = vec_select(size < 0x400, vec_from_ints(size) * least_half, normal);
    vec_store(floats + i, (FbVec)((FbBits)v | (FbBits)(half & HALF_SIGN) << 16));
  }
}

// Rounds to the nearest, and ties to even.
static void floats_to_halves(const float *floats, uint16_t *halves, int samples) {
  for (int i = 0; i < samples; i += FB_LANES) {
    const FbVec v = vec_load(floats + i), size = vec_min(vec_abs(v), vec_splat(65536));
    const FbInts bits = (FbInts)size, odd = bits >> HALF_SHIFT & 1;
    const FbInts normal = (bits - HALF_REBIAS + (1 << (HALF_SHIFT - 1)) - 1 + odd) >> HALF_SHIFT;
    const FbInts small = (FbInts)(size + 0.5F) - (FbInts)vec_splat(0.5F); // steps of least_half
    const FbInts half = (FbInts)vec_select(size < least_normal_half, (FbVec)small, (FbVec)normal);
    const FbInts not_a_number = ~(vec_abs(v) >= 0) & 0x200;
    store_shorts(halves + i, half | not_a_number | ((FbInts)v >> 16 & HALF_SIGN), samples - i);
  }
}

const FbSampleKernels FB_KERNELS(fb_sample_kernels) = {
    bytes_to_floats, shorts_to_floats, floats_to_shorts, halves_to_floats, floats_to_halves};
