// SPDX-License-Identifier: GPL-3.0-or-later
// What kinds of value a map has, and where.
#pragma once

#include "core/depth/source/source.h"

// All the pixels that have some one value.
typedef struct {
  float share; // of the map
  float top;   // of its top row
  bool ragged; // in specks and slivers, as holes are, rather than in one piece like sky
} FbDepthPatch;

typedef struct {
  FbSize size;
  int count;
  float *surfaces; // the sample, with NaN for holes and background, and FB_ROW_SLACK
  float *sorted;   // `count` of those
  FbDepthPatch zeros, infinities;
  bool zeros_apart; // a gap parts them from the other values, so they are a mark, not a depth
  bool negative;    // values run on below zero
  bool has_marked_background; // 1e10 or 65504
  float far_plane;            // the highest value, if that is a background too; else 0
} FbDepthCensus;

void fb_depth_census_take(const FbDepthSource *source, FbDepthCensus *census);
void fb_depth_census_clear(FbDepthCensus *census);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbDepthCensus, fb_depth_census_clear)

FbDepthPatch fb_depth_patch_of(FbSize size, const float *values, float value);

// NaN outside.
static inline float fb_value_at(FbSize size, const float *values, int x, int y) {
  return x >= 0 && y >= 0 && x < size.width && y < size.height ? values[y * size.width + x] : NAN;
}

// The value that `share` of the surfaces are below. There must be some.
static inline float fb_depth_quantile(const FbDepthCensus *census, double share) {
  return census->sorted[(int)(share * (census->count - 1))];
}
