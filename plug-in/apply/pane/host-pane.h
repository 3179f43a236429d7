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

// Of FbItemId, the top one first.
GArray *fb_host_channels(FbImageId image);
// FB_NO_ID if the layer has no mask.
FbItemId fb_host_layer_mask(FbItemId layer);

// All of the canvas if nothing is selected.
FbRect fb_host_selection_bounds(FbImageId image);
// The selection, as a channel; FB_NO_ID if nothing is selected.
FbItemId fb_host_selection_mask(FbImageId image);

// A copy that keeps no undo steps, for fb_host_image_delete(). Its stack is in the same order.
FbImageId fb_host_image_copy(FbImageId image);
// Cuts such a copy down to `area` of its canvas, and returns a new layer in it, with alpha, that
// holds what is visible.
FbItemId fb_host_image_visible_part(FbImageId copy, FbRect area);

// Gives a new layer what the user has set on `old`: its name, visibility, opacity, mode, color tag,
// link and mask. The mask moves along if both layers have one size, and else stays on the canvas.
void fb_host_layer_take_after(FbItemId layer, FbItemId old);

// Puts a new layer directly under `sibling`, in place of `old` unless that is FB_NO_ID. It is
// selected only if that was.
void fb_host_layer_put_under(FbImageId image, FbItemId layer, FbItemId sibling, FbItemId old);
void fb_host_layer_activate(FbImageId image, FbItemId layer);

// A new layer for `image` that is like one made for another.
FbItemId fb_host_layer_copy_to(FbImageId image, FbItemId layer);

// Text that is saved with the item, copied with it and undone with it. NULL if there is none.
char *fb_host_item_tag(FbItemId item, const char *name);
void fb_host_item_set_tag(FbItemId item, const char *name, const char *text);
