// SPDX-License-Identifier: GPL-3.0-or-later
// What a version of GIMP does for panes, besides host.h.
#pragma once

#include "plug-in/apply/host.h"

typedef struct {
  FbItemId parent; // its group, or FB_NO_ID
  FbItemId mask;   // FB_NO_ID if it has none, or that is switched off
  double opacity;  // 0 to 100
  bool floating;   // a floating selection
  bool normal;     // in a mode that simply covers what is beneath
} FbLayerInfo;

// Of a layer or a group.
FbLayerInfo fb_host_layer_info(FbItemId layer);
void fb_host_layer_set_opacity(FbItemId layer, double opacity);

// Of FbItemId: every layer and group, as the Layers dialog lists them with all groups open.
GArray *fb_host_stack(FbImageId image);

// The selection, as a channel; FB_NO_ID if nothing is selected.
FbItemId fb_host_selection_mask(FbImageId image);

// A copy that keeps no undo steps, for fb_host_image_delete(). Its stack is in the same order.
FbImageId fb_host_image_copy(FbImageId image);
// Cuts such a copy down to `area` of its canvas, and returns a new layer in it, with alpha, that
// holds what is visible.
FbItemId fb_host_image_visible_part(FbImageId copy, FbRect area);

// Directly under `sibling`, which becomes the active layer.
void fb_host_layer_insert_under(FbImageId image, FbItemId layer, FbItemId sibling);
void fb_host_layer_remove(FbImageId image, FbItemId layer);

// Text that is saved with the item, copied with it and undone with it. NULL if there is none.
char *fb_host_item_tag(FbItemId item, const char *name);
void fb_host_item_set_tag(FbItemId item, const char *name, const char *text);
