// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/private.h"

static bool with_true_disc(const FbSettings *settings, bool has_depth) {
  const FbFrostSettings *frost = fb_frost(settings);
  return frost->smoothness == FB_TRUE_DISC || frost->vary.mode != FB_VARY_NONE;
}

static bool with_blades(const FbSettings *settings, bool has_depth) {
  return with_true_disc(settings, has_depth) && fb_frost(settings)->lens.blades > 0;
}

static bool with_focus_by_depth(const FbSettings *settings, bool has_depth) {
  return fb_frost(settings)->vary.mode == FB_VARY_DEPTH;
}

// clang-format off
const FbKey fb_lens_keys[] = {
  {"highlights", N_("Highlights"),
   N_("Turns blurred lamps and glints into bright discs. More makes them brighter."),
   FB_KEY_NUMBER, FROST_FIELD(lens.highlights), "0", {0, 100}},
  {"blades", N_("Blades"), N_("0 makes lights round, and 3 to 16 makes them polygons."),
   FB_KEY_WHOLE, FROST_FIELD(lens.blades), "0", {0, 16}, .active = with_true_disc},
  {"blade-angle", N_("Blade angle"), N_("Turns the polygon. At 0, a corner is up."),
   FB_KEY_NUMBER, FROST_FIELD(lens.blade_angle), "0", {-360, 360}, {0, 120}, "°",
   .active = with_blades},
  {"near-blur", N_("Foreground blur"),
   N_("How strongly things in front of the focus are blurred. At 0 they stay sharp."),
   FB_KEY_NUMBER, FROST_FIELD(lens.near_blur), "100", {0, 100}, .unit = "%",
   .active = with_focus_by_depth},
  {"photo-grain", N_("Restore grain"),
   N_("How much of the photo's own grain the blurred areas get back. Sharp areas get none."),
   FB_KEY_NUMBER, FROST_FIELD(lens.photo_grain), "0", {0, 200}, .unit = "%"},
  {"focus-z", N_("Focus distance"),
   N_("The distance to focus at, in scene units. 0 focuses on the surface at the focus point."),
   FB_KEY_NUMBER, FROST_FIELD(lens.focus_z), "0", {0, INFINITY}, {0, 100},
   .active = with_focus_by_depth, .scope = FB_SCOPE_PICTURE},
  {0},
};
// clang-format on
