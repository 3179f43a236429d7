// SPDX-License-Identifier: GPL-3.0-or-later
// The end of every chain.
#pragma once

#include "core/pixels/picture.h"
#include "core/stages/stage.h"

// Fills `target->area` from a chain that ends in straight alpha, on all threads.
bool fb_encode(FbStage *chain, const FbPicture *target, GCancellable *cancellable, GError **error);

enum { FB_HOST_TILE = 128 }; // GIMP moves pixels in squares of this size, and pieces are multiples

// The size of the pieces in which a large area is best rendered: top to bottom, then left to right.
FbSize fb_encode_piece_size(const FbStage *chain);
