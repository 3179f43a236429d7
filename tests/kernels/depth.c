// SPDX-License-Identifier: GPL-3.0-or-later
// The kernels of core/depth.
#include "core/depth/upsample.h"
#include "tests/kernels/harness.h"

// ---- Stored values

static int stored_sample(const FbFormat *format, const uint8_t *native, int index) {
  return format->type == FB_U16 ? ((const uint16_t *)native)[index] : native[index];
}

static void read_whole(const FbFormat *format, const uint8_t *native, float *values, int count) {
  const int n = format->channels;
  for (int i = 0; i < count; i++)
    values[i] = format->alpha && stored_sample(format, native, n * i + n - 1) == 0
                    ? NAN
                    : stored_sample(format, native, n * i);
}

static void check_read_whole(Trial *t) {
  const int channels = 1 + choice(t, 4), size = 1 + choice(t, 2);
  const FbFormat *format = fb_format_of(channels, size == 2 ? FB_U16 : FB_U8, false, NULL);
  uint8_t *native = random_bytes(t, size * channels * t->width);
  for (int i = 0; i < size * channels * t->width; i++)
    native[i] = whole(t, 0, 2) ? native[i] : 0;
  float *values = ROOM(t, float, t->width);
  RUN(t, fb_depth_kernels, read_whole, format, native, values, t->width);
  expect_values(t, values, EXACT);
}

static void to_whole(float *values, int count, float white) {
  for (int i = 0; i < count; i++)
    values[i] = rint((double)values[i] * white);
}

static void check_to_whole(Trial *t) {
  const float white = ONE_OF(t, float, 255, 65535, 0x1p32F);
  float *values = random_floats(t, t->width, -0.48, 0.48);
  for (int i = 0; i < t->width; i++)
    values[i] = (rint(uniform(t, 0.01, 0.99) * white) + values[i]) / white;
  SPRINKLE(t, values, t->width, 1, 0, 1);
  RUN(t, fb_depth_kernels, to_whole, values, t->width, white);
  expect_values(t, values, EXACT);
}

static void drop_transparent(float *values, const float *alpha, int count) {
  for (int i = 0; i < count; i++)
    values[i] = alpha[i] > 0 ? values[i] : NAN;
}

static void check_drop_transparent(Trial *t) {
  float *values = random_floats(t, t->width, 0, 9), *alpha = random_floats(t, t->width, 0, 1);
  SPRINKLE(t, alpha, t->width, 1, 0, -1, 1e-30F, NAN);
  RUN(t, fb_depth_kernels, drop_transparent, values, alpha, t->width);
  expect_values(t, values, EXACT);
}

static void normalize(float origin, float gain, const float *alpha, float *values, int count) {
  for (int i = 0; i < count; i++)
    values[i] = unit(((double)values[i] - origin) * gain) * (alpha ? unit(alpha[i]) : 1);
}

static void check_normalize(Trial *t) {
  float *values = random_floats(t, t->width, 0, 9), *alpha = random_floats(t, t->width, -0.2, 1.2);
  SPRINKLE(t, values, t->width, 1, NAN, INFINITY, -INFINITY);
  SPRINKLE(t, alpha, t->width, 1, NAN, 1);
  const bool has_alpha = choice(t, 2);
  RUN(t, fb_depth_kernels, normalize, 1.3F, 0.15F, has_alpha ? alpha : NULL, values, t->width);
  expect_values(t, values, ROUNDING);
}

// ---- Holes, sky and distance

static FbDepthRule some_rule(Trial *t) {
  return ONE_OF(t, FbDepthRule, {1, 100, 90, 7, 2}, {1, INFINITY, INFINITY, NAN, -INFINITY});
}

// Values on each limit of those rules, and past it.
static float *random_depths(Trial *t, bool sky, bool holes) {
  float *values = random_floats(t, t->width, 3, 80);
  if (sky)
    SPRINKLE(t, values, t->width, 1, 1, 2, 7, 90, 100);
  if (holes)
    SPRINKLE(t, values, t->width, 1, 0, 101, FB_DEPTH_BACKGROUND, NAN, INFINITY, -INFINITY);
  return values;
}

static bool is_hole(const FbDepthRule *rule, float v) {
  return isnan(v) || v < rule->lowest || v > rule->highest;
}

static bool is_background(const FbDepthRule *rule, float v) {
  return v >= rule->background_from || v == rule->background_also;
}

static bool classify(const FbDepthRule *rule, float *values, int count) {
  bool holes = false;
  for (int i = 0; i < count; i++) {
    holes |= is_hole(rule, values[i]);
    if (is_hole(rule, values[i]))
      values[i] = NAN;
    else if (is_background(rule, values[i]))
      values[i] = FB_DEPTH_BACKGROUND;
  }
  return holes;
}

static void check_classify(Trial *t) {
  const FbDepthRule rule = some_rule(t);
  float *values = random_depths(t, true, choice(t, 2));
  bool holes = false;
  RUN_FOR(holes, t, fb_depth_kernels, classify, &rule, values, t->width);
  expect_number(t, holes);
  expect_values(t, values, EXACT);
}

enum { HOLE_MARK = 1, SKY_MARK = 2 };

static FbDepthLanes *random_lanes(Trial *t, int count) {
  FbDepthLanes *lanes = ROOM(t, FbDepthLanes, count);
  for (int i = 0; i < count; i++)
    for (int k = 0; k < vector_lanes(); k++) {
      lanes[i].low[k] = uniform(t, 3, 40);
      lanes[i].high[k] = uniform(t, 40, 80);
      lanes[i].marks[k] = whole(t, 0, 7) ? 0 : whole(t, 0, HOLE_MARK | SKY_MARK);
    }
  return lanes;
}

static void join_lanes(const FbDepthLanes *lanes, int count, FbDepthRange *ranges) {
  const int n = vector_lanes();
  for (int i = 0; i < count; i++, lanes++) {
    ranges[i] = FB_NO_DEPTH_RANGE;
    for (int k = 0; k < n; k++)
      ranges[i] = fb_depth_range_union(ranges[i], (FbDepthRange){lanes->low[k], lanes->high[k],
                                                                 lanes->marks[k] & HOLE_MARK,
                                                                 lanes->marks[k] & SKY_MARK});
  }
}

static void expect_range(Trial *t, FbDepthRange range) {
  expect_number(t, range.low);
  expect_number(t, range.high);
  expect_number(t, range.holes);
  expect_number(t, range.sky);
}

static void check_join_lanes(Trial *t) {
  const FbDepthLanes *lanes = random_lanes(t, t->width);
  FbDepthRange *ranges = ROOM(t, FbDepthRange, t->width);
  RUN(t, fb_depth_kernels, join_lanes, lanes, t->width, ranges);
  for (int i = 0; i < t->width; i++)
    expect_range(t, ranges[i]);
  may_overwrite(t, ranges, sizeof *ranges * (size_t)t->width);
}

// Which lane takes a value is the kernel's own affair, so this uses only the first.
static void widen_lanes(const FbDepthRule *rule, const float *const rows[FB_ROWS_AT_ONCE],
                        int count, int side, bool first, FbDepthLanes *lanes) {
  for (int x = 0; x < count; x++) {
    FbDepthLanes *own = &lanes[x / side];
    for (int k = 0; k < 8 && first && x % side == 0; k++) {
      own->low[k] = INFINITY;
      own->high[k] = -INFINITY;
      own->marks[k] = 0;
    }
    for (int y = 0; y < FB_ROWS_AT_ONCE; y++) {
      const float v = rows[y][x];
      if (is_hole(rule, v)) {
        own->marks[0] |= HOLE_MARK;
      } else if (is_background(rule, v) || v >= FB_DEPTH_BACKGROUND || v <= rule->sky_up_to) {
        own->marks[0] |= SKY_MARK;
      } else {
        own->low[0] = MIN(own->low[0], v);
        own->high[0] = MAX(own->high[0], v);
      }
    }
  }
}

static void check_widen_lanes(Trial *t) {
  const FbDepthRule rule = some_rule(t);
  const int side = ONE_OF(t, int, 3, 32), count = (t->width + side - 1) / side;
  const bool first = choice(t, 2), sky = choice(t, 2), holes = choice(t, 2);
  const float *rows[FB_ROWS_AT_ONCE];
  for (int y = 0; y < FB_ROWS_AT_ONCE; y++)
    rows[y] = random_depths(t, sky && y == 1, holes && y == 3);
  FbDepthLanes *lanes = random_lanes(t, count);
  t->pixels *= FB_ROWS_AT_ONCE;
  RUN(t, fb_depth_kernels, widen_lanes, &rule, rows, t->width, side, first, lanes);
  for (int i = 0; i < count; i++) {
    FbDepthRange range;
    join_lanes(lanes + i, 1, &range);
    expect_range(t, range);
  }
  may_overwrite(t, lanes, sizeof *lanes * (size_t)count);
}

static void to_z(const FbDepthFormula *f, float *values, int count) {
  for (int i = 0; i < count; i++) {
    const double v = values[i], y = bound((v - f->origin) * f->gain, f->least, f->most) + f->offset;
    const bool sky = v >= FB_DEPTH_BACKGROUND || v <= f->sky_up_to;
    values[i] = sky ? INFINITY : bound(f->numerator > 0 ? f->numerator / y : y, 1e-30, 1e30);
  }
}

static void check_to_z(Trial *t) {
  FbDepthFormula formula = {1.5F, 0.13F, 0, 1, .sky_up_to = 0.5F};
  formula.offset = ONE_OF(t, float, 0, 0.2F);
  formula.numerator = ONE_OF(t, float, 0, 3);
  float *values = random_floats(t, t->width, 0, 10);
  SPRINKLE(t, values, t->width, 1, 0.5F, FB_DEPTH_BACKGROUND);
  RUN(t, fb_depth_kernels, to_z, &formula, values, t->width);
  expect_values(t, values, 2 * ROUNDING);
}

static void to_planar(float *z, const float *across, float down, int count) {
  for (int i = 0; i < count; i++)
    z[i] /= sqrt(1 + squared(across[i]) + squared(down));
}

static void check_to_planar(Trial *t) {
  float *z = random_floats(t, t->width, 1, 50);
  const float *across = random_floats(t, t->width, -1, 1);
  SPRINKLE(t, z, t->width, 1, INFINITY);
  RUN(t, fb_depth_kernels, to_planar, z, across, -0.4F, t->width);
  expect_values(t, z, ROUNDING);
}

static void add_ramp(const float *values, float start, float width, float rise, float *sums,
                     int count) {
  for (int i = 0; i < count; i++)
    sums[i] += isnan(values[i]) ? NAN : rise * unit(((double)values[i] - start) / width);
}

static void check_add_ramp(Trial *t) {
  float *values = random_floats(t, t->width, 0, 1), *sums = random_floats(t, t->width, 0, 1);
  SPRINKLE(t, values, t->width, 1, NAN, INFINITY, -INFINITY);
  RUN(t, fb_depth_kernels, add_ramp, values, 0.2F, 0.6F, 0.7F, sums, t->width);
  expect_values(t, sums, ROUNDING);
}

static void to_nearness(const void *params, FbRect row, float *z) {
  const float *ends = params;
  for (int i = 0; i < row.width; i++)
    z[i] = unit((1.0 / z[i] - 1.0 / ends[1]) / (1.0 / ends[0] - 1.0 / ends[1]));
}

static void check_to_nearness(Trial *t) {
  const float ends[2] = {1.5F, ONE_OF(t, float, 7, INFINITY)};
  float *z = random_floats(t, t->width, 1, 9);
  SPRINKLE(t, z, t->width, 1, INFINITY);
  RUN(t, fb_depth_kernels, to_nearness, ends, row_of(t), z);
  expect_values(t, z, ROUNDING);
}

// ---- The map's own samples. A block has one size, so each width only gives another scene.

enum { FIRST = FB_DRAFT_MARGIN, END = FIRST + FB_BLOCK_TEXELS, REACH = FB_SETTLE_REACH };

static const FbDepthJump some_jump = {0.011F, 0.03F};

static double least_jump(FbDepthJump jump, double value) {
  return jump.fixed + jump.relative * fabs(value);
}

// A disc of this `height`, with a soft side, before a rough slope. The photo's disc is a little
// off. Values are multiples of 2⁻¹⁶, so their sums and differences are not rounded.
static FbDepthDraft *random_draft(Trial *t, int margin, double height) {
  FbDepthDraft *draft = ROOM(t, FbDepthDraft, 1);
  const double cx = uniform(t, FIRST, END), cy = uniform(t, FIRST, END);
  const double mottle = uniform(t, 0.02, 0.5);
  for (int y = FIRST - margin; y < END + margin; y++)
    for (int x = FIRST - margin; x < END + margin; x++) {
      const double inside = 30 - sqrt(squared(x - cx) + squared(y - cy));
      const double v = 0.1 + 0.0013 * x + 0.0004 * y + uniform(t, 0, 0.004) +
                       height * unit(inside / (y > cy ? 3 : 0.5));
      draft->values[y][x] = rint(v * 65536) / 65536;
      for (int c = 0; c < 3; c++)
        draft->colors[c][y][x] = (inside > 2 ? 0.2 * c : 0.3) + uniform(t, 0, mottle);
    }
  t->pixels = FB_BLOCK_TEXELS * FB_BLOCK_TEXELS;
  return draft;
}

static void expect_plane(Trial *t, FbDraftPlane plane, int margin, double tolerance) {
  for (int y = FIRST - margin; y < END + margin; y++)
    expect_floats(t, &plane[y][FIRST - margin], FB_BLOCK_TEXELS + 2 * margin, FB_ROW_SLACK,
                  tolerance);
}

// One 1-2-1 pass, along one axis, wherever both neighbors are in the draft.
static void smooth_once(FbDraftPlane from, FbDraftPlane to, int dx, int dy, double step) {
  for (int y = dy; y < FB_DRAFT_TEXELS - dy; y++)
    for (int x = dx; x < FB_DRAFT_TEXELS - dx; x++) {
      const double v = from[y][x];
      const double before = from[y - dy][x - dx] - v, after = from[y + dy][x + dx] - v;
      const double change = dx + dy > 2 ? fabs(before) + fabs(after) : 0.7 * fabs(before + after);
      to[y][x] = v + (before + after) * unit(2 - change / (2 * step)) / 4;
    }
}

static void smooth_terraces(FbDepthDraft *draft, float step, FbDepthRange range) {
  memcpy(draft->spare[1], draft->values, sizeof draft->values);
  for (int apart = 16; apart >= 1; apart /= 2) {
    smooth_once(draft->spare[1], draft->spare[0], apart, 0, step);
    smooth_once(draft->spare[0], draft->spare[1], 0, apart, step);
  }
  for (int y = FIRST - FB_SETTLE_MARGIN; y < END + FB_SETTLE_MARGIN; y++)
    for (int x = FIRST - FB_SETTLE_MARGIN; x < END + FB_SETTLE_MARGIN; x++) {
      const double raw = draft->values[y][x];
      if (raw >= range.low && raw <= range.high)
        draft->values[y][x] =
            bound(draft->spare[1][y][x], fmax(raw - step, range.low), fmin(raw + step, range.high));
    }
}

static void check_smooth_terraces(Trial *t) {
  const float step = 1.0F / 64;
  FbDepthDraft *draft = random_draft(t, FB_DRAFT_MARGIN, 0.4);
  for (int y = 0; y < FB_DRAFT_TEXELS; y++)
    for (int x = 0; x < FB_DRAFT_TEXELS; x++)
      draft->values[y][x] = rintf(draft->values[y][x] / step) * step;
  const FbDepthRange range = {12 * step, 41 * step};
  RUN(t, fb_bilateral_kernels, smooth_terraces, draft, step, range);
  expect_plane(t, draft->values, FB_SETTLE_MARGIN, 2 * ROUNDING);
  may_overwrite(t, draft->spare, sizeof draft->spare);
}

// Picks the smaller or the greater of the two steps along each axis, and adds them up.
static float steps_at(FbDraftPlane v, int x, int y, float (*pick)(float, float)) {
  return pick(fabsf(v[y][x - 1] - v[y][x]), fabsf(v[y][x + 1] - v[y][x])) +
         pick(fabsf(v[y - 1][x] - v[y][x]), fabsf(v[y + 1][x] - v[y][x]));
}

static FbDepthRange range_within_reach(FbDraftPlane plane, int x, int y) {
  FbDepthRange range = FB_NO_DEPTH_RANGE;
  for (int j = y - REACH; j <= y + REACH; j++)
    for (int i = x - REACH; i <= x + REACH; i++)
      range = fb_depth_range_union(range, (FbDepthRange){plane[j][i], plane[j][i]});
  return range;
}

static bool find_edges(FbDepthDraft *draft, FbDepthJump jump) {
  for (int y = FIRST - REACH; y < END + REACH; y++)
    for (int x = FIRST - REACH; x < END + REACH; x++) {
      draft->slope[y][x] = steps_at(draft->values, x, y, fminf);
      draft->spare[0][y][x] = steps_at(draft->values, x, y, fmaxf);
    }
  bool any = false;
  for (int y = FIRST; y < END; y++)
    for (int x = FIRST; x < END; x++) {
      const FbDepthRange range = range_within_reach(draft->values, x, y);
      const float height = range.high - range.low;
      const bool edge = exceeds(height, 3 * least_jump(jump, range.low), 2e-8) &&
                        range_within_reach(draft->spare[0], x, y).high > 0.2F * height;
      draft->low[y][x] = range.low;
      draft->high[y][x] = edge ? range.high : range.low;
      any |= edge;
    }
  return any;
}

// The lower half may be a steep plane, which is tall enough for an edge but is none.
static void check_find_edges(Trial *t) {
  FbDepthDraft *draft = random_draft(t, FB_SETTLE_MARGIN, ONE_OF(t, double, 0, 0.04, 0.4));
  const float steepness = ONE_OF(t, float, 0, 1.0F / 64);
  for (int y = FIRST + 30; y < END + FB_SETTLE_MARGIN; y++)
    for (int x = FIRST - FB_SETTLE_MARGIN; x < END + FB_SETTLE_MARGIN; x++)
      draft->values[y][x] += steepness * (y - FIRST - 30);
  bool any = false;
  RUN_FOR(any, t, fb_bilateral_kernels, find_edges, draft, some_jump);
  expect_number(t, any);
  expect_plane(t, draft->slope, REACH, EXACT);
  expect_plane(t, draft->low, 0, EXACT);
  expect_plane(t, draft->high, 0, EXACT);
  may_overwrite(t, draft->spare, sizeof draft->spare);
}

static double likeness(double square) {
  return squared(0.0036 / (0.0036 + square));
}

// The value with the strongest vote.
typedef struct {
  double value, strongest, second;
} Mode;

static void vote_for(Mode *mode, double value, double strength) {
  if (strength > mode->strongest)
    *mode = (Mode){value, strength, mode->strongest};
  else
    mode->second = MAX(mode->second, strength);
}

static double winner(Mode mode) {
  exceeds(mode.strongest, mode.second, 3e-6 * mode.strongest);
  return mode.value;
}

// The texels within reach on one side of an edge. Colors count from that of the texel judged.
typedef struct {
  double all, weight;                // of all of them, and of those that are not too steep
  double likeness, square, color[3]; // means over the latter
  Mode mode;
} Side;

static Side side_of(const FbDepthDraft *draft, int x, int y, bool upper, float steepest) {
  static const double bell[] = {0.2, 0.18, 0.125, 0.065, 0.03};
  const float middle = (draft->low[y][x] + draft->high[y][x]) / 2;
  Side side = {0};
  for (int k = 0; k < (2 * REACH + 1) * (2 * REACH + 1); k++) {
    const int i = x - REACH + k % (2 * REACH + 1), j = y - REACH + k / (2 * REACH + 1);
    if ((draft->values[j][i] > middle) != upper)
      continue;
    const double weight = bell[ABS(i - x)] * bell[ABS(j - y)];
    side.all += weight;
    if (draft->slope[j][i] > steepest)
      continue;
    double square = 0;
    for (int c = 0; c < 3; c++) {
      const double color = draft->colors[c][j][i] - draft->colors[c][y][x];
      side.color[c] += weight * color;
      square += squared(color);
    }
    side.weight += weight;
    side.square += weight * square;
    side.likeness += weight * likeness(square);
    vote_for(&side.mode, draft->values[j][i], weight * (likeness(square) + 0.2));
  }
  const double total = side.weight + 1e-9;
  side.likeness /= total;
  side.square /= total;
  for (int c = 0; c < 3; c++)
    side.color[c] /= total;
  return side;
}

// From −1 for the lower side to 1.
static double judge_color(const Side *upper, const Side *lower, double *distinct) {
  double contrast = 1e-9, to_upper = 0, to_lower = 0;
  for (int c = 0; c < 3; c++) {
    contrast += squared(upper->color[c] - lower->color[c]);
    to_upper += squared(upper->color[c]);
    to_lower += squared(lower->color[c]);
  }
  const double variance = upper->square - to_upper + lower->square - to_lower;
  *distinct = unit(2.5 * contrast / (contrast + 2 * variance + 0.004) - 0.6);
  return lerp((upper->likeness - lower->likeness) / (upper->likeness + lower->likeness + 0.01),
              bound((to_lower - to_upper) / contrast, -1, 1), *distinct);
}

static void settle_texel(const FbDepthDraft *draft, int x, int y, bool may_sharpen,
                         FbDepthBlock *block) {
  const float low = draft->low[y][x], high = draft->high[y][x];
  const float steepest = may_sharpen ? (high - low) * 0.07F : INFINITY;
  const Side upper = side_of(draft, x, y, true, steepest);
  const Side lower = side_of(draft, x, y, false, steepest);
  if (upper.weight == 0 || lower.weight == 0)
    return;
  const bool was_upper = draft->values[y][x] > (low + high) / 2;
  const double inside = fabs(upper.all - lower.all);
  double distinct = 0;
  const double verdict = (was_upper ? 1 : -1) * (0.02 + inside + 1.2 * pow(inside, 4)) +
                         2 * judge_color(&upper, &lower, &distinct);
  const bool is_upper = exceeds(verdict, 0, 5e-5);
  const Side *chosen = is_upper ? &upper : &lower;
  if (is_upper != was_upper || draft->slope[y][x] > steepest)
    block->values[y - FIRST][x - FIRST] = winner(chosen->mode);
  block->certainty[y - FIRST][x - FIRST] = bound(fabs(verdict), 0.02, 1);
  for (int c = 0; c < 3; c++)
    block->colors[c][y - FIRST][x - FIRST] += distinct * chosen->color[c];
}

static void settle_edges(const FbDepthDraft *draft, bool may_sharpen, FbDepthBlock *block) {
  for (int y = FIRST; y < END; y++)
    for (int x = FIRST; x < END; x++) {
      block->values[y - FIRST][x - FIRST] = draft->values[y][x];
      block->certainty[y - FIRST][x - FIRST] = 1;
      for (int c = 0; c < 3; c++)
        block->colors[c][y - FIRST][x - FIRST] = draft->colors[c][y][x];
      if (draft->high[y][x] > draft->low[y][x])
        settle_texel(draft, x, y, may_sharpen, block);
    }
}

static void check_settle_edges(Trial *t) {
  const int slack = FB_BLOCK_STRIDE - FB_BLOCK_TEXELS;
  const bool may_sharpen = choice(t, 2);
  FbDepthDraft *draft = random_draft(t, FB_SETTLE_MARGIN, 0.4);
  find_edges(draft, some_jump);
  FbDepthBlock *block = ROOM(t, FbDepthBlock, 1);
  RUN(t, fb_bilateral_kernels, settle_edges, draft, may_sharpen, block);
  for (int y = 0; y < FB_BLOCK_TEXELS; y++) {
    expect_floats(t, block->values[y], FB_BLOCK_TEXELS, slack, EXACT);
    expect_floats(t, block->certainty[y], FB_BLOCK_TEXELS, slack, 2e-5);
    for (int c = 0; c < 3; c++)
      expect_floats(t, block->colors[c][y], FB_BLOCK_TEXELS, slack, 4e-6);
  }
}

// ---- Pixels

static bool is_kinked(FbBlockPlane v, int x, int y, FbDepthJump jump) {
  const double across = v[y][x - 1] + v[y][x + 1] - 2 * v[y][x];
  const double down = v[y - 1][x] + v[y + 1][x] - 2 * v[y][x];
  return exceeds(fmax(fabs(across), fabs(down)), least_jump(jump, v[y][x]), 1e-8);
}

static void mark_cells(FbDepthBlock *block, FbDepthJump jump) {
  for (int y = 0; y < FB_BLOCK_CELLS; y++) {
    block->edges[y] = 0;
    for (int x = 0; x < FB_BLOCK_CELLS; x++)
      for (int k = 0; k < 4; k++)
        if (is_kinked(block->values, x + 1 + k % 2, y + 1 + k / 2, jump))
          block->edges[y] |= UINT64_C(1) << x;
  }
}

static void check_mark_cells(Trial *t) {
  const FbDepthDraft *draft = random_draft(t, 0, ONE_OF(t, double, 0.02, 0.4));
  FbDepthBlock *block = ROOM(t, FbDepthBlock, 1);
  for (int y = 0; y < FB_BLOCK_TEXELS; y++)
    memcpy(block->values[y], &draft->values[FIRST + y][FIRST], sizeof(float[FB_BLOCK_TEXELS]));
  RUN(t, fb_bilateral_kernels, mark_cells, block, some_jump);
  expect_bytes(t, block->edges, sizeof block->edges);
}

// Six times the cubic B-spline.
static double spline(double distance) {
  const double d = fabs(distance);
  return d < 1 ? 4 - 6 * d * d + 3 * d * d * d : squared(2 - d) * (2 - d);
}

// The value of the strongest voter on the side with more votes.
static double elect(const FbDepthBlock *block, int x, int y, const FbEdgePixels *pixels, int p) {
  float low = INFINITY, high = -INFINITY;
  for (int k = 0; k < 16; k++) {
    low = MIN(low, block->values[y + k / 4][x + k % 4]);
    high = MAX(high, block->values[y + k / 4][x + k % 4]);
  }
  double sums[2] = {0};
  Mode modes[2] = {0};
  for (int j = 0; j < 4; j++)
    for (int i = 0; i < 4; i++) {
      double square = 0;
      for (int c = 0; c < 3; c++)
        square += squared(pixels->colors[c][p] - block->colors[c][y + j][x + i]);
      const double place = spline(i - 1.0 - pixels->across[p]) * spline(j - 1.0 - pixels->down[p]);
      const double vote = (place + 0.02) * block->certainty[y + j][x + i] * likeness(square);
      const float value = block->values[y + j][x + i];
      const bool upper = value > (low + high) / 2;
      sums[upper] += vote;
      vote_for(&modes[upper], value, vote);
    }
  return winner(modes[exceeds(sums[1], sums[0], 1e-5 * sums[0])]);
}

static void choose_sides(const FbDepthBlock *block, int x, int y, FbDepthJump jump,
                         FbEdgePixels *pixels) {
  for (int p = 0; p < pixels->count; p++) {
    const double chosen = elect(block, x, y, pixels, p);
    double sum = 0, total = 0;
    for (int j = 0; j < 4; j++)
      for (int i = 0; i < 4; i++) {
        const double value = block->values[y + j][x + i];
        if (exceeds(fabs(value - chosen), least_jump(jump, chosen), 1e-7))
          continue;
        const double weight = (unit(1 - fabs(i - 1.0 - pixels->across[p])) + 1e-4) *
                              (unit(1 - fabs(j - 1.0 - pixels->down[p])) + 1e-4);
        sum += weight * value;
        total += weight;
      }
    pixels->values[p] = sum / total;
  }
}

static void check_choose_sides(Trial *t) {
  const int x = ONE_OF(t, int, 0, 21, FB_BLOCK_CELLS - 1), y = whole(t, 0, FB_BLOCK_CELLS - 1);
  FbDepthBlock *block = ROOM(t, FbDepthBlock, 1);
  for (int k = 0; k < 16; k++) {
    const int i = x + k % 4, j = y + k / 4;
    const float surface = whole(t, 0, 1) ? 0.7F : 0.3F;
    block->values[j][i] = surface + uniform(t, 0, 0.05);
    block->certainty[j][i] = uniform(t, 0.02, 1);
    for (int c = 0; c < 3; c++)
      block->colors[c][j][i] = uniform(t, 0.3, 0.6);
  }
  FbEdgePixels *pixels = ROOM(t, FbEdgePixels, 1);
  const int count = pixels->count = t->pixels = MIN(t->width, FB_EDGE_BATCH);
  for (int p = 0; p < count; p++) {
    pixels->across[p] = uniform(t, 0, 1);
    pixels->down[p] = uniform(t, 0, 1);
    for (int c = 0; c < 3; c++)
      pixels->colors[c][p] = uniform(t, 0.3, 0.6);
  }
  RUN(t, fb_bilateral_kernels, choose_sides, block, x, y, some_jump, pixels);
  expect_floats(t, pixels->values, count, MIN(FB_ROW_SLACK, FB_EDGE_BATCH - count), ROUNDING);
}

static void stretch_row(const float *texels, const int *cells, const float *fractions, float *row,
                        int count) {
  for (int i = 0; i < count; i++) {
    const int cell = cells[i] % FB_BLOCK_CELLS;
    row[i] = lerp(texels[cell + 1], texels[cell + 2], fractions[i]);
  }
}

static void check_stretch_row(Trial *t) {
  const float *texels = random_floats(t, FB_BLOCK_TEXELS, 0, 1);
  const float *fractions = random_floats(t, t->width, 0, 1);
  int *cells = ROOM(t, int, t->width);
  for (int i = 0; i < t->width; i++)
    cells[i] = 3 * FB_BLOCK_CELLS + i * FB_BLOCK_CELLS / t->width;
  float *row = ROOM(t, float, t->width);
  RUN(t, fb_bilateral_kernels, stretch_row, texels, cells, fractions, row, t->width);
  expect_values(t, row, ROUNDING);
}

static void to_lightness(float *samples, int count) {
  for (int i = 0; i < count; i++)
    samples[i] = sqrt(bound(samples[i], 0, 4));
}

static void check_to_lightness(Trial *t) {
  float *samples = random_floats(t, t->width, -1, 5);
  SPRINKLE(t, samples, t->width, 1, 0, NAN, INFINITY);
  RUN(t, fb_depth_kernels, to_lightness, samples, t->width);
  expect_values(t, samples, EXACT);
}

// ---- The tables

static const Check depth_checks[] = {
    CHECK(FbDepthKernels, read_whole),
    CHECK(FbDepthKernels, to_whole),
    CHECK(FbDepthKernels, drop_transparent),
    CHECK(FbDepthKernels, normalize),
    CHECK(FbDepthKernels, classify),
    CHECK(FbDepthKernels, widen_lanes),
    CHECK(FbDepthKernels, join_lanes),
    CHECK(FbDepthKernels, to_z),
    CHECK(FbDepthKernels, to_planar),
    CHECK(FbDepthKernels, add_ramp),
    CHECK(FbDepthKernels, to_nearness),
    CHECK(FbDepthKernels, to_lightness),
    {0},
};

static const Check bilateral_checks[] = {
    CHECK(FbBilateralKernels, smooth_terraces),
    CHECK(FbBilateralKernels, find_edges),
    CHECK(FbBilateralKernels, settle_edges),
    CHECK(FbBilateralKernels, mark_cells),
    CHECK(FbBilateralKernels, choose_sides),
    CHECK(FbBilateralKernels, stretch_row),
    {0},
};

const Table depth_tables[] = {
    TABLE(fb_depth_kernels, depth_checks),
    TABLE(fb_bilateral_kernels, bilateral_checks),
    {0},
};
