// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/depth-chooser.h"
#include "ui/filters/spread.h"

// To a script, giving a radius is what limits an animation. The dialog has a check box for that.
static bool spreads_everywhere(const FbOrder *order) {
  return fb_settings_animate(&order->settings) && !fb_settings_given(&order->settings, "radius");
}

// clang-format off
static const FbGroup groups[] = {
  {NULL, FB_ROWS({.build = fb_depth_chooser_new}, {"radius", .dimmed = spreads_everywhere},
                 {"fade"}, {"noise"}, {"intensity"}, {"outside-blur"}, {"path"}, {"invert"},
                 {"output"})},
  {N_("Colored edge"), FB_ROWS({"boundary-opacity"}, {"boundary-style"}, {"boundary-color"},
                               {"boundary-brightness"})},
  {N_("Animation"), FB_ROWS({"frames"}, {.build = fb_playback_new}, {"frame-time"}, {"hold-start"},
                            {"hold-end"}, {"there-and-back"}, {"easing"}, {"reverse"},
                            {"frame-size"}, {"frame-width"}, {"export-quality"})},
  {N_("Blotches"), FB_ROWS({"noise-size"}, {"seed"}, {"noise-space"}, {"noise-layer"}, {"pitch"})},
  {N_("Center and units"), FB_ROWS({"center-x"}, {"center-y"}, {"center-z"}, {"units"})},
  {N_("Depth and camera"), FB_DEPTH_ROWS},
  {0},
};
// clang-format on

const FbLayout fb_spread_layout = {
    "color-spread", groups, "radius", &fb_spread_overlay, .kept_key = "radius", .has_mask = true};
