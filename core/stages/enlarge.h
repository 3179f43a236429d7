// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"

// From cells back to pixels, bilinearly.
FbStage *fb_enlarge_stage(FbStage *input, FbCellSize cell);
