// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/controls/depth-chooser.h"
#include "ui/filters/frost.h"
#include "ui/lens/lens.h"

static bool has_handles(const FbOrder *order) {
  const FbVaryMode mode = fb_frost(&order->settings)->vary.mode;
  return mode == FB_VARY_GRADIENT || mode == FB_VARY_DEPTH;
}

#define WHEN_ACTIVE(key) \
  { key, .hides = true }

// clang-format off
static const FbGroup groups[] = {
  {NULL, FB_ROWS({"radius"}, {"units"}, {"mix"}, {"source"}, {.build = fb_card_offer_new},
                 WHEN_ACTIVE("card-opacity"), {"output"}, {"vary"},
                 {.build = fb_depth_chooser_new}, {.build = fb_depth_histogram_new},
                 WHEN_ACTIVE("focus-range"))},
  {N_("Patterned glass"), FB_ROWS({"pattern"}, WHEN_ACTIVE("pattern-layer"), {"pattern-size"},
                                  {"pattern-depth"}, {"pattern-gloss"}, {"pattern-angle"})},
  {N_("Color"), FB_ROWS({"tint-opacity"}, {"tint"}, {"saturation"}, {"brightness"}, {"light"})},
  {N_("Edge and shadow"), FB_ROWS({"rim"}, {"edge-shade"}, {"rim-width"}, {"refraction"}, {"bevel"},
                                  {"dispersion"}, {"shadow"}, {"shadow-size"}, {"shadow-offset"},
                                  {"light-angle"})},
  {N_("Surface"), FB_ROWS({"grain"}, {"scatter"}, {"scatter-size"}, {"dither"}, {"seed"})},
  {N_("Lens"), FB_ROWS({"highlights"}, {"blades"}, {"blade-angle"}, {"aspect"}, {"near-blur"},
                       {"photo-grain"})},
  {N_("Position"), FB_ROWS(WHEN_ACTIVE("start-x"), WHEN_ACTIVE("start-y"), WHEN_ACTIVE("end-x"),
                           WHEN_ACTIVE("end-y"), WHEN_ACTIVE("focus-x"), WHEN_ACTIVE("focus-y"),
                           WHEN_ACTIVE("focus-z")), has_handles},
  {N_("Depth and camera"), FB_DEPTH_ROWS, fb_order_has_depth},
  {N_("Sampling"), FB_ROWS({"sample"}, {"edge"}, {"smoothness"})},
  {0},
};
// clang-format on

const FbLayout fb_frost_layout = {"frosted-glass", groups, "radius", &fb_frost_overlay};
