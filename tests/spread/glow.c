// SPDX-License-Identifier: GPL-3.0-or-later
// `boundary-style=glow`, as light on a black picture.
#include "tests/spread/scenes.h"

static const float black[4] = {0, 0, 0, 1};

#define GLOW \
  "noise=0 boundary-style=glow boundary-opacity=100 boundary-brightness=1 boundary-color=blue "

typedef struct {
  double middle; // of the white core, in pixels along the cut
  double core;   // the sum of its red
  double bloom;  // and of the blue
} CrossSection;

// From (x, y), for `length` steps of (dx, dy).
static CrossSection cut_across(const FbPicture *picture, int x, int y, int dx, int dy, int length) {
  CrossSection section = {0};
  for (int i = 0; i < length; i++) {
    const float red = test_value(picture, x + i * dx, y + i * dy, 0);
    section.middle += red * (i + 0.5);
    section.core += red;
    section.bloom += test_value(picture, x + i * dx, y + i * dy, 2);
  }
  section.middle /= section.core;
  return section;
}

static void test_core_and_bloom(void) {
  g_autoptr(FbPicture) row = test_picture("RGB float", 1000, 1, paint_flat, black);
  g_autoptr(FbPicture) result =
      test_filter(&fb_color_spread, row, GLOW "center-x=0 radius=48 fade=4");
  g_assert_cmpfloat_with_epsilon(cut_across(result, 0, 0, 1, 0, 1000).middle, 500.5, 0.1);
  // White in the middle, blue beside that, still lit beyond the soft edge, and untouched far off.
  g_assert_cmpfloat(test_value(result, 500, 0, 0), >, 0.55);
  g_assert_cmpfloat(test_value(result, 500, 0, 2), >, 0.9);
  g_assert_cmpfloat(test_value(result, 508, 0, 0), <, 0.01);
  g_assert_cmpfloat(test_value(result, 508, 0, 2), >, 0.1);
  g_assert_cmpfloat(test_value(result, 550, 0, 2), >, 0.01);
  g_assert_cmpfloat(test_value(result, 800, 0, 2), ==, 0);
  for (int x = 1; x < 1000; x++) {
    const float rise = test_value(result, x, 0, 2) - test_value(result, x - 1, 0, 2);
    g_assert_cmpfloat(x <= 500 ? rise : -rise, >, -1e-6);
  }
}

// Where the floor recedes the soft edge is a fifth as wide on the picture, and the glow is not.
static void test_even_on_floors_and_walls(void) {
  g_autoptr(FbPicture) wall =
      scene_render_spread(&(Stagecraft){{800, 600}}, black, GLOW "radius=25 fade=3");
  g_autoptr(FbPicture) floor =
      scene_render_spread(&(Stagecraft){{800, 600}, 75}, black, GLOW "radius=60 fade=3");
  const CrossSection on_wall = cut_across(wall, 400, 300, 0, -1, 300);
  const CrossSection on_floor = cut_across(floor, 400, 300, 0, -1, 300);
  g_assert_cmpfloat_with_epsilon(on_floor.core / on_wall.core, 1, 0.05);
  g_assert_cmpfloat_with_epsilon(on_floor.bloom / on_wall.bloom, 1, 0.1);
}

static void test_smooth_on_noisy_depth(void) {
  const char *const paths[] = {"straight", "surface"};
  for (int i = 0; i < 2; i++) {
    const char *words = GLOW "units=scene center-y=60 radius=0.7 fade=0.08";
    g_autoptr(FbPicture) clean =
        scene_render_spread(&(Stagecraft){{640, 480}, 45}, black, "%s path=%s", words, paths[i]);
    g_autoptr(FbPicture) noisy = scene_render_spread(&(Stagecraft){{640, 480}, 45, .fault = KINECT},
                                                     black, "%s path=%s", words, paths[i]);
    double before = NAN;
    for (int x = 250; x < 390; x++) {
      const CrossSection ours = cut_across(noisy, x, 288, 0, -1, 288);
      const CrossSection wanted = cut_across(clean, x, 288, 0, -1, 288);
      const double offset = ours.middle - wanted.middle;
      g_assert_cmpfloat(fabs(offset), <, 1.5);
      g_assert_false(fabs(offset - before) > 0.15);
      g_assert_cmpfloat_with_epsilon(ours.core / wanted.core, 1, 0.15);
      before = offset;
    }
  }
}

// The line runs up to a far wall on the right. It lights that wall, but does not follow its
// outline.
static void test_spills_but_skips_outlines(void) {
  g_autoptr(FbPicture) result = scene_render_spread(&(Stagecraft){{400, 400}, .gap = 3}, black,
                                                    GLOW "center-x=49 radius=40 fade=4");
  g_assert_cmpfloat(test_value(result, 190, 32, 0), >, 0.2);
  g_assert_cmpfloat(test_value(result, 208, 32, 2), >, 0.01);
  for (int x = 180; x < 220; x++)
    g_assert_cmpfloat(test_value(result, x, 200, 2), ==, 0);
}

static void test_crops_and_scales_agree(void) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 900, 600, paint_patchy, NULL);
  const FbInputs inputs = {picture};
  const FbSettings settings = test_settings(&fb_color_spread, "preset=burning-edge except=60,40,6");
  g_autoptr(FbPicture) whole = test_render_view(&settings, &inputs, picture->size, picture->area);
  for (int x = 1; x < 800; x += 61) {
    const FbRect area = {x, x / 2, g_test_rand_int_range(1, 900 - x), 45};
    g_autoptr(FbPicture) crop = test_render_view(&settings, &inputs, picture->size, area);
    test_assert_same_pixels(crop, whole);
  }
  for (int y = 0; y < 600; y += 3)
    for (int x = 0; x < 900; x++)
      g_assert_cmpfloat(test_value(whole, x, y, 3), ==, test_value(picture, x, y, 3));

  g_autoptr(FbPicture) dark = test_picture("RGB float", 1500, 30, paint_flat, black);
  const FbSettings ring = test_settings(&fb_color_spread, GLOW "center-x=0 radius=50 fade=4");
  g_autoptr(FbPicture) large = test_render_view(&ring, &(FbInputs){dark}, dark->size, dark->area);
  g_autoptr(FbPicture) small =
      test_render_view(&ring, &(FbInputs){dark}, (FbSize){500, 10}, (FbRect){0, 0, 500, 10});
  const CrossSection full = cut_across(large, 0, 15, 1, 0, 1500);
  const CrossSection third = cut_across(small, 0, 5, 1, 0, 500);
  g_assert_cmpfloat_with_epsilon(3 * third.middle, full.middle, 0.5);
  g_assert_cmpfloat_with_epsilon(3 * third.bloom / full.bloom, 1, 0.05);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/glow/core-and-bloom", test_core_and_bloom);
  g_test_add_func("/glow/even-on-floors-and-walls", test_even_on_floors_and_walls);
  g_test_add_func("/glow/smooth-on-noisy-depth", test_smooth_on_noisy_depth);
  g_test_add_func("/glow/spills-but-skips-outlines", test_spills_but_skips_outlines);
  test_add_for_each_isa("/glow/crops-and-scales-agree", test_crops_and_scales_agree);
  return g_test_run();
}
