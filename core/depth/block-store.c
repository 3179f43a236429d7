// SPDX-License-Identifier: GPL-3.0-or-later
// Blocks that are worked out when a tile first needs them, each by one thread, and kept until newer
// ones take their room.
#include "core/depth/depth.h"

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
  int count;
  BlockSlot slots[];
};

FbBlockStore *fb_block_store_new(int count, size_t budget) {
  FbBlockStore *self = g_atomic_rc_box_alloc0(sizeof *self + sizeof(BlockSlot) * (size_t)count);
  self->budget = budget;
  self->count = count;
  g_mutex_init(&self->mutex);
  for (int i = 0; i < count; i++)
    g_mutex_init(&self->slots[i].mutex);
  return self;
}

static void block_store_clear(void *data) {
  FbBlockStore *self = data;
  for (int i = 0; i < self->count; i++) {
    g_clear_pointer(&self->slots[i].block, g_atomic_rc_box_release);
    g_mutex_clear(&self->slots[i].mutex);
  }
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
      BlockSlot *slot = &blocks->store->slots[order.number];
      const BlockState state = slot->state;
      if ((state == BLOCK_UNSEEN || (state == BLOCK_DROPPED && !only_marks)) &&
          g_mutex_trylock(&slot->mutex))
        serve_order(&order, slot);
      g_clear_pointer(&order.block, g_atomic_rc_box_release);
    }
}

static BlockOrder await_block(const FbBlocks *blocks, int x, int y, FbScratch *scratch) {
  BlockOrder order = {blocks, y * blocks->columns + x};
  BlockSlot *slot = &blocks->store->slots[order.number];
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
  const BlockSlot *slot = &blocks->store->slots[y * blocks->columns + x];
  if (slot->state != BLOCK_UNSEEN)
    return slot->marks;
  BlockOrder order = await_block(blocks, x, y, scratch);
  g_clear_pointer(&order.block, g_atomic_rc_box_release);
  return order.marks;
}
