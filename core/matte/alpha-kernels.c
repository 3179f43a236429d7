// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/matte/private.h"

#include "core/base/simd.h"

// Calls an inline function with a constant radius, so that each gets its own loop.
#define WITH_RADIUS(radius, function, ...)               \
  switch (radius) {                                      \
  case 0: function(0, __VA_ARGS__); break;               \
  case 1: function(1, __VA_ARGS__); break;               \
  case 2: function(2, __VA_ARGS__); break;               \
  default: function(FB_MOST_RADIUS, __VA_ARGS__); break; \
  }

FB_INLINE FbVec grid_at(FbGridRow row, int plane, int x) {
  return vec_lerp(vec_load(row.above[plane] + x), vec_load(row.below[plane] + x),
                  vec_splat(row.down));
}

// A vector of pixels mostly spans so few samples that weighing them all beats gathering two each.
static void stretch(FbPlanes grid, int planes, int top, int height, const float *places,
                    FbPatchRow *results, int x, int count) {
  const ptrdiff_t apart = (ptrdiff_t)grid.size.width * grid.size.height;
  for (int y = top; y < top + height; y++, results += planes)
    for (int i = 0; i < count; i += FB_LANES) {
      const float *samples = grid.values + (ptrdiff_t)y * grid.size.width;
      const FbVec place = vec_load(places + i);
      FbVec sums[FB_N_MODELS] = {0};
      for (int k = (int)places[i]; (float)k < places[i + FB_LANES - 1] + 1; k++) {
        const FbVec weight = vec_max(1 - vec_abs(place - (float)k), vec_splat(0));
        FB_UNROLL
        for (int plane = 0; plane < FB_N_MODELS; plane++)
          if (plane < planes)
            sums[plane] += weight * samples[plane * apart + k];
      }
      FB_UNROLL
      for (int plane = 0; plane < FB_N_MODELS; plane++)
        if (plane < planes)
          vec_store(results[plane] + x + i, sums[plane]);
    }
}

static void take_colors(const float *rgba, FbPatch *patch, int x, int y, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec channels[4];
    block_load(rgba + 4 * i, channels);
    for (int c = 0; c < 3; c++)
      vec_store(patch->colors[c][y] + x + i, vec_sqrt(vec_clamp(channels[c], 0, 4)));
  }
}

static void project(FbPatch *patch, FbRect area) {
  for (int y = area.y; y < fb_rect_bottom(area); y++) {
    const FbGridRow models = patch->models[y];
    for (int x = area.x; x < fb_rect_right(area); x += FB_LANES) {
      FbVec place = -grid_at(models, FB_MODEL_OFFSET, x);
      for (int c = 0; c < 3; c++)
        place += grid_at(models, FB_MODEL_AXIS + c, x) * vec_load(patch->colors[c][y] + x);
      const FbVec t = vec_clamp(place, 0, 1);
      vec_store(patch->guide[y] + x,
                vec_clamp(place, -8, 9) + grid_at(models, FB_MODEL_BEND, x) * t * (1 - t));
    }
  }
}

// ---- Box filters. Each goes down a column of vectors, and keeps its window in registers.

typedef enum { BOX_SUM, BOX_LOWEST, BOX_HIGHEST } BoxKind;

FB_INLINE FbVec fold(BoxKind kind, FbVec a, FbVec b) {
  return kind == BOX_SUM ? a + b : kind == BOX_LOWEST ? vec_min(a, b) : vec_max(a, b);
}

FB_INLINE FbVec fold_across(BoxKind kind, int radius, const float *middle) {
  FbVec result = vec_load(middle);
  FB_UNROLL
  for (int k = 1; k <= radius; k++)
    result = fold(kind, result, fold(kind, vec_load(middle - k), vec_load(middle + k)));
  return result;
}

// The values of the last rows, newest first.
typedef struct {
  FbVec rows[2 * FB_MOST_RADIUS + 1];
} BoxWindow;

FB_INLINE FbVec fold_down(BoxKind kind, int radius, BoxWindow *window, FbVec newest) {
  FbVec result = newest;
  FB_UNROLL
  for (int k = 2 * radius; k > 0; k--) {
    window->rows[k] = window->rows[k - 1];
    result = fold(kind, result, window->rows[k]);
  }
  window->rows[0] = newest;
  return result;
}

FB_INLINE void box_extreme(int radius, BoxKind kind, FbPatchPlane from, FbPatchPlane to,
                           FbRect area) {
  for (int x = area.x; x < fb_rect_right(area); x += FB_LANES) {
    BoxWindow window = {0};
    for (int y = area.y - 2 * radius; y < fb_rect_bottom(area); y++) {
      const FbVec extreme =
          fold_down(kind, radius, &window, fold_across(kind, radius, from[y + radius] + x));
      if (y >= area.y)
        vec_store(to[y] + x, extreme);
    }
  }
}

FB_INLINE void open_with(int radius, FbPatch *patch, FbRect area) {
  box_extreme(radius, BOX_LOWEST, patch->guide, patch->spare[1],
              fb_rect_grow(area, radius, radius));
  box_extreme(radius, BOX_HIGHEST, patch->spare[1], patch->spare[0], area);
}

static void open_guide(FbPatch *patch, FbRect area) {
  WITH_RADIUS(patch->radius, open_with, patch, area);
}

// ---- Alpha

// The likelihoods are Student's t with 3 degrees of freedom, whose long tails forgive a color that
// neither model has seen: (3v / (3v + miss²))² for a variance v. Divisions are shared.
FB_INLINE FbVec posterior_mean(const FbMatteConstants *k, FbGridRow priors, FbGridRow models,
                               int at, FbVec place, float caution) {
  const float peak = 0.3675526F; // of that distribution, for a spread of 1
  const FbVec near_spread = grid_at(models, FB_MODEL_NEAR_SPREAD, at) + 1e-3F;
  const FbVec far_spread = grid_at(models, FB_MODEL_FAR_SPREAD, at) + 1e-3F;
  const FbVec near_variance = near_spread * near_spread, far_variance = far_spread * far_spread;

  // A color beyond its own side's mean is no evidence against that side.
  const FbVec below = vec_min(place - 1, vec_splat(0)), above = vec_max(place, vec_splat(0));
  const FbVec near_miss = near_variance + below * below * (1 / 3.0F);
  const FbVec far_miss = far_variance + above * above * (1 / 3.0F),
              both = 1 / (near_miss * far_miss);
  const FbVec near_root = near_variance * far_miss * both,
              far_root = far_variance * near_miss * both;
  const FbVec prior = grid_at(priors, FB_PRIOR_NEAR, at);
  const FbVec near = prior * peak * far_spread * near_root * near_root;
  const FbVec far = (1 - prior) * peak * near_spread * far_root * far_root;

  // A busy background has many specks that would pass for hair. There none is looked for, unless
  // the map itself shows some.
  const FbVec busy = far_variance * caution * grid_at(priors, FB_PRIOR_OUTSIDE, at);

  // A mixed pixel lies anywhere between the two. Its alpha weighs its place against the map's word.
  const FbVec x = vec_clamp(place, 0, 1);
  const FbVec variance = near_variance * x * x + far_variance * (1 - x) * (1 - x);
  const FbVec miss = variance + (place - x) * (place - x) * (1 / 3.0F);
  const FbVec mixed = grid_at(priors, FB_PRIOR_MIXED, at) * near_spread * far_spread * variance *
                      variance /
                      (miss * miss * vec_sqrt(1 + 6 * variance) * (1 + busy * busy * busy));
  const FbVec sum = x * k->looseness + grid_at(priors, FB_PRIOR_ALPHA, at) * variance;
  const FbVec weight = k->looseness + variance;
  return ((near + prior * 1e-30F) * weight + mixed * sum) /
         ((near + far + mixed + 1e-30F) * weight);
}

// Where in an area something holds.
typedef struct {
  FbInts columns[FB_PATCH_STRIDE / FB_LANES];
  int top, bottom;
} Sightings;

FB_INLINE void note_row(Sightings *seen, FbInts in_row, int y) {
  const bool any = vec_any(in_row);
  seen->top = any ? MIN(seen->top, y) : seen->top;
  seen->bottom = any ? y + 1 : seen->bottom;
}

static FbRect bounds_of_sightings(const Sightings *seen, FbRect area, int reach) {
  int left = area.width, right = 0;
  for (int i = 0; i < area.width; i++)
    if (seen->columns[i / FB_LANES][i % FB_LANES]) {
      left = MIN(left, i);
      right = i + 1;
    }
  const FbRect bounds = {area.x + left, seen->top, right - left, seen->bottom - seen->top};
  return right > 0 ? fb_rect_grow(bounds, reach, reach) : (FbRect){0};
}

static FbRect infer_alpha(const FbMatteConstants *constants, FbPatch *patch, FbRect area,
                          bool bold) {
  const FbMatteConstants k = *constants;
  const float caution = bold ? 0 : 1 / (k.busy * k.busy);
  Sightings near = {.top = INT_MAX}, far = {.top = INT_MAX};
  for (int y = area.y; y < fb_rect_bottom(area); y++) {
    const FbGridRow priors = patch->priors[y], models = patch->models[y];
    for (int x = area.x; x < fb_rect_right(area); x += FB_LANES) {
      const FbVec base = vec_max(vec_load(patch->spare[0][y] + x), vec_splat(0));
      const FbVec place = vec_load(patch->guide[y] + x) - base * grid_at(priors, FB_PRIOR_THIN, x);
      vec_store(patch->guide[y] + x, place);
      vec_store(patch->raw[y] + x, posterior_mean(&k, priors, models, x, place, caution));
    }
    FbInts near_in_row = {0}, far_in_row = {0};
    for (int x = area.x, i = 0; x < fb_rect_right(area); x += FB_LANES, i++) {
      const FbVec raw = vec_load(patch->raw[y] + x);
      const FbVec trusted =
          vec_lerp(raw, grid_at(priors, FB_PRIOR_ALPHA, x), grid_at(priors, FB_PRIOR_TRUST, x));
      const FbInts inside = (FbInts){FB_LANE_NUMBERS} < fb_rect_right(area) - x;
      const FbInts shows_near = inside & (vec_max(raw, trusted) > k.snap);
      const FbInts shows_far = inside & (vec_min(raw, trusted) < 1 - k.snap);
      vec_store(patch->alpha[y] + x, vec_where(raw > 0.5F, vec_splat(1)));
      near.columns[i] |= shows_near;
      far.columns[i] |= shows_far;
      near_in_row |= shows_near;
      far_in_row |= shows_far;
    }
    note_row(&near, near_in_row, y);
    note_row(&far, far_in_row, y);
  }
  return fb_rect_intersect(bounds_of_sightings(&near, area, 2 * patch->radius),
                           bounds_of_sightings(&far, area, 2 * patch->radius));
}

// The sums of guide, alpha, guide² and guide · alpha down each column of a row's windows.
FB_INLINE void sum_columns(int radius, const FbPatch *patch, int y, int left, int right,
                           FbPatchRow sums[4]) {
  for (int x = left; x < right; x += FB_LANES) {
    FbVec terms[4] = {0};
    FB_UNROLL
    for (int k = -radius; k <= radius; k++) {
      const FbVec guide = vec_load(patch->guide[y + k] + x), raw = vec_load(patch->raw[y + k] + x);
      terms[0] += guide;
      terms[1] += raw;
      terms[2] += guide * guide;
      terms[3] += guide * raw;
    }
    EACH_VECTOR (i)
      vec_store(sums[i] + x, terms[i]);
  }
}

// Where the map is trusted, it says how much is near, and the picture only where that lies.
FB_INLINE void fit_lines_with(int radius, FbMatteConstants k, FbPatch *patch, FbRect area) {
  const float share = 1 / (float)((2 * radius + 1) * (2 * radius + 1));
  // Summing a row ahead keeps the loads clear of stores that are still under way.
  FbPatchRow sums[2][4];
  const int left = area.x - radius, right = fb_rect_right(area) + radius;
  sum_columns(radius, patch, area.y, left, right, sums[area.y % 2]);
  for (int y = area.y; y < fb_rect_bottom(area); y++) {
    if (y + 1 < fb_rect_bottom(area))
      sum_columns(radius, patch, y + 1, left, right, sums[(y + 1) % 2]);
    const FbGridRow priors = patch->priors[y];
    for (int x = area.x; x < fb_rect_right(area); x += FB_LANES) {
      FbVec means[4];
      EACH_VECTOR (i)
        means[i] = fold_across(BOX_SUM, radius, sums[y % 2][i] + x) * share;
      const FbVec guide = means[0], seen = means[1], trust = grid_at(priors, FB_PRIOR_TRUST, x);
      const FbVec variance = vec_max(means[2] - guide * guide, vec_splat(0));
      const FbVec alpha = vec_lerp(seen, grid_at(priors, FB_PRIOR_ALPHA, x), trust);
      const FbVec kept = k.trusted_slope * vec_min(alpha / (seen + 1e-3F), vec_splat(1));
      const FbVec slope = (means[3] - guide * seen) / (variance + k.smoothing) *
                          vec_lerp(vec_splat(1), kept, trust);
      vec_store(patch->spare[0][y] + x, slope);
      vec_store(patch->spare[1][y] + x, alpha - slope * guide);
    }
  }
}

static void fit_lines(const FbMatteConstants *constants, FbPatch *patch, FbRect area) {
  WITH_RADIUS(patch->radius, fit_lines_with, *constants, patch, area);
}

// This one leaves alpha as it is to the right of `area`.
FB_INLINE void apply_lines_with(int radius, float snap, FbPatch *patch, FbRect area) {
  const float share = 1 / (float)((2 * radius + 1) * (2 * radius + 1)), gain = 1 / (1 - 2 * snap);
  for (int x = area.x; x < fb_rect_right(area); x += FB_LANES) {
    const FbInts inside = (FbInts){FB_LANE_NUMBERS} < fb_rect_right(area) - x;
    BoxWindow slopes = {0}, offsets = {0};
    for (int y = area.y - 2 * radius; y < fb_rect_bottom(area); y++) {
      const FbVec slope = fold_down(BOX_SUM, radius, &slopes,
                                    fold_across(BOX_SUM, radius, patch->spare[0][y + radius] + x));
      const FbVec offset = fold_down(BOX_SUM, radius, &offsets,
                                     fold_across(BOX_SUM, radius, patch->spare[1][y + radius] + x));
      if (y < area.y)
        continue;
      const FbVec smooth = (slope * vec_load(patch->guide[y] + x) + offset) * share;
      vec_store(patch->alpha[y] + x, vec_select(inside, vec_clamp((smooth - snap) * gain, 0, 1),
                                                vec_load(patch->alpha[y] + x)));
    }
  }
}

static void apply_lines(const FbMatteConstants *constants, FbPatch *patch, FbRect area) {
  WITH_RADIUS(patch->radius, apply_lines_with, constants->snap, patch, area);
}

// ---- The two parts of a pixel

// A side's 1/z: bilinear, among the texels that are on the surface of the pixel's own. Sky is a
// surface to itself.
FB_INLINE FbVec interpolate_side(const FbSideRow *sides, int side, int i) {
  const FbVec own = vec_load(sides->own[side] + i);
  const FbVec gap = vec_load(sides->own[FB_SIDE_NEAR] + i) - vec_load(sides->own[FB_SIDE_FAR] + i);
  const FbVec tolerance = vec_where(own > 0, 0.3F * gap);
  FbVec corners[4];
  EACH_VECTOR (k) {
    const FbVec value = vec_load(sides->corners[side][k / 2][k % 2] + i);
    corners[k] = vec_select((value > 0) & (vec_abs(value - own) < tolerance), value, own);
  }
  const FbVec across = vec_load(sides->across + i);
  return vec_lerp(vec_lerp(corners[0], corners[1], across),
                  vec_lerp(corners[2], corners[3], across), vec_splat(sides->down));
}

static unsigned assign_depths(FbPatch *patch, const FbSideRow *sides, int y, float *far_z,
                              float *near_z) {
  const float tolerance = sides->tolerance;
  FbInts changed = {0};
  unsigned pieces = 0;
  for (int i = 0, x = FB_PATCH_MARGIN; i < FB_PATCH_SIDE; i += FB_LANES, x += FB_LANES) {
    const FbVec near = vec_load(sides->own[FB_SIDE_NEAR] + i),
                far = vec_load(sides->own[FB_SIDE_FAR] + i);
    const FbVec z = vec_load(far_z + i), own = 1 / z, alpha = vec_load(patch->alpha[y] + x);
    const FbInts shows_near = (near > 0) & (alpha > 0.002F),
                 shows_far = (near > 0) & (alpha < 0.998F);
    const FbInts moves = shows_far & (vec_abs(own - far) >= tolerance);
    FbVec behind =
        vec_any(moves) ? vec_select(moves, 1 / interpolate_side(sides, FB_SIDE_FAR, i), z) : z;
    FbVec before = behind;
    if (vec_any(shows_near)) {
      // Right at its outline, the near side's own depth is too noisy to use.
      const FbVec smooth = interpolate_side(sides, FB_SIDE_NEAR, i);
      const FbVec agreement = 2 - vec_abs(own - smooth) * (2 / tolerance);
      const FbVec calm = 1 - 8 * grid_at(patch->priors[y], FB_PRIOR_MIXED, x);
      const FbVec kept = vec_clamp(agreement, 0, 1) * vec_max(calm, vec_splat(0));
      before = vec_select(shows_near, 1 / vec_lerp(smooth, own, kept), behind);
      behind = vec_select(shows_far, behind, before);
      pieces |= (unsigned)vec_any(shows_near & shows_far) << i / FB_PIECE;
    }
    vec_store(far_z + i, behind);
    vec_store(near_z + i, before);
    vec_store(patch->alpha[y] + x, vec_where(shows_near & shows_far, alpha));
    changed |= shows_near | moves;
  }
  return pieces | (unsigned)vec_any(changed) << FB_PATCH_SIDE / FB_PIECE;
}

// What the two means leave unexplained goes to each side by its variance in the mix, as in the
// least-squares estimate of foreground and background.
static void split(const FbMatteConstants *k, const FbPatch *patch, int x, int y, uint8_t *shares) {
  const FbGridRow models = patch->models[y], means = patch->means[y];
  for (const int end = x + FB_PIECE; x < end; x += FB_LANES, shares += sizeof(FbBits)) {
    const FbVec alpha = vec_load(patch->alpha[y] + x);
    const FbVec near = alpha * (grid_at(models, FB_MODEL_NEAR_SPREAD, x) + k->near_blame);
    const FbVec far = (1 - alpha) * (grid_at(models, FB_MODEL_FAR_SPREAD, x) + k->far_blame);
    const FbVec blame = near * near / (near * near + far * far);
    FbBits bytes = (FbBits)vec_truncate(alpha * 255 + 0.5F) << 24;
    FB_UNROLL
    for (int c = 0; c < 3; c++) {
      const FbVec root = vec_load(patch->colors[c][y] + x), light = root * root;
      const FbVec from_near = alpha * grid_at(means, FB_MEAN_NEAR + c, x);
      const FbVec from_far = (1 - alpha) * grid_at(means, FB_MEAN_FAR + c, x);
      const FbVec part = from_near + blame * (light - from_near - from_far);
      const FbVec share = vec_clamp((part + 1e-6F * alpha) / (light + 1e-6F), 0, 1);
      bytes |= (FbBits)vec_truncate(vec_where(alpha > 0, share) * 255 + 0.5F) << 8 * c;
    }
    memcpy(shares, &bytes, sizeof bytes);
  }
}

// ---- Samples for the color models

// How much a sample counts for a side, of which it has this `alpha`.
FB_INLINE FbVec purity(FbVec alpha, float tolerance, float impure) {
  const FbVec pure = vec_max(1 - (1 - alpha) * (1 / tolerance), vec_splat(0));
  const FbVec square = alpha * alpha;
  return pure * pure + impure * square * square;
}

FB_INLINE FbVec sample_weight(const FbMatteConstants *k, const FbPatch *patch, bool has_alpha,
                              int side, int x, int y) {
  const FbVec prior = grid_at(patch->priors[y], FB_PRIOR_NEAR, x);
  const FbVec alpha = has_alpha ? vec_load(patch->alpha[y] + x) : prior;
  return side == FB_SIDE_NEAR ? prior * purity(alpha, k->pure_near, k->impure)
                              : (1 - prior) * purity(1 - alpha, k->pure_far, k->impure) +
                                    k->broad * grid_at(patch->priors[y], FB_PRIOR_THIN, x);
}

static void sum_moments(const FbMatteConstants *constants, const FbPatch *patch, bool has_alpha,
                        FbPatchRow unknown[2], int x, int y, FbMoments *sums, int count) {
  const FbMatteConstants k = *constants;
  for (int cell = 0; cell < count; cell += FB_VEC_PIXELS, x += FB_LANES) {
    FbVec columns[FB_CELL_MOMENTS];
    FB_UNROLL
    for (int side = 0; side < 2; side++) {
      FbVec moments[FB_MOMENTS] = {0};
      for (int j = 0; j < FB_CELL_SAMPLES; j++) {
        const FbVec w =
            vec_load(unknown[j / 2] + x) * sample_weight(&k, patch, has_alpha, side, x, y + j);
        const FbVec r = vec_load(patch->colors[0][y + j] + x),
                    g = vec_load(patch->colors[1][y + j] + x),
                    b = vec_load(patch->colors[2][y + j] + x);
        const FbVec terms[FB_MOMENTS] = {w,         w * r,     w * g,     w * b,     w * r * r,
                                         w * r * g, w * r * b, w * g * g, w * g * b, w * b * b};
        FB_UNROLL
        for (int m = 0; m < FB_MOMENTS; m++)
          moments[m] += terms[m];
      }
      memcpy(columns + side * FB_MOMENTS, moments, sizeof moments);
    }
    // A cell is four lanes, so transposing lines up its columns for four moments at a time.
    FB_UNROLL
    for (int m = 0; m < FB_CELL_MOMENTS; m += 4) {
      vec_transpose(columns + m);
      float four[FB_LANES];
      vec_store(four, columns[m] + columns[m + 1] + columns[m + 2] + columns[m + 3]);
      for (int i = 0; i < FB_VEC_PIXELS; i++)
        pixel_store((float *)&sums[cell + i] + m, pixel_load(four + 4 * i));
    }
  }
}

const FbMatteKernels FB_KERNELS(fb_matte_kernels) = {
    stretch,   take_colors, project,       open_guide, infer_alpha,
    fit_lines, apply_lines, assign_depths, split,      sum_moments};

// ---- Parts of pixels

// A value that is not finite stays whole.
static void take_part(float *far, float *near, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec whole = vec_load(far + i), shares = vec_load(near + i);
    const FbVec part = vec_where(~FB_ALPHA_LANES & (vec_abs(whole) < INFINITY), whole * shares);
    vec_store(far + i, whole - part);
    vec_store(near + i, vec_with_alpha(part, shares));
  }
}

static void join_parts(float *far, float *near, int count) {
  for (int i = 0; i < 4 * count; i += FB_LANES) {
    const FbVec part = vec_load(near + i);
    const FbVec whole = vec_load(far + i) + vec_where(~FB_ALPHA_LANES, part);
    vec_store(far + i, whole);
    vec_store(near + i, vec_with_alpha(vec_clamp(part / whole, 0, 1), part));
  }
}

const FbPartsKernels FB_KERNELS(fb_parts_kernels) = {take_part, join_parts};
