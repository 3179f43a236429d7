// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/blur-kernels.h"

#include "core/base/simd.h"

// A block is as many vectors as leave the disc's three running values in registers.
enum { WIDE = 4, BLOCK = WIDE * FB_VEC_PIXELS };
#define EACH_VECTOR(k) FB_UNROLL for (int k = 0; (k) < WIDE; (k)++) // NOLINT(*-parentheses)

// One block of the sums, as seen from one row of the input.
typedef struct {
  float *top;
  ptrdiff_t stride;
  int row; // of the input, counted from `top`
  unsigned height;
} Target;

FB_INLINE void add_to_row(Target target, int offset, const FbVec sum[WIDE], float weight) {
  const int row = target.row + offset;
  if ((unsigned)row >= target.height)
    return;
  float *to = target.top + row * target.stride;
  EACH_VECTOR (k) {
    vec_store(to + k * FB_LANES, vec_load(to + k * FB_LANES) + sum[k] * weight);
  }
}

FB_INLINE FbVec pair(const float *middle, ptrdiff_t column, int k) {
  return vec_load(middle - 4 * column + k * FB_LANES) +
         vec_load(middle + 4 * column + k * FB_LANES);
}

FB_INLINE void sweep_disc(const FbStep *step, const FbStep *end, const FbTap *tap, float scale,
                          const float *middle, Target target) {
  FbVec inner[WIDE], outer[WIDE], sum[WIDE];
  EACH_VECTOR (k) {
    inner[k] = vec_splat(0);
    outer[k] = vec_load(middle + k * FB_LANES);
  }
  for (; step < end; step++) {
    EACH_VECTOR (k) {
      sum[k] = inner[k] + outer[k] * step->weight;
    }
    for (const FbTap *last = tap + step->n_taps; tap < last; tap++)
      EACH_VECTOR (k) {
        inner[k] += outer[k];
        outer[k] = pair(middle, tap->column, k);
        sum[k] += outer[k] * tap->weight;
      }
    const int row = step->row;
    add_to_row(target, row, sum, scale);
    if (row > 0)
      add_to_row(target, -row, sum, scale);
  }
}

FB_INLINE void sweep_grid(const FbStep *step, const FbStep *end, const FbTap *tap,
                          const float *middle, Target target) {
  FbVec sum[WIDE] = {0};
  for (; step < end; step++) {
    const FbStep now = *step;
    if (now.restart)
      EACH_VECTOR (k) {
        sum[k] = vec_splat(0);
      }
    for (const FbTap *last = tap + now.n_taps; tap < last; tap++)
      EACH_VECTOR (k) {
        sum[k] += pair(middle, tap->column, k) * tap->weight;
      }
    add_to_row(target, now.row, sum, now.weight);
    add_to_row(target, -now.row, sum, now.weight);
  }
}

// Goes down each block in turn, so that the sums it adds to stay in the level 1 cache.
static void sweep(const FbSweep *plan, const FbTile *rows, const int *n_steps, const FbTile *sums) {
  const FbStep *steps = (const FbStep *)plan->steps->data;
  const FbTap *taps = (const FbTap *)plan->taps->data;
  const bool disc = plan->kind == FB_SWEEP_DISC;
  const float scale = plan->scale;
  const FbTile from = *rows, to = *sums;
  for (int x = to.rect.x; x < fb_rect_right(to.rect); x += BLOCK) {
    Target target = {fb_tile_at(&to, x, to.rect.y), to.stride, from.rect.y - to.rect.y,
                     (unsigned)to.rect.height};
    const float *middle = fb_tile_at(&from, x, from.rect.y);
    for (int i = 0; i < from.rect.height; i++, target.row++, middle += from.stride)
      if (disc)
        sweep_disc(steps, steps + n_steps[i], taps, scale, middle, target);
      else
        sweep_grid(steps, steps + n_steps[i], taps, middle, target);
  }
}

// A result stays within a hundredth of its neighbours' range and half of its own value, so that
// a bright disc gets no rings.
static void sharpen(const float *soft, ptrdiff_t stride, float across, float down, float *result,
                    int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const float *at = soft + i;
    const FbVec v = vec_load(at), left = vec_load(at - 4), right = vec_load(at + 4);
    const FbVec up = vec_load(at - stride), below = vec_load(at + stride), size = vec_abs(v);
    const FbVec sharp = v + (v + v - left - right) * across + (v + v - up - below) * down;
    const FbVec low = vec_min(vec_min(vec_min(left, right), vec_min(up, below)), v);
    const FbVec high = vec_max(vec_max(vec_max(left, right), vec_max(up, below)), v);
    const FbVec floor = vec_max(low - size * 0.01F, v - size * 0.5F);
    const FbVec ceiling = vec_min(high + size * 0.01F, v + size * 0.5F);
    vec_store(result + i, vec_min(vec_max(sharp, floor), ceiling));
  }
}

const FbBlurKernels FB_KERNELS(fb_blur_kernels) = {sweep, sharpen};
