// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/sharpen-kernels.h"

#include "core/base/simd.h"

typedef struct {
  FbVec lost, most;
} Correction;

FB_INLINE FbVec within(FbVec v, FbVec most) {
  return vec_min(vec_max(v, -most), most);
}

// What a mean lacks along one axis. It is no more than the change on the flatter side, so the rim
// of a bright disc gets no rings, but a peak gets its height back.
FB_INLINE Correction along(const float *at, ptrdiff_t step, float strength) {
  const FbVec v = vec_load(at), before = v - vec_load(at - step), after = v - vec_load(at + step);
  const FbVec most = vec_min(vec_max(vec_abs(before), vec_abs(v - vec_load(at - 2 * step))),
                             vec_max(vec_abs(after), vec_abs(v - vec_load(at + 2 * step))));
  return (Correction){within((before + after) * strength, most), most};
}

static void sharpen(const FbTile *soft, bool across, bool down, float strength,
                    const FbTile *tile) {
  const FbRect rect = tile->rect;
  const ptrdiff_t stride = soft->stride;
  for (int row = rect.y; row < fb_rect_bottom(rect); row++) {
    const float *from = fb_tile_at(soft, rect.x, row);
    float *to = fb_tile_row(tile, row);
    for (int i = 0; i < 4 * rect.width; i += FB_LANES) {
      const Correction x = across ? along(from + i, 4, strength) : (Correction){0};
      const Correction y = down ? along(from + i, stride, strength) : (Correction){0};
      // Nothing changes its sign, and nothing becomes more than opaque.
      const FbVec v = vec_load(from + i);
      const FbVec sharp =
          v + within(x.lost + y.lost, vec_min(vec_max(x.most, y.most), vec_abs(v) * 0.75F));
      vec_store(to + i, sharp / vec_max(vec_alpha(sharp), vec_splat(1)));
    }
  }
}

const FbSharpenKernels FB_KERNELS(fb_sharpen_kernels) = {sharpen};
