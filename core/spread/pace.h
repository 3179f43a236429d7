// SPDX-License-Identifier: GPL-3.0-or-later
// How far the colour has come in each frame of an animation.
#pragma once

#include "core/spread/sphere.h"

typedef struct {
  double radius; // in pixels; negative while only the soft edge has appeared
  double sky;    // how much of its colour the sky has
} FbProgress;

// A still has the radius of its settings.
bool fb_progress_at_frame(FbProgress *reached, const FbSettings *settings, const FbSphere *sphere,
                          GError **error);
