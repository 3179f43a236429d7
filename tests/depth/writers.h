// SPDX-License-Identifier: GPL-3.0-or-later
// Files as other programs write them.
#pragma once

#include "tests/depth/helpers.h"

// One file for the whole test program, removed at its end.
const char *scratch_path(void);

// Overwrites that file, and returns the settings that name it.
const char *put_file(GBytes *bytes);

GBytes *png_of(const FbPicture *picture);
GBytes *jpeg_of(const FbPicture *picture, int quality);
GBytes *tiff_of(const FbPicture *picture, bool tiled);
// These take the file, and give it an Exif orientation.
GBytes *jpeg_oriented(GBytes *jpeg, int orientation);
GBytes *tiff_oriented(GBytes *tiff, int orientation, int photometric);
GBytes *pfm_of(const Grid *grid, bool big_endian);

// `channels` are in alphabetical order. The one at `chosen`, or all if that is −1, hold the grid.
typedef struct {
  const char *channels[5];
  int chosen;
  bool half;
  int border; // by which the display window is larger than the data
} ExrKind;

GBytes *exr_of(const Grid *grid, ExrKind kind);

// Takes `bytes`.
FbPicture *through_file(GBytes *bytes);
