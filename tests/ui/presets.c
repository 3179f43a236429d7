// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/presets/config.h"
#include "tests/ui/rig.h"

static void answer(Rig *rig, const char *button, const char *text) {
  rig_click(rig, button);
  if (text)
    rig_type(rig, "answer", text);
  rig_click(rig, "confirm");
}

// Waits for it, in an open gallery. `x` and `y` are shares of its size.
static uint32_t thumbnail_color(Rig *rig, const char *preset, double x, double y) {
  g_autofree char *name = g_strconcat("preset-", preset, NULL);
  GtkWidget *picture = fb_widget_find(rig_find(rig, name), "thumbnail");
  while (!gtk_style_context_has_class(gtk_widget_get_style_context(picture), "drawn"))
    g_main_context_iteration(NULL, TRUE);
  rig_settle(rig);
  cairo_surface_t *pixel = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 1, 1);
  cairo_t *cr = cairo_create(pixel);
  cairo_translate(cr, -floor(x * gtk_widget_get_allocated_width(picture)),
                  -floor(y * gtk_widget_get_allocated_height(picture)));
  gtk_widget_draw(picture, cr);
  cairo_destroy(cr);
  cairo_surface_flush(pixel);
  const uint32_t color = *(uint32_t *)cairo_image_surface_get_data(pixel);
  cairo_surface_destroy(pixel);
  g_assert_cmphex(color >> 24, ==, 0xff);
  return color & 0xffffff;
}

static bool is_gray(uint32_t color) {
  return ABS((int)(color >> 16) - (int)(color & 0xff)) < 4;
}

static void test_thumbnails_show_the_picture(void) {
  g_autoptr(Rig) rig =
      rig_open_on_photo(&fb_color_spread, "center-x=20 radius=18 output=selection");
  rig_click(rig, "preset");
  g_assert_cmphex(thumbnail_color(rig, "color-splash", 0.2, 0.5) >> 16, ==, 0xe7);
  g_assert_true(is_gray(thumbnail_color(rig, "color-splash", 0.8, 0.5)));
  g_assert_true(is_gray(thumbnail_color(rig, "blight", 0.2, 0.5)));
  g_assert_false(is_gray(thumbnail_color(rig, "blight", 0.8, 0.5)));
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "undo")));
}

// The photo has no depth, and some presets need it.
static void test_every_preset_has_a_thumbnail(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "");
  rig_click(rig, "preset");
  for (const FbBuiltInPreset *preset = fb_frosted_glass.presets; preset->name; preset++)
    g_assert_false(is_gray(thumbnail_color(rig, preset->name, 0.5, 0.5)));
}

// Nothing may be handed to a gallery that has gone.
static void test_closing_with_thumbnails_owed(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "");
  rig_click(rig, "preset");
  thumbnail_color(rig, "light-frost", 0.5, 0.5);
  rig_click(rig, "preset-light-frost");
  rig_click(rig, "preset");
  g_assert_true(rig_finish(rig, GTK_RESPONSE_OK));
  g_assert_cmpfloat(fb_frost(&rig->applied.settings)->radius.value, ==, 0.6);
}

static void paint_white(int x, int y, float rgba[4], const void *data) {
  memcpy(rgba, (float[]){1, 1, 1, 1}, sizeof(float[4]));
}

static void test_pane_on_a_shape(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "card", test_picture("R'G'B'A u8", 400, 300, paint_white, NULL));
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig->shape = fb_shape_new((FbSize){400, 300}, NULL);
  rig->card_opacity = 100;
  rig_open(rig, &fb_frosted_glass, "");
  rig_click(rig, "preset");
  const uint32_t promised = thumbnail_color(rig, "frosted-card", 0.5, 0.5);
  g_assert_false(is_gray(promised));
  rig_click(rig, "preset-frosted-card");
  for (int round = 0; round < 2; round++) {
    g_assert_true(fb_frosts_below(&rig->model->order.settings));
    g_assert_cmpint(ABS((int)(rig_color_at(rig, 200, 150) & 0xff) - (int)(promised & 0xff)), <, 16);
    rig_click(rig, "undo");
    rig_assert_words(rig, "");
    rig_choose_preset(rig, "frosted-card");
  }
}

static void test_depth_is_asked_for(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "");
  for (int round = 0; round < 2; round++) {
    rig_choose_preset(rig, "portrait");
    rig_assert_says(rig, "problem", NULL);
    rig_assert_says(rig, "hint", NULL);
    g_assert_true(gtk_widget_is_sensitive(rig_find(rig, "reset-focus-range")));
    rig_assert_says(rig, "download-need", "needs the photo's depth");
    g_assert_false(rig_can_apply(rig));
    rig_click(rig, "decline-download");
    rig_assert_says(rig, "hint", "in the Depth list");
  }
}

static void test_keyboard(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_color_spread, "");
  gtk_widget_grab_focus(rig_find(rig, "preset"));
  rig_press(rig, GDK_KEY_Down, 0);
  rig_assert_preset(rig, fb_color_spread.presets[0].label);
  rig_click(rig, "preset");
  rig_press(rig, GDK_KEY_Right, 0);
  rig_press(rig, GDK_KEY_space, 0);
  while (gtk_widget_get_visible(rig_find(rig, "gallery")))
    g_main_context_iteration(NULL, TRUE);
  rig_assert_preset(rig, fb_color_spread.presets[1].label);
  rig_click(rig, "preset");
  rig_press(rig, GDK_KEY_i, 0);
  g_assert_true(gtk_widget_is_focus(rig_find(rig, "preset-ink-bloom")));
  rig_press(rig, GDK_KEY_Escape, 0);
  while (gtk_widget_get_visible(rig_find(rig, "gallery")))
    g_main_context_iteration(NULL, TRUE);
  g_assert_true(gtk_widget_get_visible(rig->dialog));
  rig_assert_preset(rig, fb_color_spread.presets[1].label);
}

static void test_depth_of_field(void) {
  g_autoptr(Rig) rig = rig_new();
  rig->document.as_lens = true;
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_add(rig, 1, "depth", rig_balls_depth());
  rig_open(rig, &fb_frosted_glass, "vary=depth radius=7");
  rig_click(rig, "preset");
  g_assert_true(gtk_widget_is_focus(rig_find(rig, "preset-portrait")));
  rig_click(rig, "default-look");
  rig_assert_preset(rig, "Defaults");
  g_assert_true(fb_order_has_distances(&rig->model->order));
}

static void test_save_rename_delete(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_color_spread, "center-x=10 radius=8 intensity=5");
  rig_assert_preset(rig, "Custom");
  rig_choose_preset(rig, "color-splash");
  rig_assert_preset(rig, "Color splash");
  rig_assert_words(rig, "center-x=10 radius=8 fade=2 noise=0");
  g_assert_false(gtk_widget_is_sensitive(rig_find(rig, "delete-preset")));

  rig_type(rig, "fade", "9");
  answer(rig, "save-preset", "<b>&");
  rig_assert_preset(rig, "<b>&");
  rig_choose_preset(rig, "blight");
  rig_choose_preset(rig, "<b>&");
  answer(rig, "rename-preset", "Mine");
  rig_assert_preset(rig, "Mine");
  g_assert_cmpfloat(
      fb_spread((FbSettings[]){test_settings(&fb_color_spread, "preset=mine")})->fade.value, ==, 9);
  answer(rig, "delete-preset", NULL);
  rig_assert_preset(rig, "Custom");
  answer(rig, "save-preset", "ink bloom");
  rig_assert_says(rig, "prompt-note", "Choose another name");
}

static void test_on_a_full_disk(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "mix=10");
  answer(rig, "save-preset", "Kept");
  rig_type(rig, "mix", "20");
  rig_click(rig, "save-preset");
  rig_type(rig, "answer", "Kept");
  if (!test_set_disk_full(true))
    return;
  gtk_button_clicked(rig_find(rig, "confirm"));
  test_set_disk_full(false);
  rig_assert_says(rig, "prompt-note", "frosted-glass-presets.ini");
  rig_assert_preset(rig, "Custom");
  g_assert_cmpfloat(fb_frost((FbSettings[]){test_settings(&fb_frosted_glass, "preset=kept")})->mix,
                    ==, 10);
  rig_click(rig, "confirm");
  g_assert_cmpfloat(fb_frost((FbSettings[]){test_settings(&fb_frosted_glass, "preset=kept")})->mix,
                    ==, 20);
}

static bool is_open(const Rig *rig, const char *group) {
  return gtk_expander_get_expanded(rig_find(rig, group));
}

static void test_groups_follow_the_preset(void) {
  g_autoptr(Rig) rig = rig_open_on_photo(&fb_frosted_glass, "");
  gtk_expander_set_expanded(rig_find(rig, "Lens"), TRUE);
  rig_choose_preset(rig, "reeded");
  g_assert_true(gtk_widget_get_mapped(rig_find(rig, "pattern-size")));
  g_assert_false(is_open(rig, "Surface"));
  rig_choose_preset(rig, "light-frost");
  g_assert_false(is_open(rig, "Patterned glass"));
  g_assert_true(is_open(rig, "Lens"));

  rig_choose_preset(rig, "reeded");
  const FbSettings defaults = fb_settings_defaults(&fb_frosted_glass);
  fb_model_set_settings(rig->model, &defaults);
  g_assert_true(is_open(rig, "Patterned glass"));
  gtk_expander_set_expanded(rig_find(rig, "Patterned glass"), FALSE);
  fb_model_set(rig->model, "pattern", "reeded");
  g_assert_false(is_open(rig, "Patterned glass"));
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/presets/thumbnails-show-the-picture", test_thumbnails_show_the_picture);
  g_test_add_func("/presets/every-preset-has-a-thumbnail", test_every_preset_has_a_thumbnail);
  g_test_add_func("/presets/closing-with-thumbnails-owed", test_closing_with_thumbnails_owed);
  g_test_add_func("/presets/depth-is-asked-for", test_depth_is_asked_for);
  g_test_add_func("/presets/keyboard", test_keyboard);
  g_test_add_func("/presets/depth-of-field", test_depth_of_field);
  g_test_add_func("/presets/save-rename-delete", test_save_rename_delete);
  g_test_add_func("/presets/on-a-full-disk", test_on_a_full_disk);
  g_test_add_func("/presets/pane-on-a-shape", test_pane_on_a_shape);
  g_test_add_func("/presets/groups-follow-the-preset", test_groups_follow_the_preset);
  return rig_run_tests();
}
