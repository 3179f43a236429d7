// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/preview.h"

#include "ui/preview/brush-bar.h"
#include "ui/preview/messages.h"
#include "ui/preview/waiting.h"
#include "ui/render/focus.h"

enum { VIEWS = FB_SHOW_MASK + 1 };

typedef struct {
  FbModel *model;
  FbCanvas *canvas;
  GtkWidget *views[VIEWS];
  bool has_mask;
  GtkWidget *focus, *brush_bar, *zoom, *readout, *spinner;
  unsigned spinner_delay;
} Preview;

static const char *hint_of(const FbCanvas *canvas) {
  if (canvas->brush.tool == FB_TOOL_SUBJECT)
    return _("Paint over what belongs to the subject. [ and ] size the brush, Ctrl paints "
             "background, and Escape puts it down.");
  if (canvas->brush.tool == FB_TOOL_BACKGROUND)
    return _("Paint over what belongs to the background. [ and ] size the brush, Ctrl paints "
             "subject, and Escape puts it down.");
  const char *hint = canvas->overlay->hint(canvas->model);
  return hint ? hint : _("Scroll to zoom, drag to pan. Hold B to see the original.");
}

static char *readout_of(const FbCanvas *canvas) {
  const FbSpot spot = fb_viewport_to_layer(&canvas->viewport, canvas->pointer);
  const FbRect pixel = {(int)floor(spot.x), (int)floor(spot.y), 1, 1};
  if (!canvas->hovering || canvas->brush.tool != FB_TOOL_NONE ||
      !fb_rect_contains(fb_rect_of_size(canvas->viewport.layer), pixel))
    return g_strdup(hint_of(canvas));
  FbHandle placed;
  if (canvas->grip == FB_GRIP_NOTHING &&
      fb_canvas_handle(canvas, fb_canvas_pointed(canvas), &placed))
    return g_strdup(placed.help);
  g_autofree char *more = canvas->overlay->readout(canvas->model, pixel.x, pixel.y);
  g_autofree char *position = g_strdup_printf(_("Pixel %d, %d"), pixel.x, pixel.y);
  return g_strjoin(FB_READOUT_GAP, position, more, NULL);
}

static void show_position(GtkWidget *box) {
  const Preview *self = fb_widget_state(box);
  const double percent = 100 * self->canvas->viewport.zoom;
  g_autofree char *zoom = g_strdup_printf("%.*f%%", percent < 10, percent);
  g_autofree char *readout = readout_of(self->canvas);
  fb_label_update(self->zoom, zoom);
  fb_label_update(self->readout, readout);
  fb_brush_bar_refresh(self->brush_bar);
}

static gboolean start_spinner(void *data) {
  Preview *self = data;
  self->spinner_delay = 0;
  gtk_spinner_start(GTK_SPINNER(self->spinner));
  return G_SOURCE_REMOVE;
}

static void stop_spinner_delay(Preview *self) {
  g_clear_handle_id(&self->spinner_delay, g_source_remove);
}

static void refresh(GtkWidget *box) {
  Preview *self = fb_widget_state(box);
  stop_spinner_delay(self);
  if (fb_model_is_settled(self->model) || fb_model_awaits_depth(self->model))
    gtk_spinner_stop(GTK_SPINNER(self->spinner));
  else
    self->spinner_delay = g_timeout_add(250, start_spinner, self);
  const bool has_depth = fb_order_has_distances(&self->model->order);
  gtk_widget_set_visible(gtk_widget_get_parent(self->views[0]), has_depth || self->has_mask);
  gtk_widget_set_sensitive(self->views[FB_SHOW_DEPTH], has_depth);
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->views[self->model->show]), TRUE);
  gtk_widget_set_visible(self->focus,
                         has_depth && fb_settings_have_focus(&self->model->order.settings));
}

static void choose_view(Preview *self, GtkWidget *button) {
  for (FbShow show = FB_SHOW_RESULT; show <= FB_SHOW_MASK; show++)
    if (button == self->views[show] && gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button)))
      fb_model_set_show(self->model, show);
}

static GtkWidget *linked_box_new(void) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  fb_widget_add_class(box, "linked");
  return box;
}

static GtkWidget *views_new(Preview *self) {
  static const char *const texts[VIEWS][3] = {
      {"view-result", N_("Result"), N_("Shows the filtered picture.")},
      {"view-depth", N_("Depth"), N_("Shows the depth as it was understood. White is near.")},
      {"view-mask", N_("Mask"), N_("Shows, in white, where the color is kept.")},
  };
  GtkWidget *box = linked_box_new();
  for (int i = 0; i < (self->has_mask ? VIEWS : FB_SHOW_MASK); i++) {
    self->views[i] =
        g_object_new(GTK_TYPE_RADIO_BUTTON, "draw-indicator", FALSE, "group", self->views[0], NULL);
    fb_button_dress(self->views[i], texts[i][0], _(texts[i][1]), _(texts[i][2]));
    fb_on(self->views[i], "toggled", choose_view, self);
    gtk_container_add(GTK_CONTAINER(box), self->views[i]);
  }
  fb_widget_show_on_demand(box);
  return box;
}

static void toggle_split(FbModel *model, GtkToggleButton *button) {
  fb_model_set_split(model, gtk_toggle_button_get_active(button));
}

static GtkWidget *split_button_new(FbModel *model) {
  GtkWidget *button = gtk_toggle_button_new();
  fb_button_dress(button, "split", _("Split"),
                  _("Shows before and after, side by side. Or hold B to see the original."));
  fb_on(button, "toggled", toggle_split, model);
  return button;
}

static void toggle_focus(FbModel *model, GtkToggleButton *button) {
  fb_model_set_show_focus(model, gtk_toggle_button_get_active(button));
}

static GtkWidget *focus_button_new(FbModel *model) {
  GtkWidget *button = gtk_toggle_button_new();
  fb_button_dress(button, "show-focus", _("In focus"),
                  _("Marks what stays sharp with green stripes, in the preview only."));
  fb_on(button, "toggled", toggle_focus, model);
  fb_widget_show_on_demand(button);
  return button;
}

static void add_zoom_button(GtkWidget *box, GtkWidget *button, FbCanvas *canvas,
                            void (*zoom)(FbCanvas *canvas)) {
  fb_on(button, "clicked", zoom, canvas);
  gtk_container_add(GTK_CONTAINER(box), button);
}

static GtkWidget *zoom_buttons_new(FbCanvas *canvas) {
  GtkWidget *box = linked_box_new();
  GtkWidget *fit = gtk_button_new(), *actual = gtk_button_new_with_mnemonic("_100%");
  fb_button_dress(fit, "zoom-fit", _("Fit"), _("Shows the whole layer (Ctrl+0)."));
  fb_widget_describe(actual, "100%", _("Shows the result pixel for pixel (Ctrl+1)."));
  gtk_widget_set_name(actual, "zoom-actual");
  gtk_widget_set_focus_on_click(actual, FALSE);
  add_zoom_button(box, fb_icon_button(GTK_TYPE_BUTTON, "zoom-out-symbolic", _("Zoom out")), canvas,
                  fb_canvas_zoom_out);
  add_zoom_button(box, fit, canvas, fb_canvas_zoom_fit);
  add_zoom_button(box, actual, canvas, fb_canvas_zoom_actual);
  add_zoom_button(box, fb_icon_button(GTK_TYPE_BUTTON, "zoom-in-symbolic", _("Zoom in")), canvas,
                  fb_canvas_zoom_in);
  return box;
}

static GtkWidget *tools_new(Preview *self) {
  GtkBox *bar = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
  gtk_box_pack_start(bar, views_new(self), FALSE, FALSE, 0);
  gtk_box_pack_start(bar, split_button_new(self->model), FALSE, FALSE, 0);
  gtk_box_pack_start(bar, self->focus, FALSE, FALSE, 0);
  if (self->model->document->as_lens)
    gtk_box_reorder_child(bar, self->focus, 0);
  gtk_box_pack_start(bar, self->brush_bar, FALSE, FALSE, 0);
  gtk_box_pack_end(bar, zoom_buttons_new(self->canvas), FALSE, FALSE, 0);
  gtk_box_pack_end(bar, self->zoom, FALSE, FALSE, 0);
  gtk_box_pack_end(bar, self->spinner, FALSE, FALSE, 0);
  return GTK_WIDGET(bar);
}

// The release of a key that is held would go to another window.
static gboolean let_go_of_keys(FbCanvas *canvas) {
  canvas->space_held = false;
  canvas->modifiers = 0;
  fb_model_set_peeking(canvas->model, false);
  return GDK_EVENT_PROPAGATE;
}

GtkWidget *fb_preview_new(FbModel *model, const FbLayout *layout, const FbDesktop *desktop,
                          GtkWindow *window) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6), *stage = gtk_overlay_new();
  Preview *self = fb_widget_attach(box, sizeof *self);
  *self = (Preview){model, fb_canvas_new(model, layout->overlay, desktop),
                    .has_mask = layout->has_mask, .spinner = gtk_spinner_new()};
  self->zoom = g_object_new(GTK_TYPE_LABEL, "name", "zoom", "width-chars", 5, "xalign", 1.0, NULL);
  self->readout = g_object_new(GTK_TYPE_LABEL, "name", "readout", "xalign", 0.0, "ellipsize",
                               PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
  fb_widget_add_class(self->readout, "note");
  self->focus = focus_button_new(model);
  self->brush_bar = fb_brush_bar_new(self->canvas);
  self->canvas->moved = show_position;
  self->canvas->listener = box;

  gtk_container_add(GTK_CONTAINER(stage), self->canvas->widget);
  GtkWidget *waiting = fb_waiting_new(model);
  gtk_overlay_add_overlay(GTK_OVERLAY(stage), waiting);
  gtk_overlay_set_overlay_pass_through(GTK_OVERLAY(stage), waiting, TRUE);
  gtk_overlay_add_overlay(GTK_OVERLAY(stage), fb_messages_new(model));
  gtk_container_add(GTK_CONTAINER(box), tools_new(self));
  gtk_container_add(GTK_CONTAINER(box), stage);
  gtk_container_add(GTK_CONTAINER(box), self->readout);
  fb_on(window, "key-press-event", fb_canvas_key, self->canvas);
  fb_on(window, "key-release-event", fb_canvas_key, self->canvas);
  fb_on(window, "focus-out-event", let_go_of_keys, self->canvas);
  fb_on(box, "destroy", stop_spinner_delay, self);
  fb_model_watch(model, refresh, box);
  return box;
}
