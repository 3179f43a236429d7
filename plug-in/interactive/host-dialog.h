// SPDX-License-Identifier: GPL-3.0-or-later
// What a version of GIMP does for the dialog, besides what it does for a call. One thread at a time
// calls it.
#pragma once

#include "plug-in/apply/pane/host-pane.h"
#include "ui/desktop.h"

// Fills in what GIMP knows about its theme, display, window and monitor. All starts as zero.
void fb_host_desktop(FbDesktop *desktop);

// The name in the image's title bar.
char *fb_host_image_name(FbImageId image);

// Of FbItemId, the top one first. `parent` is a group, or FB_NO_ID for the image's top level.
GArray *fb_host_layers(FbImageId image, FbItemId parent);

// No larger than `size` either way. NULL if the user has switched previews off.
GdkPixbuf *fb_host_thumbnail(FbItemId item, int size);

// Text that lasts until GIMP quits. Recalling gives NULL if there is none.
void fb_host_remember(const char *key, const char *text);
char *fb_host_recall(const char *key);

// Script-Fu: an expression for the vector of open images, the newest first.
const char *fb_host_script_images(void);

// Script-Fu: a call of the filter on the variables `image`, `layer` and, if there is depth,
// `depth`. `words` is a string literal that holds the settings, quotes and all.
char *fb_host_script_call(const char *filter_name, bool has_depth, const char *words);
