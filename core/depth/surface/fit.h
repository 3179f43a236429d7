// SPDX-License-Identifier: GPL-3.0-or-later
// Where a map lies on the layer.
#pragma once

#include "core/depth/depth-settings.h"
#include "core/inputs.h"

// `place` gets the map's bounds, in the layer's pixels.
bool fb_depth_fit(FbDepthFit fit, const FbDepthInput *input, FbSize map, FbSize layer,
                  FbRect *place, GError **error);
