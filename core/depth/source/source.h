// SPDX-License-Identifier: GPL-3.0-or-later
// A depth picture made out: which part of it is the map, and how its pixels hold their values.
#pragma once

#include "core/depth/source/map.h"
#include "core/filter.h"

// The map's values on an even grid, for analysis.
typedef struct {
  FbSize size;
  float *values;
} FbDepthSample;

typedef struct {
  unsigned serial; // tells sources apart in memo keys
  FbDepthMap map;
  FbDepthSample sample;
  bool side_by_side; // the map is the right half, beside its photo
  bool ruined;       // by conversion to the photo's precision
} FbDepthSource;

// From the depth file or else the depth drawable, by way of the memo.
FbDepthSource *fb_depth_source_get(const FbJob *job, GError **error);
void fb_depth_source_unref(void *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbDepthSource, fb_depth_source_unref)
