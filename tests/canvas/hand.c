// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/canvas/hand.h"

Rig *hand_open(const FbFilter *filter, const char *words) {
  Rig *rig = rig_new();
  rig_add(rig, 1, "photo", rig_balls_photo());
  rig_add(rig, 1, "depth", rig_balls_depth());
  rig_open(rig, filter, words);
  rig_pointer(rig, GDK_ENTER_NOTIFY, 0, 2, 2);
  return rig;
}

static gboolean hold_keys(GtkWidget *canvas, GdkEvent *event, const GdkModifierType *held) {
  if (event->type == GDK_MOTION_NOTIFY)
    event->motion.state = *held;
  else if (event->type == GDK_BUTTON_PRESS || event->type == GDK_BUTTON_RELEASE)
    event->button.state = *held;
  return GDK_EVENT_PROPAGATE;
}

void hand_drag(Rig *rig, GdkModifierType held, FbSpot from, FbSpot to) {
  const gulong handler =
      g_signal_connect(rig->canvas->widget, "event", G_CALLBACK(hold_keys), &held);
  rig_pointer(rig, GDK_BUTTON_PRESS, GDK_BUTTON_PRIMARY, from.x, from.y);
  rig_settle(rig); // a hand is slower than a fit
  rig_pointer(rig, GDK_MOTION_NOTIFY, 0, to.x, to.y);
  rig_pointer(rig, GDK_BUTTON_RELEASE, GDK_BUTTON_PRIMARY, to.x, to.y);
  rig_settle(rig);
  g_signal_handler_disconnect(rig->canvas->widget, handler);
}

void hand_click(Rig *rig, GdkModifierType held, double x, double y) {
  hand_drag(rig, held, (FbSpot){x, y}, (FbSpot){x, y});
}

FbSpot hand_find(const Rig *rig, FbMark mark, int number) {
  FbHandle placed;
  for (int handle = 0; handle < rig->canvas->overlay->handles; handle++)
    if (fb_canvas_handle(rig->canvas, handle, &placed) && placed.mark == mark && number-- == 0)
      return fb_viewport_to_layer(&rig->canvas->viewport, placed.spot);
  return (FbSpot){NAN, NAN};
}
