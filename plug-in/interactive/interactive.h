// SPDX-License-Identifier: GPL-3.0-or-later
// The run modes in which a person, not a script, is at the other end.
#pragma once

#include "plug-in/apply/apply.h"

// `call` has the image, the active drawable, any depth that the caller gave, and the settings to
// use if there are no last values. `as_lens` is FbDocument's. Both return what fb_call_apply()
// does.

// Shows the dialog, which starts from the last values unless the caller has `filled_in` the
// settings. Closing it is G_IO_ERROR_CANCELLED.
FbItemId fb_run_dialog(const FbCall *call, bool as_lens, bool filled_in, GError **error);

// Applies the last values, with no dialog.
FbItemId fb_run_last_values(const FbCall *call, bool as_lens, GError **error);
