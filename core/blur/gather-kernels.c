// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/layers.h"

#include "core/base/simd.h"

FB_INLINE FbGatherRange range_of(const FbGatherTable *table, const float *positions, int count) {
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
  const int index = (int)vec_highest(highest);
  return (FbGatherRange){first, end, g_array_index(table->knots, FbKnot, index).reach};
}

static FbGatherRange locate(const FbGatherTable *given, float *coc, int count) {
  const FbGatherTable table = *given;
  const float last = (float)table.knots->len - 1;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec own = vec_load(coc + i);
    const FbVec root = vec_sqrt(vec_max(own * table.radius - 0.5F, vec_splat(0)));
    const FbInts wanted = (own >= 0) & ((FbInts){FB_LANE_NUMBERS} < count - i);
    const FbVec position = vec_clamp((root - table.origin) * table.gain, 0, last);
    vec_store(coc + i, vec_select(wanted, position, vec_splat(-1)));
  }
  return range_of(given, coc, count);
}

// Row k of the table gets, for each column, the middle pixel and k steps from it of each stride.
static void sum_runs(const float *pixels, ptrdiff_t up, ptrdiff_t down, int height,
                     float *runs_table, ptrdiff_t table_stride, int count) {
  for (int i = 0; i < 4 * count; i += 4 * FB_LANES) {
    const float *above = pixels + i, *below = above;
    float *runs = runs_table + i;
    FbVec sum[4];
    EACH_VECTOR (k) {
      sum[k] = vec_load(above + k * FB_LANES);
      vec_store(runs + k * FB_LANES, sum[k]);
    }
    for (int row = 0; row < height; row++) {
      above += up;
      below += down;
      runs += table_stride;
      EACH_VECTOR (k) {
        sum[k] += vec_load(above + k * FB_LANES) + vec_load(below + k * FB_LANES);
        vec_store(runs + k * FB_LANES, sum[k]);
      }
    }
  }
}

FB_INLINE const FbRunTap *taps_of(const FbGatherTable *table, int index, int *half) {
  const FbKnot *knot = &g_array_index(table->knots, FbKnot, index);
  *half = knot->half_taps;
  return &g_array_index(table->taps, FbRunTap, knot->first_tap);
}

FB_INLINE void sum_taps(const FbRunTap *tap, int count, const float *runs, const float *positions,
                        float origin, FbVec sums[4]) {
  FbVec smaller[4] = {0}, greater[4] = {0};
  for (const FbRunTap *end = tap + count; tap < end; tap++) {
    const float *left = runs + tap->left, *right = runs + tap->right;
    EACH_VECTOR (k) {
      const FbVec pair = vec_load(left + k * FB_LANES) + vec_load(right + k * FB_LANES);
      smaller[k] += pair * tap->smaller;
      greater[k] += pair * tap->greater;
    }
  }
  EACH_VECTOR (k) {
    const FbVec along = vec_per_pixel(positions + k * FB_VEC_PIXELS) - origin;
    sums[k] = vec_lerp(smaller[k], greater[k], along);
  }
}

// Sets the means of those pixels of a block that lie at one knot.
FB_INLINE void gather_knot(const FbGatherTable *table, int index, const float *positions,
                           const float *runs, float *means) {
  int half = 0;
  const FbRunTap *taps = taps_of(table, index, &half);
  FbVec first[4], second[4];
  sum_taps(taps, half, runs, positions, (float)index, first);
  sum_taps(taps + half, half, runs, positions, (float)index, second);
  EACH_VECTOR (k) {
    const FbInts within = vec_truncate(vec_per_pixel(positions + k * FB_VEC_PIXELS)) == index;
    float *mean = means + k * FB_LANES;
    vec_store(mean, vec_select(within, first[k] + second[k], vec_load(mean)));
  }
}

// The same sums, to the last bit, for a pixel whose neighbors have apertures of other sizes.
FB_INLINE FbPixel gather_pixel(const FbGatherTable *table, float position, const float *runs) {
  int half = 0;
  const FbRunTap *taps = taps_of(table, (int)position, &half);
  FbPixel smaller[2] = {0}, greater[2] = {0};
  for (const FbRunTap *end = taps + half; taps < end; taps++)
    for (int k = 0; k < 2; k++) {
      const FbRunTap *tap = taps + k * half;
      const FbPixel pair = pixel_load(runs + tap->left) + pixel_load(runs + tap->right);
      smaller[k] += pair * tap->smaller;
      greater[k] += pair * tap->greater;
    }
  const float along = position - (float)(int)position;
  return (smaller[0] + (greater[0] - smaller[0]) * along) +
         (smaller[1] + (greater[1] - smaller[1]) * along);
}

FB_INLINE void gather_block(const FbGatherTable *table, const float *positions, const float *runs,
                            float *means) {
  FbInts waiting = vec_truncate(vec_load(positions));
  EACH_VECTOR (k)
    vec_store(means + k * FB_LANES, vec_splat(0));
  // A whole block costs about as much as three single pixels.
  for (int lane = 0; lane < FB_LANES && vec_any(waiting >= 0); lane += 3) {
    const int index = (int)positions[lane];
    const FbInts same = waiting == index;
    if (index < 0 || vec_count(same) < 3)
      continue;
    gather_knot(table, index, positions, runs, means);
    waiting |= same;
  }
  if (!vec_any(waiting >= 0))
    return;
  for (int lane = 0; lane < FB_LANES; lane++)
    if (waiting[lane] >= 0)
      pixel_store(means + 4 * lane, gather_pixel(table, positions[lane], runs + 4 * lane));
}

static void gather_row(const FbGatherTable *table, const float *positions, const FbTile *pixels,
                       float *runs_table, const FbTile *means) {
  const FbRect row = means->rect;
  const FbGatherRange range = range_of(table, positions, row.width);
  const FbSize reach = range.reach;
  for (int direction = 0; direction < table->directions && range.first < range.end; direction++) {
    const ptrdiff_t up = direction == 0 ? -pixels->stride : pixels->stride;
    sum_runs(fb_tile_at(pixels, row.x + range.first - reach.width, row.y), up,
             table->directions == 1 ? -up : up, reach.height,
             runs_table + direction * (table->reach.height + 1) * table->table_stride +
                 4 * range.first,
             table->table_stride, range.end - range.first + 2 * reach.width);
  }
  for (int i = 0; i < row.width; i += FB_LANES)
    gather_block(table, positions + i, runs_table + 4 * (reach.width + i), means->pixels + 4 * i);
}

const FbGatherKernels FB_KERNELS(fb_gather_kernels) = {locate, gather_row};
