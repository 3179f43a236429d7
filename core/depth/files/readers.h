// SPDX-License-Identifier: GPL-3.0-or-later
// The formats' own libraries do the reading, because GEGL's loaders give a damaged PNG as zeros,
// never return from a truncated JPEG and end the process on a corrupt one.
#pragma once

#include "core/pixels/picture.h"

#include <stdio.h>

typedef struct {
  const char *path;
  FILE *stream; // at its start
  FbPicture *picture;
  GError *error;        // the reason alone, without the file's name
  uint16_t orientation; // as Exif and TIFF number them; 0 if the file does not say
} FbDepthFile;

// Each sets `picture`, or `error`, which then overrides it.
void fb_depth_read_png(FbDepthFile *file);
void fb_depth_read_jpeg(FbDepthFile *file);
void fb_depth_read_tiff(FbDepthFile *file);
void fb_depth_read_exr(FbDepthFile *file);
void fb_depth_read_pfm(FbDepthFile *file);

// Makes `picture`, with 1 to 4 channels, unless the size is past the limit.
bool fb_depth_file_allocate(FbDepthFile *file, int64_t width, int64_t height, int channels,
                            FbSampleType type);

// Keeps the first complaint, and returns false.
bool fb_depth_file_damaged(FbDepthFile *file, const char *detail);
