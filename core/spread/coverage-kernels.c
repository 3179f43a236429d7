// SPDX-License-Identifier: GPL-3.0-or-later
// Noise is by far the dearest part. It is added an octave at a time, to ever fewer points: those
// that the octaves still to come could carry into the soft edge.
#include "core/spread/coverage-kernels.h"

#include "core/base/block.h"
#include "core/spread/noise-lanes.h"

#include <float.h>

enum { RUN = 512, VECTORS = RUN / FB_LANES };

// A stretch of a row. Its points are `scale` · (u, y, focal).
typedef struct {
  float y;
  FbVec u[VECTORS], scale[VECTORS];
  FbVec beyond[VECTORS]; // the radius, before noise
  FbVec noise[VECTORS];  // so far
  int open[VECTORS];     // the vectors for which more noise may matter
  int open_count;
} Run;

// May noise from `least` to `most` leave any of these points in the soft edge?
FB_INLINE bool is_open(FbVec beyond, float amount, float fade, FbVec least, FbVec most) {
  return vec_any((beyond + amount * most > 0) & (beyond + amount * least <= fade));
}

static void place_points(const FbFront *front, const float *z, int x, int count, Run *run) {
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
    run->beyond[i] = vec_sqrt(dx * dx + dy * dy + dz * dz) - f.radius;
    run->noise[i] = vec_splat(0.5F);
    run->open[open] = i;
    open += is_open(run->beyond[i], f.noise.amount, f.fade, vec_splat(0), vec_splat(1));
  }
  run->open_count = f.noise.amount > 0 ? open : 0;
}

// Of each open vector. Short loops overlap better in the processor than one long one.
static void find_lattice_values(const FbOctave *octave, float focal, const Run *run,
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

static void add_octave(const FbFront *front, const FbOctave *octave, Run *run) {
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
    open += is_open(run->beyond[i], amount, fade, noise - rest, noise + rest);
  }
  run->open_count = open;
}

static void add_blotches(const FbFront *front, Run *run) {
  for (int i = 0; i < FB_OCTAVES && run->open_count > 0; i++)
    add_octave(front, &front->noise.octaves[i], run);
}

static void read_texture(const FbFront *front, Run *run) {
  const RowAxes axes = row_axes(&front->noise.texture_axes, run->y, front->focal);
  for (int k = 0; k < run->open_count; k++) {
    const int i = run->open[k];
    run->noise[i] = texture_at(&front->noise, &axes, run->u[i], run->scale[i]);
  }
}

FB_INLINE FbVec boundary_of(FbVec t, bool glow) {
  if (!glow)
    return vec_where((t > 0) & (t < 1), vec_splat(1));
  // A bright core within a wide halo, level at both ends.
  const FbVec bump = 4 * t * (1 - t), halo = bump * bump, narrow = (halo * halo) * (halo * halo);
  return halo * 0.35F + narrow * narrow * 0.65F;
}

static void fade_out(const FbFront *front, const Run *run, const float *z, float *kept,
                     float *boundary, int count) {
  const FbFront f = *front;
  const float per_fade = 1 / MAX(f.fade, 1e-18F);
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec beyond =
        run->beyond[i / FB_LANES] + f.noise.amount * vec_clamp(run->noise[i / FB_LANES], 0, 1);
    // Both ends of the fade must be exact, because the flat band starts and stops there.
    const FbVec faded = vec_clamp((f.fade - beyond) * per_fade, 0, 1);
    const FbVec surface = vec_select(beyond <= 0, vec_splat(1), faded);
    const FbInts sky = z ? vec_load(z + i) > FLT_MAX : (FbInts){0};
    const FbVec t = vec_select(sky, vec_splat(f.sky), surface);
    vec_store(kept + i, f.invert ? 1 - t : t);
    vec_store(boundary + i, vec_where(~sky, boundary_of(surface, f.glow)));
  }
}

static void cover(const FbFront *front, const float *z, int x, float y, float *kept,
                  float *boundary, int count) {
  Run run;
  run.y = y;
  for (int i = 0; i < count; i += RUN) {
    place_points(front, z ? z + i : NULL, x + i, MIN(RUN, count - i), &run);
    if (front->noise.texture)
      read_texture(front, &run);
    else
      add_blotches(front, &run);
    fade_out(front, &run, z ? z + i : NULL, kept + i, boundary + i, MIN(RUN, count - i));
  }
}

static void level(float value, float *kept, float *boundary, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    vec_store(kept + i, vec_splat(value));
    vec_store(boundary + i, vec_splat(0));
  }
}

const FbCoverageKernels FB_KERNELS(fb_coverage_kernels) = {cover, level};
