// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/render/grid.h"

// Takes a sensor's noise out of a field of distances, but leaves each slope and each leap as it is.
void fb_contour_denoise(FbGrid *grid, float leap);

// The lines on which a field of distances has the value `level`, each a GArray of FbSpot on the
// layer. Where neighbors differ by more than `leap`, the field passes the level behind something
// nearer, and there is no line.
GPtrArray *fb_contour_trace(const FbGrid *grid, float level, float leap);
