// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// A label, the control that suits the key's kind, and a reset button. The control's widget name is
// the key's. The label joins `labels`, so that the controls line up.
GtkWidget *fb_row_new(FbModel *model, const FbKey *key, GtkSizeGroup *labels);
