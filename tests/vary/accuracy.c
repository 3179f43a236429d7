// SPDX-License-Identifier: GPL-3.0-or-later
// Each pixel against the true disc of its own size.
#include "tests/vary/common.h"

static const FbSize size = {400, 300};
static const double tolerance = 0.01;

static FbPicture *hard_picture(int index) {
  static const TestPainter painters[] = {paint_shapes, paint_zone_plate, paint_random};
  return test_picture("RGBA float", size.width, size.height, painters[index % 3], &size.width);
}

static void test_level_maps(void) {
  // On both sides of where the picture is first reduced, and within the seams.
  static const double radii[] = {0.3, 0.55, 0.8, 1.7, 5.3, 19, 31, 32.5, 65, 70, 130, 170};
  for (int i = 0; i < (int)G_N_ELEMENTS(radii); i++) {
    g_autoptr(FbPicture) picture = hard_picture(i);
    g_autoptr(RefImage) source = ref_image_of(picture);
    const char *edge = test_edges[i % 4];
    const double aspect = i % 5 == 3 ? 0.4 : 1;
    g_test_message("radius %g, aspect %g, edge %s", radii[i], aspect, edge);
    g_autoptr(FbPicture) map = boxed(size, (FbRect){0}, 0, (float)(radii[i] / 200));
    g_autoptr(FbPicture) result =
        frost_by(picture, map, "vary=map radius=200 edge=%s aspect=%g", edge, aspect);
    g_assert_cmpfloat(error_in(result, source, result->area, 60, "radius=%g edge=%s aspect=%g",
                               radii[i], edge, aspect),
                      <, tolerance);
  }
}

typedef struct {
  double middle, radius;
  double width;    // of a ring inside the radius; negative for rings of this width all over
  double contrast; // negative for dark rings
} Rings;

static void paint_rings(int x, int y, float rgba[4], const void *data) {
  const Rings *rings = data;
  const double inside = rings->radius - hypot(x - rings->middle, y - rings->middle);
  const bool hit = rings->width < 0 ? sin(G_PI * inside / rings->width) < 0
                                    : inside > 0 && inside < rings->width;
  paint_grey(rgba, (rings->contrast < 0) + hit * rings->contrast);
}

// The top row is sharp. The middle, which is far from it, gets a quarter of the full radius.
static void paint_quarter(int x, int y, float rgba[4], const void *data) {
  const double share = y == 0 ? 0 : y == 1 ? 1 : 0.25;
  paint_grey(rgba, *(const bool *)data ? 1 / (2 - share) : share);
}

static double error_in_middle(double radius, const char *words, double width, double contrast) {
  const int side = 2 * (int)radius + 24;
  const bool by_depth = g_str_has_prefix(words, "vary=depth");
  const Rings rings = {(side + g_test_rand_int_range(0, 4)) / 2.0, radius, width, contrast};
  g_autoptr(FbPicture) picture = test_picture("RGB float", side, side, paint_rings, &rings);
  g_autoptr(FbPicture) map = test_picture("Y float", side, side, paint_quarter, &by_depth);
  g_autoptr(RefImage) source = ref_image_of(picture);
  g_autoptr(FbPicture) result = frost_by(picture, map, "%s radius=%f", words, 4 * radius);
  const FbRect middle = {(int)rings.middle, (int)rings.middle, 2, 2};
  return error_in(result, source, middle, 12, "radius=%f", radius);
}

static const char *const modes[] = {"vary=map",
                                    "vary=depth depth-type=distance focus-y=0 focus-range=0"};

// The worst cases for a downsampled picture: the mean comes to a point in the middle.
static void test_rings_of_the_same_size(void) {
  static const double radii[] = {9, 31, 33.5, 37, 67, 73, 134};
  static const double widths[] = {1000, 1000, 2, -1.5, -2.2, -3, -4.5};
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(radii); i++)
    for (size_t k = 0; k < G_N_ELEMENTS(widths); k++) {
      const double error = error_in_middle(radii[i / 2], modes[i % 2], widths[k], k == 1 ? -1 : 1);
      g_test_message("%.10s, radius %g, width %g: %.4f", modes[i % 2], radii[i / 2], widths[k],
                     error);
      g_assert_cmpfloat(error, <, tolerance);
    }
}

// Fainter rings are summed at a coarser level. These have about the most contrast that it takes.
static void test_faint_rings_of_the_same_size(void) {
  static const double radii[] = {16.7, 19, 31, 33.5, 50, 67, 100};
  static const double widths[] = {1000, 2, -1.5, -2.2, -3, -4.5, -6};
  for (size_t i = 0; i < G_N_ELEMENTS(radii); i++)
    for (size_t k = 0; k < G_N_ELEMENTS(widths); k++) {
      const double radius = radii[i] * g_test_rand_double_range(1, 1.05);
      const double borne = 0.016 * radius / (floor(log2(radius)) - 3);
      const double contrast = MIN(g_test_rand_double_range(0.7, 1.3) * borne, 1);
      const double error = error_in_middle(radius, modes[g_test_rand_bit()], widths[k], contrast);
      g_test_message("radius %g, width %g, contrast %.2f: %.4f", radius, widths[k], contrast,
                     error);
      g_assert_cmpfloat(error, <, tolerance);
    }
}

static void test_bright_point_has_no_rings(void) {
  g_autoptr(FbPicture) picture = boxed(size, (FbRect){200, 150, 1, 1}, 1e5F, 0.1F);
  g_autoptr(FbPicture) map = boxed(size, (FbRect){0}, 0, 1);
  for (int radius = 20; radius < 150; radius += 30) {
    g_autoptr(FbPicture) result = frost_by(picture, map, "vary=map radius=%d", radius);
    const double inside = 0.1 + 1e5 / (G_PI * radius * radius);
    for (int y = 0; y < size.height; y++)
      for (int x = 0; x < size.width; x++) {
        g_assert_cmpfloat(test_value(result, x, y, 0), >, 0.099);
        g_assert_cmpfloat(test_value(result, x, y, 0), <, 1.02 * inside);
      }
  }
}

static void test_step_in_map(void) {
  const FbRect left = {0, 0, 201, 300}, right = {201, 0, 199, 300};
  g_autoptr(FbPicture) picture = hard_picture(0);
  g_autoptr(RefImage) source = ref_image_of(picture);
  g_autoptr(FbPicture) map = boxed(size, left, 0.05F, 1);
  g_autoptr(FbPicture) result = frost_by(picture, map, "vary=map radius=60");
  const FbRect areas[] = {left, {200, 0, 1, 300}, {201, 0, 1, 300}, right};
  for (int i = 0; i < 4; i++)
    g_assert_cmpfloat(error_in(result, source, areas[i], 60, "radius=%d", i < 2 ? 3 : 60), <,
                      tolerance);
}

// A cross-fade, or a step between two sizes, would be far from the true disc somewhere.
static void test_gradient(void) {
  g_autoptr(FbPicture) picture = hard_picture(1);
  g_autoptr(RefImage) source = ref_image_of(picture);
  g_autoptr(FbPicture) result =
      frost_by(picture, NULL, "vary=gradient radius=90 start-x=10 start-y=20 end-x=85 end-y=70");
  for (int i = 0; i < 80; i++) {
    const FbRect pixel = {5 * i, g_test_rand_int_range(0, size.height), 1, 1};
    const double along =
        ((pixel.x + 0.5 - 40) * 300 + (pixel.y + 0.5 - 60) * 150) / (300 * 300 + 150 * 150);
    g_assert_cmpfloat(error_in(result, source, pixel, 1, "radius=%f", 90 * CLAMP(along, 0, 1)), <,
                      tolerance);
  }
}

static void paint_random_grey(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, g_test_rand_double());
}

static void test_noisy_map(void) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 70, 40, paint_random, NULL);
  g_autoptr(FbPicture) map = test_picture("Y float", 70, 40, paint_random_grey, NULL);
  g_autoptr(RefImage) source = ref_image_of(picture);
  g_autoptr(FbPicture) result = frost_by(picture, map, "vary=map radius=9");
  for (FbRect pixel = {0, 17, 1, 1}; pixel.x < 70; pixel.x++)
    g_assert_cmpfloat(
        error_in(result, source, pixel, 1, "radius=%f", 9 * test_value(map, pixel.x, pixel.y, 0)),
        <, tolerance);
}

static void test_disc_larger_than_picture(void) {
  for (int i = 0; i < 4; i++) {
    g_autoptr(FbPicture) picture = test_picture("RGBA float", 16, 5, paint_random, NULL);
    g_autoptr(FbPicture) map = boxed(picture->size, (FbRect){0}, 0, 0.5F);
    g_autoptr(RefImage) source = ref_image_of(picture);
    g_autoptr(FbPicture) result =
        frost_by(picture, map, "vary=map radius=400 edge=%s", test_edges[i]);
    g_assert_cmpfloat(
        error_in(result, source, result->area, 8, "radius=200 edge=%s", test_edges[i]), <,
        tolerance);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/vary/level-maps", test_level_maps);
  g_test_add_func("/vary/rings-of-the-same-size", test_rings_of_the_same_size);
  g_test_add_func("/vary/faint-rings-of-the-same-size", test_faint_rings_of_the_same_size);
  test_add_for_each_isa("/vary/bright-point-has-no-rings", test_bright_point_has_no_rings);
  test_add_for_each_isa("/vary/step-in-map", test_step_in_map);
  test_add_for_each_isa("/vary/gradient", test_gradient);
  test_add_for_each_isa("/vary/noisy-map", test_noisy_map);
  g_test_add_func("/vary/disc-larger-than-picture", test_disc_larger_than_picture);
  return g_test_run();
}
