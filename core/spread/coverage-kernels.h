// SPDX-License-Identifier: GPL-3.0-or-later
// Lengths here are pixels as seen at the centre's distance, so that one radius suits depth in any
// unit. Positions count from the middle of the layer.
#pragma once

#include "core/base/isa.h"
#include "core/base/rect.h"

#include <stdint.h>

enum { FB_MAX_NOISE_PIXELS = 500000000 };

typedef struct {
  float axes[3][3]; // from a point in the scene to blotches, or to tiles of the texture
  float amount;
  uint32_t seed;
  float *texture; // in place of the built-in noise, or NULL
  FbSize texture_size;
} FbNoise;

typedef struct {
  float step; // layer pixels across one pixel of the view
  float half_width;
  float center[3]; // on the picture, and its z in scene units
  float focal, radius, fade;
  float sky; // the coverage of the sky
  bool invert, glow;
  FbNoise noise;
} FbCoverageParams;

typedef struct {
  // One row, from pixel `x` of the view. `z` may be NULL, or the same row as `kept`.
  void (*cover)(const FbCoverageParams *params, const float *z, int x, float y, float *kept,
                float *boundary, int count);
} FbCoverageKernels;

FB_DECLARE_KERNELS(FbCoverageKernels, fb_coverage_kernels)
