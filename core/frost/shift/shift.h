// SPDX-License-Identifier: GPL-3.0-or-later
// The base of the stages that take each pixel from somewhere near it. Straight alpha in and out.
#pragma once

#include "core/filter.h"

typedef struct {
  FbStage stage;
  int reach;        // in pixels of the view
  FbStage *allowed; // under `sample=selection`, the selection
  FbPicture *mask;  // the same, if its pixels are the view's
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

// The pixels of `around`, with straight alpha.
FbTile fb_shift_read(const FbShift *shift, FbScratch *scratch, FbRect around);

// Are they all opaque, finite and allowed? Then they can be sampled as they are.
bool fb_shift_is_solid(const FbShift *shift, const FbTile *source);

// Copies `tile`'s own pixels out of `source`, which contains it. Unless that is solid, it is then
// premultiplied, with no weight where it may not be sampled.
void fb_shift_begin(const FbShift *shift, FbScratch *scratch, const FbTile *source, bool solid,
                    const FbTile *tile);
