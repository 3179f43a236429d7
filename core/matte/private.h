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
  FB_MODEL_BEND, // turns a mix of roots into one of linear light
  FB_N_MODELS,
};

// And their means in linear light, which are needed only to split a pixel's color. Three each.
enum { FB_MEAN_NEAR = 0, FB_MEAN_FAR = 3, FB_N_MEANS = 6 };

// Planes that follow one another, and have no gaps between their rows.
typedef struct {
  FbSize size;
  float *values;
} FbPlanes;

static inline float *fb_plane(FbPlanes planes, int index) {
  return planes.values + (size_t)index * (size_t)planes.size.width * (size_t)planes.size.height;
}

// The values are not cleared.
bool fb_planes_init(FbPlanes *planes, FbSize size, int count, GError **error);

enum { FB_SIDE_NEAR, FB_SIDE_FAR };

// Immutable once made. A g_atomic_rc_box.
typedef struct {
  FbPlanes sides;  // for each texel, 1/z of the two surfaces; both are 0 outside the unknown band
  FbPlanes priors; // for each texel
  FbPlanes models, means; // for each cell
  float tolerance; // a pixel whose own 1/z is this close to a side's is on it, and knows it better
} FbMatte;

// ---- The trimap (trimap.c)

// Fills `sides` and `priors`, unless there is no outline.
bool fb_trimap_init(FbMatte *matte, const FbJob *job, const FbDepth *depth, GError **error);

// The bounds of those of `texels` that are in the unknown band.
FbRect fb_trimap_unknown(const FbMatte *matte, FbRect texels);

// ---- The color models (colors.c)

bool fb_color_models_init(FbMatte *matte, const FbJob *job, GError **error);

// ---- Alpha (alpha.c)

enum {
  FB_PATCH_SIDE = 64,
  FB_MOST_RADIUS = 3,   // of its filters, four of which follow one another
  FB_PATCH_MARGIN = 16, // for those, in whole vectors
  FB_PATCH_ROWS = FB_PATCH_SIDE + 2 * FB_PATCH_MARGIN,
  FB_PATCH_STRIDE = FB_PATCH_ROWS + FB_ROW_SLACK,
};

typedef float FbPatchRow[FB_PATCH_STRIDE];
typedef FbPatchRow FbPatchPlane[FB_PATCH_ROWS];

// A row of pixels lies between two rows of a grid, whose planes have been stretched across.
typedef struct {
  FbPatchRow *above, *below;
  float down;
} FbGridRow;

// A square of a view, with a margin. Places in a patch count from the margin's corner, and each
// step fills in only the rectangle that the next one reads.
typedef struct {
  FbPatchPlane colors[3];
  FbPatchPlane guide; // each color's place on the axis
  FbPatchPlane raw;   // alpha before it is smoothed
  FbPatchPlane alpha;
  FbPatchPlane spare[2];
  FbGridRow priors[FB_PATCH_ROWS], models[FB_PATCH_ROWS], means[FB_PATCH_ROWS];
  const FbMatte *matte;
  FbSize view;
  int x, y; // of the margin's corner, in the view
  int radius;
} FbPatch;

// The square starts at (x, y).
FbPatch *fb_patch_new(FbScratch *scratch, const FbMatte *matte, FbSize view, int x, int y);

// Sets the `rows` of `area` to a grid, a sample of which is `span` texels across.
void fb_patch_stretch(const FbPatch *patch, FbScratch *scratch, FbPlanes grid, int planes, int span,
                      FbRect area, FbGridRow rows[]);

// The colors that the caller must fill in before alpha is estimated in `area`.
static inline FbRect fb_patch_reads(const FbPatch *patch, FbRect area) {
  return fb_rect_grow(area, 4 * patch->radius, 4 * patch->radius);
}

// It also sets the priors and the models there. `bold` looks for hair before a busy background too.
void fb_patch_estimate(FbPatch *patch, FbScratch *scratch, FbRect area, bool bold);

// ---- Kernels

// Mixed pixels are kept in pieces of a row.
enum { FB_PIECE = 8 };

enum {
  FB_CELL_SAMPLES = 4, // across a cell
  FB_MOMENTS = 10,     // 1, the three colors, and their six products
  FB_CELL_MOMENTS = 2 * FB_MOMENTS,
};

typedef struct {
  float of[2][FB_MOMENTS]; // by side
} FbMoments;

// The surfaces under a row of a patch's square, as 1/z. Where the near one is 0, the map's own
// holds.
typedef struct {
  float own[2][FB_PATCH_SIDE];           // by side, at each pixel's own texel
  float corners[2][2][2][FB_PATCH_SIDE]; // and at the four around it, by side, row and column
  const float *across;                   // its place between those
  float down, tolerance;
} FbSideRow;

// An `area` lies within the square and the reach of the filters that are still to come. These
// kernels may overwrite FB_ROW_SLACK values to its right.
typedef struct {
  // Linear interpolation of rows of a grid, for columns `x` and on of the patch. Each
  // gives a row for each of up to FB_N_MODELS planes. `places` is in samples, never descends, and
  // is given for whole vectors.
  void (*stretch)(FbPlanes grid, int planes, int top, int height, const float *places,
                  FbPatchRow *results, int x, int count);
  // From a row of working pixels.
  void (*take_colors)(const float *rgba, FbPatch *patch, int x, int y, int count);
  void (*project)(FbPatch *patch, FbRect area);
  // The guide's morphological opening goes to the first spare plane, by way of the second.
  void (*open_guide)(FbPatch *patch, FbRect area);
  // The posterior mean goes to `raw`, and rounded to `alpha`. Where only thin things count, the
  // guide loses its opening. Returns the bounds of where smoothing could make alpha other than 0
  // or 1.
  FbRect (*infer_alpha)(const FbMatteConstants *constants, FbPatch *patch, FbRect area, bool bold);
  // The guided filter. Each window's line has its slope and its offset in the spare planes.
  void (*fit_lines)(const FbMatteConstants *constants, FbPatch *patch, FbRect area);
  void (*apply_lines)(const FbMatteConstants *constants, FbPatch *patch, FbRect area);
  // For a row of the square. `far_z` starts as the map's own z. Alpha becomes 0 unless a pixel is
  // mixed. Returns a bit for each piece that has such a pixel, and above those one for any change.
  unsigned (*assign_depths)(FbPatch *patch, const FbSideRow *sides, int y, float *far_z,
                            float *near_z);
  // The near part's share of a piece's red, green, blue and area, as bytes.
  void (*split)(const FbMatteConstants *constants, const FbPatch *patch, int x, int y,
                uint8_t *shares);
  // The weighted moments of a row of cells, which starts at (x, y) of the patch and has an even
  // `count`. `unknown` has two rows, with 1 for the samples that count. Without `has_alpha`, the
  // prior stands in for that.
  void (*sum_moments)(const FbMatteConstants *constants, const FbPatch *patch, bool has_alpha,
                      FbPatchRow unknown[2], int x, int y, FbMoments *sums, int count);
} FbMatteKernels;

FB_DECLARE_KERNELS(FbMatteKernels, fb_matte_kernels)

// Three rows of one level of the pyramid, and the closer and the further row of the next.
typedef struct {
  const FbMoments *own[3], *coarse[2];
  int width;
  float falloff; // the weight of the next level
} FbMomentRows;

// A spread so wide that every color suits both sides.
#define FB_NO_EVIDENCE 100.0F

// Counts are in cells.
typedef struct {
  // The means of two by two cells, from two rows of `width`.
  void (*pull)(const FbMoments *upper, const FbMoments *lower, int width, FbMoments *means);
  // A 1-2-1 mean of the level itself plus the next, upsampled, from column `x` on.
  void (*push)(const FbMomentRows *rows, int x, FbMoments *sums, int count);
  // Fisher's linear discriminant between the two sides' Gaussians. `moments` has FB_ROW_SLACK. The
  // results go to planes that are `apart`.
  void (*fit_models)(const FbMatteConstants *constants, const FbMoments *moments, float *models,
                     float *means, ptrdiff_t apart, int count);
} FbColorModelKernels;

FB_DECLARE_KERNELS(FbColorModelKernels, fb_color_model_kernels)
