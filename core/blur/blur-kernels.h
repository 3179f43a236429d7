// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/blur/sweep.h"

typedef struct {
  // Adds to `sums` what each of `rows` gives in its first `n_steps` steps.
  void (*sweep)(const FbSweep *sweep, const FbTile *rows, const int *n_steps, const FbTile *sums);
  void (*sharpen)(const float *soft, ptrdiff_t stride, float across, float down, float *result,
                  int count);
} FbBlurKernels;

FB_DECLARE_KERNELS(FbBlurKernels, fb_blur_kernels)
