// SPDX-License-Identifier: GPL-3.0-or-later
// Pixels changed by a second, grey chain: a selection, a shape, or the blur of one.
#pragma once

#include "core/frost/weigh-kernels.h"
#include "core/stages/stage.h"

void fb_weigh_tile(const FbTile *tile, const FbStage *weights, FbWeighRow how, FbScratch *scratch);

// Takes over both chains. If either is NULL, so is the result.
FbStage *fb_weigh_stage(FbStage *input, FbStage *weights, FbWeighRow how);
