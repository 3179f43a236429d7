// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

typedef enum { FB_PIXELS, FB_PERCENT, FB_SCENE } FbUnits;

// A length carries its own units, so that it keeps its size when the `units` key changes.
typedef struct {
  double value;
  FbUnits units;
} FbLength;

// What the units come to on one layer.
typedef struct {
  double longer_side;      // in pixels
  double pixels_per_scene; // at the centre's distance; 1 without depth
} FbRuler;

double fb_length_in(FbLength length, FbUnits units, FbRuler ruler);
