// SPDX-License-Identifier: GPL-3.0-or-later
// The parts of Color Spread's dialog that are more than a row for a key.
#pragma once

#include "ui/layout.h"

// The spheres, with their outlines and their handles.
extern const FbOverlay fb_spread_overlay;

// Plays and scrubs the animation, and says where it ends.
GtkWidget *fb_playback_new(FbModel *model);
