// SPDX-License-Identifier: GPL-3.0-or-later
// The lens blur: each pixel becomes the mean of the aperture around it, at one radius or at a
// radius of its own. plan.c chooses the method, and is the place to start reading.
#pragma once

#include "core/stages/stages.h"

#define FB_MAX_BLUR_RADIUS 10000

// The shape that a point of light becomes.
typedef struct {
  double radius_x, radius_y; // in pixels, above 0
  int blades;                // 0 is an ellipse; 3 to 16 make a regular polygon of the same area
  double angle;              // of a polygon, in degrees anticlockwise; at 0 a corner is up
} FbAperture;

// The circle of confusion (CoC) is a plane that gives each pixel's radius, as a fraction of the
// aperture's.
typedef enum {
  FB_COC_NONE, // the radius is the same everywhere
  FB_COC_FLAT, // from 0 to 1. A disc takes in everything under it
  // From −1 to 1, and negative in front of the focus. Nearer things keep out of the means of those
  // behind them, and spill over them.
  FB_COC_SIGNED,
} FbCocKind;

enum { FB_TRUE_DISC = 100 };

typedef struct {
  FbAperture aperture;
  int smoothness; // FB_TRUE_DISC or, without a CoC, the samples across a grid within the ellipse
  FbEdge edge;
  FbSize size; // of the picture
  FbCocKind coc;
  // The result will be divided by a weight, which magnifies its errors, so they must be small
  // everywhere and the same for every picture.
  bool is_divided;
} FbBlur;

// Premultiplied in and out. `coc` is NULL under FB_COC_NONE. Otherwise both it and `input` are read
// many times and at many distances, so neither may hold a cache. Passes on a NULL input.
FbStage *fb_blur_stage(FbStage *input, FbStage *coc, const FbBlur *blur);

// On an outline, a part of each pixel is nearer than the rest, and has a CoC of its own.
typedef struct {
  const FbStage *where; // it is blank where there is no such part; NULL for nowhere
  FbStage *shares; // of each of the input's channels that are that part's; the last is its area
  FbStage *coc;
} FbFringe;

// The same under FB_COC_SIGNED, with each part blurred by itself. It takes references of its own to
// the fringe's stages, one of which must hold `where`.
FbStage *fb_blur_fringed_stage(FbStage *input, FbStage *coc, FbFringe fringe, const FbBlur *blur);

// No pixel further away than this counts in a mean, whether or not the blur `is_divided`.
FbSize fb_blur_reach(const FbBlur *blur);

// The part of the picture that counts in the means of `rect`.
FbRect fb_blur_reads(const FbBlur *blur, FbRect rect);
