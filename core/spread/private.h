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

enum { FB_MAX_SPHERES = 1 + 2 * FB_MAX_CIRCLES };

// The main sphere is number 0, and then come its others.
static inline const FbSphere *fb_sphere_number(const FbSphere *first, int number) {
  return number == 0 ? first : &first->others[number - 1];
}

static inline int fb_sphere_count(const FbSphere *first) {
  return 1 + first->n_also + first->n_except;
}

// As fb_sphere_init_at(), on depth that has been prepared, or on none.
bool fb_sphere_init_on(FbSphere *sphere, const FbDepth *depth, const FbJob *job, FbCircle circle,
                       GError **error);

// ---- The surfaces of the scene, as a grid of cells (terrain.c)

// Along the longer side: about as many as a phone's or a model's depth map resolves.
enum { FB_TERRAIN_SIDE = 512 };

// Nothing counts as more than this many times as near or as far as the terrain's middle.
#define FB_TERRAIN_RANGE 1e6F

// The links of a cell at (x, y): to (x + 1, y), to (x, y + 1), to (x + 1, y + 1), and the one that
// crosses that.
enum { FB_LINK_ALONG, FB_LINK_ACROSS, FB_LINK_DIAGONAL, FB_LINK_ANTIDIAGONAL, FB_LINK_KINDS };

enum { FB_SWEEP_BLOCK = 16 }; // cells

// A link that is cut is infinitely long, as are those in the padding to both sides of each row.
typedef struct {
  FbSize size;
  ptrdiff_t stride;
  float *lengths[FB_LINK_KINDS];
  float plain; // no longer link is part of a plane; with depth, any may be
} FbLinks;

// In a plane of that layout, which starts with FB_ROW_SLACK of padding.
static inline size_t fb_links_floats(const FbLinks *links) {
  return (size_t)(FB_ROW_SLACK + links->stride * links->size.height);
}

// Is the cell linked to its neighbor at (dx, dy)?
static inline bool fb_is_linked(const FbLinks *links, int x, int y, int dx, int dy) {
  const int kind = dy == 0    ? FB_LINK_ALONG
                   : dx == 0  ? FB_LINK_ACROSS
                   : dx == dy ? FB_LINK_DIAGONAL
                              : FB_LINK_ANTIDIAGONAL;
  return y + dy >= 0 &&
         isfinite(links->lengths[kind][MIN(y, y + dy) * links->stride + MIN(x, x + dx)]);
}

// It is immutable, and a g_atomic_rc_box block. Its planes have a value for each cell, without
// gaps.
typedef struct {
  FbView view;
  FbSize size;
  double focal;
  float middle; // a z in the scene, which is the unit of the links and of geodesic distances
  bool has_depth;
  FbLinks links[2]; // as they lie, and transposed
  float *z;         // smoothed, and infinite for sky
  // What tells the cells that a pixel belongs with: `middle` / z, or else three planes of color.
  float *guide[3];
  // Only with depth:
  float *slack;           // how far a pixel's guide may be from a cell's
  int32_t *other_side[2]; // a nearer and a farther cell across an outline; or the cell itself
  char *key;
  void *memory;
} FbTerrain;

// By way of the memo. Without depth it is made from the whole picture.
FbTerrain *fb_terrain_get(const FbJob *job, const FbDepth *depth, GError **error);
void fb_terrain_unref(void *terrain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbTerrain, fb_terrain_unref)

// The layer, scaled down if need be so that neither side is longer than `side`.
static inline FbView fb_view_within(FbSize layer, double side) {
  const double scale = MIN(1, side / MAX(layer.width, layer.height));
  return (FbView){
      layer, {MAX(1, (int)(layer.width * scale + 0.5)), MAX(1, (int)(layer.height * scale + 0.5))}};
}

// Where a pixel of the view has its middle, counted from the layer's.
static inline double fb_front_x(FbView view, double column) {
  return (column + 0.5) * fb_view_step_x(view) - view.layer.width / 2.0;
}

static inline double fb_front_y(FbView view, double row) {
  return (row + 0.5) * fb_view_step_y(view) - view.layer.height / 2.0;
}

// In scene units.
static inline FbPoint fb_terrain_point(const FbTerrain *terrain, int x, int y, double z) {
  const double scale = z / terrain->focal;
  return (FbPoint){fb_front_x(terrain->view, x) * scale, fb_front_y(terrain->view, y) * scale, z};
}

// ---- Distance along the surfaces (geodesic.c)

enum { FB_GEODESIC_BLOCK = 4 }; // cells

// From one center. It is immutable, and a g_atomic_rc_box block.
struct FbGeodesic {
  FbTerrain *terrain;
  double pixel_x, pixel_y;
  float reach; // pixels that are further than this may read too little, but still more than this
  float *distances;      // of each cell; infinite where no path leads
  FbDepthBounds *blocks; // bounds on those, in which `sky` stands for the infinite ones
};

// Gives each of the spheres its `geodesic`, by way of the memo.
bool fb_geodesics_measure(FbSphere *first, FbTerrain *terrain, const FbJob *job,
                          FbPathExtent extent, GError **error);
void fb_geodesic_unref(void *field);

// The distances of one `row` of the view, times `scale`. `guide` holds the row's z, and may be the
// same as `distances`. Without depth it holds its premultiplied pixels, or is NULL.
void fb_geodesic_read(const FbGeodesic *field, FbView view, FbRect row, const float *guide,
                      float scale, float *distances);
// Bounds on those before scaling, whatever the guide, but for its sky.
FbDepthBounds fb_geodesic_bounds(const FbGeodesic *field, FbView view, FbRect rect);

// A line of cells, and the line before it in a sweep. All are indexed by the cell of the former.
typedef struct {
  const float *before;                            // distances
  const float *along;                             // the links within that line, to the right
  const float *straight, *from_left, *from_right; // and those between the lines
  float plain;                                    // see FbLinks
} FbSweepLine;

// How far a virtual source moves back, for each unit by which a link is longer than a plain one.
#define FB_FRONT_STIFFNESS 100

// A sweep leaves a distance alone unless it can take off this fraction. Over the 500 cells of a
// long path, that could add up to 0.5%.
#define FB_SWEEP_PRECISION 1e-5F

// Colors this far apart in the guide count a quarter as much for each other.
#define FB_LIKE_COLORS 0.08F

// Where a row of pixels lies among the cells.
typedef struct {
  float step; // cells across one pixel
  float y;    // 0 is the middle of the first row of cells
  float scale;
} FbCellRow;

typedef struct {
  // From cell `x` on, for a whole number of vectors. True if any distance became shorter.
  bool (*relax_line)(const FbSweepLine *line, int x, float *distances, int count);
  // See fb_geodesic_read().
  void (*look_up_by_depth)(const FbGeodesic *field, FbCellRow row, int x, const float *z,
                           float *distances, int count);
  void (*to_guide)(const float *rgba, float *const guide[3], int count);
  void (*look_up_by_color)(const FbGeodesic *field, FbCellRow row, int x, const float *rgba,
                           float *distances, int count);
} FbGeodesicKernels;

FB_DECLARE_KERNELS(FbGeodesicKernels, fb_geodesic_kernels)

// ---- See fb_settings_aim() (aim.c)

bool fb_spread_aim(FbSettings *settings, const FbDepth *depth, const FbClick *click, bool afresh,
                   GError **error);

// ---- How far the color has come in each frame of an animation (pace.c)

typedef struct {
  double radii[FB_MAX_SPHERES]; // in pixels; negative while only the soft edge has appeared
  double leap; // the same, of a straight sphere for what no path reaches; −∞ until its turn comes
  double sky; // how much of its color the sky has
} FbPace;

// A still has the radii of its settings.
bool fb_pace_at_frame(FbPace *reached, const FbJob *job, const FbSphere *first, GError **error);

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
  FbGeodesic *geodesic; // NULL on a straight path
  float geodesic_scale; // turns its distances into pixels
} FbFront;

typedef struct {
  FbFront *items; // the spheres in their order, with any leap after those of `also`
  int count;
  int added; // so many add color, and the rest take it away
} FbFronts;

// For the job's view and frame. They may outlive the spheres.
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

// ---- The glow (glow.c)

bool fb_has_glow(const FbSettings *settings);

// The soft edge, in pixels, in whose middle the glow's line is traced.
static inline float fb_glow_fade(FbSize layer) {
  return (float)MAX(layer.width, layer.height) / 4;
}

// Straight alpha in and out. It reads no other pixels of `painted`, and passes on a NULL one.
FbStage *fb_glow_stage(FbStage *painted, const FbJob *job, const FbSphere *sphere, GError **error);

typedef struct {
  float x, y, dx, dy;
} FbSegment;

// The bloom and the core are both 1 over a straight line.
typedef struct {
  float core, reach; // where the core has half its height, and where it ends; in the layer's pixels
  float opacity;
  float color[4];
  float tint[2]; // exposures by which the bloom and the core tint a surface
  // Exposures in each channel: by the bloom, by as much of that as a white surface throws back, and
  // by the core's first, second and fourth power.
  float bloom[3], reflected[3], halo[3], warm[3], hot;
} FbShine;

// It lies `down` of the way from one row to the other.
typedef struct {
  const float *above, *below;
  float down;
} FbBloomRow;

typedef struct {
  // Lowers `nearest` to the squared distance from the segment, for a row from pixel `x` of the
  // view, whose pixels are `step` wide. `y` is on the layer.
  void (*near_segment)(FbSegment segment, float step, int x, float y, float *nearest, int count);
  // `nearest` is NULL if the core reaches none of the pixels.
  void (*shine)(const FbShine *params, const float *nearest, FbBloomRow bloom, float *rgba,
                int count);
} FbGlowKernels;

FB_DECLARE_KERNELS(FbGlowKernels, fb_glow_kernels)

// ---- Paint (paint.c)

// The filtered picture with straight alpha, or under a mask's `output` the coverage as gray.
FbStage *fb_paint_stage(const FbJob *job, const FbSphere *sphere, GError **error);
FbRect fb_paint_reads(const FbSettings *settings, FbSize layer, FbRect rect);

typedef struct {
  float luminance[4];
  float intensity;
  // The flat band multiplies a color by 1 + gain.
  bool has_boundary;
  float gain[4];
} FbPaint;

typedef struct {
  void (*paint)(const FbPaint *paint, const float *coverage, float *rgba, int count);
  // The same, where nothing is kept and there is no boundary.
  void (*drain)(const FbPaint *paint, float *rgba, int count);
  // In place, from coverage to a CoC, which is negative where `z` is given and less than `focus`.
  void (*uncovered)(float *coverage, const float *z, float focus, int count);
} FbPaintKernels;

FB_DECLARE_KERNELS(FbPaintKernels, fb_paint_kernels)
