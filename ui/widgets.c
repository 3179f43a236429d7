// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/widgets.h"

void *fb_widget_attach(GtkWidget *widget, size_t size) {
  void *state = g_malloc0(size);
  g_object_set_data_full(G_OBJECT(widget), "fb-state", state, g_free);
  return state;
}

void *fb_widget_state(void *widget) {
  return g_object_get_data(widget, "fb-state");
}

void fb_widget_describe(GtkWidget *widget, const char *name, const char *help) {
  atk_object_set_name(gtk_widget_get_accessible(widget), name);
  gtk_widget_set_tooltip_text(widget, help ? help : name);
}

void fb_widget_add_class(GtkWidget *widget, const char *name) {
  gtk_style_context_add_class(gtk_widget_get_style_context(widget), name);
}

void fb_widget_set_class(GtkWidget *widget, const char *name, bool on) {
  if (on)
    fb_widget_add_class(widget, name);
  else
    gtk_style_context_remove_class(gtk_widget_get_style_context(widget), name);
}

void fb_widget_show_on_demand(GtkWidget *widget) {
  gtk_widget_show_all(widget);
  gtk_widget_hide(widget);
  gtk_widget_set_no_show_all(widget, TRUE);
}

static gboolean pass_wheel(GtkWidget *control, GdkEvent *event) {
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(gtk_widget_get_toplevel(control)));
  if (!focus || (focus != control && !gtk_widget_is_ancestor(focus, control)))
    g_signal_stop_emission_by_name(control, "scroll-event");
  return GDK_EVENT_PROPAGATE;
}

void fb_widget_pass_wheel(GtkWidget *widget) {
  g_signal_connect(widget, "scroll-event", G_CALLBACK(pass_wheel), NULL);
}

GtkWidget *fb_icon_button(GType type, const char *icon, const char *name) {
  GtkWidget *button = g_object_new(type, "focus-on-click", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_button_set_image(GTK_BUTTON(button), gtk_image_new_from_icon_name(icon, GTK_ICON_SIZE_MENU));
  fb_widget_describe(button, name, NULL);
  return button;
}

void fb_button_dress(GtkWidget *button, const char *name, const char *label, const char *help) {
  g_object_set(button, "name", name, "use-underline", TRUE, "label", label, "focus-on-click", FALSE,
               NULL);
  fb_widget_describe(button, label, help);
}

GtkWidget *fb_label_for(GtkWidget *control, const char *name, const char *label, const char *help) {
  gtk_widget_set_name(control, name);
  fb_widget_describe(control, label, help);
  return g_object_new(GTK_TYPE_LABEL, "use-underline", TRUE, "label", label, "mnemonic-widget",
                      control, "tooltip-text", help, "xalign", 0.0, "margin-end", 4, NULL);
}

GtkWidget *fb_slider_new(double step, double page) {
  GtkWidget *slider =
      g_object_new(GTK_TYPE_SCALE, "adjustment", gtk_adjustment_new(0, 0, 1, step, page, 0),
                   "draw-value", FALSE, "hexpand", TRUE, "width-request", 36, NULL);
  gtk_range_set_round_digits(GTK_RANGE(slider), -1);
  fb_widget_pass_wheel(slider);
  return slider;
}

GtkWidget *fb_text_combo_new(void) {
  GtkWidget *combo = gtk_combo_box_text_new();
  g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(combo));
  g_object_set(cells->data, "ellipsize", PANGO_ELLIPSIZE_END, "ypad", 0, NULL);
  fb_widget_pass_wheel(combo);
  return combo;
}

// NOLINTNEXTLINE(misc-no-recursion): widgets nest
static void add_to_tree(GtkWidget *widget, void *tree) {
  g_ptr_array_add(tree, widget);
  if (GTK_IS_EXPANDER(widget)) { // in some releases of GTK, a closed one keeps its child to itself
    add_to_tree(gtk_expander_get_label_widget(GTK_EXPANDER(widget)), tree);
    add_to_tree(gtk_bin_get_child(GTK_BIN(widget)), tree);
  } else if (GTK_IS_CONTAINER(widget)) {
    gtk_container_forall(GTK_CONTAINER(widget), add_to_tree, tree);
  }
}

GPtrArray *fb_widget_tree(GtkWidget *within) {
  GPtrArray *tree = g_ptr_array_new();
  add_to_tree(within, tree);
  return tree;
}

GtkWidget *fb_widget_find(GtkWidget *within, const char *name) {
  g_autoptr(GPtrArray) tree = fb_widget_tree(within);
  for (unsigned i = 0; i < tree->len; i++)
    if (g_str_equal(gtk_widget_get_name(tree->pdata[i]), name))
      return tree->pdata[i];
  return NULL;
}

const char *fb_units_symbol(FbUnits units) {
  return units == FB_PIXELS ? _("px") : units == FB_PERCENT ? "%" : "";
}

GtkWidget *fb_note_new(void) {
  GtkWidget *note = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                 "xalign", 0.0, "hexpand", TRUE, "width-chars", 16,
                                 "max-width-chars", 16, "no-show-all", TRUE, NULL);
  fb_widget_add_class(note, "note");
  return note;
}

void fb_label_update(GtkWidget *label, const char *text) {
  if (!g_str_equal(gtk_label_get_text(GTK_LABEL(label)), text))
    gtk_label_set_text(GTK_LABEL(label), text);
}

void fb_note_set(GtkWidget *note, const char *text) {
  fb_label_update(note, text ? text : "");
  gtk_widget_set_visible(note, text != NULL);
}

GtkFileChooserNative *fb_file_chooser_new(GtkWidget *parent, const char *title, const char *kind,
                                          const char *const *extensions) {
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_toplevel(parent)),
                                  GTK_FILE_CHOOSER_ACTION_OPEN, _("_Open"), _("_Cancel"));
  GtkFileFilter *fitting = gtk_file_filter_new(), *all = gtk_file_filter_new();
  gtk_file_filter_set_name(fitting, kind);
  for (; *extensions; extensions++) {
    g_autofree char *lower = g_strconcat("*.", *extensions, NULL);
    g_autofree char *upper = g_ascii_strup(lower, -1);
    gtk_file_filter_add_pattern(fitting, lower);
    gtk_file_filter_add_pattern(fitting, upper);
  }
  gtk_file_filter_set_name(all, _("All files"));
  gtk_file_filter_add_pattern(all, "*");
  gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(chooser), fitting);
  gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(chooser), all);
  return chooser;
}

char *fb_file_chooser_run(GtkFileChooserNative *chooser) {
  return gtk_native_dialog_run(GTK_NATIVE_DIALOG(chooser)) == GTK_RESPONSE_ACCEPT
             ? gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(chooser))
             : NULL;
}
