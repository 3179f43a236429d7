// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/scene/sky.h"

static float lattice_noise(float x, float y) {
  const FbInts cell = vec_floor((FbVec){x, y});
  const FbBits columns = (FbBits)(cell[0] + (FbInts){0, 1, 0, 1});
  const FbBits rows = (FbBits)(cell[1] + (FbInts){0, 0, 1, 1});
  const FbVec corners = vec_from_ints((FbInts)(vec_hash(columns + rows * 7919) >> 16)) / 65535;
  const float u = ramp(0, 1, x - cell[0]), v = ramp(0, 1, y - cell[1]);
  return vec_pixel_sum(corners * (FbVec){1 - u, u, 1 - u, u} * (FbVec){1 - v, 1 - v, v, v})[0];
}

float sky_noise(float x, float y, int octaves) {
  float sum = 0.5f, weight = 0.6f;
  for (int i = 0; i < octaves; i++) {
    sum += weight * (lattice_noise(x, y) - 0.5f);
    x = x * 2.1f + 5.3f;
    y = y * 2.1f + 1.7f;
    weight /= 2;
  }
  return sum;
}

static float angle_from_sun(V3 direction) {
  return norm(direction - unit((V3){0.2f, 0.085f, 1}));
}

V3 sky_gradient(V3 direction) {
  const float height = direction[1], angle = angle_from_sun(direction);
  V3 color = mix((V3){1.1f, 0.42f, 0.14f}, (V3){0.72f, 0.2f, 0.34f}, ramp(0.01f, 0.12f, height));
  color = mix(color, (V3){0.08f, 0.16f, 0.6f}, ramp(0.03f, 0.24f, height + 0.1f * angle - 0.03f));
  color = mix(color, (V3){0.03f, 0.3f, 0.62f}, ramp(0.18f, 0.45f, height));
  const float glare = 1 / (1 + 90 * angle * angle);
  return color + (V3){1.2f, 0.62f, 0.14f} * glare;
}

V3 sky_color(V3 direction) {
  const float angle = angle_from_sun(direction), reach = 1 / (fabsf(direction[1]) + 0.08f);
  const float cloud = sky_noise(direction[0] * reach * 1.1f + 3, direction[2] * reach * 2.2f, 5);
  const V3 lit = mix((V3){1.7f, 0.85f, 0.35f}, (V3){0.9f, 0.27f, 0.38f}, ramp(0, 0.55f, angle));
  const float cover = ramp(0.5f, 0.8f, cloud) * ramp(0.4f, 0.15f, direction[1]);
  const V3 sun = (V3){6, 4.5f, 2.2f} * ramp(0.023f, 0.017f, angle);
  return mix(sky_gradient(direction), lit, 0.8f * cover) + sun;
}
