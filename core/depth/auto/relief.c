// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/auto/relief.h"

#include "core/depth/field/value-kernels.h"
#include "core/pixels/codec.h"

// Sensors leave narrow holes along the very edges that say most.
static void bridge_holes(const FbRelief *relief) {
  enum { WIDEST = 4 };
  for (int y = relief->size.height - 1; y >= 0; y--)
    for (int x = relief->size.width - 1; x >= 0; x--) {
      float *height = &relief->heights[y * relief->size.width + x];
      for (int k = 2; isnan(*height) && k < 2 * WIDEST + 2; k++)
        *height = k % 2 ? fb_height_at(relief, x, y - k / 2) : fb_height_at(relief, x - k / 2, y);
    }
}

// Half value and half rank, so that z and 1/z of one scene give much the same relief.
FbRelief fb_relief_new(const FbDepthCensus *census) {
  enum { MARKS = 16 };
  const FbSize size = census->size;
  const FbRelief relief = {size, g_new0(float, size.width *size.height + FB_ROW_SLACK)};
  float marks[MARKS + 1];
  for (int m = 0; m <= MARKS; m++)
    marks[m] = fb_depth_quantile(census, 0.005 + 0.99 * m / MARKS);
  const float low = marks[0], span = MAX(marks[MARKS] - low, 1e-30F);
  const FbDepthValueKernels *kernels = fb_depth_value_kernels();
  const int count = size.width * size.height;
  for (int m = 0; m < MARKS; m++)
    // The least width keeps the noise on a flat background from becoming mountains.
    kernels->add_ramp(census->surfaces, marks[m], MAX(marks[m + 1] - marks[m], span / 64),
                      0.5F / MARKS, relief.heights, count);
  kernels->add_ramp(census->surfaces, low, span, 0.5F, relief.heights, count);
  bridge_holes(&relief);
  return relief;
}
