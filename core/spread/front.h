// SPDX-License-Identifier: GPL-3.0-or-later
// The edge of the color, as the kernels see it. Lengths are pixels as seen at the center's
// distance, so that one radius suits depth in any unit. Positions count from the layer's middle.
#pragma once

#include "core/spread/noise.h"

// Nothing but sky counts as more than this many times as far as the center.
#define FB_DEEPEST 1e9F

typedef struct {
  float step; // layer pixels across one pixel of the view
  float half_width;
  float center[3]; // on the picture, and its z in scene units
  float focal, radius, fade;
  float sky; // the coverage of the sky
  bool invert, glow;
  FbNoise noise;
} FbFront;

// Where a pixel of the view has its middle.
static inline double fb_front_x(FbView view, double column) {
  return (column + 0.5) * fb_view_step_x(view) - view.layer.width / 2.0;
}

static inline double fb_front_y(FbView view, double row) {
  return (row + 0.5) * fb_view_step_y(view) - view.layer.height / 2.0;
}
