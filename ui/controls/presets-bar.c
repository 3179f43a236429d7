// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/presets-bar.h"

#include "ui/aiming.h"
#include "ui/controls/preset-gallery.h"
#include "ui/controls/prompt.h"
#include "ui/looks.h"

// What the settings can be, besides the preset at some index.
enum { CUSTOM = -2, DEFAULTS };

typedef struct {
  FbModel *model;
  const FbKey *kept; // may be NULL
  GtkWidget *box, *name, *rename, *delete;
  GtkWidget *gallery; // the last one that was opened, or NULL
  GPtrArray *presets;
  GPtrArray *looks; // of each entry from DEFAULTS on; see fb_looks_spell()
  int entry;
} Bar;

static const FbFilter *filter_of(const Bar *self) {
  return self->model->order.settings.filter;
}

// NULL unless a preset is chosen.
static const FbPreset *chosen(const Bar *self) {
  return self->entry > DEFAULTS ? self->presets->pdata[self->entry] : NULL;
}

static bool has_look(const Bar *self, int entry, const char *look) {
  return entry >= DEFAULTS && g_strcmp0(self->looks->pdata[entry - DEFAULTS], look) == 0;
}

// The entry that is chosen already, else the last that has the look; CUSTOM if none has.
static int entry_for(const Bar *self, const FbSettings *settings) {
  g_autofree char *look = fb_look_format(settings, self->model->ruler);
  int entry = self->entry;
  if (!has_look(self, entry, look))
    for (entry = (int)self->presets->len - 1; entry > CUSTOM && !has_look(self, entry, look);)
      entry--;
  return entry;
}

static int present_entry(const Bar *self) {
  FbSettings settings = fb_aiming_look(&self->model->order);
  int entry = entry_for(self, &settings);
  if (entry != CUSTOM || !self->kept)
    return entry;
  fb_settings_reset(&settings, self->kept);
  entry = entry_for(self, &settings);
  return entry == DEFAULTS ? CUSTOM : entry;
}

static void refresh(GtkWidget *box) {
  Bar *self = fb_widget_state(box);
  self->entry = present_entry(self);
  const FbPreset *preset = chosen(self);
  fb_label_update(self->name, preset                    ? preset->label
                              : self->entry == DEFAULTS ? _("Defaults")
                                                        : _("Custom"));
  gtk_widget_set_sensitive(self->rename, preset && !preset->built_in);
  gtk_widget_set_sensitive(self->delete, preset && !preset->built_in);
}

static void clear(Bar *self) {
  g_clear_pointer(&self->presets, g_ptr_array_unref);
  g_clear_pointer(&self->looks, g_ptr_array_unref);
}

// NULL stands for the defaults.
static int entry_of(const Bar *self, const FbPreset *preset) {
  unsigned index = 0;
  return g_ptr_array_find(self->presets, preset, &index) ? (int)index : DEFAULTS;
}

// `name`, which may be NULL, wins over other presets that have the present look.
static void load(Bar *self, const char *name) {
  g_autoptr(GError) error = NULL;
  clear(self);
  self->presets = fb_looks_list(self->model, &error);
  self->looks = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(self->looks, fb_looks_spell(self->model, NULL));
  for (unsigned i = 0; i < self->presets->len; i++)
    g_ptr_array_add(self->looks, fb_looks_spell(self->model, self->presets->pdata[i]));
  self->entry = name ? entry_of(self, fb_presets_find(self->presets, name)) : CUSTOM;
  refresh(self->box);
  if (error)
    fb_model_notify(self->model, error->message);
}

static void choose(void *data, const FbPreset *preset) {
  Bar *self = data;
  g_autoptr(GError) error = NULL;
  FbOrder order;
  if (!fb_looks_try(self->model, preset, self->kept, &order, &error)) {
    fb_model_notify(self->model, error->message);
    return;
  }
  self->entry = entry_of(self, preset);
  fb_model_set_look(self->model, &order);
}

static void open_gallery(Bar *self) {
  g_clear_pointer(&self->gallery, gtk_widget_destroy);
  self->gallery = fb_preset_gallery_open(
      self->box, &(FbGallery){self->model, self->presets, chosen(self), self->kept, choose, self});
}

// Up and Down try one preset after another on the whole preview, and pass over damaged ones.
static gboolean step_through(Bar *self, const GdkEventKey *event) {
  const int step = (event->keyval == GDK_KEY_Down) - (event->keyval == GDK_KEY_Up);
  if (step == 0)
    return GDK_EVENT_PROPAGATE;
  for (int entry = MAX(self->entry, DEFAULTS) + step;
       entry >= DEFAULTS && entry < (int)self->presets->len; entry += step)
    if (self->looks->pdata[entry - DEFAULTS]) {
      choose(self, entry == DEFAULTS ? NULL : self->presets->pdata[entry]);
      break;
    }
  return GDK_EVENT_STOP;
}

static bool save(void *data, const char *name, GError **error) {
  Bar *self = data;
  const FbSettings look = fb_aiming_look(&self->model->order);
  if (!fb_preset_save(&look, self->model->ruler, name, error))
    return false;
  load(self, name);
  return true;
}

static char *warn_of_replacing(void *data, const char *name) {
  const FbPreset *old = fb_presets_find(((Bar *)data)->presets, name);
  return old && !old->built_in ? g_strdup_printf(_("This replaces “%s”."), old->label) : NULL;
}

static bool rename_chosen(void *data, const char *name, GError **error) {
  Bar *self = data;
  if (!fb_preset_rename(filter_of(self), chosen(self)->name, name, error))
    return false;
  load(self, name);
  return true;
}

static bool delete_chosen(void *data, const char *unused, GError **error) {
  Bar *self = data;
  if (!fb_preset_delete(filter_of(self), chosen(self)->name, error))
    return false;
  load(self, NULL);
  return true;
}

static void ask_to_save(Bar *self, GtkWidget *button) {
  fb_prompt(button,
            &(FbPrompt){_("Save this look as:"), "", _("Save"), save, warn_of_replacing, self});
}

static void ask_to_rename(Bar *self, GtkWidget *button) {
  fb_prompt(button, &(FbPrompt){_("New name:"), chosen(self)->name, _("Rename"), rename_chosen,
                                NULL, self});
}

static void ask_to_delete(Bar *self, GtkWidget *button) {
  g_autofree char *question = g_strdup_printf(_("Delete “%s” for good?"), chosen(self)->label);
  fb_prompt(button, &(FbPrompt){question, NULL, _("Delete"), delete_chosen, NULL, self});
}

static GtkWidget *add_button(Bar *self, const char *name, const char *icon, const char *label,
                             void (*ask)(Bar *self, GtkWidget *button)) {
  GtkWidget *button = fb_icon_button(GTK_TYPE_BUTTON, icon, label);
  gtk_widget_set_name(button, name);
  fb_on(button, "clicked", ask, self);
  gtk_container_add(GTK_CONTAINER(self->box), button);
  return button;
}

static GtkWidget *opener_new(Bar *self) {
  GtkWidget *button = gtk_button_new();
  GtkBox *face = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
  self->name = g_object_new(GTK_TYPE_LABEL, "name", "preset-name", "xalign", 0.0, "ellipsize",
                            PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
  gtk_container_add(GTK_CONTAINER(face),
                    gtk_image_new_from_icon_name("view-grid-symbolic", GTK_ICON_SIZE_MENU));
  gtk_box_pack_start(face, self->name, TRUE, TRUE, 0);
  gtk_container_add(GTK_CONTAINER(face),
                    gtk_image_new_from_icon_name("pan-down-symbolic", GTK_ICON_SIZE_MENU));
  gtk_container_add(GTK_CONTAINER(button), GTK_WIDGET(face));
  fb_on(button, "clicked", open_gallery, self);
  fb_on(button, "key-press-event", step_through, self);
  return button;
}

GtkWidget *fb_presets_bar_new(FbModel *model, const char *kept_key) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
  Bar *self = fb_widget_attach(box, sizeof *self);
  *self = (Bar){model, kept_key ? fb_model_key(model, kept_key) : NULL, box};
  GtkWidget *opener = opener_new(self);
  GtkWidget *label = fb_label_for(
      opener, "preset", _("Preset"),
      _("Shows stored looks on your picture. They leave positions and depth as they are."));
  gtk_label_set_label(GTK_LABEL(label), _("_Preset"));
  gtk_container_add(GTK_CONTAINER(box), label);
  gtk_box_pack_start(GTK_BOX(box), opener, TRUE, TRUE, 0);
  add_button(self, "save-preset", "list-add-symbolic", _("Save as a preset"), ask_to_save);
  self->rename = add_button(self, "rename-preset", "document-edit-symbolic", _("Rename the preset"),
                            ask_to_rename);
  self->delete = add_button(self, "delete-preset", "user-trash-symbolic", _("Delete the preset"),
                            ask_to_delete);
  fb_on(box, "destroy", clear, self);
  load(self, NULL);
  fb_model_watch(model, refresh, box);
  return box;
}
