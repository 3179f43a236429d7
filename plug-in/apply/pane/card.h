// SPDX-License-Identifier: GPL-3.0-or-later
// `source=below`: the card is the layer that gives a pane its shape, and its frost is the layer
// that a call puts under it.
#pragma once

#include "plug-in/apply/drawable.h"
#include "plug-in/apply/pane/host-pane.h"

typedef struct {
  FbDrawable layer;
  FbLayerInfo info;
  FbItemId frost; // from an earlier call, or FB_NO_ID
} FbCard;

// Is it in that group, at any depth?
bool fb_layer_is_within(FbItemId layer, FbItemId group);

// `drawable` is a layer, a group, or the mask of either. A frost stands for its card.
bool fb_card_open(FbCard *card, const FbDrawable *drawable, GError **error);

typedef struct {
  FbItemId card, frost;
  FbItemId remade; // a new layer that is to take the frost's place, or FB_NO_ID
} FbPair;

// The pair whose card or frost is the drawable, or has it as its mask. Failing that, all FB_NO_ID.
FbPair fb_pair_of(FbItemId drawable);

// A frost of this card, or of the one that it is a duplicate of. FB_NO_ID if there is none.
FbItemId fb_frost_of_original(FbItemId drawable);

// Of FbPair: all in the image, the lowest frost first.
GArray *fb_pairs_list(FbImageId image);

// Puts the new layer under the card, and removes the frost if there is one.
void fb_pair_renew(FbImageId image, const FbPair *pair);
