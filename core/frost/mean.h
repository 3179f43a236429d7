// SPDX-License-Identifier: GPL-3.0-or-later
// The first half of Frosted Glass: the mean of each pixel's disc, mixed with the picture.
#pragma once

#include "core/blur/blur.h"
#include "core/filter.h"

FbBlur fb_frost_blur(const FbFrostSettings *frost, FbView view);

// What a full-size render of `rect` reads, perhaps past the layer.
FbRect fb_mean_reads(const FbFrostSettings *frost, FbSize layer, FbRect rect);

// Straight alpha, in the light that the settings name.
FbStage *fb_mean_stage(const FbJob *job, GError **error);

// Are there pixels that `sample=selection` keeps out?
static inline bool fb_samples_selection(const FbJob *job) {
  return job->settings->frost.sample == FB_SAMPLE_SELECTION && job->inputs->selection;
}

FbStage *fb_selection_stage(const FbJob *job, GError **error);
