// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/download-offer.h"

#include "ui/pairing.h"

#include <stdatomic.h>

typedef struct {
  GThread *thread; // NULL at rest
  GCancellable *cancellable;
  char *local_file;
  _Atomic double fraction;
  atomic_bool finished;
  GError *error;
} Download;

typedef struct {
  FbModel *model;
  GtkWidget *box, *need, *text, *failure, *choices, *running, *bar;
  bool declined;
  uint64_t missing; // bytes; 0 if no download would help
  Download download;
  unsigned timer;
} Offer;

// ---- The user's "no", which holds for both filters

static const char offer_group[] = "Download", declined_key[] = "declined";

static bool open_answer(FbStore *store, GError **error) {
  return fb_store_open(store, &(FbFilter){.name = "depth"}, "model", error);
}

static bool was_declined(void) {
  g_auto(FbStore) store = {0};
  return open_answer(&store, NULL) &&
         g_key_file_get_boolean(store.file, offer_group, declined_key, NULL);
}

static bool remember_declined(GError **error) {
  g_auto(FbStore) store = {0};
  if (!open_answer(&store, error))
    return false;
  g_key_file_set_boolean(store.file, offer_group, declined_key, TRUE);
  return fb_store_save(&store, error);
}

// ---- Showing it

static bool is_wanted(const Offer *self) {
  const FbModel *model = self->model;
  const FbOrder *order = &model->order;
  if (!self->missing || fb_depth_use(&order->settings) < FB_USES_DISTANCES)
    return false;
  if (model->asked_origin != FB_DEPTH_GIVEN && model->asked_origin != order->settings.depth.origin)
    return true;
  return !self->declined && !fb_order_has_depth(order) && fb_pair_is_photo(model->document, order);
}

static void refresh(GtkWidget *box) {
  const Offer *self = fb_widget_state(box);
  const bool running = self->download.thread != NULL;
  fb_note_set(self->need, fb_model_asks_for_depth(self->model)
                              ? _("This look needs the photo's depth.")
                              : NULL);
  gtk_widget_set_visible(self->choices, !running);
  gtk_widget_set_visible(self->running, running);
  gtk_widget_set_visible(box, running || is_wanted(self));
}

static void look_for_missing(Offer *self) {
  self->missing = fb_pair_missing_bytes(&self->model->order);
  g_autofree char *size = g_format_size(self->missing);
  g_autofree char *parts = fb_model_download_licenses();
  g_autofree char *text =
      // Translators: a size such as "116 MB", then what is downloaded, with the licenses.
      g_strdup_printf(_("Frostbloom can estimate the depth of any photo, on your computer. That "
                        "needs one download of %s: %s."),
                      size, parts);
  fb_note_set(self->text, text);
}

// ---- Downloading

static void report(double fraction, void *data) {
  ((Download *)data)->fraction = fraction;
}

static void *fetch(void *data) {
  Download *download = data;
  fb_model_download(download->local_file, report, download, download->cancellable,
                    &download->error);
  download->finished = true;
  return NULL;
}

static void stop(Offer *self) {
  Download *download = &self->download;
  g_clear_handle_id(&self->timer, g_source_remove);
  g_cancellable_cancel(download->cancellable);
  g_clear_pointer(&download->thread, g_thread_join);
  g_clear_object(&download->cancellable);
  g_clear_pointer(&download->local_file, g_free);
  g_clear_error(&download->error);
}

static void finish(Offer *self) {
  g_autoptr(GError) error = g_steal_pointer(&self->download.error);
  const bool wanted = is_wanted(self) || !fb_order_has_depth(&self->model->order);
  stop(self);
  look_for_missing(self);
  if (error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    fb_note_set(self->failure, error->message);
  refresh(self->box);
  const FbDepthOrigin asked = self->model->asked_origin;
  if (!error && wanted)
    fb_model_set_photo_depth(self->model, asked == FB_DEPTH_GIVEN ? FB_DEPTH_FROM_PHOTO : asked);
}

static gboolean follow(void *data) {
  Offer *self = data;
  const double fraction = self->download.fraction;
  g_autofree char *done = g_format_size((uint64_t)(fraction * (double)self->missing));
  g_autofree char *total = g_format_size(self->missing);
  // Translators: how much has been downloaded, as in "12 MB of 116 MB".
  g_autofree char *text = g_strdup_printf(_("%s of %s"), done, total);
  g_object_set(self->bar, "fraction", fraction, "text", text, NULL);
  // While the filter is being applied, its order must stay as it is.
  if (self->download.finished && !self->model->paused)
    finish(self);
  return G_SOURCE_CONTINUE;
}

static void start(Offer *self, const char *local_file) {
  Download *download = &self->download;
  if (download->thread)
    return;
  *download = (Download){.cancellable = g_cancellable_new(), g_strdup(local_file)};
  download->thread = g_thread_new("download", fetch, download);
  self->timer = g_timeout_add(50, follow, self);
  g_object_set(self->bar, "fraction", 0.0, "text", "", NULL);
  fb_note_set(self->failure, NULL);
  refresh(self->box);
}

static void accept(Offer *self) {
  start(self, NULL);
}

static void cancel(Offer *self) {
  g_cancellable_cancel(self->download.cancellable);
}

static void choose_file(Offer *self) {
  g_autoptr(GtkFileChooserNative) chooser =
      fb_file_chooser_new(self->box, _("Open the Depth Model"), _("Models and runtimes"),
                          (const char *const[]){"onnx", "whl", NULL});
  g_autofree char *file = fb_file_chooser_run(chooser);
  if (file)
    start(self, file);
}

static void decline(Offer *self) {
  g_autoptr(GError) error = NULL;
  self->declined = true;
  fb_note_set(self->failure, NULL);
  fb_model_stop_asking(self->model);
  if (!remember_declined(&error))
    fb_model_notify(self->model, error->message);
}

static GtkWidget *button_new(Offer *self, const char *name, const char *label, const char *help,
                             void (*act)(Offer *self)) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "valign", GTK_ALIGN_END, NULL);
  fb_button_dress(button, name, label, help);
  fb_widget_add_class(button, "note");
  fb_on(button, "clicked", act, self);
  return button;
}

static void add_choices(Offer *self) {
  GtkBox *row = GTK_BOX(self->choices);
  GtkWidget *yes = button_new(self, "download", _("Download"),
                              _("Your pictures never leave your computer."), accept);
  GtkWidget *file = button_new(self, "download-from-file", _("Use a file…"),
                               _("Installs a copy of the model or of the runtime that you have "
                                 "already. If the other is missing, it is downloaded."),
                               choose_file);
  GtkWidget *no =
      button_new(self, "decline-download", _("No, thanks"),
                 _("To see this offer again, choose “From the photo” as the depth."), decline);
  fb_widget_add_class(yes, GTK_STYLE_CLASS_SUGGESTED_ACTION);
  gtk_box_pack_start(row, yes, FALSE, FALSE, 0);
  gtk_box_pack_start(row, file, FALSE, FALSE, 0);
  gtk_box_pack_end(row, no, FALSE, FALSE, 0);
}

static void add_progress(Offer *self) {
  self->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "name", "download-progress", "show-text", TRUE,
                           "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_container_add(GTK_CONTAINER(self->running), self->bar);
  gtk_container_add(GTK_CONTAINER(self->running), button_new(self, "cancel-download", _("Stop"),
                                                             _("Cancels the download."), cancel));
}

GtkWidget *fb_download_offer_new(FbModel *model) {
  GtkWidget *box = g_object_new(GTK_TYPE_BOX, "name", "download-offer", "orientation",
                                GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  Offer *self = fb_widget_attach(box, sizeof *self);
  *self = (Offer){model,
                  box,
                  fb_note_new(),
                  fb_note_new(),
                  fb_note_new(),
                  gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4),
                  gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8),
                  .declined = was_declined()};
  add_choices(self);
  add_progress(self);
  gtk_widget_set_name(self->text, "download-note");
  g_object_set(self->failure, "name", "download-failure", "selectable", TRUE, "can-focus", FALSE,
               NULL);
  fb_widget_add_class(self->failure, "caution");
  fb_widget_add_class(box, "offer");
  gtk_widget_set_name(self->need, "download-need");
  fb_widget_add_class(self->need, "group-title");
  gtk_container_add(GTK_CONTAINER(box), self->need);
  gtk_container_add(GTK_CONTAINER(box), self->text);
  gtk_container_add(GTK_CONTAINER(box), self->failure);
  gtk_container_add(GTK_CONTAINER(box), self->choices);
  gtk_container_add(GTK_CONTAINER(box), self->running);
  fb_widget_show_on_demand(box);
  look_for_missing(self);
  fb_on(box, "destroy", stop, self);
  fb_model_watch(model, refresh, box);
  return box;
}
