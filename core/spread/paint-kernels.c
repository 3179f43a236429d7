// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/private.h"

#include "core/base/simd.h"

FB_INLINE FbVec gray_of(const FbPaint *p, const FbVec channels[4]) {
  return channels[0] * p->luminance[0] + channels[1] * p->luminance[1] +
         channels[2] * p->luminance[2];
}

FB_INLINE void paint_row(const FbPaint p, bool has_boundary, const float *coverage, float *rgba,
                         int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec pixels[4];
    block_load(rgba + 4 * i, pixels);
    const FbVec t = vec_load(coverage + i), drained = 1 - vec_abs(t);
    const FbInts in_band = (t > 0) & (t < 1), untouched = drained == 0;
    const FbVec gray = gray_of(&p, pixels);
    FB_UNROLL
    for (int c = 0; c < 3; c++) {
      FbVec change = (gray - pixels[c]) * drained;
      if (has_boundary)
        change += vec_where(in_band, (pixels[c] + change) * p.gain[c]);
      // Masking, rather than adding nothing, lets infinite values through.
      pixels[c] += vec_where(~untouched, change) * p.intensity;
    }
    block_store(rgba + 4 * i, pixels);
  }
}

static void paint(const FbPaint *params, const float *coverage, float *rgba, int count) {
  if (params->has_boundary)
    paint_row(*params, true, coverage, rgba, count);
  else
    paint_row(*params, false, coverage, rgba, count);
}

// To the last bit what paint() gives, but the pixels need not be put together again.
static void drain(const FbPaint *params, float *rgba, int count) {
  const FbPaint p = *params;
  for (int i = 0; i < count; i += FB_LANES, rgba += 4 * FB_LANES) {
    FbVec pixels[4], channels[4];
    FB_UNROLL
    for (int k = 0; k < 4; k++)
      channels[k] = pixels[k] = vec_load(rgba + k * FB_LANES);
    vec_transpose(channels);
    const FbVec gray = gray_of(&p, channels);
    const FbVec grays[4] = {
        FB_SHUFFLE_TWO(gray, gray, 0, 0, 0, 0), FB_SHUFFLE_TWO(gray, gray, 1, 1, 1, 1),
        FB_SHUFFLE_TWO(gray, gray, 2, 2, 2, 2), FB_SHUFFLE_TWO(gray, gray, 3, 3, 3, 3)};
    FB_UNROLL
    for (int k = 0; k < 4; k++)
      vec_store(rgba + k * FB_LANES,
                pixels[k] + vec_where(~FB_ALPHA_LANES, grays[k] - pixels[k]) * p.intensity);
  }
}

static void uncovered(float *coverage, const float *z, float focus, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec coc = vec_clamp(1 - vec_abs(vec_load(coverage + i)), 0, 1);
    vec_store(coverage + i, z ? vec_select(vec_load(z + i) < focus, -coc, coc) : coc);
  }
}

const FbPaintKernels FB_KERNELS(fb_paint_kernels) = {paint, drain, uncovered};
