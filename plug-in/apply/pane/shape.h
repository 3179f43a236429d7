// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plug-in/apply/pane/card.h"

// The card's alpha times its mask, as FbInputs.shape: scaled so that its highest value is 1, placed
// on the canvas, and cut down to where it is not 0. Refuses a card with nothing on the canvas.
FbPicture *fb_shape_read(const FbCard *card, GCancellable *cancellable, GError **error);
