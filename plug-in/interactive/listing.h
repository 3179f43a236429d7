// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plug-in/interactive/host-dialog.h"
#include "ui/document.h"

// Of FbLayer: the drawables of all open images, those of `image` first. `active` is among them even
// if it is in no list of GIMP's, as a selection is not.
GPtrArray *fb_list_layers(FbImageId image, FbItemId active);

// Finds out FbLayer's `photo` and `frosted` for this layer, or for the one whose mask it is.
void fb_examine_layer(FbDocument *document, FbItemId id);
