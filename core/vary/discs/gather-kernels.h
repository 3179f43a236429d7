// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/vary/discs/discs.h"

#include <stddef.h>

typedef struct {
  // In place, from shares to positions along the intervals; -1 for a negative share, and in the
  // slack. Returns the highest.
  float (*locate)(const FbDiscs *discs, float *shares, int count);
  // The means of up to FB_GATHER_CHUNK pixels, and zeros at a position of -1.
  void (*gather)(const FbDiscs *discs, const float *positions, const float *pixels,
                 ptrdiff_t stride, float *table, float *means, int count);
} FbGatherKernels;

FB_DECLARE_KERNELS(FbGatherKernels, fb_gather_kernels)
