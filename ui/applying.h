// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// Has the document carry out the order on another thread, and runs the main loop until it
// is done, so that the window answers all along. The model must be answered, and is left paused.
bool fb_apply_with_progress(FbModel *model, const FbOrder *order, GtkProgressBar *bar,
                            GCancellable *cancellable, GError **error);
