// SPDX-License-Identifier: GPL-3.0-or-later
// The picture itself: the state that its drawing and its gestures share.
#pragma once

#include "ui/preview/overlay.h"
#include "ui/widgets.h"

// What the pointer can take hold of, besides the overlay's handles.
enum {
  FB_GRIP_NOTHING = FB_NO_HANDLE,
  FB_GRIP_PICTURE = -2,
  FB_GRIP_DIVIDER = -3,
  FB_GRIP_BRUSH = -4
};

typedef enum { FB_TOOL_NONE, FB_TOOL_SUBJECT, FB_TOOL_BACKGROUND } FbTool;

enum { FB_BRUSH_SMALLEST = 4, FB_BRUSH_LARGEST = 200 };

typedef struct {
  FbTool tool;
  double size; // across, in the widget's units, so that it is finer on a picture that is zoomed in

  // The stroke that is being drawn, or that the picture does not show yet, on the layer.
  GArray *points; // of FbSpot
  double radius;
  bool subject;
} FbBrush;

typedef struct {
  GtkWidget *widget;
  FbModel *model;
  const FbOverlay *overlay;
  const FbDesktop *desktop;
  FbViewport viewport;
  double divider;        // of the split view, from 0 to 1 across the widget
  FbPatch backdrop;      // the last frame of the whole layer, to fill in while panning
  unsigned drawn_serial; // of the frame that was drawn last
  int drawn_coarseness;

  FbSpot pointer; // in the widget
  bool hovering, space_held;
  GdkModifierType modifiers;
  int grip;
  FbSpot grip_offset; // from the pointer to the handle that it holds
  FbDrag drag;
  bool clicking; // the button is down, but the pointer has not left `pressed` yet
  unsigned button;
  FbSpot pressed;
  int chosen; // the handle that Delete acts on
  FbBrush brush;

  void (*moved)(GtkWidget *listener); // the pointer, the viewport or the brush
  GtkWidget *listener;
} FbCanvas;

FbCanvas *fb_canvas_new(FbModel *model, const FbOverlay *overlay, const FbDesktop *desktop);

// Call it after changing the viewport.
void fb_canvas_update(FbCanvas *self);

// About the pointer if it is over the picture, else about the middle.
void fb_canvas_zoom(FbCanvas *self, double zoom);
void fb_canvas_zoom_in(FbCanvas *self);
void fb_canvas_zoom_out(FbCanvas *self);
void fb_canvas_zoom_actual(FbCanvas *self);
void fb_canvas_zoom_fit(FbCanvas *self);

double fb_canvas_divider_x(const FbCanvas *self);

// ---- drawing.c

gboolean fb_canvas_draw(FbCanvas *self, cairo_t *cr);
// Strokes the path in white on a dark edge, which shows on any picture.
void fb_stroke_guide(cairo_t *cr, double width, double opacity);

// ---- handles.c

// The handles have no place until depth has come and the filter is fitted.
bool fb_canvas_awaits_fit(const FbCanvas *self);
// With its spot in the widget. False if the handle has no use at present.
bool fb_canvas_handle(const FbCanvas *self, int handle, FbHandle *placed);
void fb_canvas_draw_handles(const FbCanvas *self, cairo_t *cr);
void fb_draw_mark(cairo_t *cr, FbMark mark, FbSpot spot, double scale);

// ---- brush.c

// Gives up any stroke that is being drawn.
void fb_brush_set_tool(FbCanvas *self, FbTool tool);
void fb_brush_set_size(FbCanvas *self, double size);
// These go by the pointer.
void fb_brush_begin(FbCanvas *self);
void fb_brush_extend(FbCanvas *self);
void fb_brush_finish(FbCanvas *self);
void fb_brush_draw(const FbCanvas *self, cairo_t *cr);

// ---- gestures.c

void fb_canvas_add_gestures(FbCanvas *self);
// What the pointer holds, or else what a press would take hold of.
int fb_canvas_pointed(const FbCanvas *self);
// Brings the cursor, the drawing and the listener up to date.
void fb_canvas_show_pointer(FbCanvas *self);
// For each press and release in the window. True if the key was the canvas's.
gboolean fb_canvas_key(FbCanvas *self, const GdkEventKey *event);
