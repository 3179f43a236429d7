// SPDX-License-Identifier: GPL-3.0-or-later
// The grid of bilinear samples that gives patterned glass its ghost copies. With n samples across,
// they lie at m ÷ n of the radius, for m = -n, -n + 2, … n.
#include "core/blur/sweep.h"

#include <math.h>

typedef struct {
  double radius;
  int length;
  FbEdge edge;
} Axis;

// Adds the two pixels that the samples at ±m fall between to a list of pairs.
static void add_sample(GArray *pairs, Axis axis, int m, int n) {
  const double position = axis.radius * m / n, share = position - floor(position);
  const double count = m == 0 ? 0.5 : 1; // a pair would count the middle twice
  for (int side = 0; side < 2; side++) {
    const FbTap tap = {fb_edge_fold(axis.edge, axis.length, (int)position + side),
                       (float)(count * (side ? share : 1 - share))};
    unsigned i = 0;
    while (i < pairs->len && g_array_index(pairs, FbTap, i).column != tap.column)
      i++;
    if (i < pairs->len)
      g_array_index(pairs, FbTap, i).weight += tap.weight;
    else if (tap.weight > 0)
      g_array_append_val(pairs, tap);
  }
}

static bool inside(int a, int b, int n) {
  return a * a + b * b <= n * n;
}

static int count_samples(int n) {
  int count = 0;
  for (int a = -n; a <= n; a += 2)
    for (int b = -n; b <= n; b += 2)
      count += inside(a, b, n);
  return count;
}

// One comb that widens from the top row of the grid to the middle one.
static FbSweep growing_comb(Axis across, Axis down, int n) {
  FbSweep sweep = fb_sweep_new(FB_SWEEP_GRID);
  const float scale = 1.0F / (float)count_samples(n);
  for (int a = n % 2, b = n - n % 2 * 2; b >= 0;) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(FbTap));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(FbTap));
    for (; inside(a, b, n); a += 2)
      add_sample(columns, across, a, n);
    for (; b >= 0 && !inside(a, b, n); b -= 2)
      add_sample(rows, down, b, n);

    g_array_append_vals(sweep.taps, columns->data, columns->len);
    for (unsigned i = 0; i < rows->len; i++) {
      const FbTap row = g_array_index(rows, FbTap, i);
      const FbStep step = {row.column, i == 0 ? (int)columns->len : 0, row.weight * scale};
      g_array_append_val(sweep.steps, step);
    }
  }
  return sweep;
}

// The same weights, with a sum of its own for each row of pixels: shorter, where many samples
// crowd into few pixels.
static FbSweep row_by_row(const FbSweep *comb, FbSize size) {
  FbSweep sweep = fb_sweep_new(FB_SWEEP_GRID);
  for (int row = size.height - 1; row >= 0; row--) {
    g_autofree float *weights = g_new0(float, size.width);
    unsigned taken = 0;
    for (unsigned i = 0; i < comb->steps->len; i++) {
      const FbStep step = g_array_index(comb->steps, FbStep, i);
      taken += (unsigned)step.n_taps;
      for (unsigned k = 0; k < taken && step.row == row; k++) {
        const FbTap tap = g_array_index(comb->taps, FbTap, k);
        weights[tap.column] += step.weight * tap.weight;
      }
    }
    FbStep step = {row, 0, 1, .restart = true};
    for (FbTap tap = {0}; tap.column < size.width; tap.column++) {
      tap.weight = weights[tap.column];
      if (tap.weight > 0) {
        g_array_append_val(sweep.taps, tap);
        step.n_taps++;
      }
    }
    if (step.n_taps > 0)
      g_array_append_val(sweep.steps, step);
  }
  return sweep;
}

static double cost(double taps, double steps) {
  return taps + 2 * steps;
}

FbSweep fb_grid_sweep(const FbBlur *blur) {
  FbSweep comb =
      growing_comb((Axis){blur->radius_x, blur->size.width, blur->edge},
                   (Axis){blur->radius_y, blur->size.height, blur->edge}, blur->smoothness);
  const FbSize size = {(int)ceil(blur->radius_x) + 1, (int)ceil(blur->radius_y) + 1};
  if (cost(comb.taps->len, comb.steps->len) <=
      cost(G_PI / 4 * size.width * size.height, size.height))
    return comb;
  const FbSweep rows = row_by_row(&comb, size);
  fb_sweep_clear(&comb);
  return rows;
}
