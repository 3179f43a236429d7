// SPDX-License-Identifier: GPL-3.0-or-later
// What is in focus under `vary=depth`.
#pragma once

#include "core/render.h"

#include <cairo.h>

// How blurred each depth is.
typedef struct {
  FbLens lens;
  double radius; // where the blur is full, in the layer's pixels
  double limit;  // the largest radius that still looks sharp
} FbSharpness;

static inline bool fb_settings_have_focus(const FbSettings *settings) {
  return fb_depth_use(settings) == FB_USES_DISTANCES;
}

FbSharpness fb_sharpness_of(const FbSettings *settings, const FbDepth *depth, FbSize layer);
// In the layer's pixels.
double fb_sharpness_radius_at(const FbSharpness *sharpness, float z);

// A mask of `area` of the job's view, which is opaque where the picture stays sharp.
cairo_surface_t *fb_focus_mask(const FbJob *job, const FbDepth *depth, FbRect area, GError **error);
