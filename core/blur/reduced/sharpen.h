// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"

// Takes back the softening that reducing to `cell` and enlarging again add to a disc's outline.
FbStage *fb_sharpen_stage(FbStage *input, FbCellSize cell);
