// SPDX-License-Identifier: GPL-3.0-or-later
// Making FbInputs.shape from a card's alpha and mask.
#pragma once

#include "core/pixels/picture.h"

// All covered.
FbPicture *fb_shape_new(FbSize size, GError **error);

// By the last channel of `part`, as it is stored, over the area that it holds.
void fb_shape_multiply(FbPicture *shape, const FbPicture *part);

// Scales the highest value to 1, and cuts the area down to where it is not 0, which may be nowhere.
void fb_shape_finish(FbPicture *shape);

// The highest value in the last channel of what the picture holds.
float fb_highest_alpha(const FbPicture *picture);
