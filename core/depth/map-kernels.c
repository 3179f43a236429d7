// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/private.h"

#include "core/base/simd.h"

// ---- Stored values

FB_INLINE int sample_at(bool wide, const uint8_t *native, int index) {
  return wide ? ((const uint16_t *)native)[index] : native[index];
}

// The compiler vectorizes this for each constant layout.
FB_INLINE void read_layout(bool wide, int channels, const uint8_t *restrict native,
                           float *restrict values, int count) {
  for (int i = 0; i < count; i++) {
    const float value = (float)sample_at(wide, native, i * channels);
    const bool hole = channels % 2 == 0 && sample_at(wide, native, (i + 1) * channels - 1) == 0;
    values[i] = value + (hole ? NAN : 0);
  }
}

FB_INLINE void read_type(bool wide, int channels, const uint8_t *native, float *values, int count) {
  switch (channels) {
  case 1: read_layout(wide, 1, native, values, count); break;
  case 2: read_layout(wide, 2, native, values, count); break;
  case 3: read_layout(wide, 3, native, values, count); break;
  default: read_layout(wide, 4, native, values, count); break;
  }
}

static void read_whole(const FbFormat *format, const uint8_t *native, float *values, int count) {
  if (format->type == FB_U16)
    read_type(true, format->channels, native, values, count);
  else
    read_type(false, format->channels, native, values, count);
}

static void to_whole(float *values, int count, float white) {
  // Adding 2^23 leaves a float no bits for a fraction.
  const float rounder = white < 0x1p23F ? 0x1p23F : 0;
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(values + i, (vec_load(values + i) * white + rounder) - rounder);
}

static void drop_transparent(float *values, const float *alpha, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(values + i,
              vec_select(vec_load(alpha + i) > 0, vec_load(values + i), vec_splat(NAN)));
}

static void normalize(float origin, float gain, const float *alpha, float *values, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec unit = vec_clamp((vec_load(values + i) - origin) * gain, 0, 1);
    vec_store(values + i, alpha ? unit * vec_clamp(vec_load(alpha + i), 0, 1) : unit);
  }
}

// ---- Holes, sky and distance

FB_INLINE FbInts is_valid(const FbDepthRule *rule, FbVec v) {
  return (v >= rule->lowest) & (v <= rule->highest);
}

FB_INLINE FbInts is_background(const FbDepthRule *rule, FbVec v) {
  return (v >= rule->background_from) | (v == rule->background_also);
}

static bool classify(const FbDepthRule *given, float *values, int count) {
  const FbDepthRule rule = *given;
  FbInts holes = {0};
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec v = vec_load(values + i);
    const FbInts valid = is_valid(&rule, v);
    const FbVec kept = vec_select(is_background(&rule, v), vec_splat(FB_DEPTH_BACKGROUND), v);
    vec_store(values + i, vec_select(valid, kept, vec_splat(NAN)));
    holes |= ~valid & ((FbInts){FB_LANE_NUMBERS} < count - i);
  }
  return vec_any(holes);
}

enum { HOLE = 1, SKY = 2 };

typedef struct {
  FbVec low, high;
  FbInts holes, sky;
} LaneRange;

FB_INLINE void widen_range(const FbDepthRule *rule, FbVec v, LaneRange *range) {
  const FbInts valid = is_valid(rule, v);
  const FbInts sky = is_background(rule, v) | (v <= rule->sky_up_to);
  const FbVec surface = (FbVec)((FbInts)v | sky | ~valid); // all bits set is NaN
  *range = (LaneRange){vec_min(surface, range->low), vec_max(surface, range->high),
                       range->holes | ~valid, range->sky | (sky & valid)};
}

// Any lanes past `count` repeat the first.
FB_INLINE FbVec load_some(const float *values, int count) {
  const FbVec v = vec_load(values);
  return count >= FB_LANES ? v : vec_select((FbInts){FB_LANE_NUMBERS} < count, v, vec_splat(v[0]));
}

static void widen_lanes(const FbDepthRule *given, const float *const rows[FB_ROWS_AT_ONCE],
                        int count, int side, bool first, FbDepthLanes *lanes) {
  FbDepthRule rule = *given;
  rule.background_from = MIN(rule.background_from, FB_DEPTH_BACKGROUND);
  for (int start = 0; start < count; start += side, lanes++) {
    const int end = MIN(start + side, count);
    LaneRange range = {first ? vec_splat(INFINITY) : vec_load(lanes->low),
                       first ? vec_splat(-INFINITY) : vec_load(lanes->high)};
    FbInts marks = first ? (FbInts){0} : (FbInts)vec_load((const float *)lanes->marks);
    for (int i = start; i < end; i += FB_LANES) {
      FB_UNROLL
      for (int j = 0; j < FB_ROWS_AT_ONCE; j++)
        widen_range(&rule, load_some(rows[j] + i, end - i), &range);
    }
    marks |= (range.holes & HOLE) | (range.sky & SKY);
    vec_store(lanes->low, range.low);
    vec_store(lanes->high, range.high);
    vec_store((float *)lanes->marks, (FbVec)marks);
  }
}

static void join_lanes(const FbDepthLanes *lanes, int count, FbDepthRange *ranges) {
  for (int i = 0; i < count; i++, lanes++) {
    FbDepthRange range = FB_NO_DEPTH_RANGE;
    int marks = 0;
    for (int k = 0; k < FB_LANES; k++) {
      range.low = MIN(range.low, lanes->low[k]);
      range.high = MAX(range.high, lanes->high[k]);
      marks |= lanes->marks[k];
    }
    ranges[i] = (FbDepthRange){range.low, range.high, marks & HOLE, marks & SKY};
  }
}

static void to_z(const FbDepthFormula *given, float *values, int count) {
  const FbDepthFormula f = *given;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec v = vec_load(values + i);
    const FbVec y = vec_clamp((v - f.origin) * f.gain, f.least, f.most) + f.offset;
    const FbVec z = vec_clamp(f.numerator > 0 ? f.numerator / y : y, 1e-30F, 1e30F);
    const FbInts sky = (v > FB_DEPTH_BACKGROUND / 2) | (v <= f.sky_up_to);
    vec_store(values + i, vec_select(sky, vec_splat(INFINITY), z));
  }
}

static void to_planar(float *z, const float *across, float down, int count) {
  const float rest = 1 + down * down;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec slope = vec_load(across + i);
    vec_store(z + i, vec_load(z + i) / vec_sqrt(slope * slope + rest));
  }
}

static void add_ramp(const float *values, float start, float width, float rise, float *sums,
                     int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec fraction = (vec_load(values + i) - start) / width;
    vec_store(sums + i,
              vec_load(sums + i) + rise * vec_min(vec_splat(1), vec_max(vec_splat(0), fraction)));
  }
}

static void to_nearness(const void *ends, FbRect row, float *z) {
  const float low = 1 / ((const float *)ends)[1], range = 1 / ((const float *)ends)[0] - low;
  for (int i = 0; i < row.width; i += FB_LANES)
    vec_store(z + i, vec_clamp((1 / vec_load(z + i) - low) / range, 0, 1));
}

static void to_lightness(float *samples, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(samples + i, vec_sqrt(vec_clamp(vec_load(samples + i), 0, 4)));
}

const FbDepthKernels FB_KERNELS(fb_depth_kernels) = {
    read_whole, to_whole, drop_transparent, normalize, classify,    widen_lanes,
    join_lanes, to_z,     to_planar,        add_ramp,  to_nearness, to_lightness,
};
