// SPDX-License-Identifier: GPL-3.0-or-later
// The stages from which a band's chains are put together. What they are given besides `input` is
// borrowed.
#pragma once

#include "core/stages/reduce.h"
#include "core/vary/survey.h"

// Lets several chains read one. Of those that prepare it, the last must ask for the most.
FbStage *fb_borrow_stage(FbStage *chain);

// The source, times how much each pixel belongs to the band.
FbStage *fb_members_stage(const FbSurvey *survey, int band);

// The band's weights: see band-kernels.h.
FbStage *fb_weights_stage(const FbSurvey *survey, int band);

// Spares `input`, whose pixels are cells, where the band is more than `reach` pixels away, and
// gives zeros there.
FbStage *fb_gate_stage(FbStage *input, FbSurvey *survey, int band, FbCellSize cell, FbSize reach);
