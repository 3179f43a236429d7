// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/number.h"

#include "ui/aiming.h"
#include "ui/controls/taper.h"

typedef struct {
  FbModel *model;
  const FbKey *key;
  GtkWidget *slider, *entry, *unit;
  bool refreshing, typing, refused;
  double typed;   // the value that the typing has left
  double stretch; // of the slider's usual range, to make room around a fitted value
  unsigned step;  // for undo: the one that this drag or this typing has made; 0 for none
} Number;

static bool is_automatic(const FbKey *key) {
  return g_str_equal(key->fallback, "auto");
}

static FbTaper taper_of(const Number *self) {
  FbTaper taper = fb_taper_of(self->model, self->key);
  taper.max *= self->stretch;
  return taper;
}

// The range changes only with a fit, and so never under the hand.
static void make_room_for_fit(Number *self, double value) {
  if (!fb_aiming_has_fitted(&self->model->order, self->key) || !isinf(self->key->range.max))
    return;
  self->stretch = fmax(1, ceil(2 * value / fb_taper_of(self->model, self->key).max));
}

static void show_text(const Number *self, double value) {
  // In the user's own notation, which may have a decimal comma.
  const bool derived = self->key->kind == FB_KEY_LENGTH &&
                       !fb_settings_given(&self->model->order.settings, self->key->name);
  g_autofree char *text =
      isnan(value) ? g_strdup("")
                   : g_strdup_printf("%.10g", derived ? fb_round_digits(value, 4) : value);
  if (g_str_equal(text, gtk_entry_get_text(GTK_ENTRY(self->entry))))
    return;
  // A fit may arrive at any time, and what is typed next must still replace the number.
  const bool selected = gtk_editable_get_selection_bounds(GTK_EDITABLE(self->entry), NULL, NULL);
  gtk_entry_set_text(GTK_ENTRY(self->entry), text);
  if (selected)
    gtk_editable_select_region(GTK_EDITABLE(self->entry), 0, -1);
}

static bool works(const Number *self, double value) {
  const FbOrder *order = &self->model->order;
  FbSettings trial = order->settings;
  g_autofree char *text = fb_format_number(value);
  return fb_settings_set(&trial, self->key->name, text, NULL) &&
         fb_settings_check(&trial, fb_model_size(self->model), fb_order_has_depth(order), NULL);
}

// A short gap in the whole numbers that work, such as an aperture of two blades, is passed over.
static double past_gap(const Number *self, double value, bool upward) {
  for (int i = 0; self->key->kind == FB_KEY_WHOLE && i < 3; i++)
    if (works(self, upward ? value + i : value - i))
      return upward ? value + i : value - i;
  return value;
}

static void refresh(GtkWidget *box) {
  Number *self = fb_widget_state(box);
  const double value = fb_model_number(self->model, self->key);
  make_room_for_fit(self, value);
  const FbTaper taper = taper_of(self);
  GtkRange *slider = GTK_RANGE(self->slider);
  self->refreshing = true;
  self->typing &= value == self->typed || isnan(value);
  if (self->model->restoring || (self->refused && !self->model->refusal))
    self->typing = self->refused = false;
  // The knob stays under the hand while the value that it rounds to is the same.
  const double under_knob = fb_taper_value(taper, gtk_range_get_value(slider));
  if (under_knob != value && past_gap(self, under_knob, true) != value)
    gtk_range_set_value(slider, isnan(value) ? 0 : fb_taper_position(taper, value));
  if (!self->typing && !self->refused)
    show_text(self, value);
  fb_widget_set_class(self->entry, GTK_STYLE_CLASS_ERROR, self->refused);
  if (self->key->kind == FB_KEY_LENGTH)
    fb_label_update(self->unit, fb_units_symbol(self->model->order.settings.units));
  self->refreshing = false;
}

static void set_text(Number *self, const char *text) {
  fb_model_resume_step(self->model, self->step);
  fb_model_set(self->model, self->key->name, text);
  self->step = fb_model_end_step(self->model);
}

static void set_value(Number *self, double value) {
  g_autofree char *text = fb_format_number(value);
  set_text(self, text);
}

static gboolean end_step(Number *self) {
  self->step = 0;
  return GDK_EVENT_PROPAGATE;
}

static void slide(Number *self) {
  if (self->refreshing)
    return;
  const double position = gtk_range_get_value(GTK_RANGE(self->slider));
  const double value = past_gap(self, fb_taper_value(taper_of(self), position), true);
  self->typing = false;
  if (value != fb_model_number(self->model, self->key))
    set_value(self, value);
}

// g_strtod() takes the locale's decimal mark as well as a point. Full-width digits become plain.
static char *in_script_notation(const char *typed) {
  g_autofree char *text = g_strstrip(g_utf8_normalize(typed, -1, G_NORMALIZE_ALL));
  char *end = NULL;
  const double value = g_strtod(text, &end);
  return end != text && !*end ? fb_format_number(value) : g_steal_pointer(&text);
}

// The start of a number, such as "" or "0." on the way to 0.5, is no mistake yet.
static bool is_unfinished(const char *typed) {
  return g_regex_match_simple("^\\s*-?[01]?[.,]?0*$", typed, 0, 0);
}

static bool take_text(Number *self, bool finished) {
  const char *typed = gtk_entry_get_text(GTK_ENTRY(self->entry));
  g_autofree char *text = in_script_notation(!*typed && is_automatic(self->key) ? "auto" : typed);
  FbSettings trial = self->model->order.settings;
  const bool allowed = fb_key_parse(self->key, &trial, text, trial.units, NULL);
  self->typing = !finished;
  self->typed = fb_key_number(self->key, &trial, self->model->ruler);
  self->refused = !allowed && (finished || !is_unfinished(typed));
  if (allowed || self->refused)
    set_text(self, text);
  return allowed;
}

static int text_width(GtkWidget *widget, const char *text) {
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
  int width = 0;
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

// The entry takes room from the slider for a long number, so that all of it shows. The text is
// measured, because in Chinese GTK's "width-chars" goes by another font than the one that digits
// get.
static void fit_entry(GtkWidget *entry) {
  GtkStyleContext *style = gtk_widget_get_style_context(entry);
  GtkBorder padding, border;
  gtk_style_context_get_padding(style, gtk_style_context_get_state(style), &padding);
  gtk_style_context_get_border(style, gtk_style_context_get_state(style), &border);
  const int least = text_width(entry, "000000"), most = text_width(entry, "-0.000000000e+000");
  const int wanted = text_width(entry, gtk_entry_get_text(GTK_ENTRY(entry)));
  const int frame = padding.left + padding.right + border.left + border.right;
  gtk_widget_set_size_request(entry, CLAMP(wanted, least, most) + frame + 1,
                              -1); // 1 for the cursor
}

static void type(Number *self) {
  fit_entry(self->entry);
  if (!self->refreshing)
    take_text(self, false);
}

static void activate(Number *self) {
  if ((self->typing || self->refused) && !take_text(self, true))
    g_signal_stop_emission_by_name(self->entry, "activate");
}

static gboolean leave(Number *self) {
  if (self->typing || self->refused) {
    self->typing = self->refused = false;
    fb_model_refuse(self->model, NULL);
  }
  return end_step(self);
}

// By 1, or by less where that would be a leap.
static void step(Number *self, int steps) {
  const FbKey *key = self->key;
  const double value = fb_model_number(self->model, key);
  if (isnan(value))
    return;
  const double span = fb_taper_of(self->model, key).max;
  const double size = key->kind == FB_KEY_WHOLE || span > 20 ? 1 : pow(10, floor(log10(span)) - 2);
  const double next = CLAMP(value + steps * size, key->range.min, key->range.max);
  self->typing = false;
  if (next > key->range.min || !key->range.above_min)
    set_value(self, past_gap(self, fb_round_digits(next, 10), steps > 0));
}

static gboolean press_key(Number *self, const GdkEventKey *event) {
  const unsigned key = event->keyval;
  const int steps = (key == GDK_KEY_Up) - (key == GDK_KEY_Down) +
                    10 * ((key == GDK_KEY_Page_Up) - (key == GDK_KEY_Page_Down));
  if (steps)
    step(self, steps);
  return steps != 0;
}

static GtkWidget *entry_new(Number *self) {
  GtkWidget *entry =
      g_object_new(GTK_TYPE_ENTRY, "name", self->key->name, "width-chars", 0, "max-width-chars", 0,
                   "xalign", 1.0, "valign", GTK_ALIGN_CENTER, "activates-default", TRUE,
                   "input-purpose", GTK_INPUT_PURPOSE_NUMBER, NULL);
  if (is_automatic(self->key))
    gtk_entry_set_placeholder_text(GTK_ENTRY(entry), _("auto"));
  g_signal_connect_after(entry, "style-updated", G_CALLBACK(fit_entry), NULL);
  fb_on(entry, "changed", type, self);
  fb_on(entry, "activate", activate, self);
  fb_on(entry, "focus-out-event", leave, self);
  fb_on(entry, "key-press-event", press_key, self);
  return entry;
}

GtkWidget *fb_number_new(FbModel *model, const FbKey *key, GtkSizeGroup *units, GtkWidget **focus) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 3);
  Number *self = fb_widget_attach(box, sizeof *self);
  *self = (Number){model, key, fb_slider_new(0.01, 0.1), .stretch = 1};
  self->entry = *focus = entry_new(self);
  self->unit =
      g_object_new(GTK_TYPE_LABEL, "label", key->unit, "width-chars", 2, "xalign", 0.0, NULL);
  gtk_size_group_add_widget(units, self->unit);
  g_autofree char *name = g_strconcat(key->name, "-slider", NULL);
  gtk_widget_set_name(self->slider, name);
  fb_widget_describe(self->slider, _(key->label), _(key->help));
  fb_on(self->slider, "value-changed", slide, self);
  fb_on(self->slider, "button-press-event", end_step, self);
  fb_on(self->slider, "focus-out-event", end_step, self);
  gtk_container_add(GTK_CONTAINER(box), self->slider);
  gtk_container_add(GTK_CONTAINER(box), self->entry);
  gtk_container_add(GTK_CONTAINER(box), self->unit);
  fb_model_watch(model, refresh, box);
  return box;
}
