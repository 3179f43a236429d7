// SPDX-License-Identifier: GPL-3.0-or-later
// Puts a render where `output` says. GIMP's Cancel button kills a plug-in outright, so nothing in
// the user's image changes until all the pixels are finished.
#pragma once

#include "plug-in/apply/apply.h"

// The part of the layer that will be rendered.
FbRect fb_output_area(const FbSettings *settings, const FbDrawable *layer);

bool fb_output_check(const FbSettings *settings, const FbDrawable *layer, GError **error);

// Returns the drawable that holds the result, or FB_NO_ID.
FbItemId fb_output_write(const FbJob *job, const FbDrawable *layer, const FbCall *call,
                         GError **error);
