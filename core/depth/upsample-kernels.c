// SPDX-License-Identifier: GPL-3.0-or-later
// The constants here are proportions: of a jump's height, of the range of lightness, or of one
// vote. The scenes in tests/depth/upsample.c hold them to account.
#include "core/depth/upsample.h"

#include "core/base/simd.h"

FB_INLINE FbVec least_jump(FbDepthJump jump, FbVec value) {
  return jump.fixed + jump.relative * vec_abs(value);
}

FB_INLINE FbVec square_of(const FbVec color[3]) {
  return color[0] * color[0] + color[1] * color[1] + color[2] * color[2];
}

// The range weight of two colors, by the square of their difference: 1 if they are the same, and
// falling slowly enough that the closest of several poor matches wins.
FB_INLINE FbVec range_weight(FbVec square) {
  const float noise = 0.06F;
  const FbVec root = noise * noise / (noise * noise + square);
  return root * root;
}

// The value with the most weight so far.
typedef struct {
  FbVec strength, value;
} WeightedMode;

FB_INLINE void offer_to_mode(WeightedMode *best, FbVec strength, FbVec value) {
  best->value = vec_select(strength > best->strength, value, best->value);
  best->strength = vec_max(strength, best->strength);
}

// ---- The map's own samples

enum { FIRST = FB_DRAFT_MARGIN, REACH = FB_SETTLE_REACH };

// Visits the block's texels of a draft, and `margin` more, a vector at a time.
#define EACH_TEXEL_VECTOR(x, y, margin)                                            \
  for (int(y) = FIRST - (margin); (y) < FIRST + FB_BLOCK_TEXELS + (margin); (y)++) \
    for (int(x) = FIRST - (margin); (x) < FIRST + FB_BLOCK_TEXELS + (margin); (x) += FB_LANES)

// One pass of 1-2-1 smoothing, which fades out where neighbors differ by more than rounding does.
FB_INLINE void smooth_row(const float *from, float *to, ptrdiff_t apart, bool wide, float step,
                          int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec v = vec_load(from + i);
    const FbVec before = vec_load(from + i - apart) - v, after = vec_load(from + i + apart) - v;
    const FbVec change = wide ? vec_abs(before) + vec_abs(after) : vec_abs(before + after) * 0.7F;
    const FbVec fraction = vec_clamp(0.5F - change * (0.125F / step), 0, 0.25F);
    vec_store(to + i, v + fraction * (before + after));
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
  EACH_TEXEL_VECTOR (x, y, FB_SETTLE_MARGIN) {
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
  EACH_TEXEL_VECTOR (x, y, 0)
    vec_store(&to[y][x], extreme_along(&between[0][0] + (ptrdiff_t)y * FB_DRAFT_STRIDE + x,
                                       FB_DRAFT_STRIDE, highest));
}

static bool find_edges(FbDepthDraft *draft, FbDepthJump jump) {
  EACH_TEXEL_VECTOR (x, y, REACH) {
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
  EACH_TEXEL_VECTOR (x, y, 0) {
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

// What the texels on one side of an edge have to say. Colors count from that of the texel judged.
typedef struct {
  FbVec weight, range_weight, color[3], square; // sums, and after average() means
  WeightedMode best;
} Side;

FB_INLINE void add_to_side(Side *side, FbVec weight, const FbVec color[3], FbVec value) {
  const FbVec square = square_of(color), like = range_weight(square);
  side->weight += weight;
  side->range_weight += weight * like;
  side->square += weight * square;
  FB_UNROLL
  for (int c = 0; c < 3; c++)
    side->color[c] += weight * color[c];
  offer_to_mode(&side->best, weight * (like + 0.2F), value);
}

FB_INLINE void average(Side *side) {
  const FbVec fraction = 1 / (side->weight + 1e-9F);
  side->range_weight *= fraction;
  side->square *= fraction;
  for (int c = 0; c < 3; c++)
    side->color[c] *= fraction;
}

// Weighs the texels within reach that are no steeper than `steepest`. Returns by how much those
// above `middle` outweigh the others, from −1 to 1.
FB_INLINE FbVec weigh_sides(const FbDepthDraft *draft, int x, int y, FbVec middle, FbVec steepest,
                            Side *upper, Side *lower) {
  static const float bell[] = {0.03F, 0.065F, 0.125F, 0.18F, 0.2F, 0.18F, 0.125F, 0.065F, 0.03F};
  FbVec majority = {0};
  for (int j = y - REACH; j <= y + REACH; j++)
    for (int i = x - REACH; i <= x + REACH; i++) {
      const FbVec nearness = vec_splat(bell[j - y + REACH] * bell[i - x + REACH]);
      const FbVec v = vec_load(&draft->values[j][i]);
      FbVec color[3];
      FB_UNROLL
      for (int c = 0; c < 3; c++)
        color[c] = vec_load(&draft->colors[c][j][i]) - vec_load(&draft->colors[c][y][x]);
      const FbInts surface = vec_load(&draft->slope[j][i]) <= steepest, above = v > middle;
      add_to_side(upper, vec_where(surface & above, nearness), color, v);
      add_to_side(lower, vec_where(surface & ~above, nearness), color, v);
      majority += vec_select(above, nearness, -nearness);
    }
  average(upper);
  average(lower);
  return majority;
}

// From −1 for the lower side to 1. Where each side has a color of its own (`distinct` is 1), the
// closer mean decides, so that a blurred edge is cut halfway; among mixed colors, the better match.
FB_INLINE FbVec judge_color(const Side *upper, const Side *lower, FbVec *distinct) {
  FbVec apart[3];
  for (int c = 0; c < 3; c++)
    apart[c] = upper->color[c] - lower->color[c];
  const FbVec contrast = square_of(apart) + 1e-9F;
  const FbVec to_upper = square_of(upper->color), to_lower = square_of(lower->color);
  const FbVec variance = upper->square - to_upper + lower->square - to_lower;
  *distinct = vec_clamp(2.5F * contrast / (contrast + 2 * variance + 0.004F) - 0.6F, 0, 1);
  const FbVec by_match = (upper->range_weight - lower->range_weight) /
                         (upper->range_weight + lower->range_weight + 0.01F);
  return vec_lerp(by_match, vec_clamp((to_lower - to_upper) / contrast, -1, 1), *distinct);
}

typedef struct {
  FbVec value, certainty, color[3];
} Texels;

FB_INLINE void settle_vector(const FbDepthDraft *draft, int x, int y, bool may_sharpen,
                             Texels *texels) {
  const FbVec low = vec_load(&draft->low[y][x]), high = vec_load(&draft->high[y][x]);
  const FbVec middle = (low + high) / 2;
  const FbVec steepest = may_sharpen ? (high - low) * 0.07F : vec_splat(INFINITY);
  Side upper = {0}, lower = {0};
  const FbVec inside = vec_abs(weigh_sides(draft, x, y, middle, steepest, &upper, &lower));
  const FbInts edge = (high > low) & (upper.weight > 0) & (lower.weight > 0);
  // The map's own word counts for more the further the texel is from the edge.
  const FbVec depth_says = 0.02F + inside + 1.2F * (inside * inside) * (inside * inside);
  const FbInts was_upper = texels->value > middle;
  FbVec distinct;
  const FbVec verdict =
      vec_select(was_upper, depth_says, -depth_says) + 2 * judge_color(&upper, &lower, &distinct);
  const FbInts is_upper = verdict > 0;
  const FbInts stays = (is_upper == was_upper) & (vec_load(&draft->slope[y][x]) <= steepest);
  texels->value = vec_select(
      edge & ~stays, vec_select(is_upper, upper.best.value, lower.best.value), texels->value);
  texels->certainty = vec_select(edge, vec_clamp(vec_abs(verdict), 0.02F, 1), texels->certainty);
  // A texel on the edge has some of each side's color, and would draw in pixels of both.
  for (int c = 0; c < 3; c++)
    texels->color[c] +=
        vec_where(edge, distinct * vec_select(is_upper, upper.color[c], lower.color[c]));
}

static void settle_edges(const FbDepthDraft *draft, bool may_sharpen, FbDepthBlock *block) {
  EACH_TEXEL_VECTOR (x, y, 0) {
    Texels texels = {vec_load(&draft->values[y][x]), vec_splat(1)};
    for (int c = 0; c < 3; c++)
      texels.color[c] = vec_load(&draft->colors[c][y][x]);
    if (vec_any(vec_load(&draft->high[y][x]) > vec_load(&draft->low[y][x])))
      settle_vector(draft, x, y, may_sharpen, &texels);
    vec_store(&block->values[y - FIRST][x - FIRST], texels.value);
    vec_store(&block->certainty[y - FIRST][x - FIRST], texels.certainty);
    for (int c = 0; c < 3; c++)
      vec_store(&block->colors[c][y - FIRST][x - FIRST], texels.color[c]);
  }
}

// ---- Pixels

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
  WeightedMode best = {0};
  for (; side; side &= side - 1) {
    const int k = __builtin_ctz(side);
    sum += votes[k];
    offer_to_mode(&best, votes[k], vec_splat(cell->values[texel_offset(k)]));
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
               range_weight(square_of(color));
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

static void stretch_row(const float *texels, const int *cells, const float *fractions, float *row,
                        int count) {
  for (int i = 0; i < count; i++) {
    const float *pair = texels + cells[i] % FB_BLOCK_CELLS + 1;
    row[i] = pair[0] + (pair[1] - pair[0]) * fractions[i];
  }
}

const FbBilateralKernels FB_KERNELS(fb_bilateral_kernels) = {
    smooth_terraces, find_edges, settle_edges, mark_cells, choose_sides, stretch_row};
