// SPDX-License-Identifier: GPL-3.0-or-later
// A second call replaces that card's frost, and no other layer.
#include "tests/glass/panes.h"

#include <glib/gstdio.h>

static void test_moved_card(void) {
  const Desk desk = desk_new(GIMP_PRECISION_U8_GAMMA);
  gimp_item_set_name(frost_below(desk.card, "tint-opacity=90"), "renamed");
  gimp_layer_set_offsets(desk.card, 120, 150);
  assert_frosts_photo(&desk, frost_below(desk.card, ""));
  g_assert_cmpint(count_layers(desk.image), ==, 3);
}

static void test_restacked_card(void) {
  const Desk desk = desk_new(GIMP_PRECISION_U8_GAMMA);
  frost_below(desk.card, "");
  gimp_image_lower_item(desk.image, desk.card);
  const int32_t frost = frost_below(desk.card, "");
  g_assert_cmpint(gimp_image_get_item_position(desk.image, frost), ==, 1);
  g_assert_cmpint(count_layers(desk.image), ==, 3);
}

static void test_copied_card_gets_its_own_frost(void) {
  const Desk desk = desk_new(GIMP_PRECISION_U8_GAMMA);
  const int32_t first = frost_below(desk.card, ""), copy = gimp_layer_copy(desk.card);
  gimp_image_insert_layer(desk.image, copy, 0, 0);
  frost_below(copy, "");
  const int32_t second = frost_below(copy, "");
  g_assert_cmpint(gimp_image_get_item_position(desk.image, first), ==, 3);
  frost_below(desk.card, "");
  g_assert_cmpint(gimp_image_get_item_position(desk.image, second), ==, 1);
  g_assert_cmpint(count_layers(desk.image), ==, 5);
}

static void assert_replaces_in(int32_t image) {
  int count = 0;
  g_autofree int32_t *layers = gimp_image_get_layers(image, &count);
  frost_below(layers[0], "");
  g_assert_cmpint(count_layers(image), ==, count);
  gimp_image_delete(image);
}

static void test_saved_and_duplicated_image(void) {
  const Desk desk = desk_new(GIMP_PRECISION_U8_GAMMA);
  g_autofree char *path = g_build_filename(gimp_directory(), "card.xcf", NULL);
  frost_below(desk.card, "");
  assert_replaces_in(gimp_image_duplicate(desk.image));
  g_assert_true(gimp_file_save(GIMP_RUN_NONINTERACTIVE, desk.image, desk.card, path, path));
  assert_replaces_in(gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path));
  g_unlink(path);
}

static void test_locked_frost_is_kept(void) {
  const Desk desk = desk_new(GIMP_PRECISION_U8_GAMMA);
  gimp_item_set_lock_content(frost_below(desk.card, ""), TRUE);
  stage_assert_refused(&fb_frosted_glass, desk.card, -1, "source=below", "locked");
}

void add_repeat_tests(void) {
  g_test_add_func("/gimp/pane/again/moved-card", test_moved_card);
  g_test_add_func("/gimp/pane/again/restacked-card", test_restacked_card);
  g_test_add_func("/gimp/pane/again/copied-card", test_copied_card_gets_its_own_frost);
  g_test_add_func("/gimp/pane/again/saved-and-duplicated", test_saved_and_duplicated_image);
  g_test_add_func("/gimp/pane/again/locked-frost-is-kept", test_locked_frost_is_kept);
}
