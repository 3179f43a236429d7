// SPDX-License-Identifier: GPL-3.0-or-later
// What a version of GIMP does for the code in this folder. One thread at a time may call it.
#pragma once

#include "core/pixels/pixels.h"

#include <gegl.h>

// GIMP's own identifiers. An item is a layer, a group, a mask, a channel or a selection.
typedef int32_t FbImageId, FbItemId;
enum { FB_NO_ID = -1 };

typedef enum { FB_ITEM_LAYER, FB_ITEM_GROUP, FB_ITEM_MASK, FB_ITEM_CHANNEL } FbItemKind;

typedef struct {
  FbItemKind kind;
  FbImageId image;
  FbRect bounds;      // on the canvas
  const Babl *format; // the layout of its pixels; the colour space is the image's
  bool attached;      // it has been added to its image
  bool indexed, visible, pixels_locked, alpha_locked;
} FbItemInfo;

// False if there is no such drawable.
bool fb_host_item_info(FbItemId item, FbItemInfo *info);
char *fb_host_item_name(FbItemId item);
void fb_host_item_set_visible(FbItemId item, bool visible);
GeglBuffer *fb_host_item_buffer(FbItemId item);

// The part of the item within the selection's bounds, in its own coordinates; all of it if nothing
// is selected.
FbRect fb_host_selected_area(FbItemId item);

// Pixels written to the shadow reach the item, through the selection, only when it is merged.
GeglBuffer *fb_host_shadow_buffer(FbItemId item);
void fb_host_merge_shadow(FbItemId item, FbRect area);

// FB_NO_ID if there is none.
FbItemId fb_host_layer_named(FbImageId image, const char *name);

// Of FbImageId, the newest first.
GArray *fb_host_images(void);
FbSize fb_host_image_size(FbImageId image);
// The file that it was opened from or saved to, or NULL.
char *fb_host_image_file(FbImageId image);

// The image's ICC profile, or NULL if it has none of its own.
GBytes *fb_host_image_profile(FbImageId image);

// New items are in no image's stack until they are inserted, so making them changes nothing.
// A copy of a layer that can be written to; of a group, an empty layer in its place.
FbItemId fb_host_layer_copy(FbItemId layer, const char *name);
FbItemId fb_host_layer_new(FbImageId image, const char *name, FbRect bounds, bool alpha);
FbItemId fb_host_channel_new(FbImageId image, const char *name); // hidden, and empty
void fb_host_item_delete(FbItemId item);

// Directly above `sibling`, or on top for FB_NO_ID.
void fb_host_layer_insert(FbImageId image, FbItemId layer, FbItemId sibling);
// Leaves the active drawable as it is.
void fb_host_channel_insert(FbImageId image, FbItemId channel);
// Uses up a new channel to replace the selection, which it returns.
FbItemId fb_host_select_channel(FbImageId image, FbItemId channel);

// An empty image with the mode, precision, resolution and profile of `model`. It keeps no undo
// steps until it is finished.
FbImageId fb_host_image_new(FbImageId model, FbSize size);
// Runs `work`, and has the image deleted if this process ends meanwhile. To GIMP the work is a call
// of its own, so progress must begin inside it.
typedef void FbHostWork(void *data);
void fb_host_image_fill(FbImageId image, FbHostWork *work, void *data);
void fb_host_image_finish(FbImageId image, bool show);
void fb_host_image_delete(FbImageId image);

void fb_host_undo_begin(FbImageId image);
void fb_host_undo_end(FbImageId image);

void fb_host_progress_begin(const char *text);
void fb_host_progress(double fraction);
void fb_host_progress_end(void);
