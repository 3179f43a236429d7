// SPDX-License-Identifier: GPL-3.0-or-later
// Line caches, and the memory budget that bounds them. A cache is a ring buffer of rows that slides
// down the picture, so its size is its width times the reach of what reads it. Where all the caches
// of a graph would be over budget, the picture is rendered in upright strips.
#include "core/stages/stages.h"

// A plug-in may take 150 MB beside its layers. The rest of that is for the threads' tiles, the
// pieces on their way to the host, and the libraries.
static const size_t cache_budget = 90000000;

typedef struct {
  FbStage stage;
  FbRect held;
  float *ring; // row y is at y modulo `capacity`
  int capacity;
  size_t bytes;
  FbRect demand; // while the budget is worked out: all that one piece of the picture asks for
  int reserved;  // the most rows that any piece asks for, if that is known
} Cache;

static size_t cache_row_bytes(const Cache *self, int width) {
  return sizeof(float) * (size_t)self->stage.channels * (size_t)width;
}

static float *ring_at(const Cache *self, int x, int y) {
  const size_t row = (size_t)fb_modulo(y, self->capacity);
  return self->ring + (size_t)self->stage.channels *
                          (row * (size_t)self->held.width + (size_t)(x - self->held.x));
}

const float *fb_cache_at(const FbStage *cache, int x, int y) {
  const Cache *self = (const Cache *)cache;
  g_assert(fb_rect_contains(self->held, (FbRect){x, y, 1, 1}));
  return ring_at(self, x, y);
}

static void cache_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Cache *self = (const Cache *)stage;
  const FbRect rect = tile->rect;
  g_assert(fb_rect_contains(self->held, rect));
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    memcpy(fb_tile_row(tile, y), ring_at(self, rect.x, y), fb_tile_row_bytes(tile));
}

static void cache_tile(FbRect rect, FbScratch *scratch, void *data) {
  const Cache *self = data;
  const FbTile tile = fb_stage_read(self->stage.inputs[0], scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    memcpy(ring_at(self, rect.x, y), fb_tile_row(&tile, y), fb_tile_row_bytes(&tile));
}

static bool cache_can_slide(const Cache *self, FbRect rect) {
  const FbRect held = self->held;
  return rect.x >= held.x && fb_rect_right(rect) <= fb_rect_right(held) && rect.y >= held.y &&
         rect.y <= fb_rect_bottom(held) && rect.height <= self->capacity;
}

static bool cache_restart(Cache *self, FbRect rect, GError **error) {
  // At the top of a picture fewer rows are asked for than will be further down.
  const int rows = rect.height <= self->reserved ? self->reserved : rect.height * 4 / 3 + 4;
  const size_t bytes = (size_t)rows * cache_row_bytes(self, rect.width);
  self->held = (FbRect){rect.x, rect.y, rect.width, 0};
  if (bytes > self->bytes) {
    fb_free(self->ring);
    self->ring = fb_alloc(bytes, error);
    self->bytes = self->ring ? bytes : 0;
  }
  self->capacity = self->ring ? rows : 0;
  return self->ring != NULL;
}

static bool cache_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  Cache *self = (Cache *)stage;
  if (fb_rect_contains(self->held, rect))
    return true;
  if (!cache_can_slide(self, rect) && !cache_restart(self, rect, error))
    return false;
  const FbRect held = self->held;
  const int bottom = fb_rect_bottom(rect), top = MAX(held.y, bottom - self->capacity);
  const FbRect missing = {held.x, fb_rect_bottom(held), held.width, bottom - fb_rect_bottom(held)};
  const FbSize tile = fb_parallel_balance(missing, stage->inputs[0]->tile_size);
  const bool done = fb_stage_prepare(stage->inputs[0], missing, cancellable, error) &&
                    fb_parallel_tiles(missing, tile, cache_tile, self, cancellable, error);
  self->held = (FbRect){held.x, top, held.width, done ? bottom - top : 0};
  return done;
}

static void cache_clear(FbStage *stage) {
  fb_free(((Cache *)stage)->ring);
}

static const FbStageClass cache_class = {
    .fill = cache_fill, .prepare = cache_prepare, .clear = cache_clear};

FbStage *fb_cache_stage(FbStage *input) {
  return (FbStage *)fb_stage_new(Cache, &cache_class, input);
}

// ---- Looking aside

static void lookaside_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbStage *cache = stage->inputs[0];
  const bool held = fb_rect_contains(((const Cache *)cache)->held, tile->rect);
  fb_stage_fill(held ? cache : cache->inputs[0], scratch, tile);
}

static FbRect lookaside_needs(const FbStage *stage, int input, FbRect rect) {
  return (FbRect){0};
}

static const FbStageClass lookaside_class = {.fill = lookaside_fill, .needs = lookaside_needs};

FbStage *fb_lookaside_stage(FbStage *cache) {
  return fb_stage_new(FbStage, &lookaside_class, cache);
}

FbTile fb_lookaside_read(const FbStage *stage, FbScratch *scratch, FbRect rect) {
  const Cache *cache = stage->class == &lookaside_class ? (const Cache *)stage->inputs[0] : NULL;
  if (!cache || !fb_rect_contains(cache->held, rect) ||
      fb_modulo(rect.y, cache->capacity) + rect.height > cache->capacity)
    return fb_stage_read(stage, scratch, rect);
  return (FbTile){rect, ring_at(cache, rect.x, rect.y),
                  (ptrdiff_t)stage->channels * cache->held.width, stage->channels};
}

// ---- The budget

// Passes `rect` up the graph, as preparing would, and lists the caches that it reaches.
// NOLINTNEXTLINE(misc-no-recursion): a graph is a few dozen stages deep at most
static void collect_demands(FbStage *stage, FbRect rect, GPtrArray *caches) {
  if (fb_rect_is_empty(rect))
    return;
  if (stage->class == &cache_class) {
    Cache *cache = (Cache *)stage;
    if (fb_rect_is_empty(cache->demand))
      g_ptr_array_add(caches, cache);
    cache->demand = fb_rect_union(cache->demand, rect);
  }
  for (int i = 0; i < stage->n_inputs; i++)
    collect_demands(stage->inputs[i], fb_stage_needs(stage, i, rect), caches);
}

// A piece asks for the most either in the middle of the picture or, where the edge wraps, in a
// corner.
static size_t reserve_caches(FbStage *graph, FbSize size, int strip) {
  const int rounding = 4; // rows, by which the pieces' low-resolution rectangles can differ
  const FbSize piece = {MIN(strip, size.width),
                        MIN(fb_encode_piece_size(graph).height, size.height)};
  size_t most = 0;
  for (int half = 0; half < 2; half++) {
    const FbRect rect = {half * (size.width - piece.width) / 2,
                         half * (size.height - piece.height) / 2, piece.width, piece.height};
    g_autoptr(GPtrArray) caches = g_ptr_array_new();
    collect_demands(graph, rect, caches);
    size_t bytes = 0;
    for (unsigned i = 0; i < caches->len; i++) {
      Cache *cache = caches->pdata[i];
      cache->reserved = MAX(cache->reserved, cache->demand.height + rounding);
      bytes += (size_t)cache->reserved * cache_row_bytes(cache, cache->demand.width);
      cache->demand = (FbRect){0};
    }
    most = MAX(most, bytes);
  }
  return most;
}

size_t fb_stage_fit_budget(FbStage *graph, FbSize size) {
  int strip = MIN(fb_encode_piece_size(graph).width, fb_round_up(size.width, FB_HOST_TILE));
  const size_t whole = reserve_caches(graph, size, strip);
  if (whole <= cache_budget)
    return whole;
  // Each strip works out its margins again, and they take the same memory however narrow it is. So
  // where they alone are over budget, narrowing stops once it would save less than a fifth.
  const size_t allowed = MAX(cache_budget, reserve_caches(graph, size, 2 * FB_HOST_TILE) / 4 * 5);
  if (whole <= allowed)
    return whole;
  while (strip > 2 * FB_HOST_TILE && reserve_caches(graph, size, strip) > allowed)
    strip -= FB_HOST_TILE;
  const int count = (size.width - 1) / strip + 1;
  graph->strip = fb_round_up((size.width - 1) / count + 1, FB_HOST_TILE);
  return reserve_caches(graph, size, graph->strip);
}
