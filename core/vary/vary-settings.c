// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/vary-settings.h"

#include "core/settings/settings.h"

static bool with_gradient(const FbSettings *settings, bool has_depth) {
  return settings->frost.vary.mode == FB_VARY_GRADIENT;
}

static bool with_focus(const FbSettings *settings, bool has_depth) {
  return settings->frost.vary.mode == FB_VARY_DEPTH;
}

static const FbChoice modes[] = {
    {"none", N_("Same everywhere")},
    {"gradient", N_("Along a gradient")},
    {"map", N_("By a map")},
    {"depth", N_("By depth")},
    {0},
};

// clang-format off
const FbKey fb_vary_keys[] = {
  {"vary", N_("Vary"),
   N_("Gives each pixel a radius of its own: along a gradient, from a map in which white is the "
      "full radius, or by depth, as a lens does."),
   FB_KEY_CHOICE, FB_FIELD(frost.vary.mode), "none", .choices = modes},
  {"start-x", N_("Start X"), N_("Where the gradient is still sharp, in percent of the width."),
   FB_KEY_NUMBER, FB_FIELD(frost.vary.start_x), "50", {-500, 600}, {0, 100}, "%",
   .active = with_gradient, .scope = FB_SCOPE_PICTURE},
  {"start-y", N_("Start Y"), N_("Where the gradient is still sharp, in percent of the height."),
   FB_KEY_NUMBER, FB_FIELD(frost.vary.start_y), "50", {-500, 600}, {0, 100}, "%",
   .active = with_gradient, .scope = FB_SCOPE_PICTURE},
  {"end-x", N_("End X"), N_("Where the gradient reaches the full radius, in percent of the width."),
   FB_KEY_NUMBER, FB_FIELD(frost.vary.end_x), "50", {-500, 600}, {0, 100}, "%",
   .active = with_gradient, .scope = FB_SCOPE_PICTURE},
  {"end-y", N_("End Y"),
   N_("Where the gradient reaches the full radius, in percent of the height."),
   FB_KEY_NUMBER, FB_FIELD(frost.vary.end_y), "100", {-500, 600}, {0, 100}, "%",
   .active = with_gradient, .scope = FB_SCOPE_PICTURE},
  {"focus-x", N_("Focus X"), N_("The point to focus on, in percent of the width."),
   FB_KEY_NUMBER, FB_FIELD(frost.vary.focus_x), "50", {0, 100}, .unit = "%",
   .active = with_focus, .scope = FB_SCOPE_PICTURE},
  {"focus-y", N_("Focus Y"), N_("The point to focus on, in percent of the height."),
   FB_KEY_NUMBER, FB_FIELD(frost.vary.focus_y), "50", {0, 100}, .unit = "%",
   .active = with_focus, .scope = FB_SCOPE_PICTURE},
  {"focus-range", N_("Sharp range"),
   N_("How much stays sharp before and behind the focus, in percent of the way to the depth that "
      "is furthest out of focus."),
   FB_KEY_NUMBER, FB_FIELD(frost.vary.focus_range), "10", {0, 99}, .unit = "%",
   .active = with_focus},
  {0},
};
// clang-format on
