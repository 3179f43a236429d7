// SPDX-License-Identifier: GPL-3.0-or-later
// The transfer curves of a colour space, as tables that undo each other. babl's own pure-gamma
// curves do not: in Adobe RGB a round trip is off by up to 0.005.
#pragma once

#include <babl/babl.h>
#include <stdint.h>

// A table is indexed by the leading bits of a float, and interpolated by the rest.
enum {
  FB_CURVE_LOWEST_EXPONENT = -48,
  FB_CURVE_OCTAVES = 88,
  FB_CURVE_STEP_BITS = 8,
  FB_CURVE_KNOTS = (FB_CURVE_OCTAVES << FB_CURVE_STEP_BITS) + 1,
  FB_BYTE_TABLE_SIZE = 16384,
};

typedef struct {
  float *knots;
  int32_t start[4]; // where each channel's knots begin; equal curves share theirs
} FbCurveTable;

typedef struct {
  FbCurveTable to_linear, from_linear;
  const float *byte_to_linear[3];
  const uint8_t *root_to_byte[3]; // indexed by the square root of linear light
} FbCurves;

// Made once and kept. NULL gives the straight line, which has only the byte tables.
const FbCurves *fb_curves_of_space(const Babl *space);
