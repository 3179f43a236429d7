// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/enlarge/kernels.h"
#include "core/depth/enlarge/weights.h"

FB_INLINE FbInts is_kinked(const FbDepthBlock *block, int x, int y, FbDepthJump jump) {
  const FbVec v = vec_load(&block->values[y][x]);
  const FbVec across = vec_load(&block->values[y][x - 1]) + vec_load(&block->values[y][x + 1]);
  const FbVec down = vec_load(&block->values[y - 1][x]) + vec_load(&block->values[y + 1][x]);
  return vec_max(vec_abs(across - 2 * v), vec_abs(down - 2 * v)) > least_jump(jump, v);
}

static void mark_cells(FbDepthBlock *block, FbDepthJump jump) {
  memset(block->edges, 0, sizeof block->edges);
  for (int y = 0; y < FB_BLOCK_CELLS; y++)
    for (int x = 0; x < FB_BLOCK_CELLS; x += FB_LANES) {
      const FbInts edge =
          is_kinked(block, x + 1, y + 1, jump) | is_kinked(block, x + 2, y + 1, jump) |
          is_kinked(block, x + 1, y + 2, jump) | is_kinked(block, x + 2, y + 2, jump);
      for (int lane = 0; vec_any(edge) && lane < FB_LANES; lane++)
        block->edges[y] |= (uint64_t)(edge[lane] & 1) << (x + lane);
    }
}

// The weights of four texels in a row: a cubic B-spline,
FB_INLINE void weigh_by_spline(FbVec t, FbVec weights[4]) {
  const FbVec s = 1 - t;
  weights[0] = s * s * s;
  weights[1] = 4 + t * t * (3 * t - 6);
  weights[2] = 4 + s * s * (3 * s - 6);
  weights[3] = t * t * t;
}

// or a tent that is nowhere quite 0.
FB_INLINE void weigh_by_tent(FbVec t, FbVec weights[4]) {
  weights[0] = weights[3] = vec_splat(1e-4F);
  weights[1] = 1 - t + 1e-4F;
  weights[2] = t + 1e-4F;
}

// The 16 texels round a cell.
typedef struct {
  const float *values, *certainty, *colors[3]; // each from its first
  unsigned upper;                              // a bit for each that is on the upper side
} Cell;

static inline int texel_offset(int number) {
  return number / 4 * FB_BLOCK_STRIDE + number % 4;
}

FB_INLINE Cell cell_at(const FbDepthBlock *block, int x, int y) {
  const int first = y * FB_BLOCK_STRIDE + x;
  Cell cell = {(const float *)block->values + first, (const float *)block->certainty + first};
  for (int c = 0; c < 3; c++)
    cell.colors[c] = (const float *)block->colors[c] + first;
  float low = INFINITY, high = -INFINITY;
  FB_UNROLL
  for (int k = 0; k < 16; k++) {
    low = MIN(low, cell.values[texel_offset(k)]);
    high = MAX(high, cell.values[texel_offset(k)]);
  }
  FB_UNROLL
  for (int k = 0; k < 16; k++)
    cell.upper |= (unsigned)(cell.values[texel_offset(k)] > (low + high) / 2) << k;
  return cell;
}

// Returns the sum of the votes of the texels in `side`, and the `value` of the one that gave most.
FB_INLINE FbVec count_votes(const Cell *cell, unsigned side, const FbVec votes[16], FbVec *value) {
  FbVec sum = {0};
  FbClaim best = {0};
  for (; side; side &= side - 1) {
    const int k = __builtin_ctz(side);
    sum += votes[k];
    stake_claim(&best, votes[k], vec_splat(cell->values[texel_offset(k)]));
  }
  *value = best.value;
  return sum;
}

// Texels vote for their side, the more the closer they are in place and color.
FB_INLINE FbVec elect(const Cell *cell, const FbEdgePixels *pixels, int p) {
  FbVec across[4], down[4], votes[16], lower, upper;
  weigh_by_spline(vec_load(pixels->across + p), across);
  weigh_by_spline(vec_load(pixels->down + p), down);
  FB_UNROLL
  for (int k = 0; k < 16; k++) {
    FbVec color[3];
    FB_UNROLL
    for (int c = 0; c < 3; c++)
      color[c] = vec_load(pixels->colors[c] + p) - cell->colors[c][texel_offset(k)];
    votes[k] = (across[k % 4] * down[k / 4] + 0.02F) * cell->certainty[texel_offset(k)] *
               likeness(square_of(color));
  }
  const FbVec for_lower = count_votes(cell, ~cell->upper & UINT16_MAX, votes, &lower);
  const FbVec for_upper = count_votes(cell, cell->upper, votes, &upper);
  return vec_select(for_upper > for_lower, upper, lower);
}

// Only texels of the chosen surface are blended.
FB_INLINE FbVec blend_surface(const float *texels, FbVec chosen, FbVec tolerance, FbVec x,
                              FbVec y) {
  FbVec across[4], down[4], sum = {0}, total = {0};
  weigh_by_tent(x, across);
  weigh_by_tent(y, down);
  FB_UNROLL
  for (int j = 0; j < 4; j++) {
    FbVec row_sum = {0}, row_total = {0};
    FB_UNROLL
    for (int i = 0; i < 4; i++) {
      const FbVec offset = texels[j * FB_BLOCK_STRIDE + i] - chosen;
      const FbVec weight = vec_where(vec_abs(offset) <= tolerance, across[i]);
      row_sum += weight * offset;
      row_total += weight;
    }
    sum += row_sum * down[j];
    total += row_total * down[j];
  }
  return chosen + sum / total;
}

static void choose_sides(const FbDepthBlock *block, int x, int y, FbDepthJump jump,
                         FbEdgePixels *pixels) {
  const Cell cell = cell_at(block, x, y);
  for (int p = 0; p < pixels->count; p += FB_LANES)
    vec_store(pixels->values + p, elect(&cell, pixels, p));
  for (int p = 0; p < pixels->count; p += FB_LANES) {
    const FbVec chosen = vec_load(pixels->values + p);
    vec_store(pixels->values + p,
              blend_surface(cell.values, chosen, least_jump(jump, chosen),
                            vec_load(pixels->across + p), vec_load(pixels->down + p)));
  }
}

static void stretch_row(const float *texels, const int *cells, const float *shares, float *row,
                        int count) {
  for (int i = 0; i < count; i++) {
    const float *pair = texels + cells[i] % FB_BLOCK_CELLS + 1;
    row[i] = pair[0] + (pair[1] - pair[0]) * shares[i];
  }
}

static void blend_rows(const float *upper, const float *lower, float share, float *row, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(row + i, vec_lerp(vec_load(upper + i), vec_load(lower + i), vec_splat(share)));
}

static void to_lightness(float *samples, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(samples + i, vec_sqrt(vec_clamp(vec_load(samples + i), 0, 4)));
}

const FbPixelKernels FB_KERNELS(fb_pixel_kernels) = {
    mark_cells, choose_sides, stretch_row, blend_rows, to_lightness,
};
