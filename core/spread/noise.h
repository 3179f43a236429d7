// SPDX-License-Identifier: GPL-3.0-or-later
// Noise from 0 to 1, for the coverage kernel. Scripts rely on each seed keeping its pattern.
#pragma once

#include "core/base/simd.h"
#include "core/spread/coverage-kernels.h"

typedef struct {
  FbVec x, y, z;
} VecPoint;

// Splits a coordinate into its cell, and the place within that.
FB_INLINE FbInts split_cell(FbVec position, FbVec *within) {
  const FbVec finite = vec_clamp(position, -1e9F, 1e9F);
  const FbInts cell = vec_floor(finite);
  *within = finite - vec_from_ints(cell);
  return cell;
}

FB_INLINE FbVec corner_value(FbBits corner) {
  const FbBits mixed = (corner ^ (corner >> 15)) * 0x2c1b3c6dU;
  return vec_from_ints((FbInts)mixed);
}

FB_INLINE FbVec ease(FbVec x) {
  return x * x * (3 - 2 * x);
}

// Random values at whole coordinates, from -2³¹ to 2³¹, joined smoothly.
FB_INLINE FbVec lattice_noise(VecPoint p, uint32_t seed) {
  const uint32_t step_x = 0x8da6b343U, step_y = 0xd8163841U, step_z = 0xcb1ab31fU;
  FbVec x, y, z, faces[2];
  FbBits corner = (FbBits)split_cell(p.x, &x) * step_x + (FbBits)split_cell(p.y, &y) * step_y +
                  (FbBits)split_cell(p.z, &z) * step_z + seed;
  FB_UNROLL
  for (int i = 0; i < 2; i++, corner += step_z) {
    const FbBits below = corner + step_y;
    faces[i] =
        vec_lerp(vec_lerp(corner_value(corner), corner_value(corner + step_x), ease(x)),
                 vec_lerp(corner_value(below), corner_value(below + step_x), ease(x)), ease(y));
  }
  return vec_lerp(faces[0], faces[1], ease(z));
}

// Four octaves, each turned askew so that no lattice lines up with the floor or a wall.
FB_INLINE FbVec blotches(VecPoint p, uint32_t seed) {
  FbVec sum = {0};
  float weight = 1, zoom = 1;
  for (int octave = 0; octave < 4; octave++) {
    p = (VecPoint){(2 * p.x - p.y + 2 * p.z) * (zoom / 3), (2 * p.x + 2 * p.y - p.z) * (zoom / 3),
                   (2 * p.y - p.x + 2 * p.z) * (zoom / 3)};
    seed = (seed ^ (seed >> 16)) * 0x85ebca6bU + 0x9e3779b9U;
    sum += lattice_noise(p, seed) * weight;
    weight *= 0.45F;
    zoom = 2.13F;
  }
  return vec_clamp(0.5F + sum * (0.47F / 0x1p31F), 0, 1);
}

// The two texels that a tiled coordinate falls between, and the share of the second.
FB_INLINE FbVec tile_coordinate(FbVec position, int size, FbInts texels[2]) {
  FbVec within, share;
  split_cell(position, &within);
  const FbInts before = split_cell(within * (float)size - 0.5F, &share);
  texels[0] = before + ((before < 0) & size);
  texels[1] = (before + 1) & (before + 1 < size);
  texels[0] &= texels[0] < size;
  return share;
}

FB_INLINE FbVec texture_at(const FbNoise *noise, VecPoint p) {
  const int width = noise->texture_size.width;
  FbInts columns[2], rows[2];
  const FbVec across = tile_coordinate(p.x, width, columns);
  const FbVec down = tile_coordinate(p.y, noise->texture_size.height, rows);
  FbVec lines[2];
  for (int i = 0; i < 2; i++)
    lines[i] = vec_lerp(vec_gather(noise->texture, rows[i] * width + columns[0]),
                        vec_gather(noise->texture, rows[i] * width + columns[1]), across);
  return vec_clamp(vec_lerp(lines[0], lines[1], down), 0, 1);
}

FB_INLINE FbVec along(const float axis[3], VecPoint p) {
  return axis[0] * p.x + axis[1] * p.y + axis[2] * p.z;
}

FB_INLINE FbVec noise_at(const FbNoise *noise, VecPoint point) {
  const VecPoint p = {along(noise->axes[0], point), along(noise->axes[1], point),
                      along(noise->axes[2], point)};
  return noise->texture ? texture_at(noise, p) : blotches(p, noise->seed);
}
