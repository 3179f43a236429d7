// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"

// Changes a row of pixels by the red values of another.
typedef void (*FbWeighRow)(float *rgba, const float *weights, int count);

typedef struct {
  FbWeighRow multiply, multiply_alpha;
  FbWeighRow divide; // gives zeros where there is no weight
  // Is every pixel opaque, and of a size that can be added up?
  bool (*is_solid)(const float *rgba, int count);
} FbWeighKernels;

FB_DECLARE_KERNELS(FbWeighKernels, fb_weigh_kernels)
