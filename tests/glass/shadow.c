// SPDX-License-Identifier: GPL-3.0-or-later
// A card's shadow, against a Gaussian blur of its shape.
#include "tests/glass/glass.h"

static const FbSize canvas = {400, 300};
static const FbRect card = {130, 100, 120, 80};

static FbPicture *card_shape(void) {
  FbPicture *shape =
      test_picture("Y u16", card.width, card.height, paint_flat, (float[]){1, 1, 1, 1});
  shape->size = canvas;
  shape->area = card;
  return shape;
}

static FbPicture *backdrop(void) {
  return test_picture("RGBA float", canvas.width, canvas.height, paint_flat,
                      (float[]){0.8F, 0.6F, 0.4F, 1});
}

static double blurred_span(double place, int start, int length, double size) {
  const double unit = MAX(size, 1e-9) / 2 * G_SQRT2;
  return (erf((place - start) / unit) - erf((place - start - length) / unit)) / 2;
}

// The light is at the upper left, along a 3-4-5 triangle.
static double shadow_alpha(double x, double y, double size) {
  const double cast = blurred_span(x, card.x + 9, card.width, size) *
                      blurred_span(y, card.y + 12, card.height, size);
  return 1 - pow(1 - 0.5 * cast, 2);
}

static FbSettings shadow_settings(double size) {
  g_autofree char *words = g_strdup_printf(
      "source=below shadow=50 shadow-offset=15 light-angle=126.87 shadow-size=%g", size);
  return test_settings(&fb_frosted_glass, words);
}

static void test_lies_around_the_card_and_within_its_bounds(void) {
  static const double sizes[] = {0, 5, 11, 12, 31, 60};
  g_autoptr(FbPicture) picture = backdrop();
  g_autoptr(FbPicture) shape = card_shape();
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    const FbSettings settings = shadow_settings(sizes[i]);
    const FbRect bounds = fb_frost_bounds(&settings, canvas, card);
    g_autoptr(FbPicture) result =
        test_try_render(&settings, &(FbInputs){picture, .shape = shape}, NULL);
    FOR_EACH_PIXEL (x, y, picture->area) {
      const FbRect pixel = {x, y, 1, 1};
      if (fb_rect_contains(card, pixel))
        assert_near(pixel_of(result, x, y), pixel_of(picture, x, y), 1e-5);
      else if (!fb_rect_contains(bounds, pixel))
        g_assert_cmpfloat(pixel_of(result, x, y).a, <, 1e-6);
      else
        assert_near(pixel_of(result, x, y),
                    (RefPixel){.a = shadow_alpha(x + 0.5, y + 0.5, sizes[i])}, 0.03);
    }
  }
}

static void test_small_view_shows_it(void) {
  g_autoptr(FbPicture) picture = backdrop();
  g_autoptr(FbPicture) shape = card_shape();
  const FbSettings settings = shadow_settings(30);
  const FbSize view = {canvas.width / 2, canvas.height / 2};
  g_autoptr(FbPicture) result = test_render_view(&settings, &(FbInputs){picture, .shape = shape},
                                                 view, fb_rect_of_size(view));
  FOR_EACH_PIXEL (x, y, result->area)
    if (!fb_rect_contains(card, (FbRect){2 * x, 2 * y, 2, 2}))
      assert_near(pixel_of(result, x, y), (RefPixel){.a = shadow_alpha(2 * x + 1, 2 * y + 1, 30)},
                  0.04);
}

static void test_only_a_card_casts_one(void) {
  g_autoptr(FbPicture) picture = backdrop();
  g_autoptr(FbPicture) selection = card_shape();
  g_autoptr(FbPicture) result =
      glass(&(FbInputs){picture, .selection = selection}, "radius=0 shadow=100");
  test_assert_same_pixels(result, picture);
  const FbSettings none = test_settings(&fb_frosted_glass, "source=below");
  g_assert_true(fb_rect_equal(fb_frost_bounds(&none, canvas, card), card));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/glass/shadow/around-the-card",
                        test_lies_around_the_card_and_within_its_bounds);
  g_test_add_func("/glass/shadow/small-view", test_small_view_shows_it);
  g_test_add_func("/glass/shadow/only-a-card", test_only_a_card_casts_one);
  return g_test_run();
}
