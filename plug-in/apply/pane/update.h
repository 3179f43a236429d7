// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plug-in/apply/host.h"

#define FB_UPDATE_PROCEDURE "plug-in-frostbloom-update"

// To be translated.
extern const char fb_update_label[], fb_update_blurb[], fb_update_help[];

// Makes every frost in the image again from its recipe, in one undo step and whatever is selected.
// One that has no recipe is left alone, and the user is told. If any fails, none changes. For a
// person, who is `attending`, it is a failure too that the image has no frosts.
bool fb_frosts_update(FbImageId image, bool attending, GError **error);
