// SPDX-License-Identifier: GPL-3.0-or-later
// The kernels of the uniform blur.
#include "core/blur/private.h"
#include "tests/kernels/harness.h"

// ---- Convolution

enum { MOST_REACH = 8, MOST_SIDE = 2 * MOST_REACH + 1 };

// Adds the weights that a sweep stands for: by how far down the result is from the input, and then
// by how far right the input is from the result.
static void spell_out(const FbSweep *plan, FbWalk walk, double weights[MOST_SIDE][MOST_SIDE]) {
  const bool nested = plan->kind == FB_SWEEP_NESTED;
  const FbTap *tap = &g_array_index(plan->taps, FbTap, walk.first_tap);
  double kept[MOST_SIDE] = {0}, last[MOST_SIDE] = {[MOST_REACH] = nested};
  for (int i = 0; i < walk.n_steps; i++) {
    const FbStep step = g_array_index(plan->steps, FbStep, walk.first_step + i);
    double row[MOST_SIDE];
    for (int x = 0; x < MOST_SIDE; x++)
      row[x] =
          plan->kind == FB_SWEEP_GRID ? kept[x] * step.weight : kept[x] + last[x] * step.weight;
    for (int n = 0; n < step.n_taps; n++, tap++)
      for (int x = 0; x < MOST_SIDE; x++) {
        const int times =
            (x - MOST_REACH == tap->column) + (plan->paired && MOST_REACH - x == tap->column);
        kept[x] += nested ? last[x] * plan->scale : times * (double)tap->kept;
        row[x] += times * (double)tap->weight;
        last[x] = times;
      }
    const bool has_below = step.below != FB_NO_ROW && !(nested && step.below == 0);
    for (int x = 0; x < MOST_SIDE; x++) {
      weights[MOST_REACH + step.above][x] += row[x];
      if (has_below)
        weights[MOST_REACH + step.below][x] += row[x];
    }
  }
}

static float *sum_at(const FbSums *sums, int y, int i) {
  return fb_tile_row(&sums->tile, y) + i / FB_SWEEP_BLOCK * sums->block_stride + i % FB_SWEEP_BLOCK;
}

static void sweep(const FbSweep *plan, const FbTile *rows, FbSums *sums) {
  double weights[MOST_SIDE][MOST_SIDE] = {0};
  spell_out(plan, plan->walks[0], weights);
  spell_out(plan, plan->walks[1], weights);
  const FbRect rect = sums->tile.rect;
  const FbSize reach = plan->reach;
  const int channels = sums->tile.channels, bottom = fb_rect_bottom(rows->rect);
  const int reached = MIN(bottom + reach.height - rect.y, rect.height);
  for (int y = rect.y; y < rect.y + reached; y++)
    for (int i = 0; i < channels * rect.width; i++) {
      double sum = y - rect.y < sums->cleared ? *sum_at(sums, y, i) : 0;
      for (int j = MAX(y - reach.height, rows->rect.y); j < MIN(y + reach.height + 1, bottom); j++)
        for (int x = -reach.width; x <= reach.width; x++)
          sum += weights[MOST_REACH + y - j][MOST_REACH + x] * fb_tile_at(rows, rect.x + x, j)[i];
      *sum_at(sums, y, i) = sum;
    }
  sums->cleared = reached;
}

static FbSweep some_sweep(Trial *t) {
  const FbAperture ellipse = {4.6, 3.7};
  switch (choice(t, 5)) {
  case 0: return fb_aperture_sweep(ellipse);
  case 1: return fb_aperture_sweep((FbAperture){3.3, 3.3, 5, 20});
  case 2: return fb_aperture_sweep((FbAperture){3.3, 3.3, 3});
  case 3: return fb_annulus_sweep(ellipse, (FbAperture){2.2, 1.6}, 40);
  default: return fb_grid_sweep(&(FbBlur){ellipse, 5, FB_EDGE_MIRROR, {1000, 1000}});
  }
}

// A grid sums into columns of blocks, and other sweeps into a tile.
static FbSums blank_sums(Trial *t, const FbSweep *plan, FbRect rect, int channels) {
  if (plan->kind != FB_SWEEP_GRID)
    return (FbSums){blank_tile(t, rect, channels), FB_SWEEP_BLOCK};
  const int floats = fb_round_up(channels * rect.width, FB_SWEEP_BLOCK) * rect.height;
  return (FbSums){{rect, ROOM(t, float, floats), FB_SWEEP_BLOCK, channels},
                  FB_SWEEP_BLOCK * rect.height};
}

static void check_sweep(Trial *t) {
  FbSweep plan = some_sweep(t);
  g_assert_cmpint(MAX(plan.reach.width, plan.reach.height), <=, MOST_REACH);
  const int channels = ONE_OF(t, int, 1, 3, 4), floats = channels * t->width;
  const int batch = ONE_OF(t, int, 3, FB_SWEEP_BATCH);
  const FbRect rect = {3, -2, t->width, batch == 3 ? 1 + t->width % 5 : 29};
  const FbRect around = fb_rect_grow(rect, plan.reach.width, plan.reach.height);
  const FbTile input = random_tile(t, around, channels, 0, 1);
  FbSums sums = blank_sums(t, &plan, rect, channels);
  t->pixels *= rect.height;
  while (CALLING(t, fb_convolve_kernels, sweep)) {
    sums.cleared = 0;
    for (FbRect next = {around.x, around.y, around.width, batch}; next.y < fb_rect_bottom(around);
         next.y += batch) {
      const FbTile rows = fb_tile_part(&input, fb_rect_intersect(next, around));
      KERNEL(t, fb_convolve_kernels, sweep)(&plan, &rows, &sums);
    }
  }
  expect_number(t, sums.cleared);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int i = 0; i < floats; i += FB_SWEEP_BLOCK) {
      const int count = MIN(floats - i, FB_SWEEP_BLOCK);
      expect_floats(t, sum_at(&sums, y, i), count, FB_SWEEP_BLOCK - count, 6e-7);
    }
  fb_sweep_clear(&plan);
}

static void dense(const FbDenseWeights *table, const FbTile *around, const FbTile *result) {
  const FbRect rect = result->rect;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int i = 0; i < result->channels * rect.width; i++) {
      double sum = 0;
      for (int dy = -table->reach; dy <= table->reach; dy++)
        for (int dx = -table->reach; dx <= table->reach; dx++)
          sum +=
              (double)table->weights[ABS(dy)][ABS(dx)] * fb_tile_at(around, rect.x + dx, y + dy)[i];
      fb_tile_row(result, y)[i] = sum;
    }
}

static void check_dense(Trial *t) {
  FbDenseWeights table = {1 + choice(t, FB_DENSE_REACH)};
  const int channels = ONE_OF(t, int, 1, 4), reach = table.reach;
  for (int y = 0; y <= reach; y++)
    for (int x = 0; x <= reach; x++)
      table.weights[y][x] = uniform(t, 0, 2 / squared(2 * reach + 1));
  const FbRect rect = {3, -2, t->width, t->timed ? 16 : 1 + t->width % 4};
  const FbTile around = random_tile(t, fb_rect_grow(rect, reach, reach), channels, 0, 1);
  const FbTile result = blank_tile(t, rect, channels);
  t->pixels *= rect.height;
  RUN(t, fb_convolve_kernels, dense, &table, &around, &result);
  expect_tile(t, &result, 2 * ROUNDING);
}

// The result never lacks the color or the alpha that `channels` has.
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel may change the row
static int pack(float *row, float *packed, int count, int channels) {
  bool color = channels == 3, alpha = channels == 2;
  for (int i = 0; i < count; i++, row += 4) {
    color |= row[1] != row[0] || row[2] != row[0];
    alpha |= row[3] != 1;
    for (int c = 0; c < channels; c++)
      *packed++ = row[channels == 2 ? 3 * c : c];
  }
  return (color ? 3 : 1) + alpha;
}

// The row fits, but for one value that may not.
static void check_pack(Trial *t) {
  const int channels = 1 + choice(t, 3), lead = ONE_OF(t, int, 0, 5), spoiled = choice(t, 4);
  const int pixel = ONE_OF(t, int, t->width - 1, whole(t, 0, t->width - 1));
  float *packed = random_floats(t, lead + 4 * t->width, 0, 1), *row = packed + lead;
  for (float *at = row; at < row + 4 * t->width; at += 4) {
    if (channels < 3)
      at[1] = at[2] = at[0];
    if (channels != 2)
      at[3] = 1;
  }
  if (spoiled)
    row[4 * pixel + spoiled] = 0.5F;
  int needed = 0;
  RUN_FOR(needed, t, fb_convolve_kernels, pack, row, packed, t->width, channels);
  expect_number(t, needed);
  if (needed == channels)
    expect_floats(t, packed, channels * t->width, 0, EXACT);
  may_overwrite(t, packed, sizeof(float) * (size_t)(lead + 4 * (t->width + FB_ROW_SLACK)));
}

static void unpack(float *row, int count, int channels, float alpha) {
  for (int i = count - 1; i >= 0; i--) {
    const float *from = row + channels * i;
    const float pixel[4] = {from[0], from[channels == 3], from[channels == 3 ? 2 : 0],
                            channels == 2 ? from[1] : alpha};
    memcpy(row + 4 * i, pixel, sizeof pixel);
  }
}

static void check_unpack(Trial *t) {
  const int channels = 1 + choice(t, 3);
  float *row = random_pixels(t);
  RUN(t, fb_convolve_kernels, unpack, row, t->width, channels, 0.9F);
  expect_pixels(t, row, EXACT);
}

// ---- Coarse to fine

static void residual(const float *row, const int *middles, const float *low_res, float *residuals,
                     int count) {
  for (int i = 0; i < count; i++) {
    float most = 0;
    for (int c = 0; c < 4; c++)
      most = fmaxf(most, fabsf(row[4 * middles[i] + c] - low_res[4 * i + c]));
    residuals[i] = MIN(most, 1e4F);
  }
}

static void check_residual(Trial *t) {
  const float *row = random_floats(t, 4 * 3 * t->width, 0, 1);
  float *low_res = random_pixels(t), *residuals = ROOM(t, float, t->width);
  SPRINKLE(t, low_res + 1, t->width, 4, 900, 1e30F);
  int *middles = ROOM(t, int, t->width);
  for (int i = 0; i < t->width; i++)
    middles[i] = 3 * i + whole(t, 0, 2);
  RUN(t, fb_refine_kernels, residual, row, middles, low_res, residuals, t->width);
  expect_values(t, residuals, EXACT);
}

static void add_peaks(const float *row, ptrdiff_t stride, float across, float down, float *values,
                      int count) {
  for (int i = 0; i < count; i++) {
    double most = 0;
    for (int at = 4 * i; at < 4 * i + 4; at++) {
      const double twice = 2.0 * row[at];
      const double laplacian = across * (row[at - 4] - twice + row[at + 4]) +
                               down * (row[at - stride] - twice + row[at + stride]);
      most = fmax(most, fabs(laplacian) * fmax(FB_SHADOW / (fabs(twice) / 2 + FB_BLACK), 1));
    }
    values[i] += MIN(most, 1);
  }
}

static void check_add_peaks(Trial *t) {
  const FbRect row = row_of(t);
  const FbTile sums = random_tile(t, fb_rect_grow(row, 1, 1), 4, 0, 1);
  SPRINKLE(t, fb_tile_at(&sums, row.x, row.y - 1), t->width, 4, 900, 1e30F);
  const float across = ONE_OF(t, float, 0, 0.3F);
  float *values = random_floats(t, t->width, 0, 1);
  RUN(t, fb_refine_kernels, add_peaks, fb_tile_at(&sums, row.x, row.y), sums.stride, across, 0.2F,
      values, t->width);
  expect_values(t, values, 2 * ROUNDING);
}

static FbInterval find_above(const float *values, float limit, int count) {
  FbInterval found = {0};
  for (int i = 0; i < count; i++)
    if (values[i] > limit) {
      found.first = found.count ? found.first : i;
      found.count = i + 1 - found.first;
    }
  return found;
}

static void check_find_above(Trial *t) {
  float *values = random_floats(t, t->width, 0, 0.1);
  SPRINKLE(t, values, t->width, 1, 0.125F);
  for (int n = choice(t, 4); n > 0 && !t->timed; n--)
    values[whole(t, 0, t->width - 1)] = 0.13F;
  FbInterval found = {0};
  RUN_FOR(found, t, fb_refine_kernels, find_above, values, 0.125F, t->width);
  expect_rect(t, (FbRect){found.first, 0, found.count, 1});
  expect_number(t, found.count);
}

static bool all_above(const float *values, float limit, int count) {
  int above = 0;
  for (int i = 0; i < count; i++)
    above += values[i] > limit;
  return above == count;
}

static void check_all_above(Trial *t) {
  float *values = random_floats(t, t->width, 0.6, 1);
  const int at = ONE_OF(t, int, 0, t->width - 1, whole(t, 0, t->width - 1));
  const float odd = ONE_OF(t, float, 0.4F, 0.5F, 0.6F);
  values[at] = t->timed ? 1 : odd;
  bool all = false;
  RUN_FOR(all, t, fb_refine_kernels, all_above, values, 0.5F, t->width);
  expect_number(t, all);
}

static void cross_fade(const float *fine, const float *estimates, float low, float high,
                       float *coarse, int count) {
  for (int i = 0; i < 4 * count; i++) {
    const double estimate = estimates[i / 4];
    if (estimate >= high)
      coarse[i] = fine[i];
    else if (estimate > low)
      coarse[i] = lerp(coarse[i], fine[i], (estimate - low) / (high - low));
  }
}

static void check_cross_fade(Trial *t) {
  const float low = 0.25F, high = 0.75F, *estimates = random_floats(t, t->width, 0, 1);
  float *fine = random_pixels(t), *coarse = random_pixels(t);
  for (int i = 0; i < 4 * t->width; i++) {
    fine[i] = estimates[i / 4] < low ? NAN : fine[i];
    coarse[i] = estimates[i / 4] > high ? NAN : coarse[i];
  }
  RUN(t, fb_refine_kernels, cross_fade, fine, estimates, low, high, coarse, t->width);
  expect_floats(t, coarse, 4 * t->width, 0, ROUNDING);
}

// ---- The tables

static const Check convolve_checks[] = {
    CHECK(FbConvolveKernels, sweep),
    CHECK(FbConvolveKernels, dense),
    CHECK(FbConvolveKernels, pack),
    CHECK(FbConvolveKernels, unpack),
    {0},
};

static const Check refine_checks[] = {
    CHECK(FbRefineKernels, residual),   CHECK(FbRefineKernels, add_peaks),
    CHECK(FbRefineKernels, find_above), CHECK(FbRefineKernels, all_above),
    CHECK(FbRefineKernels, cross_fade), {0},
};

const Table blur_tables[] = {
    TABLE(fb_convolve_kernels, convolve_checks),
    TABLE(fb_refine_kernels, refine_checks),
    {0},
};
