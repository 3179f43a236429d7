// SPDX-License-Identifier: GPL-3.0-or-later
// Bayesian matting with local Gaussian color models, smoothed by a guided filter.
//
// trimap.c says where the outlines are, and how likely each place is to be near, far or mixed.
// colors.c says what colors the two sides have there, and along which axis they differ most beside
// their own texture. A pixel's place on that axis is then evidence for each of the three cases, and
// its alpha is the posterior mean. So a hair counts where it stands out from what is behind it, and
// where the two sides look alike, the outline falls back on the map's own smooth one.
//
// Both the prior and the models are small grids. Everything at the picture's own size happens here,
// one patch at a time, and only when a render asks for it.
#include "core/matte/private.h"

FbMatteConstants fb_matte_constants = {
    .shift = -0.49F,
    .uncertainty = 0.3F,
    .mixed = 3.2F,
    .inward = 0.75F,
    .outward = 4.8F,
    .stray = 0.02F,
    .partial = 2,
    .looseness = 0.01F,
    .thin_from = 1.5F,
    .thin_over = 3.6F,
    .busy = 0.022F,
    .detail = 0.2F,
    .trusted_slope = 0.7F,
    .pure_near = 0.49F,
    .pure_far = 0.12F,
    .impure = 0.061F,
    .broad = 0.0038F,
    .falloff = 0.08F,
    .noise = 1.2e-05F,
    .chroma_noise = 5e-05F,
    .far_weight = 0.75F,
    .near_doubt = 0.5F,
    .far_doubt = 0.25F,
    .linearity = 0.15F,
    .smoothing = 0.00013F,
    .near_blame = 0.03F,
    .far_blame = 0.1F,
    .snap = 0.016F,
};

FbPatch *fb_patch_new(FbScratch *scratch, const FbMatte *matte, FbSize view, int x, int y) {
  FbPatch *patch = fb_scratch_new(scratch, FbPatch, 1);
  patch->matte = matte;
  patch->view = view;
  patch->x = x - FB_PATCH_MARGIN;
  patch->y = y - FB_PATCH_MARGIN;
  // Half a texel. Beyond a few pixels it would cost more than it gains.
  patch->radius = (int)MIN(0.5 * view.width / matte->sides.size.width + 0.5, FB_MOST_RADIUS);
  return patch;
}

// Where `count` pixels, from `first` on, lie among the samples of a grid. Past its outer samples
// the grid is level. The places are rounded, so that the weights of two samples add up to
// exactly 1.
static void locate_samples(int first, int count, double scale, int samples, float *places) {
  for (int i = 0; i < count; i++) {
    const double place = CLAMP((first + i + 0.5) * scale - 0.5, 0, samples - 1);
    places[i] = (float)(int)(place * 1024 + 0.5) / 1024;
  }
}

// This is the first half of bilinear upsampling. Kernels do the second as they read.
void fb_patch_stretch(const FbPatch *patch, FbScratch *scratch, FbPlanes grid, int planes, int span,
                      FbRect area, FbGridRow rows[]) {
  const FbSize size = grid.size, texels = patch->matte->sides.size;
  float across[FB_PATCH_STRIDE], down[FB_PATCH_ROWS] = {0};
  locate_samples(patch->x + area.x, fb_round_up(area.width, FB_ROW_SLACK),
                 (double)texels.width / span / patch->view.width, size.width, across);
  locate_samples(patch->y + area.y, area.height, (double)texels.height / span / patch->view.height,
                 size.height, down);
  const int top = (int)down[0], last = MIN((int)down[area.height - 1] + 1, size.height - 1);
  FbPatchRow *stretched = fb_scratch_new(scratch, FbPatchRow, (last + 1 - top) * planes);
  fb_matte_kernels()->stretch(grid, planes, top, last + 1 - top, across, stretched, area.x,
                              area.width);
  for (int j = 0; j < area.height; j++) {
    const int y = (int)down[j];
    rows[area.y + j] =
        (FbGridRow){stretched + (y - top) * planes, stretched + (MIN(y + 1, last) - top) * planes,
                    down[j] - (float)y};
  }
}

void fb_patch_estimate(FbPatch *patch, FbScratch *scratch, FbRect area, bool bold) {
  const FbMatteKernels *kernels = fb_matte_kernels();
  const FbMatte *matte = patch->matte;
  const int radius = patch->radius;
  const FbRect seen = fb_patch_reads(patch, area), raw = fb_rect_grow(area, 2 * radius, 2 * radius);
  fb_patch_stretch(patch, scratch, matte->models, FB_N_MODELS, 2, seen, patch->models);
  fb_patch_stretch(patch, scratch, matte->priors, FB_N_PRIORS, 1, raw, patch->priors);
  kernels->project(patch, seen);

  // Well outside the outline, a broad patch of the near side's color is still the background. A
  // morphological opening finds those patches, and leaves out what is as thin as hair.
  kernels->open_guide(patch, raw);
  const FbRect soft =
      fb_rect_intersect(kernels->infer_alpha(&fb_matte_constants, patch, raw, bold), area);
  if (fb_rect_is_empty(soft))
    return;

  // The guided filter (He, Sun and Tang, 2010): within each small window, alpha is a linear
  // function of the place on the axis. That restores the soft edge of each hair, and evens out
  // noise.
  kernels->fit_lines(&fb_matte_constants, patch, fb_rect_grow(soft, radius, radius));
  kernels->apply_lines(&fb_matte_constants, patch, soft);
}
