// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"

// A picture of cells, and their size.
typedef struct {
  FbStage *stage;
  FbCellSize cell;
} FbCellStage;

// In pixels: `coarse` where `doubt` is small, `fine` where it is large, and a blend between them,
// so that no seam shows. `fine` is worked out only where it counts. `doubt` is grey, and has the
// cells of `coarse`.
FbStage *fb_refine_stage(FbCellStage coarse, FbCellStage fine, FbStage *doubt);
