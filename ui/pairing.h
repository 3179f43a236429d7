// SPDX-License-Identifier: GPL-3.0-or-later
// Which layer is the photo, and which its depth. Only people get this help; scripts say both.
#pragma once

#include "ui/document.h"

// If the filter wants depth and the order has none, looks for a likely layer. Where the target
// itself is that layer, the photo beneath it becomes the target.
void fb_pair_layers(FbDocument *document, FbOrder *order);

// Does it leave room for a picture to show, and is there one beneath it?
bool fb_pair_could_be_card(const FbDocument *document, int target);

// Could the depth be filtered, with the target as its depth?
bool fb_pair_can_swap(const FbDocument *document, const FbOrder *order);

// The depth layer, if it would cover the result or be frosted; else FB_NO_LAYER.
int fb_pair_layer_to_hide(const FbDocument *document, const FbOrder *order);
