// SPDX-License-Identifier: GPL-3.0-or-later
// Adaptive coarse-to-fine blur. The coarse level is right nearly everywhere in a photograph, so the
// fine one is worked out only where an error estimate asks for it, and the two are cross-faded so
// that no seam shows.
//
// The estimate is the high-frequency residual that downsampling left out, integrated over an
// annulus at the aperture's edge. Detail well inside or outside the aperture cannot change its sum.
#include "core/blur/private.h"

// On discs, rings and zone plates, the coarse level's error is at most 0.6 times the estimate. The
// fine level fades in between these estimates. tests/fit/blur-factors.py checks both.
static const float fade_start = 0.006F, fade_end = 0.009F;
static const float fade_rounding = 1e-6F; // how far upsampling can carry an estimate past its range

// ---- The residual: a plane that says how far each low-resolution pixel is from the full-size one
// at its middle. One pixel will do, as only sums over many are used.

typedef struct {
  FbStage stage; // inputs: the low-resolution picture, and the full-size one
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
  FbTile low_res = fb_tile_new(scratch, first_row, 4);
  FbTile full = fb_tile_new(scratch, residual_needs(stage, 1, first_row), 4);
  int *middles = fb_scratch_new(scratch, int, rect.width);
  for (int i = 0; i < rect.width; i++)
    middles[i] = middle_pixel(rect.x + i, factor.x) - full.rect.x;

  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    low_res.rect.y = y;
    full.rect.y = middle_pixel(y, factor.y);
    fb_stage_fill(stage->inputs[0], scratch, &low_res);
    fb_stage_fill(stage->inputs[1], scratch, &full);
    fb_refine_kernels()->residual(full.pixels, middles, low_res.pixels, fb_tile_row(tile, y),
                                  rect.width);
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
static FbStage *estimate_stage(FbStage *low_res, FbStage *extended, const FbLevel *level,
                               FbEdge edge) {
  static const FbStageClass class = {.fill = residual_fill, .needs = residual_needs};
  Residual *residual = fb_stage_new(Residual, &class, low_res, extended);
  residual->stage.channels = 1;
  residual->factor = level->factor;

  const FbAperture aperture = level->aperture;
  const double area = G_PI * fmax(aperture.radius_x, 2 / G_PI) * fmax(aperture.radius_y, 2 / G_PI);
  const FbSweep annulus =
      fb_annulus_sweep(grown_aperture(level, 0.75), grown_aperture(level, -1.75), area);
  return fb_cache_stage(fb_convolve_stage(fb_level_extend(level, &residual->stage, edge), annulus));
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

// ---- A level's sums, wanted only where that level counts

typedef struct {
  FbStage stage; // inputs: the sums, and the estimate
  FbFactor factor, coarse_factor;
  bool is_fine;
} SparseLevel;

static void sparse_level_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  fb_stage_fill(stage->inputs[0], scratch, tile);
}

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
  if (self->is_fine)
    return fb_rect_intersect(fb_rect_to_low_res(found.fine, self->factor), rect);
  return found.all_fine ? (FbRect){0} : rect;
}

static FbStage *upsampled_where_wanted(FbStage *sums, FbStage *estimate, const FbBlurPlan *plan,
                                       bool is_fine) {
  static const FbStageClass class = {
      .fill = sparse_level_fill, .needs = sparse_level_needs, .wanted = sparse_level_wanted};
  SparseLevel *self = fb_stage_new(SparseLevel, &class, sums, fb_stage_ref(estimate));
  self->factor = plan->levels[!is_fine].factor;
  self->coarse_factor = plan->levels[1].factor;
  self->is_fine = is_fine;
  return fb_upsample_stage(fb_cache_stage(&self->stage), self->factor);
}

// ---- The cross-fade

enum { ESTIMATE, COARSE, FINE, FULL_SIZE_ESTIMATE };

typedef struct {
  FbStage stage;
  FbFactor fine, coarse;
} Refined;

// The estimate is prepared first, and for all that the two levels will ask of it.
static FbRect refined_needs(const FbStage *stage, int input, FbRect rect) {
  const Refined *self = (const Refined *)stage;
  if (input != ESTIMATE)
    return rect;
  const FbRect around =
      fb_rect_union(fb_rect_to_full_res(fb_rect_to_low_res(rect, self->coarse), self->coarse),
                    fb_rect_to_full_res(fb_rect_to_low_res(rect, self->fine), self->fine));
  return fb_rect_to_low_res(around, self->coarse);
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
  const FbLevel *fine = &plan->levels[0], *coarse = &plan->levels[1];
  const FbEdge edge = plan->blur.edge;

  FbStage *low_res =
      fb_cache_stage(fb_downsample_stage(fb_stage_ref(extended), coarse->factor, FB_TENT_FILTER));
  FbStage *estimate = estimate_stage(fb_stage_ref(low_res), fb_stage_ref(extended), coarse, edge);
  FbStage *coarse_sums = fb_level_convolve(coarse, fb_level_extend(coarse, low_res, edge));
  FbStage *fine_sums =
      fb_level_convolve(fine, fb_downsample_stage(extended, fine->factor, FB_TENT_FILTER));
  // Smaller tiles would leave out more that is not wanted, but be mostly margin.
  fine_sums->tile_size = (FbSize){MAX((int)(5 * fine->aperture.radius_x), 128),
                                  (int)(FB_LEVEL_BAND / fine->factor.y) + 4};

  Refined *self = fb_stage_new(Refined, &class, estimate,
                               upsampled_where_wanted(coarse_sums, estimate, plan, false),
                               upsampled_where_wanted(fine_sums, estimate, plan, true),
                               fb_upsample_stage(fb_stage_ref(estimate), coarse->factor));
  self->stage.channels = 4;
  self->stage.tile_size = self->stage.inputs[COARSE]->tile_size;
  self->stage.band = FB_LEVEL_BAND;
  self->fine = fine->factor;
  self->coarse = coarse->factor;
  return &self->stage;
}
