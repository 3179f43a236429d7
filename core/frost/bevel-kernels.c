// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/private.h"

#include "core/base/simd.h"

// ---- The distance field

static void approach(const float from[2], const float to[2], FbRect rect, float *squares,
                     int stride) {
  const float run = to[0] - from[0], rise = to[1] - from[1], top = (float)rect.y - from[1];
  const float per_length = 1 / (run * run + rise * rise + 1e-12F);
  for (int i = 0; i < rect.width; i += FB_LANES) {
    const FbVec x = vec_from_ints((FbInts){FB_LANE_NUMBERS} + (rect.x + i)) - from[0];
    for (int j = 0; j < rect.height; j++) {
      const float y = top + (float)j;
      const FbVec along = vec_clamp((x * run + y * rise) * per_length, 0, 1);
      const FbVec dx = x - along * run, dy = y - along * rise;
      float *at = squares + j * stride + i;
      vec_store(at, vec_min(dx * dx + dy * dy, vec_load(at)));
    }
  }
}

static void signed_roots(const uint8_t *positive, float *squares, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(squares + i, vec_sqrt(vec_load(squares + i)));
  for (int i = 0; i < count; i++)
    squares[i] *= (float)(2 * positive[i] - 1);
}

static void soften(float *values, int step, int count) {
  for (float *at = values; at < values + count; at += FB_LANES)
    vec_store(at, (vec_load(at) + vec_load(at + 2 * step)) * 0.25F + vec_load(at + step) * 0.5F);
}

static void diffuse(const float *values, const float *steps, float done, int stride, float *result,
                    int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec rows[3];
    FB_UNROLL
    for (int j = 0; j < 3; j++) {
      const float *at = values + i + (j - 1) * stride;
      rows[j] = vec_load(at - 1) + vec_load(at + 1) + 2 * vec_load(at);
    }
    vec_store(result + i, vec_lerp(vec_load(values + i), (rows[0] + rows[2] + 2 * rows[1]) / 16,
                                   vec_clamp(vec_load(steps + i) - done, 0, 1)));
  }
}

static void dilate(float *values, int step, int count) {
  for (float *at = values; at < values + count; at += FB_LANES)
    vec_store(at, vec_max(vec_load(at), vec_load(at + step)));
}

// In cells, at the height of the row.
FB_INLINE FbVec distances_at(const FbDistanceRow *row, int offset) {
  typedef int16_t Shorts __attribute__((vector_size(FB_LANES * 2)));
  Shorts above, below;
  memcpy(&above, row->points + offset, sizeof above);
  memcpy(&below, row->points + offset + FB_DISTANCE_SIDE, sizeof below);
  const FbVec upper = vec_from_ints(__builtin_convertvector(above, FbInts));
  const FbVec lower = vec_from_ints(__builtin_convertvector(below, FbInts));
  return vec_lerp(upper, lower, vec_splat(row->down)) * (1.0F / FB_DISTANCE_UNIT);
}

// At each point of a block's row.
typedef struct {
  float distance[FB_DISTANCE_SIDE + 8], slope_x[FB_DISTANCE_SIDE + 8],
      slope_y[FB_DISTANCE_SIDE + 8];
} LatticeRow;

// False if none of them is near the border.
FB_INLINE bool read_points(const FbDistanceRow *row, int first, int last, LatticeRow *points) {
  FbInts near = {0};
  for (int i = first; i <= last; i += FB_LANES) {
    const FbVec distance = distances_at(row, i);
    vec_store(points->distance + i, distance);
    near |= vec_abs(distance) < row->width + 2;
  }
  for (int i = first; i <= last && vec_any(near); i += FB_LANES) {
    vec_store(points->slope_x + i, (distances_at(row, i + 1) - distances_at(row, i - 1)) * 0.5F);
    vec_store(points->slope_y + i,
              (distances_at(row, i + FB_DISTANCE_SIDE) - distances_at(row, i - FB_DISTANCE_SIDE)) *
                  0.5F);
  }
  return vec_any(near);
}

static void find_border(const FbDistanceRow *row, FbRect pixels, FbBorder *border) {
  LatticeRow points;
  if (!read_points(row, row->left[0], row->left[pixels.width - 1] + 1, &points))
    return;
  for (int x = 0; x < pixels.width; x += FB_BORDER_RUN) {
    FbBorderRun *run = &border->runs[border->count];
    FbInts within = {0};
    for (int i = 0; i < FB_BORDER_RUN; i += FB_LANES) {
      const int32_t *left = row->left + x + i;
      const FbVec across = vec_load(row->across + x + i);
      const FbVec distance = vec_interpolate(points.distance, left, across);
      const FbVec dx = vec_interpolate(points.slope_x, left, across),
                  dy = vec_interpolate(points.slope_y, left, across);
      // Outside, a feathered pane still shows: there the border fades again, a cell further on.
      const FbVec depth = vec_max(vec_max(distance, -distance - 1), vec_splat(0));
      const FbInts near = (depth < row->width) & ((FbInts){FB_LANE_NUMBERS} < pixels.width - x - i);
      // A bevel's distances are stretched where it narrows, so their slope tells by how much.
      const FbVec squared = vec_max(dx * dx + dy * dy, vec_splat(1));
      const FbVec per_length = 1 / (row->kind == FB_BORDER_BEVEL ? squared : vec_sqrt(squared));
      vec_store(run->nearness + i, vec_where(near, 1 - depth / row->width));
      vec_store(run->inward_x + i, dx * per_length);
      vec_store(run->inward_y + i, dy * per_length);
      within |= near;
    }
    run->x = pixels.x + x;
    run->y = pixels.y;
    border->count += vec_any(within);
  }
}

// ---- Light

enum { MOST_TAPS = 8, VECTORS_IN_RUN = FB_BORDER_RUN / FB_LANES };

// A vector of border pixels.
typedef struct {
  int x, y;
  FbVec nearness, inward_x, inward_y;
} BorderPixels;

FB_INLINE BorderPixels border_pixels(FbBorder border, int index) {
  const FbBorderRun *run = &border.runs[index / VECTORS_IN_RUN];
  const int i = index % VECTORS_IN_RUN * FB_LANES;
  return (BorderPixels){run->x + i, run->y, vec_load(run->nearness + i),
                        vec_load(run->inward_x + i), vec_load(run->inward_y + i)};
}

// Along the way in.
typedef struct {
  FbVec middle, length;
} Stretch;

FB_INLINE Stretch stretch_of(FbRefraction refraction, BorderPixels pixels) {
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
    const BorderPixels pixels = border_pixels(border, i);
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

typedef struct {
  bool is_far;
  const FbTile *near;
  const FbPixelTable *far;
} Source;

FB_INLINE void sample_source(Source source, BorderPixels pixels, FbVec distance,
                             float rgba[4 * FB_LANES]) {
  const FbVec dx = pixels.inward_x * distance, dy = pixels.inward_y * distance;
  if (source.is_far) {
    fb_scatter_kernels()->sample(source.far, (FbRect){pixels.x, pixels.y, FB_LANES, 1},
                                 (const float *)&dx, (const float *)&dy, rgba);
    return;
  }
  const float *here = fb_tile_at(source.near, pixels.x, pixels.y);
  VecSamples samples;
  samples_place(&samples, 0, dx, dy, source.near->stride);
  FB_UNROLL
  for (int i = 0; i < FB_LANES; i++)
    pixel_store(rgba + 4 * i, samples_read(&samples, i, here, source.near->stride));
}

// Each pixel's sum of `taps` samples, spread evenly over its stretch.
FB_INLINE void sum_over(Source source, BorderPixels pixels, Stretch stretch, FbVec taps,
                        int most_taps, float sums[4 * FB_LANES]) {
  const FbVec step = stretch.length / vec_max(taps - 1, vec_splat(1));
  const FbVec first = stretch.middle - stretch.length / 2;
  sample_source(source, pixels, first, sums);
  for (int tap = 1; tap < most_taps; tap++) {
    float samples[4 * FB_LANES];
    sample_source(source, pixels, first + step * vec_min(vec_splat((float)tap), taps - 1), samples);
    const FbVec counts = vec_where(taps > (float)tap, vec_splat(1));
    EACH_VECTOR (k) {
      vec_store(sums + k * FB_LANES,
                vec_load(sums + k * FB_LANES) +
                    vec_load(samples + k * FB_LANES) * block_spread(counts, k));
    }
  }
}

FB_INLINE void refract_pixels(FbRefraction refraction, BorderPixels pixels, Source source,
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

FB_INLINE void refract_border(FbRefraction refraction, FbBorder border, Source source,
                              const FbTile *tile) {
  for (int i = 0; i < border.count * VECTORS_IN_RUN; i++) {
    const BorderPixels pixels = border_pixels(border, i);
    refract_pixels(refraction, pixels, source, fb_tile_at(tile, pixels.x, pixels.y));
  }
}

static void refract(const FbRefraction *refraction, FbBorder border, const FbTile *source,
                    const FbTile *tile) {
  refract_border(*refraction, border, (Source){.near = source}, tile);
}

static void refract_far(const FbRefraction *refraction, FbBorder border, const FbPixelTable *source,
                        const FbTile *tile) {
  refract_border(*refraction, border, (Source){true, .far = source}, tile);
}

// Toward black, then white, by the square root of the light, so that it fades evenly to the eye.
static void light_rim(const FbRim *rim, FbBorder border, const FbTile *tile) {
  const float all_round = 0.2F, entering = 0.8F, leaving = 0.45F;
  for (int i = 0; i < border.count * VECTORS_IN_RUN; i++) {
    const BorderPixels pixels = border_pixels(border, i);
    const FbVec facing = pixels.inward_x * rim->ray_x + pixels.inward_y * rim->ray_y;
    const FbVec lit = all_round + vec_select(facing > 0, vec_splat(entering), vec_splat(leaving)) *
                                      facing * facing;
    const FbVec fade = pixels.nearness * pixels.nearness * (3 - 2 * pixels.nearness);
    const FbVec fraction = rim->strength * fade * vec_min(lit, vec_splat(1));
    // The side that faces the light gets half the shade of the far side.
    const FbVec left = 1 - rim->shade * fade * (0.75F - 0.25F * facing);
    float *rgba = fb_tile_at(tile, pixels.x, pixels.y);
    EACH_VECTOR (k) {
      const FbVec own = vec_load(rgba + k * FB_LANES), v = own * block_spread(left * left, k);
      const FbVec root = vec_sqrt(vec_clamp(v, 0, 1));
      const FbVec lift = (1 - root) * block_spread(fraction, k);
      vec_store(rgba + k * FB_LANES, vec_with_alpha(v + lift * (2 * root + lift), own));
    }
  }
}

// Layers are composited in linear light, so what passes the shadow is squared to fade evenly.
static void add_shadow(float opacity, const float *shape, const float *cast, float *rgba,
                       int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec passes = 1 - opacity * vec_clamp(vec_load(cast + i), 0, 1);
    const FbVec gray = (1 - passes * passes) * (1 - vec_clamp(vec_load(shape + i), 0, 1));
    const FbVec shadow = __builtin_shufflevector(gray, gray, FB_SHUFFLE_PIXELS(0, 0, 0, 0));
    const FbVec v = vec_load(rgba + i), alpha = vec_alpha(v) + shadow;
    vec_store(rgba + i,
              vec_select(shadow > 0, vec_with_alpha(v * (vec_alpha(v) / alpha), alpha), v));
  }
}

const FbBevelKernels FB_KERNELS(fb_bevel_kernels) = {approach,    signed_roots, soften,    diffuse,
                                                     dilate,      find_border,  sampled,   refract,
                                                     refract_far, light_rim,    add_shadow};
