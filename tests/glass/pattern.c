// SPDX-License-Identifier: GPL-3.0-or-later
// Patterned glass, against rays that are traced one at a time through both faces of the pane.
#include "tests/glass/glass.h"

static const char *const patterns[] = {"reeded", "hammered", "rippled"};

// ---- The reference

// The tangent of a ray that meets a face of this slope, and leaves by the flat back.
static double traced(double slope) {
  const double tilt = atan(slope), inside = tilt - asin(sin(tilt) / 1.5);
  return tan(asin(1.5 * sin(inside)));
}

// As a fraction of what the steepest slope gives.
static double deflection(double slope) {
  return traced(slope) / traced(0.7);
}

// How far aside reeds at `pattern-depth=50` throw the ray at `place`, which is measured across
// them.
static double reed_throw(double place, double period) {
  const double u = 2 * (place / period - floor(place / period)) - 1;
  const double sine = sin(atan(0.7)) * (fabs(u) < 0.96 ? u : (copysign(1, u) - u) / 0.04);
  return 0.75 * period * deflection(tan(asin(fabs(u) < 0.96 ? sine / 0.96 : sine)));
}

static void test_reeds_follow_snells_law(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 500, 400, paint_places, NULL);
  // A large radius is blurred at a lower resolution, which must not move the picture.
  for (int angle = 0, radius = 0; angle < 100; angle += 35, radius += 13) {
    g_autoptr(FbPicture) result =
        glass(&(FbInputs){picture},
              "radius=%d pattern=reeded pattern-size=100 pattern-gloss=0 pattern-angle=%d", radius,
              angle);
    const double across_x = cos(angle * G_PI / 180), across_y = -sin(angle * G_PI / 180);
    FOR_EACH_PIXEL (x, y, fb_rect_grow(picture->area, -120, -120)) {
      const double place = (x + 0.5) * across_x + (y + 0.5) * across_y;
      const double from = reed_throw(place, 100);
      const RefPixel p = pixel_of(result, x, y);
      if (fabs(remainder(place, 100)) > 4.5)
        assert_near(p, (RefPixel){x + from * across_x, y + from * across_y, x + from * across_x, 1},
                    0.1);
    }
  }
}

static void paint_waves(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, 0.5 + 0.4 * sin(2 * G_PI * (x + 0.5) / 32));
}

static void test_height_map_throws_uphill(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 300, 40, paint_places, NULL);
  g_autoptr(FbPicture) map = test_picture("Y float", 320, 7, paint_waves, NULL);
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture, .noise = map},
                                      "radius=0 pattern=layer pattern-layer=map pattern-gloss=0");
  FOR_EACH_PIXEL (x, y, fb_rect_grow(picture->area, -40, 0)) {
    const double slope = 0.7 * 0.7 / sqrt(0.75) * cos(2 * G_PI * (x + 0.5) / 32);
    const double from = x + 0.75 * 32 * deflection(slope);
    assert_near(pixel_of(result, x, y), (RefPixel){from, y, from, 1}, 0.2);
  }
}

static void test_flat_or_missing_height_map(void) {
  g_autoptr(FbPicture) picture = test_picture("R'G'B' u8", 60, 40, paint_random, NULL);
  g_autoptr(FbPicture) map =
      test_picture("R'G'B'A u8", 1700, 1300, paint_flat, (float[]){0.3F, 0.2F, 0.1F, 0.7F});
  const char *words = "radius=0 pattern=layer pattern-layer=map";
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture, .noise = map}, "%s", words);
  test_assert_same_pixels(result, picture);

  const char *const refused[] = {words, "pattern=layer"};
  for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
    g_autoptr(GError) error = NULL;
    const FbSettings settings = test_settings(&fb_frosted_glass, refused[i]);
    g_assert_null(test_try_render(&settings, &(FbInputs){picture}, &error));
    test_assert_error_says(error, "height map");
  }
  const FbSettings stale = test_settings(&fb_frosted_glass, "pattern=reeded pattern-layer=gone");
  g_assert_null(fb_settings_layer_name(&stale));
}

// ---- Aliasing

static void paint_noise(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, g_test_rand_bit());
}

// The root mean square of the difference in green.
static double difference(const FbPicture *a, const FbPicture *b, FbRect rect) {
  double sum = 0;
  FOR_EACH_PIXEL (x, y, rect)
    sum += pow(test_value(a, x, y, 1) - test_value(b, x, y, 1), 2);
  return sqrt(sum / rect.width / rect.height);
}

// The picture is white noise with a deviation of 0.5, so one ray for each pixel would be off by
// about 0.4. The reference takes 400.
static void test_reeds_match_many_rays(void) {
  static const double periods[] = {0.3, 0.9, 1.1, 1.9, 2.3, 3.7, 9, 23, 70};
  enum { RAYS = 400 };
  g_autoptr(FbPicture) picture = test_picture("RGB float", 400, 8, paint_noise, NULL);
  g_autoptr(RefImage) image = ref_image_of(picture);
  const FbRect inner = fb_rect_grow(picture->area, -60, 0);
  for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
    g_autoptr(FbPicture) result =
        glass(&(FbInputs){picture}, "radius=0 pattern=reeded pattern-gloss=0 pattern-size=%g",
              periods[i]);
    double squares = 0;
    FOR_EACH_PIXEL (x, y, inner) {
      double sum = 0;
      for (int ray = 0; ray < RAYS; ray++) {
        const double place = x + (ray + 0.5) / RAYS;
        sum += ref_at(image, (int)(place + reed_throw(place, periods[i])), y).g;
      }
      squares += pow(sum / RAYS - test_value(result, x, y, 1), 2);
    }
    const double error = sqrt(squares / inner.width / inner.height);
    g_test_message("period %g: %.3f", periods[i], error);
    g_assert_cmpfloat(error, <, 0.17);
  }
}

// Neither the gloss nor the throw may beat against the pixels.
static void test_fine_pattern_is_a_blur(void) {
  g_autoptr(FbPicture) flat =
      test_picture("RGB float", 64, 64, paint_flat, (float[]){0.3F, 0.3F, 0.3F, 1});
  g_autoptr(FbPicture) line =
      test_picture("RGB float", 64, 64, paint_white_box, &(FbRect){32, 0, 1, 64});
  for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
    for (int tenths = 1; tenths <= 9; tenths += 4) {
      g_autoptr(FbPicture) result =
          glass(&(FbInputs){flat},
                "radius=0 pattern=%s pattern-size=0.%d pattern-gloss=100 pattern-angle=7",
                patterns[i], tenths);
      double lowest = 1, highest = 0;
      FOR_EACH_PIXEL (x, y, flat->area) {
        lowest = MIN(lowest, test_value(result, x, y, 1));
        highest = MAX(highest, test_value(result, x, y, 1));
      }
      // Dents and ripples differ, so the few in one pixel do not quite even out.
      g_assert_cmpfloat(highest - lowest, <, i == 0 ? 1e-6 : 0.008 * tenths);
    }

  // A line spreads as far as the rays do, and keeps its light.
  double expected = 0;
  for (int ray = 0; ray < 1000; ray++)
    expected += pow(8 * reed_throw(ray / 1000.0 * 0.9, 0.9), 2) / 1000;
  g_autoptr(FbPicture) result =
      glass(&(FbInputs){line},
            "radius=0 pattern=reeded pattern-size=0.9 pattern-depth=400 pattern-gloss=0");
  double light = 0, variance = 0;
  for (int x = 0; x < 64; x++) {
    light += test_value(result, x, 20, 1);
    variance += (double)test_value(result, x, 20, 1) * (x - 32) * (x - 32);
  }
  g_assert_cmpfloat_with_epsilon(light, 1, 1e-4);
  g_assert_cmpfloat_with_epsilon(sqrt(variance / expected), 1, 0.05);
}

// The full render, scaled down, is a supersampled render of the small view.
static void test_small_view_matches_the_result(void) {
  const int side = 768;
  const FbSize view = {side / 6, side / 6};
  g_autoptr(FbPicture) picture = test_picture("RGB float", side, side, paint_zone_plate, &side);
  const FbSettings untouched = test_settings(&fb_frosted_glass, "radius=0");
  for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
    for (int size = 5; size < 100; size *= 4) {
      g_autofree char *words = g_strdup_printf(
          "radius=0 pattern=%s pattern-size=%d pattern-angle=20", patterns[i], size);
      const FbSettings settings = test_settings(&fb_frosted_glass, words);
      g_autoptr(FbPicture) full = test_try_render(&settings, &(FbInputs){picture}, NULL);
      g_autoptr(FbPicture) expected =
          test_render_view(&untouched, &(FbInputs){full}, view, fb_rect_of_size(view));
      g_autoptr(FbPicture) small =
          test_render_view(&settings, &(FbInputs){picture}, view, expected->area);
      g_test_message("%s: %.3f", words, difference(small, expected, small->area));
      g_assert_cmpfloat(difference(small, expected, small->area), <, 0.07);
    }
}

// ---- Light, depth and alpha

static void test_gloss_follows_the_light(void) {
  g_autoptr(FbPicture) flat =
      test_picture("RGB float", 40, 4, paint_flat, (float[]){0.3F, 0.3F, 0.3F, 1});
  g_autoptr(FbPicture) from_left = glass(&(FbInputs){flat}, "pattern=reeded light-angle=180");
  g_autoptr(FbPicture) from_right = glass(&(FbInputs){flat}, "pattern=reeded light-angle=0");
  // The right side of a hollow faces left.
  g_assert_cmpfloat(test_value(from_left, 34, 0, 1), >, 0.4);
  g_assert_cmpfloat(test_value(from_left, 5, 0, 1), <, 0.27);
  for (int x = 3; x < 37; x++) // between the ridges
    assert_near(pixel_of(from_left, x, 0), pixel_of(from_right, 39 - x, 0), 2e-3);
  for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
    g_autoptr(FbPicture) dull = glass(&(FbInputs){flat}, "pattern=%s pattern-gloss=0", patterns[i]);
    g_assert_cmpfloat(difference(dull, flat, flat->area), <, 1e-6);
  }
}

static void paint_three_depths(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, y < 100 ? 1 : y < 200 ? 1.5 : 3);
}

static void test_far_things_are_thrown_further(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 200, 300, paint_places, NULL);
  g_autoptr(FbPicture) depth = test_picture("Y float", 200, 300, paint_three_depths, NULL);
  g_autoptr(FbPicture) result =
      glass(&(FbInputs){picture, .depth = {depth}},
            "radius=0 pattern=reeded pattern-gloss=0 vary=depth depth-type=distance");
  // The middle surface is halfway in 1/z.
  static const double shares[] = {0.25, 0.625, 1};
  for (int i = 0; i < 3; i++)
    for (int x = 85; x < 115; x++)
      g_assert_cmpfloat_with_epsilon(test_value(result, x, 50 + 100 * i, 0),
                                     x + shares[i] * reed_throw(x + 0.5, 40), 0.2);
}

// The picture is upright stripes, whose contrast the blur takes away.
static void test_far_things_are_blurred_more(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 200, 300, paint_waves, NULL);
  g_autoptr(FbPicture) depth = test_picture("Y float", 200, 300, paint_three_depths, NULL);
  g_autoptr(FbPicture) result =
      glass(&(FbInputs){picture, .depth = {depth}},
            "radius=16 pattern=reeded pattern-angle=90 pattern-depth=5 pattern-gloss=0 vary=depth "
            "depth-type=distance focus-y=10 focus-range=0");
  double nearer = test_value(picture, 103, 0, 1);
  for (int y = 50; y < 300; y += 100) {
    g_assert_cmpfloat(test_value(result, 103, y, 1), <, nearer - 0.02);
    nearer = test_value(result, 103, y, 1);
  }
}

static void test_fades_along_a_gradient(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 200, 100, paint_places, NULL);
  g_autoptr(FbPicture) result =
      glass(&(FbInputs){picture}, "radius=0 pattern=reeded pattern-gloss=0 vary=gradient");
  FOR_EACH_PIXEL (x, y, ((FbRect){85, 0, 30, 100}))
    g_assert_cmpfloat_with_epsilon(test_value(result, x, y, 0),
                                   x + MAX((y + 0.5) / 50 - 1, 0) * reed_throw(x + 0.5, 40), 0.2);
}

static void test_takes_nothing_from_where_it_may_not(void) {
  const Circle circle = {60, 60, 40};
  g_autoptr(FbPicture) card = test_picture("RGBA float", 120, 120, paint_round_card, &circle);
  const char *words = "radius=0 pattern=hammered pattern-size=20 pattern-gloss=0";
  g_autoptr(FbPicture) loose = glass(&(FbInputs){card}, "%s", words);
  g_autoptr(FbPicture) locked = glass(&(FbInputs){card, .lock_alpha = true}, "%s", words);
  int moved = 0;
  FOR_EACH_PIXEL (x, y, card->area) {
    const RefPixel own = pixel_of(card, x, y), p = pixel_of(loose, x, y);
    assert_near(p, (RefPixel){1, 0, 0, p.a}, 1e-5);
    assert_near(pixel_of(locked, x, y), own, 1e-5);
    moved += fabs(p.a - own.a) > 0.5;
  }
  g_assert_cmpint(moved, >, 300);

  const FbRect box = {30, 30, 60, 60};
  g_autoptr(FbPicture) white = test_picture("RGB float", 120, 120, paint_white_box, &box);
  g_autoptr(FbPicture) selection = test_picture("Y u8", 120, 120, paint_white_box, &box);
  g_autoptr(FbPicture) kept =
      glass(&(FbInputs){white, .selection = selection}, "%s sample=selection", words);
  FOR_EACH_PIXEL (x, y, box)
    assert_near(pixel_of(kept, x, y), (RefPixel){1, 1, 1, 1}, 1e-5);
}

static void test_seed_picks_the_relief(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 100, 100, paint_places, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
    g_autoptr(FbPicture) one =
        glass(&(FbInputs){picture}, "radius=0 pattern=%s seed=1", patterns[i]);
    g_autoptr(FbPicture) two =
        glass(&(FbInputs){picture}, "radius=0 pattern=%s seed=2", patterns[i]);
    g_assert_cmpint(difference(one, two, picture->area) > 3, ==, i > 0);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/glass/pattern/snells-law", test_reeds_follow_snells_law);
  g_test_add_func("/glass/pattern/height-map", test_height_map_throws_uphill);
  g_test_add_func("/glass/pattern/many-rays", test_reeds_match_many_rays);
  g_test_add_func("/glass/pattern/fine-is-a-blur", test_fine_pattern_is_a_blur);
  g_test_add_func("/glass/pattern/small-view", test_small_view_matches_the_result);
  g_test_add_func("/glass/pattern/gloss", test_gloss_follows_the_light);
  g_test_add_func("/glass/pattern/depth", test_far_things_are_thrown_further);
  g_test_add_func("/glass/pattern/depth-blurs", test_far_things_are_blurred_more);
  g_test_add_func("/glass/pattern/gradient", test_fades_along_a_gradient);
  g_test_add_func("/glass/pattern/alpha-and-selection", test_takes_nothing_from_where_it_may_not);
  g_test_add_func("/glass/pattern/seed", test_seed_picks_the_relief);
  g_test_add_func("/glass/pattern/flat-or-missing-map", test_flat_or_missing_height_map);
  return g_test_run();
}
