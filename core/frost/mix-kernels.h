// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"

typedef struct {
  // Both rows have straight alpha; the result replaces `mean`.
  void (*mix)(const float *sharp, float share, bool keep_alpha, float *mean, int count);
} FbMixKernels;

FB_DECLARE_KERNELS(FbMixKernels, fb_mix_kernels)
