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

typedef enum {
  FB_PATTERN_NONE,
  FB_PATTERN_REEDED,
  FB_PATTERN_HAMMERED,
  FB_PATTERN_RIPPLED,
  FB_PATTERN_LAYER,
} FbPatternKind;

// The relief that is rolled into the face of the glass.
typedef struct {
  FbPatternKind kind;
  const char *layer;   // the height map's name
  FbLength size;       // the period
  double angle;        // in degrees, anticlockwise; at 0, ribs are upright
  double depth, gloss; // in %
} FbPatternSettings;

typedef struct {
  double opacity; // in %
  FbLength size;  // the radius of its blur
  FbLength offset;
} FbShadowSettings;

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
  double edge_shade; // in %

  FbPatternSettings pattern;
  FbShadowSettings shadow;
} FbFrostSettings;

static inline const FbFrostSettings *fb_frost(const FbSettings *settings) {
  _Static_assert(sizeof(FbFrostSettings) <= sizeof settings->own, "FbSettings needs more room");
  return (const FbFrostSettings *)&settings->own;
}

// The CoC is how far 1/z is past `sharp` from `focus`, times `gain`, or in front of the focus times
// `near` as well.
typedef struct {
  float focus, sharp, gain, near;
} FbLens;

// The lens of `vary=depth`. `depth` was prepared with these settings.
FbLens fb_frost_lens(const FbSettings *settings, const FbDepth *depth, FbSize layer);

// What the frost of a card covers, with its shadow. `shape` is the area of FbInputs.shape. The
// result may reach past `canvas`.
FbRect fb_frost_bounds(const FbSettings *settings, FbSize canvas, FbRect shape);
