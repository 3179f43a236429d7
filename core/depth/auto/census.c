// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/auto/census.h"

#include "core/base/sort.h"
#include "core/depth/field/values.h"
#include "core/pixels/codec.h"

FbDepthPatch fb_depth_patch_of(FbSize size, const float *values, float value) {
  int area = 0, top = 0, outline = 0;
  for (int y = 0, i = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++, i++) {
      const bool inside = values[i] == value;
      area += inside;
      top += inside && y == 0;
      outline += x > 0 && inside != (values[i - 1] == value);
      outline += y > 0 && inside != (values[i - size.width] == value);
    }
  return (FbDepthPatch){(float)area / (float)(size.width * size.height),
                        (float)top / (float)size.width, outline > 0.25 * area};
}

// Leaves out the surfaces from `low` to `high`, which are at one end of the order.
static void leave_out(FbDepthCensus *census, float low, float high) {
  for (int i = 0; i < census->size.width * census->size.height; i++)
    if (census->surfaces[i] >= low && census->surfaces[i] <= high)
      census->surfaces[i] = NAN;
  int kept = 0;
  for (int i = 0; i < census->count; i++)
    if (census->sorted[i] < low || census->sorted[i] > high)
      census->sorted[kept++] = census->sorted[i];
  census->count = kept;
}

// Zero, and a negative number that stands alone, mark missing depth.
static void set_marks_apart(FbDepthCensus *census, const FbDepthMap *map) {
  const float *sorted = census->sorted;
  int marks = 0, kinds = 0;
  for (; marks < census->count && sorted[marks] <= 0; marks++)
    kinds += marks == 0 || sorted[marks] != sorted[marks - 1];
  census->negative = kinds > 2;
  if (marks == 0 || marks == census->count || census->negative)
    return;
  census->zeros = fb_depth_patch_of(census->size, census->surfaces, sorted[0]);
  const float lowest = sorted[marks], median = sorted[(marks + census->count) / 2];
  // Stretching a map to its type's range also makes a few zeros.
  const bool stretched = sorted[census->count - 1] == map->white && census->zeros.share < 0.002F;
  census->zeros_apart =
      !map->colors && !stretched && lowest > 1.5F * map->step && lowest > 0.06F * median;
  // In 8 bits, one piece of black is simply the far or the near end.
  if (census->zeros_apart && (map->step == 0 || census->zeros.ragged))
    leave_out(census, -INFINITY, 0);
}

// A renderer fills the background with its far clipping distance, or with the type's maximum.
static void set_far_plane_apart(FbDepthCensus *census, const FbDepthMap *map) {
  const float highest = fb_depth_quantile(census, 1);
  int rest = census->count;
  while (rest > 0 && census->sorted[rest - 1] == highest)
    rest--;
  if (map->step > 0 || rest < 32 || census->count - rest < census->count / 100 ||
      census->sorted[0] == census->sorted[rest - 1] || highest <= 1 || census->negative)
    return;
  if (highest > (highest == map->white ? 2.0F : 8.0F) * census->sorted[rest - 1] &&
      census->sorted[0] > 0) {
    census->far_plane = highest;
    leave_out(census, highest, highest);
  }
}

void fb_depth_census_take(const FbDepthSource *source, FbDepthCensus *census) {
  const FbDepthSample *sample = &source->sample;
  const int all = sample->size.width * sample->size.height;
  *census = (FbDepthCensus){sample->size, 0, g_new0(float, all + FB_ROW_SLACK), g_new(float, all)};
  census->infinities = fb_depth_patch_of(sample->size, sample->values, INFINITY);
  for (int i = 0; i < all; i++) {
    const float value = sample->values[i];
    const bool background = fb_depth_map_is_float(&source->map) && isfinite(value) &&
                            (value >= FB_BEYOND_ANY_SCENE || value == FB_LARGEST_HALF);
    const bool surface = fabsf(value) < FB_DEPTH_BACKGROUND && !background;
    census->has_marked_background |= background;
    census->surfaces[i] = surface ? value : NAN;
    if (surface)
      census->sorted[census->count++] = value;
  }
  fb_sort_floats(census->sorted, census->count);
  set_marks_apart(census, &source->map);
  if (census->count > 0)
    set_far_plane_apart(census, &source->map);
}

void fb_depth_census_clear(FbDepthCensus *census) {
  g_free(census->surfaces);
  g_free(census->sorted);
}
