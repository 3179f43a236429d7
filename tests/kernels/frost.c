// SPDX-License-Identifier: GPL-3.0-or-later
// The kernels of core/frost.
#include "core/frost/private.h"
#include "tests/kernels/harness.h"

// ---- The circle of confusion

static void ramp(float offset, float slope, int x, float *coc, int count) {
  for (int i = 0; i < count; i++)
    coc[i] = unit(offset + (double)(x + i) * slope);
}

static void check_ramp(Trial *t) {
  const int x = ONE_OF(t, int, -4, 3);
  float *coc = ROOM(t, float, t->width);
  RUN(t, fb_coc_kernels, ramp, -0.1F, 1.3F / (t->width + 3), x, coc, t->width);
  expect_values(t, coc, ROUNDING);
}

static void defocus(const void *params, FbRect row, float *z) {
  const FbLens *lens = params;
  for (int i = 0; i < row.width; i++) {
    const double behind = lens->focus - 1.0 / z[i];
    z[i] = copysign(unit((fabs(behind) - lens->sharp) * lens->gain), behind) *
           (behind < 0 ? lens->near : 1);
  }
}

static void check_defocus(Trial *t) {
  const FbLens lens = {0.4F, 0.05F, 2.5F, 0.7F};
  float *z = random_floats(t, t->width, 0.5, 6);
  SPRINKLE(t, z, t->width, 1, 2.5F, 1e-30F, INFINITY);
  RUN(t, fb_coc_kernels, defocus, &lens, row_of(t), z);
  expect_values(t, z, ROUNDING);
}

// ---- Finishes

static void to_perceptual(const void *srgb, FbRect row, float *rgba) {
  for (int i = 0; i < 4 * row.width; i++) {
    const double v = fabs(rgba[i]);
    if (i % 4 < 3)
      rgba[i] = copysign(v > 0.0031308 ? 1.055 * pow(v, 1 / 2.4) - 0.055 : v * 12.92, rgba[i]);
  }
}

static void to_linear(const void *srgb, FbRect row, float *rgba) {
  for (int i = 0; i < 4 * row.width; i++) {
    const double v = fabs(rgba[i]);
    if (i % 4 < 3)
      rgba[i] = copysign(v > 0.04045 ? pow((v + 0.055) / 1.055, 2.4) : v / 12.92, rgba[i]);
  }
}

// Up to `most` either way, and mostly dark.
static float *random_light(Trial *t, float most) {
  float *rgba = random_floats(t, 4 * t->width, -1, 1);
  for (int i = 0; i < 4 * t->width; i++)
    rgba[i] *= fabsf(rgba[i]) * most;
  SPRINKLE(t, rgba, 4 * t->width, 1, 0, 1, NAN, INFINITY);
  return rgba;
}

// Bright values go through a table, which is less exact than the polynomials.
static void check_to_perceptual(Trial *t) {
  const FbCurves *srgb = fb_curves_of_space(babl_space("sRGB"));
  const float most = ONE_OF(t, float, 1, 20);
  float *rgba = random_light(t, most);
  RUN(t, fb_finish_kernels, to_perceptual, srgb, row_of(t), rgba);
  expect_pixels(t, rgba, most > 1 ? 4e-6 : 1e-6);
}

static void check_to_linear(Trial *t) {
  const FbCurves *srgb = fb_curves_of_space(babl_space("sRGB"));
  const float most = ONE_OF(t, float, 1, 4, 20);
  float *rgba = random_light(t, most);
  RUN(t, fb_finish_kernels, to_linear, srgb, row_of(t), rgba);
  expect_pixels(t, rgba, most > 4 ? 8e-6 : 1.5e-6);
}

static void tone(const void *params, FbRect row, float *rgba) {
  const FbTone *p = params;
  for (int i = 0; i < row.width; i++, rgba += 4) {
    double gray = 0;
    for (int c = 0; c < 3; c++)
      gray += (double)p->luminance[c] * rgba[c];
    for (int c = 0; c < 3; c++) {
      const double rich = bound(lerp(gray, rgba[c], p->saturation), MIN(rgba[c], 0), p->ceiling);
      rgba[c] = MIN(rich * p->brightness, p->ceiling) * p->gain[c] + p->lift[c];
    }
  }
}

static void check_tone(Trial *t) {
  FbTone params = {{0.2F, 0.7F, 0.1F}, .gain = {0.9F, 0.8F, 0.7F}, .lift = {0.05F, 0.1F, 0.2F}};
  params.saturation = ONE_OF(t, float, 0.3F, 1.8F);
  params.brightness = ONE_OF(t, float, 0.7F, 1.4F);
  params.ceiling = ONE_OF(t, float, 1, INFINITY);
  float *rgba = random_floats(t, 4 * t->width, -0.2, 1.3);
  RUN(t, fb_finish_kernels, tone, &params, row_of(t), rgba);
  expect_pixels(t, rgba, 2 * ROUNDING);
}

// One of two numbers from −1 to 1. The constants are the pattern that each seed must keep.
static double lattice_noise(int x, int y, uint32_t seed, int which) {
  uint32_t bits = (uint32_t)x * 0x8da6b343U + (uint32_t)y * 0xd8163841U + seed * 0x9e3779b9U;
  bits = (bits ^ bits >> 16) * 0x85ebca6bU;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
  bits ^= bits >> 16;
  return ((which == 0 ? (int16_t)(bits >> 16) : (int)(bits & 0xffff) - 32768) + 0.5) / 32768;
}

static void grain(const void *params, FbRect row, float *rgba) {
  const FbGrain *p = params;
  for (int x = row.x; x < fb_rect_right(row); x++, rgba += 4) {
    const double noise =
        (lattice_noise(x, row.y, p->seed, 0) + lattice_noise(x, row.y, p->seed, 1)) / 2;
    for (int c = 0; c < 3; c++) {
      const double root = sqrt(unit(rgba[c]));
      if (root > 0 && root < 1)
        rgba[c] = squared(root + noise * p->amount * unit(8 * MIN(root, 1 - root)));
    }
  }
}

static void check_grain(Trial *t) {
  const FbGrain params = {0.12F, (uint32_t)whole(t, 0, 1 << 30)};
  float *rgba = random_floats(t, 4 * t->width, -0.1, 1.1);
  SPRINKLE(t, rgba, 4 * t->width, 1, 0, 1, 0.003F, INFINITY);
  RUN(t, fb_finish_kernels, grain, &params, row_of(t), rgba);
  expect_pixels(t, rgba, ROUNDING);
}

static void dither(const void *params, FbRect row, float *rgba) {
  const FbDither *p = params;
  for (int x = row.x; x < fb_rect_right(row); x++, rgba += 4) {
    const uint32_t phase =
        (uint32_t)x * 0xc13fa9a9U + (uint32_t)row.y * 0x91e10da5U + p->seed * 0x9e3779b9U;
    for (int c = 0; c < 4; c++) {
      const int step = (int)(sqrt(unit(rgba[c])) * (FB_DITHER_STEPS - 1));
      rgba[c] += 0.94 * (int32_t)phase * 0x1p-32 * (c < 3 ? p->levels[c][step] : 1.0 / 255);
    }
  }
}

static void check_dither(Trial *t) {
  FbDither params = {(uint32_t)whole(t, 0, 1 << 30)};
  for (int i = 0; i < 3 * FB_DITHER_STEPS; i++)
    params.levels[i % 3][i / 3] = uniform(t, 0, 0.1);
  float *rgba = random_floats(t, 4 * t->width, 0.01, 0.99);
  for (int i = 0; i < 4 * t->width; i++)
    rgba[i] = squared((whole(t, 0, FB_DITHER_STEPS - 1) + rgba[i]) / (FB_DITHER_STEPS - 1));
  SPRINKLE(t, rgba, 4 * t->width, 1, 0, 1, -1, NAN, INFINITY);
  RUN(t, fb_finish_kernels, dither, &params, row_of(t), rgba);
  expect_pixels(t, rgba, ROUNDING);
}

// ---- Scatter

static const double weightless = 1e-12;

static void add_sample(const FbTile *source, double x, double y, double sum[4]) {
  for (int k = 0; k < 4; k++) {
    const float *pixel = fb_tile_at(source, (int)floor(x) + k % 2, (int)floor(y) + k / 2);
    for (int c = 0; c < 4; c++)
      sum[c] += pixel[c] * tent(k % 2, x - floor(x)) * tent(k / 2, y - floor(y));
  }
}

static double value_noise(double x, double y, uint32_t seed, int which) {
  double sum = 0;
  for (int k = 0; k < 4; k++)
    sum += lattice_noise((int)floor(x) + k % 2, (int)floor(y) + k / 2, seed, which) *
           tent(k % 2, smoothstep(x - floor(x))) * tent(k / 2, smoothstep(y - floor(y)));
  return sum;
}

static double scatter_noise(const FbScatter *scatter, double x, double y, int which) {
  const uint32_t seed = scatter->seed ^ 0x5bd1e995U;
  if (scatter->size <= 1)
    return lattice_noise((int)x, (int)y, seed, which);
  const double u = x / scatter->size, v = y / scatter->size;
  return (value_noise(0.96 * u + 0.28 * v, 0.96 * v - 0.28 * u, seed, which) +
          value_noise(0.55 * u + 0.95 * v, 0.55 * v - 0.95 * u, ~seed, which)) /
         2;
}

// A sample at (dx, dy) from pixel (x, y) of the view.
typedef void (*Sampler)(const void *source, int x, int y, double dx, double dy, double sum[4]);

static void scatter_with(const FbScatter *scatter, Sampler add, const void *source,
                         const FbTile *tile) {
  const FbRect rect = tile->rect;
  const int side = scatter->several ? 2 : 1;
  for (int i = 0; i < rect.width * rect.height; i++) {
    const int x = rect.x + i % rect.width, y = rect.y + i / rect.width;
    double sum[4] = {0};
    for (int ray = 0; ray < side * side; ray++) {
      const int column = ray % side, row = ray / side;
      const double u = (x + (column + 0.5) / side) * scatter->step_x;
      const double v = (y + (row + 0.5) / side) * scatter->step_y;
      // The square of noise is pressed into a disc.
      const double a = scatter_noise(scatter, u, v, 0), b = scatter_noise(scatter, u, v, 1);
      add(source, x, y, scatter->distance_x * a * sqrt(1 - b * b / 2),
          scatter->distance_y * b * sqrt(1 - a * a / 2), sum);
    }
    float *pixel = fb_tile_at(tile, x, y);
    for (int c = 0; c < 3 && sum[3] > weightless; c++)
      pixel[c] = sum[c] / sum[3];
    if (!scatter->keep_alpha)
      pixel[3] = sum[3] / (side * side);
  }
}

// The steps are exact in a float, so there is no doubt which of the layer's pixels a ray is in.
static FbScatter some_scatter(Trial *t) {
  FbScatter scatter = {2.7F, 1.9F, 1.5F, 2.25F, .seed = (uint32_t)whole(t, 0, 1 << 30)};
  scatter.size = ONE_OF(t, float, 1, 13);
  scatter.several = choice(t, 2);
  scatter.keep_alpha = choice(t, 2);
  return scatter;
}

// A float's place among the bumps is rounded more coarsely the further along the row it is.
static double scatter_tolerance(const Trial *t, const FbScatter *scatter) {
  return 2e-6 + (scatter->size > 1 ? 1e-7 * (t->width + 20) : 0);
}

// Alpha keeps away from just above 0, where dividing by it would magnify rounding.
static FbTile random_source(Trial *t, FbRect rect, double least_alpha, double most_alpha) {
  const FbTile tile = random_tile(t, rect, 4, 0, 1);
  for (int i = 0; i < rect.width * rect.height; i++) {
    float *pixel = fb_tile_at(&tile, rect.x + i % rect.width, rect.y + i / rect.width);
    pixel[3] = uniform(t, least_alpha, most_alpha);
    for (int c = 0; c < 3; c++)
      pixel[c] *= pixel[3];
  }
  return tile;
}

static void sample_tile(const void *source, int x, int y, double dx, double dy, double sum[4]) {
  add_sample(source, x + dx, y + dy, sum);
}

static void scatter_near(const FbScatter *scatter, const FbTile *source, bool solid,
                         const FbTile *tile) {
  FbScatter own = *scatter;
  own.keep_alpha = own.keep_alpha && !solid;
  scatter_with(&own, sample_tile, source, tile);
}

// The source is clear, partly covered or solid.
static void check_scatter_near(Trial *t) {
  const FbScatter scatter = some_scatter(t);
  const int kind = choice(t, 3), reach = fb_displacement_reach(scatter.distance_x);
  const bool solid = kind == 2 && !scatter.several;
  const FbRect rect = {3, 5, t->width, 2};
  const FbTile source = random_source(t, fb_rect_grow(rect, reach, reach), kind / 2.0, kind > 0);
  const FbTile tile = solid ? blank_tile(t, rect, 4) : random_tile(t, rect, 4, 0, 1);
  t->pixels *= rect.height;
  RUN(t, fb_scatter_kernels, scatter_near, &scatter, &source, solid, &tile);
  expect_tile(t, &tile, scatter_tolerance(t, &scatter));
}

static double finite_or_zero(float value) {
  return isfinite(value) ? value : 0;
}

// It knows the three formats of random_table().
static void read_texel(const FbPixelTable *table, int x, int y, double rgba[4]) {
  const int column = table->columns[x];
  const bool has_bytes = table->format && table->format->type == FB_U8;
  for (int c = 0; c < 4; c++)
    rgba[c] = has_bytes ? table->rows[y][4 * column + c] / 255.0
                        : finite_or_zero(((const float *)table->rows[y])[4 * column + c]);
  for (int c = 0; c < 4 && table->format; c++)
    rgba[c] *= (c < 3 ? rgba[3] : 1) * (table->allowed ? table->allowed[y][column] : 1);
}

static void sample_table(const void *source, int x, int y, double dx, double dy, double sum[4]) {
  const FbPixelTable *table = source;
  const int i = x - table->tile.x, j = y - table->tile.y;
  const double u = (double)table->across.before[i] + table->across.past[i] + dx * table->scale[0];
  const double v = (double)table->down.before[j] + table->down.past[j] + dy * table->scale[1];
  for (int k = 0; k < 4; k++) {
    double texel[4];
    read_texel(table, (int)floor(u) + k % 2, (int)floor(v) + k / 2, texel);
    for (int c = 0; c < 4; c++)
      sum[c] += texel[c] * tent(k % 2, u - floor(u)) * tent(k / 2, v - floor(v));
  }
}

// Premultiplied floats, straight floats or bytes. The last two have no selection, an empty one, or
// a partial one. The columns run backwards.
static FbPixelTable random_table(Trial *t, FbRect rect, int reach) {
  const char *encoding = ONE_OF(t, char *, NULL, "RGBA float", "RGBA u8");
  const FbFormat *format = encoding ? fb_format_named(encoding, NULL) : NULL;
  const int selection = choice(t, 3) * (format != NULL);
  const FbRect around = fb_rect_grow(rect, reach + FB_ROW_SLACK, reach);
  const uint8_t **rows = ROOM(t, const uint8_t *, around.height);
  const float **allowed = ROOM(t, const float *, around.height);
  for (int y = 0; y < around.height; y++) {
    float *floats = random_floats(t, 4 * around.width, 0.4, 1);
    uint8_t *bytes = random_bytes(t, 4 * around.width);
    for (int x = 0; x < around.width; x++)
      bytes[4 * x + 3] |= 128;
    if (format)
      SPRINKLE(t, floats + y % 3, around.width, 4, 0, NAN, INFINITY, -INFINITY);
    rows[y] = format && format->type == FB_U8 ? bytes : (const uint8_t *)floats;
    allowed[y] = random_floats(t, around.width, selection == 2 ? 0.6 : 0, selection == 2);
  }
  int32_t *columns = ROOM(t, int32_t, around.width), *before = ROOM(t, int32_t, around.width);
  for (int x = 0; x < around.width; x++) {
    columns[x] = around.width - 1 - x;
    before[x] = x;
  }
  const FbPlaces places = {before, random_floats(t, around.width, 0, 0.9)};
  return (FbPixelTable){format,          rows + reach, selection ? allowed + reach : NULL,
                        columns + reach, rect,         places,
                        places,          {0.75F, 0.5F}};
}

static void sample(const FbPixelTable *table, FbRect run, const float *dx, const float *dy,
                   float *rgba) {
  for (int i = 0; i < run.width; i++) {
    double sum[4] = {0};
    sample_table(table, run.x + i, run.y, dx[i], dy[i], sum);
    for (int c = 0; c < 4; c++)
      rgba[4 * i + c] = sum[c];
  }
}

static void check_sample(Trial *t) {
  const FbRect run = {4, 6, MIN(t->width, 64), 1};
  const FbPixelTable table = random_table(t, fb_rect_grow(run, 1, 1), 4);
  const float *dx = random_floats(t, run.width, -3, 3), *dy = random_floats(t, run.width, -3, 3);
  float *rgba = ROOM(t, float, 4 * run.width);
  t->pixels = run.width;
  RUN(t, fb_scatter_kernels, sample, &table, run, dx, dy, rgba);
  expect_floats(t, rgba, 4 * run.width, 0, 1e-6);
}

static void scatter_far(const FbScatter *scatter, const FbPixelTable *source, const FbTile *tile) {
  scatter_with(scatter, sample_table, source, tile);
}

static void check_scatter_far(Trial *t) {
  const FbScatter scatter = some_scatter(t);
  const FbRect rect = {3, 5, t->width, 2};
  const FbPixelTable table = random_table(t, rect, fb_displacement_reach(scatter.distance_x) + 1);
  const FbTile tile = random_tile(t, rect, 4, 0, 1);
  t->pixels *= rect.height;
  RUN(t, fb_scatter_kernels, scatter_far, &scatter, &table, &tile);
  expect_tile(t, &tile, scatter_tolerance(t, &scatter));
}

// ---- The distance field

static void approach(const float from[2], const float to[2], FbRect rect, float *squares,
                     int stride) {
  const double run = (double)to[0] - from[0], rise = (double)to[1] - from[1];
  const double length = squared(run) + squared(rise);
  for (int j = 0; j < rect.height; j++)
    for (int i = 0; i < rect.width; i++) {
      const double x = rect.x + i - (double)from[0], y = rect.y + j - (double)from[1];
      const double along = length > 0 ? unit((x * run + y * rise) / length) : 0;
      float *at = squares + j * stride + i;
      *at = fmin(*at, squared(x - along * run) + squared(y - along * rise));
    }
}

static void check_approach(Trial *t) {
  const float *from = random_floats(t, 2, 0, 1);
  const float *to = choice(t, 2) ? from : random_floats(t, 2, 0, 1);
  const FbRect rect = {-t->width / 2, -2, t->width, 5};
  const FbTile tile = random_tile(t, rect, 1, 0, 9 + squared(t->width / 2.0));
  t->pixels *= rect.height;
  RUN(t, fb_bevel_kernels, approach, from, to, rect, tile.pixels, (int)tile.stride);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    expect_values(t, fb_tile_row(&tile, y), 2 * ROUNDING);
}

static void signed_roots(const uint8_t *positive, float *squares, int count) {
  for (int i = 0; i < count; i++)
    squares[i] = positive[i] ? sqrtf(squares[i]) : -sqrtf(squares[i]);
}

static void check_signed_roots(Trial *t) {
  uint8_t *positive = random_bytes(t, t->width);
  for (int i = 0; i < t->width; i++)
    positive[i] %= 2;
  float *squares = random_floats(t, t->width, 0, 900);
  RUN(t, fb_bevel_kernels, signed_roots, positive, squares, t->width);
  expect_values(t, squares, EXACT);
}

static void soften(float *values, int step, int count) {
  for (int i = 0; i < count; i++)
    values[i] = (values[i] + 2.0 * values[i + step] + values[i + 2 * step]) / 4;
}

static void check_soften(Trial *t) {
  const int step = ONE_OF(t, int, 1, 75);
  float *values = random_floats(t, t->width + 2 * step, -1, 1);
  RUN(t, fb_bevel_kernels, soften, values, step, t->width);
  expect_values(t, values, ROUNDING);
}

static void diffuse(const float *values, const float *steps, float done, int stride, float *result,
                    int count) {
  for (int i = 0; i < count; i++) {
    double mean = 0;
    for (int dy = -1; dy <= 1; dy++)
      for (int dx = -1; dx <= 1; dx++)
        mean += values[i + dy * stride + dx] * (2.0 - abs(dx)) * (2 - abs(dy)) / 16;
    result[i] = lerp(values[i], mean, unit(steps[i] - done));
  }
}

static void check_diffuse(Trial *t) {
  const int stride = t->width + 11;
  const float *values = random_floats(t, 3 * stride, -1, 1),
              *steps = random_floats(t, t->width, 0, 3);
  float *result = ROOM(t, float, t->width);
  RUN(t, fb_bevel_kernels, diffuse, values + stride + 1, steps, 1, stride, result, t->width);
  expect_values(t, result, ROUNDING);
}

static void dilate(float *values, int step, int count) {
  for (int i = 0; i < count; i++)
    values[i] = MAX(values[i], values[i + step]);
}

static void check_dilate(Trial *t) {
  const int step = ONE_OF(t, int, 1, 75);
  float *values = random_floats(t, t->width + step, -1, 1);
  RUN(t, fb_bevel_kernels, dilate, values, step, t->width);
  expect_values(t, values, EXACT);
}

// In cells, at pixel `i` of the row, moved by `offset` points of the lattice.
static double distance_at(const FbDistanceRow *row, int i, int offset) {
  const int16_t *above = row->points + row->left[i] + offset, *below = above + FB_DISTANCE_SIDE;
  return lerp(lerp(above[0], above[1], row->across[i]), lerp(below[0], below[1], row->across[i]),
              row->down) /
         FB_DISTANCE_UNIT;
}

static void find_border(const FbDistanceRow *row, FbRect pixels, FbBorder *border) {
  for (int x = 0; x < pixels.width; x += FB_BORDER_RUN) {
    FbBorderRun run = {pixels.x + x, pixels.y};
    bool touches = false;
    for (int k = 0, i = x; k < FB_BORDER_RUN; k++, i++) {
      const double distance = distance_at(row, i, 0);
      const double depth = distance > 0 ? distance : MAX(-distance - 1, 0);
      const double dx = (distance_at(row, i, 1) - distance_at(row, i, -1)) / 2;
      const double dy =
          (distance_at(row, i, FB_DISTANCE_SIDE) - distance_at(row, i, -FB_DISTANCE_SIDE)) / 2;
      const double length = pow(fmax(hypot(dx, dy), 1), row->kind == FB_BORDER_BEVEL ? 2 : 1);
      const bool near = i < pixels.width && exceeds(row->width, depth, 1e-5);
      run.nearness[k] = near ? 1 - depth / row->width : 0;
      run.inward_x[k] = dx / length;
      run.inward_y[k] = dy / length;
      touches |= near;
    }
    if (touches)
      border->runs[border->count++] = run;
  }
}

// The outline is a rough line that crosses the row, just reaches one end, or lies far from it.
static void check_find_border(Trial *t) {
  const int padded = fb_round_up(t->width, FB_BORDER_RUN), cells = MIN(t->width, FB_DISTANCE_BLOCK);
  const double crossing = ONE_OF(t, double, 0, cells / 2.0, cells + 5, cells + 10.5, -5, -14);
  int16_t *points = ROOM(t, int16_t, 4 * FB_DISTANCE_SIDE);
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < FB_DISTANCE_SIDE; x++)
      points[y * FB_DISTANCE_SIDE + x] =
          (int16_t)(FB_DISTANCE_UNIT *
                    (bound(0.8 * (x - crossing) + 0.6 * y, -15, 15) + uniform(t, 0, 0.4)));
  int32_t *left = ROOM(t, int32_t, padded);
  for (int i = 0; i < padded; i++)
    left[i] = MIN(i, t->width - 1) * cells / t->width;
  const FbDistanceRow row = {
      points + FB_DISTANCE_SIDE + 1,  0.3F, left,
      random_floats(t, padded, 0, 1), 6.5F, choice(t, 2) ? FB_BORDER_BEVEL : FB_BORDER_RIM};
  FbBorder border = {ROOM(t, FbBorderRun, padded / FB_BORDER_RUN)};
  while (CALLING(t, fb_bevel_kernels, find_border)) {
    border.count = 0;
    KERNEL(t, fb_bevel_kernels, find_border)(&row, row_of(t), &border);
  }
  expect_number(t, border.count);
  for (const FbBorderRun *run = border.runs; run < border.runs + border.count; run++) {
    expect_number(t, run->x);
    expect_number(t, run->y);
    expect_floats(t, run->nearness, FB_BORDER_RUN, 0, 2 * ROUNDING);
    expect_floats(t, run->inward_x, FB_BORDER_RUN, 0, 1e-6);
    expect_floats(t, run->inward_y, FB_BORDER_RUN, 0, 1e-6);
  }
  may_overwrite(t, border.runs, sizeof(FbBorderRun) * (size_t)(padded / FB_BORDER_RUN));
}

// ---- The bevel

// Unless the trial is timed, it leaves out some runs of `rect`, and some pixels of the others.
static FbBorder random_border(Trial *t, FbRect rect) {
  FbBorder border = {ROOM(t, FbBorderRun, (rect.width / FB_BORDER_RUN + 1) * rect.height)};
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int x = rect.x; x < fb_rect_right(rect); x += FB_BORDER_RUN) {
      FbBorderRun run = {x, y};
      for (int k = 0; k < FB_BORDER_RUN; k++) {
        run.nearness[k] = x + k < fb_rect_right(rect) ? unit(uniform(t, -0.2, 1.1)) : 0;
        run.inward_x[k] = uniform(t, -0.7, 0.7);
        run.inward_y[k] = uniform(t, -0.7, 0.7);
      }
      if (t->timed || border.count == 0 || whole(t, 0, 3))
        border.runs[border.count++] = run;
    }
  t->pixels = rect.width * rect.height;
  return border;
}

typedef struct {
  int x, y;
  double nearness, inward_x, inward_y;
} BorderPixel;

static BorderPixel border_pixel(FbBorder border, int index) {
  const FbBorderRun *run = &border.runs[index / FB_BORDER_RUN];
  const int k = index % FB_BORDER_RUN;
  return (BorderPixel){run->x + k, run->y, run->nearness[k], run->inward_x[k], run->inward_y[k]};
}

static double shift_of(const FbRefraction *refraction, BorderPixel p) {
  return refraction->distance * squared(p.nearness) * p.nearness;
}

// Negative where the picture is not squeezed enough for a pixel to see a stretch of it.
static double stretch_of(const FbRefraction *refraction, BorderPixel p) {
  return fmin(refraction->steepness * squared(p.nearness) - 2,
              shift_of(refraction, p) * FB_LONGEST_STRETCH);
}

static FbRefraction some_refraction(Trial *t) {
  FbRefraction refraction = ONE_OF(t, FbRefraction, {3.3F, 1.5F}, {5.3F, 9.4F}, {17.3F, 11.6F});
  refraction.spectrum = ONE_OF(t, float, 0, 0.2F);
  return refraction;
}

static FbRect sampled(const FbRefraction *refraction, FbBorder border, FbRect rect) {
  double most[4] = {0, 0, rect.width - 1, rect.height - 1}; // left, up, right and down
  for (int i = 0; i < FB_BORDER_RUN * border.count; i++) {
    const BorderPixel p = border_pixel(border, i);
    const double furthest = shift_of(refraction, p) * (1 + refraction->spectrum) +
                            fmax(stretch_of(refraction, p), 0) / 2;
    const double x = p.x - rect.x + p.inward_x * furthest, y = p.y - rect.y + p.inward_y * furthest;
    const double ways[4] = {-x, -y, x, y};
    for (int k = 0; k < 4; k++)
      most[k] = MAX(most[k], ways[k]);
  }
  int sides[4];
  for (int k = 0; k < 4; k++) {
    const double nearest = rint(most[k]);
    sides[k] = (int)nearest - (most[k] != nearest && exceeds(nearest, most[k], 1e-4));
  }
  return fb_rect_grow((FbRect){rect.x - sides[0], rect.y - sides[1], sides[0] + sides[2] + 1,
                               sides[1] + sides[3] + 1},
                      2, 2);
}

static void check_sampled(Trial *t) {
  const FbRefraction refraction = some_refraction(t);
  const FbRect rect = {3, 5, t->width, 2};
  const FbBorder border = random_border(t, rect);
  FbRect found = {0};
  RUN_FOR(found, t, fb_bevel_kernels, sampled, &refraction, border, rect);
  expect_rect(t, found);
}

static void refract_pixel(const FbRefraction *refraction, BorderPixel p, Sampler add,
                          const void *source, float rgba[4]) {
  const double stretch = stretch_of(refraction, p), length = MAX(stretch, 0);
  int taps = 1;
  while (taps < 8 && exceeds(stretch, taps - 1, 1e-5))
    taps++;
  double sums[3][4] = {0};
  for (int c = 0; c < 3; c++)
    for (int tap = 0; tap < taps; tap++) {
      const double distance = shift_of(refraction, p) * (1 + (c - 1.0) * refraction->spectrum) +
                              length * ((double)tap / MAX(taps - 1, 1) - 0.5);
      add(source, p.x, p.y, p.inward_x * distance, p.inward_y * distance, sums[c]);
    }
  for (int c = 0; c < 3 && sums[1][3] > weightless; c++) {
    const double *sum = sums[c][3] > weightless ? sums[c] : sums[1];
    rgba[c] = sum[c] / sum[3];
  }
  if (!refraction->keep_alpha)
    rgba[3] = sums[1][3] / taps;
}

static void refract_with(const FbRefraction *refraction, FbBorder border, Sampler add,
                         const void *source, const FbTile *tile) {
  for (int i = 0; i < FB_BORDER_RUN * border.count; i++) {
    const BorderPixel p = border_pixel(border, i);
    if (p.nearness > 0)
      refract_pixel(refraction, p, add, source, fb_tile_at(tile, p.x, p.y));
  }
}

static void refract(const FbRefraction *refraction, FbBorder border, const FbTile *source,
                    const FbTile *tile) {
  refract_with(refraction, border, sample_tile, source, tile);
}

// The source is no larger than sampled() says, so this also shows that to be enough.
static void check_refract(Trial *t) {
  FbRefraction refraction = some_refraction(t);
  refraction.keep_alpha = choice(t, 2);
  const bool covered = choice(t, 2);
  const FbRect rect = {3, 5, t->width, 2};
  const FbBorder border = random_border(t, rect);
  const FbTile source =
      random_source(t, sampled(&refraction, border, rect), covered ? 0.5 : 0, covered);
  const FbTile tile = random_tile(t, rect, 4, 0, 1);
  RUN(t, fb_bevel_kernels, refract, &refraction, border, &source, &tile);
  expect_tile(t, &tile, 1.5e-6);
}

static void refract_far(const FbRefraction *refraction, FbBorder border, const FbPixelTable *source,
                        const FbTile *tile) {
  refract_with(refraction, border, sample_table, source, tile);
}

static void check_refract_far(Trial *t) {
  FbRefraction refraction = some_refraction(t);
  refraction.keep_alpha = choice(t, 2);
  const FbRect rect = {3, 5, t->width, 2};
  const FbBorder border = random_border(t, rect);
  const FbPixelTable table = random_table(t, rect, fb_displacement_reach(2 * refraction.distance));
  const FbTile tile = random_tile(t, rect, 4, 0, 1);
  RUN(t, fb_bevel_kernels, refract_far, &refraction, border, &table, &tile);
  expect_tile(t, &tile, 1.5e-6);
}

static void light_rim(const FbRim *rim, FbBorder border, const FbTile *tile) {
  for (int i = 0; i < FB_BORDER_RUN * border.count; i++) {
    const BorderPixel p = border_pixel(border, i);
    const double facing = p.inward_x * rim->ray_x + p.inward_y * rim->ray_y;
    const double lit = unit(0.2 + (facing > 0 ? 0.8 : 0.45) * squared(facing));
    float *rgba = fb_tile_at(tile, p.x, p.y);
    for (int c = 0; c < 3 && p.nearness > 0; c++) {
      rgba[c] *= squared(1 - rim->shade * smoothstep(p.nearness) * (3 - facing) / 4);
      const double root = sqrt(unit(rgba[c]));
      rgba[c] += squared(lerp(root, 1, rim->strength * smoothstep(p.nearness) * lit)) - root * root;
    }
  }
}

static void check_light_rim(Trial *t) {
  const FbRim rim = {0.9F, ONE_OF(t, float, 0, 0.4F), 0.6F, -0.8F};
  const FbTile tile = random_tile(t, (FbRect){3, 5, t->width, 2}, 4, -0.1, 1.2);
  const FbBorder border = random_border(t, tile.rect);
  RUN(t, fb_bevel_kernels, light_rim, &rim, border, &tile);
  expect_tile(t, &tile, 2 * ROUNDING);
}

static void add_shadow(float opacity, const float *shape, const float *cast, float *rgba,
                       int count) {
  for (int i = 0; i < 4 * count; i += 4) {
    const double shadow = (1 - squared(1 - opacity * unit(cast[i]))) * (1 - unit(shape[i]));
    for (int c = 0; c < 3 && shadow > 0; c++)
      rgba[i + c] *= rgba[i + 3] / (rgba[i + 3] + shadow);
    rgba[i + 3] += shadow;
  }
}

static void check_add_shadow(Trial *t) {
  float *shape = random_pixels(t), *cast = random_floats(t, 4 * t->width, 0.3, 1.1);
  float *rgba = random_floats(t, 4 * t->width, 0.2, 1);
  SPRINKLE(t, shape, t->width, 4, 0, 1);
  SPRINKLE(t, cast, t->width, 4, 0, -1e-6F);
  RUN(t, fb_bevel_kernels, add_shadow, 0.7F, shape, cast, rgba, t->width);
  expect_pixels(t, rgba, 2 * ROUNDING);
}

// ---- Patterned glass

// The texel's four values, and their derivatives along the pattern's axes.
typedef struct {
  double value[4], per[2][4];
} Facet;

static Facet facet_at(const FbPattern *pattern, int x, int y) {
  const int counts[] = {pattern->size.width, pattern->size.height};
  int before[2];
  double fraction[2];
  for (int axis = 0; axis < 2; axis++) {
    const double *repeats = pattern->repeats[axis];
    const double texel = (repeats[0] * (x + 0.5) + repeats[1] * (y + 0.5)) * counts[axis] - 0.49;
    const int whole = (int)rint(texel) - exceeds(rint(texel), texel, 1e-4);
    before[axis] = fb_modulo(whole, counts[axis]);
    fraction[axis] = texel - whole;
  }
  Facet facet = {0};
  for (int j = 0; j < 2; j++)
    for (int i = 0; i < 2; i++) {
      const FbTexel at = pattern->texels[(before[1] + j) * (counts[0] + 1) + before[0] + i];
      const double values[] = {at.x, at.y, at.variance_x, at.variance_y};
      const double across = tent(i, fraction[0]), down = tent(j, fraction[1]);
      for (int c = 0; c < 4; c++) {
        facet.value[c] += values[c] * across * down;
        facet.per[0][c] += values[c] * (2 * i - 1) * down * pattern->texels_per_pixel[0];
        facet.per[1][c] += values[c] * across * (2 * j - 1) * pattern->texels_per_pixel[1];
      }
    }
  return facet;
}

// The mean of what pixel `i` of the row sees.
static void average_patch(const FbPattern *pattern, const FbBehind *behind, int i,
                          const Facet *facet, double distance, double mean[4]) {
  double moments[2][2] = {0};
  for (int a = 0; a < 2; a++)
    for (int b = 0; b < 2; b++) {
      for (int k = 0; k < 2; k++)
        moments[a][b] +=
            ((a == k) + distance * facet->per[k][a]) * ((b == k) + distance * facet->per[k][b]);
      moments[a][b] += (a == b) * 12 * squared(distance) * facet->value[2 + a];
    }
  const double half = (moments[0][0] - moments[1][1]) / 2, gap = hypot(half, moments[0][1]);
  const double turn = atan2(moments[0][1], half) / 2;
  const double room = pattern->reach - distance * hypot(facet->value[0], facet->value[1]);
  int counts[2] = {1, 1};
  double spans[2];
  for (int side = 0; side < 2; side++) {
    const double length = sqrt(fmax(moments[1][1] + half + (side ? -gap : gap), 0));
    while (counts[side] < (side ? 128 / counts[0] : 64) &&
           exceeds(length / pattern->spacing - 0.01, counts[side], 1e-4))
      counts[side]++;
    spans[side] = bound(length - fmax(length / counts[side], 1), 0, (side ? 1.2 : 1.6) * room);
  }
  for (int n = 0; n < counts[0] * counts[1]; n++) {
    const int place[] = {n % counts[0], n / counts[0]};
    double on[2];
    for (int side = 0; side < 2; side++)
      on[side] = counts[side] > 1 ? spans[side] * (place[side] / (counts[side] - 1.0) - 0.5) : 0;
    const double u = distance * facet->value[0] + on[0] * cos(turn) - on[1] * sin(turn);
    const double v = distance * facet->value[1] + on[0] * sin(turn) + on[1] * cos(turn);
    const double x = (u * pattern->cosine + v * pattern->sine) * pattern->scale[0] +
                     behind->across[i] + pattern->margin + behind->columns[i];
    const double y = (v * pattern->cosine - u * pattern->sine) * pattern->scale[1] + behind->down +
                     pattern->margin;
    for (int k = 0; k < 16; k++)
      mean[k % 4] += behind->rows[(int)y + k / 8][4 * (int)x + k % 8] * tent(k / 8, y - floor(y)) *
                     tent(k / 4 % 2, x - floor(x)) / (counts[0] * counts[1]);
  }
}

static double with_gloss(const FbPattern *pattern, const Facet *facet, double gloss, double color) {
  const double *d = facet->value, light[] = {pattern->light_x, pattern->light_y};
  double along = 0.02, across = 0.12;
  for (int c = 0; c < 2; c++) {
    const double unseen = d[2 + c] + (squared(facet->per[0][c]) + squared(facet->per[1][c])) / 12;
    along += unseen * squared(light[c]);
    across += unseen * squared(light[1 - c]);
  }
  const double facing = -(d[0] * light[0] + d[1] * light[1]);
  const double aside = squared(d[0] * light[1] - d[1] * light[0]);
  const double lobe =
      pow(fmax(1 - (squared(facing - 0.72 + aside / 2) / along + aside / across) / 16, 0), 8) *
      sqrt(0.02 * 0.12 / (along * across));
  const double steepness = d[0] * d[0] + d[1] * d[1] + d[2] + d[3];
  const double passed = pow(color, pattern->perceptual ? 2 : 1) *
                        (1 + gloss * (0.3 * facing - 0.45 * steepness + 0.9 * lobe));
  return pow(passed + squared(gloss) * 0.22 * lobe * fmax(1 - passed, 0),
             pattern->perceptual ? 0.5 : 1);
}

static void look_through(const FbPattern *pattern, const FbBehind *behind, FbRect row,
                         float *rgba) {
  for (int i = 0; i < row.width; i++, rgba += 4) {
    const double share = behind->throws ? unit(behind->throws[i]) : 1;
    const Facet facet = facet_at(pattern, row.x + i, row.y);
    double mean[4] = {0};
    average_patch(pattern, behind, i, &facet, pattern->distance * share, mean);
    for (int c = 0; c < 3; c++)
      rgba[c] = with_gloss(pattern, &facet, pattern->gloss * (pattern->gloss_fades ? share : 1),
                           mean[c] / mean[3]);
    rgba[3] = pattern->keep_alpha ? rgba[3] : mean[3];
  }
}

// What is behind is no larger than the margin says, so this also shows that to be enough. A place
// in the table is a float, whose rounding the throw and the picture's contrast magnify.
static void check_look_through(Trial *t) {
  enum { SIDE = 5, MARGIN = 9 };
  FbTexel *texels = ROOM(t, FbTexel, (SIDE + 1) * (SIDE + 1));
  for (int y = 0; y <= SIDE; y++)
    for (int x = 0; x <= SIDE; x++)
      texels[y * (SIDE + 1) + x] = x == SIDE || y == SIDE
                                       ? texels[y % SIDE * (SIDE + 1) + x % SIDE]
                                       : (FbTexel){uniform(t, -0.7, 0.7), uniform(t, -0.7, 0.7),
                                                   uniform(t, 0.02, 0.05), uniform(t, 0, 0.01)};
  const bool varies = choice(t, 2), other = choice(t, 2);
  // These are drawn too, or a pixel on the line between two texels would be there in every draw.
  const double along = uniform(t, 0.040, 0.042), across = uniform(t, 0.030, 0.032);
  const FbPattern pattern = {.texels = texels,
                             .size = {SIDE, SIDE},
                             .repeats = {{along, -across}, {across, along}},
                             .texels_per_pixel = {0.26F, 0.26F},
                             .cosine = 0.8F,
                             .sine = 0.6F,
                             .distance = 4.5F,
                             .reach = 6.9F,
                             .spacing = ONE_OF(t, float, 1, 4, 30),
                             .scale = {other ? 0.51 : 1, other ? 0.49 : 1},
                             .margin = MARGIN,
                             .gloss = 0.8F,
                             .light_x = -0.6F,
                             .light_y = 0.8F,
                             .gloss_fades = other,
                             .perceptual = other,
                             .keep_alpha = varies};
  const FbTile source =
      random_source(t, (FbRect){0, 0, t->width + 2 * MARGIN, 1 + 2 * MARGIN}, 0.5, 1);
  const float **rows = ROOM(t, const float *, source.rect.height);
  for (int y = 0; y < source.rect.height; y++)
    rows[y] = fb_tile_row(&source, y);
  int32_t *columns = ROOM(t, int32_t, t->width);
  for (int i = 0; i < t->width; i++)
    columns[i] = (int)(i * pattern.scale[0]);
  const FbBehind behind = {rows, columns, random_floats(t, t->width + FB_ROW_SLACK, 0, 1), 0.3F,
                           varies ? random_floats(t, t->width, 0.3, 1.1) : NULL};
  float *rgba = random_pixels(t);
  RUN(t, fb_pattern_kernels, look_through, &pattern, &behind, row_of(t), rgba);
  expect_pixels(t, rgba, 1e-4 + 2e-6 * t->width);
}

// ---- The tables

static const Check coc_checks[] = {
    CHECK(FbCocKernels, ramp),
    CHECK(FbCocKernels, defocus),
    {0},
};

static const Check finish_checks[] = {
    CHECK(FbFinishKernels, to_perceptual), CHECK(FbFinishKernels, to_linear),
    CHECK(FbFinishKernels, tone),          CHECK(FbFinishKernels, grain),
    CHECK(FbFinishKernels, dither),        {0},
};

static const Check scatter_checks[] = {
    CHECK(FbScatterKernels, scatter_near),
    CHECK(FbScatterKernels, sample),
    CHECK(FbScatterKernels, scatter_far),
    {0},
};

static const Check bevel_checks[] = {
    CHECK(FbBevelKernels, approach),    CHECK(FbBevelKernels, signed_roots),
    CHECK(FbBevelKernels, soften),      CHECK(FbBevelKernels, find_border),
    CHECK(FbBevelKernels, sampled),     CHECK(FbBevelKernels, refract),
    CHECK(FbBevelKernels, refract_far), CHECK(FbBevelKernels, light_rim),
    CHECK(FbBevelKernels, diffuse),     CHECK(FbBevelKernels, dilate),
    CHECK(FbBevelKernels, add_shadow),  {0},
};

static const Check pattern_checks[] = {CHECK(FbPatternKernels, look_through), {0}};

const Table frost_tables[] = {
    TABLE(fb_coc_kernels, coc_checks),         TABLE(fb_finish_kernels, finish_checks),
    TABLE(fb_scatter_kernels, scatter_checks), TABLE(fb_pattern_kernels, pattern_checks),
    TABLE(fb_bevel_kernels, bevel_checks),     {0},
};
