// SPDX-License-Identifier: GPL-3.0-or-later
// The kernels of core/stages.
#include "tests/kernels/harness.h"

// ---- Resampling

static void add_rows(const float *rows, ptrdiff_t stride, const float *weights, int n_rows,
                     bool fresh, float *sum, int floats) {
  for (int i = 0; i < floats; i++) {
    double total = fresh ? 0 : sum[i];
    for (int y = 0; y < n_rows; y++)
      total += (double)weights[y] * rows[y * stride + i];
    sum[i] = total;
  }
}

static void check_add_rows(Trial *t) {
  const int n_rows = ONE_OF(t, int, 1, 5), channels = ONE_OF(t, int, 1, 4);
  const int floats = channels * t->width;
  const bool fresh = choice(t, 2);
  const FbTile rows = random_tile(t, (FbRect){0, 0, t->width, n_rows}, channels, 0, 1);
  const float *weights = random_floats(t, n_rows, 0, 0.3);
  float *sum = fresh ? ROOM(t, float, floats) : random_floats(t, floats, 0, 1);
  RUN(t, fb_resample_kernels, add_rows, rows.pixels, rows.stride, weights, n_rows, fresh, sum,
      floats);
  expect_floats(t, sum, floats, 4 * FB_ROW_SLACK, 2 * ROUNDING);
}

static void downsample_row(const float *row, int channels, const FbFootprint *footprints, int taps,
                           float *result, int count) {
  for (int i = 0; i < count; i++)
    for (int c = 0; c < channels; c++) {
      double sum = 0;
      for (int k = 0; k < taps; k++)
        sum += (double)footprints[i].weights[k] * row[channels * (footprints[i].first + k) + c];
      result[channels * i + c] = sum;
    }
}

static void check_downsample_row(Trial *t) {
  const int channels = 1 + choice(t, 4), taps = ONE_OF(t, int, 1, 4, 5, 6, 11);
  const float *row = random_floats(t, channels * (2 * t->width + taps), 0, 1);
  const float *weights = random_floats(t, taps * t->width, 0, 1.0 / taps);
  FbFootprint *footprints = ROOM(t, FbFootprint, t->width);
  for (int i = 0; i < t->width; i++)
    footprints[i] = (FbFootprint){2 * i + whole(t, 0, 1), 1, weights + taps * i};
  float *result = ROOM(t, float, (channels * t->width));
  RUN(t, fb_resample_kernels, downsample_row, row, channels, footprints, taps, result, t->width);
  expect_floats(t, result, channels * t->width, FB_ROW_SLACK, ROUNDING);
}

static void decimate_row(const float *row, const FbFootprint *footprint, int factor, float *result,
                         int count) {
  for (int i = 0; i < count; i++)
    downsample_row(row + 4 * factor * i, 4, footprint, footprint->count, result + 4 * i, 1);
}

static void check_decimate_row(Trial *t) {
  const int factor = ONE_OF(t, int, 2, 3, 5), taps = 2 * factor + factor % 2;
  const FbFootprint footprint = {1, taps, random_floats(t, taps, 0, 1.0 / taps)};
  const float *row = random_floats(t, 4 * (factor * t->width + taps), 0, 1);
  float *result = ROOM(t, float, (4 * t->width));
  RUN(t, fb_resample_kernels, decimate_row, row, &footprint, factor, result, t->width);
  expect_pixels(t, result, ROUNDING);
}

static void upsample_row(const float *row, int channels, const int *left, const float *fractions,
                         float *result, int count) {
  for (int i = 0; i < count; i++)
    for (int c = 0; c < channels; c++)
      result[channels * i + c] =
          lerp(row[channels * left[i] + c], row[channels * (left[i] + 1) + c], fractions[i]);
}

static void check_upsample_row(Trial *t) {
  const int channels = 1 + choice(t, 4);
  const float *row = random_floats(t, channels * (t->width / 3 + 2), 0, 1);
  const float *fractions = random_floats(t, t->width, 0, 1);
  int *left = ROOM(t, int, t->width);
  for (int i = 0; i < t->width; i++)
    left[i] = i / 3;
  float *result = ROOM(t, float, (channels * t->width));
  RUN(t, fb_resample_kernels, upsample_row, row, channels, left, fractions, result, t->width);
  expect_floats(t, result, channels * t->width, FB_ROW_SLACK, ROUNDING);
}

static void lerp_rows(const float *from, const float *to, float fraction, float *result,
                      int floats) {
  for (int i = 0; i < floats; i++)
    result[i] = lerp(from[i], to[i], fraction);
}

static void check_lerp_rows(Trial *t) {
  const float *from = random_floats(t, t->width, 0, 1), *to = random_floats(t, t->width, 0, 1);
  const float fraction = uniform(t, 0, 1);
  float *result = ROOM(t, float, t->width);
  RUN(t, fb_resample_kernels, lerp_rows, from, to, fraction, result, t->width);
  expect_values(t, result, ROUNDING);
}

// The second difference along each axis is added back, but no more than the flatter side changes.
static double sharpened(const float *at, const ptrdiff_t steps[2], double strength) {
  const double v = *at;
  double lost = 0, most = 0;
  for (int axis = 0; axis < 2; axis++) {
    const ptrdiff_t step = steps[axis];
    const double flatter = fmin(fmax(fabs(v - at[-step]), fabs(v - at[-2 * step])),
                                fmax(fabs(v - at[step]), fabs(v - at[2 * step])));
    lost += bound((2 * v - at[-step] - at[step]) * strength, -flatter, flatter);
    most = fmax(most, flatter);
  }
  most = fmin(most, 0.75 * fabs(v));
  return v + bound(lost, -most, most);
}

static void sharpen(const FbTile *soft, bool across, bool down, float strength,
                    const FbTile *tile) {
  const ptrdiff_t steps[2] = {across ? soft->channels : 0, down ? soft->stride : 0};
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    for (int x = tile->rect.x; x < fb_rect_right(tile->rect); x++) {
      const float *from = fb_tile_at(soft, x, y);
      const double alpha = soft->channels == 4 ? sharpened(from + 3, steps, strength) : 1;
      for (int c = 0; c < soft->channels; c++)
        fb_tile_at(tile, x, y)[c] = sharpened(from + c, steps, strength) / MAX(alpha, 1);
    }
}

static void check_sharpen(Trial *t) {
  const int channels = ONE_OF(t, int, 1, 4), across = choice(t, 2), down = choice(t, 2);
  const FbRect rect = {3, -1, t->width, 3};
  const FbTile soft = random_tile(
      t, fb_rect_grow(rect, across * FB_SHARPEN_REACH, down * FB_SHARPEN_REACH), channels, -0.2, 1);
  const FbTile tile = blank_tile(t, rect, channels);
  t->pixels *= rect.height;
  RUN(t, fb_resample_kernels, sharpen, &soft, across, down, 0.4F, &tile);
  expect_tile(t, &tile, 2 * ROUNDING);
}

// ---- Blending

// How far a sum of weights may miss 1, and values on both sides of that.
static const double nearly = 4e-6;
#define AROUND_ONE 1, 1 - 3e-6F, 1 + 3e-6F, 1 - 5e-6F, 1 + 5e-6F

static void round_to_opaque(float *rgba, int count) {
  for (int i = 0; i < 4 * count; i++)
    if (fabs(rgba[i | 3] - 1) < nearly)
      rgba[i] /= rgba[i | 3];
}

static void check_round_to_opaque(Trial *t) {
  float *rgba = random_pixels(t);
  SPRINKLE(t, rgba + 3, t->width, 4, AROUND_ONE);
  RUN(t, fb_blend_kernels, round_to_opaque, rgba, t->width);
  expect_pixels(t, rgba, ROUNDING);
}

static bool unpremultiply(float *rgba, int count, bool opaque) {
  bool any_weightless = false;
  for (int i = 0; i < count; i++, rgba += 4) {
    const double alpha = rgba[3];
    const bool has_weight = alpha > 1e-20;
    for (int c = 0; c < 3; c++)
      rgba[c] = has_weight ? rgba[c] / alpha : 0;
    rgba[3] = has_weight && !opaque && alpha < 1 - nearly ? alpha : has_weight;
    any_weightless |= !has_weight;
  }
  return any_weightless;
}

static void check_unpremultiply(Trial *t) {
  const bool opaque = choice(t, 2);
  float *rgba = random_pixels(t);
  SPRINKLE(t, rgba + 3, t->width, 4, AROUND_ONE, 1e-15F);
  if (choice(t, 2))
    SPRINKLE(t, rgba + 3, t->width, 4, 0, -0.1F, 1e-25F);
  bool any_weightless = false;
  RUN_FOR(any_weightless, t, fb_blend_kernels, unpremultiply, rgba, t->width, opaque);
  expect_number(t, any_weightless);
  expect_pixels(t, rgba, ROUNDING);
}

static void mix(const float *sharp, float amount, bool keep_alpha, float *mean, int count) {
  for (int i = 0; i < count; i++, sharp += 4, mean += 4) {
    double own[4];
    for (int c = 0; c < 4; c++)
      own[c] = isfinite(sharp[c]) ? sharp[c] : 0;
    const double kept = own[3] * (1.0 - amount), added = (double)mean[3] * amount;
    for (int c = 0; c < 3; c++)
      mean[c] = added > 0 ? (own[c] * kept + mean[c] * added) / (kept + added) : own[c];
    mean[3] = keep_alpha ? own[3] : kept + added;
  }
}

static void check_mix(Trial *t) {
  const float amount = ONE_OF(t, float, 0, 0.3F, 1);
  const bool keep_alpha = choice(t, 2);
  float *sharp = random_pixels(t), *mean = random_pixels(t);
  SPRINKLE(t, sharp, 4 * t->width, 1, 0, 1, NAN, INFINITY, -INFINITY);
  SPRINKLE(t, mean + 3, t->width, 4, 0, 1);
  RUN(t, fb_blend_kernels, mix, sharp, amount, keep_alpha, mean, t->width);
  expect_pixels(t, mean, ROUNDING);
}

static void multiply(float *rgba, const float *weights, int count) {
  for (int i = 0; i < 4 * count; i++)
    rgba[i] *= weights[i & ~3];
}

static void check_multiply(Trial *t) {
  float *rgba = random_pixels(t);
  const float *weights = random_pixels(t);
  RUN(t, fb_blend_kernels, multiply, rgba, weights, t->width);
  expect_pixels(t, rgba, EXACT);
}

static void multiply_alpha(float *rgba, const float *weights, int count) {
  for (int i = 0; i < count; i++)
    rgba[4 * i + 3] *= weights[4 * i];
}

static void check_multiply_alpha(Trial *t) {
  float *rgba = random_pixels(t);
  const float *weights = random_pixels(t);
  RUN(t, fb_blend_kernels, multiply_alpha, rgba, weights, t->width);
  expect_pixels(t, rgba, EXACT);
}

static void divide(float *rgba, const float *weights, int count) {
  for (int i = 0; i < 4 * count; i++) {
    const float weight = weights[i & ~3];
    if (fabs(weight - 1) >= nearly)
      rgba[i] = weight > 1e-20 ? rgba[i] / weight : 0;
  }
}

static void check_divide(Trial *t) {
  float *rgba = random_pixels(t), *weights = random_pixels(t);
  SPRINKLE(t, weights, t->width, 4, AROUND_ONE, 0, -0.1F, 1e-25F, 1e-15F);
  RUN(t, fb_blend_kernels, divide, rgba, weights, t->width);
  expect_pixels(t, rgba, EXACT);
}

static bool is_solid(const float *rgba, int count) {
  for (int i = 0; i < 4 * count; i++)
    if (i % 4 == 3 ? rgba[i] != 1 : !(fabsf(rgba[i]) <= 1e30F))
      return false;
  return true;
}

// One channel of the first, the last or any pixel gets a value that may spoil the row.
static void check_is_solid(Trial *t) {
  float *rgba = random_pixels(t);
  for (int i = 0; i < t->width; i++)
    rgba[4 * i + 3] = 1;
  const int pixel = ONE_OF(t, int, 0, t->width - 1, whole(t, 0, t->width - 1));
  const int channel = choice(t, 4);
  const float odd = ONE_OF(t, float, 1, 0.999F, 1.001F, -1e30F, 2e30F, -INFINITY, NAN);
  if (!t->timed)
    rgba[4 * pixel + channel] = odd;
  bool solid = false;
  RUN_FOR(solid, t, fb_blend_kernels, is_solid, rgba, t->width);
  expect_number(t, solid);
}

static void to_gray(const float *values, float *rgba, int count) {
  for (int i = 0; i < 4 * count; i++)
    rgba[i] = i % 4 == 3 ? 1 : fabsf(values[i / 4]);
}

static void check_to_gray(Trial *t) {
  const float *values = random_floats(t, t->width, -1, 1);
  float *rgba = ROOM(t, float, 4 * t->width);
  RUN(t, fb_blend_kernels, to_gray, values, rgba, t->width);
  expect_pixels(t, rgba, EXACT);
}

// ---- The tables

static const Check resample_checks[] = {
    CHECK(FbResampleKernels, add_rows),
    CHECK(FbResampleKernels, downsample_row),
    CHECK(FbResampleKernels, decimate_row),
    CHECK(FbResampleKernels, upsample_row),
    CHECK(FbResampleKernels, lerp_rows),
    CHECK(FbResampleKernels, sharpen),
    {0},
};

static const Check blend_checks[] = {
    CHECK(FbBlendKernels, round_to_opaque),
    CHECK(FbBlendKernels, unpremultiply),
    CHECK(FbBlendKernels, mix),
    CHECK(FbBlendKernels, multiply),
    CHECK(FbBlendKernels, multiply_alpha),
    CHECK(FbBlendKernels, divide),
    CHECK(FbBlendKernels, is_solid),
    CHECK(FbBlendKernels, to_gray),
    {0},
};

const Table stages_tables[] = {
    TABLE(fb_resample_kernels, resample_checks),
    TABLE(fb_blend_kernels, blend_checks),
    {0},
};
