// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// A slider, an entry and a unit. `focus` gets the entry.
GtkWidget *fb_number_new(FbModel *model, const FbKey *key, GtkWidget **focus);
