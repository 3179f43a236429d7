// SPDX-License-Identifier: GPL-3.0-or-later
// Rows of stored values. All have FB_ROW_SLACK, which may be overwritten.
#pragma once

#include "core/base/isa.h"
#include "core/pixels/format.h"

typedef struct {
  // The first channel of 8 or 16-bit pixels, or NaN where they are transparent.
  void (*read_whole)(const FbFormat *format, const uint8_t *native, float *values, int count);
  // From 0 to 1, to whole numbers up to `white`.
  void (*to_whole)(float *values, int count, float white);
  void (*drop_transparent)(float *values, const float *alpha, int count);
} FbDepthMapKernels;

FB_DECLARE_KERNELS(FbDepthMapKernels, fb_depth_map_kernels)
