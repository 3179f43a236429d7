// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/depth/field/field.h"

// Gives the field its patches: each has the value of a pixel close by, never a blend.
bool fb_depth_patch_holes(FbDepthField *field, FbDepthType type, GCancellable *cancellable,
                          GError **error);

// Lets each cell whose `cost` is infinite take the value that reaches it most cheaply. A value
// pays its cell's `toll` for each step, or 1 without tolls. Values and tolls may both be NULL.
void fb_flood_cheapest(FbSize size, float *cost, float *values, float *toll);
