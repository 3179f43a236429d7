// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/band-kernels.h"

#include "core/base/block.h"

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

static void keep_members(const FbBand *shared, const float *shares, float *rgba, int count) {
  const FbBand band = *shared;
  for (int i = 0; i < count; i += FB_LANES, rgba += 4 * FB_LANES) {
    const FbVec member = membership(band, vec_load(shares + i));
    EACH_VECTOR (k)
      vec_store(rgba + k * FB_LANES, vec_load(rgba + k * FB_LANES) * block_spread(member, k));
  }
}

static void weigh(const FbBand *shared, const float *shares, float *weights, int count) {
  const FbBand band = *shared;
  for (int i = 0; i < count; i += FB_LANES, weights += 4 * FB_LANES) {
    const FbVec share = vec_load(shares + i), member = membership(band, share);
    const FbVec part = vec_abs(share) * member;
    EACH_VECTOR (k)
      vec_store(weights + k * FB_LANES,
                vec_select(FB_ALPHA_LANES, block_spread(member, k), block_spread(part, k)));
  }
}

// `sum` becomes `added` · `part` + `sum` · `kept`, for as many pixels as there are lanes.
FB_INLINE void blend(const float *added, FbVec part, float *sum, FbVec kept) {
  EACH_VECTOR (k)
    vec_store(sum + k * FB_LANES, vec_load(added + k * FB_LANES) * block_spread(part, k) +
                                      vec_load(sum + k * FB_LANES) * block_spread(kept, k));
}

static void add_members(const FbBand *shared, const float *shares, const float *means, float *sum,
                        int count) {
  const FbBand band = *shared;
  for (int i = 0; i < count; i += FB_LANES)
    blend(means + 4 * i, membership(band, vec_load(shares + i)), sum + 4 * i, vec_splat(1));
}

static void mean_share(const float *weights, const float *around, float *shares, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const VecChannels own = block_channels(weights + 4 * i), near = block_channels(around + 4 * i);
    const FbVec mean = vec_abs(own.r + (1 - own.a) * (near.r / near.a));
    vec_store(shares + i, vec_select(near.a > 0, mean, vec_splat(-1)));
  }
}

static FbRect bounds(const float *values, ptrdiff_t stride, FbRect rect, float low, float high) {
  FbRect found = {0};
  for (int y = rect.y; y < fb_rect_bottom(rect); y++, values += stride) {
    int first = rect.width, end = 0;
    for (int i = 0; i < rect.width; i += FB_LANES) {
      const FbVec value = vec_load(values + i);
      if (vec_any((value > low) & (value < high) & lanes_before(rect.width - i))) {
        first = MIN(first, i);
        end = MIN(i + FB_LANES, rect.width);
      }
    }
    found = fb_rect_union(found, (FbRect){rect.x + first, y, end - first, 1});
  }
  return found;
}

static void mark_nearer(const FbBand *band, const float *shares, float *covered, int count) {
  const float from = band->rise.from;
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(covered + i, vec_where(vec_load(shares + i) <= from, vec_splat(1)));
}

static void add_behind(const float *layer, const float *coverage, float *sum, float *covered,
                       int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec own = block_channels(coverage + 4 * i).a, before = vec_load(covered + i);
    const FbVec taken = vec_where(before < FB_ALL_COVERED, vec_min(own, 1 - before));
    blend(layer + 4 * i, vec_where(taken > 0, taken / own), sum + 4 * i, vec_splat(1));
    vec_store(covered + i, before + taken);
  }
}

static void fill_out(float *sum, const float *covered, int count) {
  for (int i = 0; i < count; i += FB_LANES, sum += 4 * FB_LANES) {
    const FbVec part = vec_max(vec_load(covered + i), vec_splat(1e-30F));
    EACH_VECTOR (k)
      vec_store(sum + k * FB_LANES, vec_load(sum + k * FB_LANES) / block_spread(part, k));
  }
}

static void mark_hidden(const FbBand *shared, const float *shares, float *hidden, int count) {
  const FbBand band = *shared;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec share = vec_load(shares + i);
    vec_store(hidden + i, vec_where(share > band.rise.from, 1 - climb(band.fall, share)));
  }
}

static void spill(const float *layer, const float *coverage, float *sum, float *hidden, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec own = vec_clamp(block_channels(coverage + 4 * i).a, 0, 1);
    blend(layer + 4 * i, vec_splat(1), sum + 4 * i, 1 - own);
    // Easing into the stand-in on the way to the layer's outline keeps that outline from showing.
    const FbVec t = vec_min(own + own, vec_splat(1)), eased = t * t * (3 - 2 * t);
    vec_store(hidden + i, vec_max(eased * eased, vec_load(hidden + i)));
  }
}

static void stand_in(const float *everything, const float *hidden, float *sum, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    blend(everything + 4 * i, vec_load(hidden + i), sum + 4 * i, 1 - vec_load(hidden + i));
}

const FbBandKernels FB_KERNELS(fb_band_kernels) = {
    find_bands, is_opaque,   drop_others, keep_members, weigh,       mean_share, add_members,
    bounds,     mark_nearer, add_behind,  fill_out,     mark_hidden, spill,      stand_in,
};
