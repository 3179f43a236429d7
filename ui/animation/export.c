// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/animation/export.h"

#include "core/movie/movie.h"
#include "ui/applying.h"

#include <glib/gstdio.h>

typedef struct {
  FbModel *model;
  GtkWidget *type, *button, *summary, *outcome;
  char *stem; // the path that the chooser suggests, without an extension
} Exporter;

static const char *const type_labels[FB_N_MOVIE_TYPES] = {
    [FB_MOVIE_MP4] = N_("MP4 video"),
    [FB_MOVIE_WEBP] = N_("Animated WebP"),
    [FB_MOVIE_GIF] = N_("Animated GIF"),
};

static FbMovieType chosen_type(const Exporter *self) {
  return (FbMovieType)gtk_combo_box_get_active(GTK_COMBO_BOX(self->type));
}

// ---- What will come out

static char *describe_export(const Exporter *self, FbSettings settings, FbMovieType type) {
  settings.movie.file = fb_movie_extensions[type];
  const FbSize size = fb_movie_file_size(&settings, fb_model_size(self->model), type);
  // Translators: the size of an animation, and its running time in seconds.
  return g_strdup_printf(_("%d × %d pixels, %.1f s"), size.width, size.height,
                         fb_movie_duration(&settings) / 1000.0);
}

static char *summarize(const Exporter *self) {
  const FbSettings *settings = &self->model->order.settings;
  if (!fb_settings_animate(settings))
    return g_strdup(settings->frames > 1 ? _("This output cannot be animated.")
                                         : _("To animate, set Frames to 2 or more. Try 36."));
  const FbSize size = fb_movie_size(settings, fb_model_size(self->model));
  g_autofree char *export = describe_export(self, *settings, chosen_type(self));
  return g_strdup_printf(_("Export: %s.\nOK: a new image of %d layers, %d × %d pixels."), export,
                         fb_movie_shot_count(settings), size.width, size.height);
}

static void refresh(GtkWidget *grid) {
  const Exporter *self = fb_widget_state(grid);
  const bool animated = fb_settings_animate(&self->model->order.settings);
  g_autofree char *summary = summarize(self);
  fb_note_set(self->summary, summary);
  gtk_widget_set_sensitive(self->type, animated);
  gtk_widget_set_sensitive(self->button, animated && !self->model->refusal);
}

// ---- Choosing the file

static GtkWidget *message_new(const Exporter *self, GtkMessageType kind, const char *text) {
  GtkWidget *dialog = gtk_message_dialog_new(GTK_WINDOW(gtk_widget_get_toplevel(self->button)),
                                             GTK_DIALOG_MODAL, kind, GTK_BUTTONS_NONE, "%s", text);
  gtk_dialog_add_button(GTK_DIALOG(dialog), _("_Cancel"), GTK_RESPONSE_CANCEL);
  return dialog;
}

static bool may_replace(const Exporter *self, const char *path) {
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *question = g_strdup_printf(_("“%s” exists already. Replace it?"), name);
  GtkWidget *dialog = message_new(self, GTK_MESSAGE_QUESTION, question);
  gtk_dialog_add_button(GTK_DIALOG(dialog), _("_Replace"), GTK_RESPONSE_ACCEPT);
  const bool agreed = gtk_dialog_run(GTK_DIALOG(dialog)) == GTK_RESPONSE_ACCEPT;
  gtk_widget_destroy(dialog);
  return agreed;
}

// The next export starts from this name and type.
static void suggest(Exporter *self, const char *path) {
  const FbMovieType type = fb_movie_type(path);
  if (type == FB_N_MOVIE_TYPES)
    return;
  g_free(self->stem);
  self->stem = g_strndup(path, (size_t)(strrchr(path, '.') - path));
  gtk_combo_box_set_active(GTK_COMBO_BOX(self->type), (int)type);
}

static char *first_stem(const FbModel *model) {
  const FbDocument *document = model->document;
  g_autofree char *photo = g_path_get_basename(document->photo_file ? document->photo_file : "");
  char *point = strrchr(photo, '.');
  if (point)
    *point = '\0';
  g_autofree char *name =
      g_strconcat(photo, *photo ? "-" : "", model->order.settings.filter->name, NULL);
  return g_build_filename(document->folder ? document->folder : g_get_home_dir(), name, NULL);
}

// A typed extension wins over the list. NULL if the user thought better of it.
static char *choose_path(const Exporter *self) {
  const char *extension = fb_movie_extensions[chosen_type(self)];
  g_autofree char *suggestion = g_strconcat(self->stem, ".", extension, NULL);
  g_autofree char *folder = g_path_get_dirname(suggestion);
  g_autofree char *name = g_filename_display_basename(suggestion);
  g_autofree char *pattern = g_strconcat("*.", extension, NULL);
  g_autoptr(GtkFileChooserNative) native = gtk_file_chooser_native_new(
      _("Export Animation"), GTK_WINDOW(gtk_widget_get_toplevel(self->button)),
      GTK_FILE_CHOOSER_ACTION_SAVE, _("_Export"), _("_Cancel"));
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(native);
  GtkFileFilter *filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, _(type_labels[chosen_type(self)]));
  gtk_file_filter_add_pattern(filter, pattern);
  gtk_file_chooser_add_filter(chooser, filter);
  gtk_file_chooser_set_do_overwrite_confirmation(chooser, TRUE);
  gtk_file_chooser_set_current_folder(chooser, folder);
  gtk_file_chooser_set_current_name(chooser, name);
  g_autofree char *typed = fb_file_chooser_run(native);
  if (!typed || fb_movie_type(typed) != FB_N_MOVIE_TYPES)
    return g_steal_pointer(&typed);
  // The chooser has not asked about this name.
  g_autofree char *path = g_strconcat(typed, ".", extension, NULL);
  return !g_file_test(path, G_FILE_TEST_EXISTS) || may_replace(self, path) ? g_steal_pointer(&path)
                                                                           : NULL;
}

// ---- Exporting

// A modal window shows the progress, so that nothing else is asked of the document meanwhile.
static bool export_to(const Exporter *self, const char *path, GError **error) {
  FbModel *model = self->model;
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *title = g_strdup_printf(_("Exporting “%s”"), name);
  g_autofree char *details = describe_export(self, model->order.settings, fb_movie_type(path));
  GtkWidget *window = message_new(self, GTK_MESSAGE_OTHER, title);
  GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "width-request", 280, NULL);
  gtk_widget_set_name(window, "exporting");
  atk_object_set_name(gtk_widget_get_accessible(bar), _("Progress"));
  gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(window), "%s", details);
  gtk_container_add(GTK_CONTAINER(gtk_message_dialog_get_message_area(GTK_MESSAGE_DIALOG(window))),
                    bar);
  fb_on(window, "response", g_cancellable_cancel, cancellable);
  g_signal_connect(window, "delete-event", G_CALLBACK(gtk_true), NULL); // it has responded
  gtk_widget_show_all(window);

  while (!fb_model_is_answered(model) && !g_cancellable_is_cancelled(cancellable))
    g_main_context_iteration(NULL, TRUE);
  bool exported = false;
  if (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
    FbOrder order = fb_model_final_order(model);
    fb_settings_set(&order.settings, "export", path, NULL);
    exported = fb_apply_with_progress(model, &order, GTK_PROGRESS_BAR(bar), cancellable, error);
    fb_model_resume(model);
  }
  gtk_widget_destroy(window);
  return exported;
}

static void show_outcome(const Exporter *self, const char *text, bool failure) {
  fb_widget_set_class(self->outcome, "caution", failure);
  fb_note_set(self->outcome, text);
}

static void tell_of_file(const Exporter *self, const char *path) {
  GStatBuf facts = {0};
  g_stat(path, &facts);
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *size = g_format_size((guint64)facts.st_size);
  // Translators: a file's name and its size.
  g_autofree char *text = g_strdup_printf(_("Exported “%s”, %s."), name, size);
  show_outcome(self, text, false);
}

static void export(Exporter *self) {
  g_autoptr(GError) error = NULL;
  show_outcome(self, NULL, false);
  g_autofree char *path = fb_movie_can_encode(chosen_type(self), &error) ? choose_path(self) : NULL;
  if (path)
    suggest(self, path);
  if (path && export_to(self, path, &error))
    tell_of_file(self, path);
  else if (error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show_outcome(self, error->message, true);
}

static void clear(Exporter *self) {
  g_clear_pointer(&self->stem, g_free);
}

GtkWidget *fb_export_new(FbModel *model) {
  GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 4, "row-spacing", 3, NULL);
  Exporter *self = fb_widget_attach(grid, sizeof *self);
  *self = (Exporter){model,         fb_text_combo_new(), gtk_button_new(),
                     fb_note_new(), fb_note_new(),       first_stem(model)};
  for (FbMovieType type = 0; type < FB_N_MOVIE_TYPES; type++)
    gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(self->type), fb_movie_extensions[type],
                              _(type_labels[type]));
  gtk_combo_box_set_active(GTK_COMBO_BOX(self->type),
                           fb_movie_can_encode(FB_MOVIE_MP4, NULL) ? FB_MOVIE_MP4 : FB_MOVIE_WEBP);
  fb_widget_describe(self->type, _("File type"),
                     _("MP4 is for phones and social sites, WebP for web pages, and GIF for where "
                       "nothing else plays."));
  fb_button_dress(self->button, "export-movie", _("Export…"),
                  _("Writes the animation to a file. The image is left as it is."));
  gtk_widget_set_name(self->type, "export-type");
  gtk_widget_set_name(self->summary, "export-summary");
  gtk_widget_set_name(self->outcome, "export-outcome");
  gtk_widget_set_hexpand(self->type, TRUE);
  gtk_grid_attach(GTK_GRID(grid), self->type, 0, 0, 1, 1);
  gtk_grid_attach(GTK_GRID(grid), self->button, 1, 0, 1, 1);
  gtk_grid_attach(GTK_GRID(grid), self->summary, 0, 1, 2, 1);
  gtk_grid_attach(GTK_GRID(grid), self->outcome, 0, 2, 2, 1);

  if (model->export_hint)
    suggest(self, model->export_hint);
  g_signal_connect_data(self->button, "clicked", G_CALLBACK(export), self, NULL,
                        G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  fb_on(self->type, "changed", refresh, grid);
  fb_on(grid, "destroy", clear, self);
  fb_model_watch(model, refresh, grid);
  return grid;
}
