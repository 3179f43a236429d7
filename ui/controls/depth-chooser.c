// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/depth-chooser.h"

#include "ui/controls/download-offer.h"
#include "ui/controls/layer-list.h"
#include "ui/pairing.h"
#include "ui/sidecars.h"
#include "ui/wording.h"

// The list's entries that are no drawables.
enum { FROM_PHOTO = FB_LISTED_FILE - 1, ESTIMATED = FROM_PHOTO - 1, FIRST_SIDECAR = ESTIMATED - 1 };

// A note, with a button that acts on it.
typedef struct {
  GtkWidget *box, *text, *button;
} Remark;

typedef struct {
  FbModel *model;
  GtkWidget *list, *file, *subject;
  // Each has its own mnemonic. The second is NULL where the filter takes no map.
  GtkWidget *depth_label, *map_label;
  Remark layers, reading, advice, failure;
  GPtrArray *sidecars; // the list's entries from FIRST_SIDECAR down
  bool for_map;        // the list is set up for a map of radii
  bool estimable;      // when the photo's entries were last described
  FbOrder described;   // what `reading` and `advice` speak of
  bool waiting;        // `reading` says so
  bool refreshing;
} Chooser;

static void remark_set(const Remark *remark, const char *text, bool offers) {
  fb_note_set(remark->text, text);
  gtk_widget_set_visible(remark->button, offers);
  gtk_widget_set_visible(remark->box, text != NULL);
}

static bool wants_map(const FbModel *model) {
  return fb_depth_use(&model->order.settings) == FB_USES_MAP;
}

static char *describe_layers(const FbModel *model) {
  const FbDocument *document = model->document;
  const FbLayer *depth = fb_document_layer(document, fb_order_depth_drawable(&model->order));
  const FbLayer *hidden =
      fb_document_layer(document, fb_pair_layer_to_hide(document, &model->order));
  const char *target = fb_model_target(model)->name;
  GString *text = g_string_new(NULL);
  if (depth && wants_map(model))
    g_string_printf(text, _("Filtering “%s”, with “%s” as the map."), target, depth->name);
  else if (depth)
    g_string_printf(text, _("Filtering “%s”, with depth from “%s”."), target, depth->name);
  else
    g_string_printf(text, _("Filtering “%s”."), target);
  if (hidden) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("OK will hide “%s”."), hidden->name);
  }
  return g_string_free(text, FALSE);
}

static bool photo_has_failed(const FbModel *model) {
  const FbFrame *frame = model->frame;
  return frame && frame->depth_failed && fb_order_same_source(&frame->request.order, &model->order);
}

// The list says what the photo's own depth is, unless an estimate has had to stand in for the
// phone's map. `info` may be NULL.
static bool list_says_it_all(const Chooser *self, const FbDepthInfo *info) {
  const FbModel *model = self->model;
  // Until the frame has caught up, `info` may be of the entry that was chosen before.
  const bool stands_in = info && fb_order_same_source(&self->described, &model->order) &&
                         info->origin == FB_DEPTH_ESTIMATE && model->document->has_embedded_depth &&
                         model->order.settings.depth.origin != FB_DEPTH_ESTIMATE;
  return fb_order_uses_photo(&model->order) && !stands_in;
}

static void show_reading(Chooser *self) {
  const FbOrder *order = &self->model->order;
  const FbDepthInfo *info = fb_model_depth_info(self->model);
  // The note keeps its line while depth is on its way.
  if (fb_model_awaits_depth(self->model)) {
    remark_set(&self->reading, list_says_it_all(self, NULL) ? NULL : _("Waiting for depth…"),
               false);
    remark_set(&self->advice, NULL, false);
    self->waiting = true;
    return;
  }
  if (!info && self->waiting)
    remark_set(&self->reading, NULL, false);
  self->waiting = false;
  // A passing mistake must not take the notes away, and move the slider under the hand.
  if (!info && fb_order_has_depth(order) && fb_order_same_source(order, &self->described))
    return;
  if (self->model->frame)
    self->described = self->model->frame->request.order;
  // Advice tells of a guess, unless it has worse to tell.
  g_autofree char *guess = info && info->guessed && info->unfit
                               ? g_strdup_printf(_("%s (a guess)"), info->summary)
                               : NULL;
  const char *summary = info && !list_says_it_all(self, info) ? info->summary : NULL;
  remark_set(&self->reading, guess ? guess : summary, info && info->origin == FB_DEPTH_GIVEN);
  g_autofree char *advice =
      info ? fb_reword(self->model->document, order->settings.filter, info->advice) : NULL;
  remark_set(&self->advice, advice, info && info->unfit);
}

static char *describe_estimate(const FbModel *model) {
  const uint64_t missing = fb_pair_missing_bytes(&model->order);
  g_autofree char *size = g_format_size(missing);
  if (missing)
    return g_strdup_printf(_("Needs a download of %s"), size);
  return g_strdup(fb_model_is_ready(model->order.settings.depth.model)
                      ? _("Estimated on your computer")
                      : _("Not available: choose it to see why"));
}

// They come first in the list. A phone's own map may be worse than an estimate, so it offers both.
static void list_photo(Chooser *self) {
  const bool embedded = self->model->document->has_embedded_depth;
  g_autofree char *estimate = describe_estimate(self->model);
  self->estimable = fb_pair_missing_bytes(&self->model->order) == 0;
  fb_layer_list_put(self->list, 0, FROM_PHOTO, _("From the photo"),
                    embedded ? _("The phone's own depth map") : estimate);
  if (embedded)
    fb_layer_list_put(self->list, 1, ESTIMATED, _("An estimate"), estimate);
}

static void list_sidecars(Chooser *self) {
  const FbDocument *document = self->model->document;
  self->sidecars = fb_sidecars_find(document->photo_file);
  g_autofree char *folder = document->photo_file ? g_path_get_dirname(document->photo_file) : NULL;
  g_autoptr(GFile) base = folder ? g_file_new_for_path(folder) : NULL;
  for (int i = 0; i < (int)self->sidecars->len; i++) {
    g_autoptr(GFile) file = g_file_new_for_path(self->sidecars->pdata[i]);
    g_autofree char *relative = g_file_get_relative_path(base, file);
    g_autofree char *name = g_filename_display_name(relative);
    fb_layer_list_put(self->list, i, FIRST_SIDECAR - i, name, _("File beside the photo"));
  }
}

static const char *list_help(bool for_map) {
  return for_map
             ? _("A gray picture that says where to blur: black stays sharp, and white gets the "
                 "full radius. It is a file, or a layer, mask or channel of any open image.")
             : _("What says how far away each pixel is: the photo itself, a "
                 "file, or a layer, mask or channel of any open image.");
}

// A map of radii is not depth, so the photo has none to give, and it has no subject to find.
static void set_up_list(Chooser *self) {
  const bool map = self->for_map = wants_map(self->model);
  const FbKey *key = fb_model_key(self->model, "depth-file");
  gtk_widget_set_visible(self->depth_label, !map);
  if (self->map_label)
    gtk_widget_set_visible(self->map_label, map);
  gtk_widget_set_visible(self->subject, !map);
  fb_widget_describe(self->list, map ? _("Map") : _("Depth"), list_help(map));
  fb_widget_describe(self->file, map ? _("Open Map File") : _(key->label),
                     map ? NULL : _(key->help));
  fb_layer_list_put(self->list, 0, FB_NO_LAYER, map ? _("None") : _("None: the picture is flat"),
                    NULL);
  if (map) {
    fb_layer_list_remove(self->list, FROM_PHOTO);
    fb_layer_list_remove(self->list, ESTIMATED);
  } else {
    list_photo(self);
  }
}

static void show_source(Chooser *self) {
  const FbOrder *order = &self->model->order;
  const char *file = order->settings.depth.file;
  const bool estimated = order->settings.depth.origin == FB_DEPTH_ESTIMATE &&
                         self->model->document->has_embedded_depth;
  unsigned sidecar = 0;
  self->refreshing = true;
  if (self->for_map != wants_map(self->model))
    set_up_list(self);
  if (!self->estimable && fb_order_uses_photo(order) && fb_pair_missing_bytes(order) == 0)
    list_photo(self);
  if (fb_order_uses_photo(order))
    fb_layer_list_set(self->list, estimated ? ESTIMATED : FROM_PHOTO, NULL);
  else if (file && g_ptr_array_find(self->sidecars, file, &sidecar))
    fb_layer_list_set(self->list, FIRST_SIDECAR - (int)sidecar, NULL);
  else
    fb_layer_list_set(self->list, order->depth, file);
  self->refreshing = false;
}

static void refresh(GtkWidget *box) {
  Chooser *self = fb_widget_state(box);
  const FbModel *model = self->model;
  const bool wanted = fb_depth_use(&model->order.settings) != FB_USES_NO_DEPTH;
  g_autofree char *layers = wanted ? describe_layers(model) : NULL;
  show_source(self);
  gtk_widget_set_sensitive(self->subject, fb_order_has_distances(&model->order));
  gtk_widget_set_sensitive(box, wanted);
  gtk_widget_set_visible(box, wanted);
  remark_set(&self->layers, layers, fb_pair_can_swap(model->document, &model->order));
  show_reading(self);
  remark_set(&self->failure, photo_has_failed(model) ? _("The photo has no depth yet.") : NULL,
             true);
}

static void choose_source(Chooser *self) {
  const int entry = fb_layer_list_get(self->list);
  if (self->refreshing || entry == FB_LISTED_FILE)
    return;
  if (entry == FROM_PHOTO || entry == ESTIMATED)
    fb_model_set_photo_depth(self->model,
                             entry == ESTIMATED ? FB_DEPTH_ESTIMATE : FB_DEPTH_FROM_PHOTO);
  else if (entry <= FIRST_SIDECAR)
    fb_model_set_depth(self->model, self->model->order.depth,
                       self->sidecars->pdata[FIRST_SIDECAR - entry]);
  else
    fb_model_set_depth(self->model, entry, NULL);
}

// A layer that was opened from a file has that file's name, and may lie beside the photo.
static void suggest_file(GtkFileChooser *chooser, const FbModel *model) {
  const FbLayer *depth = fb_document_layer(model->document, model->order.depth);
  const char *folder = model->document->folder;
  g_autofree char *beside = folder && depth ? g_build_filename(folder, depth->name, NULL) : NULL;
  if (model->order.settings.depth.file)
    gtk_file_chooser_set_filename(chooser, model->order.settings.depth.file);
  else if (beside && g_file_test(beside, G_FILE_TEST_IS_REGULAR))
    gtk_file_chooser_set_filename(chooser, beside);
  else if (folder)
    gtk_file_chooser_set_current_folder(chooser, folder);
}

// The depth layer stays chosen underneath, so that OK still hides it.
static void choose_file(Chooser *self) {
  FbModel *model = self->model;
  g_autoptr(GtkFileChooserNative) chooser =
      fb_file_chooser_new(self->list, self->for_map ? _("Open Map File") : _("Open Depth File"),
                          self->for_map ? _("Maps") : _("Depth maps"), fb_map_extensions);
  suggest_file(GTK_FILE_CHOOSER(chooser), model);
  g_autofree char *file = fb_file_chooser_run(chooser);
  if (file)
    fb_model_set_depth(model, model->order.depth, file);
}

static void swap_near_and_far(Chooser *self) {
  fb_model_set(self->model, "depth-invert",
               self->model->order.settings.depth.invert ? "false" : "true");
}

static void swap_layers(Chooser *self) {
  fb_model_swap_layers(self->model);
}

static void find_subject(Chooser *self) {
  fb_model_aim(self->model, NULL);
}

static void try_again(Chooser *self) {
  fb_model_retry(self->model);
}

static void clear(Chooser *self) {
  g_clear_pointer(&self->sidecars, g_ptr_array_unref);
}

static Remark remark_new(Chooser *self, GtkWidget *parent, const char *name, const char *label,
                         const char *help, void (*act)(Chooser *self)) {
  const Remark remark = {gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6), fb_note_new(),
                         g_object_new(GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, NULL)};
  g_autofree char *note_name = g_strconcat(name, "-note", NULL);
  gtk_widget_set_name(remark.text, note_name);
  fb_button_dress(remark.button, name, label, help);
  fb_widget_add_class(remark.button, "note");
  fb_on(remark.button, "clicked", act, self);
  gtk_container_add(GTK_CONTAINER(remark.box), remark.text);
  gtk_container_add(GTK_CONTAINER(remark.box), remark.button);
  fb_widget_show_on_demand(remark.box);
  gtk_container_add(GTK_CONTAINER(parent), remark.box);
  return remark;
}

static GtkWidget *add_label(Chooser *self, GtkBox *row, bool for_map) {
  GtkWidget *label =
      fb_label_for(self->list, "depth", for_map ? _("Map") : _("Depth"), list_help(for_map));
  gtk_widget_set_name(label, for_map ? "map-label" : "depth-label");
  fb_widget_show_on_demand(label);
  gtk_box_pack_start(row, label, FALSE, FALSE, 0);
  return label;
}

static GtkWidget *source_row_new(Chooser *self) {
  GtkBox *row = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4));
  self->file = fb_icon_button(GTK_TYPE_BUTTON, "document-open-symbolic", "");
  g_object_set(self->file, "name", "depth-file", "valign", GTK_ALIGN_FILL, NULL);
  self->list = fb_layer_list_new(self->model, FB_LIST_EVERYTHING, "");
  self->depth_label = add_label(self, row, false);
  self->map_label = fb_model_key(self->model, "vary") ? add_label(self, row, true) : NULL;
  self->subject =
      fb_icon_button(GTK_TYPE_BUTTON, "find-location-symbolic", _("Fit to the main subject"));
  g_object_set(self->subject, "name", "find-subject", "valign", GTK_ALIGN_FILL, NULL);
  fb_widget_show_on_demand(self->subject);
  list_sidecars(self);
  set_up_list(self);
  fb_on(self->subject, "clicked", find_subject, self);
  fb_on(self->list, "changed", choose_source, self);
  fb_on(self->file, "clicked", choose_file, self);
  gtk_box_pack_start(row, self->list, TRUE, TRUE, 0);
  gtk_box_pack_start(row, self->file, FALSE, FALSE, 0);
  gtk_box_pack_start(row, self->subject, FALSE, FALSE, 0);
  return GTK_WIDGET(row);
}

GtkWidget *fb_depth_chooser_new(FbModel *model) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
  Chooser *self = fb_widget_attach(box, sizeof *self);
  self->model = model;
  self->described = model->order;
  gtk_widget_set_margin_bottom(box, 6);
  gtk_container_add(GTK_CONTAINER(box), source_row_new(self));
  gtk_container_add(GTK_CONTAINER(box), fb_download_offer_new(model));
  self->layers = remark_new(self, box, "swap-layers", _("Swap layers"),
                            _("Filters the depth layer, with depth from the other."), swap_layers);
  self->reading = remark_new(self, box, "swap-ends", _("Swap near and far"),
                             _(fb_model_key(model, "depth-invert")->help), swap_near_and_far);
  self->advice = remark_new(self, box, "take-advice", _("Open the file…"),
                            _(fb_model_key(model, "depth-file")->help), choose_file);
  self->failure = remark_new(self, box, "retry-depth", _("Try again"),
                             _("Tries once more to get depth from the photo."), try_again);
  fb_widget_add_class(self->advice.text, "caution");
  fb_on(box, "destroy", clear, self);
  fb_widget_show_on_demand(box);
  fb_model_watch(model, refresh, box);
  return box;
}
