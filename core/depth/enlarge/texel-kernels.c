// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/enlarge/kernels.h"
#include "core/depth/enlarge/weights.h"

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
  FbVec weight, likeness, color[3], square; // sums, and after average() means
  FbClaim best;
} Side;

FB_INLINE void add_to_side(Side *side, FbVec weight, const FbVec color[3], FbVec value) {
  const FbVec square = square_of(color), like = likeness(square);
  side->weight += weight;
  side->likeness += weight * like;
  side->square += weight * square;
  FB_UNROLL
  for (int c = 0; c < 3; c++)
    side->color[c] += weight * color[c];
  stake_claim(&side->best, weight * (like + 0.2F), value);
}

FB_INLINE void average(Side *side) {
  const FbVec share = 1 / (side->weight + 1e-9F);
  side->likeness *= share;
  side->square *= share;
  for (int c = 0; c < 3; c++)
    side->color[c] *= share;
}

// Surveys the texels within reach that are no steeper than `steepest`. Returns by how much those
// above `middle` outweigh the others, from −1 to 1.
FB_INLINE FbVec survey_sides(const FbDepthDraft *draft, int x, int y, FbVec middle, FbVec steepest,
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
  const FbVec by_match =
      (upper->likeness - lower->likeness) / (upper->likeness + lower->likeness + 0.01F);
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
  const FbVec inside = vec_abs(survey_sides(draft, x, y, middle, steepest, &upper, &lower));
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

const FbTexelKernels FB_KERNELS(fb_texel_kernels) = {smooth_terraces, find_edges, settle_edges};
