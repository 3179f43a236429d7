// SPDX-License-Identifier: GPL-3.0-or-later
// Loading and exporting, which each version's folder implements. The status of GIMP's last call
// says how it went.
#pragma once

#include "plug-in/batch/file-type.h"
#include "plug-in/gimp/version.h"

FbImageId fb_version_load(const char *path);
// As its Exif orientation says.
void fb_version_turn_upright(FbImageId image);

bool fb_version_can_export(FbFileType type);
void fb_version_export(FbImageId image, FbItemId layer, const char *path, FbFileType type,
                       int quality);
