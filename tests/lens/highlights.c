// SPDX-License-Identifier: GPL-3.0-or-later
// `highlights`: what becomes a bright disc, and what must not.
#include "tests/support/patterns.h"

enum { SIDE = 200, MIDDLE = 100 };

// An ellipse in the middle of the picture, with a glow of 3 pixels around it.
typedef struct {
  double radius_x, radius_y;
  float value, background;
  float glow[3]; // added to the background
  float alpha;   // 0 stands for 1
} Spot;

static const Spot lamp = {4, 4, 1, 0.02F};
static const double lamp_pixels = 49;

static void paint_spot(int x, int y, float rgba[4], const void *data) {
  const Spot *spot = data;
  const double dx = x - MIDDLE, dy = y - MIDDLE;
  const bool inside = hypot(dx / spot->radius_x, dy / spot->radius_y) <= 1;
  const double glow = fmax(1 - (hypot(dx, dy) - spot->radius_x) / 3, 0);
  for (int c = 0; c < 3; c++)
    rgba[c] = inside ? spot->value : (float)(spot->background + glow * spot->glow[c]);
  rgba[3] = spot->alpha > 0 ? spot->alpha : 1;
}

static FbPicture *spot_picture(Spot spot) {
  return test_picture("RGBA float", SIDE, SIDE, paint_spot, &spot);
}

// What `highlights=60`, which is three stops, adds to the middle of the disc.
static double gained(Spot spot, const char *words, int channel) {
  g_autoptr(FbPicture) picture = spot_picture(spot);
  g_autoptr(FbPicture) plain = test_filter(&fb_frosted_glass, picture, "radius=20 %s", words);
  g_autoptr(FbPicture) lit =
      test_filter(&fb_frosted_glass, picture, "radius=20 highlights=60 %s", words);
  return test_value(lit, MIDDLE, MIDDLE, channel) - test_value(plain, MIDDLE, MIDDLE, channel);
}

static void test_gain(void) {
  const double expected = 7 * lamp_pixels / (G_PI * 20 * 20);
  g_assert_cmpfloat_with_epsilon(gained(lamp, "", 1), expected, 1e-4);
  g_assert_cmpfloat_with_epsilon(gained(lamp, "vary=gradient start-y=0 end-y=10", 1), expected,
                                 0.002);
  g_assert_cmpfloat_with_epsilon(gained((Spot){4, 4, 1, 0.7F}, "", 1), expected, 1e-4);

  const Spot veiled = {4, 4, 1, 0.02F, .alpha = 0.995F};
  g_assert_cmpfloat_with_epsilon(gained(veiled, "", 1), expected, 1e-4);
  g_assert_cmpfloat(gained(veiled, "", 3), ==, 0);
}

static void paint_moved_lamp(int x, int y, float rgba[4], const void *by) {
  paint_spot(x - *(const int *)by, y - *(const int *)by, rgba, &lamp);
}

// The search goes by strips of rows and words of columns, and a lamp may lie across any of them.
static void test_place_does_not_matter(void) {
  const double expected = 0.02 + (8 - 0.02) * lamp_pixels / (G_PI * 20 * 20);
  for (int by = 10; by <= 34; by++) {
    g_autoptr(FbPicture) picture =
        test_picture(by % 2 ? "R'G'B' u8" : "R'G'B'A u8", SIDE, SIDE, paint_moved_lamp, &by);
    g_autoptr(FbPicture) lit = test_filter(&fb_frosted_glass, picture, "radius=20 highlights=60");
    g_assert_cmpfloat_with_epsilon(test_value(lit, MIDDLE + by, MIDDLE + by, 0), expected, 0.005);
  }
}

// It is as if the picture had held the light.
static void test_perceptual(void) {
  g_autoptr(FbPicture) clipped = spot_picture(lamp);
  g_autoptr(FbPicture) bright = spot_picture((Spot){4, 4, 8, 0.02F});
  g_autoptr(FbPicture) ours =
      test_filter(&fb_frosted_glass, clipped, "radius=20 light=perceptual highlights=60");
  g_autoptr(FbPicture) truth = test_filter(&fb_frosted_glass, bright, "radius=20 light=perceptual");
  g_assert_cmpfloat_with_epsilon(test_value(ours, MIDDLE, MIDDLE, 0),
                                 test_value(truth, MIDDLE, MIDDLE, 0), 1e-4);
}

static void test_color_of_glow(void) {
  const Spot amber = {4, 4, 1, 0.02F, {0.8F, 0.4F, 0.08F}};
  const double red = gained(amber, "", 0);
  g_assert_cmpfloat_with_epsilon(red, gained(lamp, "", 0), 1e-4);
  g_assert_cmpfloat_with_epsilon(gained(amber, "", 1) / red, 0.5, 0.03);
  g_assert_cmpfloat_with_epsilon(gained(amber, "", 2) / red, 0.1, 0.03);
}

static void test_not_lamps(void) {
  const Spot spots[] = {
      {60, 60, 1, 0.02F},     // a wall
      {4, 4, 1, 0.93F},       // the brightest part of a shirt
      {12, 3, 1, 0.7F},       // a fold in one
      {14, 0.9, 1, 0.02F},    // a line
      {0.5, 0.5, 1, 0.02F},   // a hot pixel
      {4, 4, 0.95F, 0.02F},   // white paint
      {4, 4, 3, 0.02F},       // a lamp that kept its light
      {4, 4, 1, 0, {0}, 0.3F} // mostly transparent
  };
  for (size_t i = 0; i < G_N_ELEMENTS(spots); i++) {
    g_test_message("Spot %zu", i);
    g_assert_cmpfloat(gained(spots[i], "", 0), ==, 0);
  }
}

// `data` is the share of the pixels that are white.
static void paint_salt(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, g_test_rand_double() < *(const double *)data ? 1 : 0.02);
}

static void test_noise(void) {
  const double shares[] = {0.003, 0.1, 0.35, 0.7, 1};
  for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
    g_autoptr(FbPicture) salt = test_picture("Y' u8", 203, 97, paint_salt, &shares[i]);
    g_autoptr(FbPicture) plain = test_filter(&fb_frosted_glass, salt, "radius=12");
    g_autoptr(FbPicture) lit = test_filter(&fb_frosted_glass, salt, "radius=12 highlights=100");
    double gain = 0;
    for (int at = 0; at < 203 * 97; at++)
      gain += test_value(lit, at % 203, at / 203, 0) - test_value(plain, at % 203, at / 203, 0);
    g_assert_cmpfloat(gain / (203 * 97), <=, 0.02 * shares[i]);
  }
}

static void test_sharp_pixels_stay(void) {
  g_autoptr(FbPicture) picture = spot_picture(lamp);
  const char *const cases[] = {"radius=1", "radius=20 vary=gradient start-y=60",
                               "radius=2 vary=gradient start-y=0"};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(FbPicture) plain = test_filter(&fb_frosted_glass, picture, "%s", cases[i]);
    g_autoptr(FbPicture) lit =
        test_filter(&fb_frosted_glass, picture, "%s highlights=100", cases[i]);
    test_assert_same_pixels(lit, plain);
  }
}

static void test_masks_are_not_light(void) {
  g_autoptr(FbPicture) mask = test_picture("Y float", SIDE, SIDE, paint_spot, &lamp);
  const FbInputs inputs = {mask, .coverage = true};
  g_autoptr(FbPicture) plain = test_render(&fb_frosted_glass, "radius=20", &inputs);
  g_autoptr(FbPicture) lit = test_render(&fb_frosted_glass, "radius=20 highlights=100", &inputs);
  test_assert_same_pixels(lit, plain);
}

// The lamp is smaller than a pixel of the smallest view.
static void test_scaled_views(void) {
  g_autoptr(FbPicture) picture = spot_picture(lamp);
  const FbSettings settings = test_settings(&fb_frosted_glass, "radius=36 highlights=80");
  const double expected = 0.02 + (16 - 0.02) * lamp_pixels / (G_PI * 36 * 36);
  for (int side = 19; side <= SIDE; side += 60) {
    const FbSize size = {side, side};
    g_autoptr(FbPicture) view =
        test_render_view(&settings, &(FbInputs){picture}, size, fb_rect_of_size(size));
    g_assert_cmpfloat_with_epsilon(test_value(view, side / 2, side / 2, 0), expected, 1e-3);
  }
}

// Lamps of all sizes, some cut by the border.
static void paint_lamps(int x, int y, float rgba[4], const void *data) {
  const int radius = 1 + (x / 29 + y / 29) % 7;
  paint_grey(rgba, hypot((x + 12) % 29 - 14, (y + 12) % 29 - 14) <= radius ? 1 : 0.02);
}

static void test_crops(void) {
  g_autoptr(FbPicture) picture = test_picture("R'G'B' u8", 301, 203, paint_lamps, NULL);
  const FbSettings settings =
      test_settings(&fb_frosted_glass, "radius=14 highlights=30 vary=gradient start-y=0");
  const FbSize sizes[] = {picture->size, {130, 88}};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autoptr(FbPicture) whole =
        test_render_view(&settings, &(FbInputs){picture}, sizes[i], fb_rect_of_size(sizes[i]));
    for (int k = 0; k < 8; k++) {
      const FbRect crop = {g_test_rand_int_range(0, 100), g_test_rand_int_range(0, 60), 30, 28};
      g_autoptr(FbPicture) part = test_render_view(&settings, &(FbInputs){picture}, sizes[i], crop);
      test_assert_same_pixels(part, whole);
    }
  }
  g_assert_true(fb_rect_equal(
      fb_render_reads(&settings, picture->size, false, (FbRect){9, 9, 1, 1}), picture->area));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/highlights/gain", test_gain);
  g_test_add_func("/highlights/place-does-not-matter", test_place_does_not_matter);
  g_test_add_func("/highlights/perceptual", test_perceptual);
  g_test_add_func("/highlights/color-of-glow", test_color_of_glow);
  g_test_add_func("/highlights/not-lamps", test_not_lamps);
  g_test_add_func("/highlights/noise", test_noise);
  g_test_add_func("/highlights/sharp-pixels-stay", test_sharp_pixels_stay);
  g_test_add_func("/highlights/masks-are-not-light", test_masks_are_not_light);
  g_test_add_func("/highlights/scaled-views", test_scaled_views);
  g_test_add_func("/highlights/crops", test_crops);
  return g_test_run();
}
