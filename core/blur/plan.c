// SPDX-License-Identifier: GPL-3.0-or-later
// The blur planner. It turns the description of a blur into a method and the levels, or
// resolutions, that it works at:
//
//   CoC      Larger radius               Method        Levels
//   none     below 26 px, or any grid    exact         full size
//   none     up to 320 px                refined       coarse, and fine where that could err
//   none     more; see refining_pays()   downsampled   fine
//   varying  any                         layered       one for each octave of the CoC: bands.c
//
// Summing an aperture costs its outline, so downsampling by a factor f saves f³. Every level is
// made in one way: a tent filter down, the exact sum, sharpening, and bilinear upsampling. What
// that loses matters only where fine detail lines the aperture's outline, as in the middle of a
// zone plate. tests/fit/blur-factors.py fits the factors and strengths below to that case.
//
// A method is here only because it is at least 1.3 times as fast as the next best somewhere on
// photographs: see docs/architecture.md. The memory plan is fb_stage_fit_budget()'s.
#include "core/blur/private.h"

// Radii, in pixels.
enum {
  FIRST_REFINED = 26,  // any sooner, a level of half the size would reach past a quarter of it
  LARGEST_EXACT = 38,  // up to here the fine level is the picture itself
  ALWAYS_REFINED = 56, // however small the picture, or flat the ellipse
  ROWS_ONLY = 100,     // up to here the fine level keeps every column, as dropping rows saves more
  LARGEST_REFINED = 320, // beyond this, the fine level costs less than checking a coarse one
};

// ---- Downsampling factors

// The largest that keep the error within 0.004 in the middle of sinusoidal rings of full contrast.
static FbFactor fine_factor(const FbBlur *blur) {
  const FbAperture aperture = blur->aperture;
  // Along a strip, the mean of a few pixels' width lets finer stripes through.
  const bool strip = blur->is_divided && 2 * MIN(blur->size.width, blur->size.height) <
                                             fmax(aperture.radius_x, aperture.radius_y);
  const double rx = aperture.radius_x * (strip ? 0.7 : 1),
               ry = aperture.radius_y * (strip ? 0.7 : 1);
  const double across = fmax(rx / 110 + 0.72, rx / 80);
  const double down = fmax(rx, ry) <= ROWS_ONLY ? ry / 52 + 0.48 : fmax(ry / 110 + 0.72, ry / 80);
  return (FbFactor){rx <= ROWS_ONLY ? 1 : across, ry <= LARGEST_EXACT ? 1 : down};
}

// A larger factor makes the coarse level cheaper, and the fine one needed in more places. These
// steps are where the two balance on photographs. Whole factors downsample faster, and odd ones put
// a pixel at the middle of each coarse one, which keeps the error estimate low.
static double coarse_factor(double radius) {
  if (radius <= ALWAYS_REFINED)
    return radius < FIRST_REFINED ? 1 : 2;
  return radius <= 125 ? 3 : radius <= 210 ? 5 : 7;
}

// ---- Levels

FbLevel fb_plan_level(const FbBlur *blur, FbFactor factor, float sharpening, double coc,
                      bool repeats) {
  const FbSize full = blur->size;
  const FbSize size = {(int)ceil(full.width / factor.x), (int)ceil(full.height / factor.y)};
  FbLevel level = {factor, factor.x * factor.y > 1, blur->aperture, sharpening, true, size};
  // A level's pixels must fit the picture exactly to repeat as it does.
  if (repeats && fb_edge_is_periodic(blur->edge))
    level.factor = (FbFactor){(double)full.width / size.width, (double)full.height / size.height};
  // A single pixel is flat at any radius, so there the smaller one will do.
  level.aperture.radius_x /= size.width == 1 ? factor.x : level.factor.x;
  level.aperture.radius_y /= size.height == 1 ? factor.y : level.factor.y;
  // Wrapping has a cache hold everything from one border to the other, which only an aperture that
  // is large beside the picture is worth.
  const bool wraps = blur->edge == FB_EDGE_WRAP;
  level.extends_across = repeats && (!wraps || 8 * coc * level.aperture.radius_x > size.width);
  level.extends_down = repeats && (!wraps || 8 * coc * level.aperture.radius_y > size.height);
  return level;
}

FbStage *fb_level_extend(const FbLevel *level, FbStage *low_res, FbEdge edge) {
  enum { UNBOUNDED = 1 << 28 };
  const int margin = fb_edge_is_periodic(edge) ? 0 : 2; // as far as the tent shows the picture
  const FbRect bounds =
      fb_rect_grow(fb_rect_of_size(level->size), level->extends_across ? margin : UNBOUNDED,
                   level->extends_down ? margin : UNBOUNDED);
  return fb_edge_stage(low_res, bounds, edge);
}

FbStage *fb_level_convolve(const FbLevel *level, FbStage *low_res) {
  FbStage *sums = fb_convolve_stage(low_res, fb_aperture_sweep(level->aperture));
  // A band has few of a level's pixels, so only narrow tiles give every thread some.
  sums->tile_size.width = fb_round_up((int)ceil(256 / level->factor.x), FB_SWEEP_BLOCK);
  return fb_sharpen_stage(sums, level->factor, level->sharpening);
}

// ---- The plan

// A coarse level must save more than it costs to check it. At the smallest radii it saves little,
// and does so only on a picture large enough to be smooth at that scale.
static bool refining_pays(const FbBlur *blur) {
  const double rx = blur->aperture.radius_x, ry = blur->aperture.radius_y;
  if (blur->is_divided || fmax(rx, ry) > LARGEST_REFINED)
    return false;
  return fmax(rx, ry) > ALWAYS_REFINED ||
         (fmin(rx, ry) >= FIRST_REFINED && MIN(blur->size.width, blur->size.height) >= 1024);
}

FbBlurPlan fb_blur_plan(const FbBlur *blur) {
  const double rx = blur->aperture.radius_x, ry = blur->aperture.radius_y;
  FbBlurPlan plan = {*blur};
  if (blur->coc != FB_COC_NONE) {
    plan.method = FB_BLUR_LAYERED;
    fb_plan_layers(&plan);
  } else if (blur->smoothness == FB_TRUE_DISC && refining_pays(blur)) {
    const FbFactor coarse = {coarse_factor(rx), coarse_factor(ry)};
    plan.method = FB_BLUR_REFINED;
    plan.levels[0] = fb_plan_level(blur, fine_factor(blur), 0.35F, 1, true);
    // Repeating stretches the factor, which only a wide margin around the picture is worth.
    const bool repeats = blur->size.width < 8 * rx || blur->size.height < 8 * ry;
    plan.levels[1] = fb_plan_level(blur, coarse, 0.24F, 1, repeats);
    plan.levels[1].is_cached = repeats || fmax(rx, ry) > ALWAYS_REFINED;
  } else if (blur->smoothness < FB_TRUE_DISC || (rx <= ALWAYS_REFINED && ry <= LARGEST_EXACT)) {
    plan.method = FB_BLUR_EXACT; // a flat ellipse has no rows to spare, so it is exact for longer
  } else {
    plan.method = FB_BLUR_DOWNSAMPLED;
    plan.levels[0] = fb_plan_level(blur, fine_factor(blur), 0.35F, 1, true);
  }
  return plan;
}

FbStage *fb_blur_stage(FbStage *input, FbStage *coc, const FbBlur *blur) {
  return fb_blur_fringed_stage(input, coc, (FbFringe){0}, blur);
}

FbStage *fb_blur_fringed_stage(FbStage *input, FbStage *coc, FbFringe fringe, const FbBlur *blur) {
  if (!input || (blur->coc != FB_COC_NONE && !coc)) {
    fb_stage_unref(input);
    fb_stage_unref(coc);
    return NULL;
  }
  const FbBlurPlan plan = fb_blur_plan(blur);
  if (plan.method == FB_BLUR_LAYERED)
    return fb_layered_stage(input, coc, fringe, &plan);
  FbStage *stage = fb_edge_stage(input, fb_rect_of_size(blur->size), blur->edge);
  if (plan.method == FB_BLUR_EXACT)
    return fb_convolve_stage(stage, blur->smoothness < FB_TRUE_DISC
                                        ? fb_grid_sweep(blur)
                                        : fb_aperture_sweep(blur->aperture));
  if (plan.method == FB_BLUR_REFINED)
    return fb_refined_stage(stage, &plan);
  const FbLevel *level = &plan.levels[0];
  stage = fb_cache_stage(fb_downsample_stage(stage, level->factor, FB_TENT_FILTER));
  stage = fb_cache_stage(fb_level_convolve(level, fb_level_extend(level, stage, blur->edge)));
  stage = fb_upsample_stage(stage, level->factor);
  stage->band = FB_LEVEL_BAND;
  return stage;
}

// ---- Reach
//
// Beside its radius, a level reaches 4.5 of its own pixels: 1 by upsampling, 2 by sharpening, ½ by
// the aperture's last pixel and 1 by the tent.

FbSize fb_blur_reach(const FbBlur *blur) {
  if (blur->coc != FB_COC_NONE)
    return fb_layer_reach(blur, 1);
  FbBlur undivided = *blur;
  undivided.is_divided = false;
  const FbBlurPlan plan = fb_blur_plan(&undivided);
  const FbFactor factor = plan.levels[plan.method == FB_BLUR_REFINED].factor;
  const double extent = fb_aperture_extent(blur->aperture);
  return (FbSize){(int)ceil(extent * blur->aperture.radius_x + 5 * factor.x),
                  (int)ceil(extent * blur->aperture.radius_y + 5 * factor.y)};
}

FbRect fb_blur_reads(const FbBlur *blur, FbRect rect) {
  const FbSize reach = fb_blur_reach(blur);
  return fb_edge_reads(fb_rect_of_size(blur->size), blur->edge,
                       fb_rect_grow(rect, reach.width, reach.height));
}
