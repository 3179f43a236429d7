// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// What rows have in common, so that their controls line up.
typedef struct {
  GtkSizeGroup *labels, *units;
} FbColumns;

// A label, the control that suits the key's kind, and a reset button. The control's widget name is
// the key's. It is dimmed while the key has no effect, or while `dimmed`, which may be NULL, says
// so.
GtkWidget *fb_row_new(FbModel *model, const FbKey *key, bool (*dimmed)(const FbOrder *order),
                      FbColumns columns);
