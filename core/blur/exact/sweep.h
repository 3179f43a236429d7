// SPDX-License-Identifier: GPL-3.0-or-later
// Every kernel here is symmetric, and each of its rows differs little from the one above. So one
// pass over a row of the input serves every height: a sum widens by a pair of pixels at a time, and
// is added to the rows above and below that need it at that width. The cost grows with the kernel's
// outline, not its area. The disc and the grid never subtract, so no value leaves a trace outside
// its own disc.
#pragma once

#include "core/blur/blur.h"

typedef enum {
  FB_SWEEP_DISC,  // rows and columns follow each other, from the middle column on
  FB_SWEEP_COMBS, // any rows and columns
} FbSweepKind;

// The pair of pixels at ±column.
typedef struct {
  int column;
  float weight; // in its own step
  float kept;   // combs: in the sum that later steps take. The disc keeps all of every tap
} FbTap;

// Adds to the rows at ±row the next `n_taps` taps, and what earlier steps have kept.
typedef struct {
  int row, n_taps;
  float weight; // combs: of all that was kept. Disc: of the last tap, which the outline still cuts
} FbStep;

typedef struct {
  FbSweepKind kind;
  GArray *steps, *taps;
  float scale; // disc: 1 ÷ its area
} FbSweep;

FbSweep fb_sweep_new(FbSweepKind kind);
void fb_sweep_clear(FbSweep *sweep);

FbSweep fb_disc_sweep(double radius_x, double radius_y);
FbSweep fb_grid_sweep(const FbBlur *blur);

typedef struct {
  double x, y; // radii
} FbEllipse;

// The sum of the pixels between two ellipses, divided by `area`.
FbSweep fb_ring_sweep(FbEllipse outside, FbEllipse inside, double area);

// Its steps and taps, which take about as long as each other.
static inline int fb_sweep_length(const FbSweep *sweep) {
  return (int)(sweep->steps->len + sweep->taps->len);
}

FbSize fb_sweep_reach(const FbSweep *sweep);
// How many steps input row `y` must take before it has nothing more for `rect`.
int fb_sweep_steps_for_row(const FbSweep *sweep, int y, FbRect rect);
