// SPDX-License-Identifier: GPL-3.0-or-later
// What a filter is: its settings, the pictures that it reads, and what it can do. Nothing here
// knows any one filter.
#pragma once

#include "core/keys/keys.h"
#include "core/stages/stages.h"

#include <string.h>

// ---- How depth is read. Its keys are in depth/.

typedef enum {
  FB_DEPTH_AUTO,
  FB_DEPTH_DISTANCE,
  FB_DEPTH_RECIPROCAL,
  FB_DEPTH_LINEAR,
  FB_DEPTH_INVERSE,
} FbDepthType;

typedef enum { FB_ZERO_AUTO, FB_ZERO_HOLE, FB_ZERO_SKY } FbDepthZero;
typedef enum { FB_CURVE_NONE, FB_CURVE_SRGB } FbDepthCurve;
typedef enum { FB_FIT_AUTO, FB_FIT_POSITION, FB_FIT_STRETCH } FbDepthFit;

// Where depth comes from if no map is given.
typedef enum {
  FB_DEPTH_GIVEN,
  FB_DEPTH_EMBEDDED,
  FB_DEPTH_ESTIMATE,
  FB_DEPTH_FROM_PHOTO
} FbDepthOrigin;
typedef enum { FB_AIM_POINT, FB_AIM_SUBJECT } FbAim;
typedef enum { FB_EDGES_AUTO, FB_EDGES_MATTE, FB_EDGES_HARD } FbDepthEdges;

// How the numbers in a depth map become distances.
typedef struct {
  const char *file; // read in place of the depth drawable
  FbDepthType type;
  FbDepthCurve curve; // a display curve that was baked into the map
  bool invert;        // swaps near and far
  double scale;       // for distance and reciprocal
  double near, far;   // for linear and inverse
  double min, max;    // the stored values that stand for 0 and 1; NAN takes them from the data
  bool radial;        // the values run along the ray, not along the camera's axis
  FbDepthZero zero;   // what a stored 0 is; auto leaves that to the type
  double sky;         // the stored value from which on all is sky; NAN leaves that to the type
  FbDepthFit fit;
  double fov; // degrees across the longer side
  FbDepthOrigin origin;
  const char *model; // in place of the installed one
  FbAim aim;
  FbDepthEdges edges;
  const char *strokes; // corrections; see fb_strokes_parse()
} FbDepthSettings;

// ---- Settings (settings.c)

typedef struct FbFilter FbFilter;

// Where the result goes, and so what a render makes.
typedef enum {
  FB_OUTPUT_REPLACE,
  FB_OUTPUT_LAYER,
  // From here on the render is gray coverage, for a format with no curve.
  FB_OUTPUT_MASK,
  FB_OUTPUT_SELECTION,
  FB_OUTPUT_DEPTH,
} FbOutput;

// Under `source=below` the layer is a card, and what is filtered is the image below it.
typedef enum { FB_SOURCE_LAYER, FB_SOURCE_BELOW } FbSource;

typedef enum {
  FB_FRAMES_AUTO,
  FB_FRAMES_FULL,
  FB_FRAMES_2160P,
  FB_FRAMES_1080P,
  FB_FRAMES_720P,
  FB_FRAMES_480P,
} FbFrameSize;

// How an animation's frames are sized, played and saved. See movie/movie.h.
typedef struct {
  FbFrameSize size;
  int64_t width;                // in pixels, in place of `size`; or 0
  int64_t hold_start, hold_end; // in milliseconds, on top of the first and the last frame's time
  bool there_and_back;
  const char *file; // to export to, in place of a new image; or NULL
  int64_t quality;
} FbMovieSettings;

enum { FB_MAX_KEYS = 128 };

// Some of a filter's keys, by fb_filter_key_index().
typedef struct {
  bool has[FB_MAX_KEYS];
} FbKeySet;

static inline bool fb_key_set_is_empty(const FbKeySet *set) {
  return !memchr(set->has, true, sizeof set->has);
}

// Everything that one call of a filter is told. A plain value: copy it freely.
struct FbSettings {
  const FbFilter *filter;
  FbKeySet given;  // the keys that were set, rather than left to their defaults
  FbKeySet preset; // and those of them that a preset set, rather than the call itself
  FbUnits units;
  FbOutput output;
  FbDepthSettings depth;

  // What hosts act on. A filter that has no key for one leaves it 0.
  FbSource source;
  double card_opacity;        // the most that a card keeps, in %
  int64_t frames, frame_time; // in milliseconds
  int frame;                  // not a key: which of the frames to render, from 0
  FbMovieSettings movie;

  union {
    max_align_t alignment;
    unsigned char bytes[3072];
  } own; // holds the filter's own structure
};

// The `offset` of a key.
#define FB_FIELD(member) offsetof(FbSettings, member)
#define FB_OWN_FIELD(Type, member) (offsetof(FbSettings, own) + offsetof(Type, member))

// The filter's keys, in the order of its manual. NULL past the last.
const FbKey *fb_filter_key(const FbFilter *filter, int index);
// Ignores letter case. NULL if there is none.
const FbKey *fb_filter_find_key(const FbFilter *filter, const char *name);

#define FB_FOR_EACH_KEY(key, filter)                                                 \
  for (const FbKey *key = fb_filter_key(filter, 0); key; /* NOLINT(*-parentheses) */ \
       (key) = fb_filter_key(filter, fb_filter_key_index(filter, key) + 1))
int fb_filter_key_index(const FbFilter *filter, const FbKey *key);

FbSettings fb_settings_defaults(const FbFilter *filter);

// On failure these leave the settings as they were.
bool fb_settings_set(FbSettings *settings, const char *name, const char *text, GError **error);
// Applies FbWords, and passes over the keys of `others`, which may be NULL. A complaint about a key
// lists those too. For text, and for `preset`, see fb_settings_parse().
bool fb_settings_apply(FbSettings *settings, const GPtrArray *words, const FbKey *others,
                       GError **error);

void fb_settings_reset(FbSettings *settings, const FbKey *key);
bool fb_settings_given(const FbSettings *settings, const char *name);
// Was it given by the call itself, and not by its preset?
bool fb_settings_named(const FbSettings *settings, const char *name);
// Sets a number, or a length in `units`, as near to `value` as the key allows.
void fb_settings_set_number(FbSettings *settings, const char *name, double value, FbUnits units);

// Is the result a series of frames?
static inline bool fb_settings_animate(const FbSettings *settings) {
  return settings->frames > 1 && settings->output < FB_OUTPUT_MASK;
}

// Does it filter what is below a card?
static inline bool fb_frosts_below(const FbSettings *settings) {
  return settings->source == FB_SOURCE_BELOW;
}

// Is anything measured from the layer's borders, or by its size?
bool fb_settings_need_borders(const FbSettings *settings);

// The name of the layer that FbInputs.noise is to hold, or NULL.
const char *fb_settings_layer_name(const FbSettings *settings);

// Refuses what is wrong only in combination, or on a layer of this size. Needs no pixels.
bool fb_settings_check(const FbSettings *settings, FbSize layer, bool has_depth, GError **error);

// Changes `units`, and converts each length so that it keeps its size.
void fb_settings_convert(FbSettings *settings, FbUnits units, FbRuler ruler);

// Words that turn the defaults into `settings`: the keys that were given.
char *fb_settings_format(const FbSettings *settings, FbRuler ruler);

// ---- Jobs (job.c)

typedef struct {
  const FbPicture *picture; // whole, in its own format, curve and space; NULL for none
  int x, y;                 // its corner, from the filtered layer's corner, by their canvas offsets
  bool same_image;          // so GIMP has converted it to the photo's precision and profile
  bool lined_up;            // in the same image, with the layer's bounds or the canvas's
  bool coverage;            // a channel or mask, which no profile has touched
} FbDepthInput;

typedef struct {
  const FbPicture *picture; // the filtered layer; holds at least fb_render_reads()
  bool lock_alpha;
  bool as_stored; // the host leaves a photo on its side, whatever its Exif orientation
  FbDepthInput depth;
  const char *photo_file; // that the image was opened from, which may hold its depth; or NULL
  const FbPicture *noise; // whole; the layer that `noise-layer` names

  // Both are gray coverage in the picture's coordinates, and 0 outside the area
  // that they hold.
  const FbPicture *selection; // NULL if there is none; see FbFilter.reads_selection
  const FbPicture *shape;     // of the card, under `source=below`; it may reach past the picture
  bool coverage;              // `picture` is a mask or channel, whose values are not light
} FbInputs;

// The scale of a render: the whole layer is drawn at `size`, which is never larger than the layer.
typedef struct {
  FbSize layer, size;
} FbView;

// Layer pixels across one pixel of the view.
static inline double fb_view_step_x(FbView view) {
  return (double)view.layer.width / view.size.width;
}

static inline double fb_view_step_y(FbView view) {
  return (double)view.layer.height / view.size.height;
}

static inline bool fb_view_is_scaled(FbView view) {
  return view.size.width != view.layer.width || view.size.height != view.layer.height;
}

// Layer pixels across one pixel of the view, for what is the same both ways.
static inline double fb_view_step(FbView view) {
  return sqrt(fb_view_step_x(view) * fb_view_step_y(view));
}

static inline FbRuler fb_ruler_of_layer(FbSize layer) {
  return (FbRuler){MAX(layer.width, layer.height), 1};
}

// In the layer's pixels, at any scale of the view.
static inline double fb_layer_pixels(FbLength length, FbView view) {
  return fb_length_in(length, FB_PIXELS, fb_ruler_of_layer(view.layer));
}

// All that a graph of stages is built from. The graph copies or references what it keeps.
typedef struct {
  const FbSettings *settings;
  const FbInputs *inputs;
  FbView view;
  FbMemo *memo;
  GCancellable *cancellable;
  bool unattended; // nobody sees a preview, so a guess at which end of depth is near is an error
} FbJob;

// A picture of the layer's size, at the scale of the job's view. `slot` names its place in the
// memo, which keeps a small view of a large picture.
FbStage *fb_source_stage(const FbJob *job, const FbPicture *picture, const char *slot,
                         FbAlphaForm form, GError **error);

FbStage *fb_selection_stage(const FbJob *job, GError **error);

// ---- Making FbInputs.shape from a card's alpha and mask (shape.c)

// All covered.
FbPicture *fb_shape_new(FbSize size, GError **error);

// By the last channel of `part`, as it is stored, over the area that it holds.
void fb_shape_multiply(FbPicture *shape, const FbPicture *part);

// Scales the highest value to 1, and cuts the area down to where it is not 0, which may be nowhere.
void fb_shape_finish(FbPicture *shape);

// The highest value in the last channel of what the picture holds.
float fb_highest_alpha(const FbPicture *picture);

// ---- Filters

typedef enum {
  FB_USES_NO_DEPTH,
  FB_USES_MAP,       // the stored values, with no distances in them
  FB_USES_DISTANCES, // z
  FB_USES_SCENE,     // points in space, and so the camera's field of view too
} FbDepthUse;

typedef struct {
  const char *name;  // for scripts: once released, it never changes
  const char *label; // to be translated
  const char *words;
  const char *group; // to be translated; the presets of a group follow one another
  bool pane;         // it is meant for what is below a card or text
} FbBuiltInPreset;

typedef struct FbDepth FbDepth; // see depth/depth.h

// A pixel of the layer.
typedef struct {
  int x, y;
} FbClick;

// Other code asks this what a filter can do, and never which filter it is.
struct FbFilter {
  const char *name; // as in plug-in-NAME
  // To be translated. The last is the name of its GEGL operation.
  const char *title, *blurb, *menu_label, *canvas_title;
  const char *menu;               // the submenu of Filters, such as "Blur"
  const FbKey *const *key_tables; // each ends with an empty key, and the list with NULL
  const FbBuiltInPreset *presets; // ends with an empty one
  bool has_sphere;                // see fb_sphere_init()

  // What it would make of depth, if it had any.
  FbDepthUse (*depth_use)(const FbSettings *settings);
  // Does the selection do more than limit what is written? NULL: never.
  bool (*reads_selection)(const FbSettings *settings);
  // Could it work on a layer that has no borders, if its lengths are in pixels? NULL: never.
  bool (*works_unbounded)(const FbSettings *settings);
  // See fb_settings_aim().
  bool (*aim)(FbSettings *settings, const FbDepth *depth, const FbClick *click, bool afresh,
              GError **error);
  // See fb_settings_check() and fb_render_reads().
  bool (*check)(const FbSettings *settings, FbSize layer, bool has_depth, GError **error);
  FbRect (*reads)(const FbSettings *settings, FbSize layer, FbRect rect);
  // The graph ends in straight alpha.
  FbStage *(*build)(const FbJob *job, GError **error);
};

static inline FbDepthUse fb_depth_use(const FbSettings *settings) {
  return settings->filter->depth_use(settings);
}

// Is there depth from anywhere, and will the filter read it? A map of radii must be given.
static inline bool fb_has_depth(const FbSettings *settings, bool has_drawable) {
  const FbDepthUse use = fb_depth_use(settings);
  return use != FB_USES_NO_DEPTH &&
         (has_drawable || settings->depth.file ||
          (use != FB_USES_MAP && settings->depth.origin != FB_DEPTH_GIVEN));
}

// Fits the filter to the whole of the main subject, or of the object under `click`, by giving
// values to its keys, and sets `aim` back to `point`. Unless `afresh`, the keys that the call names
// stay as they are. `depth` was prepared with these settings. Fails on sky, and then changes
// nothing.
static inline bool fb_settings_aim(FbSettings *settings, const FbDepth *depth, const FbClick *click,
                                   bool afresh, GError **error) {
  FbSettings aimed = *settings;
  fb_settings_reset(&aimed, fb_filter_find_key(aimed.filter, "aim"));
  if (!aimed.filter->aim(&aimed, depth, click, afresh, error))
    return false;
  *settings = aimed;
  return true;
}

static inline bool fb_reads_selection(const FbSettings *settings) {
  return settings->filter->reads_selection && settings->filter->reads_selection(settings);
}
