// SPDX-License-Identifier: GPL-3.0-or-later
// The types of file that a run writes.
#pragma once

#include <stdbool.h>

typedef enum {
  FB_FILE_SAME, // as the input, as far as may be
  FB_FILE_PNG,
  FB_FILE_JPEG,
  FB_FILE_TIFF,
  FB_FILE_WEBP,
  FB_FILE_EXR,
} FbFileType;

// By an extension without its dot, in any letter case. FB_FILE_SAME if it is none of the types.
FbFileType fb_file_type_named(const char *extension);
FbFileType fb_file_type_of(const char *path);

// The path of the result of `path`: the same, or with the extension of another type.
char *fb_path_with_type(const char *path, FbFileType type);

// The file's name, without folder and extension.
char *fb_path_stem(const char *path);

// Do the file's layers make one picture, rather than pages or frames?
bool fb_path_is_layered(const char *path);
