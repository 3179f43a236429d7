// SPDX-License-Identifier: GPL-3.0-or-later
// A kernel a few pixels across is quickest as a plain table of weights, as its sums then fit in
// registers.
#pragma once

#include "core/blur/exact/sweep.h"

bool fb_dense_suits(const FbSweep *sweep);

// As fb_exact_stage(), for a sweep that suits.
FbStage *fb_dense_stage(FbStage *input, FbSweep sweep);
