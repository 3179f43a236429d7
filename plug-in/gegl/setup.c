// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gegl/setup.h"

#include "plug-in/gegl/transfer.h"

enum { LONGEST_SIDE = 524288 }; // GIMP's own limit

static bool is_unbounded(FbRect extent) {
  return MAX(extent.width, extent.height) > LONGEST_SIDE;
}

FbRect fb_layer_of_extent(FbRect extent) {
  const FbRect middle = {-LONGEST_SIDE / 2, -LONGEST_SIDE / 2, LONGEST_SIDE, LONGEST_SIDE};
  return is_unbounded(extent) ? fb_rect_intersect(extent, middle) : extent;
}

static bool check(const FbSetup *setup, FbRect extent, GError **error) {
  // The choice stays in the list, because stored filters know each choice by its number.
  const FbKey *height_map = fb_filter_find_key(setup->settings.filter, "pattern-layer");
  if (height_map && height_map->active(&setup->settings, false))
    return fb_fail(
        error, FB_ERROR_SETTING,
        _("This filter sees no other layer, so it cannot take a pattern from one. Choose "
          "another pattern, or use Filters > Blur > Frosted Glass."));
  if (is_unbounded(extent) && fb_settings_need_borders(&setup->settings))
    return fb_fail(
        error, FB_ERROR_SETTING,
        _("The input has no borders to measure from. Put gegl:crop before this filter."));
  return !fb_rect_is_empty(setup->layer) &&
         fb_settings_check(&setup->settings, fb_setup_size(setup),
                           fb_has_depth(&setup->settings, false), error);
}

FbSetup fb_setup_new(const FbFilter *filter, const char *words, FbRect extent,
                     const FbFormat *format, GError **error) {
  FbSetup setup = {fb_settings_defaults(filter), format, fb_layer_of_extent(extent)};
  setup.usable = fb_settings_parse(&setup.settings, words, error) && check(&setup, extent, error);
  return setup;
}

FbRect fb_setup_locate(const FbSetup *setup, FbRect rect) {
  return fb_rect_moved(fb_rect_intersect(rect, setup->layer), -setup->layer.x, -setup->layer.y);
}

bool fb_setup_has_depth(const FbSetup *setup) {
  return setup->usable && fb_has_depth(&setup->settings, false);
}

FbRect fb_setup_reads(const FbSetup *setup, FbRect rect) {
  if (!setup->usable || fb_rect_is_empty(rect))
    return rect;
  return fb_render_reads(&setup->settings, fb_setup_size(setup), fb_setup_has_depth(setup), rect);
}

FbSize fb_setup_reach(const FbSetup *setup) {
  const FbRect middle = {setup->layer.width / 2, setup->layer.height / 2, 1, 1};
  const FbRect read = setup->usable
                          ? fb_render_reads(&setup->settings, fb_setup_size(setup), false, middle)
                          : middle;
  return (FbSize){read.width / 2, read.height / 2};
}

// A pixel is read by those that it reads, but for the rounding of a large disc to its level.
FbRect fb_setup_invalidates(const FbSetup *setup, FbRect rect) {
  if (fb_rect_is_empty(rect))
    return rect;
  const FbSize reach = fb_setup_reach(setup);
  const FbRect wider = fb_rect_grow(rect, reach.width / 16, reach.height / 16);
  return fb_setup_reads(setup, fb_rect_intersect(wider, fb_rect_of_size(fb_setup_size(setup))));
}
