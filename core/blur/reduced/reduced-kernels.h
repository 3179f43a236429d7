// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"

typedef struct {
  int first, count;
} FbStretch;

// Counts are in pixels.
typedef struct {
  // Replaces each cell by its distance from pixel `middles[i]` of `row`, as opaque grey.
  void (*lost_detail)(const float *row, const int *middles, float *cells, int count);
  // From the first grey above `limit` to the last.
  FbStretch (*find_above)(const float *greys, float limit, int count);
  bool (*all_above)(const float *greys, float limit, int count);
  // Moves exactly `count` pixels of `coarse` to `fine`, as their doubt goes from `low` to `high`.
  // Outside that range, the one that has no share may hold anything.
  void (*blend)(const float *fine, const float *doubts, float low, float high, float *coarse,
                int count);
} FbReducedKernels;

FB_DECLARE_KERNELS(FbReducedKernels, fb_reduced_kernels)
