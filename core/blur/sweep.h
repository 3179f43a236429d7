// SPDX-License-Identifier: GPL-3.0-or-later
// Both kernels are symmetric, and each of their rows contains the narrower ones. So one pass over
// a row of the input serves every height: a sum widens by a pair of pixels at a time, and is added
// to the rows above and below that need it at that width. The cost grows with the kernel's outline,
// not its area, and nothing is ever subtracted, so no value leaves a trace outside its own disc.
#pragma once

#include "core/blur/blur.h"

// The pair of pixels at ±column.
typedef struct {
  int column;
  float weight; // in its own step
  float kept;   // grid: in the sum that later steps take. The disc keeps all of every tap
} FbTap;

// Adds to the rows at ±row the next `n_taps` taps, and what earlier steps have kept.
typedef struct {
  int row, n_taps;
  float weight; // grid: of all that was kept. Disc: of the last tap, which the outline still cuts
} FbStep;

typedef struct {
  enum { FB_SWEEP_DISC, FB_SWEEP_GRID } kind;
  GArray *steps, *taps;
  float scale; // disc: 1 ÷ its area
} FbSweep;

FbSweep fb_sweep_new(int kind);
void fb_sweep_clear(FbSweep *sweep);

FbSweep fb_disc_sweep(double radius_x, double radius_y);
FbSweep fb_grid_sweep(const FbBlur *blur);

// Takes over the sweep. `input` must have no edge.
FbStage *fb_sweep_stage(FbStage *input, FbSweep sweep);
