// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/blur-kernels.h"

#include "core/base/simd.h"

// A block is as many vectors as leave the disc's three running values in registers.
enum { WIDE = 4 };
#define EACH_VECTOR(k) FB_UNROLL for (int k = 0; (k) < WIDE; (k)++) // NOLINT(*-parentheses)

FB_INLINE void add_block(float *to, const FbVec sum[WIDE]) {
  EACH_VECTOR (k) {
    vec_store(to + k * FB_LANES, vec_load(to + k * FB_LANES) + sum[k]);
  }
}

// A block's way round a quarter of the disc's outline.
typedef struct {
  FbVec inner[WIDE]; // the columns that the outline has left behind
  FbVec outer[WIDE]; // the pair that it is in
  const float *left, *right;
  const FbStep *step;
  const FbTap *tap;
  float scale;
  ptrdiff_t channels;
} Walk;

// Takes `count` steps, and adds to the first `n_targets` of the targets, which move by their
// strides. The inner loops are short enough for every test to count, hence the constant.
FB_INLINE void walk(Walk *w, int count, int n_targets, float *targets[2],
                    const ptrdiff_t strides[2]) {
  for (const FbStep *end = w->step + count; w->step < end; w->step++) {
    FbVec sum[WIDE];
    EACH_VECTOR (k) {
      sum[k] = w->inner[k] + w->outer[k] * w->step->weight;
    }
    for (int n = w->step->n_taps; n > 0; n--, w->tap++) {
      w->left -= w->channels;
      w->right += w->channels;
      EACH_VECTOR (k) {
        w->inner[k] += w->outer[k] * w->scale;
        w->outer[k] = vec_load(w->left + k * FB_LANES) + vec_load(w->right + k * FB_LANES);
        sum[k] += w->outer[k] * w->tap->weight;
      }
    }
    for (int i = 0; i < n_targets; i++) {
      add_block(targets[i], sum);
      targets[i] += strides[i];
    }
  }
}

// What one input row does for a tile: steps whose rows lie past the tile on both sides, then on
// one side, then on neither. The middle row comes last, if it is in the tile.
typedef struct {
  int idle, one_sided, two_sided, middle;
  ptrdiff_t first[2], strides[2]; // of the targets, from the top of the tile
} Route;

static Route route_of(int reach, int row, int height, ptrdiff_t stride) {
  const int up = row, down = height - 1 - row, side = down > up ? 1 : -1;
  const int far = MIN(MAX(up, down), reach), near = MIN(MIN(up, down), reach);
  return (Route){reach - far,
                 far - ABS(near) + (near < 0),
                 MAX(near, 0),
                 near >= 0,
                 {(row + side * far) * stride, (row - side * near) * stride},
                 {-side * stride, side * stride}};
}

// Goes down each block in turn, so that the sums it adds to stay in the level 1 cache.
static void sweep_disc(const FbSweep *plan, const FbTile *rows, int channels, const FbTile *sums) {
  const FbTile from = *rows, to = *sums;
  const Walk start = {.step = (const FbStep *)plan->steps->data,
                      .tap = (const FbTap *)plan->taps->data,
                      .scale = plan->scale,
                      .channels = channels};
  Route routes[FB_SWEEP_BATCH];
  for (int i = 0; i < from.rect.height; i++)
    routes[i] = route_of(start.step->row, from.rect.y + i - to.rect.y, to.rect.height, to.stride);

  for (int i = 0; i < channels * to.rect.width; i += WIDE * FB_LANES) {
    float *top = to.pixels + i;
    const float *middle = from.pixels + channels * (to.rect.x - from.rect.x) + i;
    for (const Route *r = routes; r < routes + from.rect.height; r++, middle += from.stride) {
      Walk w = start;
      w.left = w.right = middle;
      EACH_VECTOR (k) {
        w.outer[k] = vec_load(middle + k * FB_LANES);
      }
      float *targets[2] = {top + r->first[0], top + r->first[1]};
      const ptrdiff_t strides[2] = {r->strides[0], r->strides[1]};
      walk(&w, r->idle, 0, targets, strides);
      walk(&w, r->one_sided, 1, targets, strides);
      walk(&w, r->two_sided, 2, targets, strides);
      walk(&w, r->middle, 1, targets, strides);
    }
  }
}

// A grid's taps and rows lie far apart, so it goes along whole rows, which the processor can fetch
// ahead. `comb` carries what is kept from one step to the next.
FB_INLINE void comb_pass(const float *middle, const FbTap *taps, FbStep step, bool first,
                         float *comb, float *const targets[2], int n_targets, int width) {
  for (int i = 0; i < 4 * width; i += WIDE * FB_LANES) {
    FbVec kept[WIDE], sum[WIDE];
    EACH_VECTOR (k) {
      kept[k] = first ? vec_splat(0) : vec_load(comb + i + k * FB_LANES);
      sum[k] = kept[k] * step.weight;
    }
    for (const FbTap *tap = taps; tap < taps + step.n_taps; tap++) {
      const float *left = middle + i - 4 * tap->column, *right = middle + i + 4 * tap->column;
      EACH_VECTOR (k) {
        const FbVec pair = vec_load(left + k * FB_LANES) + vec_load(right + k * FB_LANES);
        kept[k] += pair * tap->kept;
        sum[k] += pair * tap->weight;
      }
    }
    if (step.n_taps > 0)
      EACH_VECTOR (k) {
        vec_store(comb + i + k * FB_LANES, kept[k]);
      }
    for (int t = 0; t < n_targets; t++)
      add_block(targets[t] + i, sum);
  }
}

static void sweep_grid(const FbSweep *plan, const float *middle, int y, int n_steps, float *comb,
                       const FbTile *sums) {
  const FbTap *taps = (const FbTap *)plan->taps->data;
  const FbRect rect = sums->rect;
  for (int i = 0; i < n_steps; i++) {
    const FbStep step = g_array_index(plan->steps, FbStep, i);
    float *targets[2];
    int n_targets = 0;
    for (int side = -1; side <= 1; side += 2)
      if ((unsigned)(y + side * step.row - rect.y) < (unsigned)rect.height)
        targets[n_targets++] = fb_tile_row(sums, y + side * step.row);
    if (n_targets > 0 || step.n_taps > 0)
      comb_pass(middle, taps, step, i == 0, comb, targets, n_targets, rect.width);
    taps += step.n_taps;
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
    const FbVec floor = vec_max(low - vec_abs(low) * 0.01F, v - size * 0.5F);
    const FbVec ceiling = vec_min(high + vec_abs(high) * 0.01F, v + size * 0.5F);
    vec_store(result + i, vec_min(vec_max(sharp, floor), ceiling));
  }
}

const FbBlurKernels FB_KERNELS(fb_blur_kernels) = {sweep_disc, sweep_grid, sharpen};
