// SPDX-License-Identifier: GPL-3.0-or-later
// What preparing a map leaves for reading it. Private to this folder.
#pragma once

#include "core/depth/depth.h"
#include "core/depth/surface/surface.h"

struct FbDepth {
  FbDepthInfo info;
  FbDepthReading reading;
  double far; // auto moves the default out for a Z buffer
  FbDepthSurface *surface;
  FbSize layer;
  FbDepthFormula formula;
  double focal_length; // 0 unless the map is radial
};

// The z of a range of values, before any correction for a radial map.
FbDepthBounds fb_depth_bounds_of_values(const FbDepth *depth, FbDepthRange range);
