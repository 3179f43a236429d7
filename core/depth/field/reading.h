// SPDX-License-Identifier: GPL-3.0-or-later
// One way of reading a map: its type and what, besides, its special values mean.
#pragma once

#include "core/depth/depth-settings.h"
#include "core/depth/field/values.h"
#include "core/depth/source/map.h"

typedef struct {
  FbDepthType type; // never auto
  bool invert;
  bool guessed;
  bool zero_is_hole;
  bool zero_is_sky;
  float background; // a far plane that the renderer filled in; 0 for none
  bool z_buffer;    // crowded against 1, so that its far plane must be very far
} FbDepthReading;

// The type whose formula applies: inverting makes distance and reciprocal change places.
FbDepthType fb_depth_reading_type(const FbDepthReading *reading);

static inline bool fb_depth_type_is_absolute(FbDepthType type) {
  return type == FB_DEPTH_DISTANCE || type == FB_DEPTH_RECIPROCAL;
}

FbDepthRule fb_depth_reading_rule(const FbDepthReading *reading, const FbDepthMap *map);

// `range` is that of the whole map.
bool fb_depth_reading_formula(const FbDepthReading *reading, const FbDepthSettings *settings,
                              const FbDepthMap *map, FbDepthRange range, FbDepthFormula *formula,
                              GError **error);
