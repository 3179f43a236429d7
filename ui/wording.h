// SPDX-License-Identifier: GPL-3.0-or-later
// The core speaks to scripts, and names keys. The dialog names its controls.
#pragma once

#include "ui/document.h"

// `message` is in the user's language, and so is the result. Keys and their choices, which stand in
// quotes, become labels. Advice that only a script could follow becomes advice for the dialog. The
// names of the document's layers stay as they are. NULL gives NULL.
char *fb_reword(const FbDocument *document, const FbFilter *filter, const char *message);
