// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/rect.h"
#include "core/base/scratch.h"

typedef void (*FbTileFunc)(FbRect tile, FbScratch *scratch, void *data);

// `tile`, or a narrower size that shares `area` more evenly among the threads.
FbSize fb_parallel_balance(FbRect area, FbSize tile);

// Cuts `area` into tiles of at most `tile` and hands them out to GEGL's threads, whose number
// follows GIMP's preference. Fails if cancelled or out of scratch memory.
bool fb_parallel_tiles(FbRect area, FbSize tile, FbTileFunc func, void *data,
                       GCancellable *cancellable, GError **error);
