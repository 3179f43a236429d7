// SPDX-License-Identifier: GPL-3.0-or-later
// The shares are sorted into bands, mostly an octave wide, and each band is blurred on a picture
// reduced to suit it. Neighbouring bands overlap a little: there both give a pixel a disc of the
// same size, and it belongs partly to each.
#pragma once

#include "core/blur/blur.h"

enum {
  FB_MAX_BANDS = 31,
  FB_FIRST_REDUCED = 32, // the radius from which the picture is reduced
};

// Goes from 0 to 1 as a share goes from `from` to `from` + 1 ÷ `gain`.
typedef struct {
  float from, gain;
} FbRamp;

typedef struct {
  FbRamp rise, fall; // a pixel belongs to the band by the first less the second
  float least, most; // of the shares, without their sign
  bool in_front;     // of the focus
} FbBand;

// From the lowest share to the highest, and so from near to far.
typedef struct {
  FbBand at[FB_MAX_BANDS];
  int count;
} FbBands;

// With depth the bands are also the layers that hide each other, so small radii get several.
FbBands fb_bands_of(const FbBlur *blur, bool with_depth);

// No pixel further away than this counts in a mean of this share of the radius.
FbSize fb_varying_reach(const FbBlur *blur, double share);
