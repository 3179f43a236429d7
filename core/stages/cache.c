// SPDX-License-Identifier: GPL-3.0-or-later
// Line caches, and the memory budget that bounds them. A cache is a ring buffer of rows that slides
// down the picture, so its size is its width times the reach of what reads it. Where all the caches
// of a graph would be over budget, the picture is rendered in upright strips.
#include "core/stages/stages.h"

#include <stdatomic.h>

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
  const FbStage *input = self->stage.inputs[0];
  if (input->class->wanted)
    rect = input->class->wanted(input, rect);
  if (fb_rect_is_empty(rect))
    return;
  const FbTile tile = fb_stage_read(input, scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    memcpy(ring_at(self, rect.x, y), fb_tile_row(&tile, y), fb_tile_row_bytes(&tile));
}

static bool cache_can_slide(const Cache *self, FbRect rect) {
  const FbRect held = self->held;
  // What is wanted is known only for the columns that are being prepared.
  if (self->stage.inputs[0]->class->wanted && rect.width != held.width)
    return false;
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

FbStage *fb_lookaside_stage(FbStage *cache) {
  static const FbStageClass class = {.fill = lookaside_fill, .needs = lookaside_needs};
  return fb_stage_new(FbStage, &class, cache);
}

// ---- Blocks

struct FbBlockCache {
  _Atomic(bool) *empty; // for each block
  GMutex mutex;         // guards the rest
  void **blocks;
  int count;
  int *ring; // the numbers of those that are kept
  int most;
  int64_t kept; // so far
};

FbBlockCache *fb_block_cache_new(int count, int most) {
  FbBlockCache *self = g_atomic_rc_box_new(FbBlockCache);
  *self = (FbBlockCache){g_malloc0_n((size_t)count, sizeof *self->empty),
                         .blocks = g_new0(void *, count), count, g_new(int, most), most};
  g_mutex_init(&self->mutex);
  return self;
}

static void block_cache_clear(void *data) {
  FbBlockCache *cache = data;
  for (int i = 0; i < MIN(cache->kept, cache->most); i++)
    g_atomic_rc_box_release(cache->blocks[cache->ring[i]]);
  g_mutex_clear(&cache->mutex);
  g_free((void *)cache->empty);
  g_free(cache->blocks);
  g_free(cache->ring);
}

void fb_block_cache_unref(void *cache) {
  g_atomic_rc_box_release_full(cache, block_cache_clear);
}

// No lock is held while a block is made, since that may be abandoned for want of memory. Now and
// then, two threads make the same one.
void *fb_block_cache_get(FbBlockCache *cache, int number, FbBlockFunc make, const void *data,
                         FbScratch *scratch) {
  if (atomic_load_explicit(&cache->empty[number], memory_order_relaxed))
    return NULL;
  g_mutex_lock(&cache->mutex);
  void *block = cache->blocks[number] ? g_atomic_rc_box_acquire(cache->blocks[number]) : NULL;
  g_mutex_unlock(&cache->mutex);
  if (block)
    return block;

  const unsigned mark = fb_scratch_mark(scratch);
  block = make(data, number, scratch);
  fb_scratch_release(scratch, mark);
  if (!block) {
    atomic_store_explicit(&cache->empty[number], true, memory_order_relaxed);
    return NULL;
  }
  g_mutex_lock(&cache->mutex);
  if (!cache->blocks[number]) {
    int *oldest = &cache->ring[cache->kept % cache->most];
    if (cache->kept++ >= cache->most)
      g_clear_pointer(&cache->blocks[*oldest], g_atomic_rc_box_release);
    cache->blocks[number] = g_atomic_rc_box_acquire(block);
    *oldest = number;
  }
  g_mutex_unlock(&cache->mutex);
  return block;
}

// ---- A stage in blocks

enum { BLOCK_ROWS = 32 };

typedef struct {
  FbStage stage;
  FbBlockCache *cache;
  FbRect bounds; // a whole number of blocks
  int block_width;
  int first; // its first block's number in the cache
} BlockStage;

static FbRect block_stage_needs(const FbStage *stage, int input, FbRect rect) {
  const BlockStage *self = (const BlockStage *)stage;
  const int x = rect.x - fb_modulo(rect.x - self->bounds.x, self->block_width);
  const int y = rect.y - fb_modulo(rect.y - self->bounds.y, BLOCK_ROWS);
  return (FbRect){x, y, fb_round_up(fb_rect_right(rect) - x, self->block_width),
                  fb_round_up(fb_rect_bottom(rect) - y, BLOCK_ROWS)};
}

static void *make_stage_block(const void *data, int number, FbScratch *scratch) {
  const BlockStage *self = data;
  const FbStage *input = self->stage.inputs[0];
  const int index = number - self->first, columns = self->bounds.width / self->block_width;
  const FbRect rect = {self->bounds.x + index % columns * self->block_width,
                       self->bounds.y + index / columns * BLOCK_ROWS, self->block_width,
                       BLOCK_ROWS};
  if (input->class->is_blank && input->class->is_blank(input, scratch, rect))
    return NULL;
  const FbTile tile = fb_stage_read(input, scratch, rect);
  char *block = g_atomic_rc_box_alloc(FB_STAGE_BLOCK_BYTES);
  for (int i = 0; i < BLOCK_ROWS; i++)
    memcpy(block + i * fb_tile_row_bytes(&tile), fb_tile_row(&tile, rect.y + i),
           fb_tile_row_bytes(&tile));
  return block;
}

static void block_stage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const BlockStage *self = (const BlockStage *)stage;
  const FbRect bounds = self->bounds, whole = block_stage_needs(stage, 0, tile->rect);
  const int width = self->block_width;
  if (!fb_rect_contains(bounds, tile->rect)) {
    fb_stage_fill(stage->inputs[0], scratch, tile);
    return;
  }
  for (int y = whole.y; y < fb_rect_bottom(whole); y += BLOCK_ROWS)
    for (int x = whole.x; x < fb_rect_right(whole); x += width) {
      const int index =
          (y - bounds.y) / BLOCK_ROWS * (bounds.width / width) + (x - bounds.x) / width;
      const FbTile block = {
          {x, y, width, BLOCK_ROWS},
          fb_block_cache_get(self->cache, self->first + index, make_stage_block, self, scratch),
          (ptrdiff_t)width * stage->channels,
          stage->channels};
      const FbTile part = fb_tile_part(tile, fb_rect_intersect(block.rect, tile->rect));
      if (!block.pixels) {
        fb_tile_clear(&part);
        continue;
      }
      for (int row = part.rect.y; row < fb_rect_bottom(part.rect); row++)
        memcpy(fb_tile_row(&part, row), fb_tile_at(&block, part.rect.x, row),
               fb_tile_row_bytes(&part));
      g_atomic_rc_box_release(block.pixels);
    }
}

static void block_stage_clear(FbStage *stage) {
  fb_block_cache_unref(((BlockStage *)stage)->cache);
}

static const FbStageClass block_stage_class = {
    .fill = block_stage_fill, .needs = block_stage_needs, .clear = block_stage_clear};

FbStage *fb_block_cache_stage(FbStage *input, FbRect bounds, FbBlockCache *cache) {
  BlockStage *self = fb_stage_new(BlockStage, &block_stage_class, input);
  const int width = FB_STAGE_BLOCK_BYTES / BLOCK_ROWS / (int)sizeof(float) / input->channels;
  bounds.width = fb_round_up(bounds.width, width);
  bounds.height = fb_round_up(bounds.height, BLOCK_ROWS);
  *self = (BlockStage){self->stage, g_atomic_rc_box_acquire(cache), bounds, width, cache->count};
  cache->count += bounds.width / width * (bounds.height / BLOCK_ROWS);
  cache->blocks = g_renew(void *, cache->blocks, cache->count);
  cache->empty = g_realloc_n((void *)cache->empty, (size_t)cache->count, sizeof *cache->empty);
  for (int i = self->first; i < cache->count; i++) {
    cache->blocks[i] = NULL;
    atomic_init(&cache->empty[i], false);
  }
  return &self->stage;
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
