// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"

#include <stddef.h>

// One result is the weighted sum of `count` neighbours, from `first` on.
typedef struct {
  int first, count;
  const float *weights;
} FbFootprint;

// Counts are in pixels.
typedef struct {
  // Adds weighted rows to `sum`, which `fresh` says to clear first.
  void (*add_rows)(const float *rows, ptrdiff_t stride, const float *weights, int n_rows,
                   bool fresh, float *sum, int count);
  // Takes `taps` weights of every footprint, whatever its own count.
  void (*reduce_row)(const float *row, const FbFootprint *footprints, int taps, float *result,
                     int count);
  // Makes opaque the pixels whose alpha misses 1 only by rounding.
  void (*round_to_opaque)(float *rgba, int count);
  // Each result lies `shares[i]` of the way from pixel `left[i]` to the next.
  void (*stretch_row)(const float *row, const int *left, const float *shares, float *result,
                      int count);
  void (*mix_rows)(const float *from, const float *to, float share, float *result, int count);
  // To straight alpha, which `opaque` sets to 1. Pixels without weight become all zeros, and the
  // result says whether there were any.
  bool (*unpremultiply)(float *rgba, int count, bool opaque);
} FbResampleKernels;

FB_DECLARE_KERNELS(FbResampleKernels, fb_resample_kernels)
