// SPDX-License-Identifier: GPL-3.0-or-later
// Where a band's chains start. The survey is borrowed.
#pragma once

#include "core/vary/layers/survey.h"

// The source, times how much each pixel belongs to the band.
FbStage *fb_members_stage(const FbSurvey *survey, int band);

// The band's weights: see band-kernels.h.
FbStage *fb_weights_stage(const FbSurvey *survey, int band);
