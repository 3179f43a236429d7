// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/messages.h"

typedef struct {
  FbModel *model;
  GtkWidget *problem, *hint, *notice, *notice_text;
} Messages;

static const char *ask_for_depth(const FbOrder *order) {
  return fb_depth_use(&order->settings) == FB_USES_MAP
             ? _("The blur needs a map. Choose one in the Map list.")
             : _("The blur needs depth. Choose where it comes from in the Depth list.");
}

static void refresh(GtkWidget *box) {
  const Messages *self = fb_widget_state(box);
  const char *problem = fb_model_problem(self->model);
  // Depth that is still to be chosen is the next thing to do, and no mistake.
  const bool lacks_depth =
      problem && !self->model->refusal && fb_order_lacks_depth(&self->model->order);
  fb_note_set(self->hint, lacks_depth ? ask_for_depth(&self->model->order) : NULL);
  const char *text = lacks_depth ? NULL : problem;
  if (text && !g_str_equal(text, gtk_label_get_text(GTK_LABEL(self->problem))))
    g_debug("Showed a problem: %s", text); // for the tests inside GIMP
  fb_note_set(self->problem, text);
  // What made OK fail may stop the preview too, and is said once.
  const char *notice = g_strcmp0(self->model->notice, problem) != 0 ? self->model->notice : NULL;
  fb_note_set(self->notice_text, notice);
  gtk_widget_set_visible(self->notice, notice != NULL);
  gtk_widget_set_visible(box, problem || self->model->notice);
}

static void dismiss(FbModel *model) {
  fb_model_notify(model, NULL);
}

static void add_message(GtkWidget *box, GtkWidget *message, const char *kind) {
  gtk_widget_set_name(message, kind);
  fb_widget_set_class(message, "note", false);
  fb_widget_add_class(message, "message");
  fb_widget_add_class(message, kind);
  atk_object_set_role(gtk_widget_get_accessible(message), ATK_ROLE_ALERT);
  gtk_container_add(GTK_CONTAINER(box), message);
}

GtkWidget *fb_messages_new(FbModel *model) {
  GtkWidget *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4,
                                "margin", 8, "valign", GTK_ALIGN_END, NULL);
  Messages *self = fb_widget_attach(box, sizeof *self);
  *self = (Messages){model, fb_note_new(), fb_note_new(),
                     gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6), fb_note_new()};
  GtkWidget *close = fb_icon_button(GTK_TYPE_BUTTON, "window-close-symbolic", _("Dismiss"));
  fb_on(close, "clicked", dismiss, model);
  gtk_container_add(GTK_CONTAINER(self->notice), self->notice_text);
  gtk_container_add(GTK_CONTAINER(self->notice), close);
  add_message(box, self->notice, "notice");
  add_message(box, self->hint, "hint");
  fb_widget_add_class(self->hint, "waiting");
  add_message(box, self->problem, "problem");
  fb_widget_show_on_demand(box);
  fb_model_watch(model, refresh, box);
  return box;
}
