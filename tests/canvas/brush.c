// SPDX-License-Identifier: GPL-3.0-or-later
// The brush that corrects depth, and the marks on what is in focus.
#include "tests/canvas/hand.h"
#include "ui/aiming.h"

static const char *strokes_of(const Rig *rig) {
  return rig->model->order.settings.depth.strokes;
}

static char *words_but_strokes(const Rig *rig) {
  FbSettings settings = rig->model->order.settings;
  fb_settings_reset(&settings, fb_model_key(rig->model, "depth-strokes"));
  return fb_settings_format(&settings, rig->model->ruler);
}

static void test_a_stroke_is_one_short_step(void) {
  for (const FbFilter *const *filter = fb_filters; *filter; filter++) {
    g_autoptr(Rig) rig = hand_open(*filter, (*filter)->has_sphere ? "" : "vary=depth");
    g_autofree char *before = words_but_strokes(rig);
    rig_click(rig, "brush-subject");
    const uint32_t bare = rig_color_at(rig, 80, 40);
    rig_pointer(rig, GDK_BUTTON_PRESS, GDK_BUTTON_PRIMARY, 40, 40);
    for (int i = 1; i <= 200; i++) // along two sides of a square, with a tremor
      rig_pointer(rig, GDK_MOTION_NOTIFY, 0, 40 + MIN(i, 100),
                  40 + MAX(i - 100, 0) / 4.0 + i % 2 * 0.3);
    g_assert_null(strokes_of(rig));
    g_assert_cmphex(rig_color_at(rig, 80, 40), !=, bare);
    rig_pointer(rig, GDK_BUTTON_RELEASE, GDK_BUTTON_PRIMARY, 140, 65);
    rig_settle(rig);

    g_autoptr(GPtrArray) strokes = fb_strokes_parse(strokes_of(rig));
    const FbStroke *stroke = strokes->pdata[0];
    g_assert_true(strokes->len == 1 && stroke->subject && stroke->count == 3);
    g_assert_cmpfloat_with_epsilon(4 * stroke->radius * rig->canvas->viewport.zoom, 16, 0.5);
    const double corners[] = {10, 40 / 3.0, 35, 40 / 3.0, 35, 65 / 3.0};
    for (int i = 0; i < 6; i++)
      g_assert_cmpfloat_with_epsilon(stroke->points[i], corners[i], 0.35);
    g_assert_cmpuint(strlen(strokes_of(rig)), <, 44);
    g_assert_cmpuint(rig->canvas->brush.points->len, ==, 0);
    g_autofree char *after = words_but_strokes(rig);
    g_assert_cmpstr(after, ==, before);

    fb_model_undo(rig->model);
    g_assert_null(strokes_of(rig));
    g_assert_false(fb_model_can_undo(rig->model));
  }
}

// The map has a bite out of the large ball, which the photo has not.
static void test_a_stroke_corrects_the_picture(void) {
  g_autoptr(Rig) rig = rig_new();
  FbPicture *depth = rig_balls_depth();
  for (int y = 140; y < 180; y++)
    for (int x = 90; x < 125; x++)
      *(float *)fb_picture_at(depth, x, y) = 9;
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_add(rig, 1, "depth", depth);
  rig_open(rig, &fb_color_spread, "noise=0");
  rig_click(rig, "brush-subject");
  rig->canvas->hovering = false;
  g_assert_false(rig_is_colored(rig, 112, 160));
  fb_brush_set_size(rig->canvas, 20 * rig->canvas->viewport.zoom);
  rig_drag(rig, (FbSpot){114, 146}, (FbSpot){114, 174});
  rig->canvas->hovering = false;
  g_assert_true(rig_is_colored(rig, 112, 160));
  g_assert_false(rig_is_colored(rig, 88, 160));
}

static void test_tools_and_keys(void) {
  g_autoptr(Rig) rig = hand_open(&fb_color_spread, "");
  rig_click(rig, "brush-subject");
  rig_click(rig, "brush-background");
  g_assert_false(gtk_toggle_button_get_active(rig_find(rig, "brush-subject")));
  rig_tap(rig, 40, 30);
  const double slider = gtk_range_get_value(rig_find(rig, "brush-size"));
  rig_key(rig, GDK_KEY_PRESS, GDK_KEY_bracketright);
  g_assert_cmpfloat(gtk_range_get_value(rig_find(rig, "brush-size")), >, slider);
  hand_click(rig, GDK_CONTROL_MASK, 80, 30);
  gtk_range_set_value(rig_find(rig, "brush-size"), 0);
  rig_tap(rig, -50, 30); // beside the picture
  rig_tap(rig, 120, 30);
  g_autoptr(GPtrArray) strokes = fb_strokes_parse(strokes_of(rig));
  const FbStroke *const *each = (const FbStroke *const *)strokes->pdata;
  g_assert_true(strokes->len == 3 && !each[0]->subject && each[1]->subject && !each[2]->subject);
  g_assert_cmpfloat_with_epsilon(each[1]->radius / each[0]->radius, 1.25, 0.06);
  g_assert_cmpfloat_with_epsilon(each[0]->radius / each[2]->radius, 8, 0.4);

  const char *three = strokes_of(rig);
  rig_pointer(rig, GDK_BUTTON_PRESS, GDK_BUTTON_PRIMARY, 40, 90);
  rig_key(rig, GDK_KEY_PRESS, GDK_KEY_Escape);
  rig_pointer(rig, GDK_BUTTON_RELEASE, GDK_BUTTON_PRIMARY, 40, 90);
  g_assert_true(gtk_widget_get_visible(rig->dialog) && strokes_of(rig) == three);
  g_assert_false(gtk_toggle_button_get_active(rig_find(rig, "brush-background")));
  rig_click(rig, "clear-strokes");
  g_assert_null(strokes_of(rig));
  fb_model_undo(rig->model);
  g_assert_true(strokes_of(rig) == three);
}

static void test_needs_depth(void) {
  g_autoptr(Rig) rig = hand_open(&fb_frosted_glass, "vary=depth");
  rig_click(rig, "brush-subject");
  fb_model_set(rig->model, "vary", "none");
  rig_settle(rig);
  g_assert_false(gtk_widget_is_visible(rig_find(rig, "brush-subject")));
  g_assert_false(gtk_widget_is_visible(rig_find(rig, "show-focus")));
  rig_tap(rig, 40, 30);
  g_assert_null(strokes_of(rig));
}

static void test_the_focus_stays_under_a_stroke(void) {
  g_autoptr(Rig) rig = hand_open(&fb_frosted_glass, "vary=depth");
  const FbSize size = fb_model_size(rig->model);
  const FbLens before = fb_frost_lens(&rig->model->order.settings, rig->model->frame->depth, size);
  const FbSpot focus = hand_find(rig, FB_MARK_FOCUS, 0);
  rig_click(rig, "brush-background");
  rig_drag(rig, (FbSpot){focus.x, 20}, focus);
  const FbLens after = fb_frost_lens(&rig->model->order.settings, rig->model->frame->depth, size);
  g_assert_cmpfloat_with_epsilon(after.focus, before.focus, 1e-4);
  g_assert_cmpfloat_with_epsilon(after.sharp, before.sharp, 1e-4);
  g_assert_false(fb_aiming_is_by_hand(&rig->model->order));
}

static void test_what_is_in_focus(void) {
  g_autoptr(Rig) rig = hand_open(&fb_frosted_glass, "vary=depth radius=8");
  const FbClick spots[] = {{130, 190}, {rig_small_ball.x - 15, rig_small_ball.y + 15}, {30, 30}};
  for (int sharp = 0; sharp < 2; sharp++) {
    uint32_t plain[3];
    for (int i = 0; i < 3; i++)
      plain[i] = rig_color_at(rig, spots[i].x, spots[i].y);
    rig_click(rig, "show-focus");
    for (int i = 0; i < 3; i++) {
      g_assert_cmpint(rig_color_at(rig, spots[i].x, spots[i].y) != plain[i], ==, i == sharp);
      rig_pointer(rig, GDK_MOTION_NOTIFY, 0, spots[i].x, spots[i].y);
      rig_assert_says(rig, "readout",
                      i == sharp  ? "In focus"
                      : i < sharp ? "In front of"
                                  : "Behind");
    }
    if (sharp == 0)
      rig_assert_says(rig, "readout", "blurred by 8.0 px");
    rig_click(rig, "show-focus");
    rig_tap(rig, rig_small_ball.x, rig_small_ball.y);
  }
}

static void test_no_depth_is_no_mistake(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_open(rig, &fb_frosted_glass, "vary=depth");
  rig_assert_says(rig, "problem", NULL);
  rig_assert_says(rig, "hint", "Depth list");
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/brush/a-stroke-is-one-short-step", test_a_stroke_is_one_short_step);
  g_test_add_func("/brush/a-stroke-corrects-the-picture", test_a_stroke_corrects_the_picture);
  g_test_add_func("/brush/tools-and-keys", test_tools_and_keys);
  g_test_add_func("/brush/needs-depth", test_needs_depth);
  g_test_add_func("/brush/the-focus-stays-under-a-stroke", test_the_focus_stays_under_a_stroke);
  g_test_add_func("/focus/what-is-in-focus", test_what_is_in_focus);
  g_test_add_func("/focus/no-depth-is-no-mistake", test_no_depth_is_no_mistake);
  return rig_run_tests();
}
