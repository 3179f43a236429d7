// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/vary/discs/discs.h"
#include "core/vary/shares/shares.h"

// Each pixel becomes the mean of the disc that its share picks, or zeros if that is negative.
// `input` must have no edge. The shares are used up. Returns false, having filled nothing, if all
// of them are negative.
bool fb_gather(const FbStage *input, const FbDiscs *discs, FbPlane shares, FbScratch *scratch,
               const FbTile *tile);

// The same as a stage, which borrows the discs and the shares.
FbStage *fb_gather_stage(FbStage *input, const FbDiscs *discs, FbShares *shares);
