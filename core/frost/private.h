// SPDX-License-Identifier: GPL-3.0-or-later
// What the files of Frosted Glass have in common. Each fb_add_…() takes over `graph`, returns it as
// it is if the settings leave that step off, and returns NULL on failure.
#pragma once

#include "core/frost/frost.h"

#define FROST_FIELD(member) FB_OWN_FIELD(FbFrostSettings, member)

extern const FbKey fb_frost_keys[], fb_lens_keys[], fb_surface_keys[];
extern const FbBuiltInPreset fb_frost_presets[];

// Are there pixels that `sample=selection` keeps out?
static inline bool fb_samples_selection(const FbJob *job) {
  return fb_frost(job->settings)->sample == FB_SAMPLE_SELECTION && job->inputs->selection;
}

// The selection, if the view's pixels are its own.
static inline const FbPicture *fb_selection_in_view(const FbJob *job) {
  return fb_view_is_scaled(job->view) ? NULL : job->inputs->selection;
}

// The values of a mask or channel are not light, and get no curve.
static inline bool fb_light_is_perceptual(const FbJob *job) {
  return fb_frost(job->settings)->light == FB_LIGHT_PERCEPTUAL && !job->inputs->coverage;
}

// ---- The blur (mean.c)

FbBlur fb_frost_blur(const FbFrostSettings *frost, FbView view);

// Each pixel's circle of confusion, for a radius that varies by a gradient or by a map.
FbStage *fb_coc_stage(const FbJob *job, GError **error);

// The mean of each pixel's disc, mixed with the picture. Straight alpha, in the light that the
// settings name.
FbStage *fb_mean_stage(const FbJob *job, GError **error);

typedef struct {
  // Pixel x gets `offset` + x · `slope`, from 0 to 1.
  void (*ramp)(float offset, float slope, int x, float *coc, int count);
  FbPointFunc defocus; // from z, through an FbLens
} FbCocKernels;

FB_DECLARE_KERNELS(FbCocKernels, fb_coc_kernels)

// ---- The same with fewer pixels, where it is smooth enough (coarse.c)

// Must a displaced pixel keep its own alpha, or its own color where it finds nothing to sample?
static inline bool fb_needs_own_pixels(const FbJob *job) {
  return fb_samples_selection(job) ||
         (job->inputs->lock_alpha && job->inputs->picture->format->alpha);
}

// Behind a pattern, with depth, the nearest surface gets this share of the throw and of the blur.
#define FB_NEAREST_SHARE 0.25F

static inline bool fb_is_behind_door(const FbFrostSettings *frost) {
  return frost->pattern.kind != FB_PATTERN_NONE && frost->vary.mode == FB_VARY_DEPTH &&
         frost->mix == 100;
}

// Samples of the blurred picture that are this many pixels of the view apart miss nothing.
double fb_finest_detail(const FbFrostSettings *frost, FbView view);

// It may be the view's own size.
FbSize fb_coarse_size(const FbJob *job);
FbStage *fb_coarse_mean_stage(const FbJob *job, GError **error);

// How much further than the mean itself that may read, in pixels.
int fb_coarse_reach(const FbFrostSettings *frost, FbView view);

// Where the middles of some pixels of the view lie, along one axis. Both have FB_ROW_SLACK.
typedef struct {
  const int32_t *before; // the coarse pixel, counted from the first one's
  const float *past;     // the fraction of the way to the next
} FbPlaces;

// A scale is the coarse pixels in one of the view, across or down.
FbPlaces fb_coarse_places(FbScratch *scratch, int first, int count, double scale);
// The coarse pixels that are before those of `rect`.
FbRect fb_coarse_rect(FbRect rect, const double scale[2]);

// ---- Finishes, which change each pixel by itself (finish.c)

// To the sRGB curve of `light=perceptual`, and back. Straight alpha.
FbStage *fb_perceptual_stage(FbStage *input);
FbStage *fb_add_linear(FbStage *graph, const FbJob *job, GError **error);

// Saturation, then brightness, then tint, in the light that the settings name.
FbStage *fb_add_tone(FbStage *graph, const FbJob *job, GError **error);

FbStage *fb_add_grain(FbStage *graph, const FbJob *job, GError **error);

// Moves each value by less than half a level of an 8-bit picture, so that rounding it errs to
// neither side, and a value that is on a level stays there.
FbStage *fb_add_dither(FbStage *graph, const FbJob *job, GError **error);

typedef struct {
  float luminance[4]; // each channel's weight
  float saturation;
  float brightness;
  float ceiling;          // on the result of each of those two
  float gain[4], lift[4]; // the tint
} FbTone;

enum { FB_DITHER_STEPS = 256 };

typedef struct {
  uint32_t seed;
  // For red, green and blue: one level in linear light, by the square root of the value.
  float levels[3][FB_DITHER_STEPS];
} FbDither;

typedef struct {
  float amount; // the most that the square root of a middle tone moves
  uint32_t seed;
} FbGrain;

typedef struct {
  FbPointFunc to_perceptual, to_linear; // of sRGB's FbCurves
  FbPointFunc tone, grain, dither;      // of an FbTone, an FbGrain and an FbDither
} FbFinishKernels;

FB_DECLARE_KERNELS(FbFinishKernels, fb_finish_kernels)

// ---- What a long displacement samples (texture.c)

typedef struct {
  double distance; // of the longest shift, in the layer's pixels
  bool is_mean;    // the graph is still that of fb_mean_stage()
  bool shows_own;  // some pixels stay where they are
} FbTextureUse;

// It gives the pixels of `graph`, or zeros where the use has no need of them.
FbStage *fb_texture_stage(FbStage *graph, FbTextureUse use, const FbJob *job, GError **error);

// Pixels that are read where they lie. The one at (x, y) is number columns[x] of rows[y]. Both
// tables reach as far either way as a sample.
typedef struct {
  const FbFormat *format; // NULL for floats that are premultiplied already
  const uint8_t *const *rows;
  const float *const *allowed; // a plane of the selection, laid out alike; or NULL for all
  const int32_t *columns;
  FbRect tile;           // of the view, which is being filled
  FbPlaces across, down; // of its columns and rows
  float scale[2];        // the table's pixels in one of the view
} FbPixelTable;

FbPixelTable fb_texture_table(const FbStage *texture, FbScratch *scratch, FbRect rect);

// ---- Displacement, where each pixel comes from somewhere near it (scatter.c)

// The start of such a stage. Straight alpha in and out. Its inputs are the picture and, under
// `sample=selection`, the selection.
typedef struct {
  FbStage stage;
  int reach;       // in pixels of the view
  FbPicture *mask; // that selection, if its pixels are the view's
  bool keep_alpha;
} FbDisplacement;

// The pixels either way that a sample at this distance can touch.
static inline int fb_displacement_reach(double distance) {
  return distance > 0 ? (int)ceil(distance) + 1 : 0;
}

// `distance` is the longest shift, in the layer's pixels. Both inputs are mirrored past the view.
void *fb_displacement_alloc(size_t size, const FbStageClass *class, FbStage *input, double distance,
                            const FbJob *job, GError **error);
// For a long one, whose only input is a texture.
void *fb_far_displacement_alloc(size_t size, const FbStageClass *class, FbStage *input,
                                FbTextureUse use, const FbJob *job, GError **error);

// For the class.
FbRect fb_displacement_needs(const FbStage *stage, int input, FbRect rect);
void fb_displacement_clear(FbStage *stage);

// Are the pixels all opaque, finite and allowed? Then they can be sampled as they are.
bool fb_displacement_is_solid(const FbDisplacement *self, const FbTile *source);

// Copies `tile`'s own pixels out of `source`, which contains it. Unless that is solid, it is then
// premultiplied, with no weight where it may not be sampled.
void fb_displacement_begin(const FbDisplacement *self, FbScratch *scratch, const FbTile *source,
                           bool solid, const FbTile *tile);

// A rough surface: each pixel comes from a random place within `scatter` of it.
FbStage *fb_add_scatter(FbStage *graph, const FbJob *job, GError **error);

// Does it sample a texture?
bool fb_scatters_far(const FbFrostSettings *frost, FbView view);

// No sample is further from its pixel than this, in the layer's pixels.
double fb_scatter_distance(const FbFrostSettings *frost, FbView view);

typedef struct {
  float distance_x, distance_y; // the longest shift, in pixels of the view
  float step_x, step_y;         // the layer's pixels across one of those
  float size;                   // of a bump, in the layer's pixels; up to 1, each pixel has its own
  bool several; // a pixel of a small view holds many bumps, and is the mean of four samples
  uint32_t seed;
  bool keep_alpha;
} FbScatter;

typedef struct {
  // Unless `source` is solid, and one sample will do, `tile` starts with its own pixels.
  void (*scatter_near)(const FbScatter *scatter, const FbTile *source, bool solid,
                       const FbTile *tile);
  // Premultiplied bilinear samples, at these distances from the pixels of `run`, which is a row of
  // 1 to FB_MOST_SAMPLES.
  void (*sample)(const FbPixelTable *table, FbRect run, const float *dx, const float *dy,
                 float *rgba);
  void (*scatter_far)(const FbScatter *scatter, const FbPixelTable *source, const FbTile *tile);
} FbScatterKernels;

FB_DECLARE_KERNELS(FbScatterKernels, fb_scatter_kernels)

// ---- Patterned glass (pattern.c) and its relief (relief.c)

// How one place deflects a ray, as a fraction of the most, and how much that varies around it.
typedef struct {
  float x, y;
  float variance_x, variance_y;
} FbTexel;

typedef struct {
  // Of FbTexel: one repeat. Its area has the first column and the first row again at the end.
  FbPicture *table;
  double width, height; // of a repeat, in the layer's pixels
  double bump;          // the same of one rib, dent or ripple
} FbRelief;

// No texel is much smaller than a pixel of the job's view.
FbRelief *fb_relief_get(const FbJob *job, GError **error);
void fb_relief_unref(FbRelief *relief);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbRelief, fb_relief_unref)

// A height map's bumps count as no wider than this, in pixels.
static inline double fb_largest_bump(FbSize layer) {
  return MAX(0.03 * MAX(layer.width, layer.height), 40);
}

// The same as fb_mean_stage(), seen through the pattern if there is one.
FbStage *fb_pattern_stage(const FbJob *job, GError **error);

// No sample is further from its pixel than this, in the layer's pixels.
double fb_pattern_distance(const FbFrostSettings *frost, FbView view);

// Lengths are in pixels of the view. The pattern's axes are those of its table.
typedef struct {
  const FbTexel *texels; // an FbRelief's table
  FbSize size;
  double repeats[2][2];      // along each of the pattern's axes, for a pixel across and one down
  float texels_per_pixel[2]; // along the pattern's axes
  float cosine, sine;        // of their angle
  float distance;            // of the longest throw
  float reach;               // of any sample
  float spacing;             // of samples, at the widest
  double scale[2]; // the picture behind has this many pixels for one of the view, across and down
  int margin;      // the reach, in those pixels, with what a sample touches
  float gloss;
  float light_x, light_y; // the way to the light, along the pattern's axes
  bool gloss_fades;       // with the throw
  bool perceptual;
  bool keep_alpha; // the row starts with its own pixels
} FbPattern;

// What is behind a row of pixels, premultiplied. Straight behind pixel i is the place that is
// `margin` + `down` below the first of `rows`, and `margin` + across[i] past columns[i] in it.
typedef struct {
  const float *const *rows;
  const int32_t *columns;
  const float *across;
  float down;
  const float *throws; // each pixel's share of the distance, or NULL for all of it
} FbBehind;

typedef struct {
  void (*look_through)(const FbPattern *pattern, const FbBehind *behind, FbRect row, float *rgba);
} FbPatternKernels;

FB_DECLARE_KERNELS(FbPatternKernels, fb_pattern_kernels)

// ---- The pane's outline (distance-field.c), its bevel (bevel.c) and its shadow (shadow.c)

enum { FB_BORDER_RUN = 8 };

// Neighbors in a row, of which at least one is in the border.
typedef struct {
  int x, y;
  float nearness[FB_BORDER_RUN]; // 1 on the outline, and 0 from the width of the border on
  // Of length 1, or less where the borders of two sides meet, so that there is no crease.
  float inward_x[FB_BORDER_RUN], inward_y[FB_BORDER_RUN];
} FbBorderRun;

typedef struct {
  FbBorderRun *runs;
  int count;
} FbBorder;

// The pane is the card's shape, or else the selection, or else the layer.
typedef struct FbDistanceField FbDistanceField;

typedef enum {
  FB_BORDER_RIM, // of one width all round, with mitered corners
  // Rounded at corners, and narrower where the pane is too thin for it. There the way in is
  // shorter by as much.
  FB_BORDER_BEVEL,
} FbBorderKind;

// For a border of `width` pixels of the layer.
FbDistanceField *fb_distance_field_get(const FbJob *job, double width, FbBorderKind kind,
                                       GError **error);

// The border's width, which is less than was asked for if a bevel fits nowhere in the pane.
double fb_distance_field_width(const FbDistanceField *field);
void fb_distance_field_unref(FbDistanceField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbDistanceField, fb_distance_field_unref)

// The border within `rect` of the view. A run may reach into the slack of its row.
FbBorder fb_distance_field_border(const FbDistanceField *field, FbScratch *scratch, FbRect rect);

// Across the bevel, each pixel comes from further inside the pane: by `refraction` at the very
// edge.
FbStage *fb_add_refraction(FbStage *graph, const FbJob *job, GError **error);

// No sample is further from its pixel than this, in the layer's pixels.
double fb_refraction_distance(const FbFrostSettings *frost, FbView view);

// Shades the edge of the pane, then lights it where it faces the light, and less where the light
// leaves again. Straight alpha and linear light.
FbStage *fb_add_rim(FbStage *graph, const FbJob *job, GError **error);

// Around a card, whose frost has been cut to its shape. Straight alpha.
FbStage *fb_add_shadow(FbStage *graph, const FbJob *job, GError **error);

enum {
  FB_DISTANCE_BLOCK = 64,                   // cells across a block of stored distances
  FB_DISTANCE_SIDE = FB_DISTANCE_BLOCK + 3, // its points, with those around it that slopes need
  FB_DISTANCE_UNIT = 1024,                  // stored steps in one cell
};

// Where a row of pixels lies in a block.
typedef struct {
  const int16_t *points; // the row of the lattice above it
  float down;            // the fraction of the way to the next
  const int32_t
      *left; // for each pixel of whole runs, the point before it; never past the last pixel's
  const float *across;
  float width; // of the border, in cells
  FbBorderKind kind;
} FbDistanceRow;

// Where the bevel squeezes the picture, a pixel sees a stretch of it, which is no longer than this
// fraction of its shift.
#define FB_LONGEST_STRETCH 0.5F

typedef struct {
  float distance;  // of green at the very edge, in pixels of the view
  float steepness; // how fast that falls there, for each pixel further in
  float spectrum;  // how much further blue is shifted, and red less
  bool keep_alpha;
} FbRefraction;

typedef struct {
  float strength, shade;
  float ray_x, ray_y; // the way the light travels
} FbRim;

// Rows have a vector to spare.
typedef struct {
  // Lowers each of `squares`, which are the points of `rect`, to the square of its distance from
  // the segment.
  void (*approach)(const float from[2], const float to[2], FbRect rect, float *squares, int stride);
  // `positive` is 1 or 0.
  void (*signed_roots)(const uint8_t *positive, float *squares, int count);
  // Each value becomes the 1-2-1 mean of itself and the next two, `step` apart.
  void (*soften)(float *values, int step, int count);
  // One step of diffusion: each value moves to the 1-2-1 mean, both ways, of those around it, by
  // `steps` − `done` within 0 to 1. Rows are `stride` apart, and all have one more at each end.
  void (*diffuse)(const float *values, const float *steps, float done, int stride, float *result,
                  int count);
  // Each value becomes the higher of itself and the one `step` further on.
  void (*dilate)(float *values, int step, int count);
  // Adds the runs of `pixels` that touch the border.
  void (*find_border)(const FbDistanceRow *row, FbRect pixels, FbBorder *border);
  // `rect`, and what its border samples.
  FbRect (*sampled)(const FbRefraction *refraction, FbBorder border, FbRect rect);
  // In both, `tile` starts with its own pixels.
  void (*refract)(const FbRefraction *refraction, FbBorder border, const FbTile *source,
                  const FbTile *tile);
  void (*refract_far)(const FbRefraction *refraction, FbBorder border, const FbPixelTable *source,
                      const FbTile *tile);
  void (*light_rim)(const FbRim *rim, FbBorder border, const FbTile *tile);
  // Adds black, by `cast`, where `shape` leaves room. Both are gray.
  void (*add_shadow)(float opacity, const float *shape, const float *cast, float *rgba, int count);
} FbBevelKernels;

FB_DECLARE_KERNELS(FbBevelKernels, fb_bevel_kernels)
