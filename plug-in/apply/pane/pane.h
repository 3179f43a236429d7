// SPDX-License-Identifier: GPL-3.0-or-later
// A call of Frosted Glass with `source=below`. What it filters is the canvas as seen under the
// card.
#pragma once

#include "plug-in/apply/apply.h"
#include "plug-in/apply/pane/card.h"

// The part of the canvas that the frost covers, with its shadow. Fails if the selection leaves out
// all of the card.
bool fb_pane_area(const FbCard *card, const FbPicture *shape, const FbCall *call, FbRect *area,
                  GError **error);

// Returns the new frost, or FB_NO_ID.
FbItemId fb_pane_write(const FbJob *job, const FbCard *card, const FbCall *call, GError **error);
