// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/blur/exact/sweep.h"

// The sum that `sweep` describes, around each pixel. Takes over the sweep. `input` must be endless.
FbStage *fb_exact_stage(FbStage *input, FbSweep sweep);
