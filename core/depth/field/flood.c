// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/field/flood.h"

typedef struct {
  FbSize size;
  float *cost, *values, *toll;
} Grid;

// Offers the cell at (x, y) what its four neighbors behind it have.
static inline void relax(const Grid *grid, int x, int y, int way) {
  static const struct {
    int dx, dy;
    float length;
  } behind[] = {{-1, 0, 1}, {0, -1, 1}, {-1, -1, (float)G_SQRT2}, {1, -1, (float)G_SQRT2}};
  const int here = y * grid->size.width + x;
  for (int k = 0; k < 4; k++) {
    const int from_x = x + way * behind[k].dx, from_y = y + way * behind[k].dy;
    if ((unsigned)from_x >= (unsigned)grid->size.width ||
        (unsigned)from_y >= (unsigned)grid->size.height)
      continue;
    const int from = from_y * grid->size.width + from_x;
    const float total = grid->cost[from] + behind[k].length * (grid->toll ? grid->toll[from] : 1);
    if (total >= grid->cost[here])
      continue;
    grid->cost[here] = total;
    if (grid->toll) {
      grid->values[here] = grid->values[from];
      grid->toll[here] = grid->toll[from];
    }
  }
}

static void sweep(const Grid *grid, int way) {
  const FbSize size = grid->size;
  for (int y = way > 0 ? 0 : size.height - 1; y >= 0 && y < size.height; y += way)
    for (int x = way > 0 ? 0 : size.width - 1; x >= 0 && x < size.width; x += way)
      if (grid->cost[y * size.width + x] > 0)
        relax(grid, x, y, way);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it cannot see writes through the struct
void fb_flood_cheapest(FbSize size, float *cost, float *values, float *toll) {
  const Grid grid = {size, cost, values, toll};
  sweep(&grid, 1);
  sweep(&grid, -1);
}
