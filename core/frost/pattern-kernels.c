// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/private.h"

#include "core/base/simd.h"

// ---- The relief under a vector of pixels, along the pattern's own axes

typedef struct {
  VecPair deflection;
  VecPair per_x, per_y; // how that changes from one pixel to the next
  VecPair variance;     // within the pixel, beyond that change
} Facets;

// The texel before each place, and the fraction of the way to the next. Where pixels fall exactly
// on texels, rounding would choose either side's slope, so places are a hundredth further on.
FB_INLINE FbInts texels_before(const double repeats[2], int count, int x, int y, FbVec *fraction) {
  const double start = 0.5 * repeats[0] + (y + 0.5) * repeats[1] - 0.49 / count;
  const FbVec place = vec_from_ints((FbInts){FB_LANE_NUMBERS} + x) * (float)repeats[0] +
                      (float)(start - floor(start));
  const FbVec texel = (place - vec_from_ints(vec_floor(place))) * (float)count;
  const FbInts before = vec_truncate(vec_min(texel, vec_splat((float)count - 1)));
  *fraction = texel - vec_from_ints(before);
  return before;
}

FB_INLINE void gather_texels(const FbTexel *texels, const int32_t index[FB_LANES],
                             FbVec channels[4]) {
  EACH_VECTOR (k) {
    channels[k] = vec_of_pixels(&texels[index[k]].x, &texels[index[k + FB_LANES - 4]].x);
  }
  vec_transpose(channels);
}

FB_INLINE Facets facets_at(const FbPattern *pattern, int x, int y) {
  const int stride = pattern->size.width + 1;
  FbVec across, down;
  const FbInts found =
      texels_before(pattern->repeats[0], pattern->size.width, x, y, &across) +
      texels_before(pattern->repeats[1], pattern->size.height, x, y, &down) * stride;
  int32_t index[FB_LANES];
  memcpy(index, &found, sizeof index);
  FbVec corners[4][4], value[4], per_x[4], per_y[4];
  EACH_VECTOR (k) {
    gather_texels(pattern->texels + k / 2 * stride + k % 2, index, corners[k]);
  }
  EACH_VECTOR (c) {
    const FbVec upper = corners[1][c] - corners[0][c], lower = corners[3][c] - corners[2][c];
    const FbVec above = corners[0][c] + upper * across, below = corners[2][c] + lower * across;
    value[c] = vec_lerp(above, below, down);
    per_x[c] = vec_lerp(upper, lower, down) * pattern->texels_per_pixel[0];
    per_y[c] = (below - above) * pattern->texels_per_pixel[1];
  }
  return (Facets){
      {value[0], value[1]}, {per_x[0], per_x[1]}, {per_y[0], per_y[1]}, {value[2], value[3]}};
}

// ---- The patch of the picture that each pixel sees

enum { RUN = 64, MOST_ALONG = 64, MOST_SAMPLES = 128 };

// A grid of samples for each pixel of a run. Places count from the pixel, in the pixels behind.
typedef struct {
  float first[2][RUN], along[2][RUN], across[2][RUN];
  int32_t n_along[RUN], n_across[RUN];
} Patches;

FB_INLINE void store_behind(const FbPattern *pattern, VecPair v, float to[2][RUN], int i) {
  vec_store(to[0] + i, (v.x * pattern->cosine + v.y * pattern->sine) * (float)pattern->scale[0]);
  vec_store(to[1] + i, (v.y * pattern->cosine - v.x * pattern->sine) * (float)pattern->scale[1]);
}

// Samples, in the middles of equal parts of one side of a patch.
typedef struct {
  FbVec count, step, span;
} PatchSide;

FB_INLINE PatchSide side_of(FbVec length, float spacing, FbVec longest, FbVec most) {
  // A side that is one pixel but for rounding gets one sample.
  const FbVec count =
      vec_min(vec_from_ints(vec_truncate(vec_min(length / spacing, most) + 0.99F)), most);
  const FbVec at_least_one = vec_max(count, vec_splat(1));
  // A bilinear sample is the mean over one pixel already.
  const FbVec span = vec_min(
      vec_max(length - vec_max(length / at_least_one, vec_splat(1)), vec_splat(0)), longest);
  return (PatchSide){at_least_one, span / vec_max(count - 1, vec_splat(1)), span};
}

// The patch is the rectangle with the covariance of the places where the pixel's rays land. For a
// mapping with Jacobian J, that is J·Jᵀ / 12. Its sides are the eigenvectors.
FB_INLINE void place_patches(const FbPattern *pattern, const Facets *facets, FbVec distance,
                             Patches *patches, int i) {
  const VecPair shift = {facets->deflection.x * distance, facets->deflection.y * distance};
  const VecPair a = {1 + facets->per_x.x * distance, facets->per_x.y * distance};
  const VecPair b = {facets->per_y.x * distance, 1 + facets->per_y.y * distance};
  const FbVec unseen = 12 * distance * distance;
  const FbVec xx = a.x * a.x + b.x * b.x + unseen * facets->variance.x;
  const FbVec yy = a.y * a.y + b.y * b.y + unseen * facets->variance.y;
  const FbVec xy = a.x * a.y + b.x * b.y, mean = (xx + yy) / 2, half = (xx - yy) / 2;
  const FbVec gap = vec_sqrt(half * half + xy * xy);
  if (!vec_any(mean + gap > pattern->spacing * pattern->spacing)) {
    const FbInts one = (FbInts){0} + 1;
    store_behind(pattern, shift, patches->first, i);
    memcpy(patches->n_along + i, &one, sizeof one);
    memcpy(patches->n_across + i, &one, sizeof one);
    return;
  }
  const FbVec lead = gap + vec_abs(half) + 1e-6F, norm = 1 / vec_sqrt(lead * lead + xy * xy);
  const VecPair axis = {vec_select(half >= 0, lead, xy) * norm,
                        vec_select(half >= 0, xy, lead) * norm};
  // Sides of 1.6 and 1.2 times the room keep the corners within the reach.
  const FbVec room = pattern->reach - vec_sqrt(shift.x * shift.x + shift.y * shift.y);
  const PatchSide along =
      side_of(vec_sqrt(mean + gap), pattern->spacing, 1.6F * room, vec_splat(MOST_ALONG));
  const PatchSide across =
      side_of(vec_sqrt(vec_max(mean - gap, vec_splat(0))), pattern->spacing, 1.2F * room,
              vec_from_ints(vec_truncate(MOST_SAMPLES / along.count)));
  const FbVec back = vec_where(along.count > 1, along.span / 2);
  const FbVec aside = vec_where(across.count > 1, across.span / 2);
  store_behind(pattern,
               (VecPair){shift.x - (axis.x * back - axis.y * aside),
                         shift.y - (axis.y * back + axis.x * aside)},
               patches->first, i);
  store_behind(pattern, (VecPair){axis.x * along.step, axis.y * along.step}, patches->along, i);
  store_behind(pattern, (VecPair){-axis.y * across.step, axis.x * across.step}, patches->across, i);
  const FbInts counts[] = {vec_truncate(along.count), vec_truncate(across.count)};
  memcpy(patches->n_along + i, &counts[0], sizeof counts[0]);
  memcpy(patches->n_across + i, &counts[1], sizeof counts[1]);
}

FB_INLINE FbPixel bilinear(const float *const *rows, int column, int row, float across,
                           float down) {
  const float *upper = rows[row] + 4 * column, *lower = rows[row + 1] + 4 * column;
  float mixed[8];
  FB_UNROLL
  for (int k = 0; k < 8; k += FB_LANES)
    vec_store(mixed + k, vec_lerp(vec_load(upper + k), vec_load(lower + k), vec_splat(down)));
  return pixel_load(mixed) + (pixel_load(mixed + 4) - pixel_load(mixed)) * across;
}

// For the `count` pixels from `first` on. Places are never negative, so truncating one finds the
// pixel before it.
FB_INLINE void average_patches(const Patches *patches, const FbBehind *behind, int margin,
                               int first, int count, float *means) {
  const float *const *rows = behind->rows;
  float starts[2][RUN], fractions[2][RUN];
  int32_t before[2][RUN];
  for (int i = 0; i < count; i += FB_LANES)
    for (int axis = 0; axis < 2; axis++) {
      const FbVec own = axis ? vec_splat(behind->down) : vec_load(behind->across + first + i);
      const FbVec start = vec_load(patches->first[axis] + i) + (own + (float)margin);
      const FbInts whole = vec_truncate(start);
      vec_store(starts[axis] + i, start);
      vec_store(fractions[axis] + i, start - vec_from_ints(whole));
      memcpy(before[axis] + i, &whole, sizeof whole);
    }
  // NOLINTBEGIN(clang-analyzer-core.*): whole vectors of places have been stored
  for (int i = 0; i < count; i++) {
    const int column = behind->columns[first + i], n_along = patches->n_along[i];
    if (n_along == 1) {
      pixel_store(means + 4 * i, bilinear(rows, column + before[0][i], before[1][i],
                                          fractions[0][i], fractions[1][i]));
      continue;
    }
    FbPixel sum = {0};
    for (int j = 0; j < patches->n_across[i]; j++) {
      float x = starts[0][i] + patches->across[0][i] * (float)j;
      float y = starts[1][i] + patches->across[1][i] * (float)j;
      for (int k = 0; k < n_along; k++) {
        sum += bilinear(rows, column + (int)x, (int)y, x - (float)(int)x, y - (float)(int)y);
        x += patches->along[0][i];
        y += patches->along[1][i];
      }
    }
    pixel_store(means + 4 * i, sum / (float)(n_along * patches->n_across[i]));
  }
  // NOLINTEND(clang-analyzer-core.*)
}

// ---- Gloss

// Light that passes is multiplied by `gain`, and `glint` is the share of white that is mirrored.
typedef struct {
  float gain[RUN], glint[RUN];
} Shading;

// Slopes that face the light are brighter, and steep ones darker, as they mirror more away. The
// glint is a lobe around the tilt that mirrors the light at the viewer. The tilts within a pixel
// widen it and dim it, so that it never sparkles.
FB_INLINE void shade(const FbPattern *pattern, const Facets *facets, FbVec gloss, Shading *shading,
                     int i) {
  const float mirroring = 0.72F, narrow = 0.02F, wide = 0.12F; // a tilt, and the lobe's variances
  const VecPair d = facets->deflection, a = facets->per_x, b = facets->per_y;
  const FbVec facing = -(d.x * pattern->light_x + d.y * pattern->light_y);
  const FbVec aside = d.x * pattern->light_y - d.y * pattern->light_x;
  const VecPair unseen = {facets->variance.x + (a.x * a.x + b.x * b.x) * (1.0F / 12),
                          facets->variance.y + (a.y * a.y + b.y * b.y) * (1.0F / 12)};
  const float x2 = pattern->light_x * pattern->light_x, y2 = 1 - x2;
  const FbVec per_along = 1 / (narrow + unseen.x * x2 + unseen.y * y2);
  const FbVec per_across = 1 / (wide + unseen.x * y2 + unseen.y * x2);
  const FbVec off = facing - mirroring + 0.5F * aside * aside; // a crescent
  // (1 − q/16)⁸ is close to the Gaussian exp(−q/2).
  FbVec lobe =
      vec_max(1 - (off * off * per_along + aside * aside * per_across) * (1.0F / 16), vec_splat(0));
  lobe *= lobe, lobe *= lobe, lobe *= lobe;
  lobe *= vec_sqrt(narrow * wide * per_along * per_across);
  const FbVec steepness = d.x * d.x + d.y * d.y + facets->variance.x + facets->variance.y;
  vec_store(shading->gain + i, 1 + gloss * (0.3F * facing - 0.45F * steepness + 0.9F * lobe));
  vec_store(shading->glint + i, gloss * gloss * 0.22F * lobe);
}

FB_INLINE FbVec shaded(const FbPattern *pattern, FbVec color, FbVec gain, FbVec glint) {
  // Squaring is near enough to linear light for this.
  const FbVec passed = (pattern->perceptual ? color * vec_abs(color) : color) * gain;
  const FbVec lit = passed + glint * vec_max(1 - passed, vec_splat(0));
  return pattern->perceptual ? (FbVec)((FbInts)vec_sqrt(vec_abs(lit)) | ((FbInts)lit & INT32_MIN))
                             : lit;
}

static void look_through(const FbPattern *given, const FbBehind *behind, FbRect row, float *rgba) {
  const FbPattern pattern = *given;
  const float *throws = behind->throws;
  for (int x = 0; x < row.width; x += RUN) {
    const int count = MIN(RUN, row.width - x);
    Patches patches;
    Shading shading;
    for (int i = 0; i < count; i += FB_LANES) {
      const FbVec share = throws ? vec_clamp(vec_load(throws + x + i), 0, 1) : vec_splat(1);
      const Facets facets = facets_at(&pattern, row.x + x + i, row.y);
      place_patches(&pattern, &facets, pattern.distance * share, &patches, i);
      shade(&pattern, &facets, pattern.gloss * (pattern.gloss_fades ? share : vec_splat(1)),
            &shading, i);
    }
    float means[4 * (RUN + 1)];
    average_patches(&patches, behind, pattern.margin, x, count, means);
    pixel_store(means + 4 * count, (FbPixel){0});
    for (int i = 0; i < count; i += FB_VEC_PIXELS) {
      float *at = rgba + 4 * (x + i);
      const FbVec mean = vec_load(means + 4 * i);
      const FbVec own = pattern.keep_alpha ? vec_load(at) : vec_splat(0);
      const FbVec color = color_of_sum(mean, own);
      const FbVec lit = pattern.gloss > 0 ? shaded(&pattern, color, vec_per_pixel(shading.gain + i),
                                                   vec_per_pixel(shading.glint + i))
                                          : color;
      vec_store(at, vec_with_alpha(lit, pattern.keep_alpha ? own : mean));
    }
  }
}

const FbPatternKernels FB_KERNELS(fb_pattern_kernels) = {look_through};
