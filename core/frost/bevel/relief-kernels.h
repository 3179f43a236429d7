// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/base/rect.h"
#include "core/frost/bevel/border.h"

#include <stdint.h>

enum {
  FB_RELIEF_BLOCK = 64,                 // cells across a block of stored distances
  FB_RELIEF_SIDE = FB_RELIEF_BLOCK + 3, // its points, with those around it that slopes need
  FB_RELIEF_UNIT = 1024,                // stored steps in one cell
};

// Where a row of pixels lies in a block.
typedef struct {
  const int16_t *points; // the row of the lattice above it
  float down;            // the share of the way to the next
  const int32_t *left;   // for each pixel of whole runs, the point before it
  const float *across;
  float width; // of the border, in cells
} FbReliefRow;

// Rows have a vector to spare.
typedef struct {
  // Lowers each of `squares`, which are the points of `rect`, to the square of its distance from
  // the segment.
  void (*approach)(const float from[2], const float to[2], FbRect rect, float *squares, int stride);
  void (*signed_roots)(const uint8_t *positive, float *squares, int count);
  // Each value becomes the 1-2-1 mean of itself and the next two, `step` apart.
  void (*soften)(float *values, int step, int count);
  // Adds the runs of `pixels` that touch the border.
  void (*find_border)(const FbReliefRow *row, FbRect pixels, FbBorder *border);
} FbReliefKernels;

FB_DECLARE_KERNELS(FbReliefKernels, fb_relief_kernels)
