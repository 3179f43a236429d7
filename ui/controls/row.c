// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/row.h"

#include "ui/controls/layer-list.h"
#include "ui/controls/number.h"

typedef struct {
  FbModel *model;
  const FbKey *key;
  bool (*dimmed)(const FbOrder *order);
  GtkWidget *control, *reset;
  bool refreshing;
} Row;

static void *field_of(const Row *self) {
  return fb_key_field(self->key, &self->model->order.settings);
}

static void set(const Row *self, const char *text) {
  if (!self->refreshing)
    fb_model_set(self->model, self->key->name, text);
}

static void toggle(Row *self, GtkToggleButton *button) {
  set(self, gtk_toggle_button_get_active(button) ? "true" : "false");
}

static GtkWidget *boolean_new(Row *self) {
  GtkWidget *button = g_object_new(GTK_TYPE_CHECK_BUTTON, "halign", GTK_ALIGN_START, NULL);
  fb_on(button, "toggled", toggle, self);
  return button;
}

static void choose(Row *self, GtkComboBox *combo) {
  set(self, gtk_combo_box_get_active_id(combo));
}

static GtkWidget *choice_new(Row *self) {
  GtkWidget *combo = fb_text_combo_new();
  for (const FbChoice *choice = self->key->choices; choice->name; choice++)
    gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(combo), choice->name, _(choice->label));
  fb_on(combo, "changed", choose, self);
  return combo;
}

static void pick_color(Row *self, GtkColorChooser *chooser) {
  GdkRGBA color;
  gtk_color_chooser_get_rgba(chooser, &color);
  g_autofree char *text = g_strdup_printf("#%02lx%02lx%02lx", lround(255 * color.red),
                                          lround(255 * color.green), lround(255 * color.blue));
  set(self, text);
}

static GtkWidget *color_new(Row *self) {
  GtkWidget *button = g_object_new(GTK_TYPE_COLOR_BUTTON, "title", _(self->key->label),
                                   "show-editor", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  fb_on(button, "color-set", pick_color, self);
  return button;
}

static void show_color(const Row *self) {
  const FbColor *color = field_of(self);
  const GdkRGBA wanted = {color->red / 255.0, color->green / 255.0, color->blue / 255.0, 1};
  GdkRGBA shown;
  gtk_color_chooser_get_rgba(GTK_COLOR_CHOOSER(self->control), &shown);
  if (!gdk_rgba_equal(&wanted, &shown))
    gtk_color_chooser_set_rgba(GTK_COLOR_CHOOSER(self->control), &wanted);
}

static void choose_layer(Row *self) {
  const FbLayer *layer = fb_document_layer(self->model->document, fb_layer_list_get(self->control));
  set(self, layer ? layer->name : "");
}

static GtkWidget *layer_new(Row *self) {
  GtkWidget *list = fb_layer_list_new(self->model, FB_LIST_OWN_LAYERS, _("None"));
  fb_on(list, "changed", choose_layer, self);
  return list;
}

static void show_layer(const Row *self) {
  const GPtrArray *layers = self->model->document->layers;
  int id = FB_NO_LAYER;
  for (unsigned i = 0; i < layers->len; i++) {
    const FbLayer *layer = layers->pdata[i];
    if (layer->image == fb_model_target(self->model)->image && layer->kind < FB_LAYER_MASK &&
        g_strcmp0(layer->name, *(const char **)field_of(self)) == 0)
      id = layer->id;
  }
  fb_layer_list_set(self->control, id, NULL);
}

static void show_value(const Row *self) {
  switch (self->key->kind) {
  case FB_KEY_BOOLEAN:
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->control), *(bool *)field_of(self));
    break;
  case FB_KEY_CHOICE:
    gtk_combo_box_set_active(GTK_COMBO_BOX(self->control), *(int *)field_of(self));
    break;
  case FB_KEY_COLOR: show_color(self); break;
  case FB_KEY_LAYER: show_layer(self); break;
  default: break; // a number watches the model itself
  }
}

static void refresh(GtkWidget *box) {
  Row *self = fb_widget_state(box);
  self->refreshing = true;
  show_value(self);
  self->refreshing = false;
  const bool dimmed = self->dimmed && self->dimmed(&self->model->order);
  gtk_widget_set_sensitive(box, !dimmed && fb_model_key_is_active(self->model, self->key));
  gtk_widget_set_sensitive(self->reset,
                           fb_settings_given(&self->model->order.settings, self->key->name));
}

static void reset(Row *self) {
  gtk_widget_grab_focus(self->reset); // ends any typing
  fb_model_reset(self->model, self->key);
  gtk_widget_child_focus(gtk_widget_get_parent(self->reset), GTK_DIR_TAB_BACKWARD);
}

static GtkWidget *reset_button_new(Row *self) {
  g_autofree char *name = g_strdup_printf(_("Reset “%s”"), _(self->key->label));
  g_autofree char *id = g_strconcat("reset-", self->key->name, NULL);
  GtkWidget *button = fb_icon_button(GTK_TYPE_BUTTON, "view-refresh-symbolic", name);
  gtk_widget_set_name(button, id);
  fb_widget_add_class(button, GTK_STYLE_CLASS_FLAT);
  fb_widget_add_class(button, "reset");
  fb_on(button, "clicked", reset, self);
  return button;
}

// Returns all that goes between the label and the reset button.
static GtkWidget *controls_new(Row *self, FbColumns columns) {
  switch (self->key->kind) {
  case FB_KEY_BOOLEAN: return self->control = boolean_new(self);
  case FB_KEY_CHOICE: return self->control = choice_new(self);
  case FB_KEY_COLOR: return self->control = color_new(self);
  case FB_KEY_LAYER: return self->control = layer_new(self);
  default: return fb_number_new(self->model, self->key, columns.units, &self->control);
  }
}

GtkWidget *fb_row_new(FbModel *model, const FbKey *key, bool (*dimmed)(const FbOrder *order),
                      FbColumns columns) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
  Row *self = fb_widget_attach(box, sizeof *self);
  *self = (Row){model, key, dimmed};
  GtkWidget *controls = controls_new(self, columns);
  GtkWidget *label = fb_label_for(self->control, key->name, _(key->label), _(key->help));
  self->reset = reset_button_new(self);
  gtk_size_group_add_widget(columns.labels, label);
  gtk_box_pack_start(GTK_BOX(box), label, FALSE, FALSE, 0);
  gtk_box_pack_start(GTK_BOX(box), controls, TRUE, TRUE, 0);
  gtk_box_pack_start(GTK_BOX(box), self->reset, FALSE, FALSE, 0);
  fb_model_watch(model, refresh, box);
  return box;
}
