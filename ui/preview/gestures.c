// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/canvas.h"

static const double reach = 10; // how near the pointer must be to take hold of something
static const double slack = 4;  // how far it may stray in a click

// With Shift or Ctrl, a press adds something, even beside a handle.
static bool would_add(const FbCanvas *self) {
  return self->overlay->add && self->modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK);
}

int fb_canvas_pointed(const FbCanvas *self) {
  if (self->grip != FB_GRIP_NOTHING)
    return self->grip;
  if (self->space_held)
    return FB_GRIP_PICTURE;
  FbHandle placed;
  for (int handle = would_add(self) ? 0 : self->overlay->handles; handle-- > 0;)
    if (fb_canvas_handle(self, handle, &placed) &&
        fb_spots_apart(placed.spot, self->pointer) <= reach)
      return handle;
  if (self->model->split && fabs(self->pointer.x - fb_canvas_divider_x(self)) <= reach)
    return FB_GRIP_DIVIDER;
  return self->brush.tool == FB_TOOL_NONE ? FB_GRIP_NOTHING : FB_GRIP_BRUSH;
}

static const char *cursor_name(const FbCanvas *self) {
  const bool holding = self->grip != FB_GRIP_NOTHING;
  const int pointed = fb_canvas_pointed(self);
  FbHandle placed;
  switch (pointed) {
  case FB_GRIP_BRUSH: return "none"; // it is drawn, at any size
  case FB_GRIP_DIVIDER: return "col-resize";
  case FB_GRIP_PICTURE: return holding ? "grabbing" : "grab";
  case FB_GRIP_NOTHING:
    return self->overlay->follows_clicks(self->model) != FB_NO_HANDLE ? "crosshair"
           : self->viewport.fitted                                    ? "default"
                                                                      : "grab";
  default:
    if (holding || !fb_canvas_handle(self, pointed, &placed))
      return "crosshair";
    return placed.mark == FB_MARK_DELETE   ? "pointer"
           : placed.mark >= FB_MARK_RADIUS ? "ew-resize"
                                           : "move";
  }
}

void fb_canvas_show_pointer(FbCanvas *self) {
  GdkWindow *window = gtk_widget_get_window(self->widget);
  if (!window)
    return;
  g_autoptr(GdkCursor) cursor =
      gdk_cursor_new_from_name(gdk_window_get_display(window), cursor_name(self));
  gdk_window_set_cursor(window, cursor);
  gtk_widget_queue_draw(self->widget);
  self->moved(self->listener);
}

static void drag_to(FbCanvas *self, FbSpot to) {
  const FbSpot from = self->pointer;
  self->pointer = to;
  self->clicking &= fb_spots_apart(to, self->pressed) <= slack;
  if (self->grip == FB_GRIP_PICTURE) {
    fb_viewport_pan(&self->viewport, to.x - from.x, to.y - from.y);
    fb_canvas_update(self);
  } else if (self->grip == FB_GRIP_DIVIDER) {
    self->divider = CLAMP(to.x / gtk_widget_get_allocated_width(self->widget), 0.02, 0.98);
  } else if (self->grip == FB_GRIP_BRUSH) {
    fb_brush_extend(self);
  } else if (self->grip != FB_GRIP_NOTHING && !self->clicking) {
    const FbSpot spot = {to.x + self->grip_offset.x, to.y + self->grip_offset.y};
    self->drag.to = fb_viewport_to_layer(&self->viewport, spot);
    self->overlay->move(self->model, &self->drag);
  }
  fb_canvas_show_pointer(self);
}

static bool remove_chosen(FbCanvas *self) {
  const int chosen = self->chosen;
  self->chosen = FB_NO_HANDLE;
  return chosen != FB_NO_HANDLE && self->overlay->remove &&
         self->overlay->remove(self->model, chosen);
}

// `spot` is where the handle is, in the widget.
static void take_hold(FbCanvas *self, int handle, FbSpot spot) {
  const FbSpot on_layer = fb_viewport_to_layer(&self->viewport, spot);
  self->grip = handle;
  self->grip_offset = (FbSpot){spot.x - self->pointer.x, spot.y - self->pointer.y};
  self->drag = (FbDrag){handle, on_layer, on_layer, self->model->order.settings};
}

static void press_handle(FbCanvas *self, int handle, const FbHandle *placed) {
  if (placed->mark == FB_MARK_DELETE) {
    remove_chosen(self);
    return;
  }
  self->chosen = placed->mark >= FB_MARK_RADIUS ? placed->owner : handle;
  take_hold(self, handle, placed->spot);
  self->clicking = true;
}

// The press adds a thing of its own size. A drag from there sizes it by hand, starting from
// nothing.
static void press_to_add(FbCanvas *self) {
  const FbSettings before = self->model->order.settings;
  const int handle =
      self->overlay->add(self->model, fb_viewport_to_layer(&self->viewport, self->pointer),
                         self->modifiers & GDK_CONTROL_MASK);
  if (handle == FB_NO_HANDLE)
    return;
  take_hold(self, handle + 1, self->pointer);
  self->drag.gripped = before;
  self->chosen = handle;
  self->clicking = true;
}

static void press_picture(FbCanvas *self) {
  const int follower = self->overlay->follows_clicks(self->model);
  self->chosen = FB_NO_HANDLE;
  take_hold(self, follower == FB_NO_HANDLE ? FB_GRIP_PICTURE : follower, self->pointer);
  self->clicking = follower != FB_NO_HANDLE && fb_order_has_distances(&self->model->order) &&
                   !(self->modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK));
  drag_to(self, self->pointer);
}

// All that happens until the button is released is one step to undo.
static gboolean on_press(FbCanvas *self, const GdkEventButton *event) {
  if (event->type != GDK_BUTTON_PRESS || self->grip != FB_GRIP_NOTHING)
    return GDK_EVENT_STOP;
  gtk_widget_grab_focus(self->widget);
  self->pointer = self->pressed = (FbSpot){event->x, event->y};
  self->modifiers = event->state;
  self->button = event->button;
  fb_model_begin_step(self->model);
  const int pointed =
      event->button == GDK_BUTTON_PRIMARY ? fb_canvas_pointed(self) : FB_GRIP_PICTURE;
  FbHandle placed;
  if (fb_canvas_handle(self, pointed, &placed))
    press_handle(self, pointed, &placed);
  else if (pointed != FB_GRIP_NOTHING)
    self->grip = pointed;
  else if (would_add(self))
    press_to_add(self);
  else
    press_picture(self);
  if (self->grip == FB_GRIP_BRUSH)
    fb_brush_begin(self);
  fb_canvas_show_pointer(self);
  return GDK_EVENT_STOP;
}

// The sky can be in focus, but no sphere reaches it.
static void click(FbCanvas *self) {
  FbModel *model = self->model;
  self->drag.to = fb_viewport_to_layer(&self->viewport, self->pressed);
  const FbClick pixel = fb_overlay_pixel(model, self->drag.to);
  const bool on_sky = !fb_model_aim(model, &pixel),
             has_sphere = model->order.settings.filter->has_sphere;
  fb_overlay_tell_of_sky(model, on_sky && has_sphere);
  if (on_sky && !has_sphere)
    self->overlay->move(model, &self->drag);
}

static gboolean let_go(FbCanvas *self) {
  self->clicking = false;
  self->grip = FB_GRIP_NOTHING;
  fb_model_end_step(self->model);
  if (fb_model_is_answered(self->model))
    g_array_set_size(self->brush.points, 0);
  fb_canvas_show_pointer(self);
  return GDK_EVENT_STOP;
}

static gboolean on_release(FbCanvas *self, const GdkEventButton *event) {
  if (event->button != self->button)
    return GDK_EVENT_STOP;
  if (self->grip == FB_GRIP_BRUSH)
    fb_brush_finish(self);
  else if (self->clicking && self->grip == self->overlay->follows_clicks(self->model) &&
           fb_order_has_distances(&self->model->order))
    click(self);
  return let_go(self);
}

static gboolean on_motion(FbCanvas *self, const GdkEventMotion *event) {
  self->modifiers = event->state;
  drag_to(self, (FbSpot){event->x, event->y});
  return GDK_EVENT_STOP;
}

static gboolean on_crossing(FbCanvas *self, const GdkEventCrossing *event) {
  self->hovering = event->type == GDK_ENTER_NOTIFY;
  if (self->grip == FB_GRIP_NOTHING)
    self->pointer = (FbSpot){event->x, event->y};
  fb_canvas_update(self);
  return GDK_EVENT_PROPAGATE;
}

// A wheel's notch is a step. A touchpad sends fractions, and zooms smoothly.
static gboolean on_scroll(FbCanvas *self, const GdkEventScroll *event) {
  const double notches = event->direction == GDK_SCROLL_SMOOTH ? -event->delta_y
                         : event->direction == GDK_SCROLL_UP   ? 1
                         : event->direction == GDK_SCROLL_DOWN ? -1
                                                               : 0;
  self->pointer = (FbSpot){event->x, event->y};
  self->hovering = true;
  if (fabs(notches) == 1)
    fb_canvas_zoom(self, fb_viewport_step(&self->viewport, notches > 0));
  else if (notches != 0)
    fb_canvas_zoom(self, self->viewport.zoom * exp2(notches / 3));
  return GDK_EVENT_STOP;
}

void fb_canvas_add_gestures(FbCanvas *self) {
  gtk_widget_add_events(self->widget, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                          GDK_POINTER_MOTION_MASK | GDK_ENTER_NOTIFY_MASK |
                                          GDK_LEAVE_NOTIFY_MASK | GDK_SCROLL_MASK |
                                          GDK_SMOOTH_SCROLL_MASK);
  fb_on(self->widget, "button-press-event", on_press, self);
  fb_on(self->widget, "button-release-event", on_release, self);
  fb_on(self->widget, "grab-broken-event", let_go, self);
  fb_on(self->widget, "motion-notify-event", on_motion, self);
  fb_on(self->widget, "enter-notify-event", on_crossing, self);
  fb_on(self->widget, "leave-notify-event", on_crossing, self);
  fb_on(self->widget, "scroll-event", on_scroll, self);
}

static bool zoom_key(FbCanvas *self, unsigned key) {
  switch (key) {
  case GDK_KEY_plus:
  case GDK_KEY_equal:
  case GDK_KEY_KP_Add: fb_canvas_zoom_in(self); return true;
  case GDK_KEY_minus:
  case GDK_KEY_KP_Subtract: fb_canvas_zoom_out(self); return true;
  case GDK_KEY_1: fb_canvas_zoom_actual(self); return true;
  case GDK_KEY_0: fb_canvas_zoom_fit(self); return true;
  default: return false;
  }
}

static bool pan_key(FbCanvas *self, unsigned key) {
  const double step = 64;
  const int dx = (key == GDK_KEY_Left) - (key == GDK_KEY_Right);
  const int dy = (key == GDK_KEY_Up) - (key == GDK_KEY_Down);
  if (!dx && !dy)
    return false;
  fb_viewport_pan(&self->viewport, dx * step, dy * step);
  fb_canvas_update(self);
  return true;
}

// Escape only puts the brush down, so that it does not close the dialog on the user's strokes.
static bool brush_key(FbCanvas *self, unsigned key) {
  const double step = 1.25;
  if (self->brush.tool == FB_TOOL_NONE)
    return false;
  switch (key) {
  case GDK_KEY_bracketleft: fb_brush_set_size(self, self->brush.size / step); return true;
  case GDK_KEY_bracketright: fb_brush_set_size(self, self->brush.size * step); return true;
  case GDK_KEY_Escape: fb_brush_set_tool(self, FB_TOOL_NONE); return true;
  default: return false;
  }
}

static bool delete_key(FbCanvas *self, unsigned key) {
  return (key == GDK_KEY_Delete || key == GDK_KEY_KP_Delete || key == GDK_KEY_BackSpace) &&
         self->grip == FB_GRIP_NOTHING && remove_chosen(self);
}

// No number has a B, a bracket or a space in it, so only an entry for words needs those keys.
static bool is_typing_words(const FbCanvas *self) {
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(gtk_widget_get_toplevel(self->widget)));
  return GTK_IS_ENTRY(focus) &&
         gtk_entry_get_input_purpose(GTK_ENTRY(focus)) != GTK_INPUT_PURPOSE_NUMBER;
}

gboolean fb_canvas_key(FbCanvas *self, const GdkEventKey *event) {
  const bool pressed = event->type == GDK_KEY_PRESS, focused = gtk_widget_is_focus(self->widget);
  const unsigned key = gdk_keyval_to_lower(event->keyval);
  if ((pressed && event->state & GDK_MOD1_MASK) || is_typing_words(self))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_b || key == GDK_KEY_backslash) {
    fb_model_set_peeking(self->model, pressed);
    return GDK_EVENT_STOP;
  }
  if (key == GDK_KEY_space && (focused || self->hovering || self->space_held)) {
    self->space_held = pressed;
    fb_canvas_show_pointer(self);
    return GDK_EVENT_STOP;
  }
  if (key == GDK_KEY_Control_L || key == GDK_KEY_Control_R) { // it turns the brush's sign
    self->modifiers = pressed ? GDK_CONTROL_MASK : 0;
    fb_canvas_show_pointer(self);
  }
  return pressed &&
         (((focused || event->state & GDK_CONTROL_MASK) && zoom_key(self, key)) ||
          (focused && (pan_key(self, key) || delete_key(self, key))) || brush_key(self, key));
}
