// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/layers.h"

#include "core/base/simd.h"

FB_INLINE FbVec climb(FbRamp ramp, FbVec coc) {
  return vec_clamp((coc - ramp.from) * ramp.gain, 0, 1);
}

FB_INLINE FbVec membership(FbBand band, FbVec coc) {
  return climb(band.rise, coc) - climb(band.fall, coc);
}

FB_INLINE FbInts lanes_before(int end) {
  return (FbInts){FB_LANE_NUMBERS} < end;
}

static bool has_members(FbBand band, const float *cocs, ptrdiff_t stride, FbSize size) {
  FbInts found = {0};
  for (int y = 0; y < size.height && !vec_any(found); y++, cocs += stride)
    for (int x = 0; x < size.width; x += FB_LANES)
      found |= (membership(band, vec_load(cocs + x)) > 0) & lanes_before(size.width - x);
  return vec_any(found);
}

static uint32_t find_bands(const FbBands *bands, const float *cocs, ptrdiff_t stride, FbSize size) {
  const FbVec first = vec_splat(cocs[0]);
  FbVec low = first, high = first;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x += FB_LANES) {
      const FbVec coc =
          vec_select(lanes_before(size.width - x), vec_load(cocs + y * stride + x), first);
      low = vec_min(low, coc);
      high = vec_max(high, coc);
    }
  uint32_t found = 0;
  for (int i = 0; i < bands->count; i++) {
    const FbBand band = bands->at[i];
    if (vec_any(climb(band.rise, high) > 0) && vec_any(climb(band.fall, low) < 1) &&
        has_members(band, cocs, stride, size))
      found |= 1U << i;
  }
  return found;
}

static bool measure_cells(const float *rgba, ptrdiff_t stride, uint8_t *contrast, int count) {
  FbInts clear = {0};
  for (int i = 0; i < count; i += FB_VEC_PIXELS) {
    const float *first = rgba + 4 * FB_CELL * i;
    const float *second = rgba + 4 * FB_CELL * MIN(i + 1, count - 1);
    FbVec low = vec_of_pixels(first, second), high = low;
    for (int y = 0; y <= FB_CELL; y++, first += stride, second += stride) {
      FbVec row_low = vec_of_pixels(first, second), row_high = row_low;
      FB_UNROLL
      for (int x = 1; x <= FB_CELL; x++) {
        const FbVec pixel = vec_of_pixels(first + 4 * x, second + 4 * x);
        row_low = vec_min(row_low, pixel);
        row_high = vec_max(row_high, pixel);
      }
      low = vec_min(low, row_low);
      high = vec_max(high, row_high);
    }
    clear |= (low != 1) | (high != 1);
    FbVec range = high - low;
    range = vec_max(range, FB_SHUFFLE_TWO(range, range, 1, 0, 3, 2));
    range = vec_max(range, FB_SHUFFLE_TWO(range, range, 2, 3, 0, 1));
    const FbInts steps = -vec_floor(-vec_clamp(range * FB_CONTRAST_STEPS, 0, UINT8_MAX));
    for (int k = 0; k < FB_VEC_PIXELS; k++)
      contrast[MIN(i + k, count - 1)] = (uint8_t)steps[4 * k];
  }
  return !vec_any(clear & FB_ALPHA_LANES);
}

// The two channels of as many pixels' weights as there are lanes.
typedef struct {
  FbVec member, coc;
} VecWeights;

FB_INLINE VecWeights weights_load(const float *from) {
  const FbVec low = vec_of_pixels(from, from + 8), high = vec_of_pixels(from + 4, from + 12);
  return (VecWeights){FB_SHUFFLE_TWO(low, high, 0, 2, 0, 2), FB_SHUFFLE_TWO(low, high, 1, 3, 1, 3)};
}

FB_INLINE void weights_store(float *to, FbVec member, FbVec coc) {
  float low[FB_LANES], high[FB_LANES];
  vec_store(low,
            __builtin_shufflevector(member, coc, FB_SHUFFLE_PIXELS(0, FB_LANES, 1, FB_LANES + 1)));
  vec_store(high, __builtin_shufflevector(member, coc,
                                          FB_SHUFFLE_PIXELS(2, FB_LANES + 2, 3, FB_LANES + 3)));
  FB_UNROLL
  for (int k = 0; k < FB_LANES; k += 4) {
    pixel_store(to + 2 * k, pixel_load(low + k));
    pixel_store(to + 2 * k + 4, pixel_load(high + k));
  }
}

static void drop_others(const void *given, FbRect row, float *cocs) {
  const FbBand band = *(const FbBand *)given;
  for (int i = 0; i < row.width; i += FB_LANES) {
    const FbVec coc = vec_load(cocs + i);
    vec_store(cocs + i, vec_select(membership(band, coc) > 0, coc, vec_splat(-1)));
  }
}

static void keep_members(const FbBand *given, const float *cocs, float *rgba, int count) {
  const FbBand band = *given;
  for (int i = 0; i < count; i += FB_LANES, rgba += 4 * FB_LANES) {
    const FbVec member = membership(band, vec_load(cocs + i));
    EACH_VECTOR (k)
      vec_store(rgba + k * FB_LANES, vec_load(rgba + k * FB_LANES) * block_spread(member, k));
  }
}

static void weigh_members(const FbBand *given, const float *cocs, float *weights, int count) {
  const FbBand band = *given;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec coc = vec_load(cocs + i), member = membership(band, coc);
    weights_store(weights + 2 * i, member, vec_abs(coc) * member);
  }
}

static void keep_parts(const FbBand *given, const float *cocs, const float *nears,
                       const float *shares, float *rgba, int count) {
  const FbBand band = *given;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec far = membership(band, vec_load(cocs + i));
    const FbVec near = membership(band, vec_load(nears + i));
    EACH_VECTOR (k) {
      const int at = 4 * i + k * FB_LANES;
      vec_store(rgba + at,
                vec_load(rgba + at) *
                    vec_lerp(block_spread(far, k), block_spread(near, k), vec_load(shares + at)));
    }
  }
}

static void weigh_parts(const FbBand *given, const float *cocs, const float *nears,
                        const float *shares, float *weights, int count) {
  const FbBand band = *given;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec far_coc = vec_load(cocs + i), near_coc = vec_load(nears + i);
    const FbVec far = membership(band, far_coc), near = membership(band, near_coc);
    const FbVec alpha = block_channels(shares + 4 * i).a;
    weights_store(weights + 2 * i, vec_lerp(far, near, alpha),
                  vec_lerp(vec_abs(far_coc) * far, vec_abs(near_coc) * near, alpha));
  }
}

// `sum` becomes `added` · `part` + `sum` · `kept`, for as many pixels as there are lanes.
FB_INLINE void blend_block(const float *added, FbVec part, float *sum, FbVec kept) {
  EACH_VECTOR (k)
    vec_store(sum + k * FB_LANES, vec_load(added + k * FB_LANES) * block_spread(part, k) +
                                      vec_load(sum + k * FB_LANES) * block_spread(kept, k));
}

static void add_members(const FbBand *given, const float *cocs, const float *means, float *sum,
                        int count) {
  const FbBand band = *given;
  for (int i = 0; i < count; i += FB_LANES)
    blend_block(means + 4 * i, membership(band, vec_load(cocs + i)), sum + 4 * i, vec_splat(1));
}

static void mean_coc(const float *weights, const float *around, float *cocs, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const VecWeights own = weights_load(weights + 2 * i), near = weights_load(around + 2 * i);
    const FbVec mean = vec_abs(own.coc + (1 - own.member) * (near.coc / near.member));
    vec_store(cocs + i, vec_select(near.member > 0, mean, vec_splat(-1)));
  }
}

static FbRect find_extent(const float *values, ptrdiff_t stride, FbRect rect, float low,
                          float high) {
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

static void mark_nearer(const FbBand *band, const float *cocs, float *covered, int count) {
  const float from = band->rise.from;
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(covered + i, vec_where(vec_load(cocs + i) <= from, vec_splat(1)));
}

FB_INLINE FbVec room_taken(FbVec own, FbVec before) {
  return vec_where(before < FB_ALL_COVERED, vec_min(own, 1 - before));
}

static void add_behind(const float *layer, const float *coverage, float *sum, float *covered,
                       int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec own = block_channels(coverage + 4 * i).a, before = vec_load(covered + i);
    const FbVec taken = room_taken(own, before);
    blend_block(layer + 4 * i, vec_where(taken > 0, taken / own), sum + 4 * i, vec_splat(1));
    vec_store(covered + i, before + taken);
  }
}

static void add_spilt(const FbBand *band, const float *cocs, const float *layer,
                      const float *coverage, const float *covered, float *spilt, float *spilt_over,
                      int count) {
  const FbRamp fall = band->fall;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec own = block_channels(coverage + 4 * i).a;
    const FbVec taken = room_taken(own, vec_load(covered + i)) * climb(fall, vec_load(cocs + i));
    blend_block(layer + 4 * i, vec_where(taken > 0, taken / own), spilt + 4 * i, vec_splat(1));
    vec_store(spilt_over + i, vec_load(spilt_over + i) + taken);
  }
}

// A mere trace of the rest has no reliable color, so it may grow only so much.
static void fill_behind(const float *spilt, const float *spilt_over, float *sum, float *covered,
                        int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec before = vec_load(covered + i), over = vec_load(spilt_over + i);
    const FbVec rest = vec_max(before - over, vec_splat(1e-6F));
    const FbVec growth = vec_where(over > 0, vec_clamp((1 - before) / rest, 0, 16));
    blend_block(spilt + 4 * i, -growth, sum + 4 * i, 1 + growth);
    vec_store(covered + i, before + growth * (before - over));
  }
}

static void fill_out(float *sum, const float *covered, int count) {
  for (int i = 0; i < count; i += FB_LANES, sum += 4 * FB_LANES) {
    const FbVec part = vec_max(vec_load(covered + i), vec_splat(1e-30F));
    EACH_VECTOR (k)
      vec_store(sum + k * FB_LANES, vec_load(sum + k * FB_LANES) / block_spread(part, k));
  }
}

static void mark_hidden(const FbBand *given, const float *cocs, float *hidden, int count) {
  const FbBand band = *given;
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec coc = vec_load(cocs + i);
    vec_store(hidden + i, vec_where(coc > band.rise.from, 1 - climb(band.fall, coc)));
  }
}

// Reaches 1 at the coverage that a straight outline has.
FB_INLINE FbVec ease_to_outline(FbVec coverage) {
  const FbVec t = vec_min(coverage + coverage, vec_splat(1)), eased = t * t * (3 - 2 * t);
  return eased * eased;
}

// Easing into the stand-in on the way to a layer's outline keeps that outline from showing. Given
// the coverage `close` by, it also does so for a surface that is narrower than its blur, and so
// never covers half, and for one that is shared out between two layers.
static void spill(const float *layer, const float *coverage, const float *close, float *sum,
                  float *hidden, float *spilt_over, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec own = vec_clamp(block_channels(coverage + 4 * i).a, 0, 1);
    blend_block(layer + 4 * i, vec_splat(1), sum + 4 * i, 1 - own);
    const FbVec before = vec_load(hidden + i), earlier = vec_load(spilt_over + i);
    const FbVec near = close ? vec_max(own, 1.35F * weights_load(close + 2 * i).member) : own;
    const FbVec share = close ? vec_clamp(3 * near / (earlier + near), 0, 1) : vec_splat(0);
    const FbVec together = ease_to_outline(earlier + near) * share;
    vec_store(hidden + i, vec_max(vec_max(ease_to_outline(near), together), before));
    vec_store(spilt_over + i, (earlier + near) * (1 - before));
  }
}

static void stand_in(const float *everything, const float *hidden, float *sum, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    blend_block(everything + 4 * i, vec_load(hidden + i), sum + 4 * i, 1 - vec_load(hidden + i));
}

static void foremost(const float *before, const float *own, const float *after, float *result,
                     int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec coc = vec_load(own + i);
    const FbVec lowest = vec_min(vec_min(vec_load(before + i), vec_load(after + i)), coc);
    vec_store(result + i, vec_select(lowest < 0, lowest, coc));
  }
}

const FbLayerKernels FB_KERNELS(fb_layer_kernels) = {
    find_bands, measure_cells, drop_others, keep_members, weigh_members, keep_parts, weigh_parts,
    mean_coc,   add_members,   find_extent, mark_nearer,  add_behind,    add_spilt,  fill_behind,
    fill_out,   mark_hidden,   spill,       stand_in,     foremost,
};
