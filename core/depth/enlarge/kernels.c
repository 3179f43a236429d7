// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/enlarge/kernels.h"

#include "core/base/simd.h"

enum { FIRST = FB_DRAFT_MARGIN, REACH = FB_SETTLE_REACH };

// Visits the block's texels of a draft, and `margin` more, a vector at a time.
#define EACH_VECTOR(x, y, margin)                                                 \
  for (int y = FIRST - (margin); (y) < FIRST + FB_BLOCK_TEXELS + (margin); (y)++) \
    for (int x = FIRST - (margin); (x) < FIRST + FB_BLOCK_TEXELS + (margin); (x) += FB_LANES)

FB_INLINE FbVec vec_keep(FbInts mask, FbVec v) {
  return (FbVec)(mask & (FbInts)v);
}

FB_INLINE FbVec least_jump(FbDepthJump jump, FbVec value) {
  return jump.fixed + jump.relative * vec_abs(value);
}

// 1 for the same color, and falling slowly enough that the closest of several poor matches wins.
FB_INLINE FbVec likeness(FbVec red, FbVec green, FbVec blue) {
  const float noise = 0.06F;
  const FbVec root = noise * noise / (noise * noise + red * red + green * green + blue * blue);
  return root * root;
}

// One pass of 1-2-1 smoothing, which fades out where neighbors differ by more than rounding does.
FB_INLINE void smooth_row(const float *from, float *to, ptrdiff_t apart, bool wide, float step,
                          int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec v = vec_load(from + i);
    const FbVec before = vec_load(from + i - apart) - v, after = vec_load(from + i + apart) - v;
    const FbVec change = wide ? vec_abs(before) + vec_abs(after) : vec_abs(before + after) * 0.7F;
    const FbVec share = vec_clamp(0.5F - change * (0.125F / step), 0, 0.25F);
    vec_store(to + i, v + share * (before + after));
  }
}

static void smooth_terraces(FbDepthDraft *draft, float step, FbDepthRange range) {
  float(*from)[FB_DRAFT_STRIDE] = draft->values;
  for (int apart = 16; apart >= 1; apart /= 2) {
    const int margin = FB_SETTLE_MARGIN + apart - 1;
    // The first pass also covers the rows that the second reads.
    for (int y = FIRST - margin - apart; y < FIRST + FB_BLOCK_TEXELS + margin + apart; y++)
      smooth_row(&from[y][FIRST - margin], &draft->spare[0][y][FIRST - margin], apart, apart > 2,
                 step, FB_BLOCK_TEXELS + 2 * margin);
    for (int y = FIRST - margin; y < FIRST + FB_BLOCK_TEXELS + margin; y++)
      smooth_row(&draft->spare[0][y][FIRST - margin], &draft->spare[1][y][FIRST - margin],
                 (ptrdiff_t)apart * FB_DRAFT_STRIDE, apart > 2, step, FB_BLOCK_TEXELS + 2 * margin);
    from = draft->spare[1];
  }
  EACH_VECTOR (x, y, FB_SETTLE_MARGIN) {
    const FbVec raw = vec_load(&draft->values[y][x]);
    const FbVec smooth = vec_min(vec_max(vec_load(&from[y][x]), raw - step), raw + step);
    const FbInts surface = (raw >= range.low) & (raw <= range.high);
    vec_store(&draft->values[y][x],
              vec_select(surface, vec_clamp(smooth, range.low, range.high), raw));
  }
}

FB_INLINE FbVec extreme_along(const float *middle, ptrdiff_t apart, bool highest) {
  FbVec extreme = vec_load(middle - REACH * apart);
  FB_UNROLL
  for (int k = 1 - REACH; k <= REACH; k++) {
    const FbVec v = vec_load(middle + k * apart);
    extreme = highest ? vec_max(v, extreme) : vec_min(v, extreme);
  }
  return extreme;
}

// The highest, or lowest, value within reach.
FB_INLINE void spread_extreme(FbDraftPlane from, FbDraftPlane between, FbDraftPlane to,
                              bool highest) {
  for (int y = FIRST - REACH; y < FIRST + FB_BLOCK_TEXELS + REACH; y++)
    for (int x = FIRST; x < FIRST + FB_BLOCK_TEXELS; x += FB_LANES)
      vec_store(&between[y][x], extreme_along(&from[y][x], 1, highest));
  EACH_VECTOR (x, y, 0)
    vec_store(&to[y][x], extreme_along(&between[0][0] + (ptrdiff_t)y * FB_DRAFT_STRIDE + x,
                                       FB_DRAFT_STRIDE, highest));
}

static bool find_edges(FbDepthDraft *draft, FbDepthJump jump) {
  EACH_VECTOR (x, y, REACH) {
    const FbVec v = vec_load(&draft->values[y][x]);
    const FbVec left = vec_abs(vec_load(&draft->values[y][x - 1]) - v);
    const FbVec right = vec_abs(vec_load(&draft->values[y][x + 1]) - v);
    const FbVec up = vec_abs(vec_load(&draft->values[y - 1][x]) - v);
    const FbVec down = vec_abs(vec_load(&draft->values[y + 1][x]) - v);
    vec_store(&draft->slope[y][x], vec_min(left, right) + vec_min(up, down));
    vec_store(&draft->spare[0][y][x], vec_max(left, right) + vec_max(up, down));
  }
  spread_extreme(draft->spare[0], draft->spare[1], draft->spare[0], true);
  spread_extreme(draft->values, draft->spare[1], draft->low, false);
  spread_extreme(draft->values, draft->spare[1], draft->high, true);
  FbInts any = {0};
  EACH_VECTOR (x, y, 0) {
    const FbVec low = vec_load(&draft->low[y][x]), high = vec_load(&draft->high[y][x]);
    // Only a tall edge is worth moving. A plane, however steep, takes 2 · REACH equal steps.
    const FbInts edge = (high - low > 3 * least_jump(jump, low)) &
                        (vec_load(&draft->spare[0][y][x]) > (high - low) * (1.6F / (2 * REACH))) &
                        ((FbInts){FB_LANE_NUMBERS} + x < FIRST + FB_BLOCK_TEXELS);
    vec_store(&draft->high[y][x], vec_select(edge, high, low));
    any |= edge;
  }
  return vec_any(any);
}

// What the texels on one side of an edge have to say.
typedef struct {
  FbVec weight, likeness; // sums
  FbVec best, value;      // the weightiest texel
} Side;

FB_INLINE void add_to_side(Side *side, FbInts member, float nearness, FbVec like, FbVec value) {
  const FbVec weight = vec_keep(member, vec_splat(nearness)), claim = weight * (like + 0.2F);
  side->weight += weight;
  side->likeness += weight * like;
  side->value = vec_select(claim > side->best, value, side->value);
  side->best = vec_max(claim, side->best);
}

FB_INLINE void settle_vector(const FbDepthDraft *draft, int x, int y, bool may_sharpen,
                             FbVec *value, FbVec *certainty) {
  static const float bell[] = {0.14F, 0.32F, 0.61F, 0.88F, 1, 0.88F, 0.61F, 0.32F, 0.14F};
  const FbVec low = vec_load(&draft->low[y][x]), high = vec_load(&draft->high[y][x]);
  const FbVec middle = (low + high) / 2;
  const FbVec steepest = may_sharpen ? (high - low) * 0.07F : vec_splat(INFINITY);
  Side upper = {0}, lower = {0};
  FbVec majority = {0};
  for (int j = y - REACH; j <= y + REACH; j++)
    for (int i = x - REACH; i <= x + REACH; i++) {
      const float nearness = bell[j - y + REACH] * bell[i - x + REACH];
      const FbVec v = vec_load(&draft->values[j][i]);
      const FbVec like =
          likeness(vec_load(&draft->colors[0][j][i]) - vec_load(&draft->colors[0][y][x]),
                   vec_load(&draft->colors[1][j][i]) - vec_load(&draft->colors[1][y][x]),
                   vec_load(&draft->colors[2][j][i]) - vec_load(&draft->colors[2][y][x]));
      const FbInts surface = vec_load(&draft->slope[j][i]) <= steepest, above = v > middle;
      add_to_side(&upper, surface & above, nearness, like, v);
      add_to_side(&lower, surface & ~above, nearness, like, v);
      majority += vec_select(above, vec_splat(nearness), vec_splat(-nearness));
    }
  const FbVec own = *value;
  const FbInts edge = (high > low) & (upper.weight > 0) & (lower.weight > 0);
  const FbVec like_upper = upper.likeness / upper.weight,
              like_lower = lower.likeness / lower.weight;
  // The map's own word counts for more the further the texel is from the edge.
  const FbVec inside = vec_abs(majority) * (1 / 24.0F), square = inside * inside;
  const FbVec depth_says = 0.02F + inside + 1.2F * square * square;
  const FbVec color_says = (like_upper - like_lower) / (like_upper + like_lower + 0.01F);
  const FbVec verdict = vec_select(own > middle, depth_says, -depth_says) + 2 * color_says;
  const FbInts stays =
      ((verdict > 0) == (own > middle)) & (vec_load(&draft->slope[y][x]) <= steepest);
  *value = vec_select(edge & ~stays, vec_select(verdict > 0, upper.value, lower.value), own);
  *certainty = vec_select(edge, vec_clamp(vec_abs(verdict), 0.02F, 1), *certainty);
}

static void settle_edges(const FbDepthDraft *draft, bool may_sharpen, FbDepthBlock *block) {
  EACH_VECTOR (x, y, 0) {
    FbVec value = vec_load(&draft->values[y][x]), certainty = vec_splat(1);
    if (vec_any(vec_load(&draft->high[y][x]) > vec_load(&draft->low[y][x])))
      settle_vector(draft, x, y, may_sharpen, &value, &certainty);
    vec_store(&block->values[y - FIRST][x - FIRST], value);
    vec_store(&block->certainty[y - FIRST][x - FIRST], certainty);
    for (int c = 0; c < 3; c++)
      vec_store(&block->colors[c][y - FIRST][x - FIRST], vec_load(&draft->colors[c][y][x]));
  }
}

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
    Side sides[2] = {0};
    for (int k = 0; k < 16; k++) {
      const int i = x + k % 4, j = y + k / 4;
      const FbVec like = likeness(vec_load(pixels->colors[0] + p) - block->colors[0][j][i],
                                  vec_load(pixels->colors[1] + p) - block->colors[1][j][i],
                                  vec_load(pixels->colors[2] + p) - block->colors[2][j][i]);
      const FbVec claim =
          (spline_x[k % 4] * spline_y[k / 4] + 0.02F) * like * block->certainty[j][i];
      Side *side = &sides[block->values[j][i] > middle];
      side->weight += claim;
      side->value = vec_select(claim > side->best, vec_splat(block->values[j][i]), side->value);
      side->best = vec_max(claim, side->best);
    }
    // Only texels of the chosen surface are blended.
    const FbInts upper = sides[1].weight > sides[0].weight;
    const FbVec chosen = vec_select(upper, sides[1].value, sides[0].value);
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

const FbEnlargeKernels FB_KERNELS(fb_enlarge_kernels) = {
    smooth_terraces, find_edges,  settle_edges, mark_cells,
    choose_sides,    stretch_row, blend_rows,   to_lightness,
};
