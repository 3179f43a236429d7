// SPDX-License-Identifier: GPL-3.0-or-later
// Blocks that are worked out when a tile first needs them, each by one thread, and kept until newer
// ones take their room.
#include "core/stages/stages.h"

#include <stdatomic.h>

typedef enum { BLOCK_UNSEEN, BLOCK_EMPTY, BLOCK_KEPT, BLOCK_DROPPED } BlockState;

typedef struct {
  _Atomic BlockState state;
  uint64_t marks; // written once, before the state leaves BLOCK_UNSEEN
  GMutex mutex;   // guards `block`, and is held while that is made
  void *block;
} BlockSlot;

struct FbBlockStore {
  size_t budget;
  GMutex mutex; // guards the next two
  GQueue kept;  // their slots, oldest first
  size_t bytes;
  GPtrArray *grids; // of arrays of slots
};

static void slot_clear(void *data) {
  BlockSlot *slot = data;
  g_clear_pointer(&slot->block, g_atomic_rc_box_release);
  g_mutex_clear(&slot->mutex);
}

// Returns the new grid's number.
static int add_grid(FbBlockStore *self, int count) {
  GArray *slots = g_array_new(FALSE, TRUE, sizeof(BlockSlot));
  g_array_set_size(slots, (unsigned)count);
  g_array_set_clear_func(slots, slot_clear);
  for (int i = 0; i < count; i++)
    g_mutex_init(&g_array_index(slots, BlockSlot, i).mutex);
  g_ptr_array_add(self->grids, slots);
  return (int)self->grids->len - 1;
}

static BlockSlot *slot_of(const FbBlocks *blocks, int number) {
  return &g_array_index((GArray *)blocks->store->grids->pdata[blocks->grid], BlockSlot, number);
}

FbBlockStore *fb_block_store_new(int count, size_t budget) {
  FbBlockStore *self = g_atomic_rc_box_new0(FbBlockStore);
  self->budget = budget;
  self->grids = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_mutex_init(&self->mutex);
  add_grid(self, count);
  return self;
}

static void block_store_clear(void *data) {
  FbBlockStore *self = data;
  g_ptr_array_unref(self->grids);
  g_queue_clear(&self->kept);
  g_mutex_clear(&self->mutex);
}

void fb_block_store_unref(void *store) {
  g_atomic_rc_box_release_full(store, block_store_clear);
}

// Nothing is being made in a slot that is kept, so its lock is never long in coming.
static void make_room_for(FbBlockStore *self, BlockSlot *slot, size_t bytes) {
  g_mutex_lock(&self->mutex);
  self->bytes += bytes;
  while (self->bytes > self->budget && self->kept.length > 0) {
    BlockSlot *oldest = g_queue_pop_head(&self->kept);
    g_mutex_lock(&oldest->mutex);
    self->bytes -= g_atomic_rc_box_get_size(oldest->block);
    g_clear_pointer(&oldest->block, g_atomic_rc_box_release);
    oldest->state = BLOCK_DROPPED;
    g_mutex_unlock(&oldest->mutex);
  }
  g_queue_push_tail(&self->kept, slot);
  g_mutex_unlock(&self->mutex);
}

typedef struct {
  const FbBlocks *blocks;
  int number;
  void *block;
  uint64_t marks;
} BlockOrder;

static void fill_order(FbScratch *scratch, void *data) {
  BlockOrder *order = data;
  order->block = order->blocks->make(order->blocks->data, order->number, scratch, &order->marks);
}

// Takes over the slot's lock, and gives the order a reference to its block. False if memory ran
// out, which is caught here so that the lock is not left behind.
static bool serve_order(BlockOrder *order, BlockSlot *slot) {
  const bool missing = !slot->block && slot->state != BLOCK_EMPTY;
  const bool served = !missing || fb_with_scratch(fill_order, order, NULL);
  if (missing && served) {
    if (slot->state == BLOCK_UNSEEN)
      slot->marks = order->marks;
    slot->block = order->block;
    slot->state = order->block ? BLOCK_KEPT : BLOCK_EMPTY;
  }
  order->block = slot->block ? g_atomic_rc_box_acquire(slot->block) : NULL;
  g_mutex_unlock(&slot->mutex);
  if (missing && order->block)
    make_room_for(order->blocks->store, slot, g_atomic_rc_box_get_size(order->block));
  return served;
}

void fb_blocks_share_out(const FbBlocks *blocks, FbRect which, bool only_marks) {
  for (int y = which.y; y < fb_rect_bottom(which); y++)
    for (int x = which.x; x < fb_rect_right(which); x++) {
      BlockOrder order = {blocks, y * blocks->columns + x};
      BlockSlot *slot = slot_of(blocks, order.number);
      const BlockState state = slot->state;
      if ((state == BLOCK_UNSEEN || (state == BLOCK_DROPPED && !only_marks)) &&
          g_mutex_trylock(&slot->mutex))
        serve_order(&order, slot);
      g_clear_pointer(&order.block, g_atomic_rc_box_release);
    }
}

static BlockOrder await_block(const FbBlocks *blocks, int x, int y, FbScratch *scratch) {
  BlockOrder order = {blocks, y * blocks->columns + x};
  BlockSlot *slot = slot_of(blocks, order.number);
  if (slot->state == BLOCK_EMPTY)
    return order;
  g_mutex_lock(&slot->mutex);
  if (serve_order(&order, slot)) {
    order.marks = slot->marks;
  } else {
    // A second try, outside the store, abandons the caller as any other want of memory does.
    const unsigned mark = fb_scratch_mark(scratch);
    fill_order(scratch, &order);
    fb_scratch_release(scratch, mark);
  }
  return order;
}

void *fb_blocks_get(const FbBlocks *blocks, int x, int y, FbScratch *scratch) {
  return await_block(blocks, x, y, scratch).block;
}

uint64_t fb_blocks_marks(const FbBlocks *blocks, int x, int y, FbScratch *scratch) {
  const BlockSlot *slot = slot_of(blocks, y * blocks->columns + x);
  if (slot->state != BLOCK_UNSEEN)
    return slot->marks;
  BlockOrder order = await_block(blocks, x, y, scratch);
  g_clear_pointer(&order.block, g_atomic_rc_box_release);
  return order.marks;
}

// ---- A stage in blocks

enum { BLOCK_ROWS = 16, BLOCK_ROW_FLOATS = 384 };

typedef struct {
  FbStage stage;
  FbBlocks blocks;
  FbRect bounds; // a whole number of blocks
  int block_width;
} BlockStage;

// The blocks that `rect` touches, as pixels.
static FbRect block_stage_needs(const FbStage *stage, int input, FbRect rect) {
  const BlockStage *self = (const BlockStage *)stage;
  const int x = rect.x - fb_modulo(rect.x - self->bounds.x, self->block_width);
  const int y = rect.y - fb_modulo(rect.y - self->bounds.y, BLOCK_ROWS);
  return (FbRect){x, y, fb_round_up(fb_rect_right(rect) - x, self->block_width),
                  fb_round_up(fb_rect_bottom(rect) - y, BLOCK_ROWS)};
}

static FbRect pixels_of_block(const BlockStage *self, int column, int row) {
  return (FbRect){self->bounds.x + column * self->block_width, self->bounds.y + row * BLOCK_ROWS,
                  self->block_width, BLOCK_ROWS};
}

// NOLINTNEXTLINE(readability-non-const-parameter): other kinds of block have marks
static void *make_stage_block(const void *data, int number, FbScratch *scratch, uint64_t *marks) {
  const BlockStage *self = data;
  const FbStage *input = self->stage.inputs[0];
  const FbRect rect =
      pixels_of_block(self, number % self->blocks.columns, number / self->blocks.columns);
  if (input->class->is_blank && input->class->is_blank(input, scratch, rect))
    return NULL;
  const FbTile tile = fb_stage_read(input, scratch, rect);
  float *block = g_atomic_rc_box_alloc(sizeof(float[BLOCK_ROWS][BLOCK_ROW_FLOATS]));
  for (int i = 0; i < BLOCK_ROWS; i++)
    memcpy(block + i * BLOCK_ROW_FLOATS, fb_tile_row(&tile, rect.y + i), fb_tile_row_bytes(&tile));
  return block;
}

static void block_stage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const BlockStage *self = (const BlockStage *)stage;
  if (!fb_rect_contains(self->bounds, tile->rect)) {
    fb_stage_fill(stage->inputs[0], scratch, tile);
    return;
  }
  const FbRect whole = block_stage_needs(stage, 0, tile->rect);
  const FbRect which = {(whole.x - self->bounds.x) / self->block_width,
                        (whole.y - self->bounds.y) / BLOCK_ROWS, whole.width / self->block_width,
                        whole.height / BLOCK_ROWS};
  fb_blocks_share_out(&self->blocks, which, false);
  for (int y = which.y; y < fb_rect_bottom(which); y++)
    for (int x = which.x; x < fb_rect_right(which); x++) {
      const FbTile block = {pixels_of_block(self, x, y),
                            fb_blocks_get(&self->blocks, x, y, scratch), BLOCK_ROW_FLOATS,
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
  fb_block_store_unref(((BlockStage *)stage)->blocks.store);
}

FbStage *fb_block_stage(FbStage *input, FbRect bounds, FbBlockStore *store) {
  static const FbStageClass class = {
      .fill = block_stage_fill, .needs = block_stage_needs, .clear = block_stage_clear};
  BlockStage *self = fb_stage_new(BlockStage, &class, input);
  const int width = BLOCK_ROW_FLOATS / input->channels;
  bounds.width = fb_round_up(bounds.width, width);
  bounds.height = fb_round_up(bounds.height, BLOCK_ROWS);
  const int columns = bounds.width / width;
  const FbBlocks blocks = {g_atomic_rc_box_acquire(store), columns, make_stage_block, self,
                           add_grid(store, columns * (bounds.height / BLOCK_ROWS))};
  *self = (BlockStage){self->stage, blocks, bounds, width};
  return &self->stage;
}
