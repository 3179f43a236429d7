// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// A slider, an entry and a unit, which joins `units`. `focus` gets the entry.
GtkWidget *fb_number_new(FbModel *model, const FbKey *key, GtkSizeGroup *units, GtkWidget **focus);
