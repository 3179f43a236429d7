// SPDX-License-Identifier: GPL-3.0-or-later
// Rows of depth values. All have FB_ROW_SLACK, which may be overwritten.
#pragma once

#include "core/base/isa.h"
#include "core/depth/field/values.h"

typedef struct {
  void (*to_whole)(float *values, int count, float white);
  void (*drop_transparent)(float *values, const float *alpha, int count);
  // Marks holes and background. True if there may be a hole.
  bool (*sort)(const FbDepthRule *rule, float *values, int count);
  void (*widen_range)(const FbDepthRule *rule, const float *sorted, int count, FbDepthRange *range);
  void (*to_z)(const FbDepthFormula *formula, float *values, int count);
  // From distance along the ray. The rays' slopes are `across`, and `down` for the whole row.
  void (*to_planar)(float *z, const float *across, float down, int count);
} FbDepthValueKernels;

FB_DECLARE_KERNELS(FbDepthValueKernels, fb_depth_value_kernels)
