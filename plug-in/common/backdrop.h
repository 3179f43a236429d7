// SPDX-License-Identifier: GPL-3.0-or-later
// What is visible on one side of a card, as a picture of the canvas's size.
#pragma once

#include "plug-in/common/card.h"

typedef enum { FB_UNDER_CARD, FB_OVER_CARD } FbSideOfCard;

// Holds `area`, and leaves out the card's earlier frost. The user's image is not touched.
FbPicture *fb_backdrop_read(const FbCard *card, FbSideOfCard side, FbRect area,
                            GCancellable *cancellable, GError **error);
