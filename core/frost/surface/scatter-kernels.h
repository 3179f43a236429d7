// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/stages/stage.h"

typedef struct {
  float distance_x, distance_y; // the longest shift, in pixels of the view
  float step_x, step_y;         // the layer's pixels across one of those
  float size;                   // of a bump, in the layer's pixels; up to 1, each pixel has its own
  bool several; // a pixel of a small view holds many bumps, and is the mean of four samples
  uint32_t seed;
  bool keep_alpha;
} FbScatter;

typedef struct {
  // Unless `source` is solid, and one sample will do, `tile` starts with its own pixels.
  void (*scatter)(const FbScatter *scatter, const FbTile *source, bool solid, const FbTile *tile);
} FbScatterKernels;

FB_DECLARE_KERNELS(FbScatterKernels, fb_scatter_kernels)
