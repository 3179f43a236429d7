// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/blur/exact/sweep.h"

enum {
  FB_SWEEP_BATCH = 32, // rows
  FB_SWEEP_BLOCK = 32, // floats
};

// Each row of sums is cut into blocks, which need not follow each other in memory. For combs,
// each block is followed by the one below it.
typedef struct {
  FbTile tile; // of the first block of each row
  ptrdiff_t block_stride;
  int channels; // the floats that each pixel is packed to, in the input as well
  int cleared;  // rows, from the top; the others are cleared as the sweep first reaches them
} FbSums;

typedef struct {
  // Adds to `sums` all that `rows`, at most a batch of them, give. Batches come from the top down.
  void (*sweep)(const FbSweep *sweep, const FbTile *rows, FbSums *sums);
} FbSweepKernels;

FB_DECLARE_KERNELS(FbSweepKernels, fb_sweep_kernels)
