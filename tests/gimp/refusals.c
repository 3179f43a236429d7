// SPDX-License-Identifier: GPL-3.0-or-later
// What cannot work gives a message, and leaves the image as it was.
#include "tests/gimp/tests.h"

static const FbRect bounds = {0, 0, 40, 30};

static int32_t new_layer(void) {
  const int32_t image = stage_image(40, 30, GIMP_RGB, GIMP_PRECISION_U8_GAMMA);
  return stage_layer(image, bounds, true, paint_random, NULL);
}

static void test_bad_settings(void) {
  const int32_t layer = new_layer();
  stage_assert_refused(&fb_frosted_glass, layer, -1, "radius=-3", "0 to 10000");
  stage_assert_refused(&fb_frosted_glass, layer, -1, "blur=3", "no key “blur”");
  stage_assert_refused(&fb_color_spread, layer, -1, "units=scene", "needs depth");
  stage_assert_refused(&fb_color_spread, layer, -1, "noise-layer=%s<b>", "%s<b>");
}

static void test_unwritable_drawables(void) {
  const int32_t layer = new_layer(), image = gimp_item_get_image(layer);
  const int32_t group = gimp_layer_group_new(image);
  gimp_image_insert_layer(image, group, 0, 0);
  gimp_image_reorder_item(image, layer, group, 0);
  stage_assert_refused(&fb_frosted_glass, group, -1, "", "layer group");
  gimp_item_set_lock_content(group, TRUE);
  stage_assert_refused(&fb_frosted_glass, layer, -1, "", "locked");
  stage_assert_refused(&fb_frosted_glass, gimp_layer_copy(layer), -1, "", "not part of");

  const int32_t indexed = new_layer();
  gimp_image_convert_indexed(gimp_item_get_image(indexed), GIMP_CONVERT_DITHER_NONE,
                             GIMP_CONVERT_PALETTE_MONO, 2, FALSE, FALSE, "");
  stage_assert_refused(&fb_color_spread, indexed, -1, "", "indexed");
}

static void test_deleted_drawables(void) {
  const int32_t layer = new_layer(), gone = new_layer(), image = gimp_item_get_image(layer);
  gimp_image_delete(gimp_item_get_image(gone));
  stage_assert_refused(&fb_color_spread, layer, gone, "", "depth");

  // This one lives on in the undo history, and GIMP may refuse it before the plug-in can.
  const int32_t removed = stage_layer(image, bounds, true, paint_random, NULL);
  gimp_image_remove_layer(image, removed);
  stage_assert_refused(&fb_frosted_glass, removed, -1, "", "drawable");
}

static void test_failure_leaves_no_new_layer(void) {
  const int32_t layer = new_layer(), image = gimp_item_get_image(layer);
  const int32_t empty = stage_layer(image, bounds, true, paint_flat, (float[4]){0});
  int n_images = 0, n_images_after = 0;
  g_free(gimp_image_list(&n_images));
  stage_assert_refused(&fb_color_spread, layer, empty, "output=layer", "depth");
  stage_assert_refused(&fb_color_spread, layer, empty, "frames=3", "depth");
  g_free(gimp_image_list(&n_images_after));
  g_assert_cmpint(n_images_after, ==, n_images);
}

// GIMP allocates no tile until it is painted, so it can hold a layer that no computer could.
static void test_too_little_memory(void) {
  const int side = 400000;
  const int32_t image = stage_image(64, 64, GIMP_RGB, GIMP_PRECISION_DOUBLE_LINEAR);
  const int32_t layer =
      gimp_layer_new(image, "vast", side, side, GIMP_RGBA_IMAGE, 100, GIMP_LAYER_MODE_NORMAL);
  gimp_item_set_visible(layer, FALSE);
  gimp_image_insert_layer(image, layer, 0, 0);
  stage_assert_refused(&fb_frosted_glass, layer, -1, "", "not enough memory");
  stage_assert_refused(&fb_color_spread, layer, -1, "frames=2", "“frames”");
}

void add_refusal_tests(void) {
  g_test_add_func("/gimp/refusal/bad-settings", test_bad_settings);
  g_test_add_func("/gimp/refusal/unwritable-drawables", test_unwritable_drawables);
  g_test_add_func("/gimp/refusal/deleted-drawables", test_deleted_drawables);
  g_test_add_func("/gimp/refusal/leaves-no-new-layer", test_failure_leaves_no_new_layer);
  g_test_add_func("/gimp/refusal/too-little-memory", test_too_little_memory);
}
