// SPDX-License-Identifier: GPL-3.0-or-later
// The kernels of the varying blur.
#include "core/blur/layers.h"
#include "tests/kernels/harness.h"

// ---- Gathering

static FbGatherTable *some_gather_table(Trial *t) {
  const FbAperture aperture = choice(t, 2) ? (FbAperture){4.5, 4.5, 5, 20} : (FbAperture){6.2, 5};
  FbGatherTable *table = fb_gather_table_new(aperture, ONE_OF(t, double, 0, 0.4), 1);
  fb_gather_table_compile(table);
  return table;
}

static FbGatherRange locate(const FbGatherTable *table, float *coc, int count) {
  const int lanes = vector_lanes(), last = (int)table->knots->len - 1;
  FbGatherRange range = {count, 0};
  double highest = 0;
  for (int i = 0; i < fb_round_up(count, lanes); i++) {
    if (i >= count || coc[i] < 0) {
      coc[i] = -1;
      continue;
    }
    const double root = sqrt(fmax((double)coc[i] * table->radius - 0.5, 0));
    coc[i] = bound((root - table->origin) * table->gain, 0, last);
    highest = MAX(highest, coc[i]);
    range.first = MIN(range.first, i / lanes * lanes);
    range.end = MIN(fb_round_up(i + 1, lanes), count);
  }
  int knot = 0;
  while (knot < last && (highest == last || exceeds(highest, knot + 1, 1e-4)))
    knot++;
  range.reach = g_array_index(table->knots, FbKnot, knot).reach;
  return range;
}

// The CoC keeps away from just above half a pixel, where the root would magnify its rounding.
static void check_locate(Trial *t) {
  g_autoptr(FbGatherTable) table = some_gather_table(t);
  const float most = ONE_OF(t, float, 0.6F, 1.1F);
  float *coc = random_floats(t, t->width, 0.13, most);
  SPRINKLE(t, coc, t->width, 1, -1, -0.01F, 0, 0.05F);
  const int first = whole(t, 0, t->width / 2), end = whole(t, t->width / 2, t->width);
  for (int i = 0; i < t->width; i++)
    coc[i] = i >= first && i < end ? coc[i] : -1;
  FbGatherRange range = {0};
  RUN_FOR(range, t, fb_gather_kernels, locate, table, coc, t->width);
  expect_rect(t, (FbRect){range.first, 0, range.end - range.first, 1});
  expect_number(t, range.reach.width);
  expect_number(t, range.reach.height);
  const int filled = fb_round_up(t->width, vector_lanes());
  expect_floats(t, coc, filled, t->width + FB_ROW_SLACK - filled, 5e-6);
}

// The run at `offset` in the table of runs, summed from the pixels around `middle`.
static double run_sum(const FbGatherTable *table, int offset, const float *middle,
                      ptrdiff_t stride) {
  const int row = (offset + table->table_stride / 2) / table->table_stride;
  const int rows = table->reach.height + 1;
  const ptrdiff_t one = row < rows ? -stride : stride, other = table->directions == 1 ? -one : one;
  const float *column = middle + (offset - row * table->table_stride);
  double sum = *column;
  for (int k = 1; k <= row % rows; k++)
    sum += (double)column[k * one] + column[k * other];
  return sum;
}

static void gather(const FbGatherTable *table, const float *positions, const FbTile *pixels,
                   float *runs, // NOLINT(readability-non-const-parameter): the kernel's own memory
                   const FbTile *means) {
  for (int i = 0; i < 4 * means->rect.width; i++) {
    const float position = positions[i / 4];
    const float *middle = fb_tile_at(pixels, means->rect.x, means->rect.y) + i;
    const FbKnot knot =
        position < 0 ? (FbKnot){0} : g_array_index(table->knots, FbKnot, (int)position);
    double sum = 0;
    for (int k = 0; k < 2 * knot.half_taps; k++) {
      const FbRunTap tap = g_array_index(table->taps, FbRunTap, knot.first_tap + k);
      sum += lerp(tap.smaller, tap.greater, position - floorf(position)) *
             (run_sum(table, tap.left, middle, pixels->stride) +
              run_sum(table, tap.right, middle, pixels->stride));
    }
    means->pixels[i] = sum;
  }
}

// Neighbors either share their knots, which the kernel sums together, or have any at all.
static void check_gather(Trial *t) {
  g_autoptr(FbGatherTable) table = some_gather_table(t);
  const int count = t->pixels = MIN(t->width, FB_GATHER_CHUNK), last = (int)table->knots->len - 1;
  const int stretch = ONE_OF(t, int, 1, 11);
  float *positions = random_floats(t, count + FB_ROW_SLACK, 0, 0.99);
  for (int i = 0, knot = 0; i < count; i++) {
    knot = i % stretch ? knot : whole(t, -3, last + 2);
    positions[i] = knot < 0 ? -1 : MIN(knot + positions[i], last);
  }
  SPRINKLE(t, positions, count / 2, 1, -1, 0);
  for (int i = count; i < count + FB_ROW_SLACK; i++)
    positions[i] = -1;
  const FbTile means = blank_tile(t, (FbRect){3, 5, count, 1}, 4);
  const FbTile pixels =
      random_tile(t, fb_rect_grow(means.rect, table->reach.width, table->reach.height), 4, 0, 1);
  const int floats = table->directions * (table->reach.height + 1) * table->table_stride;
  float *runs = ROOM(t, float, floats);
  RUN(t, fb_gather_kernels, gather, table, positions, &pixels, runs, &means);
  expect_tile(t, &means, 2 * ROUNDING);
  may_overwrite(t, runs, sizeof(float) * (size_t)floats);
}

// ---- Layers

// The band and the CoC are multiples of powers of two, so membership is decided without rounding,
// even at the very ends of a ramp.
static const FbBand some_band = {{-0.25F, 4}, {0.25F, 8}};

static float *random_coc(Trial *t) {
  float *coc = ROOM(t, float, t->width);
  for (int i = 0; i < t->width; i++)
    coc[i] = whole(t, -128, 128) / 256.0F;
  SPRINKLE(t, coc, t->width, 1, -1, -0.25F, 0, 0.25F, 0.375F, 1);
  return coc;
}

static double climbed(FbRamp ramp, double coc) {
  return unit((coc - ramp.from) * ramp.gain);
}

static double membership(const FbBand *band, double coc) {
  return climbed(band->rise, coc) - climbed(band->fall, coc);
}

static uint32_t find_bands(const FbBands *bands, const float *coc, ptrdiff_t stride, FbSize size) {
  uint32_t found = 0;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      for (int i = 0; i < bands->count; i++)
        found |= (uint32_t)(membership(&bands->at[i], coc[y * stride + x]) > 0) << i;
  return found;
}

// A few pixels stand out from a level block, so that bands between theirs do not occur.
static void check_find_bands(Trial *t) {
  FbBands bands = {.count = FB_MAX_BANDS};
  for (int i = 0; i < bands.count; i++)
    bands.at[i] = (FbBand){{(i - 16) / 16.0F, 32}, {(i - 15) / 16.0F, 32}};
  const FbSize size = {t->width, 3};
  const float level = whole(t, -64, 64) / 64.0F;
  const FbTile coc = random_tile(t, fb_rect_of_size(size), 1, level, level);
  for (int n = choice(t, 6); n > 0; n--) {
    const int x = n == 2 ? t->width - 1 : whole(t, 0, t->width - 1);
    fb_tile_row(&coc, n % 3)[x] = whole(t, -64, 64) / 64.0F;
  }
  t->pixels *= size.height;
  uint32_t found = 0;
  RUN_FOR(found, t, fb_layer_kernels, find_bands, &bands, coc.pixels, coc.stride, size);
  expect_number(t, found);
}

static bool measure_cells(const float *rgba, ptrdiff_t stride, uint8_t *contrast, int count) {
  bool opaque = true;
  for (int i = 0; i < count; i++) {
    double range = 0;
    for (int c = 0; c < 4; c++) {
      double low = INFINITY, high = -INFINITY;
      for (int y = 0; y <= FB_CELL; y++)
        for (int x = FB_CELL * i; x <= FB_CELL * (i + 1); x++) {
          low = fmin(low, rgba[y * stride + 4 * x + c]);
          high = fmax(high, rgba[y * stride + 4 * x + c]);
        }
      range = fmax(range, high - low);
      opaque = opaque && (c < 3 || (low == 1 && high == 1));
    }
    contrast[i] = (uint8_t)fmin(ceil(range * FB_CONTRAST_STEPS), UINT8_MAX);
  }
  return opaque;
}

// Values are multiples of a power of two, so their differences are exact.
static void check_measure_cells(Trial *t) {
  const int count = t->width / FB_CELL + 1;
  const FbTile tile = blank_tile(t, (FbRect){0, 0, FB_CELL * count + 1, FB_CELL + 1}, 4);
  const float step = ONE_OF(t, float, 0, 1 / 256.0F, 1 / 16.0F);
  for (int y = 0; y < tile.rect.height; y++)
    for (int i = 0; i < 4 * tile.rect.width; i++)
      fb_tile_row(&tile, y)[i] = i % 4 == 3 ? 1 : step * (float)whole(t, -70, 70);
  const int x = whole(t, 0, tile.rect.width - 1), y = whole(t, 0, FB_CELL);
  fb_tile_at(&tile, x, y)[3] = ONE_OF(t, float, 1, 1 - 0x1p-12F, 1 + 0x1p-12F);
  uint8_t *contrast = ROOM(t, uint8_t, count);
  t->pixels = FB_CELL * FB_CELL * count;
  bool opaque = false;
  RUN_FOR(opaque, t, fb_layer_kernels, measure_cells, tile.pixels, tile.stride, contrast, count);
  expect_number(t, opaque);
  expect_bytes(t, contrast, (size_t)count);
}

static void drop_others(const void *band, FbRect row, float *coc) {
  for (int i = 0; i < row.width; i++)
    coc[i] = membership(band, coc[i]) > 0 ? coc[i] : -1;
}

static void check_drop_others(Trial *t) {
  float *coc = random_coc(t);
  RUN(t, fb_layer_kernels, drop_others, &some_band, row_of(t), coc);
  expect_values(t, coc, EXACT);
}

static void keep_members(const FbBand *band, const float *coc, float *rgba, int count) {
  for (int i = 0; i < 4 * count; i++)
    rgba[i] *= membership(band, coc[i / 4]);
}

static void check_keep_members(Trial *t) {
  const float *coc = random_coc(t);
  float *rgba = random_pixels(t);
  RUN(t, fb_layer_kernels, keep_members, &some_band, coc, rgba, t->width);
  expect_pixels(t, rgba, EXACT);
}

static double weight_of(const FbBand *band, double coc, int channel) {
  return membership(band, coc) * (channel == 0 ? 1 : fabs(coc));
}

static void weigh_members(const FbBand *band, const float *coc, float *weights, int count) {
  for (int i = 0; i < 2 * count; i++)
    weights[i] = weight_of(band, coc[i / 2], i % 2);
}

static void check_weigh_members(Trial *t) {
  const float *coc = random_coc(t);
  float *weights = ROOM(t, float, 2 * t->width);
  RUN(t, fb_layer_kernels, weigh_members, &some_band, coc, weights, t->width);
  expect_floats(t, weights, 2 * t->width, 2 * FB_ROW_SLACK, EXACT);
}

static void keep_parts(const FbBand *band, const float *coc, const float *near, const float *shares,
                       float *rgba, int count) {
  for (int i = 0; i < 4 * count; i++)
    rgba[i] *= lerp(membership(band, coc[i / 4]), membership(band, near[i / 4]), shares[i]);
}

static void check_keep_parts(Trial *t) {
  const float *coc = random_coc(t), *near = random_coc(t), *shares = random_pixels(t);
  float *rgba = random_pixels(t);
  RUN(t, fb_layer_kernels, keep_parts, &some_band, coc, near, shares, rgba, t->width);
  expect_pixels(t, rgba, ROUNDING);
}

static void weigh_parts(const FbBand *band, const float *coc, const float *near,
                        const float *shares, float *weights, int count) {
  for (int i = 0; i < 2 * count; i++)
    weights[i] = lerp(weight_of(band, coc[i / 2], i % 2), weight_of(band, near[i / 2], i % 2),
                      shares[i / 2 * 4 + 3]);
}

static void check_weigh_parts(Trial *t) {
  const float *coc = random_coc(t), *near = random_coc(t), *shares = random_pixels(t);
  float *weights = ROOM(t, float, 2 * t->width);
  RUN(t, fb_layer_kernels, weigh_parts, &some_band, coc, near, shares, weights, t->width);
  expect_floats(t, weights, 2 * t->width, 2 * FB_ROW_SLACK, ROUNDING);
}

static void mean_coc(const float *weights, const float *around, float *coc, int count) {
  for (int i = 0; i < count; i++, weights += 2, around += 2)
    coc[i] = around[0] > 0 ? fabs(weights[1] + (1.0 - weights[0]) * around[1] / around[0]) : -1;
}

static void check_mean_coc(Trial *t) {
  const float *weights = random_pixels(t);
  float *around = random_pixels(t), *coc = ROOM(t, float, t->width);
  SPRINKLE(t, around, t->width, 2, 0, -1e-6F);
  RUN(t, fb_layer_kernels, mean_coc, weights, around, coc, t->width);
  expect_values(t, coc, 2 * ROUNDING);
}

static void add_members(const FbBand *band, const float *coc, const float *means, float *sum,
                        int count) {
  for (int i = 0; i < 4 * count; i++)
    sum[i] += means[i] * membership(band, coc[i / 4]);
}

static void check_add_members(Trial *t) {
  const float *coc = random_coc(t), *means = random_pixels(t);
  float *sum = random_pixels(t);
  RUN(t, fb_layer_kernels, add_members, &some_band, coc, means, sum, t->width);
  expect_pixels(t, sum, ROUNDING);
}

static FbRect find_extent(const float *values, ptrdiff_t stride, FbRect rect, float low,
                          float high) {
  const int lanes = vector_lanes();
  FbRect found = {0};
  for (int y = 0; y < rect.height; y++)
    for (int x = 0; x < rect.width; x++)
      if (values[y * stride + x] > low && values[y * stride + x] < high)
        found = fb_rect_union(found, (FbRect){rect.x + x / lanes * lanes, rect.y + y, lanes, 1});
  return fb_rect_intersect(found, rect);
}

static void check_find_extent(Trial *t) {
  const FbTile tile = random_tile(t, (FbRect){3, -2, t->width, 5}, 1, 0.5, 1);
  SPRINKLE(t, tile.pixels, t->width, 1, -1, 0, 0.5F);
  for (int n = choice(t, 4); n > 0; n--) {
    const int y = whole(t, 0, 4);
    tile.pixels[y * tile.stride + whole(t, 0, t->width - 1)] = 0.3F;
  }
  t->pixels *= tile.rect.height;
  FbRect found = {0};
  RUN_FOR(found, t, fb_layer_kernels, find_extent, tile.pixels, tile.stride, tile.rect, 0, 0.5F);
  expect_rect(t, found);
}

static void mark_nearer(const FbBand *band, const float *coc, float *covered, int count) {
  for (int i = 0; i < count; i++)
    covered[i] = climbed(band->rise, coc[i]) == 0;
}

static void check_mark_nearer(Trial *t) {
  const float *coc = random_coc(t);
  float *covered = ROOM(t, float, t->width);
  RUN(t, fb_layer_kernels, mark_nearer, &some_band, coc, covered, t->width);
  expect_values(t, covered, EXACT);
}

static void add_behind(const float *layer, const float *coverage, float *sum, float *covered,
                       int count) {
  for (int i = 0; i < count; i++) {
    const double own = coverage[4 * i + 3];
    const double taken = covered[i] < FB_ALL_COVERED ? MIN(own, 1.0 - covered[i]) : 0;
    for (int c = 0; c < 4 && taken > 0; c++)
      sum[4 * i + c] += layer[4 * i + c] * taken / own;
    covered[i] += taken;
  }
}

static void check_add_behind(Trial *t) {
  const float *layer = random_pixels(t);
  float *coverage = random_pixels(t), *sum = random_pixels(t);
  float *covered = random_floats(t, t->width, 0, 1);
  SPRINKLE(t, coverage + 3, t->width, 4, 0, 1);
  SPRINKLE(t, covered, t->width, 1, 0, 1, FB_ALL_COVERED, 0.9999F);
  RUN(t, fb_layer_kernels, add_behind, layer, coverage, sum, covered, t->width);
  expect_pixels(t, sum, ROUNDING);
  expect_values(t, covered, ROUNDING);
}

static void add_spilt(const FbBand *band, const float *coc, const float *layer,
                      const float *coverage, const float *covered, float *spilt, float *spilt_over,
                      int count) {
  for (int i = 0; i < count; i++) {
    const double own = coverage[4 * i + 3];
    const double taken = climbed(band->fall, coc[i]) *
                         (covered[i] < FB_ALL_COVERED ? MIN(own, 1.0 - covered[i]) : 0);
    for (int c = 0; c < 4 && taken > 0; c++)
      spilt[4 * i + c] += layer[4 * i + c] * taken / own;
    spilt_over[i] += taken;
  }
}

static void check_add_spilt(Trial *t) {
  const float *coc = random_coc(t), *layer = random_pixels(t);
  float *coverage = random_pixels(t), *spilt = random_pixels(t);
  float *covered = random_floats(t, t->width, 0, 1), *over = random_floats(t, t->width, 0, 1);
  SPRINKLE(t, coverage + 3, t->width, 4, 0, 1);
  SPRINKLE(t, covered, t->width, 1, 0, 1, FB_ALL_COVERED);
  RUN(t, fb_layer_kernels, add_spilt, &some_band, coc, layer, coverage, covered, spilt, over,
      t->width);
  expect_pixels(t, spilt, ROUNDING);
  expect_values(t, over, ROUNDING);
}

static void fill_behind(const float *spilt, const float *spilt_over, float *sum, float *covered,
                        int count) {
  for (int i = 0; i < count; i++) {
    const double rest = covered[i] - spilt_over[i];
    const double growth =
        spilt_over[i] > 0 ? bound((1.0 - covered[i]) / MAX(rest, 1e-6), 0, 16) : 0;
    for (int c = 4 * i; c < 4 * i + 4; c++)
      sum[c] += growth * (sum[c] - spilt[c]);
    covered[i] += growth * rest;
  }
}

static void check_fill_behind(Trial *t) {
  const float *spilt = random_pixels(t);
  float *over = random_floats(t, t->width, 0, 0.3), *sum = random_pixels(t);
  float *covered = random_floats(t, t->width, 0.3, 1);
  SPRINKLE(t, over, t->width, 1, 0, 0.3F);
  SPRINKLE(t, covered, t->width, 1, 0.3F, 1);
  RUN(t, fb_layer_kernels, fill_behind, spilt, over, sum, covered, t->width);
  expect_pixels(t, sum, 17 * ROUNDING); // the growth multiplies it
  expect_values(t, covered, ROUNDING);
}

static void fill_out(float *sum, const float *covered, int count) {
  for (int i = 0; i < 4 * count; i++)
    sum[i] /= MAX(covered[i / 4], 1e-30F);
}

static void check_fill_out(Trial *t) {
  float *sum = random_pixels(t), *covered = random_floats(t, t->width, 0, 1);
  SPRINKLE(t, covered, t->width, 1, 0, 1);
  RUN(t, fb_layer_kernels, fill_out, sum, covered, t->width);
  expect_pixels(t, sum, EXACT);
}

static void mark_hidden(const FbBand *band, const float *coc, float *hidden, int count) {
  for (int i = 0; i < count; i++)
    hidden[i] = climbed(band->rise, coc[i]) > 0 ? 1 - climbed(band->fall, coc[i]) : 0;
}

static void check_mark_hidden(Trial *t) {
  const float *coc = random_coc(t);
  float *hidden = ROOM(t, float, t->width);
  RUN(t, fb_layer_kernels, mark_hidden, &some_band, coc, hidden, t->width);
  expect_values(t, hidden, EXACT);
}

static void spill(const float *layer, const float *coverage, const float *close, float *sum,
                  float *hidden, float *spilt_over, int count) {
  for (int i = 0; i < count; i++) {
    const double own = unit(coverage[4 * i + 3]);
    const double near = fmax(own, close ? 1.35 * close[2 * i] : 0), all = spilt_over[i] + near;
    for (int c = 0; c < 4; c++)
      sum[4 * i + c] = layer[4 * i + c] + sum[4 * i + c] * (1 - own);
    spilt_over[i] = all * (1.0 - hidden[i]);
    hidden[i] = fmax(fmax(hidden[i], squared(smoothstep(unit(2 * near)))),
                     squared(smoothstep(unit(2 * all))) * (close ? unit(3 * near / all) : 0));
  }
}

static void check_spill(Trial *t) {
  const float *layer = random_pixels(t), *coverage = random_floats(t, 4 * t->width, -0.1, 1.1);
  const float *close = choice(t, 2) ? random_floats(t, 4 * t->width, 0, 0.5) : NULL;
  float *sum = random_pixels(t), *hidden = random_floats(t, t->width, 0, 1);
  float *over = random_floats(t, t->width, 0, 0.5);
  SPRINKLE(t, over, t->width, 1, 0);
  RUN(t, fb_layer_kernels, spill, layer, coverage, close, sum, hidden, over, t->width);
  expect_pixels(t, sum, ROUNDING);
  expect_values(t, hidden, 2 * ROUNDING);
  expect_values(t, over, ROUNDING);
}

static void stand_in(const float *everything, const float *hidden, float *sum, int count) {
  for (int i = 0; i < 4 * count; i++)
    sum[i] = lerp(sum[i], everything[i], hidden[i / 4]);
}

static void check_stand_in(Trial *t) {
  const float *everything = random_pixels(t), *hidden = random_floats(t, t->width, 0, 1);
  float *sum = random_pixels(t);
  RUN(t, fb_layer_kernels, stand_in, everything, hidden, sum, t->width);
  expect_pixels(t, sum, ROUNDING);
}

static void foremost(const float *before, const float *own, const float *after, float *result,
                     int count) {
  for (int i = 0; i < count; i++) {
    const float lowest = MIN(MIN(before[i], after[i]), own[i]);
    result[i] = lowest < 0 ? lowest : own[i];
  }
}

static void check_foremost(Trial *t) {
  const float *before = random_coc(t), *own = random_coc(t), *after = random_coc(t);
  float *result = ROOM(t, float, t->width);
  RUN(t, fb_layer_kernels, foremost, before, own, after, result, t->width);
  expect_values(t, result, EXACT);
}

// ---- The tables

static const Check gather_checks[] = {
    CHECK(FbGatherKernels, locate),
    CHECK(FbGatherKernels, gather),
    {0},
};

static const Check layer_checks[] = {
    CHECK(FbLayerKernels, find_bands),    CHECK(FbLayerKernels, measure_cells),
    CHECK(FbLayerKernels, drop_others),   CHECK(FbLayerKernels, keep_members),
    CHECK(FbLayerKernels, weigh_members), CHECK(FbLayerKernels, mean_coc),
    CHECK(FbLayerKernels, add_members),   CHECK(FbLayerKernels, find_extent),
    CHECK(FbLayerKernels, mark_nearer),   CHECK(FbLayerKernels, add_behind),
    CHECK(FbLayerKernels, fill_out),      CHECK(FbLayerKernels, mark_hidden),
    CHECK(FbLayerKernels, spill),         CHECK(FbLayerKernels, stand_in),
    CHECK(FbLayerKernels, foremost),      CHECK(FbLayerKernels, keep_parts),
    CHECK(FbLayerKernels, weigh_parts),   CHECK(FbLayerKernels, add_spilt),
    CHECK(FbLayerKernels, fill_behind),   {0},
};

const Table layers_tables[] = {
    TABLE(fb_gather_kernels, gather_checks),
    TABLE(fb_layer_kernels, layer_checks),
    {0},
};
