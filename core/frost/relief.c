// SPDX-License-Identifier: GPL-3.0-or-later
// The relief of patterned glass, as a table of how it deflects a ray. Each pattern gives the slope
// of a height field that repeats, and Snell's law turns slopes into deflections.
//
// For a view whose pixels are larger than the table's, the table is filtered down, and keeps the
// variance that this takes out. A pattern too fine to see is then all variance, which is a blur.
//
// Source: Marc Olano and Dan Baker, "LEAN Mapping", 2010.
#include "core/frost/private.h"

// ---- Snell's law

static const float refractive_index = 1.5F;
static const float steepest = 0.7F; // slope, which is 35°

// The tangent of a ray that enters the glass head on, where the square of the slope is `squared`,
// and leaves by the flat back; divided by that slope. The ray turns uphill.
static float tangent_per_slope(float squared) {
  const float n2 = refractive_index * refractive_index;
  const float sine = (sqrtf(n2 + (n2 - 1) * squared) - 1) / (1 + squared);
  return sine / sqrtf(1 - sine * sine * squared);
}

static FbTexel *relief_at(const FbPicture *table, int x, int y) {
  return (FbTexel *)fb_picture_at(table, x, y);
}

// The slope is a fraction of the steepest, and is cut off there.
static FbTexel deflection_of(float slope_x, float slope_y) {
  const float squared = slope_x * slope_x + slope_y * slope_y;
  const float scale = tangent_per_slope(MIN(squared, 1) * steepest * steepest) /
                      tangent_per_slope(steepest * steepest) / sqrtf(MAX(squared, 1));
  return (FbTexel){slope_x * scale, slope_y * scale};
}

static FbPicture *table_new(FbSize size, GError **error) {
  return fb_picture_new(fb_format_named("RGBA float", NULL), size,
                        (FbRect){0, 0, size.width + 1, size.height + 1}, error);
}

static void repeat_first_texels(const FbPicture *table) {
  for (int y = 0; y < table->size.height; y++)
    *relief_at(table, table->size.width, y) = *relief_at(table, 0, y);
  memcpy(relief_at(table, 0, table->size.height), table->pixels, table->stride);
}

// ---- Reeded: hollow arcs of a circle, side by side

static FbPicture *reeded_table(GError **error) {
  enum { TEXELS = 512 };
  const float crest = 0.04F; // of the period: the rounded ridge between two hollows
  FbPicture *table = table_new((FbSize){TEXELS, 1}, error);
  const float widest_sine = steepest / sqrtf(1 + steepest * steepest);
  for (int x = 0; table && x < TEXELS; x++) {
    const float place = (2 * (float)x + 1) / TEXELS - 1;
    const float sine =
        copysignf(widest_sine, place) * MIN(fabsf(place) / (1 - crest), (1 - fabsf(place)) / crest);
    *relief_at(table, x, 0) = deflection_of(sine / sqrtf(1 - sine * sine) / steepest, 0);
  }
  return table;
}

// ---- Hammered and rippled, which repeat after PERIODS each way

enum { PERIODS = 32, DENT_ROWS = 36, WAVES = 40 };

typedef struct {
  float x, y, height; // in periods, from its place in a honeycomb
} Dent;

typedef struct {
  int across, down; // cycles in the table
  float phase;      // as a fraction of a cycle
} PlaneWave;

// The table's side is a power of two.
typedef struct {
  FbPicture *table;
  Dent dents[DENT_ROWS][PERIODS];
  PlaneWave waves[WAVES];
} Mold;

// Each dent is a paraboloid, and the surface is the lowest of them: a Voronoi diagram. A smooth
// minimum (log-sum-exp) rounds the ridges. Its slope is the mean of the dents' slopes, weighted by
// a Gaussian around each, which a row follows by forward differences.
static void hammer_rows(FbRect rows, FbScratch *scratch, void *data) {
  const float rounding = 0.085F, reach = 1.5F, steepest_dent = 0.58F; // in periods
  const Mold *mold = data;
  const int side = rows.width;
  const float step = (float)PERIODS / (float)side, pitch = (float)PERIODS / DENT_ROWS;
  const float curvature = expf(-2 * step * step / rounding);
  float *totals = fb_scratch_new(scratch, float, side);
  for (int y = rows.y; y < fb_rect_bottom(rows); y++) {
    FbTexel *sums = memset(relief_at(mold->table, 0, y), 0, mold->table->stride);
    memset(totals, 0, sizeof(float) * (size_t)side);
    const float here = ((float)y + 0.5F) * step;
    for (int row = (int)(here / pitch) - 2; row <= (int)(here / pitch) + 2; row++)
      for (int column = 0; column < PERIODS; column++) {
        const Dent dent = mold->dents[fb_modulo(row, DENT_ROWS)][column];
        const float dy = here - ((float)row + 0.5F + dent.y) * pitch;
        if (fabsf(dy) >= reach)
          continue;
        const float middle = (float)column + (row % 2 ? 0.5F : 0) + dent.x;
        const float half = sqrtf(reach * reach - dy * dy);
        int x = (int)floorf((middle - half) / step);
        float dx = ((float)x + 0.5F) * step - middle;
        float weight = expf(-(dx * dx + dy * dy + dent.height) / rounding);
        float ratio = expf(-(2 * dx + step) * step / rounding);
        for (const int last = (int)floorf((middle + half) / step); x <= last; x++) {
          sums[x & (side - 1)].x += weight * dx;
          sums[x & (side - 1)].y += weight * dy;
          totals[x & (side - 1)] += weight;
          dx += step;
          weight *= ratio;
          ratio *= curvature;
        }
      }
    for (int x = 0; x < side; x++) {
      const float scale = 1 / (totals[x] * steepest_dent);
      sums[x] = deflection_of(sums[x].x * scale, sums[x].y * scale);
    }
  }
}

// A sum of plane waves, as on water, whose slope has a root mean square of one half.
static void ripple_rows(FbRect rows, FbScratch *scratch, void *data) {
  const Mold *mold = data;
  const int side = rows.width, quarter = side / 4;
  float *cosines = fb_scratch_new(scratch, float, side);
  for (int i = 0; i < side; i++)
    cosines[i] = cosf(2 * (float)G_PI * (float)i / (float)side);
  // Each wave along a row, and the same a quarter of a cycle on.
  float *shapes = fb_scratch_new(scratch, float, 2 * WAVES * side);
  for (int i = 0; i < 2 * WAVES; i++)
    for (int x = 0; x < side; x++)
      shapes[i * side + x] =
          cosines[(mold->waves[i / 2].across * x + i % 2 * quarter) & (side - 1)];
  float *restrict slopes_x = fb_scratch_new(scratch, float, side);
  float *restrict slopes_y = fb_scratch_new(scratch, float, side);
  for (int y = rows.y; y < fb_rect_bottom(rows); y++) {
    memset(slopes_x, 0, sizeof(float) * (size_t)side);
    memset(slopes_y, 0, sizeof(float) * (size_t)side);
    for (int i = 0; i < WAVES; i++) {
      const PlaneWave wave = mold->waves[i];
      const float scale = sqrtf(0.5F / WAVES) / hypotf((float)wave.across, (float)wave.down);
      const int phase = wave.down * y + (int)(wave.phase * (float)side);
      const float cosine = scale * cosines[phase & (side - 1)];
      const float sine = scale * cosines[(phase - quarter) & (side - 1)];
      const float *shape = shapes + 2 * i * side;
      for (int x = 0; x < side; x++) {
        const float slope = shape[x] * cosine + shape[side + x] * sine;
        slopes_x[x] += slope * (float)wave.across;
        slopes_y[x] += slope * (float)wave.down;
      }
    }
    // The rare steep places level off, where cutting them off would leave a crease.
    for (int x = 0; x < side; x++) {
      const float scale = 1 / sqrtf(1 + slopes_x[x] * slopes_x[x] + slopes_y[x] * slopes_y[x]);
      *relief_at(mold->table, x, y) = deflection_of(slopes_x[x] * scale, slopes_y[x] * scale);
    }
  }
}

static FbPicture *random_table(const FbJob *job, int texels_per_period, GError **error) {
  const FbFrostSettings *frost = fb_frost(job->settings);
  const int side = PERIODS * texels_per_period;
  g_autoptr(FbPicture) table = table_new((FbSize){side, side}, error);
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)frost->seed);
  Mold mold = {table};
  for (int row = 0; row < DENT_ROWS; row++)
    for (int column = 0; column < PERIODS; column++) {
      mold.dents[row][column].x = (float)g_rand_double_range(random, -0.33, 0.33);
      mold.dents[row][column].y = (float)g_rand_double_range(random, -0.33, 0.33);
      mold.dents[row][column].height = (float)g_rand_double_range(random, 0, 0.16);
    }
  // Most waves run across, so that ripples are upright as reeds are.
  for (int i = 0; i < WAVES; i++) {
    const double cycles = PERIODS * exp(g_rand_double_range(random, -0.55, 0.35));
    const double turn = (2 * i + 1.0) / WAVES - 1, angle = 0.5 * turn + 0.8 * pow(turn, 5);
    mold.waves[i].across = (int)lround(cycles * cos(angle));
    mold.waves[i].down = (int)lround(cycles * sin(angle));
    mold.waves[i].phase = (float)g_rand_double(random);
  }
  if (!table ||
      !fb_parallel_tiles(fb_rect_of_size(table->size), (FbSize){side, 32},
                         frost->pattern.kind == FB_PATTERN_HAMMERED ? hammer_rows : ripple_rows,
                         &mold, job->cancellable, error))
    return NULL;
  return g_steal_pointer(&table);
}

// ---- A layer as a height map

// What is transparent is half high, so that black and white marks on it both show.
static void to_height(const void *params, FbRect row, float *rgba) {
  for (float *at = rgba; at < rgba + 4 * row.width; at += 4)
    at[0] = CLAMP((at[0] + at[1] + at[2]) / 3 + (1 - at[3]) / 2, -1e6F, 1e6F);
}

// The mean of every `step` pixels each way, or about that.
static FbPicture *read_heights(const FbJob *job, double step, GError **error) {
  const FbPicture *map = job->inputs->noise;
  const FbSize size = {(int)ceil(map->size.width / step), (int)ceil(map->size.height / step)};
  const FbFactor factor = {(double)map->size.width / size.width,
                           (double)map->size.height / size.height};
  FbStage *stored = fb_edge_stage(fb_decode_stored_stage(map, FB_PREMULTIPLIED),
                                  fb_rect_of_size(map->size), FB_EDGE_EXTEND);
  g_autoptr(FbStage) graph =
      fb_point_stage(fb_downsample_stage(stored, factor, FB_TENT_FILTER), to_height, NULL, 0);
  g_autoptr(FbPicture) heights =
      fb_picture_new(fb_format_named("Y float", NULL), size, fb_rect_of_size(size), error);
  return heights && fb_encode(graph, heights, job->cancellable, error) ? g_steal_pointer(&heights)
                                                                       : NULL;
}

// By Sobel's operator. It stops at the borders, which need not match.
static FbTexel slope_at(const FbPicture *heights, int x, int y) {
  const int left = MAX(x - 1, 0), right = MIN(x + 1, heights->size.width - 1);
  const int top = MAX(y - 1, 0), bottom = MIN(y + 1, heights->size.height - 1);
  const float *above = (const float *)fb_picture_at(heights, 0, top);
  const float *here = (const float *)fb_picture_at(heights, 0, y);
  const float *below = (const float *)fb_picture_at(heights, 0, bottom);
  const float across =
      (above[right] - above[left]) + 2 * (here[right] - here[left]) + (below[right] - below[left]);
  const float down =
      (below[left] - above[left]) + 2 * (below[x] - above[x]) + (below[right] - above[right]);
  return (FbTexel){across / (float)(4 * MAX(right - left, 1)),
                   down / (float)(4 * MAX(bottom - top, 1))};
}

// In texels. Both are 0 for a flat map.
typedef struct {
  double wavelength; // by Rice's formula, which gives a sine its period
  double slope;      // that is usual where there is any: a sine's steepest is 1.15 times this
} Bumps;

static Bumps measure_bumps(const FbPicture *heights) {
  const double first = *(const float *)heights->pixels;
  double sum = 0, squares = 0, slopes2 = 0, slopes4 = 0;
  for (int y = 0; y < heights->size.height; y++)
    for (int x = 0; x < heights->size.width; x++) {
      const double height = *(const float *)fb_picture_at(heights, x, y) - first;
      const FbTexel slope = slope_at(heights, x, y);
      const double squared = (double)slope.x * slope.x + (double)slope.y * slope.y;
      sum += height;
      squares += height * height;
      slopes2 += squared;
      slopes4 += squared * squared;
    }
  const double spread = squares - sum * sum / heights->size.width / heights->size.height;
  const double rounding = 1e-6; // that scaling a flat map may leave
  if (slopes4 <= slopes2 * rounding * rounding)
    return (Bumps){0};
  return (Bumps){2 * G_PI * sqrt(MAX(spread, 0) / slopes2), sqrt(slopes4 / slopes2)};
}

static bool read_height_map(FbRelief *relief, const FbJob *job, GError **error) {
  const double most_texels = 2e6, texels_per_bump = 24;
  const FbSize size = job->inputs->noise->size;
  double step = MAX(sqrt((double)size.width * size.height / most_texels), 1);
  g_autoptr(FbPicture) heights = read_heights(job, step, error);
  if (!heights)
    return false;
  Bumps bumps = measure_bumps(heights);
  relief->bump = MIN(bumps.wavelength * step, fb_largest_bump(job->view.layer));
  // Gentle slopes are stairs in an 8-bit map. Fewer texels even them out.
  const double coarser = MIN(bumps.wavelength * step / texels_per_bump, 16);
  if (job->inputs->noise->format->type == FB_U8 && coarser > step) {
    fb_picture_unref(heights);
    heights = read_heights(job, coarser, error);
    if (!heights)
      return false;
    bumps = measure_bumps(heights);
  }
  relief->table = table_new(heights->size, error);
  const float scale = bumps.slope > 0 ? (float)(0.7 / bumps.slope) : 0;
  for (int y = 0; relief->table && y < heights->size.height; y++)
    for (int x = 0; x < heights->size.width; x++) {
      const FbTexel slope = slope_at(heights, x, y);
      *relief_at(relief->table, x, y) = deflection_of(slope.x * scale, slope.y * scale);
    }
  return relief->table != NULL;
}

// ---- Filtering for a view

static void add_squares(const void *params, FbRect row, float *values) {
  for (FbTexel *at = (FbTexel *)values; at < (FbTexel *)values + row.width; at++)
    *at = (FbTexel){at->x, at->y, at->x * at->x, at->y * at->y};
}

static FbPicture *filter_table(const FbPicture *fine, FbSize size, const FbJob *job,
                               GError **error) {
  const FbFactor factor = {(double)fine->size.width / size.width,
                           (double)fine->size.height / size.height};
  FbStage *moments = fb_point_stage(fb_decode_stage(fine, FB_STRAIGHT), add_squares, NULL, 0);
  g_autoptr(FbStage) graph = fb_downsample_stage(
      fb_edge_stage(moments, fb_rect_of_size(fine->size), FB_EDGE_WRAP), factor, FB_TENT_FILTER);
  g_autoptr(FbPicture) table = table_new(size, error);
  if (!table || !fb_encode(graph, table, job->cancellable, error))
    return NULL;
  // Of the variance under a tent, a sixth of the squared gradient is still in the table.
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++) {
      const FbTexel *left = relief_at(table, (x ? x : size.width) - 1, y);
      const FbTexel *above = relief_at(table, x, (y ? y : size.height) - 1);
      const FbTexel *right = relief_at(table, x + 1, y), *below = relief_at(table, x, y + 1);
      const float xx = right->x - left->x, xy = below->x - above->x;
      const float yx = right->y - left->y, yy = below->y - above->y;
      FbTexel *at = relief_at(table, x, y);
      at->variance_x = MAX(at->variance_x - at->x * at->x - (xx * xx + xy * xy) / 24, 0);
      at->variance_y = MAX(at->variance_y - at->y * at->y - (yx * yx + yy * yy) / 24, 0);
    }
  repeat_first_texels(table);
  return g_steal_pointer(&table);
}

// ---- The relief

static void relief_clear(void *relief) {
  g_clear_pointer(&((FbRelief *)relief)->table, fb_picture_unref);
}

void fb_relief_unref(FbRelief *relief) {
  g_atomic_rc_box_release_full(relief, relief_clear);
}

// Only its table, and a height map's `bump`.
static FbRelief *finest_relief(const FbJob *job, double period, GError **error) {
  const FbFrostSettings *frost = fb_frost(job->settings);
  const FbPatternKind kind = frost->pattern.kind;
  const int texels_per_period = period > 56 ? 32 : 16;
  g_autofree char *key =
      kind == FB_PATTERN_LAYER
          ? g_strdup_printf("layer %u %a", job->inputs->noise->serial,
                            fb_largest_bump(job->view.layer))
          : g_strdup_printf("%d %u %d", kind, (unsigned)frost->seed, texels_per_period);
  g_autoptr(FbRelief) relief = fb_memo_find(job->memo, "relief", key);
  if (relief)
    return g_steal_pointer(&relief);
  relief = g_atomic_rc_box_new0(FbRelief);
  if (kind == FB_PATTERN_LAYER)
    read_height_map(relief, job, error);
  else
    relief->table = kind == FB_PATTERN_REEDED ? reeded_table(error)
                                              : random_table(job, texels_per_period, error);
  if (!relief->table)
    return NULL;
  repeat_first_texels(relief->table);
  fb_memo_keep(job->memo, "relief", key, relief, (GDestroyNotify)fb_relief_unref);
  return g_steal_pointer(&relief);
}

FbRelief *fb_relief_get(const FbJob *job, GError **error) {
  const FbPatternSettings *pattern = &fb_frost(job->settings)->pattern;
  const FbPicture *map = pattern->kind == FB_PATTERN_LAYER ? job->inputs->noise : NULL;
  if (pattern->kind == FB_PATTERN_LAYER && !map) {
    fb_fail(error, FB_ERROR_INPUT, _("The height map is missing. Choose one as “pattern-layer”."));
    return NULL;
  }
  const double period = fb_layer_pixels(pattern->size, job->view);
  g_autoptr(FbRelief) finest = finest_relief(job, period, error);
  if (!finest)
    return NULL;
  const double side = pattern->kind == FB_PATTERN_REEDED ? period : PERIODS * period;
  g_autoptr(FbRelief) relief = g_atomic_rc_box_new(FbRelief);
  *relief = map ? (FbRelief){NULL, map->size.width, map->size.height, finest->bump}
                : (FbRelief){NULL, side, side, period};

  const FbSize fine = finest->table->size;
  const double step = fb_view_step(job->view);
  const FbSize size = {(int)CLAMP(relief->width / step, 1, fine.width),
                       (int)CLAMP(relief->height / step, 1, fine.height)};
  g_autofree char *key =
      g_strdup_printf("%u %d %d", finest->table->serial, size.width, size.height);
  relief->table = size.width == fine.width && size.height == fine.height
                      ? fb_picture_ref(finest->table)
                      : fb_memo_find(job->memo, "relief in view", key);
  if (!relief->table) {
    relief->table = filter_table(finest->table, size, job, error);
    if (!relief->table)
      return NULL;
    fb_memo_keep(job->memo, "relief in view", key, relief->table, (GDestroyNotify)fb_picture_unref);
  }
  return g_steal_pointer(&relief);
}
