// SPDX-License-Identifier: GPL-3.0-or-later
// Depth files, at their own precision and with no curve or profile applied.
#pragma once

#include "core/pixels/picture.h"

// Reads PNG, JPEG, TIFF, OpenEXR and PFM, whatever the file is called. A JPEG or TIFF that says it
// lies on its side is turned upright, as GIMP turns the photo.
FbPicture *fb_depth_file_read(const char *path, GError **error);

// Text that changes whenever the file does.
char *fb_depth_file_stamp(const char *path, GError **error);
