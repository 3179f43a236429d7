// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/canvas.h"

static FbSize widget_size(const FbCanvas *self) {
  return (FbSize){gtk_widget_get_allocated_width(self->widget),
                  gtk_widget_get_allocated_height(self->widget)};
}

void fb_canvas_update(FbCanvas *self) {
  FbViewport *viewport = &self->viewport;
  fb_viewport_resize(viewport, fb_model_size(self->model), widget_size(self),
                     gtk_widget_get_scale_factor(self->widget));
  if (widget_size(self).width > 1) // else it has not been laid out yet
    fb_model_set_view(self->model, fb_viewport_render_size(viewport),
                      fb_viewport_render_area(viewport));
  gtk_widget_queue_draw(self->widget);
  if (self->moved)
    self->moved(self->listener);
}

static void refresh(GtkWidget *widget) {
  FbCanvas *self = fb_widget_state(widget);
  const FbFrame *frame = self->model->frame;
  if (frame && fb_rect_equal(frame->request.area, fb_rect_of_size(frame->request.size))) {
    cairo_surface_destroy(self->backdrop.surface);
    self->backdrop = frame->shown;
    cairo_surface_reference(self->backdrop.surface);
  }
  if (self->brush.tool != FB_TOOL_NONE && !fb_order_has_distances(&self->model->order))
    fb_brush_set_tool(self, FB_TOOL_NONE);
  if (self->grip != FB_GRIP_BRUSH && fb_model_is_answered(self->model))
    g_array_set_size(self->brush.points, 0);
  fb_canvas_update(self);
}

static gboolean configure(FbCanvas *self) {
  fb_canvas_update(self);
  return GDK_EVENT_PROPAGATE;
}

static void clear(FbCanvas *self) {
  g_clear_pointer(&self->backdrop.surface, cairo_surface_destroy);
  g_clear_pointer(&self->brush.points, g_array_unref);
  self->moved = NULL;
}

void fb_canvas_zoom(FbCanvas *self, double zoom) {
  const FbSize size = widget_size(self);
  const FbSpot middle = {size.width / 2.0, size.height / 2.0};
  fb_viewport_zoom(&self->viewport, zoom, self->hovering ? self->pointer : middle);
  fb_canvas_update(self);
}

void fb_canvas_zoom_in(FbCanvas *self) {
  fb_canvas_zoom(self, fb_viewport_step(&self->viewport, true));
}

void fb_canvas_zoom_out(FbCanvas *self) {
  fb_canvas_zoom(self, fb_viewport_step(&self->viewport, false));
}

void fb_canvas_zoom_actual(FbCanvas *self) {
  fb_canvas_zoom(self, 1);
}

void fb_canvas_zoom_fit(FbCanvas *self) {
  fb_viewport_fit(&self->viewport);
  fb_canvas_update(self);
}

double fb_canvas_divider_x(const FbCanvas *self) {
  return round(self->divider * widget_size(self).width);
}

FbCanvas *fb_canvas_new(FbModel *model, const FbOverlay *overlay, const FbDesktop *desktop) {
  GtkWidget *widget =
      g_object_new(GTK_TYPE_DRAWING_AREA, "name", "canvas", "can-focus", TRUE, "expand", TRUE,
                   "width-request", 320, "height-request", 240, NULL);
  FbCanvas *self = fb_widget_attach(widget, sizeof *self);
  *self = (FbCanvas){widget,
                     model,
                     overlay,
                     desktop,
                     .divider = 0.5,
                     .grip = FB_GRIP_NOTHING,
                     .chosen = FB_NO_HANDLE,
                     .brush = {.size = 32, .points = g_array_new(FALSE, FALSE, sizeof(FbSpot))}};
  fb_widget_add_class(widget, "canvas");
  atk_object_set_name(gtk_widget_get_accessible(widget), _("Preview"));
  fb_on(widget, "draw", fb_canvas_draw, self);
  fb_on(widget, "configure-event", configure, self);
  fb_on(widget, "notify::scale-factor", fb_canvas_update, self);
  fb_on(widget, "destroy", clear, self);
  fb_canvas_add_gestures(self);
  fb_model_watch(model, refresh, widget);
  return self;
}
