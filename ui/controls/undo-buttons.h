// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// Undo and Redo. Their keys join `shortcuts`.
GtkWidget *fb_undo_buttons_new(FbModel *model, GtkAccelGroup *shortcuts);
