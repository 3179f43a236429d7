// SPDX-License-Identifier: GPL-3.0-or-later
// The mean of the disc, or of the grid within it, around each pixel.
#pragma once

#include "core/stages/edge.h"

enum { FB_TRUE_DISC = 100 };
enum { FB_LARGEST_EXACT_DISC = 38 }; // a radius, in pixels

typedef struct {
  double radius_x, radius_y; // in pixels, above 0
  int smoothness;            // samples across the grid, or FB_TRUE_DISC
  FbEdge edge;
  FbSize size; // of the picture
  // The result will be divided by a weight, which magnifies its errors, so they must be small
  // everywhere and the same for every picture.
  bool is_divided;
} FbBlur;

// Premultiplied in and out.
FbStage *fb_blur_stage(FbStage *input, const FbBlur *blur);
