// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// Chooses, saves, renames and deletes presets.
GtkWidget *fb_presets_bar_new(FbModel *model);
