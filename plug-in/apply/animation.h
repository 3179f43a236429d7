// SPDX-License-Identifier: GPL-3.0-or-later
// An animation as a new image with a layer for each frame, the first at the bottom, or as a file.
#pragma once

#include "plug-in/apply/apply.h"

// Refuses frames that would not fit in memory, and an `export` that cannot succeed.
bool fb_animation_check(const FbSettings *settings, const FbDrawable *layer, GError **error);

// Returns the top layer, or after an export `layer` itself, which is untouched; or FB_NO_ID.
FbItemId fb_animation_write(const FbJob *job, const FbDrawable *layer, const FbCall *call,
                            GError **error);
