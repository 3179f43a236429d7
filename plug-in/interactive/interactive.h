// SPDX-License-Identifier: GPL-3.0-or-later
// The run modes in which a person, not a script, is at the other end.
#pragma once

#include "plug-in/apply/apply.h"

// `call` has the image, the active drawable, any depth that the caller gave, and settings that name
// the filter. Both return what fb_call_apply() does. Closing the dialog is G_IO_ERROR_CANCELLED.

// Shows the dialog. If no key of the settings was given, it starts from the last values.
FbItemId fb_run_dialog(const FbCall *call, GError **error);

// Applies the last values, with no dialog.
FbItemId fb_run_last_values(const FbCall *call, GError **error);
