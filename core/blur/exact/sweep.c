// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/exact/sweep.h"

FbSweep fb_sweep_new(FbSweepKind kind) {
  return (FbSweep){kind, g_array_new(FALSE, FALSE, sizeof(FbStep)),
                   g_array_new(FALSE, FALSE, sizeof(FbTap)), 1};
}

void fb_sweep_clear(FbSweep *sweep) {
  g_array_unref(sweep->steps);
  g_array_unref(sweep->taps);
}

FbSize fb_sweep_reach(const FbSweep *sweep) {
  FbSize reach = {0};
  for (unsigned i = 0; i < sweep->taps->len; i++)
    reach.width = MAX(reach.width, g_array_index(sweep->taps, FbTap, i).column);
  for (unsigned i = 0; i < sweep->steps->len; i++)
    reach.height = MAX(reach.height, g_array_index(sweep->steps, FbStep, i).row);
  return reach;
}

int fb_sweep_steps_for_row(const FbSweep *sweep, int y, FbRect rect) {
  int count = (int)sweep->steps->len;
  for (; count > 0; count--) {
    const int row = g_array_index(sweep->steps, FbStep, count - 1).row;
    if (fb_rect_has_row(rect, y + row) || fb_rect_has_row(rect, y - row))
      break;
  }
  return count;
}
