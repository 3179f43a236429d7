// SPDX-License-Identifier: GPL-3.0-or-later
// Which part of the layer shows, and how large. A zoom of 1 is one layer pixel to each of the
// screen's own pixels, of which there are `scale` to each of the widget's units.
#pragma once

#include "ui/render/polyline.h"

typedef struct {
  FbSize layer;
  FbSize screen; // the widget, in screen pixels
  int scale;
  bool fitted; // the zoom follows the widget's size
  double zoom;
  FbSpot middle; // the point of the layer in the middle of the widget
} FbViewport;

// A layer of another size is fitted afresh.
void fb_viewport_resize(FbViewport *viewport, FbSize layer, FbSize widget, int scale);
void fb_viewport_fit(FbViewport *viewport);
// `pivot`, in the widget, stays over the same point of the layer.
void fb_viewport_zoom(FbViewport *viewport, double zoom, FbSpot pivot);
// The next of the usual zooms, such as 50% and 100%.
double fb_viewport_step(const FbViewport *viewport, bool closer);
// Moves the picture by so many of the widget's units.
void fb_viewport_pan(FbViewport *viewport, double dx, double dy);

FbSpot fb_viewport_to_widget(const FbViewport *viewport, FbSpot in_layer);
FbSpot fb_viewport_to_layer(const FbViewport *viewport, FbSpot in_widget);

// The size to render the whole layer at, and the part of that which shows.
FbSize fb_viewport_render_size(const FbViewport *viewport);
FbRect fb_viewport_render_area(const FbViewport *viewport);
