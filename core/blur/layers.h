// SPDX-License-Identifier: GPL-3.0-or-later
// What the files of the varying blur have in common.
#pragma once

#include "core/blur/private.h"

// ---- Coarse levels (bands.c)

// A coarser level for a band, which is as accurate as its own where contrast is low.
typedef struct {
  FbLevel level;
  float contrast; // the most that it bears along the band's smallest outline; 0 for no level
} FbCoarseLevel;

FbCoarseLevel fb_plan_coarse_level(const FbBlur *blur, const FbBand *band);

// ---- Gathering (gather.c)

enum { FB_GATHER_CHUNK = 256 }; // the pixels of a row whose runs are summed at a time

// A pair of upright runs of pixels.
typedef struct {
  int left, right;        // in the table of runs, in floats from the middle pixel
  float smaller, greater; // their weight at this knot, and at the next
} FbRunTap;

// The apertures from one radius to the next.
typedef struct {
  int first_tap, half_taps; // the two halves are summed apart, so that neither waits for the other
  FbSize reach;
} FbKnot;

// One aperture at every radius of a range.
typedef struct {
  FbAperture aperture;
  double least, most; // of the CoC
  FbSize reach;
  // 1 if runs are centered on the middle row. Else 2, for those that go up from it and down.
  int directions;
  int table_stride; // in floats, from runs of one length to the next
  // A CoC lies (√(CoC · radius − ½) − origin) · gain knots along.
  float radius, origin, gain;
  GArray *knots, *taps; // made when first needed. The last knot is the largest aperture alone
} FbGatherTable;

// A g_atomic_rc_box.
FbGatherTable *fb_gather_table_new(FbAperture aperture, double least, double most);
void fb_gather_table_unref(FbGatherTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbGatherTable, fb_gather_table_unref)
void fb_gather_table_compile(FbGatherTable *table);

// Each pixel becomes the mean of the aperture that its CoC picks, or zeros if that is negative.
// `input` must be edge-extended. Takes a reference to the table.
FbStage *fb_gather_stage(FbStage *input, FbStage *coc, FbGatherTable *table);

// The whole vectors of a row that hold its wanted pixels, and the largest of their apertures.
typedef struct {
  int first, end;
  FbSize reach;
} FbGatherRange;

typedef struct {
  // In place, from CoC to positions along the knots; -1 for a negative CoC, and to the end of the
  // last vector.
  FbGatherRange (*locate)(const FbGatherTable *table, float *coc, int count);
  // Fills a row of up to FB_GATHER_CHUNK means, with zeros at a position of -1. `runs` is working
  // memory, for `directions` · (reach.height + 1) rows of `table_stride`.
  void (*gather)(const FbGatherTable *table, const float *positions, const FbTile *pixels,
                 float *runs, const FbTile *means);
} FbGatherKernels;

FB_DECLARE_KERNELS(FbGatherKernels, fb_gather_kernels)

// ---- Which bands occur where (occupancy.c)

// What a square holds, beside a bit for each band.
#define FB_NOT_OPAQUE (UINT64_C(1) << FB_MAX_BANDS) // known only under a signed CoC
#define FB_HAS_FRINGE (FB_NOT_OPAQUE << 1)

// A cell's contrast is the range of the values in it and in the row and the column after it, in
// whichever channel that is greatest. It is kept in a byte, rounded up.
enum { FB_CELL = 4, FB_CONTRAST_STEPS = 32 };

// Its tiles are the contrast of the picture's cells, in steps. The functions below answer for
// rectangles of the picture that it has prepared, which may reach past the picture.
FbStage *fb_occupancy_stage(FbStage *coc, FbStage *source, FbFringe fringe, const FbBlurPlan *plan);

// The cells that hold a rectangle of the picture, which is how the occupancy is asked for it.
FbRect fb_cells_of(FbRect rect);

// A bit for each band that may occur in `rect`, and the two above.
uint64_t fb_occupancy_bands(const FbStage *occupancy, FbRect rect);

// The same, as far around `rect` as `band` can show from.
uint64_t fb_occupancy_near(const FbStage *occupancy, int band, FbRect rect);

// No cell in `rect` has more contrast than this.
int fb_occupancy_contrast(const FbStage *occupancy, FbRect rect);

typedef enum {
  FB_NO_MEMBERS,
  FB_ONLY_MEMBERS,
  FB_SOME_MEMBERS,
  FB_FRINGED_MEMBERS,
} FbMembership;

typedef struct {
  FbRect rect;
  FbMembership membership;
} FbMemberRun;

// Steps through `rect`, which is within the picture, in reading order and starting from zeros.
bool fb_occupancy_next_run(const FbStage *occupancy, int band, FbRect rect, FbMemberRun *run);

// The part of `rect` in which the band may show. Its sides are those of `rect`, or a multiple of
// FB_ROW_SLACK from its left, so kernels that work on it do not spill into the rest.
FbRect fb_occupancy_extent(const FbStage *occupancy, int band, FbRect rect);

// Spares `input`, which is downsampled by `factor`, where the band is more than `reach` full-size
// pixels away, and gives zeros there.
FbStage *fb_gate_stage(FbStage *input, FbStage *occupancy, int band, FbFactor factor, FbSize reach);

// ---- Layers (layers.c) and putting them together (composite.c)

// The blurs of one band. Each is good only within the band's reach of its members.
typedef enum {
  FB_LAYER_MEAN,     // of all pixels; under a signed CoC, only in front of the focus
  FB_LAYER_MEMBERS,  // under a signed CoC: the part of that mean which is the band's own
  FB_LAYER_COVERAGE, // under a signed CoC: its alpha is the weight of that part
  // With a fringe, in front of the focus and at all but small radii: the weights within 0.4 of the
  // radius.
  FB_LAYER_CLOSE,
  FB_N_LAYER_PARTS,
} FbLayerPart;

// What all the layers of a blur are made from.
typedef struct {
  const FbBlurPlan *plan;
  FbStage *source, *coc, *occupancy;
  FbFringe fringe;
  FbBlockStore *blocks;
} FbLayerInputs;

// Takes references of its own. Parts that the band does not have are NULL.
void fb_layer_stages(const FbLayerInputs *inputs, int band, FbStage *parts[FB_N_LAYER_PARTS]);

// The error estimate of a band's coarse level, whose CoC is `coc`.
FbStage *fb_layer_estimate_stage(FbStage *coc, const FbLayerInputs *inputs, int band);

// A part of a layer from its `coarse` level, or from its `fine` one where `estimate` asks for that.
// It takes a reference of its own to the estimate.
FbStage *fb_refined_layer_stage(FbStage *coarse, FbStage *fine, FbStage *estimate);

// The CoC, with what is in front of the focus grown by a pixel.
FbStage *fb_dilate_foreground_stage(FbStage *coc, FbSize size);

// The part of `rect` around the values of `plane` that lie between `low` and `high`. Its sides are
// those of `rect`, or whole vectors from its left.
FbRect fb_extent_between(const FbTile *plane, FbRect rect, float low, float high);

#define FB_ALL_COVERED 0.99999F // but for rounding

// `weights` have two channels: how much of each pixel belongs to a band, and that times its CoC,
// without the sign. Counts are in pixels.
typedef struct {
  // A bit for each band that some pixel of a block belongs to.
  uint32_t (*find_bands)(const FbBands *bands, const float *coc, ptrdiff_t stride, FbSize size);
  // The contrast of a row of `count` cells. Returns whether they are opaque.
  bool (*measure_cells)(const float *rgba, ptrdiff_t stride, uint8_t *contrast, int count);

  // In place: makes the CoC of other bands negative.
  FbPointFunc drop_others; // of an FbBand
  void (*keep_members)(const FbBand *band, const float *coc, float *rgba, int count);
  void (*weigh_members)(const FbBand *band, const float *coc, float *weights, int count);
  // The same two, for pixels of which `shares` have the CoC `near`.
  void (*keep_parts)(const FbBand *band, const float *coc, const float *near, const float *shares,
                     float *rgba, int count);
  void (*weigh_parts)(const FbBand *band, const float *coc, const float *near, const float *shares,
                      float *weights, int count);
  // The mean CoC of the members. Where they are few, it leans on the weights `around`, and is -1
  // if there are none there either.
  void (*mean_coc)(const float *weights, const float *around, float *coc, int count);

  // Adds a band's `means` to the pixels that belong to it.
  void (*add_members)(const FbBand *band, const float *coc, const float *means, float *sum,
                      int count);

  // Around the values of `rect` that lie between `low` and `high`, in whole vectors from its left.
  FbRect (*find_extent)(const float *values, ptrdiff_t stride, FbRect rect, float low, float high);
  // 1 for the pixels that are all in front of the band, else 0.
  void (*mark_nearer)(const FbBand *band, const float *coc, float *covered, int count);
  // Adds as much of a layer as there is still room for. Its coverage is the alpha of `coverage`.
  void (*add_behind)(const float *layer, const float *coverage, float *sum, float *covered,
                     int count);
  // Before add_behind(): adds what that will take to `spilt`, and its coverage to `spilt_over`, at
  // the pixels that lie behind the band.
  void (*add_spilt)(const FbBand *band, const float *coc, const float *layer, const float *coverage,
                    const float *covered, float *spilt, float *spilt_over, int count);
  // Fills what is left of each pixel with more of what was not spilt over it.
  void (*fill_behind)(const float *spilt, const float *spilt_over, float *sum, float *covered,
                      int count);
  // Stretches what there is of each pixel over all of it.
  void (*fill_out)(float *sum, const float *covered, int count);

  // How much of each of its members the band, and those in front of it, hide.
  void (*mark_hidden)(const FbBand *band, const float *coc, float *hidden, int count);
  // Lays a layer over the sum, and raises what is hidden on the way to its outline.
  // `spilt_over` adds up the coverage of the layers so far.
  void (*spill)(const float *layer, const float *coverage, const float *close, float *sum,
                float *hidden, float *spilt_over, int count);
  void (*stand_in)(const float *everything, const float *hidden, float *sum, int count);
  // The lowest of the three if that is negative, else `own`.
  void (*foremost)(const float *before, const float *own, const float *after, float *result,
                   int count);
} FbLayerKernels;

FB_DECLARE_KERNELS(FbLayerKernels, fb_layer_kernels)
