// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/depth/field/field.h"

// Gives the field its patches, and charts them. Each has the value of a pixel close by, never a
// blend.
bool fb_depth_patch_holes(FbDepthField *field, FbDepthType type, GCancellable *cancellable,
                          GError **error);
