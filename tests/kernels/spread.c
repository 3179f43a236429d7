// SPDX-License-Identifier: GPL-3.0-or-later
// The kernels of core/spread.
#include "core/spread/private.h"
#include "tests/kernels/harness.h"

// ---- Coverage

static double along_axis(const FbNoiseAxes *axes, int axis, const double point[3]) {
  const float *row = axes->rows[axis];
  return row[0] * point[0] + row[1] * point[1] + row[2] * point[2];
}

// From −1 to 1. The constants are the pattern that each seed must keep.
static double value_noise(const FbOctave *octave, const double point[3]) {
  static const uint32_t steps[3] = {0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};
  double sum = 0;
  for (int corner = 0; corner < 8; corner++) {
    uint32_t number = octave->seed;
    double weight = 1;
    for (int axis = 0; axis < 3; axis++) {
      const double place = along_axis(&octave->axes, axis, point);
      const int side = corner >> axis & 1;
      number += (uint32_t)((int)floor(place) + side) * steps[axis];
      weight *= tent(side, smoothstep(place - floor(place)));
    }
    sum += weight * (int32_t)((number ^ number >> 15) * 0x2c1b3c6dU) * 0x1p-31;
  }
  return sum;
}

static double texture_noise(const FbNoise *noise, const double point[3]) {
  const FbSize size = noise->texture_size;
  const double x = along_axis(&noise->texture_axes, 0, point) * size.width - 0.5;
  const double y = along_axis(&noise->texture_axes, 1, point) * size.height - 0.5;
  double sum = 0;
  for (int k = 0; k < 4; k++)
    sum += tent(k % 2, x - floor(x)) * tent(k / 2, y - floor(y)) *
           noise->texture[fb_modulo((int)floor(y) + k / 2, size.height) * size.width +
                          fb_modulo((int)floor(x) + k % 2, size.width)];
  return sum;
}

static double noise_at(const FbNoise *noise, const double point[3]) {
  if (noise->texture)
    return texture_noise(noise, point);
  double sum = 0.5;
  for (int i = 0; i < FB_OCTAVES; i++)
    sum += noise->octaves[i].height * value_noise(&noise->octaves[i], point);
  return sum;
}

// `distance` is NULL for the straight one.
static double surface_coverage(const FbFront *front, double x, double y, double z,
                               const float *distance) {
  const double scale = z / front->center[2];
  const double point[3] = {x * scale, y * scale, front->focal * scale};
  const double straight =
      sqrt(squared(point[0] - front->center[0]) + squared(point[1] - front->center[1]) +
           squared(point[2] - front->focal));
  const double beyond = (distance ? *distance : straight) - front->radius +
                        front->noise.amount * unit(noise_at(&front->noise, point));
  return front->fade > 0 ? unit(1 - beyond / front->fade) : !exceeds(beyond, 0, 1e-3);
}

static void cover(const FbFront *front, const float *z, const float *distances, int x, float y,
                  float *coverage, int count) {
  for (int i = 0; i < count; i++) {
    const double depth = z ? z[i] : front->center[2];
    const double across = (x + i + 0.5) * front->step - front->half_width;
    const float *distance = distances ? distances + i : NULL;
    coverage[i] = isinf(distance ? *distance : depth)
                      ? -front->sky
                      : surface_coverage(front, across, y, depth, distance);
  }
}

static FbNoiseAxes random_axes(Trial *t, double most) {
  FbNoiseAxes axes;
  for (int i = 0; i < 9; i++)
    axes.rows[i / 3][i % 3] = uniform(t, -most, most);
  return axes;
}

static FbNoise random_noise(Trial *t, float amount, bool textured) {
  FbNoise noise = {amount, .texture_size = {5, 3}, .texture_axes = random_axes(t, 0.01)};
  noise.texture = textured ? random_floats(t, 5 * 3, -0.1, 1.1) : NULL;
  float rest = 0;
  for (int i = FB_OCTAVES - 1; i >= 0; i--) {
    const float height = 0.47F * powf(0.45F, i);
    noise.octaves[i] =
        (FbOctave){random_axes(t, 0.02 * (1 << i)), (uint32_t)whole(t, 0, 1 << 30), height, rest};
    rest += height * 1.001F;
  }
  return noise;
}

// At every width, the row runs from one side of the sphere to the other.
static void check_cover(Trial *t) {
  const int noise = choice(t, 3), depth = choice(t, 3);
  FbFront front = {200.0F / t->width, 100, {9, -7, 4}, .focal = 120, .radius = 60, .sky = 0.3F};
  front.half_width += 3 * front.step;
  front.fade = ONE_OF(t, float, 0, 20);
  front.noise = random_noise(t, noise ? 30 : 0, noise == 2);
  float *z = random_floats(t, t->width, 3, 5), *coverage = ROOM(t, float, t->width);
  SPRINKLE(t, z, t->width, 1, 4, 40, INFINITY);
  memcpy(coverage, z, sizeof *z * (size_t)t->width);
  const float *const depths[] = {NULL, z, coverage};
  float *distances = choice(t, 2) ? random_floats(t, t->width, 0, 100) : NULL;
  for (int i = 0; distances && i < t->width; i++)
    distances[i] = isinf(z[i]) || i % 7 == 3 ? INFINITY : distances[i];
  // Far noise is too fine for floats to agree on, and the straight distance never lets it count.
  for (int i = 0; distances && i < t->width; i++)
    distances[i] = z[i] == 40 ? 1000 : distances[i];
  RUN(t, fb_coverage_kernels, cover, &front, depths[depth], distances, 3, 11.5F, coverage,
      t->width);
  expect_values(t, coverage, 5e-6);
}

static void unite(const float *other, float *coverage, int count) {
  for (int i = 0; i < count; i++)
    coverage[i] = fabsf(other[i]) > fabsf(coverage[i]) ? other[i] : coverage[i];
}

static void check_unite(Trial *t) {
  float *other = random_floats(t, t->width, -1, 1), *coverage = random_floats(t, t->width, -1, 1);
  RUN(t, fb_coverage_kernels, unite, other, coverage, t->width);
  expect_values(t, coverage, EXACT);
}

static void take_away(const float *other, float *coverage, int count) {
  for (int i = 0; i < count; i++)
    coverage[i] = copysignf(fminf(fabsf(coverage[i]), 1 - fabsf(other[i])), coverage[i]);
}

static void check_take_away(Trial *t) {
  float *other = random_floats(t, t->width, -1, 1), *coverage = random_floats(t, t->width, -1, 1);
  RUN(t, fb_coverage_kernels, take_away, other, coverage, t->width);
  expect_values(t, coverage, EXACT);
}

static void invert(float *coverage, int count) {
  for (int i = 0; i < count; i++)
    coverage[i] = copysignf(1 - fabsf(coverage[i]), coverage[i]);
}

static void check_invert(Trial *t) {
  float *coverage = random_floats(t, t->width, -1, 1);
  SPRINKLE(t, coverage, t->width, 1, 0, -0.0F, 1);
  RUN(t, fb_coverage_kernels, invert, coverage, t->width);
  expect_values(t, coverage, EXACT);
}

// ---- Paint

static double boundary_strength(const FbPaint *params, double coverage) {
  if (!params->has_boundary || coverage <= 0 || coverage >= 1)
    return 0;
  const double bump = 4 * coverage * (1 - coverage);
  return params->glow ? 0.35 * squared(bump) + 0.65 * pow(bump, 16) : 1;
}

static void paint_pixel(const FbPaint *params, double coverage, float rgba[4]) {
  if (fabs(coverage) == 1)
    return;
  const double strength = boundary_strength(params, coverage);
  double gray = 0;
  for (int c = 0; c < 3; c++)
    gray += (double)params->luminance[c] * rgba[c];
  for (int c = 0; c < 3; c++) {
    const double drained = lerp(gray, rgba[c], fabs(coverage));
    const double lit = drained + (drained * params->gain[c] + params->light[c]) * strength;
    rgba[c] = lerp(rgba[c], lit, params->intensity);
  }
}

static FbPaint random_paint(Trial *t) {
  FbPaint params = {{0.2F, 0.7F, 0.1F}, uniform(t, 0.2, 1)};
  for (int c = 0; c < 3; c++) {
    params.gain[c] = uniform(t, -1, 1);
    params.light[c] = uniform(t, 0, 1);
  }
  return params;
}

static void paint(const FbPaint *params, const float *coverage, float *rgba, int count) {
  for (int i = 0; i < count; i++)
    paint_pixel(params, coverage[i], rgba + 4 * i);
}

static void check_paint(Trial *t) {
  FbPaint params = random_paint(t);
  params.has_boundary = choice(t, 2);
  params.glow = choice(t, 2);
  float *coverage = random_floats(t, t->width, -0.3, 1), *rgba = random_pixels(t);
  SPRINKLE(t, coverage, t->width, 1, 0, 1, -1);
  for (int i = 0; i < t->width; i += 2)
    if (fabsf(coverage[i]) == 1)
      rgba[4 * i + i % 3] = INFINITY;
  RUN(t, fb_paint_kernels, paint, &params, coverage, rgba, t->width);
  expect_pixels(t, rgba, 2e-6);
}

static void drain(const FbPaint *params, float *rgba, int count) {
  for (int i = 0; i < count; i++)
    paint_pixel(params, 0, rgba + 4 * i);
}

static void check_drain(Trial *t) {
  const FbPaint params = random_paint(t);
  float *rgba = random_pixels(t);
  RUN(t, fb_paint_kernels, drain, &params, rgba, t->width);
  expect_pixels(t, rgba, ROUNDING);
}

static void uncovered(float *coverage, const float *z, float focus, int count) {
  for (int i = 0; i < count; i++)
    coverage[i] = unit(1 - fabs(coverage[i])) * (z && z[i] < focus ? -1 : 1);
}

static void check_uncovered(Trial *t) {
  float *coverage = random_floats(t, t->width, -1.1, 1.1), *z = random_floats(t, t->width, 1, 3);
  SPRINKLE(t, z, t->width, 1, 2, INFINITY);
  const bool has_depth = choice(t, 2);
  RUN(t, fb_paint_kernels, uncovered, coverage, has_depth ? z : NULL, 2, t->width);
  expect_values(t, coverage, EXACT);
}

// ---- The tables

static const Check coverage_checks[] = {
    CHECK(FbCoverageKernels, cover),
    CHECK(FbCoverageKernels, unite),
    CHECK(FbCoverageKernels, take_away),
    CHECK(FbCoverageKernels, invert),
    {0},
};

static const Check paint_checks[] = {
    CHECK(FbPaintKernels, paint),
    CHECK(FbPaintKernels, drain),
    CHECK(FbPaintKernels, uncovered),
    {0},
};

const Table spread_tables[] = {
    TABLE(fb_coverage_kernels, coverage_checks),
    TABLE(fb_paint_kernels, paint_checks),
    {0},
};
