// SPDX-License-Identifier: GPL-3.0-or-later
// A pixel of fewer than four channels is loaded and stored as four floats all the same: what runs
// over is replaced by the next pixel, or lands in the row's slack.
#include "core/stages/stages.h"

#include "core/base/simd.h"

enum { WIDE = 4 }; // vectors in flight, to hide the latency of a chain of sums

static void add_rows(const float *rows, ptrdiff_t stride, const float *weights, int n_rows,
                     bool fresh, float *sum, int floats) {
  for (int i = 0; i < floats; i += WIDE * FB_LANES) {
    FbVec total[WIDE];
    FB_UNROLL
    for (int k = 0; k < WIDE; k++)
      total[k] = fresh ? vec_splat(0) : vec_load(sum + i + k * FB_LANES);
    for (int row = 0; row < n_rows; row++) {
      FB_UNROLL
      for (int k = 0; k < WIDE; k++)
        total[k] += weights[row] * vec_load(rows + row * stride + i + k * FB_LANES);
    }
    FB_UNROLL
    for (int k = 0; k < WIDE; k++)
      vec_store(sum + i + k * FB_LANES, total[k]);
  }
}

FB_INLINE void downsample_by(int taps, int channels, const float *row,
                             const FbFootprint *footprints, float *result, int count) {
  for (int i = 0; i < count; i++) {
    const float *pixels = row + channels * footprints[i].first, *weights = footprints[i].weights;
    FbPixel even = weights[0] * pixel_load(pixels), odd = {0};
    int k = 1;
    for (; k + 1 < taps; k += 2) {
      odd += weights[k] * pixel_load(pixels + channels * k);
      even += weights[k + 1] * pixel_load(pixels + channels * (k + 1));
    }
    if (k < taps)
      odd += weights[k] * pixel_load(pixels + channels * k);
    pixel_store(result + channels * i, even + odd);
  }
}

// Small factors give many pixels, and their loops are worth unrolling.
static void downsample_row(const float *row, int channels, const FbFootprint *footprints, int taps,
                           float *result, int count) {
  if (channels != 4) {
    downsample_by(taps, channels, row, footprints, result, count);
    return;
  }
  switch (taps) {
  case 4: downsample_by(4, 4, row, footprints, result, count); break;
  case 5: downsample_by(5, 4, row, footprints, result, count); break;
  case 6: downsample_by(6, 4, row, footprints, result, count); break;
  default: downsample_by(taps, 4, row, footprints, result, count);
  }
}

FB_INLINE void decimate_by(int taps, const float *row, const float *restrict weights, int factor,
                           float *restrict result, int count) {
  for (int i = 0; i < count; i += FB_VEC_PIXELS, row += 4 * factor * FB_VEC_PIXELS) {
    const float *next = i + 1 < count ? row + 4 * factor : row;
    FbVec sum = {0};
    for (int k = 0; k < taps; k++)
      sum += weights[k] * vec_of_pixels(row + 4 * k, next + 4 * k);
    vec_store(result + 4 * i, sum);
  }
}

static void decimate_row(const float *row, const FbFootprint *footprint, int factor, float *result,
                         int count) {
  row += 4 * footprint->first;
  switch (footprint->count) { // those of a tent, at factors of 2 and 3
  case 4: decimate_by(4, row, footprint->weights, factor, result, count); break;
  case 7: decimate_by(7, row, footprint->weights, factor, result, count); break;
  default: decimate_by(footprint->count, row, footprint->weights, factor, result, count);
  }
}

FB_INLINE void upsample_by(int channels, const float *row, const int *left, const float *fractions,
                           float *result, int count) {
  for (int i = 0; i < count; i++) {
    const float *pair = row + channels * left[i];
    const FbPixel from = pixel_load(pair), to = pixel_load(pair + channels);
    pixel_store(result + channels * i, from + (to - from) * fractions[i]);
  }
}

static void upsample_row(const float *row, int channels, const int *left, const float *fractions,
                         float *result, int count) {
  if (channels == 4)
    upsample_by(4, row, left, fractions, result, count);
  else
    upsample_by(channels, row, left, fractions, result, count);
}

static void lerp_rows(const float *from, const float *to, float fraction, float *result,
                      int floats) {
  for (int i = 0; i < floats; i += FB_LANES)
    vec_store(result + i, vec_lerp(vec_load(from + i), vec_load(to + i), vec_splat(fraction)));
}

typedef struct {
  FbVec lost, most;
} Correction;

FB_INLINE FbVec vec_within(FbVec v, FbVec most) {
  return vec_min(vec_max(v, -most), most);
}

// What a mean lacks along one axis. It is no more than the change on the flatter side, so the rim
// of a bright disc gets no rings, but a peak gets its height back.
FB_INLINE Correction sharpen_along(const float *at, ptrdiff_t step, float strength) {
  const FbVec v = vec_load(at), before = v - vec_load(at - step), after = v - vec_load(at + step);
  const FbVec most = vec_min(vec_max(vec_abs(before), vec_abs(v - vec_load(at - 2 * step))),
                             vec_max(vec_abs(after), vec_abs(v - vec_load(at + 2 * step))));
  return (Correction){vec_within((before + after) * strength, most), most};
}

static void sharpen(const FbTile *soft, bool across, bool down, float strength,
                    const FbTile *tile) {
  const FbRect rect = tile->rect;
  const ptrdiff_t stride = soft->stride;
  const int channels = soft->channels;
  for (int row = rect.y; row < fb_rect_bottom(rect); row++) {
    const float *from = fb_tile_at(soft, rect.x, row);
    float *to = fb_tile_row(tile, row);
    for (int i = 0; i < channels * rect.width; i += FB_LANES) {
      const Correction x = across ? sharpen_along(from + i, channels, strength) : (Correction){0};
      const Correction y = down ? sharpen_along(from + i, stride, strength) : (Correction){0};
      // Nothing changes its sign, and nothing becomes more than opaque.
      const FbVec v = vec_load(from + i);
      const FbVec sharp =
          v + vec_within(x.lost + y.lost, vec_min(vec_max(x.most, y.most), vec_abs(v) * 0.75F));
      vec_store(to + i, channels == 4 ? sharp / vec_max(vec_alpha(sharp), vec_splat(1)) : sharp);
    }
  }
}

const FbResampleKernels FB_KERNELS(fb_resample_kernels) = {
    add_rows, downsample_row, decimate_row, upsample_row, lerp_rows, sharpen};
