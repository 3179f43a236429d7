// SPDX-License-Identifier: GPL-3.0-or-later
// The start of every chain.
#pragma once

#include "core/pixels/picture.h"
#include "core/stages/stage.h"

// The picture's own pixels, and zeros outside the area that it holds.
FbStage *fb_decode_stage(const FbPicture *picture, FbAlphaForm form);
// The same, with no curve applied.
FbStage *fb_decode_stored_stage(const FbPicture *picture, FbAlphaForm form);

// The picture, if `chain` does nothing but decode it.
const FbPicture *fb_chain_verbatim(const FbStage *chain);
