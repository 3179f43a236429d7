// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/stage.h"

typedef enum { FB_EDGE_MIRROR, FB_EDGE_EXTEND, FB_EDGE_WRAP, FB_EDGE_TRANSPARENT } FbEdge;

static inline bool fb_edge_is_periodic(FbEdge edge) {
  return edge == FB_EDGE_MIRROR || edge == FB_EDGE_WRAP;
}

// Continues `input` without end, past `bounds`.
FbStage *fb_edge_stage(FbStage *input, FbRect bounds, FbEdge edge);

// The smallest distance d such that, from anywhere within `length` pixels, the pair of pixels at
// ±d has the same sum as the pair at ±`distance`.
int fb_edge_fold(FbEdge edge, int length, int distance);
