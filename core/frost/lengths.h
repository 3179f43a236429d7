// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"

// In the layer's pixels, at any scale of the view.
static inline double fb_pixels_of(FbLength length, FbView view) {
  return fb_length_in(length, FB_PIXELS, fb_ruler_of_layer(view.layer));
}

// Layer pixels across one pixel of the view, for what is the same both ways.
static inline double fb_view_step(FbView view) {
  return sqrt(fb_view_step_x(view) * fb_view_step_y(view));
}
