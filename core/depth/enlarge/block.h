// SPDX-License-Identifier: GPL-3.0-or-later
// A square of a small map, made ready for enlarging. A texel is a pixel of the map, and a cell the
// space between four texels' middles: cell 0 ends at the middle of texel 0.
#pragma once

#include "core/depth/field/field.h"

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

// All that blocks are made from.
typedef struct {
  const FbDepthField *field;
  const FbPicture *guide; // the layer, over which the map is stretched
  FbDepthJump jump;
} FbBlockMaker;

// Working memory for making a block.
typedef struct FbDepthDraft FbDepthDraft;

// A g_atomic_rc_box.
FbDepthBlock *fb_depth_block_new(const FbBlockMaker *maker, FbDepthDraft *draft, int column,
                                 int row);
