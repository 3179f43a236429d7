// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"

enum { FB_SHARPEN_REACH = 2 }; // in cells

// Takes back the softness that reducing and enlarging add to `means`. The plain blur's sharpening
// keeps close to the neighbors' range, which would cut off the peaks that cells this large lose.
FbStage *fb_sharpen_means_stage(FbStage *means, FbCellSize cell);
