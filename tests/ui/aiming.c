// SPDX-License-Identifier: GPL-3.0-or-later
// Fitting to the subject and to clicks, and what becomes of a fit as the user goes on.
#include "ui/aiming.h"
#include "tests/ui/rig.h"

static double number(const Rig *rig, const char *key) {
  return fb_model_number(rig->model, fb_model_key(rig->model, key));
}

static void test_subject_then_clicks(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "");
  rig_assert_only_colored(rig, rig_large_ball);
  rig_assert_preset(rig, "Defaults");
  g_assert_true(gtk_editable_get_selection_bounds(rig_find(rig, "radius"), NULL, NULL));
  const double large_fade = number(rig, "fade");
  rig_tap(rig, rig_small_ball.x + 20, rig_small_ball.y);
  rig_assert_only_colored(rig, rig_small_ball);
  g_assert_cmpfloat(number(rig, "fade"), !=, large_fade);
  rig_click(rig, "find-subject");
  rig_assert_only_colored(rig, rig_large_ball);
  g_assert_cmpfloat(number(rig, "fade"), ==, large_fade);
}

static void test_a_named_center_is_not_fitted(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "center-x=10");
  rig_assert_words(rig, "center-x=10");
}

static void test_values_set_by_hand_stay(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "");
  rig_type(rig, "fade", "3");
  rig_type(rig, "radius", "11");
  rig_type(rig, "fov", "40");
  g_assert_cmpfloat(number(rig, "radius"), ==, 11);
  rig_tap(rig, rig_small_ball.x, rig_small_ball.y);
  g_assert_cmpfloat(number(rig, "radius"), !=, 11);
  g_assert_cmpfloat(number(rig, "fade"), ==, 3);
}

static void test_fit_follows_the_depth(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "");
  rig_tap(rig, rig_small_ball.x, rig_small_ball.y);
  const double distance = number(rig, "center-z");
  rig_type(rig, "depth-scale", "10");
  g_assert_cmpfloat_with_epsilon(number(rig, "center-z"), 10 * distance, 0.1);
  rig_assert_only_colored(rig, rig_small_ball);
  rig_choose_depth(rig, "None");
  rig_assert_words(rig, "");
}

static FbSpot place_of(const Rig *rig, int handle) {
  FbHandle placed;
  g_assert_true(rig->canvas->overlay->place(rig->model, handle, &placed));
  return placed.spot;
}

static void test_drag_after_a_fit(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "");
  const FbSpot center = place_of(rig, 0), edge = place_of(rig, 1);
  const FbSpot middle = {rig_large_ball.x, rig_large_ball.y};
  g_assert_cmpfloat(fb_spots_apart(center, middle), <, rig_large_ball.radius);
  g_assert_cmpfloat_with_epsilon(fb_spots_apart(edge, middle), rig_large_ball.radius, 2);

  const double distance = number(rig, "center-z"), radius = number(rig, "radius");
  rig_drag(rig, edge, (FbSpot){edge.x + 10, edge.y});
  g_assert_cmpfloat(number(rig, "radius"), >=, radius + 2.4);
  g_assert_cmpfloat(number(rig, "center-z"), ==, distance);

  rig_drag(rig, center, (FbSpot){190.5, 140.5});
  const FbSphere *sphere = &rig->model->frame->sphere;
  g_assert_cmpfloat(sphere->pixel_x, ==, 190.5);
  g_assert_cmpfloat(sphere->center.z, ==, fb_depth_at(sphere->depth, 190, 140));
  g_assert_cmpfloat_with_epsilon(sphere->radius,
                                 rig_large_ball.radius + fb_spots_apart(center, middle), 4);
}

static void test_a_large_radius_can_be_dragged(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "center-x=50 radius=5000");
  const FbSpot edge = place_of(rig, 1);
  g_assert_true(edge.x > 350 && edge.x < 400);
  rig_drag(rig, edge, (FbSpot){(200 + edge.x) / 2, edge.y});
  g_assert_cmpfloat_with_epsilon(number(rig, "radius"), 2500, 30);
}

static void test_focus_distance(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_frosted_glass, "vary=depth");
  for (int by_drag = 0; by_drag < 2; by_drag++) {
    fb_model_set(rig->model, "focus-z", "7");
    g_assert_true(fb_aiming_is_by_hand(&rig->model->order));
    rig_settle(rig);
    g_assert_cmpfloat(number(rig, "focus-z"), ==, 7);
    rig_drag(rig, (FbSpot){rig_small_ball.x - 20 * by_drag, rig_small_ball.y + 20},
             (FbSpot){rig_small_ball.x, rig_small_ball.y + 20});
    g_assert_false(fb_settings_given(&rig->model->order.settings, "focus-z"));
  }
}

static void test_presets_are_fitted(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_frosted_glass, "");
  rig_choose_preset(rig, "portrait");
  rig_assert_preset(rig, "Portrait");
  g_assert_true(fb_aiming_has_fitted(&rig->model->order, fb_model_key(rig->model, "focus-range")));
  const FbSettings look = fb_aiming_look(&rig->model->order);
  g_assert_cmpfloat(fb_frost(&look)->vary.focus_range, ==, 20);
}

static void test_ok_takes_the_fit(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "");
  fb_model_aim(rig->model, &(FbClick){rig_small_ball.x, rig_small_ball.y});
  g_assert_true(rig_finish(rig, GTK_RESPONSE_OK));
  g_assert_cmpfloat_with_epsilon(fb_spread(&rig->applied.settings)->center_x,
                                 rig_small_ball.x / 4.0, 2);
  g_assert_false(fb_settings_given(&rig->applied.settings, "aim"));
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/aiming/subject-then-clicks", test_subject_then_clicks);
  g_test_add_func("/aiming/a-named-center-is-not-fitted", test_a_named_center_is_not_fitted);
  g_test_add_func("/aiming/values-set-by-hand-stay", test_values_set_by_hand_stay);
  g_test_add_func("/aiming/fit-follows-the-depth", test_fit_follows_the_depth);
  g_test_add_func("/aiming/drag-after-a-fit", test_drag_after_a_fit);
  g_test_add_func("/aiming/a-large-radius-can-be-dragged", test_a_large_radius_can_be_dragged);
  g_test_add_func("/aiming/presets-are-fitted", test_presets_are_fitted);
  g_test_add_func("/aiming/ok-takes-the-fit", test_ok_takes_the_fit);
  g_test_add_func("/aiming/focus-distance", test_focus_distance);
  return rig_run_tests();
}
