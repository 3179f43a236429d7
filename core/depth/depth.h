// SPDX-License-Identifier: GPL-3.0-or-later
// A depth map, read and lined up with the filtered layer. It is immutable, so any thread may use
// it. docs/architecture.md shows the steps on its way.
#pragma once

#include "core/filter/filter.h"

extern const FbKey fb_depth_keys[];

// The `active` of a key that needs depth, and nothing more.
bool fb_with_depth(const FbSettings *settings, bool has_depth);

bool fb_depth_settings_check(const FbDepthSettings *settings, GError **error);

typedef struct {
  FbDepthOrigin origin; // never FB_DEPTH_FROM_PHOTO
  double fov;           // the key's if that was given, or else the camera's if its file tells
  FbDepthType type;     // never auto
  bool invert;
  // Auto could not tell which end is near. Scripts fail on that; the dialog shows the guess.
  bool guessed;
  bool has_sky;
  float nearest, farthest; // z, without the sky
  // Where a center that the user left alone goes: the layer's middle pixel, or the nearest large
  // surface if that is sky.
  int default_x, default_y;
  // For the dialog, translated: what the map was taken for, and advice (or NULL), such as that
  // importing it as a layer has ruined it.
  const char *summary, *advice;
  bool unfit; // it has lost its precision, or does not line up: the dialog offers to open a file
} FbDepthInfo;

// Reads the depth drawable or file, or else what `depth-source` asks for. Slow parts are kept in
// the memo. The result does not depend on the view's scale.
FbDepth *fb_depth_prepare(const FbJob *job, GError **error);
void fb_depth_unref(const FbDepth *depth);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbDepth, fb_depth_unref)

const FbDepthInfo *fb_depth_info(const FbDepth *depth);

// Replaces `depth-type=auto`, in the settings that `depth` was prepared with, by the keys that
// spell out what it chose. If the map does not line up, `depth-fit` says to use it all the same.
void fb_depth_name_reading(const FbDepth *depth, FbSettings *settings);

// z, along the camera's axis, for `rect` of the view, which it must lie within. z is positive, has
// no holes, and is infinite for sky. Rows of `z` are `stride` floats apart and have FB_ROW_SLACK.
// A scaled view gets the depth near each pixel's middle, never a blend across an edge.
void fb_depth_read(const FbDepth *depth, FbScratch *scratch, FbView view, FbRect rect, float *z,
                   ptrdiff_t stride);

// The same for a `rect` of up to 64 columns, and faster. Only pixels that have their bit set, in
// their row of `wanted`, are sure to get that z. At an edge, the others may get a blend of its
// sides.
void fb_depth_read_some(const FbDepth *depth, FbScratch *scratch, FbView view, FbRect rect,
                        const uint64_t *wanted, float *z, ptrdiff_t stride);

// `count` bits, up to 64, from the `first` up.
static inline uint64_t fb_bit_run(int first, int count) {
  return count > 0 ? UINT64_MAX >> (64 - count) << first : 0;
}

typedef struct {
  float nearest, farthest; // of the surfaces; nearest > farthest if there are none
  bool sky;
} FbDepthBounds;

// Bounds on what fb_depth_read() would give, for far less than reading costs. They may be loose,
// and z may pass them by this fraction.
#define FB_DEPTH_BOUNDS_ROUNDING 1e-5
FbDepthBounds fb_depth_bounds(const FbDepth *depth, FbView view, FbRect rect);

// The start of a stage that gives z.
typedef struct {
  FbStage stage;
  FbDepthBounds (*bounds)(const FbStage *stage, FbRect rect);
} FbDepthStage;

// The same as a plane. Takes a reference to `depth`.
FbStage *fb_depth_stage(const FbDepth *depth, FbView view);

static inline FbDepthBounds fb_depth_stage_bounds(const FbStage *stage, FbRect rect) {
  return ((const FbDepthStage *)stage)->bounds(stage, rect);
}

// Are the map's edges less sharp than the picture's, or have strokes drawn some?
bool fb_depth_has_soft_edges(const FbDepth *depth);

// A grid over the layer on which the map's edges are one or two texels wide, unless it would then
// be very large. A texel is at least two of the layer's pixels across.
FbSize fb_depth_texels(const FbDepth *depth);
// The scene's range of 1/z. It is never so small that rounding alone could fill it.
float fb_depth_span(const FbDepth *depth);
// The least part of that range by which two surfaces differ at an outline. Below it, their blur or
// their color differ too little for a matte to show.
#define FB_LOWEST_OUTLINE 0.05F
// The mean 1/z of each texel. Rows have no gaps, and the caller frees them with g_free().
float *fb_depth_read_texels(const FbDepth *depth, GCancellable *cancellable, GError **error);

// Nearest-neighbor resampling: which of `length` samples holds the middle of sample `index`, of
// `count` over the same span.
static inline int fb_nearest_sample(int index, int count, int length) {
  return (int)((2 * (int64_t)index + 1) * length / (2 * (int64_t)count));
}

// The same for a rectangle, which is first cut down to a grid of size `from`.
static inline FbRect fb_samples_under(FbRect rect, FbSize from, FbSize to) {
  rect = fb_rect_intersect(rect, fb_rect_of_size(from));
  const int x = fb_nearest_sample(rect.x, from.width, to.width);
  const int y = fb_nearest_sample(rect.y, from.height, to.height);
  return (FbRect){x, y, fb_nearest_sample(fb_rect_right(rect) - 1, from.width, to.width) + 1 - x,
                  fb_nearest_sample(fb_rect_bottom(rect) - 1, from.height, to.height) + 1 - y};
}

// The squares of 2^`shift` pixels that `rect` touches.
static inline FbRect fb_squares_of(FbRect rect, int shift) {
  const int x = rect.x >> shift, y = rect.y >> shift;
  return (FbRect){x, y, ((fb_rect_right(rect) - 1) >> shift) - x + 1,
                  ((fb_rect_bottom(rect) - 1) >> shift) - y + 1};
}

// Gray that is linear in 1/z: the nearest surface is 1, and the farthest and the sky are 0.
FbStage *fb_nearness_stage(const FbDepth *depth, FbView view);

// The same z, for one pixel of the layer; outside it, for the nearest border pixel.
float fb_depth_at(const FbDepth *depth, int x, int y);

// Spells out all that z is made from, for the memo keys of what is made from z.
char *fb_depth_key(const FbDepth *depth);

// How much z changes from one level of the map to the next, at `z`. It is 0 for a map of more than
// 8 bits.
float fb_depth_rounding(const FbDepth *depth, float z);

// Where the map had no value, and z is only filled in, for a view of `size`. Rows have no gaps.
void fb_depth_read_holes(const FbDepth *depth, FbScratch *scratch, FbSize size, bool *holes);

// The camera's focal length, in pixels.
static inline double fb_focal_length(FbSize layer, double fov) {
  return MAX(layer.width, layer.height) / 2.0 / tan(fov * G_PI / 360);
}

// For FB_USES_MAP: a plane of the stored values of the depth drawable or file, from 0 to 1, times
// their alpha.
FbStage *fb_stored_map_stage(const FbJob *job, GError **error);

// ---- The subject (subject.c, aim.c)

typedef struct {
  FbSize layer;
  double fov;

  bool clicked; // the object at (x, y) is wanted, and not the main subject
  bool pinned;  // the center and the focus must stay at (x, y)
  int x, y;     // a pixel of the layer; outside it, the nearest border pixel tells the object

  double center_z; // the center must stay at this z; 0 leaves it free
  // Color Spread's `noise` is the sum of these two.
  double noise_fraction; // of the layer's longer side, as seen at the center's distance
  double noise_scene;    // in scene units
} FbSubjectQuery;

// Each number is the value of the key of that name, with lengths in scene units.
typedef struct {
  bool found; // false, with all else 0, if the click is on sky or there is nothing but sky
  double center_x, center_y, center_z, radius, fade;
  double focus_x, focus_y, focus_range;
} FbSubject;

// A click on a bare wall or floor takes a patch of it. A scene with no subject gives its
// foreground. Fails only for want of memory.
bool fb_subject_find(const FbDepth *depth, const FbSubjectQuery *query, FbSubject *subject,
                     GError **error);

// The same object as a mask over the layer, of `size` cells, which the caller frees with g_free().
// NULL if there is none, or no memory.
bool *fb_subject_region(const FbDepth *depth, const FbSubjectQuery *query, FbSize *size);

// What a filter's `aim` starts from. The keys `x_key` and `y_key` are its point, in percent: if the
// call names either, that is clicked and pinned, and otherwise `click` may be.
FbSubjectQuery fb_subject_query(const FbDepth *depth, const FbSettings *settings, const char *x_key,
                                const char *y_key, const FbClick *click);
