// SPDX-License-Identifier: GPL-3.0-or-later
// The stages that turn coverage or depth into pixels. Each takes over what it is given.
#pragma once

#include "core/spread/coverage.h"

// Drains the colour of `source` where it is not covered, and draws the boundary. Straight alpha.
FbStage *fb_paint_stage(FbStage *source, FbCoverage *coverage, const FbSpreadSettings *spread,
                        const FbFormat *format);

// The coverage itself, as grey.
FbStage *fb_mask_stage(FbCoverage *coverage);

// Grey that is linear in 1/z: the nearest surface is 1, and the farthest and the sky are 0.
FbStage *fb_nearness_stage(FbDepth *depth, FbView view);
