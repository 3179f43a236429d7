// SPDX-License-Identifier: GPL-3.0-or-later
// Files by pattern. Each list is of absolute paths, in the same order in every locale.
#pragma once

#include <glib.h>

// Absolute, with a leading "~/" taken for the home folder.
char *fb_path_expand(const char *path);

// The files that a pattern matches, or that are in a folder.
GPtrArray *fb_find_pictures(const char *pattern);

// The end of a picture's path, from the first part that `pattern` has a wildcard for.
const char *fb_path_below_wildcard(const char *picture, const char *pattern);

// The files, other than the picture, that a depth pattern names from the picture's folder.
GPtrArray *fb_find_depth_files(const char *picture, const char *pattern);
