// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/gimp/tests.h"

static const FbRect bounds = {-10, 20, 200, 150};

static int32_t new_layer(void) {
  const int32_t image = stage_image(180, 200, GIMP_RGB, GIMP_PRECISION_U8_GAMMA);
  return stage_layer(image, bounds, false, paint_random, NULL);
}

static void assert_holds(int32_t drawable, const FbPicture *expected) {
  g_autoptr(FbPicture) pixels = stage_pixels(drawable);
  test_assert_same_pixels(pixels, expected);
}

static void test_layer(void) {
  const int32_t layer = new_layer(), image = gimp_item_get_image(layer);
  stage_layer(image, bounds, false, paint_random, NULL);
  gimp_item_set_lock_content(layer, TRUE);
  g_autoptr(FbPicture) before = stage_pixels(layer);
  g_autoptr(FbPicture) expected = test_filter(&fb_frosted_glass, before, "radius=9");
  const int32_t result = stage_call(&fb_frosted_glass, layer, -1, "radius=9 output=layer");
  assert_holds(result, expected);
  assert_holds(layer, before);
  g_assert_cmpint(gimp_image_get_item_position(image, result), ==, 1);
  int x = 0, y = 0;
  gimp_drawable_offsets(result, &x, &y);
  g_assert_true(x == bounds.x && y == bounds.y);
}

static void test_layer_from_a_group(void) {
  const int32_t layer = new_layer(), image = gimp_item_get_image(layer);
  const int32_t group = gimp_layer_group_new(image);
  gimp_image_insert_layer(image, group, 0, 0);
  gimp_image_reorder_item(image, layer, group, 0);
  g_autoptr(FbPicture) composite = stage_pixels(group);
  g_autoptr(FbPicture) expected = test_filter(&fb_frosted_glass, composite, "radius=9");
  assert_holds(stage_call(&fb_frosted_glass, group, -1, "radius=9 output=layer"), expected);
}

static void assert_is_the_sphere(int32_t drawable) {
  const char *words = "noise=0 fade=30";
  const FbSettings settings = test_settings(&fb_color_spread, words);
  const RefScene scene = {{bounds.width, bounds.height}};
  g_autoptr(FbPicture) mask = stage_pixels(drawable);
  for (int y = 0; y < 200; y++)
    for (int x = 0; x < 180; x++) {
      const double t = fb_rect_contains(bounds, (FbRect){x, y, 1, 1})
                           ? ref_spread_coverage(&scene, &settings, x - bounds.x, y - bounds.y)
                           : 0;
      g_assert_cmpfloat_with_epsilon(test_value(mask, x, y, 0), t, 0.55 / 255);
    }
}

static void test_mask_and_selection(void) {
  const int32_t layer = new_layer(), image = gimp_item_get_image(layer);
  g_autoptr(FbPicture) before = stage_pixels(layer);
  gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 0, 0, 30, 30);
  const int32_t channel = stage_call(&fb_color_spread, layer, -1, "noise=0 fade=30 output=mask");
  assert_is_the_sphere(channel);
  g_assert_false(gimp_item_get_visible(channel));
  g_assert_cmpint(gimp_image_get_active_drawable(image), ==, layer);

  const int32_t selection =
      stage_call(&fb_color_spread, layer, -1, "noise=0 fade=30 output=selection");
  g_assert_cmpint(selection, ==, gimp_image_get_selection(image));
  assert_is_the_sphere(selection);
  int n_channels = 0;
  g_free(gimp_image_get_channels(image, &n_channels));
  g_assert_cmpint(n_channels, ==, 1);
  assert_holds(layer, before);
}

static void paint_three_depths(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, (double[]){2, 3, 6}[x / 70]);
}

static void test_depth(void) {
  const int32_t other = stage_image(200, 150, GIMP_GRAY, GIMP_PRECISION_FLOAT_LINEAR);
  const int32_t depth =
      stage_layer(other, (FbRect){0, 0, 200, 150}, false, paint_three_depths, NULL);
  g_autoptr(FbPicture) grey = stage_pixels(
      stage_call(&fb_color_spread, new_layer(), depth, "output=depth depth-type=distance"));
  g_assert_cmpint(*fb_picture_at(grey, 30, 5), ==, 255);
  g_assert_cmpfloat_with_epsilon(*fb_picture_at(grey, 100, 5), 127.5, 0.6);
  g_assert_cmpint(*fb_picture_at(grey, 170, 5), ==, 0);
}

static void test_frames(void) {
  const int32_t layer = new_layer(), image = gimp_item_get_image(layer);
  g_autoptr(FbPicture) color = stage_pixels(layer);
  g_autoptr(FbPicture) grey = test_filter(&fb_color_spread, color, "radius=0 fade=0 center-x=-9");
  gimp_image_clean_all(image);
  const int32_t top =
      stage_call(&fb_color_spread, layer, -1, "frames=5 frame-time=80 hold-start=0 hold-end=0");
  const int32_t movie = stage_own(gimp_item_get_image(top));
  int count = 0;
  g_autofree int32_t *frames = gimp_image_get_layers(movie, &count);
  g_autofree char *name = gimp_item_get_name(frames[count - 1]);
  g_assert_false(gimp_image_is_dirty(image));
  g_assert_cmpint(count, ==, 5);
  g_assert_cmpint(frames[0], ==, top);
  g_assert_cmpstr(name, ==, "Frame 1 (80ms) (replace)");
  assert_holds(top, color);
  assert_holds(frames[count - 1], grey);
}

// A frame is sent only where it differs from the last, and the first where it is not blank.
static void paint_with_a_gap(int x, int y, float rgba[4], const void *data) {
  paint_random(x, y, rgba, data);
  if (x < 300 && y < 140)
    memset(rgba, 0, sizeof(float[4]));
}

static void test_every_frame_is_whole(void) {
  const char *words = "frames=7 center-x=80 boundary-opacity=50";
  const FbRect canvas = {0, 0, 900, 400};
  const int32_t image = stage_image(canvas.width, canvas.height, GIMP_RGB, GIMP_PRECISION_U8_GAMMA);
  const int32_t layer = stage_layer(image, canvas, true, paint_with_a_gap, NULL);
  g_autoptr(FbPicture) color = stage_pixels(layer);
  const int32_t movie = gimp_item_get_image(stage_call(&fb_color_spread, layer, -1, words));
  int count = 0;
  g_autofree int32_t *frames = gimp_image_get_layers(stage_own(movie), &count);
  g_assert_cmpint(count, ==, 7);
  FbSettings settings = test_settings(&fb_color_spread, words);
  for (int i = 0; i < count; i++) {
    settings.frame = count - 1 - i;
    g_autoptr(FbPicture) expected = test_try_render(&settings, &(FbInputs){color}, NULL);
    assert_holds(frames[i], expected);
  }
}

void add_output_tests(void) {
  g_test_add_func("/gimp/output/layer", test_layer);
  g_test_add_func("/gimp/output/layer-from-a-group", test_layer_from_a_group);
  g_test_add_func("/gimp/output/mask-and-selection", test_mask_and_selection);
  g_test_add_func("/gimp/output/depth", test_depth);
  g_test_add_func("/gimp/output/frames", test_frames);
  g_test_add_func("/gimp/output/every-frame-is-whole", test_every_frame_is_whole);
}
