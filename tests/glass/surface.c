// SPDX-License-Identifier: GPL-3.0-or-later
// Tone, grain, scatter and dither.
#include "tests/glass/glass.h"

#include <string.h>

static double same(double value) {
  return value;
}

// saturation=170 brightness=80 tint=#3366ff tint-opacity=25
static RefPixel toned(RefPixel p, double (*into)(double), double (*back)(double)) {
  const double tint[] = {0.2, 0.4, 1};
  double rgb[] = {into(p.r), into(p.g), into(p.b)};
  const double grey = 0.2126729 * rgb[0] + 0.7151522 * rgb[1] + 0.0721750 * rgb[2];
  for (int c = 0; c < 3; c++) {
    const double lit = fmax(grey + (rgb[c] - grey) * 1.7, 0) * 0.8;
    rgb[c] = back(lit + (into(ref_srgb_to_linear(tint[c])) - lit) * 0.25);
  }
  return (RefPixel){rgb[0], rgb[1], rgb[2], p.a};
}

static void test_tone(void) {
  const char *words = "radius=0 saturation=170 brightness=80 tint=#3366ff tint-opacity=25";
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 37, 20, paint_random, NULL);
  g_autoptr(FbPicture) linear = glass(&(FbInputs){picture}, "%s", words);
  g_autoptr(FbPicture) perceptual = glass(&(FbInputs){picture}, "%s light=perceptual", words);
  FOR_EACH_PIXEL (x, y, picture->area) {
    const RefPixel p = pixel_of(picture, x, y);
    assert_near(pixel_of(linear, x, y), toned(p, same, same), 1e-5);
    assert_near(pixel_of(perceptual, x, y), toned(p, ref_linear_to_srgb, ref_srgb_to_linear), 1e-5);
  }
}

static void test_perceptual_tone_clamps_as_css_does(void) {
  const char *words = "radius=0 saturation=180 brightness=110 tint=black tint-opacity=25 "
                      "light=perceptual";
  g_autoptr(FbPicture) white = test_picture("R'G'B' u8", 4, 4, paint_flat, (float[]){1, 1, 1, 1});
  g_autoptr(FbPicture) result = glass(&(FbInputs){white}, "%s", words);
  g_assert_cmpint(result->pixels[0], ==, 191);
  g_autoptr(FbPicture) lamp = test_picture("RGB float", 4, 4, paint_flat, (float[]){9, 9, 9, 1});
  g_autoptr(FbPicture) bright = glass(&(FbInputs){lamp}, "%s", words);
  g_assert_cmpfloat(test_value(bright, 0, 0, 0), >, 5);
}

static void test_tint_on_grey_is_its_luminance(void) {
  g_autoptr(FbPicture) picture = test_picture("Y float", 9, 9, paint_random, NULL);
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture}, "tint=#00ff00 tint-opacity=100");
  g_assert_cmpfloat_with_epsilon(test_value(result, 4, 4, 0), 0.7151522, 1e-5);
}

static void test_grain(void) {
  enum { SIDE = 200 };
  g_autoptr(FbPicture) picture =
      test_picture("RGBA float", SIDE, SIDE, paint_flat, (float[]){0.25F, 0.25F, 0, 0.5F});
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture}, "radius=0 grain=40");
  double sum = 0, squares = 0, across = 0, down = 0;
  FOR_EACH_PIXEL (x, y, picture->area) {
    const RefPixel p = pixel_of(result, x, y);
    const double noise = sqrt(p.r) - 0.5;
    g_assert_true(p.g == p.r && p.b == 0 && p.a == 0.5);
    sum += noise;
    squares += noise * noise;
    across += noise * (sqrt(test_value(result, (x + 1) % SIDE, y, 0)) - 0.5);
    down += noise * (sqrt(test_value(result, x, (y + 1) % SIDE, 0)) - 0.5);
  }
  // Triangular noise within ±0.4 ÷ 8, with no pattern.
  g_assert_cmpfloat_with_epsilon(sum / (SIDE * SIDE), 0, 4e-4);
  g_assert_cmpfloat_with_epsilon(sqrt(squares / (SIDE * SIDE)), 0.05 / sqrt(6), 4e-4);
  g_assert_cmpfloat(MAX(fabs(across), fabs(down)) / squares, <, 0.02);
}

typedef struct {
  double mean_x, mean_y, rms, longest, roughness;
} Shifts;

static Shifts measure_shifts(const char *words) {
  const FbRect inner = {10, 10, 200, 200};
  const double share = 1.0 / (inner.width * inner.height);
  g_autoptr(FbPicture) picture = test_picture("RGB float", 221, 220, paint_places, NULL);
  g_autoptr(FbPicture) result = glass(&(FbInputs){picture}, "radius=0 %s", words);
  Shifts shifts = {0};
  FOR_EACH_PIXEL (x, y, inner) {
    const RefPixel from = pixel_of(result, x, y);
    const double length = hypot(from.r - x, from.g - y);
    shifts.mean_x += (from.r - x) * share;
    shifts.mean_y += (from.g - y) * share;
    shifts.rms += length * length * share;
    shifts.longest = MAX(shifts.longest, length);
    shifts.roughness = MAX(shifts.roughness, fabs(test_value(result, x + 1, y, 1) - from.g));
  }
  shifts.rms = sqrt(shifts.rms);
  return shifts;
}

static void test_scatter(void) {
  const Shifts sand = measure_shifts("scatter=8");
  g_assert_cmpfloat(sand.longest, <=, 8.001);
  g_assert_cmpfloat(hypot(sand.mean_x, sand.mean_y), <, 0.08);
  // A square of side 2 is bent onto the disc, so the mean of x² + y² - x²y² is 5/9.
  g_assert_cmpfloat_with_epsilon(sand.rms, 8 * sqrt(5.0 / 9), 0.05);
  g_assert_cmpfloat(sand.roughness, >, 8);

  const Shifts ripples = measure_shifts("scatter=8 scatter-size=20");
  g_assert_cmpfloat(ripples.longest, <=, 8.001);
  g_assert_cmpfloat(ripples.rms, >, 2);
  g_assert_cmpfloat(ripples.roughness, <, 1.3);
}

// Where paint_places() has been sampled, if the picture is mirrored past its borders.
static double mirrored_place(double place, int length) {
  const double at = fmod(fabs(place + 0.5), 2 * length);
  return CLAMP(MIN(at, 2 * length - at) - 0.5, 0, length - 1);
}

// A long reach is served in another way than a short one, and must give the same shifts, scaled.
static void test_far_scatter(void) {
  const FbRect inner = {10, 10, 200, 200};
  g_autoptr(FbPicture) picture = test_picture("RGB float", 221, 220, paint_places, NULL);
  g_autoptr(FbPicture) near = glass(&(FbInputs){picture}, "radius=0 scatter=8");
  g_autoptr(FbPicture) far = glass(&(FbInputs){picture}, "radius=0 scatter=800");
  FOR_EACH_PIXEL (x, y, inner) {
    const RefPixel unit = pixel_of(near, x, y), from = pixel_of(far, x, y);
    g_assert_cmpfloat_with_epsilon(from.r, mirrored_place(x + 100 * (unit.r - x), 221), 0.01);
    g_assert_cmpfloat_with_epsilon(from.g, mirrored_place(y + 100 * (unit.g - y), 220), 0.01);
  }
}

static void paint_copy(int x, int y, float rgba[4], const void *data) {
  test_pixel(data, x, y, rgba);
}

// Samples come from the bytes themselves, or after a blur from half floats.
static void test_far_scatter_of_bytes(void) {
  g_autoptr(FbPicture) bytes = test_picture("R'G'B' u8", 90, 70, paint_random, NULL);
  g_autoptr(FbPicture) floats = test_picture("RGB float", 90, 70, paint_copy, bytes);
  for (int radius = 0; radius <= 2; radius += 2) {
    g_autoptr(FbPicture) result = glass(&(FbInputs){bytes}, "radius=%d scatter=300", radius);
    g_autoptr(FbPicture) exact = glass(&(FbInputs){floats}, "radius=%d scatter=300", radius);
    FOR_EACH_PIXEL (x, y, bytes->area)
      g_assert_cmpfloat_with_epsilon(*fb_picture_at(result, x, y),
                                     255 * ref_linear_to_srgb(test_value(exact, x, y, 0)),
                                     0.5 + 1.0 / 16);
  }
}

static void test_shifts_leave_no_fringe(void) {
  g_autoptr(FbPicture) picture =
      test_picture("RGBA float", 50, 50, paint_round_card, &(Circle){25, 25, 15});
  for (int lock = 0; lock < 2; lock++) {
    g_autoptr(FbPicture) result =
        glass(&(FbInputs){picture, lock}, "radius=0 scatter=5 refraction=20 dispersion=100");
    FOR_EACH_PIXEL (x, y, picture->area) {
      const RefPixel p = pixel_of(result, x, y);
      if (lock)
        g_assert_cmpfloat(p.a, ==, test_value(picture, x, y, 3));
      else
        assert_near(p, (RefPixel){1, 0, 0, p.a}, 1e-5);
    }
  }
}

static void test_seeds(void) {
  static const char *const looks[] = {"grain=30", "scatter=4", "scatter=4 scatter-size=6",
                                      "dither=true"};
  g_autoptr(FbPicture) picture = test_picture("R'G'B' u8", 40, 30, paint_random, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(looks); i++) {
    g_autoptr(FbPicture) first = glass(&(FbInputs){picture}, "radius=2 seed=7 %s", looks[i]);
    g_autoptr(FbPicture) again = glass(&(FbInputs){picture}, "radius=2 seed=7 %s", looks[i]);
    g_autoptr(FbPicture) other = glass(&(FbInputs){picture}, "radius=2 seed=8 %s", looks[i]);
    test_assert_same_pixels(again, first);
    g_assert_cmpint(memcmp(first->pixels, other->pixels, first->stride * 30), !=, 0);
  }
}

static void paint_dark_ramp(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, ref_srgb_to_linear(round(20 + 4.0 * x / 1023) / 255));
}

// The largest error of the mean of 16 columns, in levels.
static double banding(const char *dither) {
  enum { HEIGHT = 8 };
  g_autoptr(FbPicture) bytes = test_picture("R'G'B' u8", 1024, HEIGHT, paint_dark_ramp, NULL);
  g_autoptr(FbPicture) floats = test_picture("RGB float", 1024, HEIGHT, paint_dark_ramp, NULL);
  g_autoptr(FbPicture) result = glass(&(FbInputs){bytes}, "radius=100 dither=%s", dither);
  g_autoptr(FbPicture) exact = glass(&(FbInputs){floats}, "radius=100 dither=%s", dither);
  double worst = 0;
  for (FbRect band = {0, 0, 16, HEIGHT}; band.x < 1024; band.x += 16) {
    double sum = 0;
    FOR_EACH_PIXEL (x, y, band)
      sum += *fb_picture_at(result, x, y) - 255 * ref_linear_to_srgb(test_value(exact, x, y, 0));
    worst = MAX(worst, fabs(sum) / (16 * HEIGHT));
  }
  return worst;
}

static void test_dither_removes_banding(void) {
  g_assert_cmpfloat(banding("false"), >, 0.4);
  g_assert_cmpfloat(banding("true"), <, 0.2);
}

static void test_dither_keeps_exact_levels(void) {
  static const char *const encodings[] = {"R'G'B'A u8", "RGBA u8"};
  for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
    g_autoptr(FbPicture) picture = test_picture(encodings[i], 256, 200, paint_random, NULL);
    for (size_t k = 0; k < picture->stride * 200; k++)
      picture->pixels[k] = (uint8_t)(k / 4);
    g_autoptr(FbPicture) result = glass(&(FbInputs){picture}, "radius=0 dither=true");
    test_assert_same_pixels(result, picture);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/glass/tone/formula", test_tone);
  g_test_add_func("/glass/tone/clamps-as-css-does", test_perceptual_tone_clamps_as_css_does);
  g_test_add_func("/glass/tone/tint-on-grey", test_tint_on_grey_is_its_luminance);
  test_add_for_each_isa("/glass/grain", test_grain);
  test_add_for_each_isa("/glass/scatter/shifts", test_scatter);
  test_add_for_each_isa("/glass/scatter/far", test_far_scatter);
  g_test_add_func("/glass/scatter/far-of-bytes", test_far_scatter_of_bytes);
  test_add_for_each_isa("/glass/scatter/no-fringe", test_shifts_leave_no_fringe);
  g_test_add_func("/glass/seeds", test_seeds);
  test_add_for_each_isa("/glass/dither/removes-banding", test_dither_removes_banding);
  test_add_for_each_isa("/glass/dither/keeps-exact-levels", test_dither_keeps_exact_levels);
  return g_test_run();
}
