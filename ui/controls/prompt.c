// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/prompt.h"

typedef struct {
  FbPrompt prompt;
  GtkWidget *popover, *entry, *note;
} Bubble;

static const char *answer_of(const Bubble *self) {
  return self->entry ? gtk_entry_get_text(GTK_ENTRY(self->entry)) : NULL;
}

static void confirm(Bubble *self) {
  g_autoptr(GError) error = NULL;
  if (self->prompt.act(self->prompt.data, answer_of(self), &error))
    gtk_widget_destroy(self->popover);
  else
    fb_note_set(self->note, error->message);
}

static void warn(Bubble *self) {
  g_autofree char *text =
      self->prompt.warn ? self->prompt.warn(self->prompt.data, answer_of(self)) : NULL;
  fb_note_set(self->note, text);
}

static GtkWidget *entry_new(Bubble *self) {
  self->entry = g_object_new(GTK_TYPE_ENTRY, "name", "answer", "text", self->prompt.answer,
                             "width-chars", 28, NULL);
  atk_object_set_name(gtk_widget_get_accessible(self->entry), self->prompt.question);
  fb_on(self->entry, "activate", confirm, self);
  fb_on(self->entry, "changed", warn, self);
  return self->entry;
}

void fb_prompt(GtkWidget *button, const FbPrompt *prompt) {
  GtkWidget *popover = gtk_popover_new(button);
  Bubble *self = fb_widget_attach(popover, sizeof *self);
  *self = (Bubble){*prompt, popover, .note = fb_note_new()};
  GtkContainer *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                   6, "margin", 10, NULL);
  GtkWidget *verb = g_object_new(GTK_TYPE_BUTTON, "name", "confirm", "label", prompt->verb,
                                 "halign", GTK_ALIGN_END, NULL);
  gtk_widget_set_name(self->note, "prompt-note");
  fb_widget_add_class(self->note, "caution");
  gtk_container_add(box, g_object_new(GTK_TYPE_LABEL, "label", prompt->question, "xalign", 0.0,
                                      "wrap", TRUE, "max-width-chars", 40, NULL));
  if (prompt->answer)
    gtk_container_add(box, entry_new(self));
  gtk_container_add(box, self->note);
  gtk_container_add(box, verb);
  gtk_container_add(GTK_CONTAINER(popover), GTK_WIDGET(box));
  fb_on(verb, "clicked", confirm, self);
  gtk_widget_show_all(popover);
}
