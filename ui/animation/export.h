// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// Says how long and how large the animation will be, and exports it without closing the dialog.
// The button is named "export-movie". The path is never among the model's settings, so OK, the last
// values and Repeat know nothing of it.
GtkWidget *fb_export_new(FbModel *model);
