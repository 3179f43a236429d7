// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/paint-kernels.h"

#include "core/base/simd.h"

FB_INLINE void paint_row(const FbPaint p, bool has_boundary, const float *kept,
                         const float *boundary, float *rgba, int count) {
  for (int i = 0; i < count; i += FB_VEC_PIXELS) {
    const FbVec source = vec_load(rgba + 4 * i), drained = 1 - vec_per_pixel(kept + i);
    FbVec change = (vec_pixel_sum(source * vec_pixel(p.luminance)) - source) * drained;
    FbInts untouched = drained == 0;
    if (has_boundary) {
      const FbVec strength = vec_per_pixel(boundary + i);
      change += ((source + change) * vec_pixel(p.gain) + vec_pixel(p.light)) * strength;
      untouched &= strength == 0;
    }
    // Selecting, rather than adding nothing, lets infinite values through.
    vec_store(rgba + 4 * i,
              vec_select(FB_ALPHA_LANES | untouched, source, source + change * p.intensity));
  }
}

static void paint(const FbPaint *params, const float *kept, const float *boundary, float *rgba,
                  int count) {
  if (params->has_boundary)
    paint_row(*params, true, kept, boundary, rgba, count);
  else
    paint_row(*params, false, kept, boundary, rgba, count);
}

static void grey(const float *values, float *rgba, int count) {
  for (int i = 0; i < count; i += FB_VEC_PIXELS)
    vec_store(rgba + 4 * i, vec_select(FB_ALPHA_LANES, vec_splat(1), vec_per_pixel(values + i)));
}

static void nearness(float *z, float nearest, float farthest, int count) {
  const float low = 1 / farthest, range = 1 / nearest - low;
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(z + i, vec_clamp((1 / vec_load(z + i) - low) / range, 0, 1));
}

const FbPaintKernels FB_KERNELS(fb_paint_kernels) = {paint, grey, nearness};
