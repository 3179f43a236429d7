// SPDX-License-Identifier: GPL-3.0-or-later
// What the steps of the depth pipeline have in common, in the order that a map goes through them.
#pragma once

#include "core/depth/depth.h"

// ---- Color scales (color-scales.c, color-map.c)

typedef struct {
  const char *name;
  // 256 colors, from the cold or dark end to the warm or bright one. Each is RRGGBB, rounded down,
  // and a digit whose three bits say which channels round up: programs do either.
  const char *colors;
} FbColorScale;

// Ends with an empty scale.
extern const FbColorScale fb_color_scales[];

// Turns the colors of a color-mapped depth picture back into their places, 0 to 255, on the scale.

typedef struct FbColorMap FbColorMap;

// Finds the scale that `count` RGB triples come from. `*found` is NULL if they are gray, and false
// is returned if they are neither. The colors are as `format`, 8-bit RGB, stores them.
bool fb_color_map_recognize(const uint8_t *rgb, int count, const FbFormat *format,
                            FbColorMap **found);
void fb_color_map_free(FbColorMap *map);

const char *fb_color_map_name(const FbColorMap *map);

// Colors are `step` bytes apart. One far from the scale, as JPEG leaves along edges, gives NaN.
// Any thread may call this.
void fb_color_map_decode(FbColorMap *map, const uint8_t *rgb, int step, int count, float *values);

// ---- The numbers in a depth picture, as its file stored them (map.c)

typedef struct {
  const FbPicture *picture;
  FbRect area;        // the part of the picture that is the map; positions count from its corner
  float white;        // the type's maximum, or 1 for floats
  float step;         // between two levels, if the map has only 8 bits' worth; else 0
  FbColorMap *colors; // NULL for a gray map
  const FbFormat *color_format; // 8-bit RGB, in which colors are compared
  bool to_srgb;                 // undoes GIMP's conversion to the photo's curve
  float *byte_values;           // the same as a table, for 8 bits
  bool from_srgb;               // undoes a display curve that the file itself has
  float *linear_values;         // the same as a table, for 8 and 16 bits
} FbDepthMap;

// The map's values on an even grid, for analysis.
typedef struct {
  FbSize size;
  float *values;
} FbDepthSample;

enum { FB_DEPTH_SAMPLE_SIDE = 192 };

static inline FbSize fb_depth_map_size(const FbDepthMap *map) {
  return (FbSize){map->area.width, map->area.height};
}

static inline bool fb_depth_map_is_float(const FbDepthMap *map) {
  return map->white == 1;
}

// `converted` says that GIMP has converted the picture's colors to the space that it now has.
FbDepthMap fb_depth_map_of_picture(const FbPicture *picture, bool converted);

// For a map that owns its picture and its tables.
void fb_depth_map_clear(FbDepthMap *map);

// From now on, the map gives its values with sRGB's curve taken off, on the same scale.
void fb_depth_map_undo_srgb(FbDepthMap *map);

// Replaces the sample, which starts as zeros.
void fb_depth_take_sample(const FbDepthMap *map, FbDepthSample *sample);

// One pixel of the picture, in `color_format`. False if it is transparent.
bool fb_depth_map_color(const FbDepthMap *map, int x, int y, uint8_t rgb[3]);

float fb_srgb_of_linear(float light);

// Transparent pixels give NaN. `values` has FB_ROW_SLACK.
void fb_depth_map_row(const FbDepthMap *map, int x, int y, int count, float *values);
void fb_depth_map_pick(const FbDepthMap *map, const int *columns, int y, int count, float *values);
// As fb_depth_map_row(), but gives the picture's own memory where that holds the very values.
const float *fb_depth_map_peek(const FbDepthMap *map, int x, int y, int count, float *buffer);

// `size`, scaled down if need be so that neither side is longer than `side`.
static inline FbSize fb_size_within(FbSize size, int side) {
  const double scale = MIN(1, (double)side / MAX(size.width, size.height));
  return (FbSize){MAX(1, (int)(size.width * scale + 0.5)),
                  MAX(1, (int)(size.height * scale + 0.5))};
}

// ---- Whether a map lines up with its picture (alignment.c)

// A picture's edges, and a map's outlines, both at a small size. They are g_atomic_rc_box blocks.
typedef struct FbEdgeField FbEdgeField;
typedef struct FbOutlines FbOutlines;

// Do the two have one shape, but for rounding?
bool fb_shapes_match(FbSize a, FbSize b);

// Waits for rows that are still being loaded.
FbEdgeField *fb_edge_field_new(const FbPicture *picture);
FbOutlines *fb_outlines_new(const FbDepthMap *map);

// With the map at `place` on the picture: about 0 by chance, and 0.4 or more if they belong
// together.
float fb_alignment_score(const FbOutlines *outlines, const FbEdgeField *edges, FbRect place);

typedef enum {
  FB_ALIGNMENT_UNKNOWN, // one of the two has too few edges to tell
  FB_ALIGNMENT_GOOD,
  FB_ALIGNMENT_WEAK, // no better elsewhere, but poor
  // From here on it is surely wrong.
  FB_ALIGNMENT_MIRRORED,
  FB_ALIGNMENT_UPSIDE_DOWN,
  FB_ALIGNMENT_TURNED,
  FB_ALIGNMENT_SHIFTED,
  FB_ALIGNMENT_SCALED,
  FB_ALIGNMENT_UNRELATED,
} FbAlignment;

// Is no other placement clearly better, not even a slightly cropped or shifted one? That can be
// asked of a map that is known to come from this very picture.
bool fb_alignment_is_best(const FbOutlines *outlines, const FbEdgeField *edges, FbRect place);

FbAlignment fb_alignment_judge(const FbOutlines *outlines, const FbEdgeField *edges, FbRect place);

// ---- The source: a picture made out (source.c, layout.c, import.c)

// What a map has lost by being stored in whole numbers.
typedef enum {
  FB_LOSS_NONE,
  FB_LOSS_CLIPPED,  // all beyond a meter or so is white
  FB_LOSS_TERRACED, // 16-bit millimeters are left with the darkest few of 256 levels
} FbDepthLoss;

typedef struct {
  unsigned serial; // tells sources apart in memo keys
  FbDepthMap map;
  FbDepthSample sample;
  bool cut_out; // of a pair or a figure
  FbDepthLoss loss;
  FbOutlines *outlines;
  FbEdgeField *edges; // of the layer's picture
  // A map from a phone or a model holds 1/z, whatever its values look like.
  FbDepthOrigin origin;
  bool is_reciprocal;
  double fov; // 0 if it is not known
} FbDepthSource;

// From the depth file, or else the depth drawable, or else the photo, by way of the memo.
FbDepthSource *fb_depth_source_get(const FbJob *job, GError **error);
// The same from 1/z, as phones and models give it. `levels` is the number that it was stored with,
// or 0.
FbDepthSource *fb_depth_source_of_reciprocal(const FbPicture *map, int levels, FbEdgeField *edges);
void fb_depth_source_unref(void *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbDepthSource, fb_depth_source_unref)

// The picture that fb_depth_source_get() reads, as it is. A new reference.
FbPicture *fb_depth_picture(const FbJob *job, GError **error);

// Narrows the map to its own part of a figure or a pair, and finds its color scale. `layer` is what
// the map is to be stretched over, and `edges` are those of its picture; without them, only a pair
// with a plain gap is cut. False if no part is gray or on a scale.
bool fb_depth_find_layout(FbDepthMap *map, FbSize layer, const FbEdgeField *edges);

// Makes a gray map give its file's values again. False if it already does.
bool fb_depth_undo_import(FbDepthMap *map, const FbDepthSample *sample);

// Are the values on a scale of `levels` equal steps up to `white`, too many for it to be chance?
bool fb_depth_sample_has_levels(const FbDepthSample *sample, float white, int levels);

FbDepthLoss fb_depth_find_loss(const FbDepthSource *source);

// Simulators spread 24 bits of depth over red, green and blue. This gives the channel that has the
// lowest byte, which is 0 or 2, or −1 if the picture is not of that kind.
int fb_depth_find_packing(const FbPicture *picture);

// As floats from 0 to 1000, which in CARLA are meters.
FbPicture *fb_depth_unpack(const FbPicture *packed, int low_byte, GError **error);

// ---- The photo's own depth (photo.c, calibrate.c)

// Turns a model's relative inverse depth, a whole "Y float" picture of any scale and shift, into a
// new one of the same size that holds 1/z, for `depth-type=reciprocal`. The nearest surface is at
// about z = 1, and sky is exactly 0. `layer` is the whole picture that the model saw, at any size.
FbPicture *fb_depth_calibrate(const FbPicture *raw, const FbPicture *layer, GError **error);

// The map inside FbInputs.photo_file or the model's estimate, as `depth-source` asks.
FbDepthSource *fb_depth_source_of_photo(const FbJob *job, GError **error);

// If the model is installed: from −1 to 1, how well the map's values, stretched over the layer,
// agree with its estimate of nearness. Otherwise 0.
float fb_depth_agreement(const FbJob *job, const FbDepthSource *source);

// ---- What stored values stand for (field.c)

// What renderers write for the background: Blender 1e10, or as much as a half float holds.
#define FB_BEYOND_ANY_SCENE 1e9F
#define FB_LARGEST_HALF 65504.0F

// Once classified, a hole is NaN and a renderer's background is this, which sums can still hold.
#define FB_DEPTH_BACKGROUND 1e30F

typedef struct {
  float lowest, highest; // anything outside is a hole
  float background_from; // this and above is background
  float background_also; // and so is exactly this; NAN for none
  float sky_up_to;       // sky too, but keeps its value, as the far end of a disparity
} FbDepthRule;

typedef struct {
  float low, high; // of the surfaces; low > high if there are none
  bool holes, sky;
} FbDepthRange;

#define FB_NO_DEPTH_RANGE ((FbDepthRange){INFINITY, -INFINITY})

static inline FbDepthRange fb_depth_range_union(FbDepthRange a, FbDepthRange b) {
  return (FbDepthRange){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high,
                        a.holes || b.holes, a.sky || b.sky};
}

// z is `numerator` ÷ y, or y if that is 0, where y = clamp((v − origin) · gain, …) + offset.
typedef struct {
  float origin, gain, least, most, offset;
  float numerator;
  float sky_up_to;
} FbDepthFormula;

typedef struct {
  FbDepthType type; // never auto
  bool invert;
  bool guessed;
  bool zero_is_hole;
  bool zero_is_sky;
  float background; // a far plane that the renderer filled in; 0 for none
  bool z_buffer;    // crowded against 1, so that its far plane must be very far
} FbDepthReading;

// The type whose formula applies: inverting makes distance and reciprocal change places.
FbDepthType fb_depth_reading_type(const FbDepthReading *reading);

static inline bool fb_depth_type_is_absolute(FbDepthType type) {
  return type == FB_DEPTH_DISTANCE || type == FB_DEPTH_RECIPROCAL;
}

FbDepthRule fb_depth_reading_rule(const FbDepthReading *reading, const FbDepthMap *map);

// `range` is that of the whole map.
bool fb_depth_reading_formula(const FbDepthReading *reading, const FbDepthSettings *settings,
                              const FbDepthMap *map, FbDepthRange range, FbDepthFormula *formula,
                              GError **error);

// ---- Which reading a map needs (auto.c; auto.h has its parts)

// Fails if the map looks like a photograph.
// `hint` is evidence from elsewhere, which is positive if high values are near.
bool fb_depth_choose_reading(const FbDepthSource *source, float hint, FbDepthReading *reading,
                             GError **error);

// ---- The field: values with the sky marked and the holes filled (field.c, holes.c)

// A min/max grid: the range of values in each square of a map, so that what lies in an area is
// known unread.
typedef struct {
  FbDepthRange *squares;
  FbSize count;
  int shift; // a square is 2^`shift` pixels across
} FbMinMaxGrid;

// Positions in the grid count from the corner of `area`.
bool fb_min_max_grid_init(FbMinMaxGrid *grid, const FbDepthMap *map, const FbDepthRule *rule,
                          FbRect area, GCancellable *cancellable, GError **error);
void fb_min_max_grid_clear(FbMinMaxGrid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbMinMaxGrid, fb_min_max_grid_clear)

// Of all the squares that `rect` touches. It lies within the grid's area.
FbDepthRange fb_min_max_grid_range(const FbMinMaxGrid *grid, FbRect rect);

// The smallest shift, from `least` up, that cuts `rect` into at most `most` squares.
int fb_shift_for_squares(FbRect rect, int least, int most);

// The pixels of those squares, as far as they are within `size`.
static inline FbRect fb_pixels_of_squares(FbRect squares, int shift, FbSize size) {
  return fb_rect_intersect((FbRect){squares.x << shift, squares.y << shift, squares.width << shift,
                                    squares.height << shift},
                           fb_rect_of_size(size));
}

typedef struct {
  FbDepthMap map; // borrowed
  FbDepthRule rule;
  FbDepthRange range;
  FbMinMaxGrid grid; // which counts what holes become
  // What a hole becomes, for each square of 2^`patch_shift` pixels. NULL if there are no holes.
  float *patches;
  int patch_shift;
  FbSize patch_count;
} FbDepthField;

// Fails if the map has no surface at all.
bool fb_depth_field_init(FbDepthField *field, const FbDepthMap *map, const FbDepthReading *reading,
                         GCancellable *cancellable, GError **error);
void fb_depth_field_clear(FbDepthField *field);

// The exact range of `area`, leaving out holes. Reads only `map` and `rule`.
bool fb_depth_field_measure(const FbDepthField *field, FbRect area, FbDepthRange *range,
                            GCancellable *cancellable, GError **error);

// The row may reach past the map, whose border then repeats. `values` has FB_ROW_SLACK.
void fb_depth_field_row(const FbDepthField *field, int x, int y, int count, float *values);
// These must lie within the map.
void fb_depth_field_pick(const FbDepthField *field, const int *columns, int y, int count,
                         float *values);

// Gives the field its patches, and counts them in its grid. Each has the value of a pixel close by,
// never a blend.
bool fb_depth_patch_holes(FbDepthField *field, FbDepthType type, GCancellable *cancellable,
                          GError **error);

// Lets each cell whose `cost` is infinite take the value that reaches it most cheaply. A value
// pays its cell's `toll` for each step, or 1 without tolls. Values and tolls may both be NULL.
void fb_chamfer_flood(FbSize size, float *cost, float *values, float *toll);

// Memory gives several rows at once faster than one after another.
enum { FB_ROWS_AT_ONCE = 4 };

// A range in the making, with one of each for every lane of a vector.
typedef struct {
  float low[8], high[8];
  int32_t marks[8];
} FbDepthLanes;

// Rows have FB_ROW_SLACK, which may be overwritten.
typedef struct {
  // The first channel of 8 or 16-bit pixels, or NaN where they are transparent.
  void (*read_whole)(const FbFormat *format, const uint8_t *native, float *values, int count);
  // From 0 to 1, to whole numbers up to `white`.
  void (*to_whole)(float *values, int count, float white);
  void (*drop_transparent)(float *values, const float *alpha, int count);
  // In place: (value − origin) · gain from 0 to 1, times the alpha if there is any. NaN becomes 0.
  void (*normalize)(float origin, float gain, const float *alpha, float *values, int count);
  // Marks holes and background. True if there may be a hole.
  bool (*classify)(const FbDepthRule *rule, float *values, int count);
  // Takes each `side` columns of unclassified values into a range of their own. `first` starts
  // afresh.
  void (*widen_lanes)(const FbDepthRule *rule, const float *const rows[FB_ROWS_AT_ONCE], int count,
                      int side, bool first, FbDepthLanes *lanes);
  void (*join_lanes)(const FbDepthLanes *lanes, int count, FbDepthRange *ranges);
  void (*to_z)(const FbDepthFormula *formula, float *values, int count);
  // From distance along the ray. The rays' slopes are `across`, and `down` for the whole row.
  void (*to_planar)(float *z, const float *across, float down, int count);
  // Adds up to `rise` to the sums, as the values go from `start` to `width` more. NaN carries over.
  void (*add_ramp)(const float *values, float start, float width, float rise, float *sums,
                   int count);
  FbPointFunc to_nearness; // from z, given the nearest and the farthest as two floats
  // Linear light becomes roughly what the eye sees.
  void (*to_lightness)(float *samples, int count);
} FbDepthKernels;

FB_DECLARE_KERNELS(FbDepthKernels, fb_depth_kernels)

// ---- Joint bilateral upsampling (upsample.c)

typedef struct FbUpsampler FbUpsampler;

// Borrows `field`, and references `guide`, which is whole.
FbUpsampler *fb_upsampler_new(const FbDepthField *field, FbDepthType type, const FbPicture *guide);
void fb_upsampler_free(FbUpsampler *upsampler);

// The layer's pixels at each of `columns` in each of `rows`. Both lists ascend.
typedef struct {
  const int *columns, *rows;
  FbSize count;
  const uint64_t *wanted; // NULL, or as for fb_depth_read_some()
} FbLattice;

// Rows of `values` have FB_ROW_SLACK. Any thread may call this.
void fb_upsampler_read(const FbUpsampler *upsampler, FbScratch *scratch, const FbLattice *pixels,
                       float *values, ptrdiff_t stride);

// A range that has all the values that come of these texels, and maybe more.
FbDepthRange fb_upsampler_bounds(const FbUpsampler *upsampler, FbRect texels);

// ---- The surface: a field laid over the layer (surface.c)

// `place` gets the map's bounds, in the layer's pixels.
bool fb_depth_fit(FbDepthFit fit, const FbDepthInput *input, FbSize map, FbSize layer,
                  FbRect *place, GError **error);

// It does not depend on the keys that turn values into z.
typedef struct {
  unsigned serial; // tells surfaces apart in memo keys
  FbDepthSource *source;
  FbDepthField field;
  FbDepthType type;
  _Atomic float edge_width; // 0 until fb_depth_edge_width() is first called
  FbRect place;             // the map's bounds, in the layer's pixels
  FbAlignment alignment;    // of the map there
  FbDepthRange shown;       // of the part that is on the layer
  FbUpsampler *upsampler;   // NULL unless the map is smaller than its place
} FbDepthSurface;

// By way of the memo.
FbDepthSurface *fb_depth_surface_get(const FbJob *job, FbDepthSource *source,
                                     const FbDepthReading *reading, GError **error);
void fb_depth_surface_unref(void *surface);

// As fb_upsampler_read(), for a map of any size and pixels of `view`.
void fb_depth_surface_read(const FbDepthSurface *surface, FbScratch *scratch, FbView view,
                           const FbLattice *pixels, float *values, ptrdiff_t stride);

// A range that has all the values at these pixels of the layer, and maybe more.
FbDepthRange fb_depth_surface_bounds(const FbDepthSurface *surface, FbRect pixels);

// ---- Texels (texels.c)

// How many of the layer's pixels the map takes to get from one surface to the next. That is one of
// its own for a renderer's, or if it has no edges.
float fb_depth_edge_width(FbDepthSurface *surface);

// ---- Two classes of values (subject.c)

// Otsu's threshold: the one that leaves the most variance between the values below it and the rest.
typedef struct {
  float threshold;
  float below, above; // the two classes' means. All three are equal if the values are
} FbOtsuSplit;

FbOtsuSplit fb_otsu_split(const float *values, int count);

// ---- The user's corrections (strokes.c)

// A g_atomic_rc_box.
typedef struct {
  const char *strokes; // interned
  FbSize size;         // fb_depth_texels()
  FbRect changed;      // around the texels that were
  float z[];           // for each texel; 0 where the map holds
} FbCorrections;

// By way of the memo. `depth` has none yet.
FbCorrections *fb_corrections_get(const FbJob *job, const FbDepth *depth, GError **error);

// As fb_depth_surface_read(), over the z that is there.
void fb_corrections_apply(const FbCorrections *self, FbSize layer, const FbLattice *pixels,
                          float *z, ptrdiff_t stride);
FbDepthBounds fb_corrections_widen(const FbCorrections *self, FbSize layer, FbRect pixels,
                                   FbDepthBounds bounds);

// ---- The result (depth.c, read.c)

struct FbDepth {
  FbDepthInfo info;
  FbDepthReading reading;
  double far; // auto moves the default out for a Z buffer
  FbDepthSurface *surface;
  FbSize layer;
  FbDepthFormula formula;
  double focal_length;        // 0 unless the map is radial
  FbCorrections *corrections; // NULL without strokes
};

// The z of a range of values, before any correction for a radial map.
FbDepthBounds fb_depth_bounds_of_values(const FbDepth *depth, FbDepthRange range);
