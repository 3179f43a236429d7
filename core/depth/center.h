// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/depth/depth.h"

// Moves (x, y), which is on sky, well into the closest large surface of the layer.
bool fb_depth_find_surface(const FbDepth *depth, FbSize layer, int *x, int *y, GError **error);
