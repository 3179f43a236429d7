// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"

// A share is how far 1/z is past `sharp` from `focus`, times `gain`.
typedef struct {
  float focus, sharp, gain;
} FbLens;

typedef struct {
  // Pixel x gets `offset` + x · `slope`.
  void (*slope)(float offset, float slope, int x, float *shares, int count);
  // In place: (value − origin) · gain, times the alpha if there is any. NaN becomes 0.
  void (*scale)(float origin, float gain, const float *alpha, float *values, int count);
  // In place, from z.
  void (*defocus)(FbLens lens, float *z, int count);
  // In place, from what is kept sharp. Negative where `z` is given and less than `focus`.
  void (*complement)(float *kept, const float *z, float focus, int count);
  // The lowest of the three if that is negative, else `own`.
  void (*foremost)(const float *before, const float *own, const float *after, float *result,
                   int count);
} FbShareKernels;

FB_DECLARE_KERNELS(FbShareKernels, fb_share_kernels)
