// SPDX-License-Identifier: GPL-3.0-or-later
// The grid of bilinear samples that gives patterned glass its ghost copies. With n samples across,
// they lie at m ÷ n of the radius, for m = -n, -n + 2, … n. Its lines are combs, each of which
// contains the one above it, so one comb widens from the top line to the middle one.
#include "core/blur/exact/sweep.h"

#include <math.h>

typedef struct {
  const FbBlur *blur;
  int n;
  int n_lines;    // from the top one down to the middle
  float scale;    // 1 ÷ the number of samples
  int comb_lines; // how many lines' teeth the comb has so far
} Grid;

static int height_of(const Grid *grid, int line) {
  return grid->n % 2 + 2 * (grid->n_lines - 1 - line);
}

static bool has_sample(const Grid *grid, int line, int m) {
  const int height = height_of(grid, line);
  return m * m + height * height <= grid->n * grid->n;
}

// What the samples at ±m give to the pixels at ±`pixel`.
static double share_of(double radius, int m, int n, int pixel) {
  const double count = m == 0 ? 0.5 : 1; // a pair would count the middle twice
  return count * fmax(1 - fabs(radius * m / n - pixel), 0);
}

static double line_weight(const Grid *grid, int line, int row) {
  return grid->scale * share_of(grid->blur->radius_y, height_of(grid, line), grid->n, row);
}

// Merges `tap` with one of the same column, from `first` on.
static void add_tap(GArray *taps, unsigned first, FbTap tap) {
  for (unsigned i = first; i < taps->len; i++) {
    FbTap *known = &g_array_index(taps, FbTap, i);
    if (known->column == tap.column) {
      known->weight += tap.weight;
      known->kept += tap.kept;
      return;
    }
  }
  g_array_append_val(taps, tap);
}

// Adds the teeth that `line` has and the one above it lacks.
static void add_teeth(GArray *taps, unsigned first, const Grid *grid, int line, double weight,
                      bool keep) {
  const FbBlur *blur = grid->blur;
  for (int m = grid->n % 2; has_sample(grid, line, m); m += 2) {
    const int left = (int)(blur->radius_x * m / grid->n);
    for (int x = left; x <= left + 1 && (line == 0 || !has_sample(grid, line - 1, m)); x++) {
      const double share = share_of(blur->radius_x, m, grid->n, x);
      if (share > 0)
        add_tap(taps, first,
                (FbTap){fb_edge_fold(blur->edge, blur->size.width, x), (float)(share * weight),
                        keep ? (float)share : 0});
    }
  }
}

// A row of pixels takes from every line within a pixel of it.
static void add_step(FbSweep *sweep, Grid *grid, int row) {
  const unsigned first_tap = sweep->taps->len;
  double weight = 0; // of this line and those below, which all have its teeth
  int comb_lines = grid->comb_lines;
  for (int line = grid->n_lines - 1; line >= 0; line--) {
    weight += line_weight(grid, line, row);
    if (weight == 0 || line < grid->comb_lines)
      continue;
    // Teeth may join the comb if every line that later rows take from has them.
    const bool keep =
        line == 0 || row == 0 || grid->blur->radius_y * height_of(grid, line - 1) / grid->n >= row;
    add_teeth(sweep->taps, first_tap, grid, line, weight, keep);
    comb_lines = keep ? MAX(comb_lines, line + 1) : comb_lines;
  }
  grid->comb_lines = comb_lines;
  const FbStep step = {fb_edge_fold(grid->blur->edge, grid->blur->size.height, row),
                       (int)(sweep->taps->len - first_tap), (float)weight};
  if (weight > 0)
    g_array_append_val(sweep->steps, step);
}

static int count_samples(int n) {
  int count = 0;
  for (int a = -n; a <= n; a += 2)
    for (int b = -n; b <= n; b += 2)
      count += a * a + b * b <= n * n;
  return count;
}

FbSweep fb_grid_sweep(const FbBlur *blur) {
  const int n = blur->smoothness;
  // For odd n, no sample of the line at the very top is inside.
  Grid grid = {blur, n, n / 2 + 1 - n % 2, 1.0F / (float)count_samples(n)};
  FbSweep sweep = fb_sweep_new(FB_SWEEP_COMBS);
  for (int line = 0, done = INT_MAX; line < grid.n_lines; line++) {
    const int below = (int)(blur->radius_y * height_of(&grid, line) / n);
    for (int row = MIN(below + 1, done - 1); row >= below; done = row--)
      add_step(&sweep, &grid, row);
  }
  return sweep;
}
