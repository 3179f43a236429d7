// SPDX-License-Identifier: GPL-3.0-or-later
// The true disc: a pixel's weight is the share of its square that lies inside.
#include "core/blur/exact/sweep.h"

#include <math.h>

// The area under the unit circle, from 0 to x.
static double area_under(double x) {
  return (x * sqrt(1 - x * x) + asin(x)) / 2;
}

// The area that the unit disc shares with the box from (0, 0) to (x, y), signed like x · y.
static double area_to_corner(double x, double y) {
  const double width = fmin(fabs(x), 1), height = fmin(fabs(y), 1);
  const double level = fmin(width, sqrt(1 - height * height));
  return copysign(level * height + area_under(width) - area_under(level), x * y);
}

static float coverage(double radius_x, double radius_y, int column, int row) {
  const double left = (column - 0.5) / radius_x, right = (column + 0.5) / radius_x;
  const double top = (row - 0.5) / radius_y, bottom = (row + 0.5) / radius_y;
  const double area = area_to_corner(right, bottom) - area_to_corner(left, bottom) -
                      area_to_corner(right, top) + area_to_corner(left, top);
  return (float)fmax(area * radius_x * radius_y, 0);
}

// The last pixel that a stretch from 0 to `reach` enters.
static int last_pixel(double reach) {
  return MAX((int)ceil(reach - 0.5), 0);
}

FbSweep fb_disc_sweep(double radius_x, double radius_y) {
  // Within its own pixel, a disc is the same at any size.
  const double rx = fmax(radius_x, 1e-3), ry = fmax(radius_y, 1e-3);
  FbSweep sweep = fb_sweep_new(FB_SWEEP_DISC);
  sweep.scale = (float)(1 / (G_PI * rx * ry));
  for (int row = last_pixel(ry), column = 0; row >= 0; row--) {
    const double height = fmax(row - 0.5, 0) / ry;
    const int last = last_pixel(rx * sqrt(1 - height * height));
    const FbStep step = {row, last - column, coverage(rx, ry, column, row) * sweep.scale};
    g_array_append_val(sweep.steps, step);
    while (column < last) {
      column++;
      const FbTap tap = {column, coverage(rx, ry, column, row) * sweep.scale};
      g_array_append_val(sweep.taps, tap);
    }
  }
  return sweep;
}
