// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/filter.h"

// Takes translations from the folder "locale" beside `program`, wherever that was installed, and
// returns that folder.
char *fb_language_init(const char *program);

// Neither is translated: GIMP does that.
const char *fb_menu_label(const FbFilter *filter);
const char *fb_menu_path(const FbFilter *filter);
