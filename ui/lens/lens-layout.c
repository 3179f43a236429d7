// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/depth-chooser.h"
#include "ui/filters/frost.h"
#include "ui/lens/lens.h"

// Another kind of preset can leave the lens, and then the way back must be in sight.
static bool is_not_by_depth(const FbOrder *order) {
  return fb_frost(&order->settings)->vary.mode != FB_VARY_DEPTH;
}

#define IF_ACTIVE(key) \
  { key, .hides = true }

// clang-format off
static const FbGroup groups[] = {
  {NULL, FB_ROWS({"vary", .shown = is_not_by_depth}, {.build = fb_depth_chooser_new}, {"radius"},
                 {.build = fb_depth_histogram_new}, IF_ACTIVE("focus-range"),
                 IF_ACTIVE("near-blur"), {"highlights"}, {"blades"}, IF_ACTIVE("blade-angle"),
                 {"photo-grain"}, {"output"})},
  {N_("Position"), FB_ROWS(IF_ACTIVE("start-x"), IF_ACTIVE("start-y"), IF_ACTIVE("end-x"),
                           IF_ACTIVE("end-y"), {"focus-x"}, {"focus-y"}, {"focus-z"})},
  {N_("Depth and camera"), FB_DEPTH_ROWS, fb_order_has_depth},
  {N_("Color"), FB_ROWS({"tint-opacity"}, {"tint"}, {"saturation"}, {"brightness"}, {"light"})},
  {N_("Advanced"), FB_ROWS({"units"}, {"aspect"}, {"mix"}, {"sample"}, {"edge"})},
  {0},
};
// clang-format on

const FbLayout fb_lens_layout = {"frosted-glass", groups, "radius", &fb_frost_overlay};
