// SPDX-License-Identifier: GPL-3.0-or-later
// Tells from a map's values what kind of depth they are.
#pragma once

#include "core/depth/field/reading.h"
#include "core/depth/source/source.h"

// Fails if the map looks like a photograph.
bool fb_depth_choose_reading(const FbDepthSource *source, FbDepthReading *reading, GError **error);
