// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/surface/fit.h"

// Networks often give square maps, and those stretch either way.
static bool is_landscape(FbSize size) {
  return size.width > 1.05 * size.height;
}

static bool is_portrait(FbSize size) {
  return size.height > 1.05 * size.width;
}

static bool check_orientation(FbSize map, FbSize layer, GError **error) {
  if (is_portrait(map) && is_landscape(layer))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The depth map is portrait (%d × %d) but the layer is landscape (%d × %d). "
                     "Rotate the map, or set “depth-fit” to “stretch”."),
                   map.width, map.height, layer.width, layer.height);
  if (is_landscape(map) && is_portrait(layer))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The depth map is landscape (%d × %d) but the layer is portrait (%d × %d). "
                     "Rotate the map, or set “depth-fit” to “stretch”."),
                   map.width, map.height, layer.width, layer.height);
  return true;
}

bool fb_depth_fit(FbDepthFit fit, const FbDepthInput *input, FbSize map, FbSize layer,
                  FbRect *place, GError **error) {
  if (fit == FB_FIT_STRETCH || (fit == FB_FIT_AUTO && !input->lined_up)) {
    *place = fb_rect_of_size(layer);
    return fit == FB_FIT_STRETCH || check_orientation(map, layer, error);
  }
  *place = (FbRect){input->x, input->y, map.width, map.height};
  if (fb_rect_is_empty(fb_rect_intersect(*place, fb_rect_of_size(layer))))
    return fb_fail(error, FB_ERROR_INPUT,
                   _("The depth map does not overlap the layer. Move it, or set “depth-fit” to "
                     "“stretch”."));
  return true;
}
