// SPDX-License-Identifier: GPL-3.0-or-later
// `light=perceptual`: between these two stages, values are on the sRGB curve, as a browser's are.
#pragma once

#include "core/filter.h"

// The values of a mask or channel are not light, and get no curve.
static inline bool fb_light_is_perceptual(const FbJob *job) {
  return job->settings->frost.light == FB_LIGHT_PERCEPTUAL && !job->inputs->coverage;
}

// `input` has straight alpha, and the result has `form`.
FbStage *fb_perceptual_stage(FbStage *input, FbAlphaForm form);

// Straight alpha in and out.
FbStage *fb_linear_stage(FbStage *input);

// Are the values on that curve as they are stored?
bool fb_format_is_perceptual(const FbFormat *format);

void fb_color_to_perceptual(float rgba[4]);
