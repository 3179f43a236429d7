// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"

// Across the bevel, each pixel comes from further inside the pane: by `refraction` at the very
// edge. Returns `chain` as it is if that is 0.
FbStage *fb_add_refraction(FbStage *chain, const FbJob *job, GError **error);

// No sample is further from its pixel than this, in the layer's pixels.
double fb_refraction_distance(const FbFrostSettings *frost, FbView view);
