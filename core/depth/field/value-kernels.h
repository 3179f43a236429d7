// SPDX-License-Identifier: GPL-3.0-or-later
// Rows of depth values. All have FB_ROW_SLACK, which may be overwritten.
#pragma once

#include "core/base/isa.h"
#include "core/depth/field/values.h"

#include <stdint.h>

// Memory gives several rows at once faster than one after another.
enum { FB_ROWS_AT_ONCE = 4 };

// A range in the making, with one of each for every lane of a vector.
typedef struct {
  float low[8], high[8];
  int32_t marks[8];
} FbDepthLanes;

typedef struct {
  // Marks holes and background. True if there may be a hole.
  bool (*sort)(const FbDepthRule *rule, float *values, int count);
  // Takes each `side` columns of unsorted values into a range of their own. `first` starts afresh.
  void (*widen_lanes)(const FbDepthRule *rule, const float *const rows[FB_ROWS_AT_ONCE], int count,
                      int side, bool first, FbDepthLanes *lanes);
  void (*join_lanes)(const FbDepthLanes *lanes, int count, FbDepthRange *ranges);
  void (*to_z)(const FbDepthFormula *formula, float *values, int count);
  // From distance along the ray. The rays' slopes are `across`, and `down` for the whole row.
  void (*to_planar)(float *z, const float *across, float down, int count);
  // Adds up to `rise` to the sums, as the values go from `start` to `width` more. NaN carries over.
  void (*add_ramp)(const float *values, float start, float width, float rise, float *sums,
                   int count);
} FbDepthValueKernels;

FB_DECLARE_KERNELS(FbDepthValueKernels, fb_depth_value_kernels)
