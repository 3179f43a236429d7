// SPDX-License-Identifier: GPL-3.0-or-later
// The local color models, by expectation maximization. Around each cell, the near and the far side
// are each a Gaussian, fitted to the pixels that are most likely pure. Those models give a better
// alpha, which gives better models.
//
// The pixels are a lattice of four by four samples to a cell. They are not averaged, so that the
// models know the photo's full noise. A cell that has few pure samples borrows from ever wider
// surroundings, through a pyramid of the moments (pull-push interpolation).
#include "core/matte/private.h"

enum { ROUNDS = 3, LEVELS = 5, TILE_CELLS = FB_PATCH_SIDE / FB_CELL_SAMPLES };

typedef struct {
  FbSize size;
  FbMoments *cells;
  FbMoments *smoothed; // with all the coarser levels added; the first has none
} Level;

typedef struct {
  FbMatte *matte;
  const FbPicture *picture;
  FbSize lattice;
  bool has_models;
  Level levels[LEVELS];
  int level; // the one being worked on
} Fitting;

// ---- Expectation: the samples' alpha, and their moments

// The lattice is jittered by the golden ratio, so that it cannot fall in step with a regular
// texture. It may be a little larger than the picture, whose border then repeats.
static int pixel_of_sample(int sample, int samples, int pixels) {
  const double jitter = 0.618034 * sample - floor(0.618034 * sample);
  return CLAMP((int)((sample + jitter) * pixels / samples), 0, pixels - 1);
}

static void read_lattice(const Fitting *self, FbPatch *patch, FbRect area) {
  const FbPicture *picture = self->picture;
  int columns[FB_PATCH_STRIDE];
  _Alignas(double) uint8_t native[FB_PATCH_STRIDE][sizeof(double[4])];
  float rgba[4 * FB_PATCH_STRIDE];
  for (int i = 0; i < area.width; i++)
    columns[i] = pixel_of_sample(patch->x + area.x + i, self->lattice.width, picture->size.width);
  for (int y = area.y; y < fb_rect_bottom(area); y++) {
    const int row = pixel_of_sample(patch->y + y, self->lattice.height, picture->size.height);
    fb_gather_pixels(picture->format, fb_picture_at(picture, 0, row), columns, area.width,
                     native[0]);
    fb_decode_row(picture->format, native[0], rgba, area.width, FB_PREMULTIPLIED);
    fb_matte_kernels()->take_colors(rgba, patch, area.x, y, area.width);
  }
}

// 1 for the samples of row `y` that are in the unknown band. Those outside it may show some third
// surface.
static void mark_unknown(const FbPatch *patch, FbRect area, int y, FbPatchRow unknown) {
  const FbPlanes sides = patch->matte->sides;
  const float *near = fb_plane(sides, FB_SIDE_NEAR) +
                      (ptrdiff_t)MIN((patch->y + y) / 2, sides.size.height - 1) * sides.size.width;
  for (int x = area.x; x < fb_rect_right(area); x += 2)
    unknown[x] = unknown[x + 1] = near[MIN((patch->x + x) / 2, sides.size.width - 1)] > 0;
}

// The bounds of those of `cells` that have a texel in the unknown band.
static FbRect unknown_cells(const FbMatte *matte, FbRect cells) {
  const FbRect texels = fb_trimap_unknown(
      matte, (FbRect){2 * cells.x, 2 * cells.y, 2 * cells.width, 2 * cells.height});
  return fb_rect_is_empty(texels) ? texels : fb_squares_of(texels, 1);
}

static FbMoments *row_of_moments(FbMoments *cells, FbSize size, int y) {
  return cells + (ptrdiff_t)CLAMP(y, 0, size.height - 1) * size.width;
}

static void sum_cells(FbRect tile, FbScratch *scratch, void *data) {
  const Fitting *self = data;
  const Level level = self->levels[0];
  for (int y = tile.y; !self->has_models && y < fb_rect_bottom(tile); y++)
    memset(row_of_moments(level.cells, level.size, y) + tile.x, 0,
           sizeof(FbMoments) * (size_t)tile.width);
  const FbRect cells = unknown_cells(self->matte, tile);
  if (fb_rect_is_empty(cells))
    return;
  FbPatch *patch = fb_patch_new(scratch, self->matte, self->lattice, FB_CELL_SAMPLES * cells.x,
                                FB_CELL_SAMPLES * cells.y);
  const int count = fb_round_up(cells.width, 2);
  const FbRect area = {FB_PATCH_MARGIN, FB_PATCH_MARGIN, FB_CELL_SAMPLES * count,
                       FB_CELL_SAMPLES * cells.height};
  read_lattice(self, patch, self->has_models ? fb_patch_reads(patch, area) : area);
  // Until the hair has been taken out of the far side's model, that always looks busy.
  if (self->has_models)
    fb_patch_estimate(patch, scratch, area, true);
  else
    fb_patch_stretch(patch, scratch, self->matte->priors, FB_N_PRIORS, 1, area, patch->priors);
  for (int j = 0, y = area.y; j < cells.height; j++, y += FB_CELL_SAMPLES) {
    FbPatchRow unknown[2];
    FbMoments sums[TILE_CELLS];
    for (int half = 0; half < 2; half++)
      mark_unknown(patch, area, y + 2 * half, unknown[half]);
    fb_matte_kernels()->sum_moments(&fb_matte_constants, patch, self->has_models, unknown, area.x,
                                    y, sums, count);
    memcpy(row_of_moments(level.cells, level.size, cells.y + j) + cells.x, sums,
           sizeof *sums * (size_t)cells.width);
  }
}

// ---- The pyramid

// A tile is a whole number of cells on every level, so it is taken up all of them at once.
static void sum_and_pull(FbRect tile, FbScratch *scratch, void *data) {
  G_STATIC_ASSERT(TILE_CELLS % (1 << (LEVELS - 1)) == 0);
  const Fitting *self = data;
  if (self->has_models && fb_rect_is_empty(unknown_cells(self->matte, tile)))
    return;
  sum_cells(tile, scratch, data);
  for (int level = 1; level < LEVELS; level++) {
    const Level fine = self->levels[level - 1], coarse = self->levels[level];
    const FbRect from = fb_squares_of(tile, level - 1), to = fb_squares_of(tile, level);
    for (int y = to.y; y < fb_rect_bottom(to); y++)
      fb_color_model_kernels()->pull(row_of_moments(fine.cells, fine.size, 2 * y) + from.x,
                                     row_of_moments(fine.cells, fine.size, 2 * y + 1) + from.x,
                                     from.width,
                                     row_of_moments(coarse.cells, coarse.size, y) + to.x);
  }
}

static void smooth_moments(const Fitting *self, FbRect row, FbMoments *sums) {
  const bool is_last = self->level == LEVELS - 1;
  const Level own = self->levels[self->level], coarse = self->levels[self->level + !is_last];
  FbMomentRows rows = {.width = own.size.width, is_last ? 0 : fb_matte_constants.falloff};
  for (int i = 0; i < 3; i++)
    rows.own[i] = row_of_moments(own.cells, own.size, row.y + i - 1);
  for (int i = 0; i < 2; i++)
    rows.coarse[i] =
        is_last ? rows.own[i]
                : row_of_moments(coarse.smoothed, coarse.size, row.y / 2 + i * (row.y % 2 * 2 - 1));
  fb_color_model_kernels()->push(&rows, row.x, sums, row.width);
}

static void push_level(FbRect rect, FbScratch *scratch, void *data) {
  const Fitting *self = data;
  const Level level = self->levels[self->level];
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    smooth_moments(self, (FbRect){rect.x, y, rect.width, 1},
                   row_of_moments(level.smoothed, level.size, y) + rect.x);
}

// ---- Maximization

static void clear_models(const FbMatte *matte, FbRect tile) {
  for (int plane = 0; plane < FB_N_MODELS + FB_N_MEANS; plane++) {
    const bool is_spread = plane == FB_MODEL_NEAR_SPREAD || plane == FB_MODEL_FAR_SPREAD;
    float *values = plane < FB_N_MODELS ? fb_plane(matte->models, plane)
                                        : fb_plane(matte->means, plane - FB_N_MODELS);
    for (int y = tile.y; y < fb_rect_bottom(tile); y++)
      for (int i = y * matte->models.size.width + tile.x, end = i + tile.width; i < end; i++)
        values[i] = is_spread ? FB_NO_EVIDENCE : 0;
  }
}

static void fit_cells(FbRect tile, FbScratch *scratch, void *data) {
  const Fitting *self = data;
  const FbMatte *matte = self->matte;
  const FbSize size = matte->models.size;
  if (!self->has_models)
    clear_models(matte, tile);
  // Pixels in the band, and the guided filter around them, interpolate up to a cell away.
  const FbRect unknown = unknown_cells(matte, fb_rect_grow(tile, 1, 1));
  if (fb_rect_is_empty(unknown))
    return;
  const FbRect cells = fb_rect_intersect(fb_rect_grow(unknown, 1, 1), tile);
  FbMoments moments[TILE_CELLS + FB_ROW_SLACK] = {0};
  for (int y = cells.y; y < fb_rect_bottom(cells); y++) {
    const ptrdiff_t at = (ptrdiff_t)y * size.width + cells.x;
    smooth_moments(self, (FbRect){cells.x, y, cells.width, 1}, moments);
    fb_color_model_kernels()->fit_models(&fb_matte_constants, moments, matte->models.values + at,
                                         matte->means.values + at,
                                         (ptrdiff_t)size.width * size.height, cells.width);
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
  FbMoments *cells = fb_alloc(sizeof *cells * (2 * starts[LEVELS] - starts[1]), error);
  if (!cells)
    return false;
  for (int level = 0; level < LEVELS; level++) {
    self.levels[level].cells = cells + starts[level];
    self.levels[level].smoothed =
        level > 0 ? cells + starts[LEVELS] + starts[level] - starts[1] : NULL;
  }

  fb_picture_await(self.picture, self.picture->size.height);
  bool done = fb_planes_init(&matte->models, self.levels[0].size, FB_N_MODELS, error) &&
              fb_planes_init(&matte->means, self.levels[0].size, FB_N_MEANS, error);
  for (int round = 0; done && round < ROUNDS; round++) {
    done = over_level(&self, 0, sum_and_pull, job, error);
    for (int level = LEVELS - 1; done && level > 0; level--)
      done = over_level(&self, level, push_level, job, error);
    done = done && over_level(&self, 0, fit_cells, job, error);
    self.has_models = true;
  }
  fb_free(cells);
  return done;
}
