// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/depth/surface/surface.h"

// What the map was taken for, in the user's language.
char *fb_depth_summarize(const FbDepthSurface *surface, const FbDepthReading *reading);
