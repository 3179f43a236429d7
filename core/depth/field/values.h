// SPDX-License-Identifier: GPL-3.0-or-later
// What stored values stand for: which are holes or sky, and the distance of the rest.
#pragma once

#include <math.h>
#include <stdbool.h>

// What renderers write for the background: Blender 1e10, or as much as a half float holds.
#define FB_BEYOND_ANY_SCENE 1e9F
#define FB_LARGEST_HALF 65504.0F

// Once sorted, a hole is NaN and a renderer's background is this, which sums can still hold.
#define FB_DEPTH_BACKGROUND 1e30F

typedef struct {
  float lowest, highest; // anything outside is a hole
  float background_from; // this and above is background
  float background_also; // and so is exactly this; NAN for none
  float sky_up_to;       // sky too, but keeps its value, as the far end of a disparity
} FbDepthRule;

typedef struct {
  float low, high; // of the surfaces; low > high if there are none
  bool holes, sky;
} FbDepthRange;

#define FB_NO_DEPTH_RANGE ((FbDepthRange){INFINITY, -INFINITY})

static inline FbDepthRange fb_depth_range_union(FbDepthRange a, FbDepthRange b) {
  return (FbDepthRange){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high,
                        a.holes || b.holes, a.sky || b.sky};
}

// z is `numerator` ÷ y, or y if that is 0, where y = clamp((v − origin) · gain, …) + offset.
typedef struct {
  float origin, gain, least, most, offset;
  float numerator;
  float sky_up_to;
} FbDepthFormula;
