// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/stages/reduce.h"

// The detail that each of `cells` has lost, as opaque grey: how far it is, in any channel, from the
// pixel of `full` at its middle. One pixel will do, as only sums over many cells are used.
FbStage *fb_detail_stage(FbStage *cells, FbStage *full, FbCellSize cell);
