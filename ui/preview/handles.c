// SPDX-License-Identifier: GPL-3.0-or-later
// The overlay's handles: where they are in the widget, and how they look.
#include "ui/preview/canvas.h"

// Between the middles of a handle and its owner. It is twice the pointer's reach.
static const double clearance = 20;

static bool has_owner(const FbHandle *handle) {
  return handle->mark >= FB_MARK_RADIUS;
}

bool fb_canvas_awaits_fit(const FbCanvas *self) {
  return self->model->order.aiming.due && !fb_model_depth_info(self->model);
}

// NOLINTNEXTLINE(misc-no-recursion): an owner comes before its handle
bool fb_canvas_handle(const FbCanvas *self, int handle, FbHandle *placed) {
  if (handle < 0 || self->brush.tool != FB_TOOL_NONE || fb_canvas_awaits_fit(self) ||
      !self->overlay->place(self->model, handle, placed))
    return false;
  placed->spot = fb_viewport_to_widget(&self->viewport, placed->spot);
  if (!has_owner(placed))
    return true;
  FbHandle owner;
  if ((placed->mark == FB_MARK_DELETE && placed->owner != self->chosen) ||
      !fb_canvas_handle(self, placed->owner, &owner))
    return false;
  const FbSpot away = placed->away;
  const double clear =
      (placed->spot.x - owner.spot.x) * away.x + (placed->spot.y - owner.spot.y) * away.y;
  placed->spot.x += fmax(clearance - clear, 0) * away.x;
  placed->spot.y += fmax(clearance - clear, 0) * away.y;
  return true;
}

// Light with a dark rim, or the reverse, so that it shows on any picture.
static void fill_knob(cairo_t *cr, bool dark) {
  cairo_set_source_rgba(cr, 0, 0, 0, 0.25);
  cairo_set_line_width(cr, 4);
  cairo_stroke_preserve(cr);
  const double face = dark ? 0.12 : 1, ink = dark ? 1 : 0.12;
  cairo_set_source_rgb(cr, face, face, face);
  cairo_fill_preserve(cr);
  cairo_set_source_rgb(cr, ink, ink, ink);
  cairo_set_line_width(cr, 1.2);
  cairo_stroke(cr);
}

// In the color of the knob's rim.
static void draw_sign(cairo_t *cr, double arm, bool crossed) {
  cairo_rectangle(cr, -arm, -1, 2 * arm, 2);
  if (crossed)
    cairo_rectangle(cr, -1, -arm, 2, 2 * arm);
  cairo_fill(cr);
}

// The corners of a camera's autofocus frame.
static void draw_focus_frame(cairo_t *cr) {
  for (int corner = 0; corner < 4; corner++) {
    cairo_move_to(cr, 4, 10);
    cairo_line_to(cr, 10, 10);
    cairo_line_to(cr, 10, 4);
    cairo_rotate(cr, G_PI / 2);
  }
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_SQUARE);
  fb_stroke_guide(cr, 2, 1);
}

void fb_draw_mark(cairo_t *cr, FbMark mark, FbSpot spot, double scale) {
  cairo_save(cr);
  cairo_translate(cr, round(spot.x), round(spot.y));
  cairo_scale(cr, scale, scale);
  if (mark == FB_MARK_FADE || mark == FB_MARK_DELETE)
    cairo_rotate(cr, G_PI / 4);
  if (mark == FB_MARK_RADIUS || mark == FB_MARK_FADE)
    cairo_rectangle(cr, -4.5, -4.5, 9, 9);
  else
    cairo_arc(cr, 0, 0,
              mark == FB_MARK_FOCUS                           ? 2.5
              : mark == FB_MARK_DOT || mark == FB_MARK_DELETE ? 6.5
                                                              : 8.5,
              0, 2 * G_PI);
  fill_knob(cr, mark == FB_MARK_MINUS || mark == FB_MARK_FADE || mark == FB_MARK_DELETE);
  switch (mark) {
  case FB_MARK_FOCUS: draw_focus_frame(cr); break;
  case FB_MARK_CENTER:
    cairo_arc(cr, 0, 0, 3, 0, 2 * G_PI);
    cairo_fill(cr);
    break;
  case FB_MARK_PLUS:
  case FB_MARK_MINUS: draw_sign(cr, 5, mark == FB_MARK_PLUS); break;
  case FB_MARK_DELETE:
    cairo_arc(cr, 0, 0, 6, 0, 2 * G_PI);
    cairo_set_source_rgb(cr, 0.75, 0.16, 0.14);
    cairo_fill(cr);
    cairo_set_source_rgb(cr, 1, 1, 1);
    draw_sign(cr, 4, true);
    break;
  default: break;
  }
  cairo_restore(cr);
}

// During a drag, the others would lag a frame behind. The one that is held stays in the hand.
static bool is_in_sight(const FbCanvas *self, int handle, FbHandle *placed) {
  if (!fb_canvas_handle(self, handle, placed))
    return false;
  if (!has_owner(placed))
    return true;
  if (self->grip < 0 || self->clicking)
    return self->hovering;
  placed->spot = fb_viewport_to_widget(&self->viewport, self->drag.to);
  return handle == self->grip;
}

void fb_canvas_draw_handles(const FbCanvas *self, cairo_t *cr) {
  FbHandle placed, owner;
  for (int handle = 0; handle < self->overlay->handles; handle++)
    if (is_in_sight(self, handle, &placed) && has_owner(&placed) &&
        fb_canvas_handle(self, placed.owner, &owner)) {
      cairo_move_to(cr, round(owner.spot.x), round(owner.spot.y) + 0.5);
      cairo_line_to(cr, round(placed.spot.x), round(placed.spot.y) + 0.5);
    }
  fb_stroke_guide(cr, 1, 0.45);
  const int pointed = self->hovering ? fb_canvas_pointed(self) : FB_NO_HANDLE;
  for (int handle = 0; handle < self->overlay->handles; handle++)
    if (is_in_sight(self, handle, &placed))
      fb_draw_mark(cr, placed.mark, placed.spot, handle == pointed ? 1.2 : 1);
}
