// SPDX-License-Identifier: GPL-3.0-or-later
// One picture for the preview, and what was learned in making it.
#pragma once

#include "core/render.h"
#include "ui/document.h"
#include "ui/render/outlines.h"
#include "ui/render/preparer.h"
#include "ui/render/screen.h"

typedef enum { FB_SHOW_RESULT, FB_SHOW_DEPTH, FB_SHOW_MASK, FB_SHOW_ORIGINAL } FbShow;

typedef struct {
  FbOrder order;
  FbShow show;
  bool split;  // the original is wanted as well
  FbSize size; // of the whole target, as drawn
  FbRect area; // the visible part of that; if it is empty, pixels are only read and prepared
  unsigned serial;
  int64_t time;     // monotonic
  unsigned attempt; // see fb_preparer_poll()
  bool focus;       // what is in focus is to be marked
} FbRequest;

// A part of the target, drawn at some scale.
typedef struct {
  cairo_surface_t *surface; // NULL if there is none
  FbSize size;              // of the whole target, at that scale
  FbRect area;
} FbPatch;

typedef struct {
  FbRequest request; // with its order fitted, if that was due and there is depth
  bool awaits_depth; // so it shows the original, and another frame will follow
  bool depth_failed; // `error` says why the photo gave no depth
  FbPatch shown;     // the original, if the filter failed; none if nothing could be read
  FbPatch original;  // if split
  FbPatch focus;     // a mask of what is in focus, if that was asked for
  int coarseness;    // of `shown`: 1 if it is exact, 2 for a draft of half the width, and so on
  int64_t building, drawing; // microseconds that the filter's graph took
  FbDepth *depth;            // NULL if there is none, or it could not be read
  FbSphere sphere;           // Color Spread's
  bool has_sphere;
  GArray *outlines;                // as from fb_outlines_trace(), or NULL
  bool has_card, card_hides_frost; // under `source=below`
  GError *error;
} FbFrame;

// What lasts from frame to frame. One thread at a time may use it.
typedef struct {
  FbDocument *document;
  FbMemo *memo, *draft_memo;
  FbPreparer *preparer;
  FbScreen *screen;
  GCancellable *closing; // stops even the work that later frames could have used

  FbMemo *thumbnail_memo;
  FbOrder order;  // of the last frame
  bool ready;     // it had its pixels and its depth
  bool displaced; // since then, a thumbnail has made the document read others
} FbStudio;

// Takes over `memo` in place of all that was kept. NULL leaves the studio with no memos.
void fb_studio_set_memo(FbStudio *studio, FbMemo *memo);

// `overtaken` stops only the work that is this frame's alone.
FbFrame *fb_frame_render(FbStudio *studio, const FbRequest *request, int coarseness,
                         GCancellable *overtaken);
// Draws from the last frame's pixels and depth, unless the request is for another `source`, or
// wants depth where that frame had none. It never has depth estimated. NULL if the settings cannot
// be drawn, or if it is cancelled.
cairo_surface_t *fb_thumbnail_render(FbStudio *studio, const FbRequest *request,
                                     GCancellable *cancellable);
void fb_frame_free(FbFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbFrame, fb_frame_free)

static inline bool fb_frame_is_draft(const FbFrame *frame) {
  return frame->coarseness > 1;
}
