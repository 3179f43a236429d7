// SPDX-License-Identifier: GPL-3.0-or-later
// Depth of Field: Frosted Glass's dialog with the lens's controls first.
#pragma once

#include "ui/layout.h"

extern const FbLayout fb_lens_layout;

// Shows how much of the picture lies at each depth, and on that the sharp range, which can be
// dragged. It hides itself unless the blur varies by a depth that has been chosen.
GtkWidget *fb_depth_histogram_new(FbModel *model);
