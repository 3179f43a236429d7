// SPDX-License-Identifier: GPL-3.0-or-later
// Frosted Glass with a radius of its own for each pixel, from a gradient, a map or depth.
#pragma once

#include "core/blur/blur.h"
#include "core/filter.h"

// Does it read the depth drawable or file, as a map or as depth?
static inline bool fb_vary_uses_depth(const FbSettings *settings) {
  return settings->frost.vary.mode >= FB_VARY_MAP;
}

bool fb_vary_check(const FbSettings *settings, bool has_depth, GError **error);

// These two stand in for fb_blur_stage() unless the mode is FB_VARY_NONE. `blur` has the full
// radius.

// What is asked of the source when `rect` is filled.
FbRect fb_vary_reads(const FbBlur *blur, FbRect rect);

// Premultiplied in and out. Takes over `source`, even if it fails.
FbStage *fb_vary_stage(FbStage *source, const FbJob *job, const FbBlur *blur, GError **error);
