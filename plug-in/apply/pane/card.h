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

// `drawable` is a layer, a group, or the mask of either.
bool fb_card_open(FbCard *card, const FbDrawable *drawable, GError **error);

// Puts the new layer `frost` under the card, in place of its earlier frost.
void fb_card_adopt(const FbCard *card, FbItemId frost);
