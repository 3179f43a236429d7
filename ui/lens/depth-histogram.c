// SPDX-License-Identifier: GPL-3.0-or-later
// The depth histogram. Its axis is 1/z, with the nearest surface on the left, since the blur grows
// evenly with that. Positions on the axis run from 0 to 1.
#include "ui/lens/lens.h"

enum { BINS = 64, SAMPLES_ACROSS = 192 };
enum { HEIGHT = 60, MARGIN = 5, GRIP_REACH = 7 }; // in pixels of the screen

typedef enum { GRIP_NONE, GRIP_NEAR_END, GRIP_FAR_END, GRIP_WHOLE } HistogramGrip;

// On the axis. Either end may lie past it.
typedef struct {
  double near, far;
} SharpRange;

typedef struct {
  FbModel *model;
  GtkWidget *chart;

  FbOrder counted;          // whose depth the bins are of
  double nearest, farthest; // 1/z at the ends of the axis; both 0 until there is depth
  double bins[BINS];        // evenly along the axis, with one at each end

  HistogramGrip grip;
  SharpRange gripped; // as it was at the press
  double pressed_at;
} DepthHistogram;

// ---- The axis

static const FbDepth *histogram_depth(const DepthHistogram *self) {
  return self->model->frame ? self->model->frame->depth : NULL;
}

// A single flat surface has no axis.
static bool has_axis(const DepthHistogram *self) {
  return histogram_depth(self) && self->nearest > 1.001 * self->farthest;
}

static double position_of(const DepthHistogram *self, double inverse_z) {
  return (self->nearest - inverse_z) / (self->nearest - self->farthest);
}

static double axis_length(const DepthHistogram *self) {
  return MAX(gtk_widget_get_allocated_width(self->chart) - 2 * MARGIN, 1);
}

static void count_depths(FbScratch *scratch, void *data) {
  DepthHistogram *self = data;
  const FbSize layer = fb_order_size(self->model->document, &self->counted);
  const int step = (MAX(layer.width, layer.height) - 1) / SAMPLES_ACROSS + 1;
  const FbSize size = {MAX(layer.width / step, 1), MAX(layer.height / step, 1)};
  const FbTile z = fb_tile_new(scratch, fb_rect_of_size(size), 1);
  fb_depth_read(histogram_depth(self), scratch, (FbView){layer, size}, z.rect, z.pixels, z.stride);
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++) {
      // Sharing a sample between two bins keeps a map's levels from showing as a comb.
      const double position = position_of(self, 1 / *fb_tile_at(&z, x, y));
      const double at = (BINS - 1) * CLAMP(position, 0, 1);
      const int bin = MIN((int)at, BINS - 2);
      self->bins[bin] += bin + 1 - at;
      self->bins[bin + 1] += at - bin;
    }
}

// ---- The sharp range

static SharpRange sharp_range(const DepthHistogram *self) {
  const FbModel *model = self->model;
  const FbLens lens =
      fb_frost_lens(&model->order.settings, histogram_depth(self), fb_model_size(model));
  return (SharpRange){position_of(self, lens.focus + lens.sharp),
                      position_of(self, lens.focus - lens.sharp)};
}

// The focus goes to the middle of the range. `focus-range` is a share of the way from there to the
// depth that is furthest out of focus, which the lens at that focus tells.
static void set_sharp_range(const DepthHistogram *self, SharpRange range) {
  const double span = self->nearest - self->farthest;
  const double focus = self->nearest - span * CLAMP((range.near + range.far) / 2, 0, 1);
  FbSettings settings = self->model->order.settings;
  // No finite z is as far as the sky, but this one is as good.
  fb_settings_set_number(&settings, "focus-z", fb_round_digits(1 / fmax(focus, span * 1e-4), 5),
                         FB_SCENE);
  const FbLens lens = fb_frost_lens(&settings, histogram_depth(self), fb_model_size(self->model));
  const double share = span * (range.far - range.near) / 2 / (lens.sharp + 1 / lens.gain);
  fb_settings_set_number(&settings, "focus-range", round(1000 * share) / 10, FB_PIXELS);
  fb_model_set_settings(self->model, &settings);
}

// Only the ends matter to the blur, so an end past the axis may as well be at its end.
static SharpRange moved_range(SharpRange range, HistogramGrip grip, double distance) {
  const double near = fmax(range.near, 0), far = fmin(range.far, 1);
  if (grip == GRIP_NEAR_END)
    return (SharpRange){fmin(fmax(near + distance, 0), far), far};
  if (grip == GRIP_FAR_END)
    return (SharpRange){near, fmax(fmin(far + distance, 1), near)};
  const double middle = (range.near + range.far) / 2, shift = CLAMP(distance, -middle, 1 - middle);
  return (SharpRange){range.near + shift, range.far + shift};
}

// ---- Drawing

static void set_faded_color(cairo_t *cr, const GdkRGBA *color, double opacity) {
  cairo_set_source_rgba(cr, color->red, color->green, color->blue, color->alpha * opacity);
}

// Heights go by the square root, or a backdrop would dwarf the subject.
static void trace_bins(const DepthHistogram *self, cairo_t *cr, double length, double height) {
  double fullest = 1;
  for (int i = 0; i < BINS; i++)
    fullest = MAX(fullest, self->bins[i]);
  cairo_move_to(cr, 0, height);
  for (int i = 0; i < BINS; i++)
    cairo_line_to(cr, length * i / (BINS - 1),
                  height - (height - 6) * sqrt(self->bins[i] / fullest));
  cairo_line_to(cr, length, height);
}

static gboolean draw_histogram(DepthHistogram *self, cairo_t *cr) {
  GtkStyleContext *style = gtk_widget_get_style_context(self->chart);
  const double length = axis_length(self), height = gtk_widget_get_allocated_height(self->chart);
  GdkRGBA ink, accent;
  gtk_style_context_get_color(style, gtk_style_context_get_state(style), &ink);
  if (!gtk_style_context_lookup_color(style, "theme_selected_bg_color", &accent))
    accent = ink;
  if (gtk_widget_has_visible_focus(self->chart))
    gtk_render_focus(style, cr, 0, 0, length + 2 * MARGIN, height);
  cairo_translate(cr, MARGIN, 0);
  set_faded_color(cr, &ink, 0.07);
  cairo_rectangle(cr, 0, 0, length, height);
  cairo_fill(cr);
  if (!has_axis(self))
    return TRUE;

  const SharpRange range = sharp_range(self);
  const double ends[] = {round(length * CLAMP(range.near, 0, 1)),
                         round(length * CLAMP(range.far, 0, 1))};
  trace_bins(self, cr, length, height);
  set_faded_color(cr, &ink, 0.35);
  cairo_fill(cr);

  cairo_save(cr);
  cairo_rectangle(cr, ends[0], 0, ends[1] - ends[0], height);
  cairo_clip(cr);
  set_faded_color(cr, &accent, 0.2);
  cairo_paint(cr);
  trace_bins(self, cr, length, height);
  set_faded_color(cr, &accent, 0.9);
  cairo_fill(cr);
  cairo_restore(cr);

  // A notch marks the focus, and each end has a handle.
  cairo_move_to(cr, length * CLAMP((range.near + range.far) / 2, 0, 1) - 4, 0);
  cairo_rel_line_to(cr, 8, 0);
  cairo_rel_line_to(cr, -4, 6);
  set_faded_color(cr, &ink, 0.9);
  cairo_fill(cr);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  for (int i = 0; i < 2; i++) {
    cairo_rectangle(cr, ends[i] - 1, 0, 2, height);
    cairo_fill(cr);
    cairo_set_line_width(cr, 6);
    cairo_move_to(cr, ends[i], height / 2 - 7);
    cairo_rel_line_to(cr, 0, 14);
    cairo_stroke(cr);
  }
  return TRUE;
}

// ---- The pointer and the keyboard

// The middle third of even a narrow range moves all of it.
static HistogramGrip grip_at(const DepthHistogram *self, SharpRange range, double position) {
  const double near = fmax(range.near, 0), far = fmin(range.far, 1);
  const double outside = GRIP_REACH / axis_length(self), inside = fmin(outside, (far - near) / 3);
  if (position < near - outside || position > far + outside)
    return GRIP_NONE;
  return position < near + inside  ? GRIP_NEAR_END
         : position > far - inside ? GRIP_FAR_END
                                   : GRIP_WHOLE;
}

static gboolean histogram_pressed(DepthHistogram *self, const GdkEventButton *event) {
  if (event->type != GDK_BUTTON_PRESS || event->button != GDK_BUTTON_PRIMARY || !has_axis(self))
    return FALSE;
  gtk_widget_grab_focus(self->chart);
  fb_model_begin_step(self->model);
  self->pressed_at = (event->x - MARGIN) / axis_length(self);
  self->gripped = sharp_range(self);
  self->grip = grip_at(self, self->gripped, self->pressed_at);
  // A press beside the range brings it there.
  if (self->grip == GRIP_NONE) {
    self->grip = GRIP_WHOLE;
    self->gripped = moved_range(self->gripped, GRIP_WHOLE,
                                self->pressed_at - (self->gripped.near + self->gripped.far) / 2);
    set_sharp_range(self, self->gripped);
  }
  return TRUE;
}

static gboolean histogram_pointer_moved(DepthHistogram *self, const GdkEventMotion *event) {
  if (!has_axis(self))
    return FALSE;
  const double position = (event->x - MARGIN) / axis_length(self);
  if (self->grip != GRIP_NONE) {
    set_sharp_range(self, moved_range(self->gripped, self->grip, position - self->pressed_at));
    return TRUE;
  }
  static const char *const cursors[] = {"default", "ew-resize", "ew-resize", "grab"};
  g_autoptr(GdkCursor) cursor = gdk_cursor_new_from_name(
      gtk_widget_get_display(self->chart), cursors[grip_at(self, sharp_range(self), position)]);
  gdk_window_set_cursor(gtk_widget_get_window(self->chart), cursor);
  return TRUE;
}

static gboolean histogram_released(DepthHistogram *self) {
  if (self->grip != GRIP_NONE)
    fb_model_end_step(self->model);
  self->grip = GRIP_NONE;
  return FALSE;
}

static gboolean histogram_key_pressed(DepthHistogram *self, const GdkEventKey *event) {
  const bool nearer = event->keyval == GDK_KEY_Left || event->keyval == GDK_KEY_KP_Left;
  const bool farther = event->keyval == GDK_KEY_Right || event->keyval == GDK_KEY_KP_Right;
  if ((!nearer && !farther) || !has_axis(self))
    return FALSE;
  const HistogramGrip grip = event->state & GDK_CONTROL_MASK ? GRIP_NEAR_END
                             : event->state & GDK_SHIFT_MASK ? GRIP_FAR_END
                                                             : GRIP_WHOLE;
  set_sharp_range(self, moved_range(sharp_range(self), grip, nearer ? -0.01 : 0.01));
  return TRUE;
}

// ---- The widget

static void histogram_follow_model(GtkWidget *box) {
  DepthHistogram *self = fb_widget_state(box);
  const FbModel *model = self->model;
  gtk_widget_set_visible(box, fb_order_has_distances(&model->order));
  gtk_widget_queue_draw(self->chart);
  const FbDepthInfo *info = fb_model_depth_info(model);
  if (!info)
    return;
  const FbOrder *order = &model->frame->request.order;
  if (self->nearest > 0 && fb_order_same_depth(order, &self->counted))
    return;
  self->counted = *order;
  self->nearest = 1 / info->nearest;
  self->farthest = info->has_sky ? 0 : 1 / info->farthest;
  memset(self->bins, 0, sizeof self->bins);
  if (has_axis(self))
    fb_with_scratch(count_depths, self, NULL);
}

GtkWidget *fb_depth_histogram_new(FbModel *model) {
  GtkWidget *box = g_object_new(GTK_TYPE_GRID, "margin-top", 4, "margin-bottom", 2, NULL);
  DepthHistogram *self = fb_widget_attach(box, sizeof *self);
  self->model = model;
  self->chart = g_object_new(GTK_TYPE_DRAWING_AREA, "name", "depth-histogram", "can-focus", TRUE,
                             "hexpand", TRUE, "height-request", HEIGHT, NULL);
  fb_widget_describe(self->chart, _("Depth histogram"),
                     _("How much of the picture lies at each depth. Drag the sharp range, or one "
                       "of its ends. The left and right arrow keys move it: with Ctrl its near "
                       "end, and with Shift its far end."));
  gtk_widget_add_events(self->chart, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                         GDK_POINTER_MOTION_MASK | GDK_KEY_PRESS_MASK);
  fb_on(self->chart, "draw", draw_histogram, self);
  fb_on(self->chart, "button-press-event", histogram_pressed, self);
  fb_on(self->chart, "motion-notify-event", histogram_pointer_moved, self);
  fb_on(self->chart, "button-release-event", histogram_released, self);
  fb_on(self->chart, "grab-broken-event", histogram_released, self);
  fb_on(self->chart, "key-press-event", histogram_key_pressed, self);
  gtk_grid_attach(GTK_GRID(box), self->chart, 0, 0, 2, 1);

  const char *const ends[] = {_("Near"), _("Far")};
  for (int i = 0; i < 2; i++) {
    GtkWidget *label = fb_note_new();
    fb_note_set(label, ends[i]);
    g_object_set(label, "xalign", (float)i, "margin-start", MARGIN, "margin-end", MARGIN, NULL);
    gtk_grid_attach(GTK_GRID(box), label, i, 1, 1, 1);
  }
  fb_widget_show_on_demand(box);
  fb_model_watch(model, histogram_follow_model, box);
  return box;
}
