// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/vary/discs/discs.h"
#include "core/vary/shares/shares.h"

// Each pixel becomes the mean of the disc that its share picks, or zeros if that is negative.
// `input` must have no edge. The discs and the shares are borrowed.
FbStage *fb_gather_stage(FbStage *input, const FbDiscs *discs, FbShares *shares);
