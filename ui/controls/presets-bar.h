// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// Chooses, saves, renames and deletes presets. See FbLayout for `kept_key`.
GtkWidget *fb_presets_bar_new(FbModel *model, const char *kept_key);
