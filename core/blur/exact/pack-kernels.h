// SPDX-License-Identifier: GPL-3.0-or-later
// Rows with only the channels that differ: grey (1), grey and alpha (2), RGB (3) or RGBA (4).
#pragma once

#include "core/base/isa.h"

typedef struct {
  // Returns `channels` if the row fits in them, and otherwise the number that it would fit in.
  // `packed` may be the row itself, or start before it. The row is spoilt either way.
  int (*pack)(float *row, float *packed, int count, int channels);
  // Works in place. `alpha` is for the forms that have none.
  void (*unpack)(float *row, int count, int channels, float alpha);
} FbPackKernels;

FB_DECLARE_KERNELS(FbPackKernels, fb_pack_kernels)
