// SPDX-License-Identifier: GPL-3.0-or-later
// Color Spread's frost, which clears as the colour arrives.
#pragma once

#include "core/spread/coverage.h"

// The part of the layer that `rect` needs. Without depth only.
FbRect fb_outside_blur_reads(const FbSettings *settings, FbSize layer, FbRect rect);

// Blurs `painted` by as much as each pixel is left uncovered, with straight alpha in and out.
// Takes over `painted`, even if it fails, and `coverage` must last as long as that.
FbStage *fb_outside_blur_stage(FbStage *painted, const FbCoverage *coverage, const FbJob *job,
                               GError **error);
