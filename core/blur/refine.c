// SPDX-License-Identifier: GPL-3.0-or-later
// Adaptive coarse-to-fine blur. The coarse level is right nearly everywhere in a photograph, so the
// fine one is worked out only where an error estimate asks for it, and the two are cross-faded so
// that no seam shows.
//
// The estimate has two terms, for the two ways in which the coarse level errs:
// - Detail that downsampling left out, where it lines the aperture's outline. This term is the
//   high-frequency residual, integrated over an annulus there. Detail well inside or outside the
//   aperture cannot change its sum.
// - A peak too sharp for upsampling, as where a disc of the aperture's own size is blurred. This
//   term is the Laplacian of the coarse sums. With it, the first needs only half the weight.
#include "core/blur/private.h"

// At these weights, the estimate is no less than the coarse level's error on discs, rings and zone
// plates. tests/fit/blur-factors.py checks them.
static const float peak_weight = 0.2F;

static double residual_weight(const FbLevel *level) {
  // A polygon's side can lie along the pixels all the way, and meet them all at the worst phase. A
  // square's whole outline can.
  if (level->aperture.blades == 4)
    return 0.7;
  // At a factor of 2 no pixel lies at the middle of a coarse one, so the residual also shows
  // slopes.
  if (level->factor.x == 2 && level->factor.y == 2 && !level->aperture.blades)
    return 0.19;
  return fmax(level->factor.x, level->factor.y) <= 3 ? 0.3 : 0.35;
}

// The fine level fades in between these estimates.
static const float fade_start = 0.0038F, fade_end = 0.0055F;
static const float fade_rounding = 1e-6F; // how far upsampling can carry an estimate past its range

// ---- The residual: a plane that says how far each low-resolution pixel is from the full-size one
// at its middle. One pixel will do, as only sums over many are used.

typedef struct {
  FbStage stage; // inputs: a cache of the low-resolution picture, and the full-size one
  FbFactor factor;
} Residual;

static int middle_pixel(int low_res, double factor) {
  return (int)floor((low_res + 0.5) * factor);
}

static FbRect residual_needs(const FbStage *stage, int input, FbRect rect) {
  const FbFactor factor = ((const Residual *)stage)->factor;
  const int x = middle_pixel(rect.x, factor.x), y = middle_pixel(rect.y, factor.y);
  return input == 0 ? rect
                    : (FbRect){x, y, middle_pixel(fb_rect_right(rect) - 1, factor.x) + 1 - x,
                               middle_pixel(fb_rect_bottom(rect) - 1, factor.y) + 1 - y};
}

static void residual_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbFactor factor = ((const Residual *)stage)->factor;
  const FbRect rect = tile->rect, first_row = {rect.x, rect.y, rect.width, 1};
  FbTile full = fb_tile_new(scratch, residual_needs(stage, 1, first_row), 4);
  int *middles = fb_scratch_new(scratch, int, rect.width);
  for (int i = 0; i < rect.width; i++)
    middles[i] = middle_pixel(rect.x + i, factor.x) - full.rect.x;

  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    full.rect.y = middle_pixel(y, factor.y);
    fb_stage_fill(stage->inputs[1], scratch, &full);
    fb_refine_kernels()->residual(full.pixels, middles, fb_cache_at(stage->inputs[0], rect.x, y),
                                  fb_tile_row(tile, y), rect.width);
  }
}

// ---- The error estimate, at the coarse level

// The aperture, with its outline moved out by `margin` along each axis that is downsampled.
static FbAperture grown_aperture(const FbLevel *level, double margin) {
  FbAperture grown = level->aperture;
  const double apothem = grown.blades ? fb_aperture_extent(grown) * cos(G_PI / grown.blades) : 1;
  grown.radius_x += level->factor.x > 1 ? margin / apothem : 0;
  grown.radius_y += level->factor.y > 1 ? margin / apothem : 0;
  return grown;
}

// The annulus takes in the pixel that sharpening brightens, so that no coarse rim shows in a disc
// of light. It reaches no further than sharpening does, so it reads no pixel that the blur does
// not.
static FbStage *lost_detail_stage(FbStage *low_res, FbStage *extended, const FbLevel *level,
                                  FbEdge edge) {
  static const FbStageClass class = {.fill = residual_fill, .needs = residual_needs};
  Residual *residual = fb_stage_new(Residual, &class, low_res, extended);
  residual->stage.channels = 1;
  residual->factor = level->factor;

  const FbAperture aperture = level->aperture;
  const double area = G_PI * fmax(aperture.radius_x, 2 / G_PI) * fmax(aperture.radius_y, 2 / G_PI);
  const FbSweep annulus = fb_annulus_sweep(
      grown_aperture(level, 0.75), grown_aperture(level, -1.75), area / residual_weight(level));
  FbStage *sums = fb_convolve_stage(fb_level_extend(level, &residual->stage, edge), annulus);
  sums->tile_size.width = 2 * fb_level_tile_width(level);
  return sums;
}

typedef struct {
  // Inputs: a cache of the coarse sums, and the first term. That one is prepared last, as it reads
  // the low-resolution picture only when it is filled.
  FbStage stage;
  float across, down; // the Laplacian's weight, or 0 along an axis that is not downsampled
} Estimate;

static FbRect estimate_needs(const FbStage *stage, int input, FbRect rect) {
  // Sharpening will ask for this much, so the cache is filled in one go.
  return input == 0 ? fb_rect_grow(rect, FB_SHARPEN_REACH, FB_SHARPEN_REACH) : rect;
}

static void estimate_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Estimate *self = (const Estimate *)stage;
  const FbStage *sums = stage->inputs[0];
  const FbRect rect = tile->rect;
  fb_stage_fill(stage->inputs[1], scratch, tile);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    const float *const rows[3] = {fb_cache_at(sums, rect.x, y - 1), fb_cache_at(sums, rect.x, y),
                                  fb_cache_at(sums, rect.x, y + 1)};
    fb_refine_kernels()->add_peaks(rows, self->across, self->down, fb_tile_row(tile, y),
                                   rect.width);
  }
}

static FbStage *estimate_stage(FbStage *lost_detail, FbStage *sums, FbFactor factor) {
  static const FbStageClass class = {.fill = estimate_fill, .needs = estimate_needs};
  Estimate *self = fb_stage_new(Estimate, &class, sums, lost_detail);
  self->stage.channels = 1;
  self->stage.tile_size = lost_detail->tile_size;
  self->across = factor.x > 1 ? peak_weight : 0;
  self->down = factor.y > 1 ? peak_weight : 0;
  return fb_cache_stage(&self->stage);
}

// What the estimate says of a full-size rectangle.
typedef struct {
  FbRect fine;   // around the pixels in which the fine level counts
  bool all_fine; // the coarse one counts in none
} Refinement;

static Refinement consult_estimate(const FbStage *estimate, FbFactor factor, FbRect rect) {
  const FbRefineKernels *kernels = fb_refine_kernels();
  const FbRect low_res = fb_rect_to_low_res(rect, factor);
  FbRect found = {0};
  bool all_fine = true;
  for (int y = low_res.y; y < fb_rect_bottom(low_res); y++) {
    const float *row = fb_cache_at(estimate, low_res.x, y);
    const FbInterval above = kernels->find_above(row, fade_start - fade_rounding, low_res.width);
    all_fine = all_fine && kernels->all_above(row, fade_end + fade_rounding, low_res.width);
    found = fb_rect_union(found, (FbRect){low_res.x + above.first, y, above.count, 1});
  }
  return (Refinement){fb_rect_intersect(fb_rect_to_full_res(found, factor), rect), all_fine};
}

// ---- The fine level, only where it counts

typedef struct {
  FbStage stage; // inputs: its sums, and the estimate
  FbFactor factor, coarse_factor;
  int radius; // in its own rows
} SparseLevel;

static FbRect sparse_level_needs(const FbStage *stage, int input, FbRect rect) {
  const SparseLevel *self = (const SparseLevel *)stage;
  return input == 0
             ? rect
             : fb_rect_to_low_res(fb_rect_to_full_res(rect, self->factor), self->coarse_factor);
}

static FbRect sparse_level_wanted(const FbStage *stage, FbRect rect) {
  const SparseLevel *self = (const SparseLevel *)stage;
  const Refinement found = consult_estimate(stage->inputs[1], self->coarse_factor,
                                            fb_rect_to_full_res(rect, self->factor));
  return fb_rect_intersect(fb_rect_to_low_res(found.fine, self->factor), rect);
}

// Sums each run of wanted rows by itself, and leaves the rest of the tile as it is. Starting a run
// costs about as much as summing the rows of one radius, so smaller gaps are bridged.
static void sparse_level_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  enum { SLAB = 16 };
  const FbRect rect = tile->rect;
  const int bridged = ((const SparseLevel *)stage)->radius;
  for (int y = rect.y; y < fb_rect_bottom(rect);) {
    FbRect run = {0};
    for (; y < fb_rect_bottom(rect) && (run.height == 0 || y <= fb_rect_bottom(run) + bridged);
         y += SLAB) {
      const FbRect slab = fb_rect_intersect((FbRect){rect.x, y, rect.width, SLAB}, rect);
      run = fb_rect_union(run, sparse_level_wanted(stage, slab));
    }
    if (!fb_rect_is_empty(run)) {
      const FbTile part = fb_tile_part(tile, run);
      fb_stage_fill(stage->inputs[0], scratch, &part);
    }
  }
}

static FbStage *fine_stage(FbStage *extended, FbStage *estimate, const FbBlurPlan *plan) {
  static const FbStageClass class = {
      .fill = sparse_level_fill, .needs = sparse_level_needs, .wanted = sparse_level_wanted};
  const FbLevel *level = &plan->levels[0];
  const FbFactor factor = level->factor;
  FbStage *sums = fb_level_sums(
      level, level->downsampled ? fb_downsample_stage(extended, factor, FB_TENT_FILTER) : extended);
  if (level->downsampled)
    sums = fb_sharpen_stage(sums, factor, level->sharpening);
  SparseLevel *self = fb_stage_new(SparseLevel, &class, sums, estimate);
  *self = (SparseLevel){self->stage, factor, plan->levels[1].factor, (int)level->aperture.radius_y};
  // Narrow tiles leave out what is not wanted, and share the rest evenly among the threads. The
  // columns beside a tile are only read for it, while the rows above and below it are swept too.
  self->stage.tile_size =
      (FbSize){fb_round_up((int)(3 * level->aperture.radius_x) + 1, FB_SWEEP_BLOCK),
               (int)(FB_LEVEL_BAND / factor.y) + 4};
  FbStage *cache = fb_cache_stage(&self->stage);
  return level->downsampled ? fb_upsample_stage(cache, factor) : cache;
}

// ---- The cross-fade

enum { ESTIMATE, COARSE, FINE, FULL_SIZE_ESTIMATE };

typedef struct {
  FbStage stage;
  FbFactor fine, coarse;
} Refined;

// The estimate is prepared first, and for all that the two levels will ask of it.
static FbRect refined_needs(const FbStage *stage, int input, FbRect rect) {
  const FbFactor fine = ((const Refined *)stage)->fine;
  const FbFactor coarse = ((const Refined *)stage)->coarse;
  if (input != ESTIMATE)
    return rect;
  const FbRect around = fb_rect_union(fb_rect_to_full_res(fb_rect_to_low_res(rect, coarse), coarse),
                                      fb_rect_to_full_res(fb_rect_to_low_res(rect, fine), fine));
  return fb_rect_to_low_res(around, coarse);
}

static void refined_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Refinement found =
      consult_estimate(stage->inputs[ESTIMATE], ((const Refined *)stage)->coarse, tile->rect);
  fb_stage_fill(stage->inputs[found.all_fine ? FINE : COARSE], scratch, tile);
  const FbRect rect = found.fine;
  if (found.all_fine || fb_rect_is_empty(rect))
    return;
  const FbTile fine = fb_stage_read(stage->inputs[FINE], scratch, rect);
  const FbTile estimates = fb_stage_read(stage->inputs[FULL_SIZE_ESTIMATE], scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_refine_kernels()->cross_fade(fb_tile_row(&fine, y), fb_tile_row(&estimates, y), fade_start,
                                    fade_end, fb_tile_at(tile, rect.x, y), rect.width);
}

FbStage *fb_refined_stage(FbStage *extended, const FbBlurPlan *plan) {
  static const FbStageClass class = {.fill = refined_fill, .needs = refined_needs};
  const FbLevel *coarse = &plan->levels[1];
  const FbFactor factor = coarse->factor;
  const FbEdge edge = plan->blur.edge;

  FbStage *low_res =
      fb_cache_stage(fb_downsample_stage(fb_stage_ref(extended), factor, FB_TENT_FILTER));
  FbStage *lost = lost_detail_stage(fb_stage_ref(low_res), fb_stage_ref(extended), coarse, edge);
  FbStage *sums = fb_cache_stage(fb_level_sums(coarse, fb_level_extend(coarse, low_res, edge)));
  FbStage *estimate = estimate_stage(lost, fb_stage_ref(sums), factor);

  Refined *self =
      fb_stage_new(Refined, &class, estimate,
                   fb_upsample_stage(fb_sharpen_stage(sums, factor, coarse->sharpening), factor),
                   fine_stage(extended, fb_stage_ref(estimate), plan),
                   fb_upsample_stage(fb_stage_ref(estimate), factor));
  self->stage.channels = 4;
  self->stage.tile_size = (FbSize){256, 64};
  // A large level stays in the processor's cache only in short bands.
  self->stage.band = factor.y == 2 ? FB_LEVEL_BAND / 2 : FB_LEVEL_BAND;
  self->fine = plan->levels[0].factor;
  self->coarse = factor;
  return &self->stage;
}
