// SPDX-License-Identifier: GPL-3.0-or-later
// How far each pixel near the outline of the pane lies from it, and which way is in. The pane is
// the card's shape, or else the selection, or else the layer. Time and memory go with the length
// of the outline, whatever the width.
#pragma once

#include "core/filter.h"
#include "core/frost/bevel/border.h"

typedef struct FbRelief FbRelief;

// For a border of `width` pixels of the layer. `slot` is its place in the memo.
FbRelief *fb_relief_get(const FbJob *job, double width, const char *slot, GError **error);
void fb_relief_unref(FbRelief *relief);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbRelief, fb_relief_unref)

// The border within `rect` of the view. A run may reach into the slack of its row.
FbBorder fb_relief_border(const FbRelief *relief, FbScratch *scratch, FbRect rect);
