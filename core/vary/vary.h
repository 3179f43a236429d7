// SPDX-License-Identifier: GPL-3.0-or-later
// Frosted Glass with a radius of its own for each pixel, from a gradient, a map or depth.
//
// shares/ says how much of the radius each pixel gets. layers/ sorts the pixels by that, and puts
// their blurs together. discs/ works out the means.
#pragma once

#include "core/filter.h"
#include "core/vary/layers/varying.h"

// Does it read the depth drawable or file, as a map or as depth?
static inline bool fb_vary_uses_depth(const FbSettings *settings) {
  return settings->frost.vary.mode >= FB_VARY_MAP;
}

bool fb_vary_check(const FbSettings *settings, bool has_depth, GError **error);

// Stands in for fb_blur_stage() unless the mode is FB_VARY_NONE: see fb_varying_stage().
FbStage *fb_vary_stage(FbStage *source, const FbJob *job, const FbBlur *blur, GError **error);
