// SPDX-License-Identifier: GPL-3.0-or-later
// Reading between the pixels of a premultiplied tile.
#pragma once

#include "core/base/simd.h"

#define FB_WEIGHTLESS 1e-12F

// `at` is the upper left of four pixels, and the shares are of the way to the others.
FB_INLINE FbPixel pixel_between(const float *at, ptrdiff_t stride, float across, float down) {
  const FbPixel a = pixel_load(at), b = pixel_load(at + stride);
  const FbPixel upper = a + (pixel_load(at + 4) - a) * across;
  const FbPixel lower = b + (pixel_load(at + stride + 4) - b) * across;
  return upper + (lower - upper) * down;
}

// Replaces a straight pixel with the mean of `count` samples, or only its alpha if they have no
// weight.
FB_INLINE void pixel_settle(float *rgba, FbPixel sum, int count, bool keep_alpha) {
  const float alpha = keep_alpha ? rgba[3] : sum[3] / (float)count;
  FbPixel pixel = sum[3] > FB_WEIGHTLESS ? sum / sum[3] : pixel_load(rgba);
  pixel[3] = alpha;
  pixel_store(rgba, pixel);
}
