// SPDX-License-Identifier: GPL-3.0-or-later
// Which parts of a layer are rendered. However small the chunks that GEGL asks for, the work is
// done in blocks so large that the margins which they read around themselves add little.
#pragma once

#include "core/base/base.h"

typedef struct FbBlockMap FbBlockMap;

// None is done.
FbBlockMap *fb_block_map_new(FbSize layer, FbSize reach);
void fb_block_map_free(FbBlockMap *blocks);

// Marks each block that `rect` touches.
void fb_block_map_mark(FbBlockMap *blocks, FbRect rect, bool done);
bool fb_block_map_all_done(const FbBlockMap *blocks);

// Of FbRect: the blocks that `rect` touches and that are not done, joined along each row.
GArray *fb_block_map_missing(const FbBlockMap *blocks, FbRect rect);
