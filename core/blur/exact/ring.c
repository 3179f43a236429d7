// SPDX-License-Identifier: GPL-3.0-or-later
// A ring is one comb that gains the columns of an outer disc and loses those of an inner one.
#include "core/blur/exact/sweep.h"

#include <math.h>

// How many columns, from the middle one on, have their middles inside the ellipse at `row`.
static int columns_inside(FbEllipse radii, int row) {
  return row < radii.y && radii.x > 0 ? (int)ceil(radii.x * sqrt(1 - pow(row / radii.y, 2))) : 0;
}

static void widen(FbSweep *sweep, int *columns, int to, float sign, float weight) {
  for (; *columns < to; ++*columns) {
    const float kept = *columns == 0 ? sign / 2 : sign; // a pair would count the middle twice
    const FbTap tap = {*columns, kept * weight, kept};
    g_array_append_val(sweep->taps, tap);
  }
}

FbSweep fb_ring_sweep(FbEllipse outside, FbEllipse inside, double area) {
  FbSweep sweep = fb_sweep_new(FB_SWEEP_COMBS);
  int outer = 0, inner = 0;
  for (int row = (int)ceil(outside.y) - 1; row >= 0; row--) {
    const unsigned first_tap = sweep.taps->len;
    const float weight = (float)((row == 0 ? 0.5 : 1) / area);
    widen(&sweep, &outer, columns_inside(outside, row), 1, weight);
    widen(&sweep, &inner, columns_inside(inside, row), -1, weight);
    const FbStep step = {row, (int)(sweep.taps->len - first_tap), weight};
    g_array_append_val(sweep.steps, step);
  }
  return sweep;
}
