// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/stages/stage.h"

enum { FB_DENSE_REACH = 6 };

typedef struct {
  int reach;                                             // from 1 to FB_DENSE_REACH
  float weights[FB_DENSE_REACH + 1][FB_DENSE_REACH + 1]; // by distance down, then across
} FbDenseKernel;

typedef struct {
  // `around` is `result` grown by the reach.
  void (*convolve)(const FbDenseKernel *kernel, const FbTile *around, const FbTile *result);
} FbDenseKernels;

FB_DECLARE_KERNELS(FbDenseKernels, fb_dense_kernels)
