// SPDX-License-Identifier: GPL-3.0-or-later
// A plane's values in memory, for what the dialog works out from depth and from distances.
#pragma once

#include "core/render.h"
#include "ui/render/polyline.h"

typedef struct {
  FbView view;
  FbRect area;   // of the view
  float *values; // row by row, with no padding
} FbGrid;

// Takes over `plane`, which may be NULL after an error. A memo can keep the result.
FbGrid *fb_grid_read(FbStage *plane, FbView view, FbRect area, GCancellable *cancellable,
                     GError **error);
void fb_grid_unref(FbGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbGrid, fb_grid_unref)

// The start of a key in the memo, for a grid that is made from the job's picture and depth.
GString *fb_grid_key(const FbJob *job, FbView view, FbRect area);

// Columns and rows count from the area's corner.
static inline float fb_grid_at(const FbGrid *grid, int column, int row) {
  return grid->values[(ptrdiff_t)row * grid->area.width + column];
}

// Where that is on the layer. A whole column and row give the middle of their cell.
static inline FbSpot fb_grid_spot(const FbGrid *grid, double column, double row) {
  return (FbSpot){(grid->area.x + column + 0.5) * fb_view_step_x(grid->view),
                  (grid->area.y + row + 0.5) * fb_view_step_y(grid->view)};
}

// Makes a view so many times coarser, and `area` the same part of it.
void fb_view_coarsen(FbView *view, FbRect *area, double coarseness);
