// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/coverage-kernels.h"

#include "core/spread/noise.h"

#include <float.h>

FB_INLINE FbVec boundary_of(FbVec t, bool glow) {
  if (!glow)
    return (FbVec)((FbInts)vec_splat(1) & (t > 0) & (t < 1));
  // A bright core within a wide halo, level at both ends.
  const FbVec bump = 4 * t * (1 - t), halo = bump * bump, narrow = halo * halo * halo * halo;
  return halo * 0.35F + narrow * narrow * 0.65F;
}

// The coverage of points that lie `distance` from the centre, near the edge of the sphere.
__attribute__((noinline)) static FbVec near_the_edge(const FbCoverageParams *p, FbVec distance,
                                                     VecPoint point) {
  FbVec beyond = distance - p->radius;
  if (p->noise.amount > 0)
    beyond += p->noise.amount * noise_at(&p->noise, point);
  // Both ends of the fade must be exact, because the flat band starts and stops there.
  const FbVec faded =
      vec_clamp((p->fade - beyond) / vec_max(vec_splat(p->fade), vec_splat(1e-18F)), 0, 1);
  return vec_select(beyond <= 0, vec_splat(1), faded);
}

static float signed_square(float x) {
  return x * fabsf(x);
}

static void cover(const FbCoverageParams *params, const float *z, int x, float y, float *kept,
                  float *boundary, int count) {
  const FbCoverageParams p = *params;
  const float per_z = 1 / p.center[2];
  // Most points are plainly inside or outside, with a margin for rounding.
  const float inside = signed_square(p.radius - p.noise.amount) * 0.999F;
  const float outside = signed_square(p.radius + p.fade) * 1.001F;
  FbVec columns = (FbVec){FB_LANE_NUMBERS} + ((float)x + 0.5F);
  for (int i = 0; i < count; i += FB_LANES, columns += FB_LANES) {
    const FbVec u = columns * p.step - p.half_width;
    const FbVec depth = z ? vec_load(z + i) : vec_splat(p.center[2]);
    const FbInts sky = depth > FLT_MAX;
    // Working from the change in depth keeps distances exact where there is none.
    const FbVec deeper = vec_min((depth - p.center[2]) * per_z, vec_splat(1e9F));
    const FbVec dx = u - p.center[0] + u * deeper, dy = y - p.center[1] + y * deeper;
    const FbVec dz = p.focal * deeper, squared = dx * dx + dy * dy + dz * dz;

    FbVec t = (FbVec)((FbInts)vec_splat(1) & (squared < inside)), strength = {0};
    if (vec_any((squared >= inside) & (squared <= outside) & ~sky)) {
      const VecPoint point = {u + u * deeper, y + y * deeper, p.focal + dz};
      t = near_the_edge(params, vec_sqrt(squared), point);
      strength = (FbVec)((FbInts)boundary_of(t, p.glow) & ~sky);
    }
    t = vec_select(sky, vec_splat(p.sky), t);
    vec_store(kept + i, p.invert ? 1 - t : t);
    vec_store(boundary + i, strength);
  }
}

const FbCoverageKernels FB_KERNELS(fb_coverage_kernels) = {cover};
