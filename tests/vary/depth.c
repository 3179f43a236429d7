// SPDX-License-Identifier: GPL-3.0-or-later
// Depth of field: what is sharp, what hides what, and how large the discs are.
#include "tests/vary/common.h"

#define BY_DEPTH "vary=depth depth-type=distance "

static const FbSize size = {360, 240};
static const FbRect subject = {130, 80, 100, 80};
static const int radii[] = {3, 14, 60};

static void test_subject_does_not_leak(void) {
  g_autoptr(FbPicture) picture = boxed(size, subject, 1000, 0.25F);
  g_autoptr(FbPicture) depth = boxed(size, subject, 2, 8);
  for (int i = 0; i < 3; i++) {
    g_autoptr(FbPicture) result = frost_by(picture, depth, BY_DEPTH "radius=%d", radii[i]);
    for (int y = 0; y < size.height; y++)
      for (int x = 0; x < size.width; x++)
        g_assert_cmpfloat_with_epsilon(test_value(result, x, y, 0), test_value(picture, x, y, 0),
                                       1e-5);
  }
}

// Over a plain background, the right answer is the plain blur, on both sides of the outline.
static void test_foreground_spills(void) {
  g_autoptr(FbPicture) picture = boxed(size, subject, 1, 0);
  g_autoptr(FbPicture) depth = boxed(size, subject, 2, 8);
  g_autoptr(RefImage) source = ref_image_of(picture);
  for (int i = 0; i < 3; i++) {
    g_autoptr(FbPicture) result =
        frost_by(picture, depth, BY_DEPTH "radius=%d focus-x=1", radii[i]);
    const FbRect around = fb_rect_grow(subject, radii[i], radii[i]);
    const FbRect across = {subject.x - radii[i], 120, 2 * radii[i], 1};
    g_assert_cmpfloat(error_in(result, source, around, 100, "radius=%d", radii[i]), <, 0.01);
    g_assert_cmpfloat(error_in(result, source, across, 40, "radius=%d", radii[i]), <, 0.01);
  }
}

static void test_focus_stays_sharp_past_the_spill(void) {
  g_autoptr(FbPicture) picture = test_picture("R'G'B' u8", 360, 240, paint_opaque_random, NULL);
  g_autoptr(FbPicture) depth = boxed(size, subject, 2, 8);
  g_autoptr(FbPicture) result = frost_by(picture, depth, BY_DEPTH "radius=20 focus-x=1");
  g_autoptr(RefImage) source = ref_image_of(picture);
  g_assert_cmpfloat(error_in(result, source, (FbRect){0, 0, 107, 240}, 2000, "radius=0"), ==, 0);
}

// Three upright strips, at 1/z = 1, 0.6 and 0.2.
static void paint_strips(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, x < 30 ? 1 : x < 330 ? 1 / 0.6 : 5);
}

static void test_disc_follows_inverse_depth(void) {
  static const struct {
    const char *words;
    double radius; // in the middle strip
  } cases[] = {
      {"radius=2 focus-x=1 focus-range=0", 1},    {"radius=22 focus-x=1 focus-range=0", 11},
      {"radius=22 focus-x=99 focus-range=0", 11}, {"radius=90 focus-x=1 focus-range=0", 45},
      {"radius=90 focus-x=99 focus-range=0", 45}, {"radius=48 focus-x=1 focus-range=20", 18},
      {"radius=48 focus-x=1 focus-range=51", 0},
  };
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 360, 240, paint_random, NULL);
  g_autoptr(FbPicture) depth = test_picture("Y float", 360, 240, paint_strips, NULL);
  g_autoptr(RefImage) source = ref_image_of(picture);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *edge = test_edges[i % 4];
    g_autoptr(FbPicture) result =
        frost_by(picture, depth, BY_DEPTH "%s edge=%s", cases[i].words, edge);
    g_assert_cmpfloat(error_in(result, source, (FbRect){140, 0, 80, 240}, 100, "radius=%g edge=%s",
                               cases[i].radius, edge),
                      <, 0.01);
  }
}

static void test_sky(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 360, 240, paint_opaque_random, NULL);
  g_autoptr(RefImage) source = ref_image_of(picture);
  const FbRect ground = {0, 160, 360, 80}, sky = {0, 0, 360, 140};
  g_autoptr(FbPicture) depth = boxed(size, ground, 3, INFINITY);
  g_autoptr(FbPicture) left_alone = frost_by(picture, depth, BY_DEPTH "radius=8");
  g_assert_cmpfloat(error_in(left_alone, source, ground, 200, "radius=0"), <, 1e-6);
  g_assert_cmpfloat(error_in(left_alone, source, sky, 200, "radius=8"), <, 0.01);
  g_autoptr(FbPicture) on_sky = frost_by(picture, depth, BY_DEPTH "radius=8 focus-y=10");
  g_assert_cmpfloat(error_in(on_sky, source, sky, 200, "radius=0"), <, 1e-6);
  g_assert_cmpfloat(error_in(on_sky, source, (FbRect){0, 180, 360, 60}, 200, "radius=8"), <, 0.01);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/vary/depth/subject-does-not-leak", test_subject_does_not_leak);
  test_add_for_each_isa("/vary/depth/foreground-spills", test_foreground_spills);
  g_test_add_func("/vary/depth/sharp-past-the-spill", test_focus_stays_sharp_past_the_spill);
  test_add_for_each_isa("/vary/depth/disc-follows-inverse-depth", test_disc_follows_inverse_depth);
  g_test_add_func("/vary/depth/sky", test_sky);
  return g_test_run();
}
