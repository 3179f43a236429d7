// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/blur/sweep.h"

enum { FB_SWEEP_BATCH = 32 };

typedef struct {
  // Adds to `sums` all that `rows`, at most a batch of them, give. The pixels of both are
  // packed to `channels` floats.
  void (*sweep_disc)(const FbSweep *sweep, const FbTile *rows, int channels, const FbTile *sums);
  // Adds what row `y` gives in its first `n_steps` steps. `comb` is a row of working memory.
  void (*sweep_grid)(const FbSweep *sweep, const float *row, int y, int n_steps, float *comb,
                     const FbTile *sums);
  void (*sharpen)(const float *soft, ptrdiff_t stride, float across, float down, float *result,
                  int count);
} FbBlurKernels;

FB_DECLARE_KERNELS(FbBlurKernels, fb_blur_kernels)
