// SPDX-License-Identifier: GPL-3.0-or-later
// The formulas, holes, sky and fit.
#include "tests/depth/helpers.h"

// Takes both grids.
static void check_row(const char *encoding, const char *words, Grid *stored, Grid *expected) {
  g_test_message("%s: %s", encoding, words);
  g_autoptr(FbPicture) map = stored_picture(encoding, stored);
  g_autoptr(Grid) z = z_of((Call){words, {map}});
  EACH_CELL(z, x, y)
  assert_z(AT(z, x, y), AT(expected, x, y), 1e-5);
  grid_free(stored);
  grid_free(expected);
}

static void test_absolute_types(void) {
  check_row("Y' u16", "depth-type=distance depth-scale=0.001", ROW(1000, 1100, 65535),
            ROW(1, 1.1F, 65.535F));
  check_row("R'G'B' u8", "depth-type=distance", ROW(1, 128), ROW(1, 128));
  check_row("Y float", "depth-type=reciprocal depth-scale=6", ROW(2, 0.5F, 0),
            ROW(3, 12, INFINITY));
  check_row("Y float", "depth-type=distance depth-invert=true", ROW(2, 0), ROW(0.5F, INFINITY));
  check_row("Y float", "depth-type=reciprocal depth-invert=true", ROW(2, 1e10F), ROW(2, INFINITY));
  check_row("Y float", "depth-type=distance", ROW(3, 65504, 70000, INFINITY),
            ROW(3, INFINITY, 70000, INFINITY));
}

static void test_relative_types(void) {
  check_row("Y float", "depth-type=inverse near=1 far=10", ROW(0.5F, 0, 1), ROW(1.818182F, 10, 1));
  check_row("Y float", "depth-type=inverse far=10 depth-invert=true", ROW(0, 0.5F, 1),
            ROW(1, 1.818182F, 10));
  check_row("Y' u8", "depth-type=linear", ROW(0, 51, 255), ROW(1, 1.8F, 5));
  check_row("Y' u16", "depth-type=linear depth-invert=true", ROW(13107, 65535), ROW(4.2F, 1));
  check_row("Y float", "depth-type=linear", ROW(0.25F, 0.5F), ROW(2, 3));
  check_row("Y float", "depth-type=linear", ROW(-10, 0, 30), ROW(1, 2, 5));
  check_row("Y float", "depth-type=linear", ROW(7, 7), ROW(1, 1));
  check_row("Y' u16", "depth-type=linear depth-min=100 depth-max=300", ROW(50, 200, 900),
            ROW(1, 3, 5));
}

static void test_background_keeps_range(void) {
  check_row("Y float", "depth-type=linear", ROW(NAN, 2, 4, 1e10F, INFINITY),
            ROW(1, 1, 5, INFINITY, INFINITY));
  g_autoptr(Grid) stored = ROW(2, 4, 1e10F, INFINITY, NAN);
  g_autoptr(FbPicture) map = stored_picture("Y float", stored);
  g_autoptr(FbDepth) depth = prepare((Call){"", {map}, .unattended = true});
  const FbDepthInfo *info = fb_depth_info(depth);
  g_assert_cmpfloat(info->nearest, ==, 2);
  g_assert_cmpfloat(info->farthest, ==, 4);
  g_assert_true(info->has_sky);
}

static void test_holes(void) {
  check_row("Y float", "depth-type=distance", ROW(NAN, 2, 0, -1), ROW(2, 2, 2, 2));
  check_row("Y float", "depth-type=reciprocal", ROW(INFINITY, 2, -1), ROW(0.5F, 0.5F, 0.5F));
  check_row("Y'A u8", "depth-type=linear", ROW(255, NAN), ROW(5, 5));
  // A shadow belongs to the far side.
  check_row("Y' u16", "depth-type=distance", ROW(10, 0, 0, 0, 30), ROW(10, 30, 30, 30, 30));

  g_autoptr(Grid) stored = ROW(2000, 0, 2000);
  g_autoptr(FbPicture) map = stored_picture("Y' u16", stored);
  g_autoptr(Grid) z = z_of((Call){"", {map}, .size = {12, 4}});
  EACH_CELL(z, x, y)
  g_assert_cmpfloat(AT(z, x, y), ==, 2000);
}

static void test_every_layout_of_whole_numbers(void) {
  static const char *const encodings[] = {"Y' u8",  "Y'A u8",  "R'G'B' u8",  "R'G'B'A u8",
                                          "Y' u16", "Y'A u16", "R'G'B' u16", "R'G'B'A u16"};
  for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
    Grid *stored = grid_new(77, 1), *expected = grid_new(77, 1);
    EACH_CELL(stored, x, y)
    AT(stored, x, y) = AT(expected, x, y) = (float)(255 - 3 * x);
    if (i % 2) {
      AT(stored, 40, 0) = NAN;
      AT(expected, 40, 0) = AT(expected, 39, 0);
    }
    check_row(encodings[i], "depth-type=distance", stored, expected);
  }
}

static void test_holes_in_a_large_map(void) {
  g_autoptr(Grid) stored = grid_new(1301, 901);
  EACH_CELL(stored, x, y)
  AT(stored, x, y) = x % 200 > 150 || (x + y) % 7 == 0 ? 0 : y < 450 ? 30 : 31;
  g_autoptr(FbPicture) map = stored_picture("Y' u8", stored);
  g_autoptr(Grid) z = z_of((Call){"depth-type=distance", {map}});
  EACH_CELL(z, x, y)
  if (AT(stored, x, y) > 0 || abs(y - 450) > 40)
    g_assert_cmpfloat(AT(z, x, y), ==, y < 450 ? 30 : 31);
}

static void test_refusals(void) {
  g_autoptr(Grid) holes = ROW(0, NAN);
  g_autoptr(Grid) sky = ROW(1e10F, INFINITY);
  g_autoptr(Grid) wide = grid_new(8, 4);
  g_autoptr(FbPicture) hole_map = stored_picture("Y float", holes);
  g_autoptr(FbPicture) sky_map = stored_picture("Y float", sky);
  g_autoptr(FbPicture) wide_map = stored_picture("Y' u8", wide);
  assert_refused((Call){"depth-type=distance", {hole_map}}, "holes");
  assert_refused((Call){"", {sky_map}}, "sky");
  assert_refused((Call){"depth-type=linear", {wide_map}, .size = {4, 8}}, "portrait");
  assert_refused((Call){"depth-type=linear depth-fit=position", {wide_map, 8, 0}}, "overlap");
  assert_refused((Call){"depth-type=linear depth-min=300", {wide_map}}, "depth-min");
  fb_depth_unref(
      prepare((Call){"depth-type=linear depth-fit=stretch", {wide_map}, .size = {4, 8}}));
}

static void test_radial(void) {
  g_autoptr(Grid) rays = grid_new(101, 51);
  EACH_CELL(rays, x, y)
  AT(rays, x, y) = 5 * hypotf(1, hypotf((float)x - 50, (float)y - 25) / 50.5F);
  g_autoptr(FbPicture) map = stored_picture("Y float", rays);
  g_autoptr(FbDepth) depth = prepare((Call){"depth-type=distance depth-radial=true fov=90", {map}});
  g_autoptr(Grid) z = read_all(depth, rays->size);
  EACH_CELL(z, x, y)
  assert_z(AT(z, x, y), 5, 1e-5);
  assert_z(fb_depth_info(depth)->farthest, 5, 1e-5);
}

static void test_position(void) {
  g_autoptr(Grid) stored = ROW(1, 2, 3, 4, 5, 6);
  g_autoptr(FbPicture) map = stored_picture("Y float", stored);
  g_autoptr(FbDepth) canvas =
      prepare((Call){"depth-type=distance", {map, -2, 0, .lined_up = true}, .size = {3, 1}});
  g_assert_cmpfloat(fb_depth_at(canvas, 0, 0), ==, 3);
  g_assert_cmpfloat(fb_depth_at(canvas, 99, -5), ==, 5);
  g_assert_cmpfloat(fb_depth_info(canvas)->nearest, ==, 3);
  g_assert_cmpfloat(fb_depth_info(canvas)->farthest, ==, 5);
  g_autoptr(Grid) z =
      z_of((Call){"depth-type=distance depth-fit=position", {map, 2, 1}, .size = {10, 3}});
  EACH_CELL(z, x, y)
  g_assert_cmpfloat(AT(z, x, y), ==, CLAMP(x - 1, 1, 6));
}

static void test_default_center_leaves_sky(void) {
  g_autoptr(Grid) stored = grid_new(300, 200);
  EACH_CELL(stored, x, y)
  AT(stored, x, y) = y >= 150 ? 4 : x == 155 ? 2 : INFINITY; // the ground, and a wire
  g_autoptr(FbPicture) map = stored_picture("Y float", stored);
  g_autoptr(FbDepth) depth = prepare((Call){"depth-type=distance", {map}});
  const FbDepthInfo *info = fb_depth_info(depth);
  g_assert_cmpint(abs(info->default_x - 150), <=, 8);
  g_assert_cmpint(info->default_y, >, 153);
  g_assert_cmpint(info->default_y, <, 175);
}

static void test_sequence_is_steady(void) {
  const char *words = "depth-type=inverse depth-min=0 depth-max=900";
  check_row("Y float", words, ROW(0, 225, 225), ROW(5, 2.5F, 2.5F));
  check_row("Y float", words, ROW(0, 225, 900), ROW(5, 2.5F, 1));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/reading/absolute-types", test_absolute_types);
  test_add_for_each_isa("/reading/relative-types", test_relative_types);
  test_add_for_each_isa("/reading/background-keeps-range", test_background_keeps_range);
  test_add_for_each_isa("/reading/holes", test_holes);
  test_add_for_each_isa("/reading/whole-numbers", test_every_layout_of_whole_numbers);
  test_add_for_each_isa("/reading/radial", test_radial);
  g_test_add_func("/reading/holes-in-a-large-map", test_holes_in_a_large_map);
  g_test_add_func("/reading/refusals", test_refusals);
  g_test_add_func("/reading/position", test_position);
  g_test_add_func("/reading/default-center-leaves-sky", test_default_center_leaves_sky);
  g_test_add_func("/reading/sequence-is-steady", test_sequence_is_steady);
  return g_test_run();
}
