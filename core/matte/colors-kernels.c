// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/matte/private.h"

#include "core/base/simd.h"

// ---- The pyramid

// The vectors of a cell's moments, of which the last may overlap the one before it.
#define EACH_MOMENT_VECTOR(m)                         \
  FB_UNROLL                                           \
  for (int next = 0, (m) = 0; next < FB_CELL_MOMENTS; \
       next += FB_LANES, (m) = MIN(next, FB_CELL_MOMENTS - FB_LANES))

FB_INLINE FbVec moments_at(const FbMoments *row, int x, int m) {
  return vec_load((const float *)&row[x] + m);
}

static void pull(const FbMoments *upper, const FbMoments *lower, int width, FbMoments *means) {
  for (int x = 0; x < width; x += 2, means++) {
    const int right = MIN(x + 1, width - 1);
    EACH_MOMENT_VECTOR (m)
      vec_store((float *)means + m,
                0.25F * (moments_at(upper, x, m) + moments_at(upper, right, m) +
                         moments_at(lower, x, m) + moments_at(lower, right, m)));
  }
}

FB_INLINE FbVec column_of_moments(const FbMomentRows *rows, int x, int m) {
  return moments_at(rows->own[0], x, m) + 2 * moments_at(rows->own[1], x, m) +
         moments_at(rows->own[2], x, m);
}

FB_INLINE FbVec column_of_coarse(const FbMomentRows *rows, int x, int m) {
  return 3 * moments_at(rows->coarse[0], x, m) + moments_at(rows->coarse[1], x, m);
}

static void push(const FbMomentRows *given, int x, FbMoments *sums, int count) {
  const FbMomentRows rows = *given;
  for (const int end = x + count; x < end; x++, sums++) {
    const int left = MAX(x - 1, 0), right = MIN(x + 1, rows.width - 1);
    const int further = CLAMP(x / 2 + x % 2 * 2 - 1, 0, (rows.width - 1) / 2);
    EACH_MOMENT_VECTOR (m) {
      const FbVec own = column_of_moments(&rows, left, m) + 2 * column_of_moments(&rows, x, m) +
                        column_of_moments(&rows, right, m);
      const FbVec coarse =
          3 * column_of_coarse(&rows, x / 2, m) + column_of_coarse(&rows, further, m);
      vec_store((float *)sums + m, (own + rows.falloff * coarse) * (1 / 16.0F));
    }
  }
}

// ---- The models

typedef struct {
  FbVec mean[3], covariance[3][3];
  FbVec light[3]; // the mean in linear light
} Gaussians;

FB_INLINE Gaussians gaussians_of(const FbMatteConstants *k, const FbVec moments[FB_MOMENTS]) {
  const FbVec share = 1 / (moments[0] + 1e-30F);
  Gaussians g = {.light = {moments[4] * share, moments[7] * share, moments[9] * share}};
  for (int i = 0; i < 3; i++)
    g.mean[i] = moments[1 + i] * share;
  for (int i = 0, m = 4; i < 3; i++)
    for (int j = i; j < 3; j++, m++)
      g.covariance[i][j] = g.covariance[j][i] =
          moments[m] * share - g.mean[i] * g.mean[j] +
          ((i == j ? k->noise + k->chroma_noise : 0) - k->chroma_noise / 3);
  return g;
}

FB_INLINE FbVec dot_of_colors(const FbVec a[3], const FbVec b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FB_INLINE FbVec spread_along(const Gaussians *g, const FbVec axis[3], float doubt) {
  FbVec variance = {0};
  for (int i = 0; i < 3; i++)
    variance += axis[i] * dot_of_colors(g->covariance[i], axis);
  return vec_sqrt(vec_clamp(doubt * variance, 1e-5F, 1e4F));
}

FB_INLINE void discriminate(const FbMatteConstants *k, const Gaussians *near, const Gaussians *far,
                            FbVec model[FB_N_MODELS]) {
  FbVec pooled[3][3], apart[3], *axis = model + FB_MODEL_AXIS;
  for (int i = 0; i < 3; i++) {
    apart[i] = near->mean[i] - far->mean[i];
    for (int j = 0; j < 3; j++)
      pooled[i][j] =
          vec_lerp(near->covariance[i][j], far->covariance[i][j], vec_splat(k->far_weight));
  }
  // The adjugate will do for the inverse, since the axis is scaled afterwards.
  for (int i = 0; i < 3; i++) {
    const FbVec *a = pooled[(i + 1) % 3], *b = pooled[(i + 2) % 3];
    const FbVec cross[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                            a[0] * b[1] - a[1] * b[0]};
    axis[i] = dot_of_colors(cross, apart);
  }
  // Sides of one color have no axis.
  const FbVec length = dot_of_colors(axis, apart);
  const FbInts differ = length > 1e-4F * vec_sqrt(dot_of_colors(axis, axis)) + 1e-30F;
  FbVec near_light = {0}, far_light = {0};
  for (int i = 0; i < 3; i++) {
    axis[i] = vec_where(differ, axis[i] / length);
    // Each channel counts by how much it tells the two apart.
    near_light += vec_abs(axis[i] * apart[i]) * near->mean[i];
    far_light += vec_abs(axis[i] * apart[i]) * far->mean[i];
  }
  model[FB_MODEL_OFFSET] = dot_of_colors(axis, far->mean);
  model[FB_MODEL_NEAR_SPREAD] =
      vec_select(differ, spread_along(near, axis, k->near_doubt), vec_splat(FB_NO_EVIDENCE));
  model[FB_MODEL_FAR_SPREAD] =
      vec_select(differ, spread_along(far, axis, k->far_doubt), vec_splat(FB_NO_EVIDENCE));
  // A place x between the roots f and b is the light (x·f + (1 − x)·b)², which is an alpha of
  // x + x·(1 − x)·(b − f) / (b + f) between f² and b².
  model[FB_MODEL_BEND] = k->linearity * (far_light - near_light) / (far_light + near_light + 1e-6F);
}

// Writes no more than `count` lanes.
FB_INLINE void store_lanes(float *to, FbVec v, int count) {
  if (count >= FB_LANES)
    vec_store(to, v);
  else
    for (int i = 0; i < count; i++)
      to[i] = v[i];
}

static void fit_models(const FbMatteConstants *constants, const FbMoments *moments, float *models,
                       float *means, ptrdiff_t apart, int count) {
  for (int x = 0; x < count; x += FB_LANES) {
    FbVec terms[FB_CELL_MOMENTS], model[FB_N_MODELS];
    FB_UNROLL
    for (int m = 0; m < FB_CELL_MOMENTS; m += 4) {
      EACH_VECTOR (i)
        terms[m + i] = vec_of_pixels((const float *)&moments[x + i] + m,
                                     (const float *)&moments[x + i + 4] + m);
      vec_transpose(terms + m);
    }
    const Gaussians near = gaussians_of(constants, terms + FB_SIDE_NEAR * FB_MOMENTS);
    const Gaussians far = gaussians_of(constants, terms + FB_SIDE_FAR * FB_MOMENTS);
    discriminate(constants, &near, &far, model);
    for (int plane = 0; plane < FB_N_MODELS; plane++)
      store_lanes(models + plane * apart + x, model[plane], count - x);
    for (int c = 0; c < 3; c++) {
      store_lanes(means + (FB_MEAN_NEAR + c) * apart + x, near.light[c], count - x);
      store_lanes(means + (FB_MEAN_FAR + c) * apart + x, far.light[c], count - x);
    }
  }
}

const FbColorModelKernels FB_KERNELS(fb_color_model_kernels) = {pull, push, fit_models};
