// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/pixels/curves.h"

// Along the sRGB curve, whose tables `srgb` holds. Alpha passes unchanged.
typedef void (*FbCurveRow)(const FbCurves *srgb, float *rgba, int count);

typedef struct {
  FbCurveRow to_perceptual, to_linear;
} FbLightKernels;

FB_DECLARE_KERNELS(FbLightKernels, fb_light_kernels)
