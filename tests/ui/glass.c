// SPDX-License-Identifier: GPL-3.0-or-later
// Frosted Glass's own parts of the dialog: cards, the gradient and the focus.
#include "tests/support/patterns.h"
#include "tests/ui/rig.h"
#include "ui/pairing.h"

static FbPicture *placed(const char *encoding, const float color[4]) {
  FbPicture *picture = test_picture(encoding, 120, 80, paint_flat, color);
  picture->size = (FbSize){400, 300};
  picture->area = (FbRect){100, 60, 120, 80};
  return picture;
}

// A blue card over a photo.
static Rig *rig_with_card(double opacity, const char *words) {
  Rig *rig = rig_new();
  rig->card_opacity = opacity;
  rig->shape = placed("Y u16", (float[]){1, 1, 1, 1});
  rig_add(rig, 1, "Card", placed("R'G'B'A u8", (float[]){0, 0, 1, 1}));
  rig_add(rig, 1, "Photo", rig_photo(400, 300));
  rig_open(rig, &fb_frosted_glass, words);
  return rig;
}

static void choose(Rig *rig, const char *key, const char *choice) {
  g_assert_true(gtk_combo_box_set_active_id(rig_find(rig, key), choice));
  rig_settle(rig);
}

static bool is_shown(const Rig *rig, const char *name) {
  return gtk_widget_get_mapped(rig_find(rig, name));
}

static void test_opaque_card_is_lowered(void) {
  g_autoptr(Rig) rig = rig_with_card(100, "");
  g_assert_false(is_shown(rig, "lower-card"));
  choose(rig, "source", "below");
  g_assert_cmpint(rig->canvas->viewport.layer.width, ==, 400);
  g_assert_true(is_shown(rig, "lower-card"));
  g_assert_true(gtk_toggle_button_get_active(rig_find(rig, "lower-card")));
  rig_assert_words(rig, "source=below card-opacity=8");

  rig_type(rig, "tint-opacity", "30");
  rig_assert_words(rig, "source=below card-opacity=0 tint-opacity=30");

  // Declining lasts, and shows what it means.
  rig_click(rig, "lower-card");
  rig_type(rig, "radius", "12");
  g_assert_cmphex(rig_color_at(rig, 150, 100), ==, 0x0000ff);
  g_assert_true(rig_finish(rig, GTK_RESPONSE_OK));
  g_assert_cmpfloat(rig->applied.settings.card_opacity, ==, 100);
}

static void test_clear_card_is_left_alone(void) {
  g_autoptr(Rig) rig = rig_with_card(30, "source=below card-opacity=8");
  g_assert_false(gtk_toggle_button_get_active(rig_find(rig, "lower-card")));
  rig_assert_words(rig, "source=below");
}

static void test_preview_is_the_composite(void) {
  g_autoptr(Rig) rig = rig_with_card(50, "source=below tint=#00ff00 tint-opacity=100");
  const uint32_t photo = rig_color_at(rig, 20, 20);
  g_assert_cmphex(photo, !=, rig_color_at(rig, 28, 20)); // still sharp
  g_assert_cmphex(rig_color_at(rig, 150, 100), ==, 0x00bcbc);
  rig_key(rig, GDK_KEY_PRESS, GDK_KEY_b);
  g_assert_cmphex(rig_color_at(rig, 20, 20), ==, photo);
  g_assert_cmphex(rig_color_at(rig, 150, 100) >> 16, ==, 0xaa); // half of the photo's red
}

static void test_only_a_card_is_taken_for_one(void) {
  g_autoptr(Rig) rig = rig_new();
  const int opaque = rig_add(rig, 1, "Another photo", rig_photo(400, 300));
  const int card = rig_add(rig, 1, "Card", placed("R'G'B'A u8", (float[]){0, 0, 1, 1}));
  const int bottom = rig_add(rig, 1, "Photo", placed("R'G'B'A u8", (float[]){1, 0, 0, 1}));
  g_assert_false(fb_pair_could_be_card(&rig->document, opaque));
  g_assert_true(fb_pair_could_be_card(&rig->document, card));
  g_assert_false(fb_pair_could_be_card(&rig->document, bottom));
}

static void test_depth_looks_past_a_caption(void) {
  g_autoptr(Rig) rig = rig_new();
  rig_add(rig, 1, "Depth", rig_depth(400, 300));
  rig_add(rig, 1, "Caption", rig_photo(200, 30));
  const int photo = rig_add(rig, 1, "Photo", rig_photo(400, 300));
  rig_open(rig, &fb_frosted_glass, "vary=depth");
  g_assert_cmpint(rig->model->order.target, ==, photo);
}

static Rig *rig_with_depth(const char *words) {
  Rig *rig = rig_new();
  rig_add(rig, 1, "Photo", rig_photo(400, 300));
  rig_add(rig, 1, "Depth", rig_depth(400, 300));
  rig_open(rig, &fb_frosted_glass, words);
  return rig;
}

static bool is_sharp(const Rig *rig, int x, int y) {
  return ABS((int)(rig_color_at(rig, x, y) >> 8 & 0xff) -
             (int)(rig_color_at(rig, x + 8, y) >> 8 & 0xff)) > 55;
}

static void test_gradient_ends_are_dragged(void) {
  g_autoptr(Rig) rig = rig_with_depth("vary=gradient");
  g_assert_true(is_sharp(rig, 20, 20));
  rig_drag(rig, (FbSpot){200, 150}, (FbSpot){300, 90});
  rig_drag(rig, (FbSpot){200, 299}, (FbSpot){100, 92});
  const FbVarySettings *vary = &fb_frost(&rig->model->order.settings)->vary;
  g_assert_cmpfloat_with_epsilon(vary->start_x, 75, 0.5);
  g_assert_cmpfloat_with_epsilon(vary->end_x, 25, 0.5);
  g_assert_cmpfloat(vary->end_y, ==, vary->start_y);
  g_assert_false(is_sharp(rig, 20, 20));
  g_assert_true(is_sharp(rig, 340, 260));
}

static void test_click_to_focus(void) {
  g_autoptr(Rig) rig = rig_with_depth("radius=14");
  g_assert_false(is_shown(rig, "depth") || is_shown(rig, "focus-range"));
  choose(rig, "vary", "depth");
  g_assert_true(is_shown(rig, "depth") && is_shown(rig, "focus-range"));
  g_assert_cmpint(rig->model->order.depth, ==, 1);
  for (int x = 84, other = 324; x < 400; x += 240, other -= 240) {
    rig_drag(rig, (FbSpot){x, 100}, (FbSpot){x, 100});
    g_assert_true(is_sharp(rig, x, 204));
    g_assert_false(is_sharp(rig, other, 204));
  }
  rig_click(rig, "view-depth");
  g_assert_cmphex(rig_color_at(rig, 84, 204), ==, 0xffffff);
}

static void test_map_is_not_read_as_depth(void) {
  g_autoptr(Rig) rig = rig_with_depth("vary=map");
  g_assert_false(is_shown(rig, "view-depth"));
  g_assert_true(rig_finish(rig, GTK_RESPONSE_OK));
  g_assert_false(fb_settings_given(&rig->applied.settings, "depth-type"));
}

// Just inside its left edge, where there is no text.
static uint32_t face_color(const Rig *rig, const char *name) {
  GtkWidget *button = rig_find(rig, name);
  cairo_surface_t *pixel = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
  cairo_t *cr = cairo_create(pixel);
  cairo_translate(cr, -4, -12);
  gtk_widget_draw(button, cr);
  cairo_destroy(cr);
  cairo_surface_flush(pixel);
  const uint32_t color = *(uint32_t *)cairo_image_surface_get_data(pixel) & 0xffffff;
  cairo_surface_destroy(pixel);
  return color;
}

static void test_in_focus_looks_off_until_it_is_on(void) {
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
  g_autoptr(Rig) rig = rig_new();
  rig->document.as_lens = true;
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_add(rig, 1, "depth", rig_balls_depth());
  rig_open(rig, &fb_frosted_glass, "vary=depth");
  g_assert_cmphex(face_color(rig, "show-focus"), ==, face_color(rig, "split"));
  rig_click(rig, "show-focus");
  g_assert_cmphex(face_color(rig, "show-focus"), !=, face_color(rig, "split"));
  gtk_settings_reset_property(gtk_settings_get_default(), "gtk-enable-animations");
}

static void test_a_map_has_a_list_of_its_own(void) {
  g_autoptr(Rig) rig = rig_with_depth("vary=depth");
  GtkTreeModel *entries = gtk_combo_box_get_model(rig_find(rig, "depth"));
  const int plain_entries = 1 + (int)rig->document.layers->len;
  for (int round = 0; round < 2; round++) {
    rig_assert_says(rig, "depth-label", "Depth");
    rig_assert_says(rig, "map-label", NULL);
    g_assert_true(is_shown(rig, "find-subject"));
    g_assert_cmpint(gtk_tree_model_iter_n_children(entries, NULL), ==, plain_entries + 1);
    choose(rig, "vary", "map");
    rig_assert_says(rig, "depth-label", NULL);
    rig_assert_says(rig, "map-label", "Map");
    rig_assert_says(rig, "swap-layers-note", "as the map");
    g_assert_false(is_shown(rig, "find-subject"));
    g_assert_cmpint(gtk_tree_model_iter_n_children(entries, NULL), ==, plain_entries);
    choose(rig, "vary", "depth");
    g_assert_cmpint(rig->model->order.depth, ==, 1);
  }
}

int main(int argc, char **argv) {
  rig_init_tests(&argc, &argv);
  g_test_add_func("/glass/opaque-card-is-lowered", test_opaque_card_is_lowered);
  g_test_add_func("/glass/clear-card-is-left-alone", test_clear_card_is_left_alone);
  g_test_add_func("/glass/preview-is-the-composite", test_preview_is_the_composite);
  g_test_add_func("/glass/only-a-card-is-taken-for-one", test_only_a_card_is_taken_for_one);
  g_test_add_func("/glass/depth-looks-past-a-caption", test_depth_looks_past_a_caption);
  g_test_add_func("/glass/gradient-ends-are-dragged", test_gradient_ends_are_dragged);
  g_test_add_func("/glass/click-to-focus", test_click_to_focus);
  g_test_add_func("/glass/map-is-not-read-as-depth", test_map_is_not_read_as_depth);
  g_test_add_func("/glass/in-focus-looks-off-until-it-is-on",
                  test_in_focus_looks_off_until_it_is_on);
  g_test_add_func("/glass/a-map-has-a-list-of-its-own", test_a_map_has_a_list_of_its_own);
  return rig_run_tests();
}
