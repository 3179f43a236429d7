// SPDX-License-Identifier: GPL-3.0-or-later
// A square of a small map, made ready for upsampling. A texel is a pixel of the map, and a cell the
// space between four texels' middles: cell 0 ends at the middle of texel 0.
#pragma once

#include "core/depth/private.h"

enum {
  FB_BLOCK_CELLS = 64,
  FB_BLOCK_TEXELS = FB_BLOCK_CELLS + 3, // cell c draws on texels c to c + 3 of the block
  FB_BLOCK_STRIDE = 72,
};

typedef float FbBlockPlane[FB_BLOCK_TEXELS][FB_BLOCK_STRIDE];

// Two values belong to different surfaces if they are further apart than
// `fixed` + `relative` · the lower.
typedef struct {
  float fixed, relative;
} FbDepthJump;

typedef struct {
  uint64_t edges[FB_BLOCK_CELLS]; // a bit for each cell that a depth edge may cross
  FbBlockPlane values;
  // Set only if there are edges.
  FbBlockPlane certainty; // how surely a texel lies on its own side of an edge
  FbBlockPlane colors[3];
} FbDepthBlock;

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

typedef struct {
  FbDraftPlane values, colors[3];
  FbDraftPlane slope;     // beside a sharp edge, that of the texel's own surface
  FbDraftPlane low, high; // of the values within reach; equal where no edge is
  FbDraftPlane spare[2];
} FbDepthDraft;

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
  // Finds the cells whose pixels must choose a side.
  void (*mark_cells)(FbDepthBlock *block, FbDepthJump jump);
  // The same choice as settle_edges(), for the pixels of the cell at (x, y).
  void (*choose_sides)(const FbDepthBlock *block, int x, int y, FbDepthJump jump,
                       FbEdgePixels *pixels);
  void (*stretch_row)(const float *texels, const int *cells, const float *fractions, float *row,
                      int count);
} FbBilateralKernels;

FB_DECLARE_KERNELS(FbBilateralKernels, fb_bilateral_kernels)
