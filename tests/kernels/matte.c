// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/matte/private.h"
#include "tests/kernels/harness.h"

// A patch of `rows`, with what a matte might put in its planes.
static FbPatch random_patch(Trial *t, int rows) {
  const int stride = fb_round_up(t->width, FB_ROW_SLACK), count = stride * rows;
  FbPatch patch = {{0, 0, t->width, rows}, stride, count};
  for (int c = 0; c < 3; c++)
    patch.colors[c] = random_floats(t, count, 0.1, 1);
  for (int i = 0; i < FB_N_PRIORS; i++)
    patch.priors[i] = random_floats(t, count, 0, 1);
  for (int i = 0; i < FB_N_MODELS; i++)
    patch.models[i] = i <= FB_MODEL_OFFSET || i == FB_MODEL_BEND ? random_floats(t, count, -1, 1)
                                                                 : random_floats(t, count, 0.05, 1);
  patch.alpha = random_floats(t, count, 0, 1);
  SPRINKLE(t, patch.alpha, count, 1, 0, 1);
  SPRINKLE(t, patch.priors[FB_PRIOR_NEAR], count, 1, 0, 1);
  SPRINKLE(t, patch.priors[FB_PRIOR_MIXED], count, 1, 0);
  t->pixels = count;
  return patch;
}

static void take_colors(const float *rgba, const FbPatch *patch, int at, int count) {
  for (int i = 0; i < count; i++)
    for (int c = 0; c < 3; c++)
      patch->colors[c][at + i] = sqrt(bound(rgba[4 * i + c], 0, 4));
}

static void check_take_colors(Trial *t) {
  const FbPatch patch = random_patch(t, 2);
  float *rgba = random_floats(t, 4 * patch.stride, -0.1, 5);
  SPRINKLE(t, rgba, 4 * patch.stride, 1, NAN, INFINITY);
  RUN(t, fb_matte_kernels, take_colors, rgba, &patch, patch.stride, patch.stride);
  for (int c = 0; c < 3; c++)
    expect_floats(t, patch.colors[c], patch.count, 0, ROUNDING);
}

static void project(const FbPatch *patch, float *places) {
  for (int i = 0; i < patch->count; i++) {
    double place = -patch->models[FB_MODEL_OFFSET][i];
    for (int c = 0; c < 3; c++)
      place += (double)patch->models[FB_MODEL_AXIS + c][i] * patch->colors[c][i];
    places[i] =
        bound(place, -8, 9) + patch->models[FB_MODEL_BEND][i] * unit(place) * (1 - unit(place));
  }
}

static void check_project(Trial *t) {
  const FbPatch patch = random_patch(t, 1);
  float *places = ROOM(t, float, patch.count);
  RUN(t, fb_matte_kernels, project, &patch, places);
  expect_floats(t, places, patch.count, 0, 4 * ROUNDING);
}

// Student's t with 3 degrees of freedom.
static double density(double miss, double spread) {
  return 2 / (G_PI * sqrt(3) * spread * squared(1 + squared(miss / spread) / 3));
}

static void infer_alpha(const FbMatteConstants *constants, const FbPatch *patch, const float *bases,
                        float *places) {
  for (int i = 0; i < patch->count; i++) {
    const double place = places[i] - fmax(bases[i], 0) * patch->priors[FB_PRIOR_THIN][i],
                 x = unit(place);
    const double near_spread = patch->models[FB_MODEL_NEAR_SPREAD][i] + 1e-3;
    const double far_spread = patch->models[FB_MODEL_FAR_SPREAD][i] + 1e-3;
    const double spread = hypot(near_spread * x, far_spread * (1 - x));
    const double prior = patch->priors[FB_PRIOR_NEAR][i];
    const double near = prior * density(fmin(place - 1, 0), near_spread);
    const double far = (1 - prior) * density(fmax(place, 0), far_spread);
    const double busy = squared(far_spread / constants->busy) * patch->priors[FB_PRIOR_OUTSIDE][i];
    const double mixed = patch->priors[FB_PRIOR_MIXED][i] / (1 + pow(busy, 3)) *
                         density(place - x, spread) / density(0, spread) /
                         sqrt(1 + 6 * squared(spread));
    const double alpha = lerp(x, patch->priors[FB_PRIOR_ALPHA][i],
                              squared(spread) / (squared(spread) + constants->looseness));
    patch->alpha[i] = (near + mixed * alpha) / (near + far + mixed);
    places[i] = place;
  }
}

static void check_infer_alpha(Trial *t) {
  const FbPatch patch = random_patch(t, 1);
  const float *bases = random_floats(t, patch.count, -0.5, 1);
  float *places = random_floats(t, patch.count, -1, 2);
  RUN(t, fb_matte_kernels, infer_alpha, &fb_matte_constants, &patch, bases, places);
  expect_floats(t, patch.alpha, patch.count, 0,
                1e-5); // a spread of 0.05 magnifies rounding 20 times
  expect_floats(t, places, patch.count, 0, ROUNDING);
}

static void box(FbBoxKind kind, const float *from, int radius, int apart, float *to, int count) {
  for (int i = 0; i < count; i++) {
    const int reach = i < radius * apart || i >= count - radius * apart ? 0 : radius;
    double sum = 0, lowest = INFINITY, highest = -INFINITY;
    for (int k = -reach; k <= reach; k++) {
      sum += from[i + k * apart];
      lowest = fmin(lowest, from[i + k * apart]);
      highest = fmax(highest, from[i + k * apart]);
    }
    to[i] = kind == FB_BOX_MEAN ? sum / (2 * reach + 1) : kind == FB_BOX_LOWEST ? lowest : highest;
  }
}

static void check_box(Trial *t) {
  const FbPatch patch = random_patch(t, 8);
  const FbBoxKind kind = ONE_OF(t, FbBoxKind, FB_BOX_MEAN, FB_BOX_LOWEST, FB_BOX_HIGHEST);
  const int radius = ONE_OF(t, int, 0, 1, 3), apart = ONE_OF(t, int, 1, patch.stride);
  RUN(t, fb_matte_kernels, box, kind, patch.alpha, radius, apart, patch.colors[0], patch.count);
  expect_floats(t, patch.colors[0], patch.count, 0, ROUNDING);
}

static void multiply_planes(const float *a, const float *b, float *product, int count) {
  for (int i = 0; i < count; i++)
    product[i] = a[i] * b[i];
}

static void check_multiply_planes(Trial *t) {
  const FbPatch patch = random_patch(t, 1);
  RUN(t, fb_matte_kernels, multiply_planes, patch.colors[0], patch.colors[1], patch.alpha,
      patch.count);
  expect_floats(t, patch.alpha, patch.count, 0, EXACT);
}

static void fit_lines(const FbMatteConstants *constants, const FbPatch *patch,
                      float *const means[4]) {
  for (int i = 0; i < patch->count; i++) {
    const double guide = means[0][i], seen = means[1][i], trust = patch->priors[FB_PRIOR_TRUST][i];
    const double alpha = lerp(seen, patch->priors[FB_PRIOR_ALPHA][i], trust);
    const double slope = (means[3][i] - guide * seen) /
                         (fmax(means[2][i] - squared(guide), 0) + constants->smoothing) *
                         lerp(1, constants->trusted_slope * fmin(alpha / (seen + 1e-3), 1), trust);
    means[0][i] = slope;
    means[1][i] = alpha - slope * guide;
  }
}

static void check_fit_lines(Trial *t) {
  const FbPatch patch = random_patch(t, 1);
  float *const means[] = {random_floats(t, patch.count, -0.5, 0.5), patch.alpha,
                          random_floats(t, patch.count, 0.5, 1), patch.colors[0]};
  RUN(t, fb_matte_kernels, fit_lines, &fb_matte_constants, &patch, means);
  expect_floats(t, means[0], patch.count, 0, 8 * ROUNDING);
  expect_floats(t, means[1], patch.count, 0, 8 * ROUNDING);
}

static void apply_lines(const float *slopes, const float *offsets, const float *guide, float snap,
                        float *alpha, int count) {
  for (int i = 0; i < count; i++)
    alpha[i] = unit(((double)slopes[i] * guide[i] + offsets[i] - snap) / (1 - 2.0 * snap));
}

static void check_apply_lines(Trial *t) {
  const FbPatch patch = random_patch(t, 1);
  RUN(t, fb_matte_kernels, apply_lines, patch.colors[0], patch.models[FB_MODEL_OFFSET],
      patch.colors[1], 0.02F, patch.alpha, patch.count);
  expect_floats(t, patch.alpha, patch.count, 0, 2 * ROUNDING);
}

static void split(const FbMatteConstants *constants, const FbPatch *patch) {
  for (int i = 0; i < patch->count; i++)
    for (int c = 0; c < 3; c++) {
      const double alpha = patch->alpha[i], light = squared(patch->colors[c][i]);
      const double near =
          squared(alpha * (patch->models[FB_MODEL_NEAR_SPREAD][i] + constants->near_blame));
      const double far =
          squared((1 - alpha) * (patch->models[FB_MODEL_FAR_SPREAD][i] + constants->far_blame));
      const double expected = alpha * patch->models[FB_MODEL_NEAR + c][i];
      const double part = lerp(expected, light - (1 - alpha) * patch->models[FB_MODEL_FAR + c][i],
                               near / (near + far));
      patch->colors[c][i] = unit((part + 1e-6 * alpha) / (light + 1e-6));
    }
}

static void check_split(Trial *t) {
  const FbPatch patch = random_patch(t, 1);
  RUN(t, fb_matte_kernels, split, &fb_matte_constants, &patch);
  for (int c = 0; c < 3; c++)
    expect_floats(t, patch.colors[c], patch.count, 0, 100 * ROUNDING); // the light may be 0.01
}

static double purity(double alpha, double tolerance, double impure) {
  return squared(fmax(1 - (1 - alpha) / tolerance, 0)) + impure * pow(alpha, 4);
}

static void sum_moments(const FbMatteConstants *constants, const FbPatch *patch,
                        const float *unknown, int at, float *sums, int count) {
  static const int factors[FB_MOMENTS][2] = {{3, 3}, {0, 3}, {1, 3}, {2, 3}, {0, 0},
                                             {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}};
  for (int m = 0; m < 2 * FB_MOMENTS; m++)
    for (int x = 0; x < count; x++) {
      double sum = 0;
      for (int i = at + x; i < at + 4 * patch->stride; i += patch->stride) {
        const double color[] = {patch->colors[0][i], patch->colors[1][i], patch->colors[2][i], 1};
        const double prior = patch->priors[FB_PRIOR_NEAR][i], alpha = patch->alpha[i];
        const double weight =
            m / FB_MOMENTS == FB_SIDE_NEAR
                ? prior * purity(alpha, constants->pure_near, constants->impure)
                : (1 - prior) * purity(1 - alpha, constants->pure_far, constants->impure) +
                      constants->broad * patch->priors[FB_PRIOR_THIN][i];
        sum += unknown[i] * weight * color[factors[m % FB_MOMENTS][0]] *
               color[factors[m % FB_MOMENTS][1]];
      }
      sums[m * count + x] = sum;
    }
}

static void check_sum_moments(Trial *t) {
  const FbPatch patch = random_patch(t, 5);
  const float *unknown = random_floats(t, patch.count, 0, 1);
  float *sums = ROOM(t, float, 2 * FB_MOMENTS * patch.stride);
  RUN(t, fb_matte_kernels, sum_moments, &fb_matte_constants, &patch, unknown, patch.stride, sums,
      patch.stride);
  expect_floats(t, sums, 2 * FB_MOMENTS * patch.stride, 0,
                1e-5); // a small tolerance magnifies rounding
}

// ---- Parts of pixels

static void take(float *far, float *near, int count) {
  for (int i = 0; i < 4 * count; i++)
    if (i % 4 < 3) {
      near[i] = isfinite(far[i]) ? near[i] * far[i] : 0;
      far[i] -= near[i];
    }
}

static void check_take(Trial *t) {
  float *far = random_pixels(t), *near = random_pixels(t);
  SPRINKLE(t, far, 4 * t->width, 1, INFINITY, 0);
  RUN(t, fb_parts_kernels, take, far, near, t->width);
  expect_pixels(t, far, ROUNDING);
  expect_pixels(t, near, ROUNDING);
}

static void join(float *far, float *near, int count) {
  for (int i = 0; i < 4 * count; i++)
    if (i % 4 < 3) {
      far[i] += near[i];
      near[i] = unit(near[i] / far[i]);
    }
}

static void check_join(Trial *t) {
  float *far = random_pixels(t), *near = random_pixels(t);
  SPRINKLE(t, far, 4 * t->width, 1, INFINITY, 0);
  SPRINKLE(t, near, 4 * t->width, 1, 0);
  RUN(t, fb_parts_kernels, join, far, near, t->width);
  expect_pixels(t, far, ROUNDING);
  expect_pixels(t, near, ROUNDING);
}

// ---- The tables

static const Check matte_checks[] = {
    CHECK(FbMatteKernels, take_colors),     CHECK(FbMatteKernels, project),
    CHECK(FbMatteKernels, infer_alpha),     CHECK(FbMatteKernels, box),
    CHECK(FbMatteKernels, multiply_planes), CHECK(FbMatteKernels, fit_lines),
    CHECK(FbMatteKernels, apply_lines),     CHECK(FbMatteKernels, split),
    CHECK(FbMatteKernels, sum_moments),     {0},
};

static const Check parts_checks[] = {CHECK(FbPartsKernels, take), CHECK(FbPartsKernels, join), {0}};

const Table matte_tables[] = {
    TABLE(fb_matte_kernels, matte_checks),
    TABLE(fb_parts_kernels, parts_checks),
    {0},
};
