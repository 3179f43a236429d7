// SPDX-License-Identifier: GPL-3.0-or-later
// What must hold of Frosted Glass whatever the method, and the faults that other blurs have had.
#include "tests/support/patterns.h"

#define frost(...) test_filter(&fb_frosted_glass, __VA_ARGS__)

static const double radii_of_each_method[] = {2, 5, 26, 30, 40, 57, 70, 126, 140, 211, 330};

// Only a large picture is refined at the least radius that can be.
static int side_for(double radius) {
  return radius == 26 ? 1024 : (int)(1.4 * radius) + 20;
}

static void test_flat_stays_flat(void) {
  static const char *const encodings[] = {"R'G'B' u8", "R'G'B'A u8", "Y' u16",      "R'G'B'A u16",
                                          "YA u8",     "RGBA float", "R'G'B' float"};
  for (int i = 0; i < 70; i++) {
    float color[4];
    paint_random(0, 0, color, NULL);
    color[0] = powf(color[0], 6);
    color[3] = fmaxf(color[3], 0.1F);
    g_autoptr(FbPicture) flat = test_picture(encodings[i % 7], g_test_rand_int_range(1, 150),
                                             g_test_rand_int_range(1, 90), paint_flat, color);
    g_autoptr(FbPicture) result = frost(
        flat, "radius=%g smoothness=%d edge=%s", exp(g_test_rand_double_range(-1, log(10000))),
        i % 2 ? 100 : g_test_rand_int_range(2, 100), test_edges[i % (flat->format->alpha ? 3 : 4)]);
    if (flat->format->type != FB_FLOAT) {
      test_assert_same_pixels(result, flat);
      continue;
    }
    const float *want = (const float *)flat->pixels, *got = (const float *)result->pixels;
    for (size_t k = 0; k < flat->stride / sizeof(float) * (size_t)flat->size.height; k++)
      g_assert_cmpfloat_with_epsilon(got[k], want[k], 0.00001);
  }
}

static void test_no_blur_changes_nothing(void) {
  g_autoptr(FbPicture) picture = test_picture("R'G'B'A float", 37, 21, paint_random, NULL);
  g_autoptr(FbPicture) no_radius = frost(picture, "radius=0");
  g_autoptr(FbPicture) no_mix = frost(picture, "mix=0");
  test_assert_same_pixels(no_radius, picture);
  test_assert_same_pixels(no_mix, picture);
}

// Red within the box, and elsewhere a green that must never show.
static void paint_red_box(int x, int y, float rgba[4], const void *data) {
  paint_white_box(x, y, rgba, data);
  rgba[3] = rgba[0];
  rgba[1] = 1 - rgba[0];
  rgba[2] = 0;
}

static void test_transparent_surroundings(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(radii_of_each_method); i++) {
    const double radius = radii_of_each_method[i];
    const int side = side_for(radius);
    g_autoptr(FbPicture) box =
        test_picture("RGBA float", side, side, paint_red_box, &(FbRect){0, 0, 10, 10});
    g_autoptr(FbPicture) result = frost(box, "radius=%g edge=transparent", radius);
    g_assert_cmpfloat(test_value(result, 5, 5, 3), >, 0);
    for (int y = 0; y < side; y++)
      for (int x = 0; x < side; x++) {
        const float *p = (const float *)fb_picture_at(result, x, y);
        g_assert_true(p[3] == 0 || hypot(MAX(x - 9, 0), MAX(y - 9, 0)) <= 1.25 * radius + 2);
        g_assert_cmpfloat_with_epsilon(p[0], p[3] > 0, 1e-6);
        g_assert_cmpfloat(p[1], ==, p[3] == 0);
      }
  }
}

static void paint_spoilt_corner(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, x == 3 && y == 3 ? *(const float *)data : 0.25);
}

static void test_point_of_light(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(radii_of_each_method); i++) {
    const double radius = radii_of_each_method[i], level = 9999.75 / (G_PI * radius * radius);
    const int side = side_for(radius);
    g_autoptr(FbPicture) star =
        test_picture("RGBA float", side, side, paint_spoilt_corner, &(float){10000});
    g_autoptr(FbPicture) result = frost(star, "radius=%g edge=extend", radius);
    for (int y = 0; y < side; y++)
      for (int x = 0; x < side; x++) {
        const double distance = hypot(x - 3, y - 3), value = test_value(result, x, y, 0);
        if (distance > 1.25 * radius + 2)
          g_assert_cmpfloat_with_epsilon(value, 0.25, 0.0001);
        if (distance < 0.9 * radius - 1)
          g_assert_cmpfloat_with_epsilon(value, 0.25 + level, 0.002 * level);
        if (x > 3)
          g_assert_cmpfloat(value, <, test_value(result, x - 1, y, 0) + 0.012 * (0.25 + level));
        // No ring, dark or bright, comes to one level of 8-bit sRGB.
        g_assert_cmpfloat(value, >, 0.25 * 0.988);
        g_assert_cmpfloat(value, <, (0.25 + level) * 1.012);
      }
  }
}

// The light changes the method around it, which must not show from afar either.
static void check_light_in_texture(int side, int radius) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", side, side, paint_patchy, NULL);
  float *light = (float *)fb_picture_at(picture, 101, 152);
  paint_grey(light, 0);
  g_autoptr(FbPicture) dark = frost(picture, "radius=%d", radius);
  paint_grey(light, 10000);
  g_autoptr(FbPicture) lit = frost(picture, "radius=%d", radius);
  for (int y = 0; y < 400; y++)
    for (int x = 0; x < 400; x++)
      if (hypot(x - 101, y - 152) > 1.25 * radius + 2)
        g_assert_cmpfloat_with_epsilon(test_value(lit, x, y, 0), test_value(dark, x, y, 0), 0.0001);
}

static void test_point_of_light_in_texture(void) {
  check_light_in_texture(1024, 26);
  for (int radius = 57; radius < 200; radius += 35)
    check_light_in_texture(400, radius);
}

static void test_broken_values_read_as_zero(void) {
  const float broken[] = {NAN, INFINITY, -INFINITY};
  g_autoptr(FbPicture) dark = test_picture("RGBA float", 40, 30, paint_spoilt_corner, &(float){0});
  for (size_t i = 0; i < 6; i++) {
    g_autoptr(FbPicture) picture =
        test_picture("RGBA float", 40, 30, paint_spoilt_corner, &broken[i % 3]);
    const char *words = i < 3 ? "radius=4 mix=50" : "radius=80";
    g_autoptr(FbPicture) result = frost(picture, "%s", words);
    g_autoptr(FbPicture) expected = frost(dark, "%s", words);
    test_assert_same_pixels(result, expected);
  }
}

static void paint_checker(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, (x + y) % 2);
}

static void test_blur_does_not_darken(void) {
  g_autoptr(FbPicture) checker = test_picture("Y' u8", 64, 64, paint_checker, NULL);
  g_autoptr(FbPicture) result = frost(checker, "radius=20");
  for (int i = 0; i < 64 * 64; i++)
    g_assert_cmpint(abs(result->pixels[i] - 188), <=, 1);
}

static void test_border_does_not_take_over(void) {
  g_autoptr(FbPicture) line =
      test_picture("RGB float", 64, 64, paint_white_box, &(FbRect){0, 0, 1, 64});
  g_autoptr(FbPicture) result = frost(line, "radius=20");
  g_assert_cmpfloat(test_value(result, 0, 32, 0), <=, 0.07);
  g_assert_cmpfloat(test_value(result, 0, 32, 0), >, 0.06);
}

static void test_huge_radius_gives_the_mean(void) {
  g_autoptr(FbPicture) quarter =
      test_picture("RGB float", 16, 16, paint_white_box, &(FbRect){0, 0, 8, 8});
  for (int radius = 1000; radius <= 10000; radius += 9000) {
    g_autoptr(FbPicture) result = frost(quarter, "radius=%d", radius);
    for (int i = 0; i < 16; i++)
      g_assert_cmpfloat_with_epsilon(test_value(result, i, i, 0), 0.25, 0.001);
  }
}

static void test_locked_alpha(void) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 50, 40, paint_random, NULL);
  g_autoptr(FbPicture) free = frost(picture, "radius=6");
  g_autoptr(FbPicture) locked =
      test_render(&fb_frosted_glass, "radius=6", &(FbInputs){picture, .lock_alpha = true});
  for (int x = 0; x < 50; x++) {
    g_assert_cmpfloat(test_value(locked, x, 20, 3), ==, test_value(picture, x, 20, 3));
    g_assert_cmpfloat_with_epsilon(test_value(locked, x, 20, 0), test_value(free, x, 20, 0), 1e-6);
  }
}

static void test_zoomed_out(void) {
  g_autoptr(FbPicture) step =
      test_picture("RGB float", 400, 200, paint_white_box, &(FbRect){200, 0, 200, 200});
  const FbSettings settings = test_settings(&fb_frosted_glass, "radius=40");
  g_autoptr(FbPicture) view =
      test_render_view(&settings, &(FbInputs){step}, (FbSize){100, 50}, (FbRect){0, 0, 100, 50});
  int transition = 0;
  for (int x = 0; x < 100; x++)
    transition += test_value(view, x, 25, 0) > 1e-4 && test_value(view, x, 25, 0) < 1 - 1e-4;
  g_assert_cmpint(transition, ==, 20);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/blur/flat-stays-flat", test_flat_stays_flat);
  test_add_for_each_isa("/blur/transparent-surroundings", test_transparent_surroundings);
  test_add_for_each_isa("/blur/point-of-light", test_point_of_light);
  g_test_add_func("/blur/point-of-light-in-texture", test_point_of_light_in_texture);
  test_add_for_each_isa("/blur/broken-values-read-as-zero", test_broken_values_read_as_zero);
  g_test_add_func("/blur/no-blur-changes-nothing", test_no_blur_changes_nothing);
  g_test_add_func("/blur/does-not-darken", test_blur_does_not_darken);
  g_test_add_func("/blur/border-does-not-take-over", test_border_does_not_take_over);
  g_test_add_func("/blur/huge-radius-gives-the-mean", test_huge_radius_gives_the_mean);
  g_test_add_func("/blur/locked-alpha", test_locked_alpha);
  g_test_add_func("/blur/zoomed-out", test_zoomed_out);
  return g_test_run();
}
