// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/matte/private.h"

#include "core/base/simd.h"

static void take_colors(const float *rgba, const FbPatch *patch, int at, int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec channels[4];
    block_load(rgba + 4 * i, channels);
    for (int c = 0; c < 3; c++)
      vec_store(patch->colors[c] + at + i, vec_sqrt(vec_clamp(channels[c], 0, 4)));
  }
}

static void project(const FbPatch *given, float *places) {
  const FbPatch patch = *given;
  for (int i = 0; i < patch.count; i += FB_LANES) {
    FbVec place = -vec_load(patch.models[FB_MODEL_OFFSET] + i);
    for (int c = 0; c < 3; c++)
      place += vec_load(patch.models[FB_MODEL_AXIS + c] + i) * vec_load(patch.colors[c] + i);
    const FbVec x = vec_clamp(place, 0, 1);
    vec_store(places + i,
              vec_clamp(place, -8, 9) + vec_load(patch.models[FB_MODEL_BEND] + i) * x * (1 - x));
  }
}

// Student's t with 3 degrees of freedom, whose long tails forgive a color that neither model has
// seen. It is 1 at a miss of 0.
FB_INLINE FbVec likelihood(FbVec miss, FbVec variance) {
  const FbVec root = 3 * variance / (3 * variance + miss * miss);
  return root * root;
}

static void infer_alpha(const FbMatteConstants *constants, const FbPatch *given, const float *bases,
                        float *places) {
  const FbPatch patch = *given;
  const float looseness = constants->looseness;
  const float peak = 0.3675526F; // of that distribution, for a spread of 1
  for (int i = 0; i < patch.count; i += FB_LANES) {
    const FbVec base =
        vec_max(vec_load(bases + i), vec_splat(0)) * vec_load(patch.priors[FB_PRIOR_THIN] + i);
    const FbVec place = vec_load(places + i) - base;
    const FbVec near_spread = vec_load(patch.models[FB_MODEL_NEAR_SPREAD] + i) + 1e-3F;
    const FbVec far_spread = vec_load(patch.models[FB_MODEL_FAR_SPREAD] + i) + 1e-3F;
    const FbVec near_variance = near_spread * near_spread, far_variance = far_spread * far_spread;

    // A color beyond its own side's mean is no evidence against that side.
    const FbVec prior = vec_load(patch.priors[FB_PRIOR_NEAR] + i);
    const FbVec near =
        prior * peak * far_spread * likelihood(vec_min(place - 1, vec_splat(0)), near_variance);
    const FbVec far =
        (1 - prior) * peak * near_spread * likelihood(vec_max(place, vec_splat(0)), far_variance);

    // A busy background has many specks that would pass for hair. There none is looked for, unless
    // the map itself shows some.
    const FbVec busy = far_variance * (1 / (constants->busy * constants->busy)) *
                       vec_load(patch.priors[FB_PRIOR_OUTSIDE] + i);
    const FbVec odds = vec_load(patch.priors[FB_PRIOR_MIXED] + i) / (1 + busy * busy * busy);

    // A mixed pixel lies anywhere between the two. Its alpha weighs its place against the map's
    // word.
    const FbVec x = vec_clamp(place, 0, 1);
    const FbVec variance = near_variance * x * x + far_variance * (1 - x) * (1 - x);
    const FbVec mixed = odds * near_spread * far_spread * likelihood(place - x, variance) /
                        vec_sqrt(1 + 6 * variance);
    const FbVec alpha = (x * looseness + vec_load(patch.priors[FB_PRIOR_ALPHA] + i) * variance) /
                        (looseness + variance);
    vec_store(patch.alpha + i,
              (near + mixed * alpha + prior * 1e-30F) / (near + far + mixed + 1e-30F));
    vec_store(places + i, place);
  }
}

FB_INLINE FbVec fold(FbBoxKind kind, FbVec a, FbVec b) {
  return kind == FB_BOX_MEAN ? a + b : kind == FB_BOX_LOWEST ? vec_min(a, b) : vec_max(a, b);
}

FB_INLINE void box_of(FbBoxKind kind, const float *from, int radius, int apart, float *to,
                      int count) {
  const int reach = radius * apart, whole = (count - 2 * reach) / FB_LANES * FB_LANES;
  const float share = kind == FB_BOX_MEAN ? 1.0F / (float)(2 * radius + 1) : 1;
  if (whole <= 0) {
    memcpy(to, from, sizeof(float) * (size_t)count);
    return;
  }
  memcpy(to, from, sizeof(float) * (size_t)reach);
  memcpy(to + count - reach, from + count - reach, sizeof(float) * (size_t)reach);
  // The last vector overlaps the one before it.
  for (int start = reach; start < count - reach; start += FB_LANES) {
    const int i = MIN(start, count - reach - FB_LANES);
    FbVec sum = vec_load(from + i);
    for (int k = apart; k <= reach; k += apart)
      sum = fold(kind, sum, fold(kind, vec_load(from + i - k), vec_load(from + i + k)));
    vec_store(to + i, sum * share);
  }
}

static void box(FbBoxKind kind, const float *from, int radius, int apart, float *to, int count) {
  if (kind == FB_BOX_MEAN)
    box_of(FB_BOX_MEAN, from, radius, apart, to, count);
  else if (kind == FB_BOX_LOWEST)
    box_of(FB_BOX_LOWEST, from, radius, apart, to, count);
  else
    box_of(FB_BOX_HIGHEST, from, radius, apart, to, count);
}

static void multiply_planes(const float *a, const float *b, float *product, int count) {
  for (int i = 0; i < count; i += FB_LANES)
    vec_store(product + i, vec_load(a + i) * vec_load(b + i));
}

// Where the map is trusted, it says how much is near, and the picture only where that lies.
static void fit_lines(const FbMatteConstants *constants, const FbPatch *patch,
                      float *const means[4]) {
  const FbMatteConstants k = *constants;
  const float *trusts = patch->priors[FB_PRIOR_TRUST], *given = patch->priors[FB_PRIOR_ALPHA];
  for (int i = 0; i < patch->count; i += FB_LANES) {
    const FbVec guide = vec_load(means[0] + i), seen = vec_load(means[1] + i);
    const FbVec variance = vec_max(vec_load(means[2] + i) - guide * guide, vec_splat(0));
    const FbVec alpha = vec_lerp(seen, vec_load(given + i), vec_load(trusts + i));
    const FbVec kept =
        vec_min(k.trusted_slope * alpha / (seen + 1e-3F), vec_splat(k.trusted_slope));
    const FbVec slope = (vec_load(means[3] + i) - guide * seen) / (variance + k.smoothing) *
                        vec_lerp(vec_splat(1), kept, vec_load(trusts + i));
    vec_store(means[0] + i, slope);
    vec_store(means[1] + i, alpha - slope * guide);
  }
}

static void apply_lines(const float *slopes, const float *offsets, const float *guide, float snap,
                        float *alpha, int count) {
  const float gain = 1 / (1 - 2 * snap);
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec smooth = vec_load(slopes + i) * vec_load(guide + i) + vec_load(offsets + i);
    vec_store(alpha + i, vec_clamp((smooth - snap) * gain, 0, 1));
  }
}

// What the two means leave unexplained goes to each side by its variance in the mix, as in the
// least-squares estimate of foreground and background.
static void split(const FbMatteConstants *constants, const FbPatch *given) {
  const FbMatteConstants k = *constants;
  const FbPatch patch = *given;
  for (int i = 0; i < patch.count; i += FB_LANES) {
    const FbVec alpha = vec_load(patch.alpha + i);
    const FbVec near = alpha * (vec_load(patch.models[FB_MODEL_NEAR_SPREAD] + i) + k.near_blame);
    const FbVec far = (1 - alpha) * (vec_load(patch.models[FB_MODEL_FAR_SPREAD] + i) + k.far_blame);
    const FbVec blame = near * near / (near * near + far * far);
    for (int c = 0; c < 3; c++) {
      const FbVec root = vec_load(patch.colors[c] + i), light = root * root;
      const FbVec from_near = alpha * vec_load(patch.models[FB_MODEL_NEAR + c] + i);
      const FbVec from_far = (1 - alpha) * vec_load(patch.models[FB_MODEL_FAR + c] + i);
      const FbVec part = from_near + blame * (light - from_near - from_far);
      vec_store(patch.colors[c] + i, vec_clamp((part + 1e-6F * alpha) / (light + 1e-6F), 0, 1));
    }
  }
}

// How much a sample counts for a side, of which it has this `alpha`.
FB_INLINE FbVec purity(FbVec alpha, float tolerance, float impure) {
  const FbVec pure = vec_max(1 - (1 - alpha) * (1 / tolerance), vec_splat(0));
  const FbVec square = alpha * alpha;
  return pure * pure + impure * square * square;
}

static void sum_moments(const FbMatteConstants *constants, const FbPatch *patch,
                        const float *unknown, int at, float *sums, int count) {
  for (int side = 0; side < 2; side++)
    for (int x = 0; x < count; x += FB_LANES) {
      FbVec moments[FB_MOMENTS] = {0};
      for (int row = 0, i = at + x; row < 4; row++, i += patch->stride) {
        const FbVec alpha = vec_load(patch->alpha + i);
        const FbVec prior = vec_load(patch->priors[FB_PRIOR_NEAR] + i);
        const FbVec weight =
            vec_load(unknown + i) *
            (side == FB_SIDE_NEAR
                 ? prior * purity(alpha, constants->pure_near, constants->impure)
                 : (1 - prior) * purity(1 - alpha, constants->pure_far, constants->impure) +
                       constants->broad * vec_load(patch->priors[FB_PRIOR_THIN] + i));
        const FbVec r = vec_load(patch->colors[0] + i), g = vec_load(patch->colors[1] + i),
                    b = vec_load(patch->colors[2] + i);
        const FbVec terms[FB_MOMENTS] = {vec_splat(1), r,     g,     b,     r * r,
                                         r * g,        r * b, g * g, g * b, b * b};
        FB_UNROLL
        for (int m = 0; m < FB_MOMENTS; m++)
          moments[m] += weight * terms[m];
      }
      FB_UNROLL
      for (int m = 0; m < FB_MOMENTS; m++)
        vec_store(sums + (side * FB_MOMENTS + m) * count + x, moments[m]);
    }
}

const FbMatteKernels FB_KERNELS(fb_matte_kernels) = {take_colors, project,         infer_alpha,
                                                     box,         multiply_planes, fit_lines,
                                                     apply_lines, split,           sum_moments};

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
