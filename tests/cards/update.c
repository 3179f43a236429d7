// SPDX-License-Identifier: GPL-3.0-or-later
// Frosts that keep their own settings, and the procedure that updates them, inside GIMP. An updated
// frost must be what a new call with its settings gives.
#include "tests/gimp/stage.h"
#include "tests/glass/glass.h"

#include <glib/gstdio.h>

static const FbRect canvas = {0, 0, 200, 140};
static const char recipe_tag[] = "frostbloom-settings";

// Two round cards over a photo. The upper one overlaps the lower.
typedef struct {
  int32_t image, photo, lower, upper;
} Deck;

static const char lower_look[] = "preset=frosted-card radius=7 tint=orange shadow=40 seed=5",
                  upper_look[] = "radius=2% refraction=5 bevel=9 saturation=30";

static int32_t add_card(int32_t image, int x, int y) {
  static const Circle outline = {30, 30, 27};
  const int32_t card = stage_layer(image, (FbRect){x, y, 60, 60}, true, paint_round_card, &outline);
  gimp_layer_set_opacity(card, 10);
  return card;
}

static int32_t frost(int32_t card, int32_t depth, const char *look) {
  g_autofree char *words = g_strconcat("source=below ", look, NULL);
  return stage_call(&fb_frosted_glass, card, depth, words);
}

static Deck deck_new(void) {
  Deck deck = {stage_image(canvas.width, canvas.height, GIMP_RGB, GIMP_PRECISION_U8_GAMMA)};
  deck.photo = stage_layer(deck.image, canvas, false, paint_random, NULL);
  deck.lower = add_card(deck.image, 20, 20);
  deck.upper = add_card(deck.image, 50, 40);
  frost(deck.lower, -1, lower_look);
  frost(deck.upper, -1, upper_look);
  return deck;
}

static int32_t layer_at(int32_t image, int position) {
  int count = 0;
  g_autofree int32_t *layers = gimp_image_get_layers(image, &count);
  return position < count ? layers[position] : -1;
}

static int32_t under(int32_t card) {
  const int32_t image = gimp_item_get_image(card);
  return layer_at(image, gimp_image_get_item_position(image, card) + 1);
}

// In the canvas's coordinates.
static FbPicture *placed_pixels(int32_t layer) {
  FbPicture *pixels = stage_pixels(layer);
  gimp_drawable_offsets(layer, &pixels->area.x, &pixels->area.y);
  return pixels;
}

static void assert_shows(int32_t layer, const FbPicture *expected) {
  g_autoptr(FbPicture) pixels = placed_pixels(layer);
  g_assert_true(fb_rect_equal(pixels->area, expected->area));
  test_assert_same_pixels(pixels, expected);
}

static void assert_is_fresh(int32_t card, int32_t depth, const char *look) {
  g_autoptr(FbPicture) updated = placed_pixels(under(card));
  assert_shows(frost(card, depth, look), updated);
}

static int count_images(void) {
  int count = 0;
  g_free(gimp_image_list(&count));
  return count;
}

static void update(int32_t image) {
  const int images = count_images();
  g_assert_cmpstr(stage_call_on_image("plug-in-frostbloom-update", image), ==, NULL);
  g_assert_cmpint(count_images(), ==, images);
}

static void assert_update_refused(int32_t image, const char *says) {
  const int images = count_images();
  gimp_image_clean_all(image);
  const char *message = stage_call_on_image("plug-in-frostbloom-update", image);
  g_assert_nonnull(message);
  test_assert_error_says(&(GError){FB_ERROR, FB_ERROR_INPUT, (char *)message}, says);
  g_assert_false(gimp_image_is_dirty(image));
  g_assert_cmpint(count_images(), ==, images);
}

static void test_each_keeps_its_look_and_sees_those_below(void) {
  const Deck deck = deck_new();
  gimp_layer_set_offsets(deck.lower, 110, 60);
  gimp_layer_set_offsets(deck.upper, 90, 50);
  gimp_layer_set_opacity(deck.upper, 35);
  gimp_image_set_active_layer(deck.image, deck.photo);
  update(deck.image);
  g_assert_cmpint(layer_at(deck.image, 4), ==, deck.photo);
  g_assert_cmpint(gimp_image_get_active_layer(deck.image), ==, deck.photo);
  g_assert_cmpfloat_with_epsilon(gimp_layer_get_opacity(deck.upper), 35, 1e-6);
  assert_is_fresh(deck.lower, -1, lower_look);
  assert_is_fresh(deck.upper, -1, upper_look);
}

// The other card's old frost, left behind at the bottom, must not be frosted into this one.
static void test_restacked_cards(void) {
  const Deck deck = deck_new();
  gimp_image_reorder_item(deck.image, deck.lower, 0, 0);
  update(deck.image);
  g_assert_cmpint(gimp_image_get_item_position(deck.image, deck.upper), ==, 2);
  assert_is_fresh(deck.upper, -1, upper_look);
  assert_is_fresh(deck.lower, -1, lower_look);
}

static void test_selection_is_ignored_and_kept(void) {
  const Deck deck = deck_new();
  g_autoptr(FbPicture) whole = placed_pixels(under(deck.upper));
  gimp_image_select_ellipse(deck.image, GIMP_CHANNEL_OP_REPLACE, 60, 50, 20, 20);
  g_autoptr(FbPicture) selection = stage_pixels(gimp_image_get_selection(deck.image));
  update(deck.image);
  assert_shows(under(deck.upper), whole);
  assert_shows(gimp_image_get_selection(deck.image), selection);
}

static void test_shadow_reaches_past_the_card(void) {
  const Deck deck = deck_new();
  g_autoptr(FbPicture) pixels =
      placed_pixels(frost(deck.upper, -1, "shadow=100 shadow-size=10 shadow-offset=8"));
  g_assert_cmpint(fb_rect_bottom(pixels->area), >, 105);
  g_assert_cmpfloat(test_value(pixels, 80, 101, 3), >, 0.1);
  g_assert_cmpfloat(test_value(pixels, 80, fb_rect_bottom(pixels->area) - 1, 3), <, 0.01);
}

static void test_percent_follows_a_scaled_image(void) {
  const Deck deck = deck_new();
  gimp_image_scale(deck.image, 2 * canvas.width, 2 * canvas.height);
  update(deck.image);
  assert_is_fresh(deck.upper, -1, upper_look);
}

static void test_what_the_user_set_on_a_frost_is_kept(void) {
  const Deck deck = deck_new();
  const int32_t old = under(deck.upper), mask = gimp_layer_create_mask(old, GIMP_ADD_MASK_WHITE);
  gimp_layer_add_mask(old, mask);
  stage_paint(mask, paint_white_box, &(FbRect){5, 5, 20, 30});
  g_autoptr(FbPicture) painted = stage_pixels(mask);
  gimp_item_set_name(old, "Mine");
  gimp_item_set_visible(old, FALSE);
  gimp_layer_set_opacity(old, 60);
  gimp_layer_set_mode(old, GIMP_LAYER_MODE_SCREEN);
  gimp_image_set_active_layer(deck.image, old);
  gimp_layer_set_offsets(deck.upper, 120, 10);
  update(deck.image);

  const int32_t remade = under(deck.upper);
  g_autofree char *name = gimp_item_get_name(remade);
  g_assert_cmpstr(name, ==, "Mine");
  g_assert_false(gimp_item_get_visible(remade));
  g_assert_cmpfloat_with_epsilon(gimp_layer_get_opacity(remade), 60, 1e-6);
  g_assert_cmpint(gimp_layer_get_mode(remade), ==, GIMP_LAYER_MODE_SCREEN);
  g_assert_cmpint(gimp_image_get_active_layer(deck.image), ==, remade);
  g_autoptr(FbPicture) kept = stage_pixels(gimp_layer_get_mask(remade));
  test_assert_same_pixels(kept, painted);
}

static void test_a_frost_stands_for_its_card(void) {
  const Deck deck = deck_new();
  const int32_t remade = frost(under(deck.upper), -1, "radius=3");
  g_assert_cmpint(remade, ==, under(deck.upper));
  g_assert_cmpint(layer_at(deck.image, 4), ==, deck.photo);
}

static void test_map_and_pattern_survive_xcf(void) {
  static const char look[] = "radius=9 vary=map pattern=layer pattern-layer=\"it's a;\\\\ 图\"";
  const Deck deck = deck_new();
  const int32_t map = stage_layer(deck.image, canvas, false, paint_zone_plate, &canvas.width);
  gimp_item_set_name(map, "it's a;\\ 图");
  gimp_item_set_visible(map, FALSE);
  frost(deck.upper, map, look);
  g_autofree char *path = g_build_filename(gimp_directory(), "cards.xcf", NULL);
  g_assert_true(gimp_file_save(GIMP_RUN_NONINTERACTIVE, deck.image, deck.photo, path, path));
  const int32_t image = stage_own(gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path));
  g_unlink(path);

  gimp_layer_set_offsets(layer_at(image, 1), 10, 60);
  update(image);
  assert_is_fresh(layer_at(image, 1), layer_at(image, 0), look);
  gimp_item_set_name(layer_at(image, 0), "renamed");
  assert_update_refused(image, "renamed or deleted");
}

static void set_recipe(int32_t layer, const char *text) {
  GimpParasite *parasite =
      gimp_parasite_new(recipe_tag, GIMP_PARASITE_PERSISTENT, (uint32_t)strlen(text) + 1, text);
  gimp_item_attach_parasite(layer, parasite);
  gimp_parasite_free(parasite);
}

// It is the upper card that fails, so the lower one's frost has been made by then.
static void test_failure_changes_nothing(void) {
  const Deck deck = deck_new();
  const int32_t upper_frost = under(deck.upper);
  gimp_layer_set_offsets(deck.lower, 110, 60);
  gimp_item_set_lock_content(upper_frost, TRUE);
  assert_update_refused(deck.image, "locked");
  gimp_item_set_lock_content(upper_frost, FALSE);
  gimp_layer_set_offsets(deck.upper, 900, 0);
  assert_update_refused(deck.image, "nothing on the canvas");
  gimp_layer_set_offsets(deck.upper, 0, 0);
  set_recipe(upper_frost, "[Frostbloom]\nversion=2\n[Frost]\nsettings=radius=3\n");
  assert_update_refused(deck.image, "later release");
  set_recipe(upper_frost, "[Frostbloom]\nversion=1\n[Frost]\nsettings=radius=banana\n");
  assert_update_refused(deck.image, "banana");
  set_recipe(upper_frost, "");
  assert_update_refused(deck.image, "cannot be read");
}

static void test_nothing_to_update(void) {
  const Deck deck = deck_new();
  gimp_image_remove_layer(deck.image, deck.upper);
  gimp_image_remove_layer(deck.image, under(deck.lower));
  gimp_image_clean_all(deck.image);
  update(deck.image);
  g_assert_false(gimp_image_is_dirty(deck.image));
}

static int32_t load_released(const char *name) {
  g_autofree char *path = g_build_filename(FB_RELEASED_FOLDER, name, NULL);
  return stage_own(gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path));
}

static void test_frost_without_settings_is_left_alone(void) {
  const int32_t image = load_released("card.xcf");
  const int32_t card = layer_at(image, 0), old = under(card), other = add_card(image, 10, 10);
  g_autoptr(FbPicture) before = placed_pixels(old);
  frost(other, -1, upper_look);
  gimp_layer_set_offsets(other, 100, 70);
  update(image);
  g_assert_cmpint(under(card), ==, old);
  assert_shows(old, before);
  assert_is_fresh(other, -1, upper_look);

  frost(card, -1, lower_look);
  gimp_layer_set_offsets(card, 5, 5);
  update(image);
  assert_is_fresh(card, -1, lower_look);
  g_assert_cmpint(layer_at(image, 5), ==, -1);
}

static void test_released_settings_open_whole(void) {
  const int32_t image = load_released("cards.xcf");
  const int32_t map = layer_at(image, 0), upper = layer_at(image, 1), lower = layer_at(image, 3);
  gimp_layer_set_offsets(upper, 10, 30);
  gimp_layer_set_offsets(lower, 40, 5);
  update(image);
  assert_is_fresh(lower, -1, "radius=5% tint=orange tint-opacity=30 rim=50 rim-width=2");
  assert_is_fresh(upper, map, "radius=8 vary=map light=perceptual");
}

static void add_tests(void) {
  g_test_add_func("/gimp/cards/own-looks", test_each_keeps_its_look_and_sees_those_below);
  g_test_add_func("/gimp/cards/restacked", test_restacked_cards);
  g_test_add_func("/gimp/cards/selection", test_selection_is_ignored_and_kept);
  g_test_add_func("/gimp/cards/scaled-image", test_percent_follows_a_scaled_image);
  g_test_add_func("/gimp/cards/what-the-user-set", test_what_the_user_set_on_a_frost_is_kept);
  g_test_add_func("/gimp/cards/frost-stands-for-card", test_a_frost_stands_for_its_card);
  g_test_add_func("/gimp/cards/map-and-pattern", test_map_and_pattern_survive_xcf);
  g_test_add_func("/gimp/cards/failure", test_failure_changes_nothing);
  g_test_add_func("/gimp/cards/nothing-to-update", test_nothing_to_update);
  g_test_add_func("/gimp/cards/without-settings", test_frost_without_settings_is_left_alone);
  g_test_add_func("/gimp/cards/released", test_released_settings_open_whole);
  g_test_add_func("/gimp/cards/shadow", test_shadow_reaches_past_the_card);
}

int main(int argc, char **argv) {
  return stage_main(argc, argv, add_tests);
}
