// SPDX-License-Identifier: GPL-3.0-or-later
// Every kind of drawable gives what the formulas say.
#include "tests/gimp/tests.h"

static const FbRect small = {0, 0, 41, 33};

// A value is stored to within half a step, and sRGB's curve is at most 2.3 times as steep as 1.
static double tolerance_of(const FbFormat *format) {
  static const double steps[] = {1 / 255.0, 1 / 65535.0, 0, 1 / 2048.0, 0, 0};
  return 0.0001 + steps[format->type] * 0.53 * (2.3 + format->alpha);
}

static void assert_frosted(int32_t drawable, const char *words) {
  const FbSettings settings = test_settings(&fb_frosted_glass, words);
  g_autoptr(FbPicture) before = stage_pixels(drawable);
  g_assert_cmpint(stage_call(&fb_frosted_glass, drawable, -1, words), ==, drawable);
  g_autoptr(FbPicture) after = stage_pixels(drawable);
  g_autoptr(RefImage) source = ref_image_of(before);
  g_autoptr(RefImage) result = ref_image_of(after);
  g_autoptr(GArray) kernel = ref_frost_kernel(&settings, before->size);
  for (int y = 0; y < source->height; y++)
    for (int x = 0; x < source->width; x++)
      g_assert_cmpfloat(
          ref_difference(ref_frost(source, &settings, kernel, x, y), ref_at(result, x, y)), <=,
          tolerance_of(before->format));
}

static void assert_spread(int32_t layer) {
  const char *words =
      "noise=0 radius=24.3 fade=20.1 center-x=30 boundary-opacity=50 boundary-color=silver";
  const FbSettings settings = test_settings(&fb_color_spread, words);
  g_autoptr(FbPicture) before = stage_pixels(layer);
  stage_call(&fb_color_spread, layer, -1, words);
  g_autoptr(FbPicture) after = stage_pixels(layer);
  g_autoptr(RefImage) source = ref_image_of(before);
  g_autoptr(RefImage) result = ref_image_of(after);
  for (int y = 0; y < source->height; y++)
    for (int x = 0; x < source->width; x++) {
      const double t = ref_spread_coverage(&(RefScene){before->size}, &settings, x, y);
      g_assert_cmpfloat(ref_difference(ref_spread_color(ref_at(source, x, y), t, &settings),
                                       ref_at(result, x, y)),
                        <=, tolerance_of(before->format));
    }
}

static void test_every_precision(void) {
  for (int precision = GIMP_PRECISION_U8_LINEAR; precision <= GIMP_PRECISION_DOUBLE_GAMMA;
       precision += 50) {
    if (precision / 100 == 4) // GIMP's numbering skips these
      continue;
    for (int kind = 0; kind < 4; kind++) {
      g_test_message("Precision %d, kind %d", precision, kind);
      const int32_t image =
          stage_image(small.width, small.height, kind / 2 ? GIMP_GRAY : GIMP_RGB, precision);
      assert_frosted(stage_layer(image, small, kind % 2, paint_random, NULL), "radius=2.5");
      assert_spread(stage_layer(image, small, kind % 2, paint_random, NULL));
    }
  }
}

static void test_masks_and_channels_have_no_curve(void) {
  for (int deep = 0; deep < 2; deep++) {
    const int32_t image = stage_image(small.width, small.height, GIMP_RGB,
                                      deep ? GIMP_PRECISION_U16_GAMMA : GIMP_PRECISION_U8_GAMMA);
    const int32_t layer = stage_layer(image, small, true, paint_random, NULL);
    const int32_t mask = gimp_layer_create_mask(layer, GIMP_ADD_MASK_WHITE);
    const int32_t channel = gimp_channel_new(image, "c", 41, 33, 50, &(GimpRGB){0});
    gimp_layer_add_mask(layer, mask);
    gimp_image_insert_channel(image, channel, 0, 0);
    stage_paint(mask, paint_random, NULL);
    stage_paint(channel, paint_random, NULL);
    assert_frosted(mask, "radius=3");
    assert_frosted(channel, "radius=3 light=perceptual");
  }
}

static void test_offset_layer(void) {
  const int32_t image = stage_image(100, 100, GIMP_RGB, GIMP_PRECISION_U8_GAMMA);
  const FbRect overhanging = {-37, 60, 300, 150};
  assert_frosted(stage_layer(image, overhanging, true, paint_random, NULL), "radius=4 edge=wrap");
  assert_spread(stage_layer(image, overhanging, false, paint_random, NULL));
}

static void test_feathered_selection(void) {
  const int32_t image = stage_image(500, 400, GIMP_RGB, GIMP_PRECISION_FLOAT_GAMMA);
  const int32_t layer = stage_layer(image, (FbRect){20, 10, 480, 390}, false, paint_random, NULL);
  gimp_image_select_ellipse(image, GIMP_CHANNEL_OP_REPLACE, 200, 150, 120, 90);
  gimp_selection_feather(image, 15);
  g_autoptr(FbPicture) selection = stage_pixels(gimp_image_get_selection(image));
  g_autoptr(FbPicture) before = stage_pixels(layer);
  g_autoptr(FbPicture) whole = test_filter(&fb_frosted_glass, before, "radius=70");
  stage_call(&fb_frosted_glass, layer, -1, "radius=70");
  g_autoptr(FbPicture) after = stage_pixels(layer);
  for (int y = 0; y < 390; y++)
    for (int x = 0; x < 480; x++) {
      const float share = test_value(selection, x + 20, y + 10, 0);
      const float expected =
          test_value(before, x, y, 1) * (1 - share) + test_value(whole, x, y, 1) * share;
      g_assert_cmpfloat_with_epsilon(test_value(after, x, y, 1), expected, 0.0001);
    }
}

static void test_locked_alpha(void) {
  const int32_t image = stage_image(small.width, small.height, GIMP_RGB, GIMP_PRECISION_U8_GAMMA);
  const int32_t layer = stage_layer(image, small, true, paint_random, NULL);
  gimp_layer_set_lock_alpha(layer, TRUE);
  g_autoptr(FbPicture) before = stage_pixels(layer);
  g_autoptr(FbPicture) expected =
      test_render(&fb_frosted_glass, "radius=5", &(FbInputs){before, .lock_alpha = true});
  stage_call(&fb_frosted_glass, layer, -1, "radius=5");
  g_autoptr(FbPicture) after = stage_pixels(layer);
  test_assert_same_pixels(after, expected);
}

static void paint_green_and_black(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, 0);
  rgba[1] = (float)((x + y) % 2);
}

static void test_wide_gamut_profile(void) {
  const int32_t image = stage_image(64, 64, GIMP_RGB, GIMP_PRECISION_U16_GAMMA);
  GimpColorProfile *adobe = gimp_color_profile_new_rgb_adobe();
  gimp_image_set_color_profile(image, adobe);
  g_object_unref(adobe);
  const int32_t layer =
      stage_layer(image, (FbRect){0, 0, 64, 64}, false, paint_green_and_black, NULL);

  // The profile's own gamma of 2.2, and then its own luminance of green.
  stage_call(&fb_frosted_glass, layer, -1, "radius=60");
  g_autoptr(FbPicture) blurred = stage_pixels(layer);
  g_assert_cmpfloat_with_epsilon(
      pow(((uint16_t *)fb_picture_at(blurred, 32, 32))[1] / 65535.0, 2.2), 0.5, 0.001);
  stage_call(&fb_color_spread, layer, -1, "radius=0 fade=0 center-x=0");
  g_autoptr(FbPicture) grey = stage_pixels(layer);
  g_assert_cmpfloat_with_epsilon(pow(((uint16_t *)fb_picture_at(grey, 32, 32))[0] / 65535.0, 2.2),
                                 0.5 * 0.6273, 0.001);
}

static void test_values_above_one(void) {
  const int32_t image =
      stage_image(small.width, small.height, GIMP_RGB, GIMP_PRECISION_FLOAT_LINEAR);
  const int32_t layer = stage_layer(image, small, true, paint_flat, (float[]){40, 3, 0.5F, 1});
  stage_call(&fb_frosted_glass, layer, -1, "");
  stage_call(&fb_color_spread, layer, -1, "");
  g_autoptr(FbPicture) after = stage_pixels(layer);
  g_assert_cmpfloat_with_epsilon(test_value(after, 20, 16, 0), 40, 0.001);
}

static void paint_halves(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, x < 30 ? 0.2 : 0.8);
}

static void test_depth_and_noise_drawables(void) {
  const int32_t image = stage_image(60, 40, GIMP_RGB, GIMP_PRECISION_FLOAT_LINEAR);
  const int32_t depth = stage_layer(image, (FbRect){0, 0, 60, 40}, false, paint_halves, NULL);
  const int32_t noise = stage_layer(image, small, false, paint_flat, (float[]){0.5F, 0, 0, 1});
  const int32_t layer = stage_layer(image, (FbRect){10, 0, 50, 40}, false, paint_random, NULL);
  gimp_item_set_name(noise, "it's 噪声");
  // The canvas-sized depth lines up by position, and the noise leaves a radius of 12.
  g_autoptr(FbPicture) mask = stage_pixels(
      stage_call(&fb_color_spread, layer, depth,
                 "output=mask depth-type=distance units=pixels center-x=31 radius=22 noise=20 "
                 "fade=0 noise-layer=\"it's 噪声\""));
  for (int x = 0; x < 60; x++)
    if (x != 13)
      g_assert_cmpfloat(test_value(mask, x, 20, 0), ==, x > 13 && x < 30);
}

void add_drawable_tests(void) {
  g_test_add_func("/gimp/every-precision", test_every_precision);
  g_test_add_func("/gimp/masks-and-channels", test_masks_and_channels_have_no_curve);
  g_test_add_func("/gimp/offset-layer", test_offset_layer);
  g_test_add_func("/gimp/feathered-selection", test_feathered_selection);
  g_test_add_func("/gimp/locked-alpha", test_locked_alpha);
  g_test_add_func("/gimp/wide-gamut-profile", test_wide_gamut_profile);
  g_test_add_func("/gimp/values-above-one", test_values_above_one);
  g_test_add_func("/gimp/depth-and-noise-drawables", test_depth_and_noise_drawables);
}
