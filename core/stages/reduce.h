// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/stage.h"

// The size of a cell of a reduced picture, in full-size pixels: 1 or more, and not always whole.
// Cell i runs from i · size to (i + 1) · size.
typedef struct {
  double x, y;
} FbCellSize;

typedef enum {
  FB_REDUCE_BOX,  // the mean of the cell: crisp, for showing
  FB_REDUCE_TENT, // reaches half a cell further, and lets far less fine pattern alias
} FbReduceFilter;

// An axis whose cells are 1 pixel passes unchanged.
FbStage *fb_reduce_stage(FbStage *input, FbCellSize cell, FbReduceFilter filter);
