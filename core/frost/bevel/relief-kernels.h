// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/base/rect.h"

#include <stdint.h>

// Rows have a vector to spare.
typedef struct {
  // Lowers each of `squares`, which are the points of `rect`, to the square of its distance from
  // the segment.
  void (*approach)(const float from[2], const float to[2], FbRect rect, float *squares, int stride);
  void (*signed_roots)(const uint8_t *positive, float *squares, int count);
  // Each value becomes the 1-2-1 mean of itself and the next two, `step` apart.
  void (*soften)(float *values, int step, int count);
} FbReliefKernels;

FB_DECLARE_KERNELS(FbReliefKernels, fb_relief_kernels)
