// SPDX-License-Identifier: GPL-3.0-or-later
// The run modes that a person uses are in a module, so that a script's call does not wait for GTK
// and the libraries behind it to load. It has its own copy of the core, and takes only plain
// values.
#pragma once

#include "plug-in/gimp/procedure.h"

#include <gmodule.h>

// Returns what fb_call_apply() does.
typedef FbItemId FbDialogModuleRun(const FbArguments *arguments, GError **error);
G_MODULE_EXPORT FbDialogModuleRun fb_dialog_module_run;
