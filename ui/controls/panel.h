// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/layout.h"

// The presets, and under them the layout's rows, which scroll if they must.
GtkWidget *fb_panel_new(FbModel *model, const FbLayout *layout);
