// SPDX-License-Identifier: GPL-3.0-or-later
// The layers keep rows of cells as tall as their discs and as wide as what is prepared. Where that
// would take too much memory, the picture is worked through in upright strips.
#pragma once

#include "core/vary/layers/survey.h"

// A whole number of tiles, or 0 if there is no need. It allows for every band to show.
int fb_strip_width(FbSurvey *survey, FbSize tile);
