// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/auto/cues.h"

// How bent five values in a line are: 0 if straight, 1 if their reciprocals are. NaN unless they
// are smooth, and slope enough for the two to differ by more than `noise`.
static float bend_of(const float z[5], float noise) {
  const float rise = z[4] - z[0], expected = rise * rise / (z[4] + z[0]);
  if (!(z[0] > 0 && z[4] > 0 && expected > 3 * noise && expected > 0.03F * fabsf(rise)))
    return NAN;
  const float bend = z[0] + z[4] - 2 * z[2];
  const float inner = z[1] + z[3] - 2 * z[2];
  const float twist = z[4] - z[0] - 2 * (z[3] - z[1]);
  const bool smooth = fabsf(4 * inner - bend) < 0.5F * expected + 4 * noise &&
                      fabsf(twist) < 0.5F * expected + 2 * noise;
  return smooth ? bend / expected : NAN;
}

FbDepthPlanes fb_depth_find_planes(const FbDepthCensus *census, float offset, float gain,
                                   float step) {
  static const int ways[][2] = {{0, 5}, {0, 11}, {7, 0}, {14, 0}};
  const FbSize size = census->size;
  float straight = 0, bent = 0, total = 40;
  for (int y = 0; y < size.height; y += 2)
    for (int x = 0; x < size.width; x += 2)
      for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
        float z[5];
        for (int k = 0; k < 5; k++)
          z[k] = offset + gain * fb_value_at(size, census->surfaces, x + k * ways[way][0],
                                             y + k * ways[way][1]);
        const float bend = bend_of(z, fabsf(gain) * step);
        total += !isnan(bend);
        straight += fabsf(bend) < 0.25F;
        bent += bend > 0.6F && bend < 3;
      }
  return (FbDepthPlanes){straight / total, bent / total};
}
