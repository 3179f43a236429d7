// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/exact/sweep-kernels.h"

#include "core/base/block.h"

// A block is as many vectors as leave the disc's three running values in registers.
enum { WIDE = 4 };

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

FB_INLINE void disc_block(Walk w, const Route *r, const float *middle, float *top) {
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

// One block of input row `y`, through its first `n_steps` steps.
FB_INLINE void comb_block(const FbSweep *plan, int n_steps, const float *middle, ptrdiff_t channels,
                          int y, FbTile to) {
  // Rows above the first wrap round to huge numbers.
  const size_t level = (size_t)(y - to.rect.y) * FB_SWEEP_BLOCK;
  const size_t all = (size_t)to.rect.height * FB_SWEEP_BLOCK;
  FbVec kept[WIDE] = {0};
  const FbTap *tap = (const FbTap *)plan->taps->data;
  const FbStep *step = (const FbStep *)plan->steps->data;
  for (const FbStep *end = step + n_steps; step < end; step++) {
    FbVec sum[WIDE] = {0};
    EACH_VECTOR (k) {
      sum[k] += kept[k] * step->weight;
    }
    for (int n = step->n_taps; n > 0; n--, tap++) {
      const float *left = middle - channels * tap->column, *right = middle + channels * tap->column;
      EACH_VECTOR (k) {
        const FbVec pair = vec_load(left + k * FB_LANES) + vec_load(right + k * FB_LANES);
        kept[k] += pair * tap->kept;
        sum[k] += pair * tap->weight;
      }
    }
    const size_t away = (size_t)step->row * FB_SWEEP_BLOCK;
    if (level - away < all)
      add_block(to.pixels + (level - away), sum);
    if (level + away < all)
      add_block(to.pixels + (level + away), sum);
  }
}

// Goes down each block in turn, so that the sums it adds to stay in the level 1 cache.
FB_INLINE void sweep_as(FbSweepKind kind, const FbSweep *plan, FbTile from, FbSums sums,
                        int reached) {
  FbTile to = sums.tile;
  const Walk start = {.step = (const FbStep *)plan->steps->data,
                      .tap = (const FbTap *)plan->taps->data,
                      .scale = plan->scale,
                      .channels = sums.channels};
  Route routes[FB_SWEEP_BATCH];
  int n_steps[FB_SWEEP_BATCH];
  for (int y = 0; y < from.rect.height; y++)
    if (kind == FB_SWEEP_DISC)
      routes[y] = route_of(start.step->row, from.rect.y + y - to.rect.y, to.rect.height, to.stride);
    else
      n_steps[y] = fb_sweep_steps_for_row(plan, from.rect.y + y, to.rect);

  for (int i = 0; i < sums.channels * to.rect.width; i += WIDE * FB_LANES) {
    to.pixels = sums.tile.pixels + i / FB_SWEEP_BLOCK * sums.block_stride + i % FB_SWEEP_BLOCK;
    for (int y = sums.cleared; y < reached; y++)
      EACH_VECTOR (k) {
        vec_store(to.pixels + y * to.stride + k * FB_LANES, vec_splat(0));
      }
    const float *middle = from.pixels + sums.channels * (to.rect.x - from.rect.x) + i;
    for (int y = 0; y < from.rect.height; y++, middle += from.stride)
      if (kind == FB_SWEEP_DISC)
        disc_block(start, &routes[y], middle, to.pixels);
      else
        comb_block(plan, n_steps[y], middle, sums.channels, from.rect.y + y, to);
  }
}

static void sweep(const FbSweep *plan, const FbTile *rows, FbSums *sums) {
  const FbRect rect = sums->tile.rect;
  const int reached =
      MIN(fb_rect_bottom(rows->rect) + fb_sweep_reach(plan).height - rect.y, rect.height);
  if (plan->kind == FB_SWEEP_DISC)
    sweep_as(FB_SWEEP_DISC, plan, *rows, *sums, reached);
  else
    sweep_as(FB_SWEEP_COMBS, plan, *rows, *sums, reached);
  sums->cleared = reached;
}

const FbSweepKernels FB_KERNELS(fb_sweep_kernels) = {sweep};
