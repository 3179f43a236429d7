// SPDX-License-Identifier: GPL-3.0-or-later
// The local color models, by expectation maximization. Around each cell, the near and the far side
// are each a Gaussian, fitted to the pixels that are most likely pure. Those models give a better
// alpha, which gives better models.
//
// The pixels are a lattice of four by four samples to a cell. They are not averaged, so that the
// models know the photo's full noise. A cell that has few pure samples borrows from ever wider
// surroundings, through a pyramid of the moments (pull-push interpolation).
#include "core/matte/private.h"

enum { ROUNDS = 3, LEVELS = 5, CELL_SAMPLES = 4, TILE_CELLS = 16 };

// A spread so wide that every color suits both sides.
static const float no_evidence = 100;

typedef struct {
  float of[2][FB_MOMENTS]; // by side
} Moments;

typedef struct {
  FbSize size;
  Moments *cells;
} Level;

typedef struct {
  FbMatte *matte;
  const FbPicture *picture;
  FbSize lattice;
  bool has_models;
  Level levels[LEVELS];
  int level;            // the one being worked on
  Moments *smoothed[2]; // the last even and odd level, with all the coarser ones added
} Fitting;

// ---- Expectation: the samples' alpha, and their moments

// The lattice is jittered by the golden ratio, so that it cannot fall in step with a regular
// texture. It may be a little larger than the picture, whose border then repeats.
static int pixel_of_sample(int sample, int samples, int pixels) {
  const double jitter = 0.618034 * sample - floor(0.618034 * sample);
  return CLAMP((int)((sample + jitter) * pixels / samples), 0, pixels - 1);
}

static void read_lattice(const Fitting *self, FbScratch *scratch, const FbPatch *patch) {
  const FbPicture *picture = self->picture;
  const int width = patch->stride;
  int *columns = fb_scratch_new(scratch, int, width);
  uint8_t *native = fb_scratch_new(scratch, uint8_t, picture->format->bytes_per_pixel * width);
  float *rgba = fb_scratch_new(scratch, float, 4 * (width + FB_ROW_SLACK));
  for (int x = 0; x < width; x++)
    columns[x] = pixel_of_sample(patch->rect.x + x, self->lattice.width, picture->size.width);
  for (int y = 0; y < patch->rect.height; y++) {
    const int row = pixel_of_sample(patch->rect.y + y, self->lattice.height, picture->size.height);
    fb_gather_pixels(picture->format, fb_picture_at(picture, 0, row), columns, width, native);
    fb_decode_row(picture->format, native, rgba, width, FB_PREMULTIPLIED);
    fb_matte_kernels()->take_colors(rgba, patch, y * width, width);
  }
}

// 1 for the samples in the unknown band. Those outside it may show some third surface.
static float *mark_unknown(const Fitting *self, FbScratch *scratch, const FbPatch *patch) {
  const FbPlanes sides = self->matte->sides;
  float *unknown = fb_scratch_new(scratch, float, patch->count);
  for (int j = 0, i = 0; j < patch->rect.height; j++) {
    const int y = CLAMP((patch->rect.y + j) / 2, 0, sides.size.height - 1);
    const float *near = fb_plane(sides, FB_SIDE_NEAR) + (ptrdiff_t)y * sides.size.width;
    for (int x = patch->rect.x; x < patch->rect.x + patch->stride; x++)
      unknown[i++] = near[CLAMP(x / 2, 0, sides.size.width - 1)] > 0;
  }
  return unknown;
}

static FbRect samples_of(FbRect cells) {
  return (FbRect){cells.x * CELL_SAMPLES, cells.y * CELL_SAMPLES, cells.width * CELL_SAMPLES,
                  cells.height * CELL_SAMPLES};
}

static bool touches_band(const Fitting *self, FbRect samples) {
  return fb_trimap_is_unknown(self->matte, self->lattice, samples);
}

static void sum_cells(FbRect cells, FbScratch *scratch, void *data) {
  const Fitting *self = data;
  if (!touches_band(self, samples_of(cells)))
    return;
  const int margin = self->has_models ? fb_patch_margin(self->matte, self->lattice) : 0;
  FbPatch patch = fb_patch_new(scratch, self->matte, self->lattice,
                               fb_rect_grow(samples_of(cells), margin, margin));
  read_lattice(self, scratch, &patch);
  // Until the hair has been taken out of the far side's model, that always looks busy.
  memset(patch.priors[FB_PRIOR_OUTSIDE], 0, sizeof(float) * (size_t)patch.count);
  if (self->has_models)
    fb_patch_estimate(&patch, scratch, self->matte, self->lattice);
  else
    patch.alpha = patch.priors[FB_PRIOR_NEAR];

  const float *unknown = mark_unknown(self, scratch, &patch);
  const int width = fb_round_up(cells.width * CELL_SAMPLES, FB_ROW_SLACK);
  float *sums = fb_scratch_new(scratch, float, 2 * FB_MOMENTS * width);
  for (int y = 0; y < cells.height; y++) {
    fb_matte_kernels()->sum_moments(&fb_matte_constants, &patch, unknown,
                                    (margin + y * CELL_SAMPLES) * patch.stride + margin, sums,
                                    width);
    Moments *row = self->levels[0].cells + (ptrdiff_t)(cells.y + y) * self->levels[0].size.width;
    for (int x = 0; x < cells.width; x++)
      for (int m = 0; m < 2 * FB_MOMENTS; m++) {
        const float *columns = sums + (ptrdiff_t)m * width + (ptrdiff_t)x * CELL_SAMPLES;
        row[cells.x + x].of[m / FB_MOMENTS][m % FB_MOMENTS] =
            columns[0] + columns[1] + columns[2] + columns[3];
      }
  }
}

// ---- The pyramid

static inline void add_moments(Moments *restrict sum, const Moments *cells, FbSize size, int x,
                               int y, float weight) {
  const Moments *cell =
      &cells[CLAMP(y, 0, size.height - 1) * size.width + CLAMP(x, 0, size.width - 1)];
  for (int side = 0; side < 2; side++)
    for (int m = 0; m < FB_MOMENTS; m++)
      sum->of[side][m] += weight * cell->of[side][m];
}

static void pull_level(FbRect rect, FbScratch *scratch, void *data) {
  const Fitting *self = data;
  const Level fine = self->levels[self->level - 1], coarse = self->levels[self->level];
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int x = rect.x; x < fb_rect_right(rect); x++) {
      Moments sum = {0};
      for (int i = 0; i < 4; i++)
        add_moments(&sum, fine.cells, fine.size, 2 * x + i % 2, 2 * y + i / 2, 0.25F);
      coarse.cells[y * coarse.size.width + x] = sum;
    }
}

// A 1-2-1 mean of the level itself, plus a little of the coarser ones, upsampled.
static Moments moments_around(const Fitting *self, int x, int y) {
  static const float tent[] = {0.25F, 0.5F, 0.25F};
  const Level own = self->levels[self->level];
  Moments sum = {0};
  for (int i = 0; i < 9; i++)
    add_moments(&sum, own.cells, own.size, x + i % 3 - 1, y + i / 3 - 1, tent[i % 3] * tent[i / 3]);
  for (int i = 0; i < 4 && self->level + 1 < LEVELS; i++)
    add_moments(&sum, self->smoothed[(self->level + 1) % 2], self->levels[self->level + 1].size,
                x / 2 + (i % 2) * (x % 2 ? 1 : -1), y / 2 + (i / 2) * (y % 2 ? 1 : -1),
                fb_matte_constants.falloff * (i % 2 ? 0.25F : 0.75F) * (i / 2 ? 0.25F : 0.75F));
  return sum;
}

static void push_level(FbRect rect, FbScratch *scratch, void *data) {
  const Fitting *self = data;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int x = rect.x; x < fb_rect_right(rect); x++)
      self->smoothed[self->level % 2][y * self->levels[self->level].size.width + x] =
          moments_around(self, x, y);
}

// ---- Maximization: Fisher's linear discriminant between the two Gaussians

typedef struct {
  double mean[3], covariance[3][3];
  double light[3]; // the mean in linear light
} Gaussian;

static Gaussian gaussian_of(const float moments[FB_MOMENTS]) {
  const double share = 1 / (moments[0] + 1e-30);
  Gaussian g;
  for (int i = 0; i < 3; i++)
    g.mean[i] = moments[1 + i] * share;
  for (int i = 0, m = 4; i < 3; i++)
    for (int j = i; j < 3; j++, m++)
      g.covariance[i][j] = g.covariance[j][i] =
          moments[m] * share - g.mean[i] * g.mean[j] + fb_matte_constants.noise * (i == j) +
          fb_matte_constants.chroma_noise * ((i == j) - 1.0 / 3);
  g.light[0] = moments[4] * share;
  g.light[1] = moments[7] * share;
  g.light[2] = moments[9] * share;
  return g;
}

static double dot_of_colors(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static float spread_along(const Gaussian *g, const double axis[3], float doubt) {
  double variance = 0;
  for (int i = 0; i < 3; i++)
    variance += axis[i] * dot_of_colors(g->covariance[i], axis);
  return (float)sqrt(CLAMP(doubt * variance, 1e-5, 1e4));
}

static void fit_model(const Moments *moments, float model[FB_N_MODELS]) {
  const FbMatteConstants *k = &fb_matte_constants;
  const Gaussian near = gaussian_of(moments->of[FB_SIDE_NEAR]);
  const Gaussian far = gaussian_of(moments->of[FB_SIDE_FAR]);
  double pooled[3][3], apart[3], axis[3];
  for (int i = 0; i < 3; i++) {
    apart[i] = near.mean[i] - far.mean[i];
    for (int j = 0; j < 3; j++)
      pooled[i][j] =
          near.covariance[i][j] * (1 - k->far_weight) + far.covariance[i][j] * k->far_weight;
  }
  // The adjugate will do for the inverse, since the axis is scaled afterwards.
  for (int i = 0; i < 3; i++) {
    const double *a = pooled[(i + 1) % 3], *b = pooled[(i + 2) % 3];
    const double cross[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                             a[0] * b[1] - a[1] * b[0]};
    axis[i] = dot_of_colors(cross, apart);
  }
  // Sides of one color have no axis.
  const double length = dot_of_colors(axis, apart);
  const bool alike = !(length > 1e-4 * sqrt(dot_of_colors(axis, axis)));
  double near_light = 0, far_light = 0;
  for (int i = 0; i < 3; i++) {
    axis[i] = alike ? 0 : axis[i] / length;
    model[FB_MODEL_AXIS + i] = (float)axis[i];
    model[FB_MODEL_NEAR + i] = (float)near.light[i];
    model[FB_MODEL_FAR + i] = (float)far.light[i];
    // Each channel counts by how much it tells the two apart.
    near_light += fabs(axis[i] * apart[i]) * near.mean[i];
    far_light += fabs(axis[i] * apart[i]) * far.mean[i];
  }
  model[FB_MODEL_OFFSET] = (float)dot_of_colors(axis, far.mean);
  model[FB_MODEL_NEAR_SPREAD] = alike ? no_evidence : spread_along(&near, axis, k->near_doubt);
  model[FB_MODEL_FAR_SPREAD] = alike ? no_evidence : spread_along(&far, axis, k->far_doubt);
  // A place x between the roots f and b is the light (x·f + (1 − x)·b)², which is an alpha of
  // x + x·(1 − x)·(b − f) / (b + f) between f² and b².
  model[FB_MODEL_BEND] =
      (float)(k->linearity * (far_light - near_light) / (far_light + near_light + 1e-6));
}

static void fit_models(FbRect cells, FbScratch *scratch, void *data) {
  const Fitting *self = data;
  const FbPlanes models = self->matte->models;
  if (!touches_band(self, samples_of(fb_rect_grow(cells, 1, 1))))
    return;
  for (int y = cells.y; y < fb_rect_bottom(cells); y++)
    for (int x = cells.x; x < fb_rect_right(cells); x++) {
      // Pixels in the band, and the guided filter around them, interpolate up to a cell away.
      if (!touches_band(self, samples_of((FbRect){x - 1, y - 1, 3, 3})))
        continue;
      const Moments moments = moments_around(self, x, y);
      float model[FB_N_MODELS];
      fit_model(&moments, model);
      for (int plane = 0; plane < FB_N_MODELS; plane++)
        fb_plane(models, plane)[y * models.size.width + x] = model[plane];
    }
}

// ---- The rounds

static bool over_level(Fitting *self, int level, FbTileFunc func, const FbJob *job,
                       GError **error) {
  self->level = level;
  return fb_parallel_tiles(fb_rect_of_size(self->levels[level].size),
                           (FbSize){TILE_CELLS, TILE_CELLS}, func, self, job->cancellable, error);
}

bool fb_color_models_init(FbMatte *matte, const FbJob *job, GError **error) {
  const FbSize texels = matte->sides.size;
  Fitting self = {matte, job->inputs->picture, {2 * texels.width, 2 * texels.height}};
  size_t starts[LEVELS + 1] = {0};
  FbSize size = texels;
  for (int level = 0; level < LEVELS; level++) {
    self.levels[level].size = size = (FbSize){(size.width + 1) / 2, (size.height + 1) / 2};
    starts[level + 1] = starts[level] + (size_t)size.width * (size_t)size.height;
  }
  // Levels 1 and 2 are the largest that are smoothed.
  g_autofree Moments *cells = g_new0(Moments, starts[LEVELS] + starts[3] - starts[1]);
  for (int level = 0; level < LEVELS; level++)
    self.levels[level].cells = cells + starts[level];
  self.smoothed[1] = cells + starts[LEVELS];
  self.smoothed[0] = self.smoothed[1] + (starts[2] - starts[1]);

  fb_picture_await(self.picture, self.picture->size.height);
  bool done = fb_planes_init(&matte->models, self.levels[0].size, FB_N_MODELS, error);
  for (size_t i = 0; done && i < starts[1]; i++)
    fb_plane(matte->models, FB_MODEL_NEAR_SPREAD)[i] =
        fb_plane(matte->models, FB_MODEL_FAR_SPREAD)[i] = no_evidence;
  for (int round = 0; done && round < ROUNDS; round++) {
    done = over_level(&self, 0, sum_cells, job, error);
    for (int level = 1; done && level < LEVELS; level++)
      done = over_level(&self, level, pull_level, job, error);
    for (int level = LEVELS - 1; done && level > 0; level--)
      done = over_level(&self, level, push_level, job, error);
    done = done && over_level(&self, 0, fit_models, job, error);
    self.has_models = true;
  }
  return done;
}
