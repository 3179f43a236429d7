// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/discs/discs.h"

#include "core/blur/sweep.h"
#include "core/pixels/codec.h"

#include <math.h>

// A disc first leaves its own pixel at a radius of ½, and changes fastest there.
static double knot_position(double radius) {
  return sqrt(fmax(radius - 0.5, 0));
}

static const double knots_per_unit = 18;

// The weights of a quarter of a disc, column by column.
typedef struct {
  FbSize reach;
  ptrdiff_t stride;
  float *weights;
} Quarter;

static FbSize reach_of(const FbSweep *disc) {
  return (FbSize){(int)disc->taps->len, (int)disc->steps->len - 1};
}

static void draw_quarter(Quarter *quarter, const FbSweep *disc) {
  const FbTap *tap = (const FbTap *)disc->taps->data;
  quarter->reach = reach_of(disc);
  for (unsigned i = 0, column = 0; i < disc->steps->len; i++) {
    const FbStep step = g_array_index(disc->steps, FbStep, i);
    float *row = quarter->weights + step.row;
    for (unsigned inside = 0; inside < column; inside++)
      row[inside * quarter->stride] = 1;
    row[column * quarter->stride] = step.weight / disc->scale;
    for (int k = 0; k < step.n_taps; k++)
      row[++column * quarter->stride] = tap++->weight / disc->scale;
  }
}

static FbSweep disc_at(double position, double shape_x, double shape_y) {
  const double radius = position * position + 0.5;
  return fb_disc_sweep(radius * shape_x, radius * shape_y);
}

// The weight of the run that ends at `row`. The middle column is its own pair.
static float run_weight(const Quarter *quarter, int column, int row) {
  const float *weights = quarter->weights + column * quarter->stride + row;
  return MAX(weights[0] - weights[1], 0) * (column == 0 ? 0.5F : 1);
}

static void add_interval(FbDiscs *discs, const Quarter *smaller, const Quarter *greater) {
  FbInterval interval = {(int)discs->taps->len, 0, greater->reach};
  double areas[2] = {0};
  for (int column = 0; column <= interval.reach.width; column++)
    for (int row = 0; row <= interval.reach.height; row++) {
      const int middle = row * discs->table_stride;
      const FbRunTap tap = {middle - 4 * column, middle + 4 * column,
                            run_weight(smaller, column, row), run_weight(greater, column, row)};
      if (tap.smaller == 0 && tap.greater == 0)
        continue;
      g_array_append_val(discs->taps, tap);
      areas[0] += (4.0 * row + 2) * tap.smaller;
      areas[1] += (4.0 * row + 2) * tap.greater;
    }
  for (; interval.first_tap + interval.n_taps < (int)discs->taps->len; interval.n_taps++) {
    FbRunTap *tap = &g_array_index(discs->taps, FbRunTap, interval.first_tap + interval.n_taps);
    tap->smaller = (float)(tap->smaller / areas[0]);
    tap->greater = (float)(tap->greater / areas[1]);
  }
  g_array_append_val(discs->intervals, interval);
}

FbDiscs fb_discs_new(double radius_x, double radius_y, double least, double most) {
  const double radius = MAX(radius_x, radius_y);
  const double shape_x = radius_x / radius, shape_y = radius_y / radius;
  const double from = knot_position(least * radius), to = knot_position(most * radius);
  const int count = (int)ceil((to - from) * knots_per_unit);
  FbSweep largest = disc_at(to, shape_x, shape_y);
  const FbSize reach = reach_of(&largest);
  fb_sweep_clear(&largest);
  FbDiscs discs = {g_array_new(FALSE, FALSE, sizeof(FbInterval)),
                   g_array_new(FALSE, FALSE, sizeof(FbRunTap)), reach,
                   4 * (fb_round_up(FB_GATHER_CHUNK + 2 * reach.width + FB_ROW_SLACK, 8) + 4),
                   (float)radius, (float)from,
                   // Rounding must not keep the largest share from the last interval.
                   count > 0 ? (float)(count * (1 + 1e-5) / (to - from)) : 0};

  // Each knot's disc covers the one before, so drawing over it leaves nothing behind.
  const int stride = reach.height + 2, area = stride * (reach.width + 1);
  g_autofree float *weights = g_new0(float, 2 * (size_t)area);
  Quarter quarters[2] = {{{0}, stride, weights}, {{0}, stride, weights + area}};
  for (int i = 0; i <= count; i++) {
    FbSweep disc = disc_at(i == count ? to : from + (to - from) * i / count, shape_x, shape_y);
    draw_quarter(&quarters[i % 2], &disc);
    fb_sweep_clear(&disc);
    if (i > 0)
      add_interval(&discs, &quarters[1 - i % 2], &quarters[i % 2]);
  }
  add_interval(&discs, &quarters[count % 2], &quarters[count % 2]);
  return discs;
}

void fb_discs_clear(FbDiscs *discs) {
  g_array_unref(discs->intervals);
  g_array_unref(discs->taps);
}
