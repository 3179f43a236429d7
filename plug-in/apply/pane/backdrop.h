// SPDX-License-Identifier: GPL-3.0-or-later
// What is visible on each side of a card, as pictures of the canvas's size. All leave out the
// card's earlier frost and the layer that the call hides. In an update, the frosts that have been
// made again are seen in place of all the old ones. The user's image is not touched.
#pragma once

#include "plug-in/apply/apply.h"
#include "plug-in/apply/pane/card.h"

// What lies under the card, within `area`.
FbPicture *fb_backdrop_read(const FbCard *card, FbRect area, const FbCall *call, GError **error);

// The card alone, with its mask and at full opacity.
FbPicture *fb_card_face_read(const FbCard *card, const FbCall *call, GError **error);

// The layers over the card that are in Normal mode: others mean nothing without what is beneath.
// `picture` stays NULL if there are none.
bool fb_foreground_read(const FbCard *card, const FbCall *call, const FbPicture **picture,
                        GError **error);
