// SPDX-License-Identifier: GPL-3.0-or-later
// Noise is by far the dearest part. It is added an octave at a time, to ever fewer points: those
// that the octaves still to come could carry into the soft edge.
#include "core/spread/private.h"

#include "core/base/simd.h"

#include <float.h>

// ---- Value noise and textures, at a vector of points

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

FB_INLINE FbVec noise_coordinate(const RowAxes *axes, int axis, FbVec u, FbVec scale) {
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
  place.corner = enter_cell(noise_coordinate(axes, 0, u, scale), &place.x) * step_x +
                 enter_cell(noise_coordinate(axes, 1, u, scale), &place.y) * step_y +
                 enter_cell(noise_coordinate(axes, 2, u, scale), &place.z) * step_z +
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

// The two texels that a tiled coordinate falls between, and the fraction of the second.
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
  const FbVec across = tile_coordinate(noise_coordinate(axes, 0, u, scale), size.width, columns);
  const FbVec down = tile_coordinate(noise_coordinate(axes, 1, u, scale), size.height, rows);
  FbVec lines[2];
  for (int i = 0; i < 2; i++)
    lines[i] = vec_lerp(vec_gather(noise->texture, rows[i] * size.width + columns[0]),
                        vec_gather(noise->texture, rows[i] * size.width + columns[1]), across);
  return vec_lerp(lines[0], lines[1], down);
}

// ---- Coverage

enum { RUN = 512, VECTORS = RUN / FB_LANES };

// A stretch of a row. Its points are `scale` · (u, y, focal).
typedef struct {
  float y;
  FbVec u[VECTORS], scale[VECTORS];
  FbVec beyond[VECTORS]; // the radius, before noise
  FbVec noise[VECTORS];  // so far
  int open[VECTORS];     // the vectors for which more noise may matter
  int open_count;
} PointRun;

// May noise from `least` to `most` leave any of these points in the soft edge?
FB_INLINE bool may_be_in_edge(FbVec beyond, float amount, float fade, FbVec least, FbVec most) {
  return vec_any((beyond + amount * most > 0) & (beyond + amount * least <= fade));
}

static void place_points(const FbFront *front, const float *z, const float *distances, int x,
                         int count, PointRun *run) {
  const FbFront f = *front;
  const float per_z = 1 / f.center[2], y = run->y;
  FbVec columns = (FbVec){FB_LANE_NUMBERS} + ((float)x + 0.5F);
  int open = 0;
  for (int i = 0; i * FB_LANES < count; i++, columns += FB_LANES) {
    const FbVec u = columns * f.step - f.half_width;
    const FbVec depth = z ? vec_load(z + i * FB_LANES) : vec_splat(f.center[2]);
    // Working from the change in depth keeps distances exact where there is none.
    const FbVec deeper = vec_min((depth - f.center[2]) * per_z, vec_splat(FB_DEEPEST));
    const FbVec dx = u - f.center[0] + u * deeper, dy = y - f.center[1] + y * deeper;
    const FbVec dz = f.focal * deeper;
    run->u[i] = u;
    run->scale[i] = 1 + deeper;
    const FbVec distance =
        distances ? vec_load(distances + i * FB_LANES) : vec_sqrt(dx * dx + dy * dy + dz * dz);
    run->beyond[i] = distance - f.radius;
    run->noise[i] = vec_splat(0.5F);
    run->open[open] = i;
    open += may_be_in_edge(run->beyond[i], f.noise.amount, f.fade, vec_splat(0), vec_splat(1));
  }
  run->open_count = f.noise.amount > 0 ? open : 0;
}

// Of each open vector. Short loops overlap better in the processor than one long one.
static void find_lattice_values(const FbOctave *octave, float focal, const PointRun *run,
                                FbVec *values) {
  const RowAxes axes = row_axes(&octave->axes, run->y, focal);
  const uint32_t seed = octave->seed;
  const int count = run->open_count;
  LatticePlace places[VECTORS];
  for (int k = 0; k < count; k++)
    places[k] = place_in_lattice(&axes, seed, run->u[run->open[k]], run->scale[run->open[k]]);
  FbVec corners[8];
  for (int k = 0; k < count; k++) {
    // Large cells span many vectors.
    if (k == 0 || vec_any(places[k].corner != places[k - 1].corner))
      find_corners(places[k].corner, corners);
    values[k] = join_corners(corners, &places[k]);
  }
}

static void add_octave(const FbFront *front, const FbOctave *octave, PointRun *run) {
  const float amount = front->noise.amount, fade = front->fade;
  const float weight = octave->height / 0x1p31F, rest = octave->rest;
  const int count = run->open_count;
  FbVec values[VECTORS];
  find_lattice_values(octave, front->focal, run, values);
  int open = 0;
  for (int k = 0; k < count; k++) {
    const int i = run->open[open] = run->open[k];
    // Millions of cells out, a float no longer tells where in its cell a point is.
    const FbVec noise = run->noise[i] += vec_clamp(values[k], -0x1p31F, 0x1p31F) * weight;
    open += may_be_in_edge(run->beyond[i], amount, fade, noise - rest, noise + rest);
  }
  run->open_count = open;
}

static void add_blotches(const FbFront *front, PointRun *run) {
  for (int i = 0; i < FB_OCTAVES && run->open_count > 0; i++)
    add_octave(front, &front->noise.octaves[i], run);
}

static void read_texture(const FbFront *front, PointRun *run) {
  const RowAxes axes = row_axes(&front->noise.texture_axes, run->y, front->focal);
  for (int k = 0; k < run->open_count; k++) {
    const int i = run->open[k];
    run->noise[i] = texture_at(&front->noise, &axes, run->u[i], run->scale[i]);
  }
}

// `remote` is infinite on the sky. It may be NULL.
static void fade_out(const FbFront *front, const PointRun *run, const float *remote,
                     float *coverage, int count) {
  const FbFront f = *front;
  const float per_fade = 1 / MAX(f.fade, 1e-18F);
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec beyond =
        run->beyond[i / FB_LANES] + f.noise.amount * vec_clamp(run->noise[i / FB_LANES], 0, 1);
    // Both ends of the fade must be exact, because the flat band starts and stops there.
    const FbVec faded = vec_clamp((f.fade - beyond) * per_fade, 0, 1);
    const FbVec surface = vec_select(beyond <= 0, vec_splat(1), faded);
    const FbInts sky = remote ? vec_load(remote + i) > FLT_MAX : (FbInts){0};
    vec_store(coverage + i, vec_select(sky, vec_splat(-f.sky), surface));
  }
}

static void cover(const FbFront *front, const float *z, const float *distances, int x, float y,
                  float *coverage, int count) {
  const float *remote = distances ? distances : z;
  PointRun run;
  run.y = y;
  for (int i = 0; i < count; i += RUN) {
    const int length = MIN(RUN, count - i);
    place_points(front, z ? z + i : NULL, distances ? distances + i : NULL, x + i, length, &run);
    if (front->noise.texture)
      read_texture(front, &run);
    else
      add_blotches(front, &run);
    fade_out(front, &run, remote ? remote + i : NULL, coverage + i, length);
  }
}

// ---- Several spheres

FB_INLINE FbVec signed_as(FbVec magnitude, FbVec sign) {
  return (FbVec)((FbInts)magnitude | ((FbInts)sign & INT32_MIN));
}

static void unite(const float *other, float *coverage, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec a = vec_load(coverage + i), b = vec_load(other + i);
    vec_store(coverage + i, vec_select(vec_abs(b) > vec_abs(a), b, a));
  }
}

static void take_away(const float *other, float *coverage, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec t = vec_load(coverage + i);
    vec_store(coverage + i, signed_as(vec_min(vec_abs(t), 1 - vec_abs(vec_load(other + i))), t));
  }
}

static void invert(float *coverage, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec t = vec_load(coverage + i);
    vec_store(coverage + i, signed_as(1 - vec_abs(t), t));
  }
}

const FbCoverageKernels FB_KERNELS(fb_coverage_kernels) = {cover, unite, take_away, invert};
