// SPDX-License-Identifier: GPL-3.0-or-later
// Noise at a vector of points, for the coverage kernel.
#pragma once

#include "core/base/simd.h"
#include "core/spread/noise.h"

// Noise axes for one row of the picture, whose points are `scale` · (u, y, focal).
typedef struct {
  float slope[3], start[3];
} RowAxes;

FB_INLINE RowAxes row_axes(const FbNoiseAxes *axes, float y, float focal) {
  RowAxes row;
  for (int i = 0; i < 3; i++) {
    row.slope[i] = axes->rows[i][0];
    row.start[i] = axes->rows[i][1] * y + axes->rows[i][2] * focal;
  }
  return row;
}

FB_INLINE FbVec along(const RowAxes *axes, int axis, FbVec u, FbVec scale) {
  return (axes->slope[axis] * u + axes->start[axis]) * scale;
}

// Adding this rounds to a whole number, by which the bits of the sum exceed its own.
static const float rounder = 0x1.8p23F;
static const uint32_t rounder_bits = 0x4b400000U;

// The cell that a coordinate is in, plus `rounder_bits`, and how far it has eased to the next.
FB_INLINE FbBits enter_cell(FbVec position, FbVec *eased) {
  const FbVec centered = position - 0.5F, rounded = centered + rounder;
  const FbVec x = centered - (rounded - rounder);
  *eased = 0.5F + x * (1.5F - 2 * (x * x));
  return (FbBits)rounded;
}

FB_INLINE FbVec corner_value(FbBits corner) {
  const FbBits mixed = (corner ^ (corner >> 15)) * 0x2c1b3c6dU;
  return vec_from_ints((FbInts)mixed);
}

// Where points lie in a lattice.
typedef struct {
  FbBits corner; // numbers the cell's first
  FbVec x, y, z; // eased
} LatticePlace;

static const uint32_t step_x = 0x8da6b343U, step_y = 0xd8163841U, step_z = 0xcb1ab31fU;

FB_INLINE LatticePlace place_in_lattice(const RowAxes *axes, uint32_t seed, FbVec u, FbVec scale) {
  LatticePlace place;
  place.corner = enter_cell(along(axes, 0, u, scale), &place.x) * step_x +
                 enter_cell(along(axes, 1, u, scale), &place.y) * step_y +
                 enter_cell(along(axes, 2, u, scale), &place.z) * step_z +
                 (seed - rounder_bits * (step_x + step_y + step_z));
  return place;
}

// The random values, from −2³¹ to 2³¹, at the corners of the cell that starts at `corner`.
FB_INLINE void find_corners(FbBits corner, FbVec values[8]) {
  FB_UNROLL
  for (uint32_t i = 0; i < 8; i++)
    values[i] = corner_value(corner + (i % 2 * step_x + i / 2 % 2 * step_y + i / 4 * step_z));
}

// Smoothly.
FB_INLINE FbVec join_corners(const FbVec values[8], const LatticePlace *place) {
  const FbVec x = place->x, y = place->y, z = place->z;
  FbVec faces[2];
  FB_UNROLL
  for (int i = 0; i < 2; i++, values += 4)
    faces[i] = vec_lerp(vec_lerp(values[0], values[1], x), vec_lerp(values[2], values[3], x), y);
  return vec_lerp(faces[0], faces[1], z);
}

// The two texels that a tiled coordinate falls between, and the share of the second.
FB_INLINE FbVec tile_coordinate(FbVec position, int size, FbInts texels[2]) {
  const FbVec finite = vec_clamp(position, -1e9F, 1e9F);
  const FbVec place = (finite - vec_from_ints(vec_floor(finite))) * (float)size - 0.5F;
  const FbInts before = vec_floor(place);
  texels[0] = before + ((before < 0) & size);
  texels[1] = (before + 1) & (before + 1 < size);
  texels[0] &= texels[0] < size;
  return place - vec_from_ints(before);
}

FB_INLINE FbVec texture_at(const FbNoise *noise, const RowAxes *axes, FbVec u, FbVec scale) {
  const FbSize size = noise->texture_size;
  FbInts columns[2], rows[2];
  const FbVec across = tile_coordinate(along(axes, 0, u, scale), size.width, columns);
  const FbVec down = tile_coordinate(along(axes, 1, u, scale), size.height, rows);
  FbVec lines[2];
  for (int i = 0; i < 2; i++)
    lines[i] = vec_lerp(vec_gather(noise->texture, rows[i] * size.width + columns[0]),
                        vec_gather(noise->texture, rows[i] * size.width + columns[1]), across);
  return vec_lerp(lines[0], lines[1], down);
}
