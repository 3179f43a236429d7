// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/isa.h"
#include "core/depth/enlarge/block.h"

enum {
  FB_SETTLE_REACH = 4, // texels by which an edge can move
  FB_SETTLE_MARGIN = FB_SETTLE_REACH + 1,
  FB_DRAFT_MARGIN = FB_SETTLE_MARGIN + 31, // and the reach of smoothing
  FB_DRAFT_TEXELS = FB_BLOCK_TEXELS + 2 * FB_DRAFT_MARGIN,
  FB_DRAFT_STRIDE = FB_DRAFT_TEXELS + 21,
  FB_EDGE_BATCH = 256,
};

// A block's texels with a margin all round.
typedef float FbDraftPlane[FB_DRAFT_TEXELS][FB_DRAFT_STRIDE];

struct FbDepthDraft {
  FbDraftPlane values, colors[3];
  FbDraftPlane slope;     // beside a sharp edge, that of the texel's own surface
  FbDraftPlane low, high; // of the values within reach; equal where no edge is
  FbDraftPlane spare[2];
};

// Pixels that lie in one cell.
typedef struct {
  int count;
  float across[FB_EDGE_BATCH], down[FB_EDGE_BATCH]; // places in the cell, 0 to 1
  float colors[3][FB_EDGE_BATCH];
  float values[FB_EDGE_BATCH]; // the result
} FbEdgePixels;

typedef struct {
  // Turns the terraces of a map with few levels back into slopes.
  void (*smooth_terraces)(FbDepthDraft *draft, float step, FbDepthRange range);
  // Fills in `slope`, `low` and `high`. False if there is no edge.
  bool (*find_edges)(FbDepthDraft *draft, FbDepthJump jump);
  // Gives each texel near an edge to the side whose colors it has, which also sharpens the edge.
  void (*settle_edges)(const FbDepthDraft *draft, bool may_sharpen, FbDepthBlock *block);
} FbTexelKernels;

typedef struct {
  // Finds the cells whose pixels must choose a side.
  void (*mark_cells)(FbDepthBlock *block, FbDepthJump jump);
  // The same choice as settle_edges(), for the pixels of the cell at (x, y).
  void (*choose_sides)(const FbDepthBlock *block, int x, int y, FbDepthJump jump,
                       FbEdgePixels *pixels);
  void (*stretch_row)(const float *texels, const int *cells, const float *shares, float *row,
                      int count);
  void (*blend_rows)(const float *upper, const float *lower, float share, float *row, int count);
  // Linear light becomes roughly what the eye sees.
  void (*to_lightness)(float *samples, int count);
} FbPixelKernels;

FB_DECLARE_KERNELS(FbTexelKernels, fb_texel_kernels)
FB_DECLARE_KERNELS(FbPixelKernels, fb_pixel_kernels)
