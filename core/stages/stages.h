// SPDX-License-Identifier: GPL-3.0-or-later
// A filter is a graph of stages, evaluated on demand, a tile at a time. A stage has any number of
// inputs and one to four channels, and knows neither its filter nor its host. A pixel's value never
// depends on the tile that it falls in.
//
// A function that makes a stage takes over the stages that it is given.
#pragma once

#include "core/pixels/pixels.h"

// ---- Tiles

// Interleaved floats. Four channels are working pixels (see pixels.h), and one is a plane, such as
// depth or a circle of confusion. Each row has room for 4 · FB_ROW_SLACK more floats, which a stage
// may overwrite.
typedef struct {
  FbRect rect;
  float *pixels;
  ptrdiff_t stride; // in floats; may be negative
  int channels;
} FbTile;

FbTile fb_tile_new(FbScratch *scratch, FbRect rect, int channels);
void fb_tile_clear(const FbTile *tile);

static inline float *fb_tile_at(const FbTile *tile, int x, int y) {
  return tile->pixels + (y - tile->rect.y) * tile->stride +
         (ptrdiff_t)tile->channels * (x - tile->rect.x);
}

static inline float *fb_tile_row(const FbTile *tile, int y) {
  return fb_tile_at(tile, tile->rect.x, y);
}

static inline size_t fb_tile_row_bytes(const FbTile *tile) {
  return sizeof(float) * (size_t)tile->channels * (size_t)tile->rect.width;
}

static inline FbTile fb_tile_part(const FbTile *tile, FbRect rect) {
  return (FbTile){rect, fb_tile_at(tile, rect.x, rect.y), tile->stride, tile->channels};
}

// ---- The graph (graph.c)

typedef struct FbStage FbStage;

// Any of these may be NULL, but for `fill` in a stage that is asked for pixels.
typedef struct {
  // Runs on many threads at once, and takes memory only from `scratch`.
  void (*fill)(const FbStage *stage, FbScratch *scratch, const FbTile *tile);
  // What it reads of one input to fill `rect`. By default, the same rectangle.
  FbRect (*needs)(const FbStage *stage, int input, FbRect rect);
  // Runs on one thread, before tiles within `rect` are filled. By default, it prepares what is
  // needed of each input in turn.
  bool (*prepare)(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error);
  // Frees what the stage holds besides its inputs.
  void (*clear)(FbStage *stage);
  // Is all of `rect` surely zero? It runs as `fill` does.
  bool (*is_blank)(const FbStage *stage, FbScratch *scratch, FbRect rect);
} FbStageClass;

// The first member of every stage. What is not given starts as the first input has it.
struct FbStage {
  const FbStageClass *class;
  FbStage **inputs; // owned
  int n_inputs;
  int channels;
  int references;
  // What the graph up to here works best in.
  FbSize tile_size;
  int band;  // the rows to prepare at a time, if more than a tile's
  int strip; // the most columns to prepare at a time; 0 for any number. See fb_stage_fit_budget()
};

// If an input is NULL, as it is after an error, this frees the others and returns NULL.
void *fb_stage_alloc(size_t size, const FbStageClass *class, FbStage *const inputs[], int n_inputs);
#define fb_stage_new(Type, class, ...)                                     \
  ((Type *)fb_stage_alloc(sizeof(Type), class, (FbStage *[]){__VA_ARGS__}, \
                          (int)(sizeof((FbStage *[]){__VA_ARGS__}) / sizeof(FbStage *))))
// A stage with no input, and four channels unless it says otherwise.
#define fb_stage_new_source(Type, class) ((Type *)fb_stage_alloc(sizeof(Type), class, NULL, 0))

// Returns the new input's number.
int fb_stage_add_input(FbStage *stage, FbStage *input);

// Both pass over NULL.
FbStage *fb_stage_ref(FbStage *stage);
void fb_stage_unref(FbStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbStage, fb_stage_unref)

FbRect fb_stage_needs(const FbStage *stage, int input, FbRect rect);
bool fb_stage_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error);
bool fb_stage_prepare_input(FbStage *stage, int input, FbRect rect, GCancellable *cancellable,
                            GError **error);
void fb_stage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile);
// Fills a new tile.
FbTile fb_stage_read(const FbStage *stage, FbScratch *scratch, FbRect rect);

typedef struct {
  FbRect rect;
  bool blank;
} FbSquares;

// Steps through `rect` in reading order, starting from zeros, in runs of squares that are all blank
// in `sparse` or all not. A run that has another to its right is a whole number of vectors wide. A
// stage of NULL is one blank run.
bool fb_stage_next_squares(const FbStage *sparse, FbScratch *scratch, FbRect rect, FbSquares *run);

// A point operation changes each pixel by itself. It is given one row, which lies at `row`.
typedef void (*FbPointFunc)(const void *params, FbRect row, float *values);
// Copies the `size` bytes of `params`.
FbStage *fb_point_stage(FbStage *input, FbPointFunc func, const void *params, size_t size);

// ---- From and to pictures (picture.c)

// The picture's own pixels, and zeros outside the area that it holds.
FbStage *fb_decode_stage(const FbPicture *picture, FbAlphaForm form);
// The same, with no curve applied.
FbStage *fb_decode_stored_stage(const FbPicture *picture, FbAlphaForm form);

// Fills `target->area` from a graph that ends in straight alpha, on all threads. The target may
// have any format in the picture's color space; a gray one takes red.
bool fb_encode(FbStage *graph, const FbPicture *target, GCancellable *cancellable, GError **error);

enum { FB_HOST_TILE = 128 }; // GIMP moves pixels in squares of this size, and pieces are multiples

// The size of the pieces in which a large area is best rendered: top to bottom, then left to right.
FbSize fb_encode_piece_size(const FbStage *graph);

// ---- Caches (cache.c)

// Works out `input` ahead, once, for a stage that reads each pixel many times. It holds the rows
// that were last prepared, and keeps those that the next rectangle down has in common with them.
FbStage *fb_cache_stage(FbStage *input);

// A pixel that `cache` has prepared, and the rest of its row, without a copy.
const float *fb_cache_at(const FbStage *cache, int x, int y);

// Reads from `cache` what that happens to hold, and works out the rest. It asks nothing of the
// cache, so nothing before that may need preparing.
FbStage *fb_lookaside_stage(FbStage *cache);

// fb_stage_read() for a caller that only reads the tile, which may then be a part of the cache.
FbTile fb_lookaside_read(const FbStage *stage, FbScratch *scratch, FbRect rect);

// The one memory budget. Sets `strip`, so that all the caches of a finished graph fit in it while a
// picture of `size` is rendered. Returns the bytes that they will take.
size_t fb_stage_fit_budget(FbStage *graph, FbSize size);

// ---- What is worked out in blocks, whenever a tile needs one (blocks.c)

// A g_atomic_rc_box, so a memo can keep it. It holds the latest `budget` bytes of `count` blocks.
typedef struct FbBlockStore FbBlockStore;

FbBlockStore *fb_block_store_new(int count, size_t budget);
void fb_block_store_unref(void *store);

// A grid of blocks, numbered in reading order. Any thread may use it.
typedef struct {
  FbBlockStore *store;
  int columns;
  // Returns a g_atomic_rc_box, or NULL for a block that holds nothing. That is never forgotten, and
  // nor are the `marks`, which start as 0 and may sum up a block that holds something.
  void *(*make)(const void *data, int number, FbScratch *scratch, uint64_t *marks);
  const void *data;
  int grid; // 0 is the one that the store was made for
} FbBlocks;

// Makes those of the blocks that no other thread is making. Threads that need the same blocks call
// this first, or they would all wait for one after the other.
void fb_blocks_share_out(const FbBlocks *blocks, FbRect which, bool only_marks);

// A new reference, or NULL.
void *fb_blocks_get(const FbBlocks *blocks, int x, int y, FbScratch *scratch);
uint64_t fb_blocks_marks(const FbBlocks *blocks, int x, int y, FbScratch *scratch);

// Works out `input` a block at a time, and keeps the blocks in `store`, which it may share with
// other such stages. Blocks in which `input` is blank take no memory, and nothing is kept
// of what lies outside `bounds`.
FbStage *fb_block_stage(FbStage *input, FbRect bounds, FbBlockStore *store);

// ---- Edge extension (edge.c)

typedef enum { FB_EDGE_MIRROR, FB_EDGE_EXTEND, FB_EDGE_WRAP, FB_EDGE_TRANSPARENT } FbEdge;

static inline bool fb_edge_is_periodic(FbEdge edge) {
  return edge == FB_EDGE_MIRROR || edge == FB_EDGE_WRAP;
}

// Extends `input` past `bounds`, as far as anything asks.
FbStage *fb_edge_stage(FbStage *input, FbRect bounds, FbEdge edge);

// The part of `bounds` that shows in `rect` of the extended picture.
FbRect fb_edge_reads(FbRect bounds, FbEdge edge, FbRect rect);

// The smallest distance d such that, from anywhere within `length` pixels, the pair of pixels at
// ±d has the same sum as the pair at ±`distance`.
int fb_edge_fold(FbEdge edge, int length, int distance);

// ---- Resampling (resample.c)

// A downsampling factor: the full-size pixels across one low-resolution pixel. It is 1 or more, and
// not always whole. Low-resolution pixel i runs from i · factor to (i + 1) · factor.
typedef struct {
  double x, y;
} FbFactor;

typedef enum {
  FB_BOX_FILTER,  // crisp, for showing
  FB_TENT_FILTER, // twice as wide, and lets far less fine pattern alias
} FbPrefilter;

// An axis whose factor is 1 passes unchanged.
FbStage *fb_downsample_stage(FbStage *input, FbFactor factor, FbPrefilter prefilter);
FbStage *fb_upsample_stage(FbStage *input, FbFactor factor);
// The same for pixels that are at hand. The caller releases the working memory that this takes.
void fb_upsample_tile(const FbTile *low_res, FbFactor factor, FbScratch *scratch,
                      const FbTile *tile);

// The low-resolution pixels that upsampling reads for `pixels`, and the pixels that read `low_res`.
FbRect fb_rect_to_low_res(FbRect pixels, FbFactor factor);
FbRect fb_rect_to_full_res(FbRect low_res, FbFactor factor);

enum { FB_SHARPEN_REACH = 2 }; // in low-resolution pixels

// Takes back the softness that downsampling with a tent and upsampling again add. Together they
// spread a point by a variance of 5/12, which a strength of 5/24 cancels in smooth areas. More
// suits sharp peaks.
FbStage *fb_sharpen_stage(FbStage *low_res, FbFactor factor, float strength);

// ---- Alpha and masks (blend.c)

FbStage *fb_premultiply_stage(FbStage *input);
FbStage *fb_unpremultiply_stage(FbStage *input);

// The magnitude of a plane, as opaque gray.
FbStage *fb_gray_stage(FbStage *plane);

typedef struct {
  float amount;    // of the mean in the result
  bool opaque;     // the layer has no alpha, so the mean's is only a weight
  bool lock_alpha; // the result has the sharp picture's alpha
} FbMix;

// Lays the premultiplied `mean` over the straight `sharp` picture, and gives straight alpha. Where
// the mean has no weight, the sharp picture's color stays.
FbStage *fb_mix_stage(FbStage *mean, FbStage *sharp, FbMix mix);

// Changes a row of pixels by the red values of another: see FbBlendKernels.
typedef void (*FbWeighRow)(float *rgba, const float *weights, int count);

// `weights` is gray: a selection, a shape, or the blur of one. `mask` may be NULL. Wherever it is
// full within `reach`, the weights are taken to be 1 and are not read.
FbStage *fb_weigh_stage(FbStage *input, FbStage *weights, FbWeighRow how, const FbPicture *mask,
                        FbSize reach);
void fb_weigh_tile(const FbTile *tile, const FbStage *weights, FbWeighRow how, FbScratch *scratch);

// Are the pixels of `rect` all the same, in every `step`th row? The mask must hold them.
bool fb_mask_is_level(const FbPicture *mask, FbRect rect, int step);
// Are they all 1? Not if `mask` is NULL.
bool fb_mask_is_full(const FbPicture *mask, FbRect rect);

// ---- Kernels. Counts are in pixels, unless they are named for floats.

// One result is the weighted sum of `count` neighbors, from `first` on.
typedef struct {
  int first, count;
  const float *weights;
} FbFootprint;

typedef struct {
  // Adds weighted rows to `sum`, which `fresh` says to clear first. It may fill all of the slack.
  void (*add_rows)(const float *rows, ptrdiff_t stride, const float *weights, int n_rows,
                   bool fresh, float *sum, int floats);
  // Takes `taps` weights of every footprint, whatever its own count.
  void (*downsample_row)(const float *row, int channels, const FbFootprint *footprints, int taps,
                         float *result, int count);
  // The same for pixels of four channels and a whole factor, where one footprint serves them all.
  void (*decimate_row)(const float *row, const FbFootprint *footprint, int factor, float *result,
                       int count);
  // Each result lies `fractions[i]` of the way from pixel `left[i]` to the next.
  void (*upsample_row)(const float *row, int channels, const int *left, const float *fractions,
                       float *result, int count);
  void (*lerp_rows)(const float *from, const float *to, float fraction, float *result, int floats);
  // `soft` has FB_SHARPEN_REACH around `tile`, along the axes that are asked for.
  void (*sharpen)(const FbTile *soft, bool across, bool down, float strength, const FbTile *tile);
} FbResampleKernels;

FB_DECLARE_KERNELS(FbResampleKernels, fb_resample_kernels)

typedef struct {
  // Makes opaque the pixels whose alpha misses 1 only by rounding.
  void (*round_to_opaque)(float *rgba, int count);
  // To straight alpha, which `opaque` sets to 1. Pixels without weight become all zeros, and the
  // result says whether there were any.
  bool (*unpremultiply)(float *rgba, int count, bool opaque);
  // Both rows have straight alpha; the result replaces `mean`.
  void (*mix)(const float *sharp, float amount, bool keep_alpha, float *mean, int count);
  FbWeighRow multiply, multiply_alpha;
  FbWeighRow divide; // gives zeros where there is no weight
  // Is every pixel opaque, and of a size that can be added up?
  bool (*is_solid)(const float *rgba, int count);
  void (*to_gray)(const float *values, float *rgba, int count);
} FbBlendKernels;

FB_DECLARE_KERNELS(FbBlendKernels, fb_blend_kernels)
