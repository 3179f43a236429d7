// SPDX-License-Identifier: GPL-3.0-or-later
// Matting of depth edges: a pixel on an outline is part near surface and part far one, with an
// alpha and a color for each. alpha.c has the method, and is the place to start reading.
#pragma once

#include "core/depth/depth.h"

// A view's depth, as two sheets. Where a pixel shows one surface, both have its z. Any of the three
// stages may be read anywhere in the view, without being prepared.
typedef struct {
  FbStage *z; // of the far part; it and `near_z` answer fb_depth_stage_bounds() for both parts
  // These two are NULL if edges are hard.
  FbStage *near_z;
  // The near part's share of each pixel: of its red, green and blue, and of its area. It is blank
  // where there is one surface; see fb_stage_next_squares().
  FbStage *shares;
} FbSheets;

// By `depth-edges`. The slow part is kept in the memo, and does not depend on the view's scale.
bool fb_sheets_init(FbSheets *sheets, const FbJob *job, const FbDepth *depth, GError **error);
void fb_sheets_clear(FbSheets *sheets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbSheets, fb_sheets_clear)

// For working on the two parts of a row of pixels apart. Neither kernel changes any alpha.
typedef struct {
  // `near` goes from shares to the near part's color, and `far` from the whole color to the rest.
  void (*take)(float *far, float *near, int count);
  // And back.
  void (*join)(float *far, float *near, int count);
} FbPartsKernels;

FB_DECLARE_KERNELS(FbPartsKernels, fb_parts_kernels)
