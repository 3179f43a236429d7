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

// The weights of four texels in a row: a cubic B-spline, and a tent that is nowhere quite 0.
FB_INLINE void weigh_texels(FbVec t, FbVec spline[4], FbVec tent[4]) {
  const FbVec s = 1 - t;
  spline[0] = s * s * s;
  spline[1] = 4 + t * t * (3 * t - 6);
  spline[2] = 4 + s * s * (3 * s - 6);
  spline[3] = t * t * t;
  tent[0] = tent[3] = vec_splat(1e-4F);
  tent[1] = s + 1e-4F;
  tent[2] = t + 1e-4F;
}

static float middle_of_cell(const FbDepthBlock *block, int x, int y) {
  float low = INFINITY, high = -INFINITY;
  for (int k = 0; k < 16; k++) {
    low = MIN(low, block->values[y + k / 4][x + k % 4]);
    high = MAX(high, block->values[y + k / 4][x + k % 4]);
  }
  return (low + high) / 2;
}

static void choose_sides(const FbDepthBlock *block, int x, int y, FbDepthJump jump,
                         FbEdgePixels *pixels) {
  const float middle = middle_of_cell(block, x, y);
  for (int p = 0; p < pixels->count; p += FB_LANES) {
    FbVec spline_x[4], spline_y[4], tent_x[4], tent_y[4];
    weigh_texels(vec_load(pixels->across + p), spline_x, tent_x);
    weigh_texels(vec_load(pixels->down + p), spline_y, tent_y);
    FbVec votes[2] = {0};
    FbClaim best[2] = {0};
    for (int k = 0; k < 16; k++) {
      const int i = x + k % 4, j = y + k / 4, side = block->values[j][i] > middle;
      FbVec color[3];
      for (int c = 0; c < 3; c++)
        color[c] = vec_load(pixels->colors[c] + p) - block->colors[c][j][i];
      const FbVec vote = (spline_x[k % 4] * spline_y[k / 4] + 0.02F) * likeness(square_of(color)) *
                         block->certainty[j][i];
      votes[side] += vote;
      stake_claim(&best[side], vote, vec_splat(block->values[j][i]));
    }
    // Only texels of the chosen surface are blended.
    const FbVec chosen = vec_select(votes[1] > votes[0], best[1].value, best[0].value);
    const FbVec tolerance = least_jump(jump, chosen);
    FbVec sum = {0}, total = {0};
    for (int k = 0; k < 16; k++) {
      const FbVec offset = block->values[y + k / 4][x + k % 4] - chosen;
      const FbVec weight = vec_keep(vec_abs(offset) <= tolerance, tent_x[k % 4] * tent_y[k / 4]);
      sum += weight * offset;
      total += weight;
    }
    vec_store(pixels->values + p, chosen + sum / total);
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
