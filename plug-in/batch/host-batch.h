// SPDX-License-Identifier: GPL-3.0-or-later
// What a version of GIMP does for a run over many files, besides apply/host.h. None of it shows a
// dialog or a message: GIMP's reason for a failure comes back in `error`.
#pragma once

#include "plug-in/apply/host.h"
#include "plug-in/batch/file-type.h"

// A new image, upright, with its own profile and metadata, that keeps no undo steps.
FbImageId fb_host_file_load(const char *path, GError **error);

// How many are at the top level.
int fb_host_layer_count(FbImageId image);

// Leaves the image with one unlocked layer of what was visible, not indexed, and no selection.
FbItemId fb_host_image_merge(FbImageId image);

// Writes a merged image with its profile and metadata; as JPEG, over white. `path` has an extension
// of `type`. `quality` is 1 to 100, for JPEG and WebP, where 100 is lossless.
bool fb_host_file_save(FbImageId image, FbItemId layer, const char *path, FbFileType type,
                       int quality, GError **error);
