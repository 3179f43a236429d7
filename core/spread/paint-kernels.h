// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"

typedef struct {
  float luminance[4];
  float intensity;
  // At its strongest, the boundary multiplies a colour by 1 + gain, and adds light.
  bool has_boundary;
  float gain[4], light[4];
} FbPaint;

typedef struct {
  void (*paint)(const FbPaint *paint, const float *kept, const float *boundary, float *rgba,
                int count);
  // The same, where nothing is kept and there is no boundary.
  void (*drain)(const FbPaint *paint, float *rgba, int count);
  // Single values to opaque pixels.
  void (*grey)(const float *values, float *rgba, int count);
  // In place, from z to 0 to 1.
  void (*nearness)(float *z, float nearest, float farthest, int count);
} FbPaintKernels;

FB_DECLARE_KERNELS(FbPaintKernels, fb_paint_kernels)
