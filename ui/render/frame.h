// SPDX-License-Identifier: GPL-3.0-or-later
// One picture for the preview, and what was learnt in making it.
#pragma once

#include "core/spread/sphere.h"
#include "ui/document.h"
#include "ui/render/screen.h"

typedef enum { FB_SHOW_RESULT, FB_SHOW_DEPTH, FB_SHOW_MASK, FB_SHOW_ORIGINAL } FbShow;

typedef struct {
  FbOrder order;
  FbShow show;
  bool split;  // the original is wanted as well
  FbSize size; // of the whole target, as drawn
  FbRect area; // the visible part of that
  unsigned serial;
  int64_t time; // monotonic
} FbRequest;

typedef struct {
  FbRequest request;
  cairo_surface_t *shown;    // the original, if the filter failed; NULL if nothing could be read
  cairo_surface_t *original; // if split
  FbDepth *depth;            // NULL if there is none, or it could not be read
  FbSphere sphere;           // Color Spread's
  bool has_sphere;
  bool has_card, card_hides_frost; // under `source=below`
  GError *error;
} FbFrame;

// What lasts from frame to frame. One thread at a time may use it.
typedef struct {
  FbDocument *document;
  FbMemo *memo;
  FbScreen *screen;
  GCancellable *closing; // stops even the work that later frames could have used
} FbStudio;

// `overtaken` stops only the work that is this frame's alone.
FbFrame *fb_frame_render(const FbStudio *studio, const FbRequest *request, GCancellable *overtaken);
void fb_frame_free(FbFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbFrame, fb_frame_free)
