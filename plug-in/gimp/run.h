// SPDX-License-Identifier: GPL-3.0-or-later
// Running the program, and finding what is installed beside it.
#pragma once

#include "plug-in/apply/pane/update.h"
#include "plug-in/gimp/procedure.h"

// Takes translations from the folder "locale" beside the program, and returns that folder.
char *fb_language_init(void);

bool fb_update_run(GimpRunMode mode, FbImageId image, GError **error);

// Returns what fb_call_apply() does.
FbItemId fb_procedure_run(const FbArguments *arguments, GError **error);
