// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/ui/rig.h"
#include "ui/controls/taper.h"

#include <string.h>

static const char *text_of(const Rig *rig, const char *name) {
  return gtk_entry_get_text(rig_find(rig, name));
}

static void assert_equipped(const Rig *rig, const FbKey *key) {
  GtkWidget *control = rig_find(rig, key->name);
  g_autofree char *tooltip = gtk_widget_get_tooltip_text(control);
  g_assert_cmpstr(tooltip, ==, key->help);
  g_assert_cmpstr(atk_object_get_name(gtk_widget_get_accessible(control)), ==, key->label);
  g_assert_cmpint(gtk_widget_is_sensitive(control), ==, fb_model_key_is_active(rig->model, key));
  if (key->kind == FB_KEY_FILE) // part of the depth chooser
    return;
  g_autoptr(GList) labels = gtk_widget_list_mnemonic_labels(control);
  g_assert_cmpstr(gtk_label_get_text(labels->data), ==, key->label);
  g_autofree char *reset = g_strconcat("reset-", key->name, NULL);
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, reset)));
}

static void test_every_key_has_a_control(const void *filter) {
  // The depth list stands for the first, and clicks and a button for the second. Another model is
  // for scripts and for FROSTBLOOM_DEPTH_MODEL. Three are set on the picture, and the last by a
  // button.
  static const char *const exempt[] = {"depth-source", "aim",           "depth-model", "also",
                                       "except",       "depth-strokes", "export",      NULL};
  g_autoptr(Rig) rig = rig_open_on_photo(filter, "");
  FB_FOR_EACH_KEY (key, filter) {
    if (g_strv_contains(exempt, key->name))
      continue;
    if (fb_widget_find(rig->dialog, key->name))
      assert_equipped(rig, key);
    else
      g_test_fail_printf("“%s” has no row in the filter's layout", key->name);
  }
  g_assert_null(fb_widget_find(rig->dialog, "Other settings"));
  rig_assert_words(rig, "");
}

static void test_sliders_stay_in_range(const void *filter) {
  g_autoptr(Rig) rig = rig_open_on_photo(filter, "");
  FB_FOR_EACH_KEY (key, filter) {
    const FbTaper taper = fb_taper_of(rig->model, key);
    for (int i = 0; key->kind <= FB_KEY_LENGTH && i <= 100; i++) {
      const double value = fb_taper_value(taper, i / 100.0);
      g_autofree char *text = fb_format_number(value);
      FbSettings settings = rig->model->order.settings;
      g_assert_true(fb_settings_set(&settings, key->name, text, NULL));
      g_assert_cmpuint(strlen(text), <=, 8);
      g_assert_cmpfloat(fb_taper_value(taper, fb_taper_position(taper, value)), ==, value);
    }
  }
}

static void test_slider_entry_and_reset(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "");
  gtk_range_set_value(rig_find(rig, "radius-slider"), 0.2);
  rig_assert_words(rig, "radius=4");
  g_assert_cmpstr(text_of(rig, "radius"), ==, "4");
  rig_type(rig, "radius", " ２000.5");
  rig_assert_words(rig, "radius=2000.5");
  g_assert_cmpfloat(gtk_range_get_value(rig_find(rig, "radius-slider")), ==, 1);
  rig_key(rig, GDK_KEY_PRESS, GDK_KEY_Up);
  rig_assert_words(rig, "radius=2001.5");
  rig_type(rig, "radius", "7");
  rig_click(rig, "reset-radius");
  rig_assert_words(rig, "");
  g_assert_cmpstr(text_of(rig, "radius"), ==, "30");
}

static void test_gap_is_passed_over(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "blades=0");
  gtk_widget_grab_focus(rig_find(rig, "blades"));
  rig_press(rig, GDK_KEY_Up, 0);
  rig_assert_words(rig, "blades=3");
  rig_press(rig, GDK_KEY_Down, 0);
  rig_assert_words(rig, "blades=0");
  gtk_range_set_value(rig_find(rig, "blades-slider"), 1.0 / 16);
  rig_assert_words(rig, "blades=3");
}

static void test_bad_number(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "");
  rig_type(rig, "mix", "250");
  rig_assert_says(rig, "problem",
                  "“Blur opacity” cannot be “250”. It must be a number from 0 to 100");
  g_assert_false(rig_can_apply(rig));
  rig_type(rig, "mix", "25");
  rig_assert_says(rig, "problem", NULL);
  g_assert_true(rig_can_apply(rig));
  rig_type(rig, "aspect", "0."); // on the way to 0.5
  rig_assert_says(rig, "problem", NULL);
}

static void test_units_convert(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "");
  gtk_combo_box_set_active_id(rig_find(rig, "units"), "percent");
  g_assert_cmpstr(text_of(rig, "radius"), ==, "7.5");
  rig_type(rig, "radius", "10");
  gtk_combo_box_set_active_id(rig_find(rig, "units"), "pixels");
  g_assert_cmpstr(text_of(rig, "radius"), ==, "40");
}

static void test_idle_controls(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_color_spread, "");
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "boundary-color")));
  rig_type(rig, "boundary-opacity", "50");
  g_assert_true(gtk_widget_is_sensitive(rig_find(rig, "boundary-color")));
}

static void test_playback(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_color_spread, "radius=10");
  gtk_expander_set_expanded(rig_find(rig, "Animation"), TRUE);
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "play")));
  rig_type(rig, "frames", "5");
  rig_assert_words(rig, "frames=5");

  gtk_range_set_value(rig_find(rig, "scrub"), 0);
  rig_settle(rig);
  const uint32_t first = rig_color_at(rig, 5, 5);
  g_assert_cmpuint(first >> 16, ==, first & 0xff);
  rig_click(rig, "play");
  while (rig->model->frame->request.order.settings.frame != 4)
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpuint(rig_color_at(rig, 5, 5), ==, 0xe75900);

  rig_type(rig, "frames", "1");
  rig_assert_words(rig, "radius=10 frames=1");
  g_assert_false(gtk_toggle_button_get_active(rig_find(rig, "play")));
}

static void add_for_each_filter(const char *path, GTestDataFunc test) {
  for (const FbFilter *const *filter = fb_filters; *filter; filter++) {
    g_autofree char *name = g_strconcat(path, "/", (*filter)->name, NULL);
    g_test_add_data_func(name, *filter, test);
  }
}

static void test_radius_is_dimmed_while_color_goes_everywhere(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_color_spread, "frames=5");
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "radius")));
  g_assert_true(gtk_widget_is_focus(rig_find(rig, "fade")));
  rig_click(rig, "everywhere");
  g_assert_true(gtk_widget_is_sensitive(rig_find(rig, "radius")));
  rig_type(rig, "radius", "10");
  rig_click(rig, "everywhere");
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "radius-slider")));
  rig_type(rig, "frames", "1");
  g_assert_true(gtk_widget_is_sensitive(rig_find(rig, "radius")));
  rig_assert_words(rig, "radius=10 frames=1");
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  add_for_each_filter("/controls/every-key-has-a-control", test_every_key_has_a_control);
  add_for_each_filter("/controls/sliders-stay-in-range", test_sliders_stay_in_range);
  g_test_add_func("/controls/slider-entry-and-reset", test_slider_entry_and_reset);
  g_test_add_func("/controls/gap-is-passed-over", test_gap_is_passed_over);
  g_test_add_func("/controls/bad-number", test_bad_number);
  g_test_add_func("/controls/units-convert", test_units_convert);
  g_test_add_func("/controls/idle-controls", test_idle_controls);
  g_test_add_func("/controls/playback", test_playback);
  g_test_add_func("/controls/radius-is-dimmed-while-color-goes-everywhere",
                  test_radius_is_dimmed_while_color_goes_everywhere);
  return rig_run_tests();
}
