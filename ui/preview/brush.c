// SPDX-License-Identifier: GPL-3.0-or-later
// The brush that corrects depth: a stroke, from the pointer's path to the key `depth-strokes`.
#include "ui/aiming.h"
#include "ui/preview/canvas.h"

void fb_brush_set_tool(FbCanvas *self, FbTool tool) {
  self->brush.tool = tool;
  g_array_set_size(self->brush.points, 0);
  if (self->grip == FB_GRIP_BRUSH)
    self->grip = FB_GRIP_NOTHING;
  fb_canvas_show_pointer(self);
}

void fb_brush_set_size(FbCanvas *self, double size) {
  self->brush.size = CLAMP(size, FB_BRUSH_SMALLEST, FB_BRUSH_LARGEST);
  fb_canvas_show_pointer(self);
}

static bool paints_subject(const FbCanvas *self) {
  return (self->brush.tool == FB_TOOL_SUBJECT) != ((self->modifiers & GDK_CONTROL_MASK) != 0);
}

// The layer's pixels to each of the widget's units.
static double pixels_per_unit(const FbCanvas *self) {
  return self->viewport.scale / self->viewport.zoom;
}

void fb_brush_begin(FbCanvas *self) {
  FbBrush *brush = &self->brush;
  brush->subject = paints_subject(self);
  brush->radius = brush->size / 2 * pixels_per_unit(self);
  g_array_set_size(brush->points, 0);
  fb_brush_extend(self);
}

// Further than its radius from the layer, the brush touches nothing.
void fb_brush_extend(FbCanvas *self) {
  const FbSize layer = self->viewport.layer;
  const double reach = 2 * self->brush.radius;
  FbSpot spot = fb_viewport_to_layer(&self->viewport, self->pointer);
  spot.x = CLAMP(spot.x, -reach, layer.width + reach);
  spot.y = CLAMP(spot.y, -reach, layer.height + reach);
  g_array_append_val(self->brush.points, spot);
}

// In percent of `length`, with as few decimals as keep it within `tolerance`.
static void append_position(GString *text, double position, int length, double tolerance) {
  const double steps = pow(10, MAX(0, ceil(log10(length / (200 * tolerance)))));
  const double percent = round(100 * position / length * steps) / steps + 0.0; // never −0
  g_autofree char *number = fb_format_number(CLAMP(percent, -100, 200));
  g_string_append_printf(text, ",%s", number);
}

// A stroke snaps to the picture's edges, so its path need not be exact, and the call stays short.
void fb_brush_finish(FbCanvas *self) {
  const FbBrush *brush = &self->brush;
  const FbSize layer = self->viewport.layer;
  const FbSpot *points = &g_array_index(brush->points, FbSpot, 0);
  const FbSpot middle = {layer.width / 2.0, layer.height / 2.0};
  bool touches = false;
  for (unsigned i = 0; i < brush->points->len; i++)
    touches |= fabs(points[i].x - middle.x) < middle.x + brush->radius &&
               fabs(points[i].y - middle.y) < middle.y + brush->radius;
  if (!touches)
    return;

  const double tolerance = fmax(brush->radius / 8, pixels_per_unit(self));
  g_autoptr(GArray) path = fb_polyline_simplify(points, (int)brush->points->len, tolerance);
  const double radius = fb_round_digits(100 * brush->radius / MAX(layer.width, layer.height), 2);
  g_autofree char *size = fb_format_number(fmin(radius, 100));
  FbOrder order = self->model->order;
  g_autoptr(GString) text = g_string_new(order.settings.depth.strokes);
  g_string_append_printf(text, "%s%s,%s", text->len ? ";" : "",
                         brush->subject ? "subject" : "background", size);
  for (unsigned i = 0; i < path->len; i++) {
    append_position(text, g_array_index(path, FbSpot, i).x, layer.width, tolerance / 2);
    append_position(text, g_array_index(path, FbSpot, i).y, layer.height, tolerance / 2);
  }
  fb_settings_set(&order.settings, "depth-strokes", text->str, NULL);

  // The focus or the center is on a surface, and would go with it if the stroke moved that.
  FbHandle aim;
  const int handle = self->overlay->follows_clicks(self->model);
  if (fb_model_depth_info(self->model) && self->overlay->place(self->model, handle, &aim) &&
      fb_polyline_distance(points, (int)brush->points->len, aim.spot) < 2 * brush->radius) {
    const FbClick pixel = fb_overlay_pixel(self->model, aim.spot);
    fb_aiming_hold_distance(&order, fb_depth_at(self->model->frame->depth, pixel.x, pixel.y));
  }
  fb_model_set_order(self->model, &order);
}

// The stroke stays in sight until the picture shows what it did.
static void draw_stroke(const FbCanvas *self, cairo_t *cr) {
  const FbBrush *brush = &self->brush;
  for (unsigned i = 0; i < brush->points->len; i++) {
    const FbSpot spot =
        fb_viewport_to_widget(&self->viewport, g_array_index(brush->points, FbSpot, i));
    if (i == 0)
      cairo_move_to(cr, spot.x, spot.y);
    cairo_line_to(cr, spot.x, spot.y);
  }
  cairo_save(cr);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width(cr, 2 * brush->radius / pixels_per_unit(self));
  if (brush->subject)
    cairo_set_source_rgba(cr, 1, 0.8, 0.15, 0.5);
  else
    cairo_set_source_rgba(cr, 0.15, 0.4, 1, 0.5);
  cairo_stroke(cr);
  cairo_restore(cr);
}

void fb_brush_draw(const FbCanvas *self, cairo_t *cr) {
  draw_stroke(self, cr);
  if (!self->hovering || fb_canvas_pointed(self) != FB_GRIP_BRUSH)
    return;
  const FbSpot spot = self->pointer;
  const double radius = self->brush.size / 2;
  const bool subject = self->grip == FB_GRIP_BRUSH ? self->brush.subject : paints_subject(self);
  cairo_arc(cr, spot.x, spot.y, radius, 0, 2 * G_PI);
  // The sign goes beside a circle that is too small for it.
  const double beside = radius < 9 ? radius + 5 : 0;
  const FbSpot sign = {floor(spot.x + beside) + 0.5, floor(spot.y - beside) + 0.5};
  cairo_move_to(cr, sign.x - 3.5, sign.y);
  cairo_line_to(cr, sign.x + 3.5, sign.y);
  if (subject) {
    cairo_move_to(cr, sign.x, sign.y - 3.5);
    cairo_line_to(cr, sign.x, sign.y + 3.5);
  }
  fb_stroke_guide(cr, 1, 1);
}
