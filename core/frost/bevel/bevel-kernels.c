// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/bevel-kernels.h"

#include "core/frost/shift/sample.h"

enum { MOST_TAPS = 8, VECTORS_IN_RUN = FB_BORDER_RUN / FB_LANES };

// A vector of border pixels.
typedef struct {
  int x, y;
  FbVec nearness, inward_x, inward_y;
} Pixels;

FB_INLINE Pixels pixels_of(FbBorder border, int index) {
  const FbBorderRun *run = &border.runs[index / VECTORS_IN_RUN];
  const int i = index % VECTORS_IN_RUN * FB_LANES;
  return (Pixels){run->x + i, run->y, vec_load(run->nearness + i), vec_load(run->inward_x + i),
                  vec_load(run->inward_y + i)};
}

// Along the way in.
typedef struct {
  FbVec middle, length;
} Stretch;

FB_INLINE Stretch stretch_of(FbRefraction refraction, Pixels pixels) {
  const FbVec square = pixels.nearness * pixels.nearness;
  const FbVec middle = refraction.distance * square * pixels.nearness;
  const FbVec squeeze = square * refraction.steepness - 1;
  // Reading between pixels already spans one of them. The upper limit bounds the reach.
  return (Stretch){middle,
                   vec_min(vec_max(squeeze - 1, vec_splat(0)), middle * FB_LONGEST_STRETCH)};
}

static FbRect sampled(const FbRefraction *refraction, FbBorder border, FbRect rect) {
  FbVec left = vec_splat(0), top = left, right = left, bottom = left;
  for (int i = 0; i < border.count * VECTORS_IN_RUN; i++) {
    const Pixels pixels = pixels_of(border, i);
    const Stretch green = stretch_of(*refraction, pixels);
    const FbVec furthest = green.middle * (1 + refraction->spectrum) + green.length / 2;
    const FbVec x =
        vec_from_ints((FbInts){FB_LANE_NUMBERS} + (pixels.x - rect.x)) + pixels.inward_x * furthest;
    const FbVec y = (float)(pixels.y - rect.y) + pixels.inward_y * furthest;
    left = vec_max(left, -x), right = vec_max(right, x);
    top = vec_max(top, -y), bottom = vec_max(bottom, y);
  }
  const int dx = (int)vec_highest(left), dy = (int)vec_highest(top);
  const FbRect found = {rect.x - dx, rect.y - dy, dx + (int)vec_highest(right) + 1,
                        dy + (int)vec_highest(bottom) + 1};
  return fb_rect_grow(fb_rect_union(rect, found), 2, 2);
}

// Each pixel's sum of `taps` samples, spread evenly over its stretch.
FB_INLINE void sum_over(const FbTile *source, Pixels pixels, Stretch stretch, FbVec taps,
                        int most_taps, float sums[4 * FB_LANES]) {
  const float *here = fb_tile_at(source, pixels.x, pixels.y);
  const ptrdiff_t stride = source->stride;
  const FbVec step = stretch.length / vec_max(taps - 1, vec_splat(1));
  Samples samples;
  for (int tap = 0; tap < most_taps; tap++) {
    const FbVec distance =
        stretch.middle - stretch.length / 2 + step * vec_min(vec_splat((float)tap), taps - 1);
    samples_place(&samples, 0, pixels.inward_x * distance, pixels.inward_y * distance, stride);
    const FbVec counts = vec_where(taps > (float)tap, vec_splat(1));
    FB_UNROLL
    for (int i = 0; i < FB_LANES; i++) {
      const FbPixel sample = samples_read(&samples, i, here, stride);
      pixel_store(sums + 4 * i, tap == 0 ? sample : pixel_load(sums + 4 * i) + sample * counts[i]);
    }
  }
}

FB_INLINE void refract_pixels(FbRefraction refraction, Pixels pixels, const FbTile *source,
                              float *rgba) {
  const Stretch green = stretch_of(refraction, pixels);
  const FbVec taps = vec_min(vec_from_ints(1 - vec_floor(-green.length)), vec_splat(MOST_TAPS));
  const int most_taps = vec_any(taps > 1) ? (int)vec_highest(taps) : 1;
  const bool dispersed = refraction.spectrum > 0;
  float sums[3][4 * FB_LANES];
  for (int c = !dispersed; c <= 1 + dispersed; c++) {
    const Stretch own = {green.middle * (1 + refraction.spectrum * (float)(c - 1)), green.length};
    sum_over(source, pixels, own, taps, most_taps, sums[c]);
  }
  EACH_VECTOR (k) {
    const FbVec own = vec_load(rgba + k * FB_LANES), sum = vec_load(sums[1] + k * FB_LANES);
    FbVec color = color_of_sum(sum, own);
    for (int c = 0; c < 3 && dispersed; c += 2) {
      const FbInts taken = ((FbInts){FB_LANE_NUMBERS} % 4 == c) & (vec_alpha(sum) > FB_WEIGHTLESS);
      color = vec_select(taken, color_of_sum(vec_load(sums[c] + k * FB_LANES), color), color);
    }
    const FbVec bent =
        vec_with_alpha(color, refraction.keep_alpha ? own : sum / block_spread(taps, k));
    vec_store(rgba + k * FB_LANES, vec_select(block_spread(pixels.nearness, k) > 0, bent, own));
  }
}

static void refract(const FbRefraction *refraction, FbBorder border, const FbTile *source,
                    const FbTile *tile) {
  for (int i = 0; i < border.count * VECTORS_IN_RUN; i++) {
    const Pixels pixels = pixels_of(border, i);
    refract_pixels(*refraction, pixels, source, fb_tile_at(tile, pixels.x, pixels.y));
  }
}

FB_INLINE FbVec shine(FbRim rim, Pixels pixels) {
  const float all_round = 0.2F, entering = 0.8F, leaving = 0.45F;
  const FbVec facing = pixels.inward_x * rim.ray_x + pixels.inward_y * rim.ray_y,
              near = pixels.nearness;
  const FbVec lit =
      all_round + vec_select(facing > 0, vec_splat(entering), vec_splat(leaving)) * facing * facing;
  return rim.strength * near * near * (3 - 2 * near) * vec_min(lit, vec_splat(1));
}

// Toward white by the square root of the light, so that it fades evenly to the eye.
static void light_rim(const FbRim *rim, FbBorder border, const FbTile *tile) {
  for (int i = 0; i < border.count * VECTORS_IN_RUN; i++) {
    const Pixels pixels = pixels_of(border, i);
    const FbVec share = shine(*rim, pixels);
    float *rgba = fb_tile_at(tile, pixels.x, pixels.y);
    EACH_VECTOR (k) {
      const FbVec v = vec_load(rgba + k * FB_LANES), root = vec_sqrt(vec_clamp(v, 0, 1));
      const FbVec lift = (1 - root) * block_spread(share, k);
      vec_store(rgba + k * FB_LANES, vec_with_alpha(v + lift * (2 * root + lift), v));
    }
  }
}

const FbBevelKernels FB_KERNELS(fb_bevel_kernels) = {sampled, refract, light_rim};
