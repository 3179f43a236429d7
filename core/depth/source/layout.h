// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/depth/source/map.h"

// Narrows the map to the right half of a photo and map side by side, and finds its color scale.
// Fails on a color picture.
bool fb_depth_find_layout(FbDepthMap *map, GError **error);
