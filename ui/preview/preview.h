// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/layout.h"

// The picture, with its tools above and its readout below. It takes its keys from `window`.
GtkWidget *fb_preview_new(FbModel *model, const FbLayout *layout, const FbDesktop *desktop,
                          GtkWindow *window);
