// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/settings/key.h"
#include "core/settings/length.h"
#include "core/stages/edge.h"
#include "core/vary/vary-settings.h"

#define FB_MAX_BLUR_RADIUS 10000

typedef struct {
  FbLength radius;    // across
  double aspect;      // the upright radius, as a multiple of that
  int64_t smoothness; // samples across the disc; 100 is the true disc
  double mix;         // % of the blur in the result
  FbEdge edge;
  FbVarySettings vary;
} FbFrostSettings;

extern const FbKey fb_frost_keys[];
