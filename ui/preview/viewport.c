// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/preview/viewport.h"

#include <math.h>

static const double most_zoom = 32;

// Whole screen pixels, so that a render is shown without being resampled.
static FbRect drawn(const FbViewport *v) {
  const int width = MAX(1, (int)lround(v->layer.width * v->zoom));
  const int height = MAX(1, (int)lround(v->layer.height * v->zoom));
  return (FbRect){(int)lround(v->screen.width / 2.0 - v->middle.x * width / v->layer.width),
                  (int)lround(v->screen.height / 2.0 - v->middle.y * height / v->layer.height),
                  width, height};
}

static double keep_in_sight(double middle, int length, double visible) {
  return visible >= length ? length / 2.0 : CLAMP(middle, visible / 2, length - visible / 2);
}

static void settle(FbViewport *v) {
  v->middle.x = keep_in_sight(v->middle.x, v->layer.width, v->screen.width / v->zoom);
  v->middle.y = keep_in_sight(v->middle.y, v->layer.height, v->screen.height / v->zoom);
}

static double fitting_zoom(const FbViewport *v) {
  const double zoom =
      MIN((double)v->screen.width / v->layer.width, (double)v->screen.height / v->layer.height);
  return MIN(zoom, most_zoom);
}

void fb_viewport_fit(FbViewport *v) {
  v->fitted = true;
  v->zoom = fitting_zoom(v);
  settle(v);
}

void fb_viewport_resize(FbViewport *v, FbSize layer, FbSize widget, int scale) {
  v->fitted |= layer.width != v->layer.width || layer.height != v->layer.height;
  v->layer = layer;
  v->screen = (FbSize){MAX(widget.width, 1) * scale, MAX(widget.height, 1) * scale};
  v->scale = scale;
  if (v->fitted)
    fb_viewport_fit(v);
  settle(v);
}

void fb_viewport_zoom(FbViewport *v, double zoom, FbSpot pivot) {
  const FbSpot point = fb_viewport_to_layer(v, pivot);
  const double least = MIN(fitting_zoom(v), 1);
  v->zoom = CLAMP(zoom, least, most_zoom);
  v->fitted = v->zoom == fitting_zoom(v) && zoom < least;
  v->middle = (FbSpot){point.x + (v->screen.width / 2.0 - pivot.x * v->scale) / v->zoom,
                       point.y + (v->screen.height / 2.0 - pivot.y * v->scale) / v->zoom};
  settle(v);
}

double fb_viewport_step(const FbViewport *v, bool closer) {
  // Half an octave apart when reduced, and whole octaves when enlarged.
  const double steps = v->zoom > 1 || (v->zoom == 1 && closer) ? 1 : 2;
  const double at = steps * log2(v->zoom), slack = 1e-6;
  return exp2((closer ? floor(at + slack) + 1 : ceil(at - slack) - 1) / steps);
}

void fb_viewport_pan(FbViewport *v, double dx, double dy) {
  v->middle.x -= dx * v->scale / v->zoom;
  v->middle.y -= dy * v->scale / v->zoom;
  settle(v);
}

FbSpot fb_viewport_to_widget(const FbViewport *v, FbSpot in_layer) {
  const FbRect r = drawn(v);
  return (FbSpot){(r.x + in_layer.x * r.width / v->layer.width) / v->scale,
                  (r.y + in_layer.y * r.height / v->layer.height) / v->scale};
}

FbSpot fb_viewport_to_layer(const FbViewport *v, FbSpot in_widget) {
  const FbRect r = drawn(v);
  return (FbSpot){(in_widget.x * v->scale - r.x) * v->layer.width / r.width,
                  (in_widget.y * v->scale - r.y) * v->layer.height / r.height};
}

FbSize fb_viewport_render_size(const FbViewport *v) {
  const FbRect r = drawn(v);
  return v->zoom < 1 ? (FbSize){r.width, r.height} : v->layer;
}

FbRect fb_viewport_render_area(const FbViewport *v) {
  const FbRect r = drawn(v);
  const FbSize size = fb_viewport_render_size(v);
  const double step_x = (double)size.width / r.width, step_y = (double)size.height / r.height;
  const int x = (int)floor(-r.x * step_x), y = (int)floor(-r.y * step_y);
  const FbRect visible = {x, y, (int)ceil((v->screen.width - r.x) * step_x) - x,
                          (int)ceil((v->screen.height - r.y) * step_y) - y};
  return fb_rect_intersect(visible, fb_rect_of_size(size));
}
