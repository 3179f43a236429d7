// SPDX-License-Identifier: GPL-3.0-or-later
// Frosted Glass against the reference.
#include "tests/reference/reference.h"
#include "tests/support/patterns.h"

typedef struct {
  double largest;
  double rms_levels; // of 8-bit sRGB
} Errors;

enum {
  SMALL_PICTURE = 48 * 36,
  LARGE_SIDE = 1024, // from here on, a picture is refined from 26 px
};

// Compares every pixel of a small picture, or while that is quick, and otherwise the middle and a
// random sample.
static Errors measure(const FbPicture *picture, const FbSettings *settings) {
  const FbSize size = picture->size;
  g_autoptr(FbPicture) result = test_try_render(settings, &(FbInputs){picture}, NULL);
  g_autoptr(RefImage) source = ref_image_of(picture);
  g_autoptr(RefImage) ours = ref_image_of(result);
  g_autoptr(GArray) kernel = ref_frost_kernel(settings, size);
  ref_fold_kernel(kernel, fb_frost(settings)->edge, size);
  const int pixels = size.width * size.height, budget = 4000000;
  const int count =
      pixels <= SMALL_PICTURE ? pixels : MIN(pixels, MAX(budget / (int)kernel->len, 12));

  Errors errors = {0};
  for (int i = 0; i < count; i++) {
    int at = size.height / 2 * size.width + size.width / 2;
    if (count == pixels || i > 0)
      at = count == pixels ? i : g_test_rand_int_range(0, pixels);
    const int x = at % size.width, y = at / size.width;
    const RefPixel want = ref_frost(source, settings, kernel, x, y), got = ref_at(ours, x, y);
    errors.largest = fmax(errors.largest, ref_difference(want, got));
    if (count == pixels || i > 0) // the middle is no random sample
      errors.rms_levels +=
          pow(255 * (ref_linear_to_srgb(want.g * want.a) - ref_linear_to_srgb(got.g * got.a)), 2);
  }
  errors.rms_levels = sqrt(errors.rms_levels / (count == pixels ? count : count - 1));
  return errors;
}

static void check(const FbPicture *picture, double radius, double aspect, int smoothness,
                  const char *edge, double mix) {
  g_autofree char *words = g_strdup_printf("radius=%g aspect=%g smoothness=%d edge=%s mix=%g",
                                           radius, aspect, smoothness, edge, mix);
  const FbSettings settings = test_settings(&fb_frosted_glass, words);
  const Errors errors = measure(picture, &settings);
  g_test_message("%s, %d × %d: %.6f, %.3f", words, picture->size.width, picture->size.height,
                 errors.largest, errors.rms_levels);
  const bool refined_sooner = MIN(picture->size.width, picture->size.height) >= LARGE_SIDE &&
                              radius * fmin(aspect, 1) >= 26;
  const bool exact = smoothness < 100 || (radius * fmax(aspect, 1) <= 38 && !refined_sooner);
  g_assert_cmpfloat(errors.largest, <=, exact ? 0.0001 : 0.004);
  g_assert_cmpfloat(errors.rms_levels, <=, 0.5);
}

static void test_awkward_sizes(void) {
  static const FbSize sizes[] = {{1, 1}, {23, 1}, {1, 19}, {2, 3}, {16, 16}};
  static const double radii[] = {0.3, 1, 2.5, 16, 40, 70, 150};
  for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++)
    for (size_t r = 0; r < G_N_ELEMENTS(radii); r++) {
      const char *encoding = (s + r) % 3 ? "RGBA float" : "RGB float";
      g_autoptr(FbPicture) picture =
          test_picture(encoding, sizes[s].width, sizes[s].height, paint_random, NULL);
      for (int edge = 0; edge < 4; edge++)
        check(picture, radii[r], 1, r % 2 && edge == (int)s % 4 ? 7 : 100, test_edges[edge], 100);
    }
}

static double random_scale(double low, double high) {
  return exp(g_test_rand_double_range(log(low), log(high)));
}

static void check_random(double least_radius, double most_radius, bool grid, int rounds) {
  for (int i = 0; i < rounds; i++) {
    g_autoptr(FbPicture) picture =
        test_picture(i % 3 ? "RGBA float" : "RGB float", (int)random_scale(3, 700),
                     (int)random_scale(3, 300), paint_random, NULL);
    const double larger = random_scale(least_radius, most_radius);
    const double aspect = i % 2 ? 1 : random_scale(0.01, 100);
    check(picture, larger / fmax(aspect, 1), aspect, grid ? (int)random_scale(2, 100) : 100,
          test_edges[g_test_rand_int_range(0, 4)], i % 5 ? 100 : g_test_rand_int_range(0, 100));
  }
}

static void test_random_small_discs(void) {
  check_random(0.05, 64, false, 30);
}

static void test_random_large_discs(void) {
  check_random(64, 600, false, 16);
}

static void test_random_grids(void) {
  check_random(0.2, 3000, true, 30);
}

// The table of weights or the sweep changes with each pixel of the radius.
static void test_every_exact_radius(void) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 21, 13, paint_random, NULL);
  for (int radius = 1; radius <= 38; radius++)
    check(picture, radius == 38 ? 38 : radius - g_test_rand_double(), 1, 100,
          test_edges[radius % 4], 100);
}

static void test_large_discs_at_every_pixel(void) {
  static const double radii[] = {38.5, 47, 64, 101, 126, 239, 319, 321, 500};
  g_autoptr(FbPicture) noise = test_picture("RGBA float", 48, 36, paint_random, NULL);
  g_autoptr(FbPicture) shapes = test_picture("RGB float", 48, 36, paint_shapes, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(radii); i++)
    for (size_t edge = 0; edge < 4; edge++)
      check((i + edge) % 2 ? noise : shapes, radii[i], 1, 100, test_edges[edge], 100);
}

static void test_hard_pictures(void) {
  static const double radii[] = {4, 16, 38, 38.5, 46, 56.5, 64, 100, 100.5, 128, 240, 240.5};
  const int width = 512;
  g_autoptr(FbPicture) rings = test_picture("RGB float", width, width, paint_zone_plate, &width);
  g_autoptr(FbPicture) shapes = test_picture("RGB float", 400, 300, paint_shapes, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(radii); i++) {
    check(rings, radii[i], 1, 100, "mirror", 100);
    check(shapes, radii[i], 1, 100, test_edges[i % 4], 100);
  }
}

// The worst case for a downsampled picture: rings that are as fine as its pixels just where the
// disc's outline passes, seen from their middle.
static void test_rings_that_match_the_disc(void) {
  static const struct {
    int width;
    double radius;
  } cases[] = {{128, 46.1}, {160, 58.7}, {200, 64.1}, {320, 88.4}, {448, 104.8}, {512, 120.7}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const int width = cases[i].width;
    g_autoptr(FbPicture) rings = test_picture("Y float", width, width, paint_zone_plate, &width);
    check(rings, cases[i].radius, 1, 100, "mirror", 100);
  }
}

typedef struct {
  double radius, contrast;
  double frequency; // of rings, in radians a pixel; 0 gives a plain disc
  int middle;
} Target;

static void paint_target(int x, int y, float rgba[4], const void *data) {
  const Target *target = data;
  const double depth = target->radius - hypot(x - target->middle, y - target->middle);
  const double value =
      target->frequency > 0 ? sin(target->frequency * depth) : CLAMP(2 * depth, -1, 1);
  paint_grey(rgba, 0.5 + 0.5 * target->contrast * value);
}

static void check_target(const Target *target) {
  const int side = 2 * target->middle;
  g_autoptr(FbPicture) picture = test_picture("Y float", side, side, paint_target, target);
  check(picture, target->radius, 1, 100, "mirror", 100);
}

// At some contrast these pass from the coarse level to the fine one, and must be right on both
// sides.
static void test_faint_rings_that_match_the_disc(void) {
  for (int i = 0; i < 40; i++) {
    const double radius = random_scale(38, i % 4 ? 100 : 200);
    const Target target = {radius, random_scale(0.1, 1), i % 2 ? 0 : random_scale(0.2, 3),
                           (int)radius + g_test_rand_int_range(8, 20)};
    check_target(&target);
  }
}

// The blur of a black disc comes to a point at zero, which sharpening must be allowed to reach.
static void test_holes_that_match_the_disc(void) {
  for (int i = 0; i < 16; i++) {
    const double radius = random_scale(26, 260);
    const Target target = {radius, -1, 0, (int)radius + g_test_rand_int_range(8, 20)};
    check_target(&target);
  }
}

static void test_strong_rings_that_match_the_disc(void) {
  for (int i = 0; i < 24; i++) {
    const double radius = random_scale(26, 130);
    check_target(
        &(Target){radius, 1, random_scale(1.5, 2.8), (int)radius + g_test_rand_int_range(8, 20)});
  }
}

static void paint_many_shapes(int x, int y, float rgba[4], const void *data) {
  paint_shapes(x % 400, y % 300, rgba, data);
}

static void test_large_pictures(void) {
  g_autoptr(FbPicture) shapes =
      test_picture("Y float", LARGE_SIDE, LARGE_SIDE + 1, paint_many_shapes, NULL);
  static const double radii[] = {25.9, 26, 30, 56};
  for (size_t i = 0; i < G_N_ELEMENTS(radii); i++)
    check(shapes, radii[i], 1, 100, test_edges[i], 100);
  for (int i = 0; i < 12; i++) {
    const double contrast = i % 4 ? random_scale(0.1, 1) : -1;
    check_target(&(Target){random_scale(26, 56), contrast, i % 2 ? random_scale(0.2, 3) : 0,
                           LARGE_SIDE / 2});
  }
}

static void paint_stripes(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, 0.5 + 0.5 * sin(2 * G_PI * (x + y) / *(const double *)data));
}

// Without alpha, the mean is of the little that lies inside, which magnifies any error.
static void test_strips_with_transparent_edges(void) {
  for (int i = 0; i < 12; i++) {
    const double period = random_scale(3, 12);
    const int thickness = g_test_rand_int_range(1, 17);
    g_autoptr(FbPicture) strip = test_picture("Y float", i % 2 ? 400 : thickness,
                                              i % 2 ? thickness : 400, paint_stripes, &period);
    check(strip, random_scale(38, 130), 1, 100, "transparent", 100);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/blur/awkward-sizes", test_awkward_sizes);
  test_add_for_each_isa("/blur/random-small-discs", test_random_small_discs);
  test_add_for_each_isa("/blur/random-large-discs", test_random_large_discs);
  test_add_for_each_isa("/blur/random-grids", test_random_grids);
  test_add_for_each_isa("/blur/every-exact-radius", test_every_exact_radius);
  g_test_add_func("/blur/large-discs-at-every-pixel", test_large_discs_at_every_pixel);
  test_add_for_each_isa("/blur/hard-pictures", test_hard_pictures);
  test_add_for_each_isa("/blur/rings-that-match-the-disc", test_rings_that_match_the_disc);
  g_test_add_func("/blur/faint-rings-that-match-the-disc", test_faint_rings_that_match_the_disc);
  g_test_add_func("/blur/holes-that-match-the-disc", test_holes_that_match_the_disc);
  g_test_add_func("/blur/strong-rings-that-match-the-disc", test_strong_rings_that_match_the_disc);
  g_test_add_func("/blur/large-pictures", test_large_pictures);
  g_test_add_func("/blur/strips-with-transparent-edges", test_strips_with_transparent_edges);
  return g_test_run();
}
