// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/discs/discs.h"

#include "core/blur/exact/sweep.h"
#include "core/pixels/codec.h"

#include <math.h>
#include <string.h>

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

// A run of one column, and its weight at the two ends of an interval.
typedef struct {
  int row;
  float weights[2];
} Run;

// The part of a run's weight that the next shorter one would take over, if the longer took the
// rest.
static float part_of_shorter(const Run *runs, int count, int i) {
  if (i == 0 || i == count - 1)
    return i > 0;
  return (float)(runs[i + 1].row - runs[i].row) / (float)(runs[i + 1].row - runs[i - 1].row);
}

// How many pixels' worth of weight that would move. Without its longest or shortest run, a column's
// end moves, which shows far more in the outline of a light's disc.
static float cost_of_leaving_out(const Run *runs, int count, int i) {
  const float shorter = part_of_shorter(runs, count, i);
  const float down = (float)(runs[i].row - runs[MAX(i - 1, 0)].row);
  const float up = (float)(runs[MIN(i + 1, count - 1)].row - runs[i].row);
  return MAX(runs[i].weights[0], runs[i].weights[1]) * (shorter * down + (1 - shorter) * up) *
         (down * up > 0 ? 1.0F : 3);
}

// Returns how many runs are left.
static int leave_out_slight_runs(Run *runs, int count, float slight) {
  for (; count > 1; count--) {
    int least = 0;
    for (int i = 1; i < count; i++)
      if (cost_of_leaving_out(runs, count, i) < cost_of_leaving_out(runs, count, least))
        least = i;
    if (cost_of_leaving_out(runs, count, least) >= slight)
      break;
    const float shorter = part_of_shorter(runs, count, least);
    for (int end = 0; end < 2; end++) {
      const float weight = runs[least].weights[end];
      runs[MAX(least - 1, 0)].weights[end] += weight * shorter;
      runs[MIN(least + 1, count - 1)].weights[end] += weight * (1 - shorter);
    }
    memmove(runs + least, runs + least + 1, sizeof *runs * (size_t)(count - least - 1));
  }
  return count;
}

// What may be moved for each run that is left out: in all, under 0.003 of a mean.
static float slight_weight(FbSize reach) {
  const float width = (float)reach.width, height = (float)reach.height;
  return MIN(width * height / (width + height + 1) / 40, 0.3F);
}

// The weight of the run that ends at `row`.
static float run_weight(const Quarter *quarter, int column, int row) {
  const float *weights = quarter->weights + column * quarter->stride + row;
  return MAX(weights[0] - weights[1], 0);
}

static void add_column(FbDiscs *discs, const Quarter *smaller, const Quarter *greater, int column,
                       Run *runs) {
  int count = 0;
  for (int row = 0; row <= greater->reach.height; row++) {
    runs[count] = (Run){row, {run_weight(smaller, column, row), run_weight(greater, column, row)}};
    count += runs[count].weights[0] + runs[count].weights[1] > 0;
  }
  count = leave_out_slight_runs(runs, count, slight_weight(greater->reach));
  const float part = column == 0 ? 0.5F : 1; // the middle column is its own pair
  for (const Run *run = runs; run < runs + count; run++) {
    const int middle = run->row * discs->table_stride;
    const FbRunTap tap = {middle - 4 * column, middle + 4 * column, part * run->weights[0],
                          part * run->weights[1]};
    g_array_append_val(discs->taps, tap);
  }
}

static void scale_to_one(FbRunTap *taps, int count, int table_stride) {
  double areas[2] = {0};
  for (const FbRunTap *tap = taps; tap < taps + count; tap++) {
    const double pixels = 2.0 * (tap->left + tap->right) / table_stride + 2;
    areas[0] += pixels * tap->smaller;
    areas[1] += pixels * tap->greater;
  }
  for (FbRunTap *tap = taps; tap < taps + count; tap++) {
    tap->smaller = (float)(tap->smaller / areas[0]);
    tap->greater = (float)(tap->greater / areas[1]);
  }
}

static void add_interval(FbDiscs *discs, const Quarter *smaller, const Quarter *greater) {
  const int first = (int)discs->taps->len;
  g_autofree Run *runs = g_new(Run, greater->reach.height + 1);
  for (int column = 0; column <= greater->reach.width; column++)
    add_column(discs, smaller, greater, column, runs);
  if (discs->taps->len % 2)
    g_array_append_val(discs->taps, (FbRunTap){0});
  const int count = (int)discs->taps->len - first;
  scale_to_one(&g_array_index(discs->taps, FbRunTap, first), count, discs->table_stride);
  const FbInterval interval = {first, count / 2, greater->reach};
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
  g_clear_pointer(&discs->intervals, g_array_unref);
  g_clear_pointer(&discs->taps, g_array_unref);
}
