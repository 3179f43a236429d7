// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/undo-buttons.h"

typedef struct {
  FbModel *model;
  GtkWidget *undo, *redo;
} Buttons;

static void refresh(GtkWidget *box) {
  const Buttons *self = fb_widget_state(box);
  gtk_widget_set_sensitive(self->undo, fb_model_can_undo(self->model));
  gtk_widget_set_sensitive(self->redo, fb_model_can_redo(self->model));
}

// While a bubble asks for a preset's name, the look beneath it must stay as it is.
static void travel(Buttons *self, GtkWidget *button) {
  if (GTK_IS_POPOVER(gtk_grab_get_current()))
    return;
  if (button == self->undo)
    fb_model_undo(self->model);
  else
    fb_model_redo(self->model);
}

static GtkWidget *add_button(GtkWidget *box, const char *name, const char *icon, const char *label,
                             const char *help) {
  GtkWidget *button = fb_icon_button(GTK_TYPE_BUTTON, icon, label);
  g_object_set(button, "name", name, "tooltip-text", help, "valign", GTK_ALIGN_FILL, NULL);
  fb_on(button, "clicked", travel, fb_widget_state(box));
  gtk_container_add(GTK_CONTAINER(box), button);
  return button;
}

GtkWidget *fb_undo_buttons_new(FbModel *model, GtkAccelGroup *shortcuts) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  Buttons *self = fb_widget_attach(box, sizeof *self);
  fb_widget_add_class(box, "linked");
  fb_widget_add_class(box, "history");
  self->model = model;
  self->undo = add_button(box, "undo", "edit-undo-symbolic", _("Undo"),
                          _("Takes back the last change in this window (Ctrl+Z)."));
  self->redo = add_button(box, "redo", "edit-redo-symbolic", _("Redo"),
                          _("Makes the change again (Ctrl+Y)."));
  gtk_widget_add_accelerator(self->undo, "clicked", shortcuts, GDK_KEY_z, GDK_CONTROL_MASK, 0);
  gtk_widget_add_accelerator(self->redo, "clicked", shortcuts, GDK_KEY_y, GDK_CONTROL_MASK, 0);
  gtk_widget_add_accelerator(self->redo, "clicked", shortcuts, GDK_KEY_z,
                             GDK_CONTROL_MASK | GDK_SHIFT_MASK, 0);
  fb_model_watch(model, refresh, box);
  return box;
}
