// SPDX-License-Identifier: GPL-3.0-or-later
// Pixels changed by a second, grey chain: a selection, a shape, or the blur of one.
#pragma once

#include "core/frost/weigh-kernels.h"
#include "core/pixels/picture.h"
#include "core/stages/stage.h"

void fb_weigh_tile(const FbTile *tile, const FbStage *weights, FbWeighRow how, FbScratch *scratch);

// Takes over both chains. If either is NULL, so is the result.
FbStage *fb_weigh_stage(FbStage *input, FbStage *weights, FbWeighRow how);

// The same, for weights that are 1 wherever `mask` is full within `reach`: they are not read there.
FbStage *fb_weigh_by_mask_stage(FbStage *input, FbStage *weights, FbWeighRow how,
                                const FbPicture *mask, FbSize reach);
