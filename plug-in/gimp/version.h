// SPDX-License-Identifier: GPL-3.0-or-later
// What differs between GIMP 2.10 and 3 by more than the form of a call. Each version's folder
// implements it.
#pragma once

#include "plug-in/gimp/objects.h"

// For when gimp_file_load() has just failed: if that was GIMP's fault and not the file's, loads it
// another way. Either way, the status of GIMP's last call then says how it went.
GimpImage *fb_version_retry_load(GFile *file);

// A procedure that runs `work` in this process. There may be one at a time. Its arguments are the
// run mode and an image, which it ignores.
void fb_version_add_temporary_procedure(const char *name, FbHostWork *work, void *data);
void fb_version_remove_temporary_procedure(const char *name);
// Calls a procedure with those two arguments, and waits. False if it is missing or does not
// succeed.
bool fb_version_call_with_image(const char *name, GimpImage *image);

// GIMP 2.10 moves the layers that have a chain together. GIMP 3 has no chains.
void fb_version_copy_link(GimpItem *to, GimpItem *from);

// The name of the theme or color scheme, or NULL for the default.
char *fb_version_theme(void);
// GIMP 2.10 has fixed shades for its checks, and GIMP 3 lets the user choose two colors.
void fb_version_check_greys(uint8_t greys[2]);
