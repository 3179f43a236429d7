// SPDX-License-Identifier: GPL-3.0-or-later
// A small disc is summed exactly. A large one is summed on a reduced picture, so that the cost
// stays level as the radius grows.
#include "core/blur/blur.h"

#include "core/blur/sharpen.h"
#include "core/blur/sweep.h"
#include "core/stages/cache.h"
#include "core/stages/enlarge.h"

#include <math.h>

enum { EXACT = 26, ROWS_ONLY = 100 }; // the largest radius of each method

// The cost goes with radius ÷ cell size³. The error peaks in the middle of rings that match the
// disc, and these are the largest cells that keep it within 0.004 there.
static double cell_width(double radius) {
  return radius <= ROWS_ONLY ? 1 : fmax(sqrt(radius) / 5.5, radius / 80);
}

// Rows are cheaper to reduce than columns, and save more, so middling discs reduce rows alone.
static double cell_height(double radius) {
  return radius > EXACT && radius <= ROWS_ONLY ? sqrt(radius) / 4.3 : cell_width(radius);
}

typedef struct {
  double cell;      // in pixels
  double radius;    // in cells
  int first, count; // the cells from which the edge mode gives all others
} Axis;

static Axis reduce_axis(double radius, double cell, int length, FbEdge edge) {
  const int count = (int)ceil(length / cell);
  // Two cells out, the filter no longer reaches the picture.
  if (!fb_edge_is_periodic(edge))
    return (Axis){cell, radius / cell, -2, count + 4};
  // Cells must fit the picture exactly to repeat as it does. A single cell is flat at any radius.
  const double fitted = (double)length / count;
  return (Axis){fitted, radius / (count == 1 ? cell : fitted), 0, count};
}

static FbStage *reduced_disc(FbStage *endless, const FbBlur *blur) {
  const Axis x =
      reduce_axis(blur->radius_x, cell_width(blur->radius_x), blur->size.width, blur->edge);
  const Axis y =
      reduce_axis(blur->radius_y, cell_height(blur->radius_y), blur->size.height, blur->edge);
  const FbCellSize cell = {x.cell, y.cell};
  const FbRect cells = {x.first, y.first, x.count, y.count};
  // Small cells are too many to be worth keeping: each large tile works out its own.
  const bool keep = MAX(blur->radius_x, blur->radius_y) > ROWS_ONLY;

  FbStage *stage = fb_reduce_stage(endless, cell, FB_REDUCE_TENT);
  if (keep)
    stage = fb_cache_stage(stage);
  // Wrapping after the cache makes it hold every row at once, which only a disc that is large
  // beside the picture is worth.
  if (keep && (blur->edge != FB_EDGE_WRAP || 8 * y.radius > y.count || 8 * x.radius > x.count))
    stage = fb_edge_stage(stage, cells, blur->edge);
  stage = fb_sharpen_stage(fb_sweep_stage(stage, fb_disc_sweep(x.radius, y.radius)), cell);
  stage = fb_enlarge_stage(keep ? fb_cache_stage(stage) : stage, cell);
  stage->band = 512;
  if (!keep)
    stage->tile_size = (FbSize){768, 512};
  return stage;
}

FbStage *fb_blur_stage(FbStage *input, const FbBlur *blur) {
  FbStage *endless = fb_edge_stage(input, fb_rect_of_size(blur->size), blur->edge);
  if (blur->smoothness < FB_TRUE_DISC)
    return fb_sweep_stage(endless, fb_grid_sweep(blur));
  if (cell_width(blur->radius_x) == 1 && cell_height(blur->radius_y) == 1)
    return fb_sweep_stage(endless, fb_disc_sweep(blur->radius_x, blur->radius_y));
  return reduced_disc(endless, blur);
}
