// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/discs/gather-kernels.h"

#include "core/base/simd.h"

// A block has one pixel for each lane of a vector of positions, and so fills four vectors.
#define EACH_VECTOR(k) FB_UNROLL for (int k = 0; (k) < 4; (k)++) // NOLINT(*-parentheses)

FB_INLINE float highest_lane(FbVec v) {
  float highest = v[0];
  for (int i = 1; i < FB_LANES; i++)
    highest = MAX(highest, v[i]);
  return highest;
}

static float locate(const FbDiscs *shared, float *shares, int count) {
  const FbDiscs discs = *shared;
  const float last = (float)discs.intervals->len - 1;
  FbVec highest = vec_splat(-1);
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec share = vec_load(shares + i);
    const FbVec root = vec_sqrt(vec_max(share * discs.radius - 0.5F, vec_splat(0)));
    const FbInts wanted = (share >= 0) & ((FbInts){FB_LANE_NUMBERS} < count - i);
    const FbVec position =
        vec_select(wanted, vec_clamp((root - discs.origin) * discs.gain, 0, last), vec_splat(-1));
    vec_store(shares + i, position);
    highest = vec_max(highest, position);
  }
  return highest_lane(highest);
}

// Row k of the table gets the sums of each column from k above to k below.
static void sum_runs(const float *pixels, ptrdiff_t stride, int height, float *table,
                     ptrdiff_t table_stride, int count) {
  for (int i = 0; i < 4 * count; i += 4 * FB_LANES) {
    const float *above = pixels + i, *below = above;
    float *runs = table + i;
    FbVec sum[4];
    EACH_VECTOR (k) {
      sum[k] = vec_load(above + k * FB_LANES);
      vec_store(runs + k * FB_LANES, sum[k]);
    }
    for (int row = 0; row < height; row++) {
      above -= stride;
      below += stride;
      runs += table_stride;
      EACH_VECTOR (k) {
        sum[k] += vec_load(above + k * FB_LANES) + vec_load(below + k * FB_LANES);
        vec_store(runs + k * FB_LANES, sum[k]);
      }
    }
  }
}

// Sets the means of those pixels of a block that lie in one interval.
FB_INLINE void gather_interval(const FbDiscs *discs, int index, const float *positions,
                               const float *runs, FbVec means[4]) {
  const FbInterval *interval = &g_array_index(discs->intervals, FbInterval, index);
  const FbRunTap *tap = &g_array_index(discs->taps, FbRunTap, interval->first_tap);
  FbVec smaller[4] = {0}, greater[4] = {0};
  for (const FbRunTap *end = tap + interval->n_taps; tap < end; tap++) {
    const float *left = runs + tap->left, *right = runs + tap->right;
    EACH_VECTOR (k) {
      const FbVec pair = vec_load(left + k * FB_LANES) + vec_load(right + k * FB_LANES);
      smaller[k] += pair * tap->smaller;
      greater[k] += pair * tap->greater;
    }
  }
  EACH_VECTOR (k) {
    const FbVec along = vec_per_pixel(positions + k * FB_VEC_PIXELS) - (float)index;
    means[k] =
        vec_select((along >= 0) & (along < 1), vec_lerp(smaller[k], greater[k], along), means[k]);
  }
}

FB_INLINE void gather_block(const FbDiscs *discs, const float *positions, const float *runs,
                            float *result) {
  FbVec means[4] = {0};
  FbInts waiting = vec_truncate(vec_load(positions));
  for (int lane = 0; vec_any(waiting >= 0); lane++) {
    const int index = (int)positions[lane];
    const FbInts same = waiting == index;
    if (index < 0 || !vec_any(same))
      continue;
    gather_interval(discs, index, positions, runs, means);
    waiting |= same;
  }
  EACH_VECTOR (k) {
    vec_store(result + k * FB_LANES, means[k]);
  }
}

static void gather(const FbDiscs *discs, const float *positions, const float *pixels,
                   ptrdiff_t stride, float *table, float *means, int count) {
  FbVec highest = vec_splat(0);
  int first = count, end = 0;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec position = vec_load(positions + i);
    highest = vec_max(highest, position);
    if (vec_any(position >= 0)) {
      first = MIN(first, i);
      end = MIN(i + FB_LANES, count);
    }
  }
  const FbSize reach =
      g_array_index(discs->intervals, FbInterval, (int)highest_lane(highest)).reach;
  float *runs = table + 4 * reach.width;
  if (first < end)
    sum_runs(pixels + 4 * (first - reach.width), stride, reach.height, table + 4 * first,
             discs->table_stride, end - first + 2 * reach.width);
  for (int i = 0; i < count; i += FB_LANES)
    gather_block(discs, positions + i, runs + 4 * i, means + 4 * i);
}

const FbGatherKernels FB_KERNELS(fb_gather_kernels) = {locate, gather};
