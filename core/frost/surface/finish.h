// SPDX-License-Identifier: GPL-3.0-or-later
// Finishes that change each pixel by itself, with straight alpha. Each returns `chain` as it is if
// the settings leave it off.
#pragma once

#include "core/filter.h"

// Saturation, then brightness, then tint, in the light that the settings name.
FbStage *fb_add_tone(FbStage *chain, const FbJob *job, GError **error);

FbStage *fb_add_grain(FbStage *chain, const FbJob *job, GError **error);

// Moves each value by less than half a level of an 8-bit picture, so that rounding it errs to
// neither side, and a value that is on a level stays there.
FbStage *fb_add_dither(FbStage *chain, const FbJob *job, GError **error);
