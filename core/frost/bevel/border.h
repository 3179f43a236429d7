// SPDX-License-Identifier: GPL-3.0-or-later
// The pixels near the outline of a pane.
#pragma once

enum { FB_BORDER_RUN = 8 };

// Neighbors in a row, of which at least one is in the border.
typedef struct {
  int x, y;
  float nearness[FB_BORDER_RUN]; // 1 on the outline, and 0 from the width of the border on
  // Of length 1, or less where the borders of two sides meet, so that there is no crease.
  float inward_x[FB_BORDER_RUN], inward_y[FB_BORDER_RUN];
} FbBorderRun;

typedef struct {
  FbBorderRun *runs;
  int count;
} FbBorder;
