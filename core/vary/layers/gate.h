// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"
#include "core/vary/layers/survey.h"

// Spares `input`, whose pixels are cells, where the band is more than `reach` pixels away, and
// gives zeros there. The survey is borrowed.
FbStage *fb_gate_stage(FbStage *input, FbSurvey *survey, int band, FbCellSize cell, FbSize reach);
