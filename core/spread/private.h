// SPDX-License-Identifier: GPL-3.0-or-later
// What the files of Color Spread have in common.
#pragma once

#include "core/spread/spread.h"

#define SPREAD_FIELD(member) FB_OWN_FIELD(FbSpreadSettings, member)

extern const FbKey fb_spread_keys[], fb_animation_keys[];
extern const FbBuiltInPreset fb_spread_presets[];

// A length as a float: at most far beyond any scene, and still finite when squared.
static inline float fb_bounded(double length) {
  return (float)CLAMP(length, -1e18, 1e18);
}

// The main sphere is number 0, and then come its others.
static inline const FbSphere *fb_sphere_number(const FbSphere *first, int number) {
  return number == 0 ? first : &first->others[number - 1];
}

static inline int fb_sphere_count(const FbSphere *first) {
  return 1 + first->n_also + first->n_except;
}

// ---- How far the color has come in each frame of an animation (pace.c)

typedef struct {
  double radii[1 + 2 * FB_MAX_CIRCLES]; // in pixels; negative while only the soft edge has appeared
  double sky; // how much of its color the sky has, and so has whatever no path reaches
} FbPace;

// A still has the radii of its settings.
bool fb_pace_at_frame(FbPace *reached, const FbSettings *settings, const FbSphere *first,
                      GError **error);

// ---- The edge of each sphere's color (fronts.c)

// Noise runs from 0 to 1, and is placed in the scene. Scripts rely on each seed keeping its
// pattern.
enum { FB_OCTAVES = 4 };

// From a point in the scene, in pixels, to the cells of a lattice or the tiles of a texture.
typedef struct {
  float rows[3][3];
} FbNoiseAxes;

// Built-in noise is a half, plus these, and then clamped.
typedef struct {
  FbNoiseAxes axes;
  uint32_t seed;
  float height; // the most that it adds or takes
  float rest;   // and no less than that of all the later octaves together
} FbOctave;

typedef struct {
  float amount; // how far it eats into the radius, in pixels
  FbOctave octaves[FB_OCTAVES];
  float *texture; // in place of the octaves, or NULL
  FbSize texture_size;
  FbNoiseAxes texture_axes;
} FbNoise;

// Nothing but sky counts as more than this many times as far as the center.
#define FB_DEEPEST 1e9F

// The edge of one sphere's color, as the kernels see it. Lengths are pixels as seen at the center's
// distance, so that one radius suits depth in any unit. Positions count from the layer's middle.
typedef struct {
  float step; // layer pixels across one pixel of the view
  float half_width;
  float center[3]; // on the picture, and its z in scene units
  float focal, radius, fade;
  float sky; // the coverage of the sky
  FbNoise noise;
} FbFront;

// Where a pixel of the view has its middle, for a front.
static inline double fb_front_x(FbView view, double column) {
  return (column + 0.5) * fb_view_step_x(view) - view.layer.width / 2.0;
}

static inline double fb_front_y(FbView view, double row) {
  return (row + 0.5) * fb_view_step_y(view) - view.layer.height / 2.0;
}

typedef struct {
  FbFront *items; // by the numbers of their spheres
  int count;
  int added; // so many add color, and the rest take it away
} FbFronts;

// For the job's view and frame.
bool fb_fronts_init(FbFronts *fronts, const FbJob *job, const FbSphere *first, GError **error);
void fb_fronts_clear(FbFronts *fronts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbFronts, fb_fronts_clear)

// ---- Coverage (coverage.c)

// A plane of how much of its color each pixel keeps: 1 inside the spheres, and 0 beyond their soft
// edges. On the sky, which has no boundary, it is negated. It takes over `z`, which is NULL without
// depth, and has bounds for fb_depth_stage_bounds(). On an outline that may be the z of either
// side.
FbStage *fb_coverage_stage(const FbJob *job, const FbSphere *sphere, FbStage *z, GError **error);

typedef struct {
  FbRect rect;
  bool even;  // it has no boundary, and all its pixels have the same coverage:
  float kept; // this one
} FbZone;

// Steps through `rect` in reading order, starting from a zone of zeros. A zone that has another to
// its right is a whole number of vectors wide. Any thread may call this.
bool fb_coverage_next_zone(const FbStage *coverage, FbRect rect, FbZone *zone);

typedef struct {
  // One row, from pixel `x` of the view. `distances` from the center, in pixels, take the place of
  // straight ones, and an infinite one counts as sky. They and `z` may be NULL, or the same row as
  // `coverage`.
  void (*cover)(const FbFront *front, const float *z, const float *distances, int x, float y,
                float *coverage, int count);
  // These go by the coverage's magnitude, and keep its sign.
  void (*unite)(const float *other, float *coverage, int count);
  void (*take_away)(const float *other, float *coverage, int count);
  void (*invert)(float *coverage, int count);
} FbCoverageKernels;

FB_DECLARE_KERNELS(FbCoverageKernels, fb_coverage_kernels)

// ---- Paint (paint.c)

// The filtered picture with straight alpha, or under a mask's `output` the coverage as gray.
FbStage *fb_paint_stage(const FbJob *job, const FbSphere *sphere, GError **error);
FbRect fb_paint_reads(const FbSettings *settings, FbSize layer, FbRect rect);

typedef struct {
  float luminance[4];
  float intensity;
  // At its strongest, the boundary multiplies a color by 1 + gain, and adds light.
  bool has_boundary, glow;
  float gain[4], light[4];
} FbPaint;

typedef struct {
  void (*paint)(const FbPaint *paint, const float *coverage, float *rgba, int count);
  // The same, where nothing is kept and there is no boundary.
  void (*drain)(const FbPaint *paint, float *rgba, int count);
  // In place, from coverage to a CoC, which is negative where `z` is given and less than `focus`.
  void (*uncovered)(float *coverage, const float *z, float focus, int count);
} FbPaintKernels;

FB_DECLARE_KERNELS(FbPaintKernels, fb_paint_kernels)
