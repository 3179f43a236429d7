// SPDX-License-Identifier: GPL-3.0-or-later
// What the files of the blur have in common.
#pragma once

#include "core/blur/blur.h"

// ---- The aperture as data (aperture.c)

// The pixels that an aperture touches in one row. Those from `solid_first` to `solid_last` are
// wholly covered, and the others' coverage is listed.
typedef struct {
  int first, last;
  int solid_first, solid_last;
  int partial; // where that list starts: the left end from the left, then the right from the right
} FbSpan;

typedef struct {
  FbSize reach;
  bool mirrored;  // from left to right
  bool symmetric; // about both axes, and so stored only from the middle to the right and down
  double area;
  FbSpan *rows; // from −reach.height, or from 0
  GArray *partial;
} FbSpans;

FbSpans fb_spans_of(FbAperture aperture);
// A pixel is wholly inside if its middle is, and otherwise outside.
FbSpans fb_hard_spans_of(FbAperture aperture);
void fb_spans_clear(FbSpans *spans);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbSpans, fb_spans_clear)

// How far the aperture reaches, in radii.
double fb_aperture_extent(FbAperture aperture);

// The part of pixel (x, y) that lies inside. If the spans are symmetric, neither is negative.
static inline float fb_spans_coverage(const FbSpans *spans, int x, int y) {
  if (ABS(y) > spans->reach.height)
    return 0;
  const FbSpan span = spans->rows[spans->symmetric ? y : y + spans->reach.height];
  if (x < span.first || x > span.last)
    return 0;
  if (x >= span.solid_first && x <= span.solid_last)
    return 1;
  const int index =
      x < span.solid_first ? x - span.first : span.solid_first - span.first + span.last - x;
  return g_array_index(spans->partial, float, span.partial + index);
}

// ---- Sweeps (sweep.c) and convolution with them (convolve.c)

typedef enum {
  FB_SWEEP_NESTED,  // each row holds the one before: taps go outwards from the middle, one by one
  FB_SWEEP_OUTLINE, // any shape: taps go wherever its outline does
  FB_SWEEP_GRID,    // rows and columns that are far apart
} FbSweepKind;

// The pixels of the input's row at ±`column`, or in an unpaired sweep at +`column` alone.
typedef struct {
  int column;
  float weight; // in its own step
  float kept;   // in the running sum that later steps take. Nested sweeps keep all of it
} FbTap;

#define FB_NO_ROW (-(1 << 28))

// Adds the running sum and the next `n_taps` taps to a pair of the result's rows.
typedef struct {
  int above, below; // the latter may be FB_NO_ROW
  int n_taps;
  float weight; // of the last tap, which the outline still cuts. In a grid, of the running sum
} FbStep;

// Steps that share a running sum, and the first of their taps.
typedef struct {
  int first_step, n_steps, first_tap;
} FbWalk;

// A convolution kernel, compiled into the order in which it is summed.
typedef struct {
  FbSweepKind kind;
  GArray *steps, *taps;
  float scale;     // 1 ÷ the area; nested sweeps apply it as they go
  bool paired;     // it is symmetric from left to right
  FbWalk walks[2]; // from the top, and from the bottom unless that mirrors the top
  FbSize reach;
} FbSweep;

FbSweep fb_aperture_sweep(FbAperture aperture);
FbSweep fb_grid_sweep(const FbBlur *blur);
// The sum of the pixels between two apertures of one shape, divided by `area`.
FbSweep fb_annulus_sweep(FbAperture outside, FbAperture inside, double area);
void fb_sweep_clear(FbSweep *sweep);

// How many steps of a walk input row `y` must take before it has nothing more for `rect`.
int fb_sweep_steps_for_row(const FbSweep *sweep, int walk, int y, FbRect rect);

// Takes over the sweep. `input` must be edge-extended.
FbStage *fb_convolve_stage(FbStage *input, FbSweep sweep);
// The same for pixels that are at hand, and any sweep but a grid's. `around` holds `result` grown
// by the reach.
void fb_convolve_tile(const FbSweep *sweep, const FbTile *around, FbScratch *scratch,
                      const FbTile *result);

enum {
  FB_SWEEP_BATCH = 32, // rows
  FB_SWEEP_BLOCK = 32, // floats
  FB_DENSE_REACH = 6,
};

// Each row of sums is cut into blocks, which need not follow each other in memory. In a grid's
// sweep, each block is followed by the one below it.
typedef struct {
  FbTile tile; // of the first block of each row. The input is packed to its channels too
  ptrdiff_t block_stride;
  int cleared; // rows, from the top; the others are cleared as the sweep first reaches them
} FbSums;

typedef struct {
  int reach;                                             // from 1 to FB_DENSE_REACH
  float weights[FB_DENSE_REACH + 1][FB_DENSE_REACH + 1]; // by distance down, then across
} FbDenseWeights;

typedef struct {
  // Adds to `sums` all that `rows`, at most a batch of them, give. Batches come from the top down.
  void (*sweep)(const FbSweep *sweep, const FbTile *rows, FbSums *sums);
  // `around` is `result` grown by the reach.
  void (*dense)(const FbDenseWeights *weights, const FbTile *around, const FbTile *result);
  // Keeps only the channels that differ: gray (1), gray and alpha (2) or RGB (3). Returns
  // `channels` if the row fits in them, and otherwise the number that holds both them and the row.
  // `packed` may be the row itself, or start before it. The row is overwritten either way.
  int (*pack)(float *row, float *packed, int count, int channels);
  // Works in place. `alpha` is for the forms that have none.
  void (*unpack)(float *row, int count, int channels, float alpha);
} FbConvolveKernels;

FB_DECLARE_KERNELS(FbConvolveKernels, fb_convolve_kernels)

// ---- The plan (plan.c)

// One resolution at which the picture is blurred.
typedef struct {
  FbFactor factor;
  bool downsampled;    // if not, the factor is 1 and nothing below matters but the aperture
  FbAperture aperture; // at its full radius, in this level's pixels
  float sharpening;
  bool is_cached; // band by band, where a tile's margin is too wide to downsample again
  FbSize size;    // of the picture, in this level's pixels
  bool extends_across, extends_down; // see fb_level_extend()
} FbLevel;

// Goes from 0 to 1 as the CoC goes from `from` to `from` + 1 ÷ `gain`.
typedef struct {
  float from, gain;
} FbRamp;

// The range of CoC that makes one layer of a varying blur.
typedef struct {
  FbRamp rise, fall; // a pixel belongs to the band by the first less the second
  float least, most; // of the CoC, without its sign
  bool in_front;     // of the focus
} FbBand;

enum { FB_MAX_BANDS = 31 };

// From the lowest CoC to the highest, and so from near to far.
typedef struct {
  FbBand at[FB_MAX_BANDS];
  int count;
} FbBands;

typedef enum { FB_BLUR_EXACT, FB_BLUR_DOWNSAMPLED, FB_BLUR_REFINED, FB_BLUR_LAYERED } FbBlurMethod;

typedef struct {
  FbBlur blur;
  FbBlurMethod method;
  FbLevel levels[FB_MAX_BANDS]; // one; the fine and the coarse; or one for each band
  FbBands bands;
} FbBlurPlan;

enum { FB_LEVEL_BAND = 512 }; // rows to prepare at a time, beside which those swept around are few

FbBlurPlan fb_blur_plan(const FbBlur *blur);

// `coc` is the most that the level is used for. `repeats` asks for the edge mode to be applied to
// the level's own pixels.
FbLevel fb_plan_level(const FbBlur *blur, FbFactor factor, float sharpening, double coc,
                      bool repeats);

// Applies the edge mode to a level's pixels, which spares downsampling what lies past the picture.
FbStage *fb_level_extend(const FbLevel *level, FbStage *low_res, FbEdge edge);

// The level's aperture, summed and sharpened. `low_res` must be edge-extended.
FbStage *fb_level_convolve(const FbLevel *level, FbStage *low_res);

// ---- Coarse to fine (refine.c)

FbStage *fb_refined_stage(FbStage *extended, const FbBlurPlan *plan);

typedef struct {
  int first, count;
} FbInterval;

// On a screen, an error of 0.004 at FB_SHADOW is as large as a sixth of that at black.
#define FB_SHADOW 0.05F
#define FB_BLACK 0.008F

// Counts are in pixels.
typedef struct {
  // How far each low-resolution pixel is, in any channel, from pixel `middles[i]` of `row`.
  void (*residual)(const float *row, const int *middles, const float *low_res, float *residuals,
                   int count);
  // Adds the size of each pixel's Laplacian, in the channel where that is largest. Its second
  // differences have the weights `across` and `down`. Near black it counts for more: by FB_SHADOW ÷
  // (the pixel + FB_BLACK), where that is above 1.
  void (*add_peaks)(const float *row, ptrdiff_t stride, float across, float down, float *values,
                    int count);
  // From the first value above `limit` to the last.
  FbInterval (*find_above)(const float *values, float limit, int count);
  bool (*all_above)(const float *values, float limit, int count);
  // Moves exactly `count` pixels of `coarse` to `fine`, as their estimate goes from `low` to
  // `high`. Outside that range, the one that does not count may hold anything.
  void (*cross_fade)(const float *fine, const float *estimates, float low, float high,
                     float *coarse, int count);
} FbRefineKernels;

FB_DECLARE_KERNELS(FbRefineKernels, fb_refine_kernels)

// ---- A radius that varies (bands.c, composite.c)

// Fills in the plan's bands, and a level for each.
void fb_plan_layers(FbBlurPlan *plan);

// fb_blur_reach() of a varying blur, for pixels whose CoC is at most `coc`.
FbSize fb_layer_reach(const FbBlur *blur, double coc);

FbStage *fb_layered_stage(FbStage *source, FbStage *coc, FbFringe fringe, const FbBlurPlan *plan);
