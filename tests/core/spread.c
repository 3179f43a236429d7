// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/reference/reference.h"
#include "tests/support/patterns.h"

#define spread(...) test_filter(&fb_color_spread, __VA_ARGS__)

// A rolling floor with blocks on it.
static void paint_terrain(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, x % 50 < 12 && y > 20 ? 2.5 : 3 + 0.3 * sin(x * 0.1) - 0.004 * y);
}

static char *random_words(int round, bool has_depth) {
  static const char *const units[] = {"percent", "pixels", "scene"};
  const int unit = g_test_rand_int_range(0, has_depth ? 3 : 2);
  const double size = (double[]){40, 60, 1.5}[unit];
  return g_strdup_printf(
      "depth-type=distance units=%s center-x=%g center-y=%g center-z=%g radius=%g fade=%g noise=%g "
      "noise-size=%g noise-layer=n pitch=%g fov=%g intensity=%g invert=%s boundary-color=#%06x "
      "boundary-opacity=%g boundary-brightness=%g",
      units[unit], g_test_rand_double_range(-20, 120), g_test_rand_double_range(-20, 120),
      has_depth && round % 3 == 0 ? 2.8 : 0, size * g_test_rand_double(),
      round % 5 ? size * g_test_rand_double_range(0.1, 1) : 0, size * g_test_rand_double() / 3,
      size * g_test_rand_double_range(0.2, 1), g_test_rand_double_range(-90, 90),
      g_test_rand_double_range(20, 140), round % 4 ? 100 : 55.0, round % 7 ? "false" : "true",
      (unsigned)g_test_rand_int_range(0, 1 << 24), round % 3 ? 70.0 : 0, g_test_rand_double() * 2);
}

static void check_against_reference(FbSize size, int round) {
  const bool has_depth = round % 2;
  g_autoptr(FbPicture) picture =
      test_picture("RGBA float", size.width, size.height, paint_random, NULL);
  g_autoptr(FbPicture) depth =
      test_picture("Y float", size.width, size.height, paint_terrain, NULL);
  g_autoptr(FbPicture) noise = test_picture("RGB float", 7, 5, paint_random, NULL);
  g_autofree char *words = random_words(round, has_depth);
  g_test_message("%s", words);
  const FbSettings settings = test_settings(&fb_color_spread, words);
  const FbInputs inputs = {picture, .depth = {has_depth ? depth : NULL}, .noise = noise};
  g_autoptr(FbPicture) result = test_render(&fb_color_spread, words, &inputs);

  g_autoptr(RefImage) source = ref_image_of(picture);
  g_autoptr(RefImage) ours = ref_image_of(result);
  g_autoptr(RefImage) z = ref_image_of(depth);
  g_autoptr(RefImage) texture = ref_image_of(noise);
  const RefScene scene = {size, has_depth ? z : NULL, texture};
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++) {
      const double t = ref_spread_coverage(&scene, &settings, x, y);
      const RefPixel want = ref_spread_color(ref_at(source, x, y), t, &settings);
      g_assert_cmpfloat(ref_difference(want, ref_at(ours, x, y)), <=, 0.001);
      g_assert_cmpfloat(ref_at(ours, x, y).a, ==, want.a);
    }
}

static void test_against_reference(void) {
  static const FbSize sizes[] = {{1, 1}, {37, 1}, {1, 29}, {97, 61}, {45, 120}};
  for (int round = 0; round < 60; round++)
    check_against_reference(sizes[round / 2 % 5], round);
  // Large enough to have zones that are plainly inside and outside.
  for (int round = 0; round < 8; round++)
    check_against_reference((FbSize){331, 203}, round);
}

// Slopes with a near pillar, holes and a band of sky. `data` is the map's width, an int.
static void paint_landscape(int x, int y, float rgba[4], const void *data) {
  const double width = *(const int *)data, u = x / width, v = y / width;
  const double ground = fabs(u - 0.3) < 0.04 ? 2 : 3.5 - v + 0.1 * sin(20 * u);
  paint_grey(rgba, v < 0.1 ? INFINITY : (x + 3 * y) % 89 == 0 ? NAN : ground);
}

// With a fade that reaches every surface, no zone and no octave is skipped, and the coverage says
// how far beyond the ragged radius each point is. That gives the coverage of any other edge.
static void test_skipping_changes_nothing(void) {
  enum { WIDTH = 450, HEIGHT = 300, WIDE = 1000 };
  g_autoptr(FbPicture) picture = test_picture("RGBA float", WIDTH, HEIGHT, paint_random, NULL);
  for (int round = 0; round < 9; round++) {
    const int side = (int[]){WIDTH, 120, 600}[round % 3];
    g_autoptr(FbPicture) map = test_picture("Y float", side, side * 2 / 3, paint_landscape, &side);
    const FbInputs inputs = {picture, .depth = {map}};
    const double radius = g_test_rand_double_range(40, 250), fade = g_test_rand_double_range(3, 40);
    g_autofree char *common = g_strdup_printf(
        "output=mask depth-type=distance units=pixels center-x=%g center-y=%g noise=%g "
        "depth-edges=hard depth-radial=%s",
        g_test_rand_double_range(0, 100), g_test_rand_double_range(30, 100),
        g_test_rand_double_range(0, 80), round % 2 ? "true" : "false");
    g_autofree char *wide_words = g_strdup_printf("%s radius=0 fade=%d", common, WIDE);
    g_autofree char *words = g_strdup_printf("%s radius=%.9g fade=%.9g", common, radius, fade);
    g_autoptr(FbPicture) wide = test_render(&fb_color_spread, wide_words, &inputs);
    g_autoptr(FbPicture) mask = test_render(&fb_color_spread, words, &inputs);
    for (int y = 0; y < HEIGHT; y++)
      for (int x = 0; x < WIDTH; x++) {
        const double beyond = (1 - test_value(wide, x, y, 0)) * WIDE - radius;
        g_assert_cmpfloat_with_epsilon(test_value(mask, x, y, 0), CLAMP(1 - beyond / fade, 0, 1),
                                       1e-4);
      }
  }
}

static void test_crops_agree_across_zones(void) {
  const int side = 150;
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 450, 300, paint_random, NULL);
  g_autoptr(FbPicture) map = test_picture("Y float", side, 100, paint_landscape, &side);
  const FbInputs inputs = {picture, .depth = {map}};
  const FbSettings settings = test_settings(
      &fb_color_spread, "depth-type=distance radius=35 intensity=70 boundary-opacity=60");
  g_autoptr(FbPicture) whole = test_render_view(&settings, &inputs, picture->size, picture->area);
  for (int x = 1; x < 450; x += 29) {
    const FbRect area = {x, x / 3, g_test_rand_int_range(1, 451 - x), 70};
    g_autoptr(FbPicture) crop = test_render_view(&settings, &inputs, picture->size, area);
    test_assert_same_pixels(crop, whole);
  }
}

static void test_noise_is_pinned(void) {
  static const float pinned[2][4] = {{0.79909F, 0.80372F, 0.70712F, 0.84485F},
                                     {0.61853F, 0.82045F, 0.81186F, 0.87778F}};
  g_autoptr(FbPicture) blank = test_picture("Y float", 200, 100, paint_random, NULL);
  for (int seed = 0; seed < 2; seed++) {
    g_autoptr(FbPicture) mask =
        spread(blank, "output=mask radius=0 noise=1000 fade=2000 noise-size=20 seed=%d", seed);
    for (int i = 0; i < 4; i++)
      g_assert_cmpfloat_with_epsilon(test_value(mask, 13 + 50 * i, 20 * i, 0), pinned[seed][i],
                                     2e-5);
  }
}

static void test_noise_is_the_same_at_any_size(void) {
  g_autoptr(FbPicture) small = test_picture("Y float", 101, 67, paint_random, NULL);
  g_autoptr(FbPicture) large = test_picture("Y float", 303, 201, paint_random, NULL);
  const char *words = "output=mask radius=20 noise=20 fade=30 seed=7";
  const FbSettings settings = test_settings(&fb_color_spread, words);
  g_autoptr(FbPicture) from_small = spread(small, "%s", words);
  g_autoptr(FbPicture) from_large = spread(large, "%s", words);
  g_autoptr(FbPicture) zoomed =
      test_render_view(&settings, &(FbInputs){large}, small->size, small->area);
  for (int y = 0; y < 67; y++)
    for (int x = 0; x < 101; x++) {
      const float t = test_value(from_small, x, y, 0);
      g_assert_cmpfloat_with_epsilon(test_value(from_large, 3 * x + 1, 3 * y + 1, 0), t, 0.001);
      g_assert_cmpfloat_with_epsilon(test_value(zoomed, x, y, 0), t, 0.001);
    }
}

static void paint_wall(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, 2);
}

// On an upright wall, ground noise is the same at every height, and volume noise is not.
static void test_noise_spaces(void) {
  g_autoptr(FbPicture) wall = test_picture("Y float", 81, 81, paint_wall, NULL);
  for (int ground = 0; ground < 2; ground++) {
    g_autofree char *words =
        g_strdup_printf("output=mask depth-type=distance radius=0 noise=30 fade=200 noise-space=%s",
                        ground ? "ground" : "volume");
    g_autoptr(FbPicture) mask =
        test_render(&fb_color_spread, words, &(FbInputs){wall, .depth = {wall}});
    double largest = 0;
    for (int x = 0; x < 81; x++)
      largest = fmax(largest, fabsf(test_value(mask, x, 10, 0) - test_value(mask, x, 70, 0)));
    g_assert_true(ground ? largest < 1e-5 : largest > 0.02);
  }
}

static void paint_steps_and_sky(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, (double[]){2, 3, INFINITY, 6}[x / 10]);
}

static void test_depth_output_and_sky(void) {
  g_autoptr(FbPicture) steps = test_picture("Y float", 40, 20, paint_steps_and_sky, NULL);
  const FbInputs inputs = {steps, .depth = {steps}};
  g_autoptr(FbPicture) depth =
      test_render(&fb_color_spread, "output=depth depth-type=distance", &inputs);
  g_autoptr(FbPicture) mask =
      test_render(&fb_color_spread, "output=mask depth-type=distance radius=1e30", &inputs);
  for (int i = 0; i < 4; i++) {
    g_assert_cmpfloat_with_epsilon(test_value(depth, 10 * i + 5, 5, 0),
                                   ((double[]){1, 0.5, 0, 0})[i], 1e-6);
    g_assert_cmpfloat(test_value(mask, 10 * i + 5, 5, 0), ==, i != 2);
  }

  g_autoptr(GError) error = NULL;
  const FbSettings on_sky = test_settings(&fb_color_spread, "depth-type=distance center-x=60");
  g_assert_null(test_try_render(&on_sky, &inputs, &error));
  test_assert_error_says(error, "sky");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/spread/against-reference", test_against_reference);
  test_add_for_each_isa("/spread/skipping-changes-nothing", test_skipping_changes_nothing);
  test_add_for_each_isa("/spread/crops-agree-across-zones", test_crops_agree_across_zones);
  test_add_for_each_isa("/spread/noise-is-pinned", test_noise_is_pinned);
  g_test_add_func("/spread/noise-is-the-same-at-any-size", test_noise_is_the_same_at_any_size);
  g_test_add_func("/spread/noise-spaces", test_noise_spaces);
  g_test_add_func("/spread/depth-output-and-sky", test_depth_output_and_sky);
  return g_test_run();
}
