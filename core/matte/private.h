// SPDX-License-Identifier: GPL-3.0-or-later
// What the steps of matting have in common. A texel is a pixel of the grid of fb_depth_texels(),
// and a cell is two texels across. Colors are the square roots of linear light, in which a photo's
// noise is about even.
#pragma once

#include "core/matte/matte.h"

// tests/fit/matte-constants.py fits these, and nothing else writes to them. Lengths are in texels.
typedef struct {
  // The prior: see trimap.c.
  float shift, uncertainty;     // where the outline lies from the map's edge, and how surely
  float mixed, inward, outward; // the odds of a mixed pixel there, and how they fall off
  float stray, partial;         // more odds, all over the far side and where the map is mixed
  float looseness;              // the variance of a mixed pixel's alpha about the map's
  float thin_from, thin_over;   // where all that is near must be thin
  float busy;                   // the far side's spread from which hair is not looked for
  float detail;                 // the trust that each hair in the map earns
  float trusted_slope;          // how much of its contrast alpha keeps there
  // The color models: see colors.c.
  float pure_near, pure_far;   // how far alpha may be from 1 or 0, in a pixel that counts as pure
  float impure;                // the weight of the others
  float broad;                 // the weight for the far side of all that is broad and well outside
  float falloff;               // of each level of the pyramid beside the last
  float noise;                 // a variance that every channel has
  float chroma_noise;          // and more for hue, which JPEG and HEIC store coarsely
  float far_weight;            // of the far side's covariance, in the pooled one
  float near_doubt, far_doubt; // multiply each side's variance
  float linearity;             // 1 mixes colors in linear light, and 0 mixes their roots
  // The guided filter: see alpha.c.
  float smoothing;             // its regularization
  float near_blame, far_blame; // added to each side's spread, when a color is split
  float snap;                  // alpha this close to 0 or 1 is taken for that
} FbMatteConstants;

extern FbMatteConstants fb_matte_constants;

// What is known of a pixel before its color is seen, as planes.
enum {
  FB_PRIOR_NEAR,    // the probability that it is near, if it is not mixed
  FB_PRIOR_MIXED,   // the odds that it is mixed
  FB_PRIOR_ALPHA,   // the map's own alpha
  FB_PRIOR_TRUST,   // how far that is right on average, hair and all
  FB_PRIOR_THIN,    // 1 where nothing broader than a hair can be near
  FB_PRIOR_OUTSIDE, // 1 past the outline's own width, where the map shows no hair
  FB_N_PRIORS,
};

// The colors of the two sides, as planes.
enum {
  FB_MODEL_AXIS, // three: axis · color − offset is 0 for far and 1 for near
  FB_MODEL_OFFSET = FB_MODEL_AXIS + 3,
  FB_MODEL_NEAR_SPREAD, // the standard deviations along that axis
  FB_MODEL_FAR_SPREAD,
  FB_MODEL_BEND,                    // turns a mix of roots into one of linear light
  FB_N_CLASSIFIERS,                 // the rest is needed only to split a pixel's color
  FB_MODEL_NEAR = FB_N_CLASSIFIERS, // three each: the means, in linear light
  FB_MODEL_FAR = FB_MODEL_NEAR + 3,
  FB_N_MODELS = FB_MODEL_FAR + 3,
};

// Planes that follow one another, and have no gaps between their rows.
typedef struct {
  FbSize size;
  float *values;
} FbPlanes;

static inline float *fb_plane(FbPlanes planes, int index) {
  return planes.values + (size_t)index * (size_t)planes.size.width * (size_t)planes.size.height;
}

// Each plane starts as zeros.
bool fb_planes_init(FbPlanes *planes, FbSize size, int count, GError **error);

enum { FB_SIDE_NEAR, FB_SIDE_FAR };

// Immutable once made. A g_atomic_rc_box.
typedef struct {
  FbPlanes sides;  // for each texel, 1/z of the two surfaces; both are 0 outside the unknown band
  FbPlanes priors; // for each texel
  FbPlanes models; // for each cell
  float tolerance; // a pixel whose own 1/z is this close to a side's is on it, and knows it better
} FbMatte;

// ---- The trimap (trimap.c)

// Fills `sides` and `priors`, and says whether there is any outline.
bool fb_trimap_init(FbMatte *matte, const FbJob *job, const FbDepth *depth, bool *found,
                    GError **error);

// Is any of `rect`, in a view of `size`, in the unknown band?
bool fb_trimap_is_unknown(const FbMatte *matte, FbSize size, FbRect rect);

// ---- The color models (colors.c)

bool fb_color_models_init(FbMatte *matte, const FbJob *job, GError **error);

// ---- Alpha (alpha.c)

// A rectangle of a view, as planes of `count` floats whose rows are `stride` apart. Kernels run
// over a whole plane as if it were one row.
typedef struct {
  FbRect rect;
  int stride, count;
  float *colors[3];
  float *priors[FB_N_PRIORS];
  float *models[FB_N_MODELS];
  float *alpha;
} FbPatch;

// For a view of `size`. The caller fills in the colors, and the rest is read on the way.
FbPatch fb_patch_new(FbScratch *scratch, const FbMatte *matte, FbSize size, FbRect rect);

// Alpha is good from this far within the patch.
int fb_patch_margin(const FbMatte *matte, FbSize size);
void fb_patch_estimate(FbPatch *patch, FbScratch *scratch, const FbMatte *matte, FbSize size);

// After that: the near part's share of each pixel's light replaces its colors.
void fb_patch_split(FbPatch *patch, FbScratch *scratch, const FbMatte *matte, FbSize size);

typedef enum { FB_BOX_MEAN, FB_BOX_LOWEST, FB_BOX_HIGHEST } FbBoxKind;

enum { FB_MOMENTS = 10 }; // 1, the three colors, and their six products

// Counts are multiples of FB_ROW_SLACK.
typedef struct {
  // From a row of working pixels to the patch's planes, from `at` on.
  void (*take_colors)(const float *rgba, const FbPatch *patch, int at, int count);
  // Each color's place on the axis.
  void (*project)(const FbPatch *patch, float *places);
  // The posterior mean of alpha. Where only thin things count, the places lose their `bases`.
  void (*infer_alpha)(const FbMatteConstants *constants, const FbPatch *patch, const float *bases,
                      float *places);
  // Over 2 · `radius` + 1 values that are `apart`. Those that lack neighbors are copied.
  void (*box)(FbBoxKind kind, const float *from, int radius, int apart, float *to, int count);
  void (*multiply_planes)(const float *a, const float *b, float *product, int count);
  // From the local means of guide, alpha, guide² and guide · alpha, to a line's slope and offset in
  // the first two.
  void (*fit_lines)(const FbMatteConstants *constants, const FbPatch *patch, float *const means[4]);
  void (*apply_lines)(const float *slopes, const float *offsets, const float *guide, float snap,
                      float *alpha, int count);
  void (*split)(const FbMatteConstants *constants, const FbPatch *patch);
  // For each side, the weighted moments of each column of four rows, from `at` on.
  void (*sum_moments)(const FbMatteConstants *constants, const FbPatch *patch, const float *unknown,
                      int at, float *sums, int count);
} FbMatteKernels;

FB_DECLARE_KERNELS(FbMatteKernels, fb_matte_kernels)
