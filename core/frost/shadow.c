// SPDX-License-Identifier: GPL-3.0-or-later
// The shadow that a card casts.
#include "core/frost/private.h"

FbRect fb_frost_bounds(const FbSettings *settings, FbSize canvas, FbRect shape) {
  const FbFrostSettings *frost = fb_frost(settings);
  if (frost->shadow.opacity == 0 || fb_rect_is_empty(shape))
    return shape;
  const FbView view = {canvas, canvas};
  const double offset = fb_layer_pixels(frost->shadow.offset, view);
  const double angle = frost->light_angle * G_PI / 180;
  const int reach = (int)ceil(fb_layer_pixels(frost->shadow.size, view)) + 1;
  FbRect cast = fb_rect_grow(shape, reach, reach);
  cast.x -= (int)lround(offset * cos(angle));
  cast.y += (int)lround(offset * sin(angle));
  return fb_rect_union(shape, cast);
}
