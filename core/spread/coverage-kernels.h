// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/spread/front.h"

typedef struct {
  // One row, from pixel `x` of the view. `z` may be NULL, or the same row as `kept`.
  void (*cover)(const FbFront *front, const float *z, int x, float y, float *kept, float *boundary,
                int count);
  // One row of an even zone.
  void (*level)(float value, float *kept, float *boundary, int count);
} FbCoverageKernels;

FB_DECLARE_KERNELS(FbCoverageKernels, fb_coverage_kernels)
