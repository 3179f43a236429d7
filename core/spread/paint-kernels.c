// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/paint-kernels.h"

#include "core/base/block.h"

FB_INLINE FbVec grey_of(const FbPaint *p, const FbVec channels[4]) {
  return channels[0] * p->luminance[0] + channels[1] * p->luminance[1] +
         channels[2] * p->luminance[2];
}

FB_INLINE void paint_row(const FbPaint p, bool has_boundary, const float *kept,
                         const float *boundary, float *rgba, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec pixels[4];
    block_load(rgba + 4 * i, pixels);
    const FbVec drained = 1 - vec_load(kept + i);
    const FbVec strength = has_boundary ? vec_load(boundary + i) : vec_splat(0);
    const FbInts untouched = (drained == 0) & (strength == 0);
    const FbVec grey = grey_of(&p, pixels);
    FB_UNROLL
    for (int c = 0; c < 3; c++) {
      FbVec change = (grey - pixels[c]) * drained;
      if (has_boundary)
        change += ((pixels[c] + change) * p.gain[c] + p.light[c]) * strength;
      // Masking, rather than adding nothing, lets infinite values through.
      pixels[c] += vec_where(~untouched, change) * p.intensity;
    }
    block_store(rgba + 4 * i, pixels);
  }
}

static void paint(const FbPaint *params, const float *kept, const float *boundary, float *rgba,
                  int count) {
  if (params->has_boundary)
    paint_row(*params, true, kept, boundary, rgba, count);
  else
    paint_row(*params, false, kept, boundary, rgba, count);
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
    const FbVec grey = grey_of(&p, channels);
    const FbVec greys[4] = {
        FB_SHUFFLE_TWO(grey, grey, 0, 0, 0, 0), FB_SHUFFLE_TWO(grey, grey, 1, 1, 1, 1),
        FB_SHUFFLE_TWO(grey, grey, 2, 2, 2, 2), FB_SHUFFLE_TWO(grey, grey, 3, 3, 3, 3)};
    FB_UNROLL
    for (int k = 0; k < 4; k++)
      vec_store(rgba + k * FB_LANES,
                pixels[k] + vec_where(~FB_ALPHA_LANES, greys[k] - pixels[k]) * p.intensity);
  }
}

static void grey(const float *values, float *rgba, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec v = vec_load(values + i);
    block_store(rgba + 4 * i, (FbVec[]){v, v, v, vec_splat(1)});
  }
}

static void nearness(float *z, float nearest, float farthest, int count) {
  const float low = 1 / farthest, range = 1 / nearest - low;
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(z + i, vec_clamp((1 / vec_load(z + i) - low) / range, 0, 1));
}

const FbPaintKernels FB_KERNELS(fb_paint_kernels) = {paint, drain, grey, nearness};
