// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"

enum { FB_SHARPEN_REACH = 2 }; // in cells

// Takes back the softness that reducing to `cell` and enlarging again add to `means`. Together they
// spread a point by a variance of 5/12, which a strength of 5/24 cancels in smooth areas. More
// suits sharp peaks.
FbStage *fb_sharpen_stage(FbStage *means, FbCellSize cell, float strength);
