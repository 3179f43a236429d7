// SPDX-License-Identifier: GPL-3.0-or-later
// Blocks that are made on demand: once each, within their budget, and whatever goes wrong.
#include "core/stages/stages.h"
#include "tests/support/support.h"

#include <stdatomic.h>

enum { COUNT = 12, BYTES = 1000, NOTHING = 5 };

static atomic_int times_made[COUNT];
static bool greedy; // for more memory than there is

static void *make_numbered(const void *data, int number, FbScratch *scratch, uint64_t *marks) {
  times_made[number]++;
  fb_scratch_alloc(scratch, greedy ? SIZE_MAX : 1);
  if (number == NOTHING)
    return NULL;
  g_usleep(200); // so that other threads come by
  int *block = g_atomic_rc_box_alloc(BYTES);
  *block = number;
  *marks = (uint64_t)number + 1;
  return block;
}

static FbBlocks numbered_blocks(int kept) {
  for (int i = 0; i < COUNT; i++)
    times_made[i] = 0;
  return (FbBlocks){fb_block_store_new(COUNT, (size_t)kept * BYTES), COUNT, make_numbered};
}

static void read_blocks(FbScratch *scratch, void *blocks) {
  fb_blocks_share_out(blocks, (FbRect){0, 0, COUNT, 1}, false);
  for (int i = 0; i < COUNT; i++) {
    int *block = fb_blocks_get(blocks, i, 0, scratch);
    g_assert_cmpint(block ? *block : -1, ==, i == NOTHING ? -1 : i);
    g_clear_pointer(&block, g_atomic_rc_box_release);
  }
}

static void read_marks(FbScratch *scratch, void *blocks) {
  fb_blocks_share_out(blocks, (FbRect){0, 0, COUNT, 1}, true);
  for (int i = 0; i < COUNT; i++)
    g_assert_cmpuint(fb_blocks_marks(blocks, i, 0, scratch), ==, i == NOTHING ? 0 : i + 1);
}

static void read_in_tile(FbRect tile, FbScratch *scratch, void *blocks) {
  read_blocks(scratch, blocks);
}

static void read_on_all_threads(FbBlocks *blocks) {
  g_assert_true(
      fb_parallel_tiles((FbRect){0, 0, 8, 1}, (FbSize){1, 1}, read_in_tile, blocks, NULL, NULL));
}

static void test_each_is_made_once(void) {
  FbBlocks blocks = numbered_blocks(COUNT);
  read_on_all_threads(&blocks);
  for (int i = 0; i < COUNT; i++)
    g_assert_cmpint(times_made[i], ==, 1);
  fb_block_store_unref(blocks.store);
}

static void test_marks_outlast_the_budget(void) {
  FbBlocks blocks = numbered_blocks(2);
  for (int round = 0; round < 2; round++)
    g_assert_true(fb_with_scratch(read_marks, &blocks, NULL));
  g_assert_cmpint(times_made[0], ==, 1);
  read_on_all_threads(&blocks);
  g_assert_cmpint(times_made[0], >, 1);
  g_assert_cmpint(times_made[NOTHING], ==, 1);
  fb_block_store_unref(blocks.store);
}

static void test_want_of_memory_leaves_no_lock(void) {
  FbBlocks blocks = numbered_blocks(COUNT);
  g_autoptr(GError) error = NULL;
  greedy = true;
  g_assert_false(fb_with_scratch(read_blocks, &blocks, &error));
  g_assert_error(error, FB_ERROR, FB_ERROR_MEMORY);
  greedy = false;
  read_on_all_threads(&blocks);
  fb_block_store_unref(blocks.store);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/block-store/each-is-made-once", test_each_is_made_once);
  g_test_add_func("/block-store/marks-outlast-the-budget", test_marks_outlast_the_budget);
  g_test_add_func("/block-store/want-of-memory-leaves-no-lock", test_want_of_memory_leaves_no_lock);
  return g_test_run();
}
