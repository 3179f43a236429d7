// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/band-kernels.h"

#include "core/base/simd.h"

FB_INLINE FbVec climb(FbRamp ramp, FbVec share) {
  return vec_clamp((share - ramp.from) * ramp.gain, 0, 1);
}

FB_INLINE FbVec membership(FbBand band, FbVec share) {
  return climb(band.rise, share) - climb(band.fall, share);
}

FB_INLINE FbInts lanes_before(int end) {
  return (FbInts){FB_LANE_NUMBERS} < end;
}

static bool has_members(FbBand band, const float *shares, ptrdiff_t stride, FbSize size) {
  FbInts found = {0};
  for (int y = 0; y < size.height && !vec_any(found); y++, shares += stride)
    for (int x = 0; x < size.width; x += FB_LANES)
      found |= (membership(band, vec_load(shares + x)) > 0) & lanes_before(size.width - x);
  return vec_any(found);
}

static uint32_t find_bands(const FbBands *bands, const float *shares, ptrdiff_t stride,
                           FbSize size) {
  const FbVec first = vec_splat(shares[0]);
  FbVec low = first, high = first;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x += FB_LANES) {
      const FbVec share =
          vec_select(lanes_before(size.width - x), vec_load(shares + y * stride + x), first);
      low = vec_min(low, share);
      high = vec_max(high, share);
    }
  uint32_t found = 0;
  for (int i = 0; i < bands->count; i++) {
    const FbBand band = bands->at[i];
    if (vec_any(climb(band.rise, high) > 0) && vec_any(climb(band.fall, low) < 1) &&
        has_members(band, shares, stride, size))
      found |= 1U << i;
  }
  return found;
}

static bool is_opaque(const float *rgba, int count) {
  FbInts clear = {0};
  for (int i = 0; i < 4 * count; i += FB_LANES)
    clear |= (vec_load(rgba + i) != 1) & lanes_before(4 * count - i);
  return !vec_any(clear & FB_ALPHA_LANES);
}

static void drop_others(const FbBand *shared, float *shares, int count) {
  const FbBand band = *shared;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec share = vec_load(shares + i);
    vec_store(shares + i, vec_select(membership(band, share) > 0, share, vec_splat(-1)));
  }
}

// Goes through `count` pixels, a vector of them at a time: `at` is their offset in floats, and
// `share` and `member` hold each pixel's value in all four of its lanes.
#define FOR_EACH_MEMBERSHIP(band, shares, count, body)                   \
  for (int i = 0; i < (count); i += FB_LANES) {                          \
    float members[FB_LANES];                                             \
    vec_store(members, membership(band, vec_load((shares) + i)));        \
    FB_UNROLL for (int k = 0; k < FB_LANES; k += FB_VEC_PIXELS) {        \
      G_GNUC_UNUSED const FbVec share = vec_per_pixel((shares) + i + k); \
      const FbVec member = vec_per_pixel(members + k);                   \
      const int at = 4 * (i + k);                                        \
      body;                                                              \
    }                                                                    \
  }

static void keep_members(const FbBand *shared, const float *shares, float *rgba, int count) {
  const FbBand band = *shared;
  FOR_EACH_MEMBERSHIP(band, shares, count, vec_store(rgba + at, vec_load(rgba + at) * member))
}

static void weigh(const FbBand *shared, const float *shares, float *weights, int count) {
  const FbBand band = *shared;
  FOR_EACH_MEMBERSHIP(
      band, shares, count,
      vec_store(weights + at, vec_select(FB_ALPHA_LANES, member, vec_abs(share) * member)))
}

static void add_members(const FbBand *shared, const float *shares, const float *means, float *sum,
                        int count) {
  const FbBand band = *shared;
  FOR_EACH_MEMBERSHIP(band, shares, count,
                      vec_store(sum + at, vec_load(sum + at) + vec_load(means + at) * member))
}

// The colour and the alpha of one weight for each lane.
FB_INLINE void load_weights(const float *weights, FbVec *color, FbVec *alpha) {
  FbVec v[4];
  FB_UNROLL
  for (int k = 0; k < 4; k++)
    v[k] = vec_load(weights + k * FB_LANES);
    // Red and alpha of each pixel, and then each on their own.
#if FB_LANES == 8
  const FbVec left = __builtin_shufflevector(v[0], v[1], 0, 4, 8, 12, 3, 7, 11, 15);
  const FbVec right = __builtin_shufflevector(v[2], v[3], 0, 4, 8, 12, 3, 7, 11, 15);
  *color = __builtin_shufflevector(left, right, 0, 1, 2, 3, 8, 9, 10, 11);
  *alpha = __builtin_shufflevector(left, right, 4, 5, 6, 7, 12, 13, 14, 15);
#else
  *color = (FbVec){v[0][0], v[1][0], v[2][0], v[3][0]};
  *alpha = (FbVec){v[0][3], v[1][3], v[2][3], v[3][3]};
#endif
}

static void mean_share(const float *weights, const float *around, float *shares, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec sum, weight;
    load_weights((around ? around : weights) + 4 * i, &sum, &weight);
    const FbInts has_members = weight > 0;
    FbVec mean = sum / weight;
    if (around) {
      load_weights(weights + 4 * i, &sum, &weight);
      mean = vec_abs(sum + (1 - weight) * mean);
    }
    vec_store(shares + i, vec_select(has_members, mean, vec_splat(-1)));
  }
}

static void add_behind(const float *layer, const float *coverage, float *sum, float *covered,
                       int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec own = vec_alpha(vec_load(coverage + i)), before = vec_load(covered + i);
    const FbVec taken = vec_min(own, 1 - before);
    const FbVec part = vec_load(layer + i) * (taken / own);
    vec_store(sum + i, vec_load(sum + i) + (FbVec)((FbInts)part & (taken > 0)));
    vec_store(covered + i, before + taken);
  }
}

static void fill_out(float *sum, const float *covered, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec part = vec_load(covered + i);
    vec_store(sum + i, (FbVec)((FbInts)(vec_load(sum + i) / part) & (part > 0)));
  }
}

static void lay_in_front(const FbBand *shared, const float *shares, const float *layer,
                         const float *coverage, const float *everything, float *sum, int count) {
  const FbRamp fall = shared->fall;
  for (int i = 0; i < count; i += FB_VEC_PIXELS) {
    const FbVec own = vec_clamp(vec_alpha(vec_load(coverage + 4 * i)), 0, 1);
    const FbVec over = vec_load(layer + 4 * i) + vec_load(sum + 4 * i) * (1 - own);
    // Easing into the stand-in on the way to the layer's outline keeps that outline from showing.
    const FbVec t = vec_min(own + own, vec_splat(1)), eased = t * t * (3 - 2 * t);
    const FbVec hidden = vec_max(eased * eased, 1 - climb(fall, vec_per_pixel(shares + i)));
    vec_store(sum + 4 * i, over * (1 - hidden) + vec_load(everything + 4 * i) * hidden);
  }
}

const FbBandKernels FB_KERNELS(fb_band_kernels) = {
    find_bands, is_opaque,   drop_others, keep_members, weigh,
    mean_share, add_members, add_behind,  fill_out,     lay_in_front,
};
