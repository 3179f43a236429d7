// SPDX-License-Identifier: GPL-3.0-or-later
// Color Spread as a new image with a layer for each frame, the first at the bottom.
#pragma once

#include "plug-in/apply/apply.h"

// Refuses frames that would not fit in memory.
bool fb_animation_check(const FbSettings *settings, const FbDrawable *layer, GError **error);

// Returns the top layer, or FB_NO_ID.
FbItemId fb_animation_write(const FbJob *job, const FbDrawable *layer, const FbCall *call,
                            GError **error);
