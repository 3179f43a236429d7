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

// ---- Geodesic distance

// By the law of cosines: the angles at A, from AB to the source and to C, add up.
static double across_triangle(double at_a, double at_b, double ab, double ac, double bc,
                              double plain) {
  const double nearer = fmin(at_a, at_b), back = FB_FRONT_STIFFNESS * fmax(ab - plain, 0);
  at_a += back;
  at_b += back;
  const double to_source = acos((squared(at_a) + squared(ab) - squared(at_b)) / (2 * at_a * ab));
  const double to_c = acos((squared(ac) + squared(ab) - squared(bc)) / (2 * ac * ab));
  const double from_source = acos((squared(at_b) + squared(ab) - squared(at_a)) / (2 * at_b * ab));
  const double from_c = acos((squared(bc) + squared(ab) - squared(ac)) / (2 * bc * ab));
  if (!(to_source + to_c < G_PI && from_source + from_c < G_PI))
    return INFINITY;
  return fmax(sqrt(squared(at_a) + squared(ac) - 2 * at_a * ac * cos(to_source + to_c)) - back,
              nearer);
}

static bool relax_line(const FbSweepLine *line, int x, float *distances, int count) {
  bool changed = false;
  for (int i = x; i < x + count; i++) {
    double best = line->before[i] + line->straight[i];
    for (int side = -1; side <= 1; side += 2) {
      const double slanting = side < 0 ? line->from_left[i] : line->from_right[i];
      best = fmin(best, line->before[i + side] + slanting);
      best = fmin(best, across_triangle(line->before[i], line->before[i + side],
                                        line->along[MIN(i, i + side)], line->straight[i], slanting,
                                        line->plain));
    }
    if (isfinite(best) && exceeds(distances[i] * (1 - FB_SWEEP_PRECISION), best, 1e-4))
      distances[i] = best, changed = true;
  }
  return changed;
}

static void check_relax_line(Trial *t) {
  const int count = fb_round_up(t->width, 8), room = count + 2;
  float *planes[] = {random_floats(t, room, 20, 21), random_floats(t, room, 0.9, 1.1),
                     random_floats(t, room, 0.9, 1.1), random_floats(t, room, 1.2, 1.6),
                     random_floats(t, room, 1.2, 1.6)};
  for (int i = 0; i < 5; i++)
    SPRINKLE(t, planes[i], room, 1, INFINITY);
  const FbSweepLine line = {planes[0], planes[1], planes[2],
                            planes[3], planes[4], ONE_OF(t, float, 1, INFINITY)};
  float *distances = choice(t, 2) ? random_floats(t, room, 21, 23) : random_floats(t, room, 1, 2);
  bool changed = false;
  RUN_FOR(changed, t, fb_geodesic_kernels, relax_line, &line, 1, distances, count);
  expect_floats(t, distances, room, 0, 2e-6);
  expect_number(t, changed);
}

enum { CELLS_ACROSS = 7, CELLS_DOWN = 4, CELLS = CELLS_ACROSS * CELLS_DOWN };

static FbGeodesic random_field(Trial *t, FbTerrain *terrain) {
  *terrain = (FbTerrain){.size = {CELLS_ACROSS, CELLS_DOWN}, .middle = 2};
  for (int c = 0; c < 3; c++)
    terrain->guide[c] = random_floats(t, CELLS, 0.5, 1);
  terrain->slack = random_floats(t, CELLS, 0, 0.2);
  for (int side = 0; side < 2; side++) {
    terrain->other_side[side] = ROOM(t, int32_t, CELLS);
    for (int i = 0; i < CELLS; i++)
      terrain->other_side[side][i] = whole(t, 0, CELLS - 1);
  }
  return (FbGeodesic){terrain, .distances = random_floats(t, CELLS, 1, 2)};
}

static int cell_at(int x, int y) {
  return CLAMP(y, 0, CELLS_DOWN - 1) * CELLS_ACROSS + CLAMP(x, 0, CELLS_ACROSS - 1);
}

static double distance_by_depth(const FbGeodesic *field, double x, double y, double disparity) {
  const FbTerrain *terrain = field->terrain;
  double misfits[4], nearness[4], found[4], least = INFINITY, sum = 0, weights[2] = {0, 0};
  for (int k = 0; k < 4; k++) {
    const int own = cell_at((int)x + k % 2, (int)y + k / 2);
    misfits[k] = INFINITY;
    for (int side = -1; side < 2; side++) {
      const int cell = side < 0 ? own : terrain->other_side[side][own];
      const double misfit =
          fmax(fabs(terrain->guide[0][cell] - disparity) - terrain->slack[cell], 0);
      if (misfit < misfits[k])
        misfits[k] = misfit, nearness[k] = terrain->guide[0][cell],
        found[k] = field->distances[cell];
    }
    least = fmin(least, misfits[k]);
  }
  for (int k = 0; k < 4; k++) {
    const double weight = (tent(k % 2, x - floor(x)) * tent(k / 2, y - floor(y)) + 1e-6) *
                          nearness[k] * fmax(1 - (misfits[k] - least) / (0.01 * disparity), 0);
    weights[isfinite(found[k]) != 0] += weight;
    sum += isfinite(found[k]) ? weight * found[k] : 0;
  }
  return weights[1] > weights[0] ? sum / weights[1] : INFINITY;
}

static void look_up_by_depth(const FbGeodesic *field, FbCellRow row, int x, const float *z,
                             float *distances, int count) {
  for (int i = 0; i < count; i++) {
    const double place = bound((x + i + 0.5) * row.step - 0.5, 0, CELLS_ACROSS - 1);
    distances[i] =
        isinf(z[i]) ? INFINITY
                    : row.scale * distance_by_depth(field, place, bound(row.y, 0, CELLS_DOWN - 1),
                                                    field->terrain->middle / z[i]);
  }
}

// A step that is a power of two puts each pixel at an exact place.
static FbCellRow random_cell_row(Trial *t) {
  return (FbCellRow){ldexpf(CELLS_ACROSS + 1, -(int)g_bit_storage((unsigned)t->width)),
                     ONE_OF(t, float, -0.3F, 1.3F, 3.4F), 3};
}

static void check_look_up_by_depth(Trial *t) {
  FbTerrain terrain;
  const FbGeodesic field = random_field(t, &terrain);
  SPRINKLE(t, field.distances, CELLS, 1, INFINITY);
  float *z = random_floats(t, t->width, 2, 4);
  SPRINKLE(t, z, t->width, 1, INFINITY);
  const FbCellRow row = random_cell_row(t);
  RUN(t, fb_geodesic_kernels, look_up_by_depth, &field, row, 0, z, z, t->width);
  expect_values(t, z, 2e-4); // the strict weights magnify the rounding of z
}

static void guide_of(const float *rgba, double guide[3]) {
  const double r = sqrt(bound(rgba[0], 0, 4)), g = sqrt(bound(rgba[1], 0, 4));
  const double b = sqrt(bound(rgba[2], 0, 4));
  guide[0] = 0.3 * r + 0.6 * g + 0.1 * b;
  guide[1] = 1.5 * (r - g);
  guide[2] = (r + g) / 2 - b;
}

static void to_guide(const float *rgba, float *const guide[3], int count) {
  for (int i = 0; i < count; i++) {
    double color[3];
    guide_of(rgba + 4 * i, color);
    for (int c = 0; c < 3; c++)
      guide[c][i] = color[c];
  }
}

static void check_to_guide(Trial *t) {
  float *rgba = random_pixels(t);
  SPRINKLE(t, rgba, t->width, 4, -1, NAN, INFINITY);
  float *const guide[3] = {ROOM(t, float, t->width), ROOM(t, float, t->width),
                           ROOM(t, float, t->width)};
  RUN(t, fb_geodesic_kernels, to_guide, rgba, guide, t->width);
  for (int c = 0; c < 3; c++)
    expect_values(t, guide[c], 2 * ROUNDING);
}

static double quadratic_spline(double x) {
  return fabs(x) < 0.5 ? 0.75 - x * x : squared(fmax(1.5 - fabs(x), 0)) / 2;
}

static void look_up_by_color(const FbGeodesic *field, FbCellRow row, int x, const float *rgba,
                             float *distances, int count) {
  const double y = bound(row.y, 0, CELLS_DOWN - 1);
  for (int i = 0; i < count; i++) {
    const double place = bound((x + i + 0.5) * row.step - 0.5, 0, CELLS_ACROSS - 1);
    double color[3], sum = 0, total = 0;
    if (rgba)
      guide_of(rgba + 4 * i, color);
    for (int v = -1; v <= CELLS_DOWN; v++)
      for (int u = -1; u <= CELLS_ACROSS; u++) {
        double unlike = squared(FB_LIKE_COLORS);
        for (int c = 0; rgba && c < 3; c++)
          unlike += squared(field->terrain->guide[c][cell_at(u, v)] - color[c]);
        const double weight =
            quadratic_spline(u - place) * quadratic_spline(v - y) / squared(unlike);
        sum += weight * field->distances[cell_at(u, v)];
        total += weight;
      }
    distances[i] = sum / total * row.scale;
  }
}

static void check_look_up_by_color(Trial *t) {
  FbTerrain terrain;
  const FbGeodesic field = random_field(t, &terrain);
  const float *rgba = choice(t, 2) ? random_pixels(t) : NULL;
  float *distances = ROOM(t, float, t->width);
  const FbCellRow row = random_cell_row(t);
  RUN(t, fb_geodesic_kernels, look_up_by_color, &field, row, 0, rgba, distances, t->width);
  expect_values(t, distances, 2e-6);
}

// ---- The glow

static void near_segment(FbSegment s, float step, int x, float y, float *nearest, int count) {
  for (int i = 0; i < count; i++) {
    const double across = (x + i + 0.5) * step - s.x, down = y - s.y;
    const double along = unit((across * s.dx + down * s.dy) / (squared(s.dx) + squared(s.dy)));
    nearest[i] = fmin(nearest[i], squared(across - along * s.dx) + squared(down - along * s.dy));
  }
}

static void check_near_segment(Trial *t) {
  const float length = ONE_OF(t, float, 0, 3);
  const FbSegment segment = {2, 1, uniform(t, -1, 1) * length, uniform(t, -1, 1) * length};
  float *nearest = random_floats(t, t->width, 0, 9);
  SPRINKLE(t, nearest, t->width, 1, INFINITY);
  RUN(t, fb_glow_kernels, near_segment, segment, 4.0F / t->width, 3, 1.5F, nearest, t->width);
  expect_values(t, nearest, 4e-6);
}

static double exposed(double exposure) {
  return 1 - 1 / (1 + exposure + squared(exposure) / 2);
}

static void shine(const FbShine *p, const float *distances, FbBloomRow row, float *rgba,
                  int count) {
  for (int i = 0; i < count; i++, rgba += 4) {
    const double nearest = distances ? distances[i] : INFINITY;
    const double bloom = lerp(row.above[i], row.below[i], row.down);
    const double core = squared(fmax(1 - nearest / squared(p->reach), 0)) /
                        (1 + nearest / squared(p->core)) * fmin(1.3 * bloom, 1);
    const double tint = exposed(p->tint[0] * bloom + p->tint[1] * core);
    for (int c = 0; c < 3; c++) {
      const double tinted = rgba[c] * lerp(1, p->color[c], tint);
      const double exposure = (p->bloom[c] + p->reflected[c] * unit(rgba[c])) * bloom +
                              p->halo[c] * core + p->warm[c] * squared(core) +
                              p->hot * pow(core, 4);
      if (isfinite(rgba[c]))
        rgba[c] = lerp(rgba[c], tinted + fmax(1 - tinted, 0) * exposed(exposure), p->opacity);
    }
  }
}

static void check_shine(Trial *t) {
  FbShine params = {2, 12, 0.8F, .tint = {1.3F, 0.8F}, .hot = 1.2F};
  for (int c = 0; c < 3; c++) {
    float *const factors[] = {params.color, params.bloom, params.reflected, params.halo,
                              params.warm};
    for (size_t k = 0; k < G_N_ELEMENTS(factors); k++)
      factors[k][c] = uniform(t, 0, 1);
  }
  float *nearest = random_floats(t, t->width, 0, 20);
  float *above = random_floats(t, t->width, 0, 2), *below = random_floats(t, t->width, 0, 2);
  float *rgba = random_pixels(t);
  SPRINKLE(t, nearest, t->width, 1, 200, INFINITY);
  SPRINKLE(t, above, t->width, 1, 0);
  for (int i = 0; i < t->width; i++)
    below[i] = above[i] > 0 ? below[i] : 0;
  const FbBloomRow bloom = {above, below, 0.3F};
  nearest = choice(t, 2) ? nearest : NULL;
  SPRINKLE(t, rgba, t->width, 4, 5, INFINITY);
  RUN(t, fb_glow_kernels, shine, &params, nearest, bloom, rgba, t->width);
  expect_pixels(t, rgba, 2e-6);
}

// ---- Paint

static void paint_pixel(const FbPaint *params, double coverage, float rgba[4]) {
  if (fabs(coverage) == 1)
    return;
  const double strength = params->has_boundary && coverage > 0 && coverage < 1;
  double gray = 0;
  for (int c = 0; c < 3; c++)
    gray += (double)params->luminance[c] * rgba[c];
  for (int c = 0; c < 3; c++) {
    const double drained = lerp(gray, rgba[c], fabs(coverage));
    const double lit = drained + drained * params->gain[c] * strength;
    rgba[c] = lerp(rgba[c], lit, params->intensity);
  }
}

static FbPaint random_paint(Trial *t) {
  FbPaint params = {{0.2F, 0.7F, 0.1F}, uniform(t, 0.2, 1)};
  for (int c = 0; c < 3; c++) {
    params.gain[c] = uniform(t, -1, 1);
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

static const Check geodesic_checks[] = {
    CHECK(FbGeodesicKernels, relax_line),
    CHECK(FbGeodesicKernels, look_up_by_depth),
    CHECK(FbGeodesicKernels, to_guide),
    CHECK(FbGeodesicKernels, look_up_by_color),
    {0},
};

static const Check glow_checks[] = {
    CHECK(FbGlowKernels, near_segment),
    CHECK(FbGlowKernels, shine),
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
    TABLE(fb_geodesic_kernels, geodesic_checks),
    TABLE(fb_glow_kernels, glow_checks),
    TABLE(fb_paint_kernels, paint_checks),
    {0},
};
