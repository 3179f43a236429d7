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

static float *plane_new(FbScratch *scratch, const FbPatch *patch) {
  return fb_scratch_new(scratch, float, patch->count + FB_ROW_SLACK);
}

// The samples of a grid on both sides of each of `count` pixels, from `first` on. Past its outer
// samples the grid is level.
static void locate_samples(int first, int count, double scale, int samples, int *before,
                           float *fractions) {
  for (int i = 0; i < count; i++) {
    const double place = CLAMP((first + i + 0.5) * scale - 0.5, 0, samples - 1);
    before[i] = MAX(MIN((int)place, samples - 2), 0);
    fractions[i] = (float)(place - before[i]);
  }
}

// Bilinear upsampling of `count` planes from `first` on. A sample of theirs is `span` texels
// across.
static void upsample_planes(FbScratch *scratch, const FbMatte *matte, FbPlanes planes, int span,
                            int first, int count, FbSize size, const FbPatch *patch,
                            float *results[]) {
  const FbResampleKernels *kernels = fb_resample_kernels();
  const FbSize grid = planes.size, texels = matte->sides.size;
  const int width = patch->stride, height = patch->rect.height;
  int *left = fb_scratch_new(scratch, int, width), *top = fb_scratch_new(scratch, int, height);
  float *across = fb_scratch_new(scratch, float, width);
  float *down = fb_scratch_new(scratch, float, height);
  locate_samples(patch->rect.x, width, (double)texels.width / span / size.width, grid.width, left,
                 across);
  locate_samples(patch->rect.y, height, (double)texels.height / span / size.height, grid.height,
                 top, down);
  float *rows[2] = {fb_scratch_new(scratch, float, width), fb_scratch_new(scratch, float, width)};
  for (int plane = first; plane < first + count; plane++) {
    results[plane] = plane_new(scratch, patch);
    for (int y = 0, next = 0; y < height; y++) {
      for (next = MAX(next, top[y]); next <= top[y] + 1; next++)
        kernels->upsample_row(fb_plane(planes, plane) +
                                  (ptrdiff_t)MIN(next, grid.height - 1) * grid.width,
                              1, left, across, rows[next & 1], width);
      kernels->lerp_rows(rows[top[y] & 1], rows[(top[y] + 1) & 1], down[y],
                         results[plane] + (ptrdiff_t)y * width, width);
    }
  }
}

FbPatch fb_patch_new(FbScratch *scratch, const FbMatte *matte, FbSize size, FbRect rect) {
  const int stride = fb_round_up(rect.width, FB_ROW_SLACK);
  FbPatch patch = {rect, stride, stride * rect.height};
  for (int c = 0; c < 3; c++)
    patch.colors[c] = plane_new(scratch, &patch);
  upsample_planes(scratch, matte, matte->priors, 1, 0, FB_N_PRIORS, size, &patch, patch.priors);
  return patch;
}

// Half a texel. Beyond 3 pixels it would cost more than it gains.
static int filter_radius(const FbMatte *matte, FbSize size) {
  return (int)MIN(0.5 * size.width / matte->sides.size.width + 0.5, 3);
}

int fb_patch_margin(const FbMatte *matte, FbSize size) {
  return 4 * filter_radius(matte, size);
}

static void box_filter(const FbPatch *patch, FbBoxKind kind, const float *from, int radius,
                       float *spare, float *to) {
  fb_matte_kernels()->box(kind, from, radius, 1, spare, patch->count);
  fb_matte_kernels()->box(kind, spare, radius, patch->stride, to, patch->count);
}

void fb_patch_estimate(FbPatch *patch, FbScratch *scratch, const FbMatte *matte, FbSize size) {
  const FbMatteKernels *kernels = fb_matte_kernels();
  const int radius = filter_radius(matte, size);
  upsample_planes(scratch, matte, matte->models, 2, 0, FB_N_CLASSIFIERS, size, patch,
                  patch->models);
  float *guide = plane_new(scratch, patch), *spare = plane_new(scratch, patch);
  patch->alpha = plane_new(scratch, patch);
  kernels->project(patch, guide);

  // Well outside the outline, a broad patch of the near side's color is still the background. A
  // morphological opening finds those patches, and leaves out what is as thin as hair.
  float *opened = plane_new(scratch, patch);
  box_filter(patch, FB_BOX_LOWEST, guide, radius, spare, opened);
  box_filter(patch, FB_BOX_HIGHEST, opened, radius, spare, opened);
  kernels->infer_alpha(&fb_matte_constants, patch, opened, guide);

  // The guided filter (He, Sun and Tang, 2010): within each small window, alpha is a linear
  // function of the place on the axis. That restores the soft edge of each hair, and evens out
  // noise.
  float *const means[] = {plane_new(scratch, patch), plane_new(scratch, patch),
                          plane_new(scratch, patch), plane_new(scratch, patch)};
  kernels->multiply_planes(guide, guide, means[2], patch->count);
  kernels->multiply_planes(guide, patch->alpha, means[3], patch->count);
  const float *const terms[] = {guide, patch->alpha, means[2], means[3]};
  for (int i = 0; i < 4; i++)
    box_filter(patch, FB_BOX_MEAN, terms[i], radius, spare, means[i]);
  kernels->fit_lines(&fb_matte_constants, patch, means);
  for (int i = 0; i < 2; i++)
    box_filter(patch, FB_BOX_MEAN, means[i], radius, spare, means[i]);
  kernels->apply_lines(means[0], means[1], guide, fb_matte_constants.snap, patch->alpha,
                       patch->count);
}

void fb_patch_split(FbPatch *patch, FbScratch *scratch, const FbMatte *matte, FbSize size) {
  upsample_planes(scratch, matte, matte->models, 2, FB_N_CLASSIFIERS,
                  FB_N_MODELS - FB_N_CLASSIFIERS, size, patch, patch->models);
  fb_matte_kernels()->split(&fb_matte_constants, patch);
}
