// SPDX-License-Identifier: GPL-3.0-or-later
// The base of the stages that take each pixel from somewhere near it. Straight alpha in and out.
#pragma once

#include "core/filter.h"

typedef struct {
  FbStage stage;
  int reach;        // in pixels of the view
  FbStage *allowed; // under `sample=selection`, the selection
  bool keep_alpha;
} FbShift;

// The pixels either way that a sample at this distance can touch.
static inline int fb_shift_reach(double distance) {
  return distance > 0 ? (int)ceil(distance) + 1 : 0;
}

// `distance` is the longest shift, in the layer's pixels. Takes over `input`, even if it fails.
void *fb_shift_alloc(size_t size, const FbStageClass *class, FbStage *input, double distance,
                     const FbJob *job, GError **error);

// For the class.
FbRect fb_shift_needs(const FbStage *stage, FbRect rect);
void fb_shift_clear(FbStage *stage);

// Fills `tile` with its own pixels, and returns those of `around`, which contains it, premultiplied
// and with no weight where they may not be sampled.
FbTile fb_shift_begin(const FbShift *shift, FbScratch *scratch, const FbTile *tile, FbRect around);
