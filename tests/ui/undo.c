// SPDX-License-Identifier: GPL-3.0-or-later
// What is one step, and that undo and redo bring back all of the order.
#include "tests/ui/rig.h"

static char *words_of(const Rig *rig) {
  return fb_settings_format(&rig->model->order.settings, rig->model->ruler);
}

// The only step so far leads from `before` to the present.
static void assert_one_step(Rig *rig, const char *before) {
  g_autofree char *after = words_of(rig);
  g_assert_cmpstr(after, !=, before);
  rig_click(rig, "undo");
  rig_assert_words(rig, before);
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "undo")));
  rig_click(rig, "redo");
  rig_assert_words(rig, after);
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "redo")));
}

static void drag_slider(Rig *rig, const char *name, double to) {
  GdkEvent *press = gdk_event_new(GDK_BUTTON_PRESS);
  gboolean handled = FALSE;
  press->any.window = g_object_ref(gtk_widget_get_window(rig->dialog));
  gdk_event_set_device(
      press, gdk_seat_get_pointer(gdk_display_get_default_seat(gdk_display_get_default())));
  g_signal_emit_by_name(rig_find(rig, name), "button-press-event", press, &handled);
  gdk_event_free(press);
  for (int i = 3; i >= 0; i--) {
    gtk_range_set_value(rig_find(rig, name), to + i / 100.0);
    rig_settle(rig);
  }
}

static void test_sliders_and_keys(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_frosted_glass, "");
  drag_slider(rig, "mix-slider", 0.5);
  assert_one_step(rig, "");
  drag_slider(rig, "mix-slider", 0.3);
  drag_slider(rig, "mix-slider", 0.1);
  rig_press(rig, GDK_KEY_z, GDK_CONTROL_MASK);
  rig_assert_words(rig, "mix=30");
  rig_press(rig, GDK_KEY_z, GDK_CONTROL_MASK);
  g_assert_cmpstr(gtk_entry_get_text(rig_find(rig, "mix")), ==, "50");
  rig_press(rig, GDK_KEY_Z, GDK_CONTROL_MASK | GDK_SHIFT_MASK);
  rig_assert_words(rig, "mix=30");
  rig_press(rig, GDK_KEY_y, GDK_CONTROL_MASK);
  rig_assert_words(rig, "mix=10");

  rig_click(rig, "undo");
  rig_type(rig, "radius", "9");
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "redo")));
}

static void test_typing(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_frosted_glass, "");
  rig_type(rig, "mix", "2");
  rig_type(rig, "mix", "25");
  rig_type(rig, "mix", "250");
  rig_click(rig, "undo");
  rig_assert_says(rig, "problem", NULL);
  g_assert_cmpstr(gtk_entry_get_text(rig_find(rig, "mix")), ==, "25");
  assert_one_step(rig, "");
}

static void test_click_with_its_fit(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "");
  g_autofree char *before = words_of(rig);
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "undo")));
  rig_tap(rig, rig_small_ball.x, rig_small_ball.y);
  assert_one_step(rig, before);
  rig_assert_only_colored(rig, rig_small_ball);
  rig_click(rig, "undo");
  rig_assert_only_colored(rig, rig_large_ball);
}

static void test_drag_on_the_picture(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_frosted_glass, "vary=gradient");
  rig_pointer(rig, GDK_BUTTON_PRESS, GDK_BUTTON_PRIMARY, 200, 150);
  for (int x = 180; x > 100; x -= 20) {
    rig_pointer(rig, GDK_MOTION_NOTIFY, 0, x, 100);
    rig_settle(rig);
  }
  rig_pointer(rig, GDK_BUTTON_RELEASE, GDK_BUTTON_PRIMARY, 120, 100);
  assert_one_step(rig, "vary=gradient");
}

static void test_preset_with_its_depth(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_frosted_glass, "mix=40");
  rig_choose_preset(rig, "portrait");
  assert_one_step(rig, "mix=40");
  g_assert_cmpint(rig->model->order.depth, ==, 1);
  rig_click(rig, "undo");
  g_assert_cmpint(rig->model->order.depth, ==, FB_NO_LAYER);
}

static void test_swapped_layers(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "");
  rig_click(rig, "swap-layers");
  g_assert_cmpint(rig->model->order.target, ==, 1);
  rig_click(rig, "undo");
  g_assert_cmpint(rig->model->order.target, ==, 0);
  rig_assert_only_colored(rig, rig_large_ball);
}

// Making an animation sets the radius aside, and scrubbing changes no key.
static void test_animation(void) {
  g_autoptr(Rig) rig = rig_open_on_balls(&fb_color_spread, "center-x=40 radius=10");
  g_autofree char *before = words_of(rig);
  rig_type(rig, "frames", "5");
  gtk_range_set_value(rig_find(rig, "scrub"), 0);
  assert_one_step(rig, before);
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/undo/sliders-and-keys", test_sliders_and_keys);
  g_test_add_func("/undo/typing", test_typing);
  g_test_add_func("/undo/click-with-its-fit", test_click_with_its_fit);
  g_test_add_func("/undo/preset-with-its-depth", test_preset_with_its_depth);
  g_test_add_func("/undo/swapped-layers", test_swapped_layers);
  g_test_add_func("/undo/animation", test_animation);
  g_test_add_func("/undo/drag-on-the-picture", test_drag_on_the_picture);
  return rig_run_tests();
}
