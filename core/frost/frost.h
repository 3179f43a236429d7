// SPDX-License-Identifier: GPL-3.0-or-later
// Frosted Glass.
#pragma once

#include "core/blur/blur.h"
#include "core/depth/depth.h"
#include "core/lens/lens.h"

extern const FbFilter fb_frosted_glass;

typedef enum { FB_VARY_NONE, FB_VARY_GRADIENT, FB_VARY_MAP, FB_VARY_DEPTH } FbVaryMode;

// What gives each pixel its circle of confusion. Positions are in % of the width and the height.
typedef struct {
  FbVaryMode mode;
  double start_x, start_y; // the gradient is sharp up to here
  double end_x, end_y;     // and has the full radius from here on
  double focus_x, focus_y; // the surface here is sharp
  double focus_range;      // and so is this % of the way to the depth furthest out of focus
} FbVarySettings;

typedef enum { FB_SAMPLE_ALL, FB_SAMPLE_SELECTION } FbSample;
typedef enum { FB_LIGHT_LINEAR, FB_LIGHT_PERCEPTUAL } FbLight;

typedef struct {
  FbLength radius;    // across
  double aspect;      // the upright radius, as a multiple of that
  int64_t smoothness; // samples across the disc; 100 is the true disc
  double mix;         // % of the blur in the result
  FbEdge edge;
  FbSample sample;
  FbLight light;
  FbVarySettings vary;
  FbLensSettings lens;

  FbColor tint;
  double tint_opacity, saturation, brightness, grain; // in %
  FbLength scatter, scatter_size;
  int64_t seed;
  bool dither;

  double rim; // in %
  FbLength rim_width;
  double light_angle;  // in degrees, anticlockwise from the right
  FbLength refraction; // how far the very edge is displaced
  FbLength bevel;
  double dispersion; // in %
} FbFrostSettings;

static inline const FbFrostSettings *fb_frost(const FbSettings *settings) {
  _Static_assert(sizeof(FbFrostSettings) <= sizeof settings->own, "FbSettings needs more room");
  return (const FbFrostSettings *)&settings->own;
}
