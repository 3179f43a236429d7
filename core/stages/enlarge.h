// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"

// The cells that enlarging reads for `pixels`, and the pixels in which `cells` have a share.
FbRect fb_cells_under(FbRect pixels, FbCellSize cell);
FbRect fb_pixels_over(FbRect cells, FbCellSize cell);

// From cells back to pixels, bilinearly.
FbStage *fb_enlarge_stage(FbStage *input, FbCellSize cell);
