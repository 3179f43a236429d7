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
//
// A tile goes through all of this on one thread, while its pixels are in that core's cache.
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

// The inputs. All but the first are edge-extended, and the last is the picture at its full size.
enum { FINE, LOW_RES, FULL_SIZE };

typedef struct {
  FbStage stage;
  FbLevel coarse;
  FbSweep aperture, annulus; // of the coarse level
  FbSize radius;             // in full-size pixels
} Refined;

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
static FbSweep outline_annulus(const FbLevel *level) {
  const FbAperture aperture = level->aperture;
  const double area = G_PI * fmax(aperture.radius_x, 2 / G_PI) * fmax(aperture.radius_y, 2 / G_PI);
  return fb_annulus_sweep(grown_aperture(level, 0.75), grown_aperture(level, -1.75),
                          area / residual_weight(level));
}

static int middle_pixel(int low_res, double factor) {
  return (int)floor((low_res + 0.5) * factor);
}

// Around the full-size pixels at the middles of low-resolution ones.
static FbRect middle_pixels(FbRect low_res, FbFactor factor) {
  const int x = middle_pixel(low_res.x, factor.x), y = middle_pixel(low_res.y, factor.y);
  return (FbRect){x, y, middle_pixel(fb_rect_right(low_res) - 1, factor.x) + 1 - x,
                  middle_pixel(fb_rect_bottom(low_res) - 1, factor.y) + 1 - y};
}

// The first term. The residual is how far a low-resolution pixel is from the full-size one at its
// middle. One pixel will do, as only sums over many are used.
static void estimate_lost_detail(const Refined *self, FbScratch *scratch, const FbTile *low_res,
                                 const FbTile *estimate) {
  const unsigned mark = fb_scratch_mark(scratch);
  const FbFactor factor = self->coarse.factor;
  const FbRect rect =
      fb_rect_grow(estimate->rect, self->annulus.reach.width, self->annulus.reach.height);
  const FbTile residual = fb_tile_new(scratch, rect, 1);
  FbTile full =
      fb_tile_new(scratch, middle_pixels((FbRect){rect.x, rect.y, rect.width, 1}, factor), 4);
  int *middles = fb_scratch_new(scratch, int, rect.width);
  for (int i = 0; i < rect.width; i++)
    middles[i] = middle_pixel(rect.x + i, factor.x) - full.rect.x;

  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    full.rect.y = middle_pixel(y, factor.y);
    fb_stage_fill(self->stage.inputs[FULL_SIZE], scratch, &full);
    fb_refine_kernels()->residual(full.pixels, middles, fb_tile_at(low_res, rect.x, y),
                                  fb_tile_row(&residual, y), rect.width);
  }
  fb_convolve_tile(&self->annulus, &residual, scratch, estimate);
  fb_scratch_release(scratch, mark);
}

// The second term.
static void estimate_peaks(const FbTile *sums, FbFactor factor, const FbTile *estimate) {
  const FbRect rect = estimate->rect;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_refine_kernels()->add_peaks(fb_tile_at(sums, rect.x, y), sums->stride,
                                   factor.x > 1 ? peak_weight : 0, factor.y > 1 ? peak_weight : 0,
                                   fb_tile_row(estimate, y), rect.width);
}

static bool is_all_fine(const FbTile *estimate) {
  bool all = true;
  for (int y = estimate->rect.y; all && y < fb_rect_bottom(estimate->rect); y++)
    all = fb_refine_kernels()->all_above(fb_tile_row(estimate, y), fade_end + fade_rounding,
                                         estimate->rect.width);
  return all;
}

// Around the pixels of a full-size rectangle in which the fine level counts.
static FbRect where_fine(const FbTile *estimate, FbFactor factor, FbRect rect) {
  const FbRect low_res = fb_rect_to_low_res(rect, factor);
  FbRect found = {0};
  for (int y = low_res.y; y < fb_rect_bottom(low_res); y++) {
    const FbInterval above = fb_refine_kernels()->find_above(
        fb_tile_at(estimate, low_res.x, y), fade_start - fade_rounding, low_res.width);
    found = fb_rect_union(found, (FbRect){low_res.x + above.first, y, above.count, 1});
  }
  return fb_rect_intersect(fb_rect_to_full_res(found, factor), rect);
}

// ---- The two levels

static void fill_coarse(const Refined *self, FbScratch *scratch, const FbTile *sums,
                        const FbTile *tile) {
  const unsigned mark = fb_scratch_mark(scratch);
  const FbFactor factor = self->coarse.factor;
  const FbTile sharp = fb_tile_new(scratch, fb_rect_to_low_res(tile->rect, factor), 4);
  fb_resample_kernels()->sharpen(sums, factor.x > 1, factor.y > 1, self->coarse.sharpening, &sharp);
  fb_upsample_tile(&sharp, factor, scratch, tile);
  fb_scratch_release(scratch, mark);
}

static void fade_in_fine(const Refined *self, FbScratch *scratch, const FbTile *estimate,
                         const FbTile *part) {
  const unsigned mark = fb_scratch_mark(scratch);
  const FbRect rect = part->rect;
  const FbTile fine = fb_stage_read(self->stage.inputs[FINE], scratch, rect);
  const FbTile estimates = fb_tile_new(scratch, rect, 1);
  fb_upsample_tile(estimate, self->coarse.factor, scratch, &estimates);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_refine_kernels()->cross_fade(fb_tile_row(&fine, y), fb_tile_row(&estimates, y), fade_start,
                                    fade_end, fb_tile_row(part, y), rect.width);
  fb_scratch_release(scratch, mark);
}

// Refines each run of rows by itself. Starting a run costs about as much as summing the rows of one
// radius, so smaller gaps are bridged.
static void refine_column(const Refined *self, FbScratch *scratch, const FbTile *estimate,
                          const FbTile *column) {
  enum { SLAB = 16 };
  const FbRect rect = column->rect;
  for (int y = rect.y; y < fb_rect_bottom(rect);) {
    FbRect run = {0};
    for (; y < fb_rect_bottom(rect) &&
           (fb_rect_is_empty(run) || y <= fb_rect_bottom(run) + self->radius.height);
         y += SLAB) {
      const FbRect slab = fb_rect_intersect((FbRect){rect.x, y, rect.width, SLAB}, rect);
      run = fb_rect_union(run, where_fine(estimate, self->coarse.factor, slab));
    }
    if (!fb_rect_is_empty(run)) {
      const FbTile part = fb_tile_part(column, run);
      fade_in_fine(self, scratch, estimate, &part);
    }
  }
}

// ---- The stage

// The coarse sums that `rect` is made from.
static FbRect coarse_sums_for(const Refined *self, FbRect rect) {
  return fb_rect_grow(fb_rect_to_low_res(rect, self->coarse.factor), FB_SHARPEN_REACH,
                      FB_SHARPEN_REACH);
}

static FbRect refined_needs(const FbStage *stage, int input, FbRect rect) {
  const Refined *self = (const Refined *)stage;
  const FbSize reach = self->aperture.reach;
  const FbRect low_res = fb_rect_grow(coarse_sums_for(self, rect), reach.width, reach.height);
  return input == FINE      ? rect
         : input == LOW_RES ? low_res
                            : middle_pixels(low_res, self->coarse.factor);
}

static void refined_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Refined *self = (const Refined *)stage;
  const FbRect rect = tile->rect;
  const FbFactor factor = self->coarse.factor;
  const FbTile estimate = fb_tile_new(scratch, fb_rect_to_low_res(rect, factor), 1);
  const unsigned mark = fb_scratch_mark(scratch);
  const FbTile low_res =
      fb_stage_read(stage->inputs[LOW_RES], scratch, refined_needs(stage, LOW_RES, rect));
  estimate_lost_detail(self, scratch, &low_res, &estimate);
  if (is_all_fine(&estimate)) {
    fb_scratch_release(scratch, mark);
    fb_stage_fill(stage->inputs[FINE], scratch, tile);
    return;
  }

  const FbTile sums = fb_tile_new(scratch, coarse_sums_for(self, rect), 4);
  fb_convolve_tile(&self->aperture, &low_res, scratch, &sums);
  estimate_peaks(&sums, factor, &estimate);
  fill_coarse(self, scratch, &sums, tile);
  fb_scratch_release(scratch, mark);

  // Narrow columns leave out what needs no refining. The pixels beside one are only read for it,
  // while the rows above and below it are swept too.
  const int count = MAX(rect.width / MAX(3 * self->radius.width, 64), 1);
  for (int i = 0; i < count; i++) {
    const int left = rect.width * i / count, right = rect.width * (i + 1) / count;
    const FbTile column =
        fb_tile_part(tile, (FbRect){rect.x + left, rect.y, right - left, rect.height});
    refine_column(self, scratch, &estimate, &column);
  }
}

static void refined_clear(FbStage *stage) {
  fb_sweep_clear(&((Refined *)stage)->aperture);
  fb_sweep_clear(&((Refined *)stage)->annulus);
}

static FbStage *fine_stage(FbStage *extended, const FbLevel *level) {
  if (!level->downsampled)
    return fb_convolve_stage(extended, fb_aperture_sweep(level->aperture));
  FbStage *low_res = fb_downsample_stage(extended, level->factor, FB_TENT_FILTER);
  return fb_upsample_stage(fb_level_convolve(level, low_res), level->factor);
}

FbStage *fb_refined_stage(FbStage *extended, const FbBlurPlan *plan) {
  static const FbStageClass class = {
      .fill = refined_fill, .needs = refined_needs, .clear = refined_clear};
  const FbLevel *coarse = &plan->levels[1];
  const FbAperture aperture = plan->blur.aperture;
  FbStage *low_res = fb_downsample_stage(fb_stage_ref(extended), coarse->factor, FB_TENT_FILTER);
  if (coarse->is_cached)
    low_res = fb_level_extend(coarse, fb_cache_stage(low_res), plan->blur.edge);

  Refined *self = fb_stage_new(
      Refined, &class, fine_stage(fb_stage_ref(extended), &plan->levels[0]), low_res, extended);
  *self = (Refined){self->stage,
                    *coarse,
                    fb_aperture_sweep(coarse->aperture),
                    outline_annulus(coarse),
                    {(int)aperture.radius_x, (int)aperture.radius_y}};
  self->stage.tile_size = (FbSize){512, FB_LEVEL_BAND};
  self->stage.band = FB_LEVEL_BAND;
  return &self->stage;
}
