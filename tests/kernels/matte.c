// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/matte/private.h"
#include "tests/kernels/harness.h"

// ---- Patches

enum { FIRST = FB_PATCH_MARGIN, ROWS = 4 };

#define EACH_PLACE(column, row, area)                              \
  for (int(row) = (area).y; (row) < fb_rect_bottom(area); (row)++) \
    for (int(column) = (area).x; (column) < fb_rect_right(area); (column)++)

// A few rows of a patch's square, not lined up with vectors.
static FbRect area_of(Trial *t) {
  const FbRect area = {FIRST - 1, FIRST, MIN(t->width, FB_PATCH_SIDE), ROWS};
  t->pixels = area.width * area.height;
  return area;
}

static void fill_plane(Trial *t, FbPatchRow *plane, FbRect area, double low, double high) {
  EACH_PLACE (x, y, area)
    plane[y][x] = uniform(t, low, high);
}

// The first `signed_planes` go down to −1, and the rest to `low`.
static void fill_grid(Trial *t, FbGridRow rows[], int planes, int signed_planes, double low) {
  FbPatchRow *stretched = ROOM(t, FbPatchRow, 2 * planes);
  for (int i = 0; i < 2 * planes; i++)
    fill_plane(t, stretched, (FbRect){0, i, FB_PATCH_STRIDE, 1},
               i % planes < signed_planes ? -1 : low, 1);
  for (int y = 0; y < FB_PATCH_ROWS; y++)
    rows[y] = (FbGridRow){stretched, stretched + planes, uniform(t, 0, 1)};
}

// It has grids, and colors in `area`. Its other planes are rubbish.
static FbPatch *random_patch(Trial *t, FbRect area, int radius) {
  FbPatch *patch = ROOM(t, FbPatch, 1);
  patch->radius = radius;
  for (int c = 0; c < 3; c++)
    fill_plane(t, patch->colors[c], area, 0.1, 1);
  fill_grid(t, patch->priors, FB_N_PRIORS, 0, 0);
  fill_grid(t, patch->models, FB_N_MODELS, FB_MODEL_OFFSET + 1, 0.05);
  fill_grid(t, patch->means, FB_N_MEANS, 0, 0.05);
  return patch;
}

static void set_prior(const FbPatch *patch, int plane, int from, int to, float value) {
  for (int x = from; x < to; x++)
    patch->priors[0].above[plane][x] = patch->priors[0].below[plane][x] = value;
}

static double grid_value(const FbGridRow rows[], int plane, int x, int y) {
  return lerp(rows[y].above[plane][x], rows[y].below[plane][x], rows[y].down);
}

static void expect_area(Trial *t, FbPatchRow *plane, FbRect area, double tolerance) {
  for (int y = area.y; y < fb_rect_bottom(area); y++)
    expect_floats(t, plane[y] + area.x, area.width, FB_ROW_SLACK, tolerance);
}

static FbRect window_at(const FbPatch *patch, int x, int y) {
  return fb_rect_grow((FbRect){x, y, 1, 1}, patch->radius, patch->radius);
}

static void stretch(FbPlanes grid, int planes, int top, int height, const float *places,
                    FbPatchRow *results, int x, int count) {
  for (int row = 0; row < height * planes; row++)
    for (int i = 0; i < count; i++) {
      const float *samples = fb_plane(grid, row % planes) + (top + row / planes) * grid.size.width;
      results[row][x + i] = lerp(samples[(int)places[i]], samples[(int)ceilf(places[i])],
                                 places[i] - floorf(places[i]));
    }
}

static void check_stretch(Trial *t) {
  const FbRect area = area_of(t);
  const int planes = ONE_OF(t, int, FB_N_PRIORS, FB_N_MODELS), width = ONE_OF(t, int, 1, 12, 150);
  const FbPlanes grid = {{width, 3}, random_floats(t, planes * width * 3, -1, 1)};
  float *places = ROOM(t, float, FB_PATCH_SIDE);
  for (int i = 0; i < FB_PATCH_SIDE; i++)
    places[i] = bound((i - 2) * width / 57.0, 0, width - 1);
  FbPatchRow *results = ROOM(t, FbPatchRow, 2 * planes);
  RUN(t, fb_matte_kernels, stretch, grid, planes, 1, 2, places, results, area.x, area.width);
  expect_area(t, results, (FbRect){area.x, 0, area.width, 2 * planes}, ROUNDING);
}

static void take_colors(const float *rgba, FbPatch *patch, int x, int y, int count) {
  for (int i = 0; i < count; i++)
    for (int c = 0; c < 3; c++)
      patch->colors[c][y][x + i] = sqrt(bound(rgba[4 * i + c], 0, 4));
}

static void check_take_colors(Trial *t) {
  const FbRect row = {FIRST - 1, FIRST, t->pixels = MIN(t->width, FB_PATCH_SIDE), 1};
  FbPatch *patch = ROOM(t, FbPatch, 1);
  float *rgba = random_floats(t, 4 * row.width, -0.1, 5);
  SPRINKLE(t, rgba, 4 * row.width, 1, NAN, INFINITY);
  RUN(t, fb_matte_kernels, take_colors, rgba, patch, row.x, row.y, row.width);
  for (int c = 0; c < 3; c++)
    expect_area(t, patch->colors[c], row, ROUNDING);
}

static void project(FbPatch *patch, FbRect area) {
  EACH_PLACE (x, y, area) {
    double place = -grid_value(patch->models, FB_MODEL_OFFSET, x, y);
    for (int c = 0; c < 3; c++)
      place += grid_value(patch->models, FB_MODEL_AXIS + c, x, y) * patch->colors[c][y][x];
    patch->guide[y][x] = bound(place, -8, 9) + grid_value(patch->models, FB_MODEL_BEND, x, y) *
                                                   unit(place) * (1 - unit(place));
  }
}

static void check_project(Trial *t) {
  const FbRect area = area_of(t);
  FbPatch *patch = random_patch(t, area, 0);
  RUN(t, fb_matte_kernels, project, patch, area);
  expect_area(t, patch->guide, area, 4 * ROUNDING);
}

static float lowest_in(FbPatchRow *plane, FbRect window) {
  float lowest = INFINITY;
  EACH_PLACE (x, y, window)
    lowest = fminf(lowest, plane[y][x]);
  return lowest;
}

static void open_guide(FbPatch *patch, FbRect area) {
  EACH_PLACE (x, y, area) {
    patch->spare[0][y][x] = -INFINITY;
    EACH_PLACE (i, j, window_at(patch, x, y))
      patch->spare[0][y][x] =
          fmaxf(patch->spare[0][y][x], lowest_in(patch->guide, window_at(patch, i, j)));
  }
}

static void check_open_guide(Trial *t) {
  const FbRect area = area_of(t);
  const int radius = choice(t, FB_MOST_RADIUS + 1);
  FbPatch *patch = random_patch(t, area, radius);
  fill_plane(t, patch->guide, fb_rect_grow(area, 2 * radius, 2 * radius), -1, 2);
  RUN(t, fb_matte_kernels, open_guide, patch, area);
  expect_area(t, patch->spare[0], area, EXACT);
  may_overwrite(t, patch->spare[1], sizeof patch->spare[1]);
}

// Student's t with 3 degrees of freedom.
static double density(double miss, double spread) {
  return 2 / (G_PI * sqrt(3) * spread * squared(1 + squared(miss / spread) / 3));
}

static double posterior_mean(const FbMatteConstants *constants, const FbPatch *patch, int x, int y,
                             double place, bool bold) {
  const double within = unit(place);
  const double near_spread = grid_value(patch->models, FB_MODEL_NEAR_SPREAD, x, y) + 1e-3;
  const double far_spread = grid_value(patch->models, FB_MODEL_FAR_SPREAD, x, y) + 1e-3;
  const double spread = hypot(near_spread * within, far_spread * (1 - within));
  const double prior = grid_value(patch->priors, FB_PRIOR_NEAR, x, y);
  const double near = prior * density(fmin(place - 1, 0), near_spread);
  const double far = (1 - prior) * density(fmax(place, 0), far_spread);
  const double busy = bold ? 0
                           : squared(far_spread / constants->busy) *
                                 grid_value(patch->priors, FB_PRIOR_OUTSIDE, x, y);
  const double mixed = grid_value(patch->priors, FB_PRIOR_MIXED, x, y) / (1 + pow(busy, 3)) *
                       density(place - within, spread) / density(0, spread) /
                       sqrt(1 + 6 * squared(spread));
  const double alpha = lerp(within, grid_value(patch->priors, FB_PRIOR_ALPHA, x, y),
                            squared(spread) / (squared(spread) + constants->looseness));
  return (near + mixed * alpha) / (near + far + mixed);
}

static FbRect infer_alpha(const FbMatteConstants *constants, FbPatch *patch, FbRect area,
                          bool bold) {
  FbRect near = {0}, far = {0};
  EACH_PLACE (x, y, area) {
    const double place = patch->guide[y][x] - fmax(patch->spare[0][y][x], 0) *
                                                  grid_value(patch->priors, FB_PRIOR_THIN, x, y);
    const double raw = posterior_mean(constants, patch, x, y, place, bold);
    const double trusted = lerp(raw, grid_value(patch->priors, FB_PRIOR_ALPHA, x, y),
                                grid_value(patch->priors, FB_PRIOR_TRUST, x, y));
    const FbRect reach = fb_rect_grow((FbRect){x, y, 1, 1}, 2 * patch->radius, 2 * patch->radius);
    patch->guide[y][x] = place;
    patch->raw[y][x] = raw;
    patch->alpha[y][x] = exceeds(raw, 0.5, 1e-5);
    if (exceeds(fmax(raw, trusted), constants->snap, 1e-5))
      near = fb_rect_union(near, reach);
    if (exceeds(1 - constants->snap, fmin(raw, trusted), 1e-5))
      far = fb_rect_union(far, reach);
  }
  return fb_rect_intersect(near, far);
}

static void check_infer_alpha(Trial *t) {
  const FbRect area = area_of(t);
  FbPatch *patch = random_patch(t, area, 2);
  const bool bold = choice(t, 2);
  fill_plane(t, patch->guide, area, -1, 2);
  fill_plane(t, patch->spare[0], area, -0.5, 1);
  // The first columns are surely far, and the last surely near.
  const int from = FIRST + 5, to = FIRST + 40;
  for (int plane = FB_PRIOR_NEAR; plane <= FB_PRIOR_ALPHA; plane++) {
    set_prior(patch, plane, 0, from, 0);
    set_prior(patch, plane, to, FB_PATCH_STRIDE, plane != FB_PRIOR_MIXED);
  }
  FbRect soft = {0};
  RUN_FOR(soft, t, fb_matte_kernels, infer_alpha, &fb_matte_constants, patch, area, bold);
  expect_rect(t, soft);
  expect_area(t, patch->raw, area, 1e-5); // a spread of 0.05 magnifies rounding 20 times
  expect_area(t, patch->alpha, area, EXACT);
  expect_area(t, patch->guide, area, ROUNDING);
}

// Of the product of two planes, or without `other` of one.
static double mean_in(FbPatchRow *plane, FbPatchRow *other, FbRect window) {
  double sum = 0;
  EACH_PLACE (x, y, window)
    sum += (double)plane[y][x] * (other ? other[y][x] : 1);
  return sum / (window.width * window.height);
}

static void fit_lines(const FbMatteConstants *constants, FbPatch *patch, FbRect area) {
  EACH_PLACE (x, y, area) {
    const FbRect window = window_at(patch, x, y);
    const double guide = mean_in(patch->guide, NULL, window),
                 seen = mean_in(patch->raw, NULL, window);
    const double trust = grid_value(patch->priors, FB_PRIOR_TRUST, x, y);
    const double alpha = lerp(seen, grid_value(patch->priors, FB_PRIOR_ALPHA, x, y), trust);
    const double variance = mean_in(patch->guide, patch->guide, window) - squared(guide);
    const double slope = (mean_in(patch->guide, patch->raw, window) - guide * seen) /
                         (variance + constants->smoothing) *
                         lerp(1, constants->trusted_slope * fmin(alpha / (seen + 1e-3), 1), trust);
    patch->spare[0][y][x] = slope;
    patch->spare[1][y][x] = alpha - slope * guide;
  }
}

static void check_fit_lines(Trial *t) {
  const FbRect area = area_of(t);
  const int radius = 1 + choice(t, FB_MOST_RADIUS);
  FbPatch *patch = random_patch(t, area, radius);
  fill_plane(t, patch->guide, fb_rect_grow(area, radius, radius), -1, 1);
  fill_plane(t, patch->raw, fb_rect_grow(area, radius, radius), 0, 1);
  RUN(t, fb_matte_kernels, fit_lines, &fb_matte_constants, patch, area);
  for (int i = 0; i < 2; i++)
    expect_area(t, patch->spare[i], area, 8 * ROUNDING);
}

static void apply_lines(const FbMatteConstants *constants, FbPatch *patch, FbRect area) {
  EACH_PLACE (x, y, area) {
    const FbRect window = window_at(patch, x, y);
    const double smooth = mean_in(patch->spare[0], NULL, window) * patch->guide[y][x] +
                          mean_in(patch->spare[1], NULL, window);
    patch->alpha[y][x] = unit((smooth - constants->snap) / (1 - 2.0 * constants->snap));
  }
}

static void check_apply_lines(Trial *t) {
  const FbRect area = area_of(t);
  const int radius = choice(t, FB_MOST_RADIUS + 1);
  FbPatch *patch = random_patch(t, area, radius);
  fill_plane(t, patch->guide, area, -1, 2);
  for (int i = 0; i < 2; i++)
    fill_plane(t, patch->spare[i], fb_rect_grow(area, radius, radius), 0, 1);
  RUN(t, fb_matte_kernels, apply_lines, &fb_matte_constants, patch, area);
  for (int y = area.y; y < fb_rect_bottom(area); y++)
    expect_floats(t, patch->alpha[y] + area.x, area.width, 0, 2 * ROUNDING);
}

static double side_at(const FbSideRow *sides, int side, int i) {
  const double own = sides->own[side][i];
  const double gap = sides->own[FB_SIDE_NEAR][i] - sides->own[FB_SIDE_FAR][i];
  double sum = 0;
  for (int k = 0; k < 4; k++) {
    const double value = sides->corners[side][k / 2][k % 2][i];
    const bool same = own > 0 && value > 0 && exceeds(0.3 * gap, fabs(value - own), 1e-6);
    sum += tent(k / 2, sides->down) * tent(k % 2, sides->across[i]) * (same ? value : own);
  }
  return sum;
}

static double near_z_at(const FbPatch *patch, const FbSideRow *sides, int i, int y, double own) {
  const double smooth = side_at(sides, FB_SIDE_NEAR, i);
  const double kept = unit(2 - 2 * fabs(own - smooth) / sides->tolerance) *
                      fmax(1 - 8 * grid_value(patch->priors, FB_PRIOR_MIXED, FIRST + i, y), 0);
  return 1 / lerp(smooth, own, kept);
}

static unsigned assign_depths(FbPatch *patch, const FbSideRow *sides, int y, float *far_z,
                              float *near_z) {
  unsigned found = 0;
  for (int i = 0; i < FB_PATCH_SIDE; i++) {
    float *alpha = &patch->alpha[y][FIRST + i];
    const double own = 1.0 / far_z[i];
    const bool near = sides->own[FB_SIDE_NEAR][i] > 0 && *alpha > 0.002F,
               far = sides->own[FB_SIDE_NEAR][i] > 0 && *alpha < 0.998F;
    const bool moves =
        far && exceeds(fabs(own - sides->own[FB_SIDE_FAR][i]), sides->tolerance, 1e-6);
    far_z[i] = moves ? 1 / side_at(sides, FB_SIDE_FAR, i) : far_z[i];
    near_z[i] = near ? near_z_at(patch, sides, i, y, own) : far_z[i];
    far_z[i] = far ? far_z[i] : near_z[i];
    *alpha = near && far ? *alpha : 0;
    found |= (unsigned)(near && far) << i / FB_PIECE | (unsigned)(near || moves)
                                                           << FB_PATCH_SIDE / FB_PIECE;
  }
  return found;
}

static void check_assign_depths(Trial *t) {
  enum { SIDE = FB_PATCH_SIDE };
  const FbRect row = {FIRST, FIRST, t->pixels = SIDE, 1};
  FbPatch *patch = random_patch(t, row, 0);
  FbSideRow sides = {.across = random_floats(t, SIDE, 0, 1), uniform(t, 0, 1), 0.2F};
  for (int i = 0; i < SIDE; i++) {
    sides.own[FB_SIDE_NEAR][i] = i < t->width ? uniform(t, 0.7, 1) : 0;
    sides.own[FB_SIDE_FAR][i] = uniform(t, 0.2, 0.5);
    for (int k = 0; k < 4; k++) {
      sides.corners[FB_SIDE_NEAR][k / 2][k % 2][i] = uniform(t, 0.6, 1);
      sides.corners[FB_SIDE_FAR][k / 2][k % 2][i] = uniform(t, 0.1, 0.5);
    }
  }
  float *far_z = random_floats(t, SIDE, 1, 3), *near_z = ROOM(t, float, SIDE);
  fill_plane(t, patch->alpha, row, 0, 1);
  set_prior(patch, FB_PRIOR_MIXED, 0, FIRST + SIDE / 2, 0.05F);
  SPRINKLE(t, patch->alpha[row.y] + row.x, SIDE, 1, 0, 1);
  SPRINKLE(t, (float *)sides.corners, 8 * SIDE, 1, 0);
  SPRINKLE(t, sides.own[FB_SIDE_FAR], SIDE, 1, 0);
  SPRINKLE(t, far_z, SIDE, 1, INFINITY);
  unsigned found = 0;
  RUN_FOR(found, t, fb_matte_kernels, assign_depths, patch, &sides, row.y, far_z, near_z);
  expect_number(t, found);
  expect_floats(t, far_z, SIDE, 0, 4 * ROUNDING);
  expect_floats(t, near_z, SIDE, 0, 4 * ROUNDING);
  expect_area(t, patch->alpha, row, EXACT);
}

static uint8_t byte_of_share(double share) {
  const double level = 255 * unit(share);
  return (uint8_t)((int)level + exceeds(level - floor(level), 0.5, 6e-3));
}

static void split(const FbMatteConstants *constants, const FbPatch *patch, int x, int y,
                  uint8_t *shares) {
  for (const int end = x + FB_PIECE; x < end; x++, shares += 4) {
    const double alpha = patch->alpha[y][x];
    const double near = squared(
        alpha * (grid_value(patch->models, FB_MODEL_NEAR_SPREAD, x, y) + constants->near_blame));
    const double far = squared((1 - alpha) * (grid_value(patch->models, FB_MODEL_FAR_SPREAD, x, y) +
                                              constants->far_blame));
    for (int c = 0; c < 3; c++) {
      const double light = squared(patch->colors[c][y][x]);
      const double part =
          lerp(alpha * grid_value(patch->means, FB_MEAN_NEAR + c, x, y),
               light - (1 - alpha) * grid_value(patch->means, FB_MEAN_FAR + c, x, y),
               near / (near + far));
      shares[c] = byte_of_share((part + 1e-6 * alpha) / (light + 1e-6));
    }
    shares[3] = byte_of_share(alpha);
  }
}

static void check_split(Trial *t) {
  const FbRect piece = {FIRST, FIRST, t->pixels = FB_PIECE, 1};
  FbPatch *patch = random_patch(t, piece, 0);
  uint8_t *shares = ROOM(t, uint8_t, 4 * FB_PIECE);
  fill_plane(t, patch->alpha, piece, 0, 1);
  SPRINKLE(t, patch->alpha[piece.y] + piece.x, FB_PIECE, 1, 0);
  RUN(t, fb_matte_kernels, split, &fb_matte_constants, patch, piece.x, piece.y, shares);
  expect_bytes(t, shares, sizeof(uint8_t[FB_PIECE][4]));
}

static double purity(double alpha, double tolerance, double impure) {
  return squared(fmax(1 - (1 - alpha) / tolerance, 0)) + impure * pow(alpha, 4);
}

// Which of red, green, blue and 1 each moment is the product of.
static const int factors[FB_MOMENTS][2] = {{3, 3}, {0, 3}, {1, 3}, {2, 3}, {0, 0},
                                           {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}};

static void add_sample(float moments[FB_MOMENTS], double weight, const double color[4]) {
  for (int m = 0; m < FB_MOMENTS; m++)
    moments[m] += weight * color[factors[m][0]] * color[factors[m][1]];
}

static void sum_moments(const FbMatteConstants *constants, const FbPatch *patch, bool has_alpha,
                        FbPatchRow unknown[2], int x, int y, FbMoments *sums, int count) {
  const FbRect area = {x, y, FB_CELL_SAMPLES * count, FB_CELL_SAMPLES};
  memset(sums, 0, sizeof *sums * (size_t)count);
  EACH_PLACE (i, j, area) {
    const double color[] = {patch->colors[0][j][i], patch->colors[1][j][i], patch->colors[2][j][i],
                            1};
    const double prior = grid_value(patch->priors, FB_PRIOR_NEAR, i, j);
    const double alpha = has_alpha ? patch->alpha[j][i] : prior;
    const double weights[] = {
        prior * purity(alpha, constants->pure_near, constants->impure),
        (1 - prior) * purity(1 - alpha, constants->pure_far, constants->impure) +
            constants->broad * grid_value(patch->priors, FB_PRIOR_THIN, i, j)};
    for (int side = 0; side < 2; side++)
      add_sample(sums[(i - x) / FB_CELL_SAMPLES].of[side], unknown[(j - y) / 2][i] * weights[side],
                 color);
  }
}

static void expect_moments(Trial *t, const FbMoments *moments, int count, double tolerance) {
  expect_floats(t, (const float *)moments, FB_CELL_MOMENTS * count, 0, tolerance);
}

static void check_sum_moments(Trial *t) {
  const int count = MIN(fb_round_up(t->width, 2), FB_PATCH_SIDE / FB_CELL_SAMPLES);
  const FbRect area = {FIRST, FIRST, FB_CELL_SAMPLES * count, FB_CELL_SAMPLES};
  const bool has_alpha = choice(t, 2);
  FbPatch *patch = random_patch(t, area, 0);
  FbPatchRow *unknown = (FbPatchRow *)random_floats(t, 2 * FB_PATCH_STRIDE, 0, 1);
  FbMoments *sums = ROOM(t, FbMoments, count);
  fill_plane(t, patch->alpha, area, 0, 1);
  t->pixels = area.width * area.height;
  RUN(t, fb_matte_kernels, sum_moments, &fb_matte_constants, patch, has_alpha, unknown, area.x,
      area.y, sums, count);
  expect_moments(t, sums, count, 1e-5); // a small tolerance magnifies rounding
}

// ---- The color models

static FbMoments *random_moments(Trial *t, int count) {
  return (FbMoments *)random_floats(t, FB_CELL_MOMENTS * count, 0, 1);
}

static double moment_at(const FbMoments *row, int width, int x, int m) {
  return row[CLAMP(x, 0, width - 1)].of[m / FB_MOMENTS][m % FB_MOMENTS];
}

static void pull(const FbMoments *upper, const FbMoments *lower, int width, FbMoments *means) {
  for (int x = 0; x < width; x += 2)
    for (int m = 0; m < FB_CELL_MOMENTS; m++) {
      double sum = 0;
      for (int i = 0; i < 4; i++)
        sum += moment_at(i / 2 ? lower : upper, width, x + i % 2, m);
      means[x / 2].of[m / FB_MOMENTS][m % FB_MOMENTS] = sum / 4;
    }
}

static void check_pull(Trial *t) {
  const FbMoments *upper = random_moments(t, t->width), *lower = random_moments(t, t->width);
  FbMoments *means = ROOM(t, FbMoments, (t->width + 1) / 2);
  RUN(t, fb_color_model_kernels, pull, upper, lower, t->width, means);
  expect_moments(t, means, (t->width + 1) / 2, ROUNDING);
}

static double smoothed_moment(const FbMomentRows *rows, int x, int m) {
  static const double bell[] = {0.25, 0.5, 0.25};
  double sum = 0;
  for (int i = 0; i < 9; i++)
    sum += bell[i / 3] * bell[i % 3] * moment_at(rows->own[i / 3], rows->width, x + i % 3 - 1, m);
  for (int i = 0; i < 4; i++)
    sum +=
        rows->falloff * tent(i / 2, 0.25) * tent(i % 2, 0.25) *
        moment_at(rows->coarse[i / 2], (rows->width + 1) / 2, x / 2 + i % 2 * (x % 2 ? 1 : -1), m);
  return sum;
}

static void push(const FbMomentRows *rows, int x, FbMoments *sums, int count) {
  for (int i = 0; i < count; i++)
    for (int m = 0; m < FB_CELL_MOMENTS; m++)
      sums[i].of[m / FB_MOMENTS][m % FB_MOMENTS] = smoothed_moment(rows, x + i, m);
}

static void check_push(Trial *t) {
  const int x = ONE_OF(t, int, 0, 3);
  FbMomentRows rows = {.width = x + t->width, 0.08F};
  for (int i = 0; i < 3; i++)
    rows.own[i] = random_moments(t, rows.width);
  for (int i = 0; i < 2; i++)
    rows.coarse[i] = random_moments(t, (rows.width + 1) / 2);
  FbMoments *sums = ROOM(t, FbMoments, t->width);
  RUN(t, fb_color_model_kernels, push, &rows, x, sums, t->width);
  expect_moments(t, sums, t->width, ROUNDING);
}

typedef struct {
  double mean[3], covariance[3][3];
} Gaussian;

static Gaussian gaussian_of(const FbMatteConstants *constants, const float moments[FB_MOMENTS]) {
  const double weight = moments[0] + 1e-30;
  Gaussian g = {{moments[1] / weight, moments[2] / weight, moments[3] / weight}};
  for (int m = 4; m < FB_MOMENTS; m++) {
    const int i = factors[m][0], j = factors[m][1];
    g.covariance[i][j] = g.covariance[j][i] = moments[m] / weight - g.mean[i] * g.mean[j] +
                                              constants->noise * (i == j) +
                                              constants->chroma_noise * ((i == j) - 1.0 / 3);
  }
  return g;
}

// By Gauss-Jordan elimination, which needs no pivots for a covariance.
static void solve(double matrix[3][3], double vector[3]) {
  for (int pivot = 0; pivot < 3; pivot++)
    for (int i = 0; i < 3; i++) {
      const double times =
          i == pivot ? 1 - 1 / matrix[i][i] : matrix[i][pivot] / matrix[pivot][pivot];
      vector[i] -= times * vector[pivot];
      for (int j = 0; j < 3; j++)
        matrix[i][j] -= times * matrix[pivot][j];
    }
}

static double spread_along(const Gaussian *g, const double axis[3], double doubt) {
  double variance = 0;
  for (int i = 0; i < 9; i++)
    variance += axis[i / 3] * g->covariance[i / 3][i % 3] * axis[i % 3];
  return sqrt(bound(doubt * variance, 1e-5, 1e4));
}

static void fit_model(const FbMatteConstants *k, const FbMoments *moments,
                      double model[FB_N_MODELS]) {
  const Gaussian near = gaussian_of(k, moments->of[FB_SIDE_NEAR]);
  const Gaussian far = gaussian_of(k, moments->of[FB_SIDE_FAR]);
  double pooled[3][3], apart[3], *axis = model + FB_MODEL_AXIS, length = 0, light[2] = {0};
  for (int i = 0; i < 9; i++) {
    pooled[i / 3][i % 3] =
        lerp(near.covariance[i / 3][i % 3], far.covariance[i / 3][i % 3], k->far_weight);
    axis[i / 3] = apart[i / 3] = near.mean[i / 3] - far.mean[i / 3];
  }
  solve(pooled, axis);
  for (int i = 0; i < 3; i++)
    length += axis[i] * apart[i];
  for (int i = 0; length > 0 && i < 3; i++) {
    axis[i] /= length;
    model[FB_MODEL_OFFSET] += axis[i] * far.mean[i];
    light[FB_SIDE_NEAR] += fabs(axis[i] * apart[i]) * near.mean[i];
    light[FB_SIDE_FAR] += fabs(axis[i] * apart[i]) * far.mean[i];
  }
  model[FB_MODEL_NEAR_SPREAD] =
      length > 0 ? spread_along(&near, axis, k->near_doubt) : FB_NO_EVIDENCE;
  model[FB_MODEL_FAR_SPREAD] = length > 0 ? spread_along(&far, axis, k->far_doubt) : FB_NO_EVIDENCE;
  model[FB_MODEL_BEND] =
      k->linearity * (light[FB_SIDE_FAR] - light[FB_SIDE_NEAR]) / (light[0] + light[1] + 1e-6);
}

static void fit_models(const FbMatteConstants *constants, const FbMoments *moments, float *models,
                       float *means, ptrdiff_t apart, int count) {
  static const int squares[] = {4, 7, 9};
  for (int x = 0; x < count; x++) {
    double model[FB_N_MODELS] = {0};
    fit_model(constants, &moments[x], model);
    for (int plane = 0; plane < FB_N_MODELS; plane++)
      models[plane * apart + x] = model[plane];
    for (int plane = 0; plane < FB_N_MEANS; plane++) {
      const float *side = moments[x].of[plane < FB_MEAN_FAR ? FB_SIDE_NEAR : FB_SIDE_FAR];
      means[plane * apart + x] = side[squares[plane % 3]] / (side[0] + 1e-30);
    }
  }
}

// Every seventh cell has no samples.
static void check_fit_models(Trial *t) {
  const int apart = t->width + 3, samples = 16;
  FbMoments *moments = ROOM(t, FbMoments, t->width + FB_ROW_SLACK);
  memset(moments, 0, sizeof *moments * (size_t)t->width);
  for (int i = 0; i < t->width * samples; i++) {
    const int cell = i / samples, side = i % 2;
    const double color[] = {uniform(t, 0, 0.5) + 0.5 * side, uniform(t, 0, 1), uniform(t, 0, 1), 1};
    add_sample(moments[cell].of[side], cell % 7 == 6 ? 0 : uniform(t, 0.5, 1), color);
  }
  float *models = ROOM(t, float, FB_N_MODELS *apart), *means = ROOM(t, float, FB_N_MEANS *apart);
  RUN(t, fb_color_model_kernels, fit_models, &fb_matte_constants, moments, models, means, apart,
      t->width);
  for (int plane = 0; plane < FB_N_MODELS; plane++)
    expect_floats(t, models + plane * apart, t->width, 0, 1e-4); // variances are small differences
  for (int plane = 0; plane < FB_N_MEANS; plane++)
    expect_floats(t, means + plane * apart, t->width, 0, ROUNDING);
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
    CHECK(FbMatteKernels, stretch),
    CHECK(FbMatteKernels, take_colors),
    CHECK(FbMatteKernels, project),
    CHECK(FbMatteKernels, open_guide),
    CHECK(FbMatteKernels, infer_alpha),
    CHECK(FbMatteKernels, fit_lines),
    CHECK(FbMatteKernels, apply_lines),
    CHECK(FbMatteKernels, assign_depths),
    CHECK(FbMatteKernels, split),
    CHECK(FbMatteKernels, sum_moments),
    {0},
};

static const Check color_model_checks[] = {
    CHECK(FbColorModelKernels, pull),
    CHECK(FbColorModelKernels, push),
    CHECK(FbColorModelKernels, fit_models),
    {0},
};

static const Check parts_checks[] = {CHECK(FbPartsKernels, take), CHECK(FbPartsKernels, join), {0}};

const Table matte_tables[] = {
    TABLE(fb_matte_kernels, matte_checks),
    TABLE(fb_color_model_kernels, color_model_checks),
    TABLE(fb_parts_kernels, parts_checks),
    {0},
};
