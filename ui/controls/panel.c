// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/panel.h"

#include "ui/controls/presets-bar.h"
#include "ui/controls/row.h"

enum { PANEL_WIDTH = 420 };

// What a widget that comes and goes depends on: a key, or else a test.
typedef struct {
  FbModel *model;
  const FbKey *key;
  bool (*shown)(const FbOrder *order);
} Condition;

static void follow_condition(GtkWidget *box) {
  const Condition *self = fb_widget_state(box);
  gtk_widget_set_visible(box, self->key ? fb_model_key_is_active(self->model, self->key)
                                        : self->shown(&self->model->order));
}

static GtkWidget *shown_if(GtkWidget *widget, Condition condition) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  *(Condition *)fb_widget_attach(box, sizeof condition) = condition;
  gtk_container_add(GTK_CONTAINER(box), widget);
  fb_widget_show_on_demand(box);
  fb_model_watch(condition.model, follow_condition, box);
  return box;
}

static GtkWidget *row_new(FbModel *model, const FbRow *row, FbColumns columns) {
  if (row->build)
    return row->build(model);
  const FbKey *key = fb_model_key(model, row->key);
  GtkWidget *widget = fb_row_new(model, key, row->dimmed, columns);
  if (row->shown)
    return shown_if(widget, (Condition){model, .shown = row->shown});
  return row->hides ? shown_if(widget, (Condition){model, key}) : widget;
}

static GtkWidget *rows_new(FbModel *model, const FbRow *rows, FbColumns columns) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
  for (const FbRow *row = rows; row->key || row->build; row++)
    gtk_container_add(GTK_CONTAINER(box), row_new(model, row, columns));
  return box;
}

// Nearly every preset sets the units and the dither, which nobody would miss.
static bool has_changed_key(const FbModel *model, const FbRow *rows, FbScope scope) {
  static const char *const unnoticed[] = {"units", "dither", NULL};
  for (const FbRow *row = rows; row->key || row->build; row++)
    if (row->key && fb_settings_given(&model->order.settings, row->key) &&
        fb_model_key(model, row->key)->scope == scope && !g_strv_contains(unnoticed, row->key))
      return true;
  return false;
}

// Settings that are at work must not hide in a closed group, whether they are last values or come
// with a preset.
typedef struct {
  FbModel *model;
  const FbRow *rows;
  unsigned looks_seen;
  bool opened_itself; // and so may close itself, or trying presets would leave every group open
} Group;

static bool is_at_work(const FbModel *model, const FbRow *rows) {
  return has_changed_key(model, rows, FB_SCOPE_LOOK) || has_changed_key(model, rows, FB_SCOPE_HOST);
}

// Only a preset moves a group, so that none closes under the hand that resets its last control.
static void follow_look(GtkExpander *expander) {
  Group *self = fb_widget_state(expander);
  if (self->looks_seen == self->model->looks_set)
    return;
  self->looks_seen = self->model->looks_set;
  if (!gtk_expander_get_expanded(expander) &&
      has_changed_key(self->model, self->rows, FB_SCOPE_LOOK)) {
    gtk_expander_set_expanded(expander, TRUE);
    self->opened_itself = true;
  } else if (self->opened_itself && !is_at_work(self->model, self->rows)) {
    gtk_expander_set_expanded(expander, FALSE);
  }
}

static void note_toggle(Group *self) {
  self->opened_itself = false;
}

static GtkWidget *expander_new(const char *title, GtkWidget *rows, bool open) {
  GtkWidget *expander = gtk_expander_new_with_mnemonic(_(title));
  g_object_set(rows, "margin-top", 4, "margin-bottom", 4, NULL);
  g_object_set(expander, "name", title, "margin-top", 5, "expanded", open, NULL);
  fb_widget_add_class(gtk_expander_get_label_widget(GTK_EXPANDER(expander)), "group-title");
  gtk_container_add(GTK_CONTAINER(expander), rows);
  // GTK leaves closed rows mapped, and a playing animation would go on.
  fb_widget_show_on_demand(rows);
  g_object_bind_property(expander, "expanded", rows, "visible", G_BINDING_SYNC_CREATE);
  return expander;
}

static GtkWidget *group_new(FbModel *model, const FbGroup *group, FbColumns columns) {
  GtkWidget *rows = rows_new(model, group->rows, columns);
  if (!group->title)
    return rows;
  const bool open = is_at_work(model, group->rows);
  GtkWidget *expander = expander_new(group->title, rows, open);
  Group *self = fb_widget_attach(expander, sizeof *self);
  *self = (Group){model, group->rows, model->looks_set, open};
  fb_on(expander, "notify::expanded", note_toggle, self);
  fb_model_watch(model, follow_look, GTK_EXPANDER(expander));
  return group->shown ? shown_if(expander, (Condition){model, .shown = group->shown}) : expander;
}

static bool has_row(const FbLayout *layout, const FbKey *key) {
  for (const FbGroup *group = layout->groups; group->rows; group++)
    for (const FbRow *row = group->rows; row->key || row->build; row++)
      if (g_strcmp0(row->key, key->name) == 0)
        return true;
  return false;
}

// A layout may leave out keys of the look, and a preset may set those all the same.
static void add_other_keys(GtkWidget *box, FbModel *model, const FbLayout *layout,
                           FbColumns columns) {
  GtkWidget *rows = NULL;
  FB_FOR_EACH_KEY (key, model->order.settings.filter) {
    if (key->scope != FB_SCOPE_LOOK || has_row(layout, key))
      continue;
    rows = rows ? rows : gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
    gtk_container_add(GTK_CONTAINER(rows),
                      row_new(model, &(FbRow){key->name, .hides = true}, columns));
  }
  if (rows)
    gtk_container_add(GTK_CONTAINER(box), expander_new(N_("Other settings"), rows, false));
}

static GtkWidget *groups_new(FbModel *model, const FbLayout *layout) {
  g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
  g_autoptr(GtkSizeGroup) units = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
  const FbColumns columns = {labels, units};
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
  for (const FbGroup *group = layout->groups; group->rows; group++)
    gtk_container_add(GTK_CONTAINER(box), group_new(model, group, columns));
  add_other_keys(box, model, layout, columns);
  GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                     GTK_POLICY_NEVER, "overlay-scrolling", FALSE, NULL);
  gtk_container_add(GTK_CONTAINER(scroller), box);
  gtk_container_set_focus_vadjustment(
      GTK_CONTAINER(box), gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)));
  return scroller;
}

GtkWidget *fb_panel_new(FbModel *model, const FbLayout *layout) {
  GtkWidget *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                10, "hexpand", FALSE, "width-request", PANEL_WIDTH, NULL);
  gtk_box_pack_start(GTK_BOX(box), fb_presets_bar_new(model, layout->kept_key), FALSE, FALSE, 0);
  gtk_box_pack_start(GTK_BOX(box), groups_new(model, layout), TRUE, TRUE, 0);
  return box;
}
