// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/field/holes.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/depth/field/value-kernels.h"
#include "core/pixels/codec.h"

enum { MOST_PATCHES = 1 << 20 };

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
    const FbRect cell = {x + way * behind[k].dx, y + way * behind[k].dy, 1, 1};
    if (!fb_rect_contains(fb_rect_of_size(grid->size), cell))
      continue;
    const int from = cell.y * grid->size.width + cell.x;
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
void fb_spread_cheapest(FbSize size, float *cost, float *values, float *toll) {
  const Grid grid = {size, cost, values, toll};
  sweep(&grid, 1);
  sweep(&grid, -1);
}

// Each patch takes the first of its own pixels that is no hole, or NaN.
static void seed_patches(FbRect tile, FbScratch *scratch, void *data) {
  const FbDepthField *field = data;
  const int shift = field->patch_shift, side = 1 << shift;
  const FbRect area = fb_rect_intersect(
      (FbRect){tile.x << shift, tile.y << shift, tile.width << shift, tile.height << shift},
      fb_rect_of_size(fb_depth_map_size(&field->map)));
  float *values = fb_scratch_new(scratch, float, area.width + FB_ROW_SLACK);
  bool missing = true;
  for (int y = area.y; y < fb_rect_bottom(area); y++) {
    const bool first_row = y % side == 0;
    if (!first_row && !missing)
      continue;
    float *patches = field->patches + (ptrdiff_t)(y >> shift) * field->patch_count.width + tile.x;
    fb_depth_map_row(&field->map, area.x, y, area.width, values);
    fb_depth_value_kernels()->sort(&field->rule, values, area.width);
    missing = false;
    for (int i = 0; i < tile.width; i++) {
      float value = first_row ? NAN : patches[i];
      for (int x = i << shift; isnan(value) && x < MIN((i + 1) << shift, area.width); x++)
        value = values[x];
      patches[i] = value;
      missing |= isnan(value);
    }
  }
}

// A sensor's holes are mostly the shadows that near things cast on what is behind them, so far
// values spread faster.
static float toll_of(const FbDepthField *field, FbDepthType type, float value) {
  if (!fb_depth_type_is_absolute(type) || isnan(value))
    return 1;
  const FbDepthRange range = field->range;
  const float within = CLAMP(value, range.low, range.high);
  const float nearness =
      MAX(type == FB_DEPTH_DISTANCE ? range.low / within : within / range.high, 1e-3F);
  return nearness * nearness * nearness;
}

bool fb_depth_patch_holes(FbDepthField *field, FbDepthType type, GCancellable *cancellable,
                          GError **error) {
  FbSize size = fb_depth_map_size(&field->map);
  for (; (int64_t)size.width * size.height > MOST_PATCHES; field->patch_shift++)
    size = (FbSize){(size.width + 1) / 2, (size.height + 1) / 2};
  field->patch_count = size;
  const size_t count = (size_t)size.width * (size_t)size.height;
  field->patches = fb_alloc(count * sizeof(float), error);
  if (!field->patches || !fb_parallel_tiles(fb_rect_of_size(size), (FbSize){512, 32}, seed_patches,
                                            field, cancellable, error))
    return false;
  float *cost = fb_alloc(2 * count * sizeof(float), error);
  if (!cost)
    return false;
  float *toll = cost + count;
  for (size_t i = 0; i < count; i++) {
    cost[i] = isnan(field->patches[i]) ? INFINITY : 0;
    toll[i] = toll_of(field, type, field->patches[i]);
  }
  fb_spread_cheapest(size, cost, field->patches, toll);
  fb_free(cost);
  return true;
}
