// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// A GtkDialog that applies the filter itself. The model and the desktop must outlive it.
GtkWidget *fb_dialog_new(FbModel *model, const FbDesktop *desktop);

// Shows the dialog until it is closed, and destroys it. True if the filter was applied.
bool fb_dialog_run(GtkWidget *dialog);
