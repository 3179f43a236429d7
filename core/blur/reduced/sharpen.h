// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"

// Takes back the softening that reducing to `cell` and enlarging again add to a disc's outline.
// They spread a point by a variance of 5/12, which a strength of 5/24 cancels in smooth areas.
FbStage *fb_sharpen_stage(FbStage *input, FbCellSize cell, float strength);
