// SPDX-License-Identifier: GPL-3.0-or-later
// A map's shape, whatever its encoding.
#pragma once

#include "core/depth/auto/census.h"

typedef struct {
  FbSize size;
  float *heights; // 0 to 1, or NaN
} FbRelief;

// The caller frees `heights`.
FbRelief fb_relief_new(const FbDepthCensus *census);

static inline float fb_height_at(const FbRelief *relief, int x, int y) {
  return fb_value_at(relief->size, relief->heights, x, y);
}
