// SPDX-License-Identifier: GPL-3.0-or-later
// The keys that shape the blur: `blades`, `blade-angle`, `near-blur` and `focus-z`.
#include "tests/support/patterns.h"

enum { WIDTH = 300, HEIGHT = 120, MIDDLE = 60 };

// A point of light in the middle of the left and of the right third.
static void paint_two_points(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, y == MIDDLE && (x == 50 || x == 250));
}

// z is 1, 1.6 and 4 in the three thirds, so the outer two are as far out of the middle's focus.
static void paint_three_planes(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, x < 100 ? 1 : x < 200 ? 1.6 : 4);
}

static FbPicture *blur_points(const char *words) {
  g_autoptr(FbPicture) points = test_picture("Y float", WIDTH, HEIGHT, paint_two_points, NULL);
  g_autoptr(FbPicture) z = test_picture("Y float", WIDTH, HEIGHT, paint_three_planes, NULL);
  return test_render(&fb_frosted_glass, words, &(FbInputs){points, .depth = {z}});
}

// How far inside the aperture a point is, in pixels. A polygon of the disc's area has the apothem
// r √(π ÷ (n tan(π/n))), and at angle 0 the first side's normal is half a sector from upright.
static double inside_aperture(double radius, int blades, double angle, int x, int y) {
  double least = blades ? INFINITY : radius - hypot(x, y);
  for (int i = 0; i < blades; i++) {
    const double turn = (angle / 180 + (2.0 * i + 1) / blades) * G_PI;
    least = fmin(least, radius * sqrt(G_PI / (blades * tan(G_PI / blades))) + x * sin(turn) +
                            y * cos(turn));
  }
  return least;
}

static void assert_aperture(const FbPicture *result, int at, double radius, int blades,
                            double angle) {
  for (int y = -45; y <= 45; y++)
    for (int x = -45; x <= 45; x++) {
      const double inside = inside_aperture(radius, blades, angle, x, y);
      const double value = test_value(result, at + x, MIDDLE + y, 0) * G_PI * radius * radius;
      if (fabs(inside) > 1.5)
        g_assert_cmpfloat_with_epsilon(value, inside > 0, 0.02);
    }
}

static void test_polygons(void) {
  const char *const modes[] = {"", "vary=gradient start-y=-2 end-y=-1",
                               "vary=map depth-min=0 depth-max=1",
                               "vary=depth depth-type=distance focus-range=0"};
  for (int i = 0; i < 12; i++) {
    const int blades = i < 4 ? 3 : g_test_rand_int_range(4, 17);
    const int angle = i < 4 ? 0 : g_test_rand_int_range(-360, 360);
    g_autofree char *words =
        g_strdup_printf("radius=20 blades=%d blade-angle=%d %s", blades, angle, modes[i % 4]);
    g_test_message("%s", words);
    g_autoptr(FbPicture) result = blur_points(words);
    assert_aperture(result, 50, 20, blades, angle);
    assert_aperture(result, 250, 20, blades, angle);
  }
}

static void test_corner_is_up(void) {
  g_autoptr(FbPicture) upright = blur_points("radius=20 blades=3");
  g_assert_cmpfloat(test_value(upright, 50, MIDDLE - 26, 0), >, 0);
  g_assert_cmpfloat_with_epsilon(test_value(upright, 50, MIDDLE + 18, 0), 0, 1e-7);
  g_autoptr(FbPicture) turned = blur_points("radius=20 blades=3 blade-angle=90");
  g_assert_cmpfloat(test_value(turned, 50 - 26, MIDDLE, 0), >, 0);
  g_assert_cmpfloat_with_epsilon(test_value(turned, 50 + 18, MIDDLE, 0), 0, 1e-7);
}

static void test_too_few_blades(void) {
  const FbSettings settings = test_settings(&fb_frosted_glass, "blades=2");
  g_autoptr(GError) error = NULL;
  g_assert_false(fb_settings_check(&settings, (FbSize){WIDTH, HEIGHT}, false, &error));
  test_assert_error_says(error, "from 3 to 16");
}

static void test_near_blur(void) {
  const char *const lens = "radius=20 vary=depth depth-type=distance focus-range=0";
  g_autofree char *half_words = g_strconcat(lens, " near-blur=50", NULL);
  g_autoptr(FbPicture) half = blur_points(half_words);
  assert_aperture(half, 50, 10, 0, 0);
  assert_aperture(half, 250, 20, 0, 0);
  g_autofree char *none_words = g_strconcat(lens, " near-blur=0", NULL);
  g_autoptr(FbPicture) none = blur_points(none_words);
  g_assert_cmpfloat_with_epsilon(test_value(none, 50, MIDDLE, 0), 1, 1e-6);
  assert_aperture(none, 250, 20, 0, 0);
}

// At z = 2, 1/z is a half from the near plane's and a quarter from the far plane's.
static void test_focus_z(void) {
  g_autoptr(FbPicture) result =
      blur_points("radius=20 vary=depth depth-type=distance focus-range=0 focus-z=2");
  assert_aperture(result, 50, 20, 0, 0);
  assert_aperture(result, 250, 10, 0, 0);
}

// A triangle's corners reach more than half as far again as its disc.
static void test_reads_cover_corners(void) {
  const char *const cases[] = {"radius=30 blades=3", "radius=70 blades=3 blade-angle=90",
                               "radius=70 blades=3 vary=gradient start-y=-2 end-y=-1"};
  const FbRect crop = {190, 190, 20, 20};
  g_autoptr(FbPicture) whole = test_picture("RGBA float", 400, 400, paint_random, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const FbSettings settings = test_settings(&fb_frosted_glass, cases[i]);
    const FbRect reads = fb_render_reads(&settings, whole->size, false, crop);
    g_assert_cmpint(reads.width, <, 400);
    g_autoptr(FbPicture) part = fb_picture_new(whole->format, whole->size, reads, NULL);
    fb_picture_copy(part, whole, reads);
    g_autoptr(FbPicture) ours = test_render_view(&settings, &(FbInputs){part}, whole->size, crop);
    g_autoptr(FbPicture) full = test_render_view(&settings, &(FbInputs){whole}, whole->size, crop);
    test_assert_same_pixels(ours, full);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/aperture/polygons", test_polygons);
  g_test_add_func("/aperture/corner-is-up", test_corner_is_up);
  g_test_add_func("/aperture/too-few-blades", test_too_few_blades);
  g_test_add_func("/aperture/near-blur", test_near_blur);
  g_test_add_func("/aperture/focus-z", test_focus_z);
  g_test_add_func("/aperture/reads-cover-corners", test_reads_cover_corners);
  return g_test_run();
}
