// SPDX-License-Identifier: GPL-3.0-or-later
// Discs over a range of radii, at knots so close that each weight is as good as linear from one to
// the next. They are true discs, but for slight shifts of weight along their outlines.
//
// A disc is a weighted sum of upright runs of pixels, each centred on the disc's middle row, and
// two or three for each pixel of its radius. The runs are summed once for a stretch of a row, and
// serve discs of every size. Nothing is subtracted, so no value leaves a trace outside its disc.
#pragma once

#include "core/base/rect.h"

enum { FB_GATHER_CHUNK = 256 }; // the pixels of a row whose runs are summed at a time

// A pair of runs, left and right of the middle.
typedef struct {
  int left, right;        // in the table of runs, in floats from the middle pixel
  float smaller, greater; // their weight at the two ends of the interval
} FbRunTap;

// From one knot to the next.
typedef struct {
  int first_tap, half_taps; // the two halves are summed apart, so that neither waits for the other
  FbSize reach;
} FbInterval;

typedef struct {
  GArray *intervals, *taps; // the last interval is the largest disc alone
  FbSize reach;
  int table_stride; // in floats, from runs of one length to the next
  // A share lies (√(share · radius − ½) − origin) · gain intervals along.
  float radius, origin, gain;
} FbDiscs;

// For shares from `least` to `most` of the two radii.
FbDiscs fb_discs_new(double radius_x, double radius_y, double least, double most);
void fb_discs_clear(FbDiscs *discs);
