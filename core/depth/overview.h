// SPDX-License-Identifier: GPL-3.0-or-later
// What is found by looking over all of the layer's depth, at a small size.
#pragma once

#include "core/depth/depth.h"

// Moves (x, y), which is on sky, well into the closest large surface of the layer.
bool fb_depth_find_surface(const FbDepth *depth, FbSize layer, int *x, int *y, GError **error);

// Leaves both as they are if it sees only sky.
bool fb_depth_find_extremes(const FbDepth *depth, FbSize layer, float *nearest, float *farthest,
                            GError **error);
