// SPDX-License-Identifier: GPL-3.0-or-later
// Puts a tile together from the layers of the bands that show in it.
#pragma once

#include "core/vary/layers/layer.h"

// Without depth: each pixel takes the means of the bands that it belongs to.
void fb_join_layers(const FbSurvey *survey, const FbLayer layers[], FbScratch *scratch,
                    const FbTile *tile);

// With depth: from the focus backwards, layers fill what those before them have left. Those in
// front of the focus are then laid over that.
void fb_stack_layers(const FbSurvey *survey, const FbLayer layers[], FbScratch *scratch,
                     const FbTile *tile);
