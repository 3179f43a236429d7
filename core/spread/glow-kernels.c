// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/private.h"

#include "core/base/simd.h"

static void near_segment(FbSegment segment, float step, int x, float y, float *nearest, int count) {
  const float per_length = 1 / (segment.dx * segment.dx + segment.dy * segment.dy + 1e-12F);
  const float down = y - segment.y;
  FbVec columns = (FbVec){FB_LANE_NUMBERS} + ((float)x + 0.5F);
  for (int i = 0; i < count; i += FB_LANES, columns += FB_LANES) {
    const FbVec across = columns * step - segment.x;
    const FbVec along = vec_clamp((across * segment.dx + down * segment.dy) * per_length, 0, 1);
    const FbVec dx = across - along * segment.dx, dy = down - along * segment.dy;
    vec_store(nearest + i, vec_min(dx * dx + dy * dy, vec_load(nearest + i)));
  }
}

// Near 1 − exp(−exposure), as film answers to light.
FB_INLINE FbVec exposed(FbVec exposure) {
  return 1 - 1 / (1 + exposure * (1 + exposure / 2));
}

// The channels burn out one after another, so the light goes from its own color to white as a flame
// does. Light alone would not show on a white surface, which is therefore tinted first. The core is
// only as strong as the bloom around it, so the line tapers at its ends, and its crumbs are embers.
static void shine(const FbShine *params, const float *nearest, FbBloomRow bloom, float *rgba,
                  int count) {
  const FbShine p = *params;
  const float per_reach = 1 / (p.reach * p.reach), per_core = 1 / (p.core * p.core);
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec haze =
        vec_lerp(vec_load(bloom.above + i), vec_load(bloom.below + i), vec_splat(bloom.down));
    if (!vec_any(haze > 0))
      continue;
    FbVec core = {0}, from_core[3] = {{0}};
    if (nearest && vec_any(vec_load(nearest + i) < p.reach * p.reach)) {
      const FbVec squared = vec_load(nearest + i);
      const FbVec window = vec_where(squared < p.reach * p.reach, 1 - squared * per_reach);
      core = window * window / (1 + squared * per_core) * vec_min(1.3F * haze, vec_splat(1));
      const FbVec heat = core * core;
      FB_UNROLL
      for (int c = 0; c < 3; c++)
        from_core[c] = p.halo[c] * core + (p.warm[c] + p.hot * heat) * heat;
    }
    const FbVec tint = exposed(p.tint[0] * haze + p.tint[1] * core);
    FbVec pixels[4];
    block_load(rgba + 4 * i, pixels);
    FB_UNROLL
    for (int c = 0; c < 3; c++) {
      const FbVec tinted = pixels[c] * (1 + (p.color[c] - 1) * tint);
      const FbVec exposure =
          (p.bloom[c] + p.reflected[c] * vec_clamp(pixels[c], 0, 1)) * haze + from_core[c];
      const FbVec result = tinted + vec_max(1 - tinted, vec_splat(0)) * exposed(exposure);
      // Masking, rather than adding nothing, lets infinite values through.
      pixels[c] +=
          vec_where((haze > 0) & (vec_abs(pixels[c]) < INFINITY), (result - pixels[c]) * p.opacity);
    }
    block_store(rgba + 4 * i, pixels);
  }
}

const FbGlowKernels FB_KERNELS(fb_glow_kernels) = {near_segment, shine};
