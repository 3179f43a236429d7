// SPDX-License-Identifier: GPL-3.0-or-later
// Up to about white, the curve's power is a polynomial in a root of the value, which is quicker
// than a table. Both are Chebyshev fits, within 0.0000005. Only far brighter values need the table.
#include "core/frost/light-kernels.h"

#include "core/base/simd.h"
#include "core/pixels/codec-kernels.h"

FB_INLINE FbVec polynomial(const float terms[8], FbVec x) {
  FbVec sum = vec_splat(terms[0]);
  FB_UNROLL
  for (int i = 1; i < 8; i++)
    sum = sum * x + terms[i];
  return sum;
}

FB_INLINE FbVec encoded(FbVec linear) {
  // 1.055 · s^(5/3) - 0.055
  static const float terms[8] = {-0.067731473F, 0.357855183F, -0.831890917F, 1.1447478F,
                                 -1.11989715F,  1.4499464F,   0.125554994F,  -0.0585850008F};
  return vec_select(linear > 0.0031308F, polynomial(terms, vec_sqrt(vec_sqrt(linear))),
                    linear * 12.92F);
}

FB_INLINE FbVec decoded(FbVec value) {
  // s^(4/5)
  static const float terms[8] = {0.124973038F, -0.675882087F, 1.59263675F, -2.16098307F,
                                 1.90378355F,  -1.23705836F,  1.42402792F, 0.0285024103F};
  const FbVec base = (value + 0.055F) * (1 / 1.055F);
  // Brightening takes many values past white. A quarter of those is within the fit.
  const FbInts bright = base > 1.001F;
  const FbVec root = vec_sqrt(base) * vec_select(bright, vec_splat(0.5F), vec_splat(1));
  const FbVec factor = base * base * vec_select(bright, vec_splat(1.74110113F), vec_splat(1));
  return vec_select(value > 0.04045F, factor * polynomial(terms, root), value * (1 / 12.92F));
}

// Negative values mirror positive ones.
FB_INLINE void along(FbVec (*curve)(FbVec), float most, const FbCurveTable *table, float *rgba,
                     int count) {
  for (float *at = rgba; at < rgba + 4 * count; at += FB_LANES) {
    const FbVec v = vec_load(at), size = vec_abs(v);
    const FbInts near = (size <= most) & ~FB_ALPHA_LANES;
    if (vec_any(~(near | FB_ALPHA_LANES)))
      fb_codec_kernels()->apply_curves(table, at, FB_VEC_PIXELS);
    const FbInts mapped = (FbInts)curve(size) | ((FbInts)v & INT32_MIN);
    vec_store(at, vec_select(near, (FbVec)mapped, vec_load(at)));
  }
}

static void to_perceptual(const FbCurves *srgb, float *rgba, int count) {
  along(encoded, 1.001F, &srgb->from_linear, rgba, count);
}

static void to_linear(const FbCurves *srgb, float *rgba, int count) {
  along(decoded, 4, &srgb->to_linear, rgba, count);
}

const FbLightKernels FB_KERNELS(fb_light_kernels) = {to_perceptual, to_linear};
