// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/rect.h"

// Lets each cell whose `cost` is infinite take the value that reaches it most cheaply. A value
// pays its cell's `toll` for each step, or 1 without tolls. Values and tolls may both be NULL.
void fb_flood_cheapest(FbSize size, float *cost, float *values, float *toll);
