// SPDX-License-Identifier: GPL-3.0-or-later
// What the border of a pane does to light.
#pragma once

#include "core/base/isa.h"
#include "core/frost/bevel/border.h"
#include "core/stages/stage.h"

// Where the bevel squeezes the picture, a pixel sees a stretch of it, which is no longer than this
// share of its shift.
#define FB_LONGEST_STRETCH 0.5F

typedef struct {
  float distance;  // of green at the very edge, in pixels of the view
  float steepness; // how fast that falls there, for each pixel further in
  float spectrum;  // how much further blue is shifted, and red less
  bool keep_alpha;
} FbRefraction;

typedef struct {
  float strength;
  float ray_x, ray_y; // the way the light travels
} FbRim;

typedef struct {
  // `rect`, and what its border samples.
  FbRect (*sampled)(const FbRefraction *refraction, FbBorder border, FbRect rect);
  // `tile` starts with its own pixels.
  void (*refract)(const FbRefraction *refraction, FbBorder border, const FbTile *source,
                  const FbTile *tile);
  void (*light_rim)(const FbRim *rim, FbBorder border, const FbTile *tile);
} FbBevelKernels;

FB_DECLARE_KERNELS(FbBevelKernels, fb_bevel_kernels)
