// SPDX-License-Identifier: GPL-3.0-or-later
// The rim and refraction, against their formulas on shapes whose distances are known.
#include "tests/glass/glass.h"

enum { SIDE = 420 };
static const Circle circle = {208.4, 211.7, 190};

// The cosine between the way out of the circle and the way to a light at this angle.
static double facing(int x, int y, double degrees) {
  return cos(atan2(circle.y - y - 0.5, x + 0.5 - circle.x) - degrees * G_PI / 180);
}

static void test_rim(void) {
  g_autoptr(FbPicture) picture =
      test_picture("RGB float", SIDE, SIDE, paint_flat, (float[]){0.04F, 0.04F, 7, 1});
  g_autoptr(FbPicture) selection = test_picture("Y u8", SIDE, SIDE, paint_circle, &circle);
  for (int width = 4, angle = 120; width < 100; width *= 4, angle += 100) {
    g_autoptr(FbPicture) result =
        glass(&(FbInputs){picture, .selection = selection},
              "radius=0 rim=80 rim-width=%d light-angle=%d", width, angle);
    FOR_EACH_PIXEL (x, y, picture->area) {
      const double depth = circle_depth(&circle, x, y), f = facing(x, y, angle);
      const double n = fmin(fmax(1 - depth / width, 0), 1);
      const double share = 0.8 * n * n * (3 - 2 * n) * (0.2 + (f > 0 ? 0.8 : 0.45) * f * f);
      const RefPixel p = pixel_of(result, x, y);
      g_assert_cmpfloat(p.b, ==, 7);
      if (depth > -0.5)
        g_assert_cmpfloat_with_epsilon(sqrt(p.r), 0.2 + 0.8 * share,
                                       depth > width + 1 ? 1e-7 : 0.03);
    }
  }
}

static void test_refraction(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", SIDE, SIDE, paint_places, NULL);
  g_autoptr(FbPicture) selection = test_picture("Y u8", SIDE, SIDE, paint_circle, &circle);
  for (int bevel = 10; bevel < 100; bevel *= 3) {
    g_autoptr(FbPicture) result = glass(&(FbInputs){picture, .selection = selection},
                                        "radius=0 refraction=12 bevel=%d dispersion=80", bevel);
    FOR_EACH_PIXEL (x, y, picture->area) {
      const double depth = circle_depth(&circle, x, y);
      const double shift = 12 * pow(fmin(fmax(1 - depth / bevel, 0), 1), 3);
      const double dx = -shift * facing(x, y, 0), dy = shift * facing(x, y, 90);
      if (depth > -0.5)
        assert_near(pixel_of(result, x, y), (RefPixel){x + 0.8 * dx, y + dy, x + 1.2 * dx, 1},
                    depth > bevel ? 1e-3 : 0.5);
    }
  }
}

static void test_layer_is_the_pane_without_a_selection(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 300, 200, paint_places, NULL);
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture}, "radius=0 refraction=10 bevel=40");
  for (int i = 0; i < 100; i++) {
    const double shift = 10 * pow(fmax(1 - (i + 0.5) / 40, 0), 3);
    g_assert_cmpfloat_with_epsilon(test_value(result, i, 100, 0), i + shift, 0.02);
    g_assert_cmpfloat_with_epsilon(test_value(result, 150, 199 - i, 1), 199 - i - shift, 0.02);
  }
}

// A long reach is served in another way than a short one: from the layer, or after a blur from a
// cache. The blur leaves a ramp as it is.
static void test_long_refraction(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 1000, 120, paint_places, NULL);
  for (int radius = 0; radius <= 2; radius += 2) {
    g_autoptr(FbPicture) result =
        glass(&(FbInputs){picture}, "radius=%d refraction=700 bevel=20", radius);
    for (int i = 0; i < 30; i++) {
      const double shift = 700 * pow(fmax(1 - (i + 0.5) / 20, 0), 3);
      g_assert_cmpfloat_with_epsilon(test_value(result, i, 60, 0), i + shift, 0.1);
      g_assert_cmpfloat_with_epsilon(test_value(result, 999 - i, 60, 2), 999 - i - shift, 0.1);
    }
  }
}

static void test_card_past_the_canvas_has_no_edge_there(void) {
  g_autoptr(FbPicture) picture =
      test_picture("RGBA float", 100, 100, paint_flat, (float[]){0, 0, 0, 1});
  g_autoptr(FbPicture) shape = test_picture("Y u16", 90, 300, paint_flat, (float[]){1, 1, 1, 1});
  shape->size = picture->size;
  shape->area = (FbRect){-40, -100, 90, 300};
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture, .shape = shape}, "rim=100");
  for (int y = 0; y < 100; y++) {
    g_assert_cmpfloat(test_value(result, 0, y, 0), ==, 0);
    g_assert_cmpfloat(test_value(result, 49, y, 0), >, 0.05);
  }
}

// Below `*data`, there are none.
static void paint_specks(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, y < *(const int *)data ? 0.5 + sin(x * 0.7 + cos(y * 0.3)) * sin(y * 0.6) : 1);
  rgba[0] = rgba[1] = rgba[2] = CLAMP(rgba[0], 0, 1);
}

// Where specks lie all over, the search for the nearest outline stops short.
static void test_specks_all_over(void) {
  static const int ends[] = {200, 115};
  g_autoptr(FbPicture) picture = test_picture("RGB float", 200, 200, paint_random, NULL);
  g_autoptr(FbPicture) all_over = test_picture("Y u8", 200, 200, paint_specks, &ends[0]);
  g_autoptr(FbPicture) above = test_picture("Y u8", 200, 200, paint_specks, &ends[1]);
  const char *words = "radius=0 rim=90 rim-width=14 refraction=5 bevel=16";
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture, .selection = all_over}, "%s", words);
  g_autoptr(FbPicture) expected = glass(&(FbInputs){picture, .selection = above}, "%s", words);
  // A bevel widens where the specks end, from a little more than its width before.
  FOR_EACH_PIXEL (x, y, ((FbRect){0, 0, 200, 85}))
    assert_near(pixel_of(result, x, y), pixel_of(expected, x, y), 1e-3);
}

static void paint_columns(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, x % 2);
}

// At the edge, this bevel takes 6 columns into one pixel.
static void test_squeezed_detail_does_not_alias(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 400, 200, paint_columns, NULL);
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture}, "radius=0 refraction=140 bevel=60");
  for (int x = 0; x < 12; x++)
    g_assert_cmpfloat_with_epsilon(test_value(result, x, 100, 0), 0.5, 0.17);
}

static void test_edge_shade(void) {
  g_autoptr(FbPicture) picture =
      test_picture("RGB float", SIDE, SIDE, paint_flat, (float[]){1, 1, 1, 1});
  g_autoptr(FbPicture) selection = test_picture("Y u8", SIDE, SIDE, paint_circle, &circle);
  g_autoptr(FbPicture) result =
      glass(&(FbInputs){picture, .selection = selection}, "radius=0 edge-shade=60 rim-width=12");
  FOR_EACH_PIXEL (x, y, picture->area) {
    const double depth = circle_depth(&circle, x, y), n = CLAMP(1 - depth / 12, 0, 1);
    if (depth > -0.5)
      g_assert_cmpfloat_with_epsilon(sqrt(pixel_of(result, x, y).g),
                                     1 - 0.6 * n * n * (3 - 2 * n) * (3 - facing(x, y, 120)) / 4,
                                     0.02);
  }
}

// A stroke 20 pixels wide, a square dot like it, and a card if `data` is not NULL.
static void paint_marks(int x, int y, float rgba[4], const void *data) {
  const FbRect pixel = {x, y, 1, 1};
  paint_grey(rgba, fb_rect_contains((FbRect){20, 20, 20, 260}, pixel) ||
                       fb_rect_contains((FbRect){70, 140, 20, 20}, pixel) ||
                       (data && fb_rect_contains((FbRect){200, 20, 180, 260}, pixel)));
}

// Half of the stroke is 10 pixels. Rounding its ridge takes up to 4 of them from the bevel, which
// still bends the picture by half of its own width.
static void test_bevel_fits_a_thin_stroke(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 400, 300, paint_places, NULL);
  for (int with_card = 0; with_card < 2; with_card++) {
    g_autoptr(FbPicture) marks = test_picture("Y u8", 400, 300, paint_marks, with_card ? "" : NULL);
    for (int bevel = 16; bevel <= (with_card ? 32 : 1024); bevel *= 2) {
      g_autoptr(FbPicture) result = glass(&(FbInputs){picture, .selection = marks},
                                          "radius=0 refraction=%d bevel=%d", bevel / 2, bevel);
      for (int i = 0; i < 10; i++) {
        const double shifts[] = {test_value(result, 20 + i, 70, 0) - (20 + i),
                                 39 - i - test_value(result, 39 - i, 70, 0)};
        for (int side = 0; side < 2; side++) {
          g_assert_cmpfloat(shifts[side], >, 3 * pow(MAX(1 - (i + 0.5) / 6, 0), 3) - 0.05);
          g_assert_cmpfloat(shifts[side], <, 5 * pow(1 - (i + 0.5) / 10, 3) + 0.05);
        }
      }
      // No crease crosses the middle of the dot: neighbors there stay about a pixel apart.
      FOR_EACH_PIXEL (x, y, ((FbRect){75, 145, 9, 10}))
        g_assert_cmpfloat_with_epsilon(
            test_value(result, x + 1, y, 0) - test_value(result, x, y, 0), 1, 0.5);
    }
  }
}

// With a miter, the way in would turn by 90° within a few pixels of the diagonal.
static void test_corner_has_no_crease(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 600, 600, paint_places, NULL);
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture}, "radius=0 refraction=40 bevel=160");
  for (int depth = 20; depth <= 80; depth += 20) {
    const int x = depth - depth / 5, y = depth + depth / 5;
    const RefPixel from = pixel_of(result, x, y);
    g_assert_cmpfloat(atan2(from.g - y, from.r - x) * 180 / G_PI, >, 15);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/glass/bevel/rim", test_rim);
  test_add_for_each_isa("/glass/bevel/refraction", test_refraction);
  g_test_add_func("/glass/bevel/layer-is-the-pane", test_layer_is_the_pane_without_a_selection);
  g_test_add_func("/glass/bevel/long-refraction", test_long_refraction);
  g_test_add_func("/glass/bevel/card-past-the-canvas", test_card_past_the_canvas_has_no_edge_there);
  g_test_add_func("/glass/bevel/specks-all-over", test_specks_all_over);
  g_test_add_func("/glass/bevel/no-aliasing", test_squeezed_detail_does_not_alias);
  g_test_add_func("/glass/bevel/edge-shade", test_edge_shade);
  g_test_add_func("/glass/bevel/fits-a-thin-stroke", test_bevel_fits_a_thin_stroke);
  g_test_add_func("/glass/bevel/corner-has-no-crease", test_corner_has_no_crease);
  return g_test_run();
}
