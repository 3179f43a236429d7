// SPDX-License-Identifier: GPL-3.0-or-later
// The dialog of Depth of Field, and its depth histogram.
#include "tests/support/patterns.h"
#include "tests/ui/rig.h"

// 1/z falls evenly from 1 at the left to 0.2 at the right, so the histogram's axis is the width.
static void paint_slope(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, 1 / (1 - 0.8 * x / 399));
}

// The sharp range starts as the axis from 0.4 to 0.6.
static Rig *open_lens(void) {
  Rig *rig = rig_new();
  rig->document.as_lens = true;
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig_add(rig, 1, "depth", test_picture("Y float", 400, 300, paint_slope, NULL));
  rig_open(rig, &fb_frosted_glass, "vary=depth depth-type=distance focus-x=50 focus-range=20");
  return rig;
}

static void send_to_chart(const Rig *rig, GdkEvent *event) {
  GtkWidget *chart = rig_find(rig, "depth-histogram");
  event->any.window = g_object_ref(gtk_widget_get_window(chart));
  gdk_event_set_device(
      event, gdk_seat_get_pointer(gdk_display_get_default_seat(gdk_display_get_default())));
  gtk_widget_event(chart, event);
  gdk_event_free(event);
}

static void drag_on_axis(Rig *rig, double from, double to) {
  const int margin = 5;
  const int length = gtk_widget_get_allocated_width(rig_find(rig, "depth-histogram")) - 2 * margin;
  const GdkEventType types[] = {GDK_BUTTON_PRESS, GDK_MOTION_NOTIFY, GDK_MOTION_NOTIFY,
                                GDK_BUTTON_RELEASE};
  const double positions[] = {from, (from + to) / 2, to, to};
  for (int i = 0; i < 4; i++) {
    GdkEvent *event = gdk_event_new(types[i]);
    const double x = margin + positions[i] * length;
    if (types[i] == GDK_MOTION_NOTIFY)
      event->motion.x = x;
    else
      event->button = (GdkEventButton){types[i], .x = x, .button = GDK_BUTTON_PRIMARY};
    send_to_chart(rig, event);
  }
  rig_settle(rig);
}

static void press_on_chart(Rig *rig, unsigned key, GdkModifierType modifiers) {
  GdkEvent *event = gdk_event_new(GDK_KEY_PRESS);
  event->key.keyval = key;
  event->key.state = modifiers;
  send_to_chart(rig, event);
  rig_settle(rig);
}

static void assert_sharp(const Rig *rig, double near, double far) {
  const FbModel *model = rig->model;
  const FbLens lens =
      fb_frost_lens(&model->order.settings, model->frame->depth, (FbSize){400, 300});
  g_assert_cmpfloat_with_epsilon((1 - (lens.focus + lens.sharp)) / 0.8, near, 0.004);
  g_assert_cmpfloat_with_epsilon((1 - (lens.focus - lens.sharp)) / 0.8, far, 0.004);
}

static void test_drag_ends(void) {
  g_autoptr(Rig) rig = open_lens();
  assert_sharp(rig, 0.4, 0.6);
  drag_on_axis(rig, 0.6, 0.9);
  assert_sharp(rig, 0.4, 0.9);
  drag_on_axis(rig, 0.4, -0.5);
  assert_sharp(rig, 0, 0.9);
  drag_on_axis(rig, 0, 1);
  assert_sharp(rig, 0.9, 0.9);
}

static void test_drag_range_and_undo(void) {
  g_autoptr(Rig) rig = open_lens();
  drag_on_axis(rig, 0.45, 0.2);
  assert_sharp(rig, 0.15, 0.35);
  drag_on_axis(rig, 0.8, 0.8);
  assert_sharp(rig, 0.7, 0.9);
  fb_model_undo(rig->model);
  fb_model_undo(rig->model);
  rig_settle(rig);
  assert_sharp(rig, 0.4, 0.6);
  g_assert_false(fb_settings_given(&rig->model->order.settings, "focus-z"));
}

static void test_keyboard(void) {
  g_autoptr(Rig) rig = open_lens();
  press_on_chart(rig, GDK_KEY_Right, 0);
  assert_sharp(rig, 0.41, 0.61);
  press_on_chart(rig, GDK_KEY_Right, GDK_SHIFT_MASK);
  assert_sharp(rig, 0.41, 0.62);
  press_on_chart(rig, GDK_KEY_Left, GDK_CONTROL_MASK);
  assert_sharp(rig, 0.4, 0.62);
}

static void test_picture_takes_focus_back(void) {
  g_autoptr(Rig) rig = open_lens();
  drag_on_axis(rig, 0.5, 0.2);
  rig_drag(rig, (FbSpot){200, 150}, (FbSpot){300, 150});
  g_assert_cmpfloat(fb_frost(&rig->model->order.settings)->lens.focus_z, ==, 0);
}

static void test_shown_only_with_depth(void) {
  g_autoptr(Rig) rig = open_lens();
  g_assert_true(gtk_widget_is_visible(rig_find(rig, "depth-histogram")));
  g_assert_true(gtk_widget_is_visible(rig_find(rig, "highlights")));
  g_assert_false(gtk_widget_is_visible(rig_find(rig, "vary")));
  fb_model_set(rig->model, "vary", "none");
  rig_settle(rig);
  g_assert_false(gtk_widget_is_visible(rig_find(rig, "depth-histogram")));
  g_assert_true(gtk_widget_is_visible(rig_find(rig, "vary")));
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/histogram/drag-ends", test_drag_ends);
  g_test_add_func("/histogram/drag-range-and-undo", test_drag_range_and_undo);
  g_test_add_func("/histogram/keyboard", test_keyboard);
  g_test_add_func("/histogram/picture-takes-focus-back", test_picture_takes_focus_back);
  g_test_add_func("/histogram/shown-only-with-depth", test_shown_only_with_depth);
  return rig_run_tests();
}
