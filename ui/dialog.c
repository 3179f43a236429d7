// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/dialog.h"

#include "ui/applying.h"
#include "ui/controls/panel.h"
#include "ui/controls/undo-buttons.h"
#include "ui/help.h"
#include "ui/lens/lens.h"
#include "ui/mnemonic.h"
#include "ui/preview/preview.h"
#include "ui/style.h"

enum { RESPONSE_COPY = 1 };

typedef struct {
  GtkDialog *dialog;
  FbModel *model;
  const FbDesktop *desktop;
  GtkWidget *body, *history, *progress, *copy;
  GCancellable *closing;
  int wish; // a response that waits for the preview to catch up; 0 for none
  bool applied;
  unsigned copied_timer;
} Dialog;

static void refresh(GtkWidget *widget) {
  const Dialog *self = fb_widget_state(widget);
  const FbModel *model = self->model;
  const bool ready = !fb_model_is_stuck(model) && gtk_widget_get_sensitive(self->body);
  // A button that was pressed early stays down until the depth has come.
  const int pressed = fb_model_awaits_depth(model) ? self->wish : 0;
  gtk_dialog_set_response_sensitive(self->dialog, GTK_RESPONSE_OK,
                                    ready && pressed != GTK_RESPONSE_OK);
  gtk_dialog_set_response_sensitive(self->dialog, RESPONSE_COPY, ready && !pressed);
}

static gboolean forget_copied(void *data) {
  Dialog *self = data;
  self->copied_timer = 0;
  gtk_button_set_label(GTK_BUTTON(self->copy), _("Cop_y as Script-Fu"));
  return G_SOURCE_REMOVE;
}

static void copy_script(Dialog *self) {
  FbDocument *document = self->model->document;
  const FbOrder order = fb_model_final_order(self->model);
  g_autofree char *script = document->script(document, &order, self->model->ruler);
  GtkClipboard *clipboard = gtk_widget_get_clipboard(self->copy, GDK_SELECTION_CLIPBOARD);
  gtk_clipboard_set_text(clipboard, script, -1);
  gtk_clipboard_set_can_store(clipboard, NULL, 0);
  gtk_clipboard_store(clipboard); // so that it outlasts the plug-in
  gtk_widget_set_size_request(self->copy, gtk_widget_get_allocated_width(self->copy), -1);
  gtk_button_set_label(GTK_BUTTON(self->copy), _("Copied"));
  g_clear_handle_id(&self->copied_timer, g_source_remove);
  self->copied_timer = g_timeout_add(1000, forget_copied, self);
}

static void set_busy(Dialog *self, bool busy) {
  gtk_widget_set_sensitive(self->body, !busy);
  gtk_widget_set_sensitive(self->history, !busy);
  gtk_widget_set_opacity(self->progress, busy);
  refresh(GTK_WIDGET(self->dialog));
}

// A failure leaves the dialog open, with the settings and the reason in sight.
static void apply(Dialog *self) {
  FbModel *model = self->model;
  g_autoptr(GError) error = NULL;
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self->dialog));
  const FbOrder order = fb_model_final_order(model);
  set_busy(self, true);
  self->applied = fb_apply_with_progress(model, &order, GTK_PROGRESS_BAR(self->progress),
                                         self->closing, &error);
  if (self->applied || g_cancellable_is_cancelled(self->closing))
    return;
  set_busy(self, false);
  gtk_window_set_focus(GTK_WINDOW(self->dialog), focus);
  fb_model_notify(model, error->message);
  fb_model_resume(model);
}

static void grant_wish(Dialog *self) {
  const int wish = self->wish;
  self->wish = 0;
  if (fb_model_is_stuck(self->model))
    return;
  if (wish == GTK_RESPONSE_OK)
    apply(self);
  else
    copy_script(self);
}

static void respond(Dialog *self, int response) {
  if (response != GTK_RESPONSE_OK && response != RESPONSE_COPY) {
    g_cancellable_cancel(self->closing);
    gtk_widget_hide(GTK_WIDGET(self->dialog));
    return;
  }
  // Enter in an entry twice must not apply twice.
  if (gtk_widget_get_sensitive(self->body))
    self->wish = response;
  refresh(GTK_WIDGET(self->dialog));
}

bool fb_dialog_run(GtkWidget *dialog) {
  Dialog *self = fb_widget_state(dialog);
  fb_desktop_present(self->desktop, dialog);
  while (!self->applied && !g_cancellable_is_cancelled(self->closing))
    if (self->wish && fb_model_is_answered(self->model))
      grant_wish(self);
    else
      g_main_context_iteration(NULL, TRUE);
  const bool applied = self->applied;
  gtk_widget_destroy(dialog);
  gdk_display_flush(gdk_display_get_default());
  return applied;
}

// The page is about what is being done.
static void show_help(Dialog *self) {
  const FbModel *model = self->model;
  const FbSettings *settings = &model->order.settings;
  const char *page = fb_settings_animate(settings) ? "animation"
                     : fb_frosts_below(settings)   ? "cards"
                     : model->document->as_lens    ? "depth-of-field"
                                                   : settings->filter->name;
  g_autoptr(GError) error = NULL;
  if (!fb_help_show(page, &error))
    fb_model_notify(self->model, error->message);
}

static gboolean come_back(Dialog *self) {
  fb_model_retry(self->model);
  return GDK_EVENT_PROPAGATE;
}

static void clear(Dialog *self) {
  g_object_run_dispose(G_OBJECT(self->model)); // no widget hears of it while others are going
  g_clear_handle_id(&self->copied_timer, g_source_remove);
  g_clear_object(&self->closing);
}

static void add_buttons(Dialog *self) {
  self->copy = gtk_dialog_add_button(self->dialog, _("Cop_y as Script-Fu"), RESPONSE_COPY);
  gtk_dialog_add_buttons(self->dialog, _("_Cancel"), GTK_RESPONSE_CANCEL, _("_OK"), GTK_RESPONSE_OK,
                         NULL);
  gtk_dialog_set_default_response(self->dialog, GTK_RESPONSE_OK);
  gtk_widget_set_focus_on_click(self->copy, FALSE);
  gtk_widget_set_tooltip_text(self->copy,
                              _("Copies a call that gives this same result from a script."));

  GtkWidget *buttons = gtk_widget_get_parent(self->copy);
  self->progress = g_object_new(GTK_TYPE_PROGRESS_BAR, "name", "progress", "opacity", 0.0, "valign",
                                GTK_ALIGN_CENTER, "margin-start", 4, "margin-end", 12, NULL);
  atk_object_set_name(gtk_widget_get_accessible(self->progress), _("Progress"));
  gtk_button_box_set_child_non_homogeneous(GTK_BUTTON_BOX(buttons), self->copy, TRUE);
  g_autoptr(GtkAccelGroup) shortcuts = gtk_accel_group_new();
  gtk_window_add_accel_group(GTK_WINDOW(self->dialog), shortcuts);
  self->history = fb_undo_buttons_new(self->model, shortcuts);
  GtkBox *bar = GTK_BOX(gtk_widget_get_parent(buttons));
  GtkWidget *help = g_object_new(GTK_TYPE_BUTTON, "margin-start", 6, "margin-end", 12, NULL);
  fb_button_dress(help, "help", _("Help"), _("Opens the manual in your browser (F1)."));
  gtk_widget_add_accelerator(help, "clicked", shortcuts, GDK_KEY_F1, 0, 0);
  fb_on(help, "clicked", show_help, self);
  gtk_box_pack_start(bar, help, FALSE, FALSE, 0);
  gtk_box_pack_start(bar, self->history, FALSE, FALSE, 0);
  gtk_box_pack_start(bar, self->progress, TRUE, TRUE, 0);
}

// Most of the screen, leaving room for the window's frame.
static void set_size(GtkWindow *window, int monitor_number) {
  GdkDisplay *display = gdk_display_get_default();
  GdkMonitor *monitor = gdk_display_get_monitor(display, monitor_number);
  GdkRectangle area;
  gdk_monitor_get_workarea(monitor ? monitor : gdk_display_get_monitor(display, 0), &area);
  gtk_window_set_default_size(window, MIN(area.width * 9 / 10, 1500),
                              MIN(area.height * 9 / 10, 900));
  gtk_window_set_position(window, GTK_WIN_POS_CENTER);
}

static const FbLayout *layout_of(const FbModel *model) {
  static const FbLayout *const layouts[] = {&fb_frost_layout, &fb_spread_layout};
  if (model->document->as_lens)
    return &fb_lens_layout;
  for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
    if (g_str_equal(layouts[i]->filter, model->order.settings.filter->name))
      return layouts[i];
  g_assert_not_reached();
}

// If that key's control is dimmed, the next box for a number takes its place, so that Enter is OK.
static void focus_first(GtkWidget *panel, const char *key) {
  g_autoptr(GPtrArray) tree = fb_widget_tree(panel);
  unsigned i = 0;
  g_ptr_array_find(tree, fb_widget_find(panel, key), &i);
  while (i < tree->len &&
         !(GTK_IS_ENTRY(tree->pdata[i]) && gtk_widget_is_sensitive(tree->pdata[i])))
    i++;
  if (i < tree->len)
    gtk_widget_grab_focus(tree->pdata[i]);
}

static void add_body(Dialog *self, const FbLayout *layout) {
  self->body = g_object_new(GTK_TYPE_BOX, "spacing", 12, "margin", 6, NULL);
  GtkWidget *panel = fb_panel_new(self->model, layout);
  gtk_container_add(GTK_CONTAINER(self->body),
                    fb_preview_new(self->model, layout, self->desktop, GTK_WINDOW(self->dialog)));
  gtk_container_add(GTK_CONTAINER(self->body), panel);
  GtkWidget *content = gtk_dialog_get_content_area(self->dialog);
  gtk_box_pack_start(GTK_BOX(content), self->body, TRUE, TRUE, 0);
  gtk_widget_show_all(content);
  focus_first(panel, layout->first_key);
}

GtkWidget *fb_dialog_new(FbModel *model, const FbDesktop *desktop) {
  const FbFilter *filter = model->order.settings.filter;
  const char *title = model->document->as_lens ? _("Depth of Field") : _(filter->title);
  const char *role = model->document->as_lens ? FB_LENS_NAME : filter->name;
  fb_style_install();
  GtkWidget *dialog = g_object_new(GTK_TYPE_DIALOG, "title", title, "role", role, "icon-name",
                                   "gimp", "border-width", 4, "use-header-bar", FALSE, NULL);
  Dialog *self = fb_widget_attach(dialog, sizeof *self);
  *self = (Dialog){GTK_DIALOG(dialog), model, desktop, .closing = g_cancellable_new()};
  fb_widget_add_class(dialog, "frostbloom");
  set_size(GTK_WINDOW(dialog), desktop->monitor_number);
  add_buttons(self);
  add_body(self, layout_of(model));
  fb_on(dialog, "response", respond, self);
  g_signal_connect(dialog, "delete-event", G_CALLBACK(gtk_true), NULL); // it has responded
  fb_on(dialog, "focus-in-event", come_back, self);
  fb_on(dialog, "map", fb_mnemonics_deal, dialog);
  fb_on(dialog, "destroy", clear, self);
  fb_model_watch(model, refresh, dialog);
  return dialog;
}
