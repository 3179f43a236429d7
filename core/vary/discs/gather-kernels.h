// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/stages/stage.h"
#include "core/vary/discs/discs.h"

// The whole blocks of a row that hold its wanted pixels, and the largest of their discs.
typedef struct {
  int first, end;
  FbSize reach;
} FbSpan;

typedef struct {
  // In place, from shares to positions along the intervals; -1 for a negative share, and in the
  // slack.
  FbSpan (*locate)(const FbDiscs *discs, float *shares, int count);
  // Fills a row of up to FB_GATHER_CHUNK means, with zeros at a position of -1.
  void (*gather)(const FbDiscs *discs, const float *positions, const FbTile *pixels, float *table,
                 const FbTile *means);
} FbGatherKernels;

FB_DECLARE_KERNELS(FbGatherKernels, fb_gather_kernels)
