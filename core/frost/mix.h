// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/stage.h"

typedef struct {
  float share;     // of the mean in the result
  bool opaque;     // the layer has no alpha, so the mean's is only a weight
  bool lock_alpha; // the result has the sharp picture's alpha
} FbMix;

// Lays the premultiplied `mean` over the straight `sharp` picture, and gives straight alpha. Where
// the mean has no weight, the sharp picture's colour stays. Takes over both chains. If either is
// NULL, so is the result.
FbStage *fb_mix_stage(FbStage *mean, FbStage *sharp, FbMix mix);
