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

static void cover(const FbCoverageParams *params, const float *z, int x, float y, float *kept,
                  float *boundary, int count) {
  const FbCoverageParams p = *params;
  const float per_z = 1 / p.center[2], per_fade = p.fade > 1e-18F ? 1 / p.fade : 1e18F;
  const FbVec lanes = {FB_LANE_NUMBERS};
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec u = (lanes + ((float)(x + i) + 0.5F)) * p.step - p.half_width;
    const FbVec depth = z ? vec_load(z + i) : vec_splat(p.center[2]);
    const FbInts sky = depth > FLT_MAX;
    // Working from the change in depth keeps distances exact where there is none.
    const FbVec deeper = vec_clamp((depth - p.center[2]) * per_z, -1, 1e9F);
    const FbVec dx = u - p.center[0] + u * deeper, dy = y - p.center[1] + y * deeper;
    const FbVec dz = p.focal * deeper;
    FbVec beyond = vec_sqrt(dx * dx + dy * dy + dz * dz) - p.radius;

    const FbInts in_doubt = (beyond > -p.noise.amount) & (beyond <= p.fade) & ~sky;
    if (p.noise.amount > 0 && vec_any(in_doubt)) {
      const VecPoint point = {u + u * deeper, y + y * deeper, p.focal + dz};
      beyond += p.noise.amount * noise_at(&p.noise, point);
    }
    // Both ends of the fade must be exact, because the flat band starts and stops there.
    const FbVec faded = vec_clamp((p.fade - beyond) * per_fade, 0, 1);
    const FbVec surface = (FbVec)((FbInts)vec_select(beyond <= 0, vec_splat(1), faded) & ~sky);
    const FbVec t = vec_select(sky, vec_splat(p.sky), surface);
    vec_store(kept + i, p.invert ? 1 - t : t);
    vec_store(boundary + i, boundary_of(surface, p.glow));
  }
}

const FbCoverageKernels FB_KERNELS(fb_coverage_kernels) = {cover};
