// SPDX-License-Identifier: GPL-3.0-or-later
// One call of a filter on an image, for every host.
#pragma once

#include "core/render.h"
#include "plug-in/apply/drawable.h"

typedef struct {
  FbImageId image;
  FbItemId drawable, depth; // depth may be FB_NO_ID
  FbSettings settings;

  // The rest is for the dialog, and scripts leave it empty.
  bool interactive; // shows a new image
  bool previewed;   // someone has seen the result, so a doubtful depth map is no error
  FbItemId hide;    // a layer that would cover the result, hidden in the same step; or 0
  GCancellable *cancellable;
  // Called on this thread, at least every 0.1 s until the image starts to change.
  void (*progress)(double fraction, void *data);
  void *progress_data;

  const char *title; // of a menu entry that is not the filter's own, to be translated; or NULL
  // Of FbPair, if the call is part of an update of all these. It then ignores the selection, and
  // returns the new frost without putting it in the image.
  const GArray *update;
} FbCall;

// For its progress, and for a layer or channel that it makes.
static inline const char *fb_call_title(const FbCall *call) {
  return _(call->title ? call->title : call->settings.filter->title);
}

static inline bool fb_call_reads_depth_drawable(const FbCall *call) {
  return call->depth != FB_NO_ID && !call->settings.depth.file &&
         fb_depth_use(&call->settings) != FB_USES_NO_DEPTH;
}

// The filter that can do what the key stands for, such as "source" for frosting below a card.
const FbFilter *fb_filter_with_key(const char *name);

// Refuses all that fb_call_apply() would before it reads any pixels.
bool fb_call_check(const FbCall *call, GError **error);

// Returns the drawable that holds the result, having made one undo step. On failure it returns
// FB_NO_ID, and the image is as it was.
FbItemId fb_call_apply(const FbCall *call, GError **error);
