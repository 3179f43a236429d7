// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/widgets.h"

// Shows the model's problem and its notice. It lies over the preview, so nothing moves.
GtkWidget *fb_messages_new(FbModel *model);
