// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/pixels/picture.h"

// A new reference: to `picture` as it is to be shown, given its Exif orientation from 1 to 8.
// Any other number leaves it as it is.
FbPicture *fb_picture_upright(const FbPicture *picture, int orientation, GError **error);
