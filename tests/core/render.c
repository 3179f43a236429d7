// SPDX-License-Identifier: GPL-3.0-or-later
// How a render is cut up, or stopped, must not show in its result.
#include "core/base/base.h"
#include "core/stages/stages.h"
#include "tests/support/patterns.h"

#include <gegl.h>
#include <string.h>

static FbSettings random_settings(int round) {
  if (round % 4 == 3)
    return test_settings(&fb_color_spread, "radius=30 noise=15 boundary-opacity=50");
  g_autofree char *words = g_strdup_printf(
      "radius=%g smoothness=%d edge=%s mix=%d", exp(g_test_rand_double_range(0, log(500))),
      round % 4 ? 100 : g_test_rand_int_range(2, 20), test_edges[g_test_rand_int_range(0, 4)],
      round % 3 ? 100 : 60);
  g_test_message("%s", words);
  return test_settings(&fb_frosted_glass, words);
}

static FbPicture *part_of(const FbPicture *whole, FbRect area) {
  FbPicture *part = fb_picture_new(whole->format, whole->size, area, NULL);
  for (int y = area.y; y < fb_rect_bottom(area); y++)
    memcpy(fb_picture_at(part, area.x, y), fb_picture_at(whole, area.x, y), part->stride);
  return part;
}

static void test_crop_equals_full_render(void) {
  const FbSize size = {613, 571};
  g_autoptr(FbPicture) picture =
      test_picture("RGBA float", size.width, size.height, paint_patchy, NULL);
  for (int i = 0; i < 24; i++) {
    const FbSettings settings = random_settings(i);
    FbRect crop = {g_test_rand_int_range(0, size.width), g_test_rand_int_range(0, size.height),
                   g_test_rand_int_range(1, 200), g_test_rand_int_range(1, 200)};
    crop = fb_rect_intersect(crop, picture->area);
    // The crop is given only the pixels that the core says it reads.
    g_autoptr(FbPicture) held = part_of(picture, fb_render_reads(&settings, size, false, crop));
    g_autoptr(FbPicture) part = test_render_view(&settings, &(FbInputs){held}, size, crop);
    g_autoptr(FbPicture) whole = test_try_render(&settings, &(FbInputs){picture}, NULL);
    test_assert_same_pixels(part, whole);
  }
}

static void test_pieces_in_any_order(void) {
  const FbSize size = {1300, 1400};
  g_autoptr(FbPicture) picture =
      test_picture("R'G'B' u8", size.width, size.height, paint_patchy, NULL);
  for (int round = 0; round < 5; round++) {
    g_autofree char *words = g_strdup_printf("radius=%d edge=%s", round < 4 ? 60 + 45 * round : 30,
                                             test_edges[round % 4]);
    const FbSettings settings = test_settings(&fb_frosted_glass, words);
    const FbInputs inputs = {picture};
    g_autoptr(FbPicture) whole = test_try_render(&settings, &inputs, NULL);
    g_autoptr(FbStage) graph = fb_render_graph(&(FbJob){&settings, &inputs, {size, size}}, NULL);
    for (int i = 0; i < 16; i++) {
      const int top = i < 11 ? i * FB_HOST_TILE : g_test_rand_int_range(0, size.height);
      const FbRect rect = fb_rect_intersect((FbRect){i / 12, top, 200, FB_HOST_TILE}, whole->area);
      g_autoptr(FbPicture) piece = fb_picture_new(picture->format, size, rect, NULL);
      g_assert_true(fb_encode(graph, piece, NULL, NULL));
      test_assert_same_pixels(piece, whole);
    }
  }
}

static void test_thread_count_changes_nothing(void) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 1100, 270, paint_patchy, NULL);
  for (int i = 0; i < 8; i++) {
    const FbSettings settings = random_settings(i);
    g_object_set(gegl_config(), "threads", 1, NULL);
    g_autoptr(FbPicture) alone = test_try_render(&settings, &(FbInputs){picture}, NULL);
    g_object_set(gegl_config(), "threads", 2 + i, NULL);
    g_autoptr(FbPicture) shared = test_try_render(&settings, &(FbInputs){picture}, NULL);
    test_assert_same_pixels(shared, alone);
  }
}

static void cancel_at_first_tile(FbRect tile, FbScratch *scratch, void *data) {
  g_cancellable_cancel(data);
  g_assert_cmpint(tile.x, <, 64);
}

static void test_cancel(void) {
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_assert_false(fb_parallel_tiles((FbRect){0, 0, 1000, 1}, (FbSize){1, 1}, cancel_at_first_tile,
                                   cancellable, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  // A graph that was interrupted still gives the right pixels afterwards.
  g_autoptr(FbPicture) picture = test_picture("RGB float", 90, 70, paint_random, NULL);
  const FbSettings settings = test_settings(&fb_frosted_glass, "radius=120");
  const FbInputs inputs = {picture};
  g_autoptr(FbStage) graph =
      fb_render_graph(&(FbJob){&settings, &inputs, {picture->size, picture->size}}, NULL);
  g_autoptr(FbPicture) result = part_of(picture, picture->area);
  g_assert_false(fb_encode(graph, result, cancellable, NULL));
  g_assert_true(fb_encode(graph, result, NULL, NULL));
  g_autoptr(FbPicture) expected = test_try_render(&settings, &inputs, NULL);
  test_assert_same_pixels(result, expected);
}

static void ask_too_much(FbRect tile, FbScratch *scratch, void *data) {
  fb_scratch_alloc(scratch, SIZE_MAX - 1);
  g_assert_not_reached();
}

static void test_too_little_memory(void) {
  g_autoptr(GError) in_a_worker = NULL;
  g_assert_false(fb_parallel_tiles((FbRect){0, 0, 8, 8}, (FbSize){1, 1}, ask_too_much, NULL, NULL,
                                   &in_a_worker));
  test_assert_error_says(in_a_worker, "not enough memory");

  g_autoptr(GError) error = NULL;
  const FbSize vast = {INT_MAX, INT_MAX};
  g_assert_null(
      fb_picture_new(fb_format_named("RGBA double", NULL), vast, fb_rect_of_size(vast), &error));
  g_assert_error(error, FB_ERROR, FB_ERROR_MEMORY);
}

static void test_kept_view_equals_fresh_view(void) {
  g_autoptr(FbPicture) picture = test_picture("R'G'B'A u16", 301, 203, paint_random, NULL);
  g_autoptr(FbMemo) memo = fb_memo_new();
  const FbSettings settings = test_settings(&fb_frosted_glass, "radius=9");
  const FbInputs inputs = {picture};
  for (int width = 100; width < 300; width += 70) {
    const FbSize size = {width, width * 2 / 3};
    g_autoptr(FbPicture) fresh = test_render_view(&settings, &inputs, size, fb_rect_of_size(size));
    g_autoptr(FbPicture) kept = fb_picture_new(picture->format, size, fresh->area, NULL);
    g_autoptr(FbStage) graph =
        fb_render_graph(&(FbJob){&settings, &inputs, {picture->size, size}, memo}, NULL);
    g_assert_true(fb_encode(graph, kept, NULL, NULL));
    for (int x = 0; x < width; x++)
      g_assert_cmpfloat_with_epsilon(test_value(kept, x, 7, 1), test_value(fresh, x, 7, 1), 1e-4);
  }
}

static void test_kept_view_of_a_part(void) {
  g_autoptr(FbPicture) whole = test_picture("RGBA float", 301, 203, paint_random, NULL);
  g_autoptr(FbPicture) part = part_of(whole, (FbRect){50, 71, 100, 33});
  const FbSettings settings = test_settings(&fb_frosted_glass, "radius=9");
  const FbInputs inputs = {part};
  const FbSize size = {90, 60};
  g_autoptr(FbPicture) fresh = test_render_view(&settings, &inputs, size, fb_rect_of_size(size));
  g_autoptr(FbPicture) kept = fb_picture_new(part->format, size, fresh->area, NULL);
  g_autoptr(FbMemo) memo = fb_memo_new();
  g_autoptr(FbStage) graph =
      fb_render_graph(&(FbJob){&settings, &inputs, {part->size, size}, memo}, NULL);
  g_assert_true(fb_encode(graph, kept, NULL, NULL));
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      g_assert_cmpfloat_with_epsilon(test_value(kept, x, y, 3), test_value(fresh, x, y, 3), 1e-5);
}

static void test_memo_over_another(void) {
  g_autoptr(FbPicture) piece = test_picture("Y u8", 1, 1, paint_random, NULL);
  g_autoptr(FbMemo) base = fb_memo_new();
  g_autoptr(FbMemo) over = fb_memo_new_over(base);
  fb_memo_keep(base, "slot", "old", piece, (GDestroyNotify)fb_picture_unref);
  g_assert_null(fb_memo_find(over, "slot", "new"));
  g_autoptr(FbPicture) found = fb_memo_find(over, "slot", "old");
  g_assert_true(found == piece);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/render/crop-equals-full-render", test_crop_equals_full_render);
  g_test_add_func("/render/pieces-in-any-order", test_pieces_in_any_order);
  g_test_add_func("/render/thread-count-changes-nothing", test_thread_count_changes_nothing);
  g_test_add_func("/render/cancel", test_cancel);
  g_test_add_func("/render/too-little-memory", test_too_little_memory);
  g_test_add_func("/render/kept-view-equals-fresh-view", test_kept_view_equals_fresh_view);
  g_test_add_func("/render/kept-view-of-a-part", test_kept_view_of_a_part);
  g_test_add_func("/render/memo-over-another", test_memo_over_another);
  return g_test_run();
}
