// SPDX-License-Identifier: GPL-3.0-or-later
// Which layer is the photo, and which its depth. Only people get this help; scripts say both.
#pragma once

#include "ui/document.h"

// If the filter wants depth and the order has none, looks for a likely layer. Where the target
// itself is that layer, the photo beneath it becomes the target. Failing that, it goes on as below.
void fb_pair_layers(FbDocument *document, FbOrder *order);

// If the filter wants distances and the order has none, takes them from the photo, provided that
// this needs no download.
void fb_pair_with_photo(const FbDocument *document, FbOrder *order);

// Could the target have depth of its own? A mask, a channel or a card has none.
bool fb_pair_is_photo(const FbDocument *document, const FbOrder *order);

// What must be downloaded before the order's depth can be estimated; 0 if no download would help.
uint64_t fb_pair_missing_bytes(const FbOrder *order);

// Is it a shape or text that leaves room for a picture to show, and is there one beneath it?
bool fb_pair_could_be_card(const FbDocument *document, int target);

// For when the preset `name` has just been applied to `settings`. If it is a pane and the target
// could be a card, this has it frost what is below.
void fb_pair_with_preset(const FbDocument *document, int target, const char *name,
                         FbSettings *settings);

// Could the depth be filtered, with the target as its depth?
bool fb_pair_can_swap(const FbDocument *document, const FbOrder *order);

// The depth layer, if it would cover the result or be frosted; else FB_NO_LAYER.
int fb_pair_layer_to_hide(const FbDocument *document, const FbOrder *order);
