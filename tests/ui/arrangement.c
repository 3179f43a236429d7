// SPDX-License-Identifier: GPL-3.0-or-later
// How each dialog is laid out with all its groups open. It is run once in each language.
#include "tests/ui/rig.h"

typedef struct {
  const char *name;
  const FbFilter *filter;
  const char *words;
  bool as_lens;
} Scene;

// Between them, these show every row.
static const Scene scenes[] = {
    {"frost", &fb_frosted_glass, "vary=gradient pattern=layer"},
    {"card", &fb_frosted_glass, "source=below vary=depth"},
    {"lens", &fb_frosted_glass, "vary=depth", true},
    {"spread", &fb_color_spread, "frames=5"},
};

static void assert_fits_a_small_screen(const Rig *rig) {
  GtkRequisition least;
  gtk_widget_get_preferred_size(rig->dialog, &least, NULL);
  g_assert_cmpint(MAX(least.width, gtk_widget_get_allocated_width(rig->dialog)), <=, 1366);
  g_assert_cmpint(MAX(least.height, gtk_widget_get_allocated_height(rig->dialog)), <=, 768 - 60);
}

// Hidden controls count too, since they may appear.
static void assert_mnemonics_differ(const Rig *rig) {
  g_autoptr(GPtrArray) tree = fb_widget_tree(rig->dialog);
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < tree->len; i++) {
    GtkLabel *label = tree->pdata[i];
    if (!GTK_IS_LABEL(label))
      continue;
    const unsigned letter = gtk_label_get_mnemonic_keyval(label);
    GtkWidget *group = gtk_widget_get_ancestor(tree->pdata[i], GTK_TYPE_EXPANDER);
    const bool leads = group ? gtk_expander_get_label_widget(GTK_EXPANDER(group)) == tree->pdata[i]
                             : gtk_label_get_mnemonic_widget(label) != NULL &&
                                   !gtk_widget_get_ancestor(tree->pdata[i], GTK_TYPE_BUTTON);
    if (letter != GDK_KEY_VoidSymbol && !g_hash_table_add(taken, GUINT_TO_POINTER(letter)))
      g_test_fail_printf("“%s” shares its letter", gtk_label_get_label(label));
    if (letter == GDK_KEY_VoidSymbol && leads && gtk_widget_get_mapped(tree->pdata[i]))
      g_test_fail_printf("“%s” has no letter", gtk_label_get_label(label));
  }
  g_assert_cmpuint(g_hash_table_size(taken), >, 15);
}

// NULL if the key has none in sight.
static GtkWidget *slider_of(const Rig *rig, const FbKey *key) {
  g_autofree char *name = g_strconcat(key->name, "-slider", NULL);
  GtkWidget *slider = fb_widget_find(rig->dialog, name);
  return slider && gtk_widget_get_mapped(slider) ? slider : NULL;
}

static void assert_sliders_line_up(const Rig *rig) {
  int first_left = -1, first_width = 0, count = 0;
  FB_FOR_EACH_KEY (key, rig->model->order.settings.filter) {
    GtkWidget *slider = slider_of(rig, key);
    int left = 0;
    if (!slider)
      continue;
    gtk_widget_translate_coordinates(slider, rig->dialog, 0, 0, &left, NULL);
    const int width = gtk_widget_get_allocated_width(slider);
    if (count++ == 0) {
      first_left = left;
      first_width = width;
    }
    if (left != first_left || width != first_width)
      g_test_fail_printf("The slider of “%s” is at %d + %d, and the first at %d + %d", key->name,
                         left, width, first_left, first_width);
  }
  g_assert_cmpint(count, >, 8);
  g_assert_cmpint(first_width, >=, 110);
}

// Each key gets the longest number that it allows.
static void assert_numbers_are_whole(Rig *rig) {
  static const char *const numbers[] = {"-1.234567891e-100",
                                        "1.234567891e-100",
                                        "4294967295",
                                        "123.4567891",
                                        "12.34567891",
                                        "60000",
                                        "1000"};
  const int canvas_width = gtk_widget_get_allocated_width(rig->canvas->widget);
  FbSettings settings = rig->model->order.settings;
  FB_FOR_EACH_KEY (key, settings.filter) {
    for (size_t i = 0; slider_of(rig, key) && i < G_N_ELEMENTS(numbers); i++)
      if (fb_settings_set(&settings, key->name, numbers[i], NULL))
        break;
  }
  fb_renderer_pause(rig->renderer); // no picture is wanted of these
  fb_model_set_settings(rig->model, &settings);
  gtk_test_widget_wait_for_draw(rig->dialog);
  FB_FOR_EACH_KEY (key, settings.filter) {
    if (!slider_of(rig, key))
      continue;
    GtkEntry *entry = rig_find(rig, key->name);
    GdkRectangle room;
    int width = 0;
    gtk_entry_get_text_area(entry, &room);
    pango_layout_get_pixel_size(gtk_entry_get_layout(entry), &width, NULL);
    if (width > room.width)
      g_test_fail_printf("“%s” clips %s", key->name, gtk_entry_get_text(entry));
  }
  g_assert_cmpint(gtk_widget_get_allocated_width(rig->canvas->widget), ==, canvas_width);
}

static void test_arrangement(const void *data) {
  const Scene *scene = data;
  g_autoptr(Rig) rig = rig_new();
  rig->document.as_lens = scene->as_lens;
  rig->shape = fb_shape_new((FbSize){400, 300}, NULL);
  rig_add(rig, 1, "photo", rig_photo(400, 300));
  rig_add(rig, 1, "backdrop", rig_photo(400, 300));
  rig_add(rig, 1, "depth", rig_depth(400, 300));
  rig_open(rig, scene->filter, scene->words);
  g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(rig->dialog)), ==,
                  _(scene->as_lens ? "Depth of Field" : scene->filter->title));
  GtkWidget *output = rig_find(rig, "output");
  g_assert_true(gtk_widget_get_mapped(output));
  g_assert_null(gtk_widget_get_ancestor(output, GTK_TYPE_EXPANDER));

  g_autoptr(GPtrArray) tree = fb_widget_tree(rig->dialog);
  for (unsigned i = 0; i < tree->len; i++)
    if (GTK_IS_EXPANDER(tree->pdata[i]))
      gtk_expander_set_expanded(tree->pdata[i], TRUE);
  rig_settle(rig);
  assert_fits_a_small_screen(rig);
  assert_mnemonics_differ(rig);
  assert_sliders_line_up(rig);
  assert_numbers_are_whole(rig);
}

int main(int argc, char **argv) {
  rig_speak_as_told();
  rig_init_tests(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
    g_autofree char *name = g_strconcat("/arrangement/", scenes[i].name, NULL);
    g_test_add_data_func(name, &scenes[i], test_arrangement);
  }
  return rig_run_tests();
}
