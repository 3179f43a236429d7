// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/canvas.h"

// Makes cairo's units the pixels of the layer, as drawn at `size`.
static void enter_view(const FbCanvas *self, cairo_t *cr, FbSize size) {
  const FbSize layer = self->viewport.layer;
  const FbSpot start = fb_viewport_to_widget(&self->viewport, (FbSpot){0, 0});
  const FbSpot end = fb_viewport_to_widget(&self->viewport, (FbSpot){layer.width, layer.height});
  cairo_translate(cr, start.x, start.y);
  cairo_scale(cr, (end.x - start.x) / size.width, (end.y - start.y) / size.height);
}

// Takes over `cr` and its surface, and makes a pattern that is tiled with what they hold.
static cairo_pattern_t *repeated(cairo_t *cr) {
  cairo_pattern_t *pattern = cairo_pattern_create_for_surface(cairo_get_target(cr));
  cairo_surface_destroy(cairo_get_target(cr));
  cairo_destroy(cr);
  cairo_pattern_set_extend(pattern, CAIRO_EXTEND_REPEAT);
  return pattern;
}

static cairo_pattern_t *checks_new(const FbDesktop *desktop) {
  static const uint8_t usual_greys[] = {153, 102};
  const uint8_t *greys = desktop->check_size ? desktop->check_greys : usual_greys;
  const int size = desktop->check_size ? desktop->check_size : 8;
  cairo_surface_t *tile = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 2 * size, 2 * size);
  cairo_t *cr = cairo_create(tile);
  for (int row = 0; row < 2; row++)
    for (int column = 0; column < 2; column++) {
      const double grey = greys[row ^ column] / 255.0;
      cairo_set_source_rgb(cr, grey, grey, grey);
      cairo_rectangle(cr, column * size, row * size, size, size);
      cairo_fill(cr);
    }
  return repeated(cr);
}

// A frame for another zoom or position is stretched into place until the right one comes.
static void draw_patch(const FbCanvas *self, cairo_t *cr, FbPatch patch, cairo_filter_t filter) {
  const bool see_through = cairo_surface_get_content(patch.surface) != CAIRO_CONTENT_COLOR;
  const FbRect area = patch.area;
  cairo_save(cr);
  if (see_through) {
    cairo_pattern_t *checks = checks_new(self->desktop);
    cairo_set_source(cr, checks);
    cairo_pattern_destroy(checks);
  }
  enter_view(self, cr, patch.size);
  cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
  cairo_rectangle(cr, area.x, area.y, area.width, area.height);
  if (see_through)
    cairo_fill_preserve(cr);
  cairo_set_source_surface(cr, patch.surface, area.x, area.y);
  cairo_pattern_set_filter(cairo_get_source(cr), filter);
  cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
  cairo_fill(cr);
  cairo_restore(cr);
}

// Slanting stripes, which no picture could be taken to have of its own.
static cairo_pattern_t *stripes_new(void) {
  enum { PERIOD = 8 };
  cairo_surface_t *tile = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, PERIOD, PERIOD);
  cairo_t *cr = cairo_create(tile);
  cairo_set_source_rgba(cr, 0, 0.55, 0.3, 0.15);
  cairo_paint(cr);
  for (int end = 0; end <= 2 * PERIOD; end += PERIOD) {
    cairo_move_to(cr, -PERIOD, end + PERIOD);
    cairo_line_to(cr, end + PERIOD, -PERIOD);
  }
  cairo_set_source_rgba(cr, 0.3, 1, 0.55, 0.5);
  cairo_set_line_width(cr, 1.2);
  cairo_stroke(cr);
  return repeated(cr);
}

static void draw_focus(const FbCanvas *self, cairo_t *cr, FbPatch mask) {
  cairo_pattern_t *stripes = stripes_new();
  cairo_save(cr);
  cairo_set_source(cr, stripes);
  enter_view(self, cr, mask.size);
  cairo_mask_surface(cr, mask.surface, mask.area.x, mask.area.y);
  cairo_restore(cr);
  cairo_pattern_destroy(stripes);
}

// Square pixels look even only if they are large, or a whole number of the screen's across.
static cairo_filter_t filter_for_zoom(double zoom) {
  return zoom > 1 && zoom < 4 && zoom != floor(zoom) ? CAIRO_FILTER_BILINEAR : CAIRO_FILTER_NEAREST;
}

static void draw_picture(const FbCanvas *self, cairo_t *cr, const FbFrame *frame) {
  const cairo_filter_t exact = filter_for_zoom(self->viewport.zoom);
  if (self->backdrop.surface && !fb_rect_equal(frame->request.area, self->model->view_area))
    draw_patch(self, cr, self->backdrop, CAIRO_FILTER_NEAREST);
  draw_patch(self, cr, frame->shown, fb_frame_is_draft(frame) ? CAIRO_FILTER_BILINEAR : exact);
  if (frame->focus.surface)
    draw_focus(self, cr, frame->focus);
  if (!frame->original.surface)
    return;
  cairo_save(cr);
  cairo_rectangle(cr, 0, 0, fb_canvas_divider_x(self), self->viewport.screen.height);
  cairo_clip(cr);
  draw_patch(self, cr, frame->original, exact);
  cairo_restore(cr);
}

void fb_stroke_guide(cairo_t *cr, double width, double opacity) {
  cairo_set_source_rgba(cr, 0, 0, 0, 0.45 * opacity);
  cairo_set_line_width(cr, width + 2);
  cairo_stroke_preserve(cr);
  cairo_set_source_rgba(cr, 1, 1, 1, 0.95 * opacity);
  cairo_set_line_width(cr, width);
  cairo_stroke(cr);
}

// `align` is 0 for a tag that starts at x, 1 for one that ends there.
static void draw_tag(const FbCanvas *self, cairo_t *cr, const char *text, double x, double align) {
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(self->widget, text);
  int width = 0, height = 0;
  pango_layout_get_pixel_size(layout, &width, &height);
  const double left = round(x - align * (width + 12)), top = 8;
  cairo_rectangle(cr, left, top, width + 12, height + 4);
  cairo_set_source_rgba(cr, 0, 0, 0, 0.6);
  cairo_fill(cr);
  cairo_move_to(cr, left + 6, top + 2);
  cairo_set_source_rgb(cr, 1, 1, 1);
  pango_cairo_show_layout(cr, layout);
  cairo_new_path(cr);
}

static void draw_divider(const FbCanvas *self, cairo_t *cr) {
  const double x = fb_canvas_divider_x(self),
               height = gtk_widget_get_allocated_height(self->widget);
  cairo_move_to(cr, x + 0.5, 0);
  cairo_line_to(cr, x + 0.5, height);
  fb_stroke_guide(cr, 1, 1);
  draw_tag(self, cr, _("Before"), x - 6, 1);
  draw_tag(self, cr, _("After"), x + 7, 0);
}

static void draw_guides(const FbCanvas *self, cairo_t *cr, FbGuide style) {
  static const double dashes[] = {6, 5};
  cairo_save(cr);
  enter_view(self, cr, self->viewport.layer);
  self->overlay->trace(self->model, style, cr);
  cairo_restore(cr);
  cairo_save(cr);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
  cairo_set_dash(cr, dashes, style == FB_GUIDE_DASHED ? 2 : 0, 0);
  fb_stroke_guide(cr, style == FB_GUIDE_FAINT ? 1 : 1.4, style == FB_GUIDE_FAINT ? 0.4 : 1);
  cairo_restore(cr);
}

// The guides stay out of the way while the user is at the controls.
static void draw_overlay(const FbCanvas *self, cairo_t *cr) {
  const FbAiming *aiming = &self->model->order.aiming;
  if (self->brush.tool != FB_TOOL_NONE) {
    fb_brush_draw(self, cr);
  } else if (fb_canvas_awaits_fit(self)) {
    const FbSpot click = {aiming->click.x + 0.5, aiming->click.y + 0.5};
    if (aiming->clicked)
      fb_draw_mark(cr, FB_MARK_DOT, fb_viewport_to_widget(&self->viewport, click), 1);
  } else {
    for (int style = FB_GUIDE_STYLES; style-- > 0 && (self->hovering || self->grip >= 0);)
      draw_guides(self, cr, (FbGuide)style);
    fb_canvas_draw_handles(self, cr);
  }
}

// With G_MESSAGES_DEBUG=Frostbloom. The benchmark and the tests inside GIMP read these lines.
static void log_delay(FbCanvas *self, const FbFrame *frame) {
  const int64_t now = g_get_monotonic_time();
  const int coarseness = frame->awaits_depth ? 0 : frame->coarseness;
  const char *kind = frame->awaits_depth ? "placeholder" : coarseness > 1 ? "draft" : "frame";
  if (frame->request.serial != self->drawn_serial || coarseness != self->drawn_coarseness)
    g_debug("Drew a %s at %" G_GINT64_FORMAT " us, %d us after it was asked for", kind, now,
            (int)(now - frame->request.time));
  self->drawn_serial = frame->request.serial;
  self->drawn_coarseness = coarseness;
}

gboolean fb_canvas_draw(FbCanvas *self, cairo_t *cr) {
  GtkStyleContext *style = gtk_widget_get_style_context(self->widget);
  const int width = gtk_widget_get_allocated_width(self->widget);
  const int height = gtk_widget_get_allocated_height(self->widget);
  const FbModel *model = self->model;
  gtk_render_background(style, cr, 0, 0, width, height);
  if (!model->frame)
    draw_tag(self, cr, _("Loading…"), width / 2.0, 0.5);
  if (!model->frame || !model->frame->shown.surface)
    return GDK_EVENT_STOP;
  draw_picture(self, cr, model->frame);
  if (model->peeking)
    draw_tag(self, cr, _("Before"), width / 2.0, 0.5);
  if (model->split && !model->peeking)
    draw_divider(self, cr);
  if (!model->peeking)
    draw_overlay(self, cr);
  if (gtk_widget_has_visible_focus(self->widget))
    gtk_render_focus(style, cr, 0, 0, width, height);
  log_delay(self, model->frame);
  return GDK_EVENT_STOP;
}
