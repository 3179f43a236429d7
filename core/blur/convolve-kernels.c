// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/private.h"

#include "core/base/simd.h"

// ---- Sweeps

// A block is as many vectors as leave a nested sweep's three running values in registers.
enum { BLOCK_VECTORS = 4 };

FB_INLINE void add_block(float *to, const FbVec sum[BLOCK_VECTORS]) {
  EACH_VECTOR (k) {
    vec_store(to + k * FB_LANES, vec_load(to + k * FB_LANES) + sum[k]);
  }
}

// A block's way round a quarter of the outline.
typedef struct {
  FbVec inner[BLOCK_VECTORS]; // the columns that the outline has left behind
  FbVec outer[BLOCK_VECTORS]; // the pair that it is in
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
    FbVec sum[BLOCK_VECTORS];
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

FB_INLINE void nested_block(Walk w, const Route *r, const float *middle, float *top) {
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

// A walk's steps for one input row.
typedef struct {
  const FbStep *step, *end;
  const FbTap *tap;
} Leg;

static Leg leg_of(const FbSweep *plan, int walk, int y, FbRect rect) {
  const FbStep *first = &g_array_index(plan->steps, FbStep, plan->walks[walk].first_step);
  return (Leg){first, first + fb_sweep_steps_for_row(plan, walk, y, rect),
               &g_array_index(plan->taps, FbTap, plan->walks[walk].first_tap)};
}

// One block of input row `y`, for taps that may lie anywhere.
FB_INLINE void tapped_block(FbSweepKind kind, bool paired, Leg leg, const float *middle, int y,
                            FbTile to) {
  FbVec kept[BLOCK_VECTORS] = {0}, last[BLOCK_VECTORS] = {0};
  const ptrdiff_t stride = kind == FB_SWEEP_GRID ? FB_SWEEP_BLOCK : to.stride;
  const FbTap *tap = leg.tap;
  for (const FbStep *step = leg.step; step < leg.end; step++) {
    FbVec sum[BLOCK_VECTORS] = {0};
    EACH_VECTOR (k) {
      sum[k] = kind == FB_SWEEP_GRID ? sum[k] + kept[k] * step->weight
                                     : kept[k] + last[k] * step->weight;
    }
    for (int n = step->n_taps; n > 0; n--, tap++) {
      const ptrdiff_t offset = (ptrdiff_t)to.channels * tap->column;
      EACH_VECTOR (k) {
        last[k] = vec_load(middle + offset + k * FB_LANES);
        if (paired)
          last[k] += vec_load(middle - offset + k * FB_LANES);
        kept[k] += last[k] * tap->kept;
        sum[k] += last[k] * tap->weight;
      }
    }
    // Rows above the first wrap round to huge numbers.
    const unsigned above = (unsigned)(y - to.rect.y + step->above);
    const unsigned below = (unsigned)(y - to.rect.y + step->below);
    if (above < (unsigned)to.rect.height)
      add_block(to.pixels + above * stride, sum);
    if (paired && below < (unsigned)to.rect.height)
      add_block(to.pixels + below * stride, sum);
  }
}

// Goes down each block in turn, so that the sums it adds to stay in the level 1 cache.
FB_INLINE void sweep_as(FbSweepKind kind, bool paired, const FbSweep *plan, FbTile from,
                        FbSums sums, int reached) {
  FbTile to = sums.tile;
  const int n_walks = kind == FB_SWEEP_OUTLINE && plan->walks[1].n_steps > 0 ? 2 : 1;
  const Walk start = {.step = (const FbStep *)plan->steps->data,
                      .tap = (const FbTap *)plan->taps->data,
                      .scale = plan->scale,
                      .channels = to.channels};
  Route routes[FB_SWEEP_BATCH];
  Leg legs[2 * FB_SWEEP_BATCH];
  for (int i = 0; i < n_walks * from.rect.height; i++)
    if (kind == FB_SWEEP_NESTED)
      routes[i] =
          route_of(plan->reach.height, from.rect.y + i - to.rect.y, to.rect.height, to.stride);
    else
      legs[i] = leg_of(plan, i % n_walks, from.rect.y + i / n_walks, to.rect);

  for (int i = 0; i < to.channels * to.rect.width; i += BLOCK_VECTORS * FB_LANES) {
    to.pixels = sums.tile.pixels + i / FB_SWEEP_BLOCK * sums.block_stride + i % FB_SWEEP_BLOCK;
    for (int y = sums.cleared; y < reached; y++)
      EACH_VECTOR (k) {
        vec_store(to.pixels + y * to.stride + k * FB_LANES, vec_splat(0));
      }
    const float *middle = from.pixels + to.channels * (to.rect.x - from.rect.x) + i;
    for (int y = 0; y < from.rect.height; y++, middle += from.stride)
      for (int walk = 0; walk < n_walks; walk++)
        if (kind == FB_SWEEP_NESTED)
          nested_block(start, &routes[y], middle, to.pixels);
        else
          tapped_block(kind, paired, legs[n_walks * y + walk], middle, from.rect.y + y, to);
  }
}

static void sweep_rows(const FbSweep *plan, const FbTile *rows, FbSums *sums) {
  const FbRect rect = sums->tile.rect;
  const int reached = MIN(fb_rect_bottom(rows->rect) + plan->reach.height - rect.y, rect.height);
  if (plan->kind == FB_SWEEP_NESTED)
    sweep_as(FB_SWEEP_NESTED, true, plan, *rows, *sums, reached);
  else if (plan->kind == FB_SWEEP_GRID)
    sweep_as(FB_SWEEP_GRID, true, plan, *rows, *sums, reached);
  else if (plan->paired)
    sweep_as(FB_SWEEP_OUTLINE, true, plan, *rows, *sums, reached);
  else
    sweep_as(FB_SWEEP_OUTLINE, false, plan, *rows, *sums, reached);
  sums->cleared = reached;
}

// ---- Dense tables

enum { DENSE_SIDE = FB_DENSE_REACH + 1 };

// Takes in one more row. `sums` are those of the rows in progress, from the top; returns the one
// that this row finishes.
FB_INLINE FbVec take_row(int reach, FbVec weights[DENSE_SIDE][DENSE_SIDE], const float *middle,
                         int channels, FbVec *sums) {
  // Starting from zero leaves the compiler one way to fuse products, so all rows round alike.
  FbVec parts[DENSE_SIDE] = {0};
  FB_UNROLL
  for (int x = 0; x <= reach; x++) {
    const FbVec pair = x == 0 ? vec_load(middle)
                              : vec_load(middle - channels * x) + vec_load(middle + channels * x);
    FB_UNROLL
    for (int y = 0; y <= reach; y++)
      parts[y] += pair * weights[y][x];
  }
  const FbVec finished = sums[0] + parts[reach];
  FB_UNROLL
  for (int i = 1; i < 2 * reach; i++)
    sums[i - 1] = sums[i] + parts[ABS(reach - i)];
  sums[2 * reach - 1] = parts[reach];
  return finished;
}

// Goes down one column of vectors after another.
FB_INLINE void dense_by(int reach, int channels, const FbDenseWeights *table, FbTile around,
                        FbTile result) {
  FbVec weights[DENSE_SIDE][DENSE_SIDE];
  for (int y = 0; y <= reach; y++)
    for (int x = 0; x <= reach; x++)
      weights[y][x] = vec_splat(table->weights[y][x]);
  for (int i = 0; i < channels * result.rect.width; i += FB_LANES) {
    FbVec sums[2 * FB_DENSE_REACH] = {0};
    const float *from = around.pixels + channels * reach + i;
    float *to = result.pixels + i;
    for (int y = 0; y < 2 * reach; y++, from += around.stride)
      take_row(reach, weights, from, channels, sums);
    for (int y = 0; y < result.rect.height; y++, from += around.stride, to += result.stride)
      vec_store(to, take_row(reach, weights, from, channels, sums));
  }
}

static void dense(const FbDenseWeights *table, const FbTile *around, const FbTile *result) {
  if (result->channels != 4) {
    dense_by(table->reach, result->channels, table, *around, *result);
    return;
  }
  switch (table->reach) {
  case 1: dense_by(1, 4, table, *around, *result); break;
  case 2: dense_by(2, 4, table, *around, *result); break;
  case 3: dense_by(3, 4, table, *around, *result); break;
  case 4: dense_by(4, 4, table, *around, *result); break;
  case 5: dense_by(5, 4, table, *around, *result); break;
  default: dense_by(FB_DENSE_REACH, 4, table, *around, *result);
  }
}

// ---- Packing

#if FB_LANES == 8
#define COLORS_ALONE 0, 1, 2, 4, 5, 6, 7, 7
#define COLORS_THEN_ALPHA 0, 1, 2, 11, 3, 4, 5, 15
#define GRAY_AND_ALPHA 0, 3, 4, 7, 4, 5, 6, 7
#define GRAY_ALONE 0, 4, 2, 3, 4, 5, 6, 7
#else
#define COLORS_ALONE 0, 1, 2, 3
#define COLORS_THEN_ALPHA 0, 1, 2, 7
#define GRAY_AND_ALPHA 0, 3, 2, 3
#define GRAY_ALONE 0, 1, 2, 3
#endif

FB_INLINE int pack_to(int channels, const float *row, float *packed, int count) {
  FbInts differs = {0};
  for (int i = 0; i < count; i += FB_VEC_PIXELS) {
    const FbVec v = vec_load(row + 4 * i);
    differs |= v != __builtin_shufflevector(v, vec_splat(1), FB_SHUFFLE_PIXELS(0, 0, 0, FB_LANES));
    vec_store(packed + channels * i, channels == 3   ? __builtin_shufflevector(v, v, COLORS_ALONE)
                                     : channels == 2 ? __builtin_shufflevector(v, v, GRAY_AND_ALPHA)
                                                     : __builtin_shufflevector(v, v, GRAY_ALONE));
  }
  const bool color = channels == 3 || vec_any(differs & ~FB_ALPHA_LANES);
  const bool alpha = channels == 2 || vec_any(differs & FB_ALPHA_LANES);
  return (color ? 3 : 1) + alpha;
}

static int pack(float *row, float *packed, int count, int channels) {
  pixel_store(row + 4 * count, (FbPixel){1, 1, 1, 1}); // the rest of the last vector
  switch (channels) {
  case 1: return pack_to(1, row, packed, count);
  case 2: return pack_to(2, row, packed, count);
  default: return pack_to(3, row, packed, count);
  }
}

static void unpack(float *row, int count, int channels, float alpha) {
  if (channels == 3) {
    for (int i = fb_round_up(count, FB_VEC_PIXELS); (i -= FB_VEC_PIXELS) >= 0;)
      vec_store(row + 4 * i, __builtin_shufflevector(vec_load(row + 3 * i), vec_splat(alpha),
                                                     COLORS_THEN_ALPHA));
    return;
  }
  for (int i = count - 1; i >= 0; i--) {
    const float gray = row[channels * i];
    pixel_store(row + 4 * i, (FbPixel){gray, gray, gray, channels == 2 ? row[2 * i + 1] : alpha});
  }
}

const FbConvolveKernels FB_KERNELS(fb_convolve_kernels) = {sweep_rows, dense, pack, unpack};
