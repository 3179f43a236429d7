// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/ui/rig.h"

static Rig *open_with_depth(const char *words) {
  Rig *rig = rig_new();
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig_add(rig, 1, "depth", rig_depth(400, 300));
  rig_open(rig, &fb_color_spread, words);
  return rig;
}

static void test_center_and_radius(void) {
  g_autoptr(Rig) rig = open_with_depth("center-z=9");
  rig_drag(rig, (FbSpot){50, 250}, (FbSpot){100.5, 200.5});
  const FbSphere *sphere = &rig->model->frame->sphere;
  g_assert_cmpfloat(sphere->pixel_x, ==, 100.5);
  g_assert_cmpfloat(sphere->pixel_y, ==, 200.5);
  g_assert_cmpfloat(sphere->center.z, ==, 2);
  rig_drag(rig, (FbSpot){200, 200.4}, (FbSpot){140.25, 200.4});
  rig_assert_words(rig, "center-x=25.1 center-y=66.8 radius=10");
}

static void test_center_on_sky(void) {
  g_autoptr(Rig) rig = open_with_depth("");
  rig_tap(rig, 100, 5);
  rig_assert_says(rig, "problem", NULL);
  g_assert_nonnull(rig->model->notice);
  rig_drag(rig, (FbSpot){20, 50}, (FbSpot){100, 5});
  rig_assert_says(rig, "problem", "“Center X”");
  rig_tap(rig, 100, 250);
  rig_assert_says(rig, "problem", NULL);
  g_assert_null(rig->model->notice);
}

static void test_views(void) {
  g_autoptr(Rig) rig = open_with_depth("center-x=25 noise=0");
  rig_click(rig, "view-mask");
  g_assert_cmphex(rig_color_at(rig, 90, 170), ==, 0xffffff);
  g_assert_cmphex(rig_color_at(rig, 205, 170), ==, 0);
  rig_click(rig, "view-depth");
  g_assert_cmphex(rig_color_at(rig, 20, 280), ==, 0xffffff);
  g_assert_cmphex(rig_color_at(rig, 380, 280), ==, 0);
}

static void test_says_what_auto_chose(void) {
  g_autoptr(Rig) rig = open_with_depth("");
  rig_assert_says(rig, "swap-ends-note", fb_model_depth_info(rig->model)->summary);
  rig_click(rig, "swap-ends");
  const FbDepth *swapped = rig->model->frame->depth;
  g_assert_cmpfloat(fb_depth_at(swapped, 20, 280), >, fb_depth_at(swapped, 380, 280));
  rig_click(rig, "swap-ends");
  g_assert_true(rig_finish(rig, GTK_RESPONSE_OK));
  g_assert_cmpint(rig->applied.settings.depth.type, ==, FB_DEPTH_DISTANCE);
  g_assert_true(fb_settings_given(&rig->applied.settings, "depth-type"));
}

static void test_missing_file(void) {
  g_autoptr(Rig) rig = open_with_depth("");
  fb_model_set_depth(rig->model, 1, "/no such folder/a&b.exr");
  rig_settle(rig);
  rig_assert_says(rig, "problem", "a&b.exr");
  rig_choose_depth(rig, "depth");
  rig_assert_says(rig, "problem", NULL);
  g_assert_null(rig->model->order.settings.depth.file);
}

static void test_scene_units_end_with_depth(void) {
  g_autoptr(Rig) rig = open_with_depth("center-x=25 radius=10");
  gtk_combo_box_set_active_id(rig_find(rig, "units"), "scene");
  rig_settle(rig);
  g_assert_cmpfloat_with_epsilon(fb_spread(&rig->model->order.settings)->radius.value,
                                 40 * 2 / fb_focal_length((FbSize){400, 300}, 65), 1e-4);
  rig_choose_depth(rig, "None");
  rig_assert_says(rig, "problem", NULL);
  g_assert_cmpfloat_with_epsilon(fb_spread(&rig->model->order.settings)->radius.value, 10, 1e-3);
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/depth/center-and-radius", test_center_and_radius);
  g_test_add_func("/depth/center-on-sky", test_center_on_sky);
  g_test_add_func("/depth/views", test_views);
  g_test_add_func("/depth/says-what-auto-chose", test_says_what_auto_chose);
  g_test_add_func("/depth/missing-file", test_missing_file);
  g_test_add_func("/depth/scene-units-end-with-depth", test_scene_units_end_with_depth);
  return rig_run_tests();
}
