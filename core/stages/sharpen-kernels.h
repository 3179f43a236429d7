// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/stages/stage.h"

typedef struct {
  // `soft` has FB_SHARPEN_REACH around `tile`, along the axes that are asked for.
  void (*sharpen)(const FbTile *soft, bool across, bool down, float strength, const FbTile *tile);
} FbSharpenKernels;

FB_DECLARE_KERNELS(FbSharpenKernels, fb_sharpen_kernels)
