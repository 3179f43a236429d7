// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/preview/canvas.h"

// The brush's two tools, its size and a button that clears its strokes. It shows while there is
// depth.
GtkWidget *fb_brush_bar_new(FbCanvas *canvas);
// Call it when the canvas or its model has changed.
void fb_brush_bar_refresh(GtkWidget *bar);
