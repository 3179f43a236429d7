// SPDX-License-Identifier: GPL-3.0-or-later
// How a slider's travel, from 0 to 1, maps to values, so that small ones are easy to set.
#pragma once

#include "ui/model.h"

typedef struct {
  enum { FB_TAPER_EVEN, FB_TAPER_CUBIC, FB_TAPER_LOG } curve;
  double min, max;
  bool whole;
} FbTaper;

// A length's is in the model's present units.
FbTaper fb_taper_of(const FbModel *model, const FbKey *key);

// Rounded to what a person would type.
double fb_taper_value(FbTaper taper, double position);
double fb_taper_position(FbTaper taper, double value);
