// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/private.h"

#include "core/base/simd.h"

#include <float.h>

// ---- Sweeping

// The distance at corner C of a triangle, from those at A and B. The triangle is unfolded into a
// plane, with A at the origin and B on the x axis, and the two distances place a virtual source on
// the far side of that axis. This is exact on any plane, whatever the triangle's shape. It gives
// NaN or infinity unless the straight way from the source to C passes between A and B.
//
// A round front bulges between A and B, by more the longer that side is. Among crumpled triangles
// that would be a short cut, taken again and again. So C is never nearer than both, and a side that
// is longer than `plain` moves the source back until the front is all but straight.
FB_INLINE FbVec across_triangle(FbVec at_a, FbVec at_b, FbVec ab, FbVec ac, FbVec bc, float plain) {
  const FbVec nearer = vec_min(at_a, at_b),
              back = FB_FRONT_STIFFNESS * vec_max(ab - plain, vec_splat(0));
  const FbVec difference = at_a - at_b;
  at_a += back;
  at_b += back;
  const FbVec half = 0.5F / ab;
  const FbVec cx = ((ac - bc) * (ac + bc) + ab * ab) * half;
  const FbVec sx = (difference * (at_a + at_b) + ab * ab) * half;
  const FbVec cy = vec_sqrt((ac - cx) * (ac + cx)), sy = vec_sqrt((at_a - sx) * (at_a + sx));
  const FbVec rise = cy + sy, crossing = sx * cy + cx * sy;
  const FbVec at_c = vec_sqrt((cx - sx) * (cx - sx) + rise * rise) - back;
  return vec_select((crossing > 0) & (crossing < ab * rise), vec_max(at_c, nearer),
                    vec_splat(INFINITY));
}

static bool relax_line(const FbSweepLine *line, int x, float *distances, int count) {
  FbInts changed = {0};
  for (int i = x; i < x + count; i += FB_LANES) {
    const FbVec left = vec_load(line->before + i - 1), middle = vec_load(line->before + i);
    const FbVec right = vec_load(line->before + i + 1), old = vec_load(distances + i);
    const FbVec from_left = vec_load(line->from_left + i), straight = vec_load(line->straight + i);
    const FbVec from_right = vec_load(line->from_right + i);
    FbVec best = vec_min(vec_min(left + from_left, right + from_right), middle + straight);
    // Against the way that the front runs, there is nothing to gain.
    if (!vec_any((best <= FLT_MAX) &
                 (vec_min(vec_min(left, right), middle) < old * (1 - FB_SWEEP_PRECISION))))
      continue;
    best = vec_min(across_triangle(middle, left, vec_load(line->along + i - 1), straight, from_left,
                                   line->plain),
                   best);
    best = vec_min(across_triangle(middle, right, vec_load(line->along + i), straight, from_right,
                                   line->plain),
                   best);
    const FbInts better = best < old * (1 - FB_SWEEP_PRECISION);
    vec_store(distances + i, vec_select(better, best, old));
    changed |= better;
  }
  return vec_any(changed);
}

// ---- Looking up a pixel's distance, by joint bilateral upsampling

FB_INLINE FbVec places_in_row(FbCellRow row, int x, int width) {
  const FbVec columns = (FbVec){FB_LANE_NUMBERS} + ((float)x + 0.5F);
  return vec_clamp(columns * row.step - 0.5F, 0, (float)(width - 1));
}

FB_INLINE FbInts clamp_cells(FbInts cells, int count) {
  return cells - (cells < 0) + (cells >= count);
}

// How far a disparity is from all that a cell answers for.
FB_INLINE FbVec misfit_of(const FbTerrain *terrain, FbInts cells, FbVec disparity) {
  return vec_max(vec_abs(vec_gather(terrain->guide[0], cells) - disparity) -
                     vec_gather(terrain->slack, cells),
                 vec_splat(0));
}

// Replaces each cell that does not fit by one across the outline, if that fits better.
FB_INLINE FbVec choose_side(const FbTerrain *terrain, FbInts *cells, FbVec disparity) {
  const FbInts own = *cells;
  FbVec misfit = misfit_of(terrain, own, disparity);
  for (int side = 0; side < 2 && vec_any(misfit > 0); side++) {
    FbInts others;
    for (int i = 0; i < FB_LANES; i++)
      others[i] = terrain->other_side[side][own[i]];
    const FbVec other = misfit_of(terrain, others, disparity);
    const FbInts better = other < misfit;
    *cells = (others & better) | (*cells & ~better);
    misfit = vec_min(other, misfit);
  }
  return misfit;
}

static void look_up_by_depth(const FbGeodesic *field, FbCellRow row, int x, const float *z,
                             float *distances, int count) {
  const FbTerrain terrain = *field->terrain;
  const FbSize size = terrain.size;
  const float y = CLAMP(row.y, 0, size.height - 1), down = y - (float)(int)y;
  const int rows[2] = {(int)y * size.width, MIN((int)y + 1, size.height - 1) * size.width};
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec depth = vec_load(z + i), places = places_in_row(row, x + i, size.width);
    const FbVec disparity =
        vec_clamp(terrain.middle / depth, 1 / FB_TERRAIN_RANGE, FB_TERRAIN_RANGE);
    const FbInts left = vec_truncate(places);
    const FbVec across = places - vec_from_ints(left);
    FbVec misfits[4], nearness[4], found[4], least = vec_splat(FLT_MAX);
    EACH_VECTOR (k) {
      FbInts cells = clamp_cells(left + k % 2, size.width) + rows[k / 2];
      misfits[k] = choose_side(&terrain, &cells, disparity);
      nearness[k] = vec_gather(terrain.guide[0], cells);
      found[k] = vec_gather(field->distances, cells);
      least = vec_min(misfits[k], least);
    }
    // A cell that fits 1% worse than the best has no say. Weighing by nearness is
    // perspective-correct.
    const FbVec strictness = 100 / disparity;
    FbVec sum = {0}, reached = {0}, unreached = {0};
    EACH_VECTOR (k) {
      const FbVec near = (k % 2 ? across : 1 - across) * (k / 2 ? down : 1 - down) + 1e-6F;
      const FbVec weight =
          near * nearness[k] * vec_max(1 - (misfits[k] - least) * strictness, vec_splat(0));
      const FbInts finite = found[k] <= FLT_MAX;
      sum += vec_where(finite, weight * found[k]);
      reached += vec_where(finite, weight);
      unreached += vec_where(~finite, weight);
    }
    vec_store(distances + i, vec_select((reached > unreached) & (depth <= FLT_MAX),
                                        sum / reached * row.scale, vec_splat(INFINITY)));
  }
}

// Lightness and two opponent colors. Hue parts things that shading does not, so it counts for more.
FB_INLINE void guide_of(const float *rgba, FbVec guide[3]) {
  const VecChannels light = block_channels(rgba);
  const FbVec r = vec_sqrt(vec_clamp(light.r, 0, 4)), g = vec_sqrt(vec_clamp(light.g, 0, 4));
  const FbVec b = vec_sqrt(vec_clamp(light.b, 0, 4));
  guide[0] = 0.3F * r + 0.6F * g + 0.1F * b;
  guide[1] = 1.5F * (r - g);
  guide[2] = (r + g) / 2 - b;
}

static void to_guide(const float *rgba, float *const guide[3], int count) {
  for (int i = 0; i < count; i += FB_LANES) {
    FbVec colors[3];
    guide_of(rgba + 4 * i, colors);
    for (int c = 0; c < 3; c++)
      vec_store(guide[c] + i, colors[c]);
  }
}

// The cells on an edge have a mixed color, so this takes in three by three, under a quadratic
// B-spline.
static void look_up_by_color(const FbGeodesic *field, FbCellRow row, int x, const float *rgba,
                             float *distances, int count) {
  const FbTerrain terrain = *field->terrain;
  const FbSize size = terrain.size;
  const float y = CLAMP(row.y, 0, size.height - 1);
  const int middle_row = (int)(y + 0.5F);
  const float v = y - (float)middle_row;
  const float down[3] = {(0.5F - v) * (0.5F - v) / 2, 0.75F - v * v, (0.5F + v) * (0.5F + v) / 2};
  for (int i = 0; i < count; i += FB_LANES) {
    const FbVec places = places_in_row(row, x + i, size.width);
    const FbInts middle = vec_truncate(places + 0.5F);
    const FbVec u = places - vec_from_ints(middle);
    const FbVec across[3] = {(0.5F - u) * (0.5F - u) / 2, 0.75F - u * u,
                             (0.5F + u) * (0.5F + u) / 2};
    FbVec color[3] = {{0}}, sum = {0}, total = {0};
    if (rgba)
      guide_of(rgba + 4 * i, color);
    FB_UNROLL
    for (int k = 0; k < 9; k++) {
      const FbInts cells = clamp_cells(middle + (k % 3 - 1), size.width) +
                           CLAMP(middle_row + k / 3 - 1, 0, size.height - 1) * size.width;
      FbVec unlike = vec_splat(FB_LIKE_COLORS * FB_LIKE_COLORS);
      for (int c = 0; rgba && c < 3; c++) {
        const FbVec difference = vec_gather(terrain.guide[c], cells) - color[c];
        unlike += difference * difference;
      }
      const FbVec weight = across[k % 3] * down[k / 3] / (unlike * unlike);
      sum += weight * vec_gather(field->distances, cells);
      total += weight;
    }
    vec_store(distances + i, sum / total * row.scale);
  }
}

const FbGeodesicKernels FB_KERNELS(fb_geodesic_kernels) = {relax_line, look_up_by_depth, to_guide,
                                                           look_up_by_color};
