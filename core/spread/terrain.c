// SPDX-License-Identifier: GPL-3.0-or-later
// The surfaces of the scene, as a grid of cells with a length for the link between each two
// neighbors.
//
// With depth, all is done on disparity (1/z), in which a plane of the scene is a linear ramp:
//
// 1. The noise of each patch is estimated from the median of its second differences.
// 2. Holes that lie within one surface are bridged.
// 3. A shock filter turns soft outlines into steps, and links are cut at the steps. A step counts
//    only as far as the slope beside it does not explain it, so a receding floor stays whole.
// 4. Local linear regression smooths each surface, so that roughness adds nothing to a path.
// 5. Each cell near an outline notes a cell on its other side, for pixels that lie there.
// 6. Specks that are left without a link get one, so that they do not stay gray amid color.
//
// Without depth the picture is the surface (a Beltrami embedding): near a strong edge, a link is as
// long as its ends differ in color.
#include "core/spread/private.h"

// Neighbors whose disparities differ by this fraction, beyond what slope, noise and rounding
// explain, lie across a gap. It is 3 cm at 1.5 m, which parts a chair from the desk that it is at.
static const float gap_fraction = 0.02F;

enum {
  PATCH_SIDE = 16,   // cells that share an estimate of noise
  SLOPE_STEPS = 9,   // to each side of a step. A soft outline may be up to half as wide as both
  OUTLINE_REACH = 8, // cells from an outline, in which a pixel may belong to the other side
  SPECKS_IN_PICTURE = 2000, // a surface is a speck if so many would fit
};

typedef struct {
  FbTerrain *terrain;
  const FbDepth *depth;
  GCancellable *cancellable;
  float *disparity; // `terrain->middle` / z, and 0 for sky
  float *measured;  // the same before smoothing
  float *error;     // how far noise and rounding may have moved it
  bool *holes;
  bool *cuts[2];                   // of the link to the right, and of the one down
  int8_t *leans[2];                // the sign of the step there, if it is half of what makes a cut
  int radius;                      // of the smoothing
  double rays[2][FB_TERRAIN_SIDE]; // x / z of each column, and y / z of each row
  GError *failure;
} Survey;

// A row or a column.
typedef struct {
  int first, step, count;
  bool *cuts;
  int8_t *leans;
} GridLine;

typedef void (*LineFunc)(const Survey *survey, GridLine line);

typedef struct {
  const Survey *survey;
  LineFunc func;
  bool upright;
} LinePass;

static void pass_over_lines(FbRect lines, FbScratch *scratch, void *data) {
  const LinePass *pass = data;
  const FbSize size = pass->survey->terrain->size;
  const bool upright = pass->upright;
  GridLine line = {0, upright ? size.width : 1, upright ? size.height : size.width,
                   pass->survey->cuts[upright], pass->survey->leans[upright]};
  for (int i = lines.x; i < fb_rect_right(lines); i++) {
    line.first = upright ? i : i * size.width;
    pass->func(pass->survey, line);
  }
}

// Rows first, and then columns. If that is cancelled, so is the whole survey.
static void for_each_line(const Survey *survey, LineFunc func) {
  const FbSize size = survey->terrain->size;
  for (int upright = 0; upright < 2; upright++)
    fb_parallel_tiles((FbRect){0, 0, upright ? size.width : size.height, 1}, (FbSize){64, 1},
                      pass_over_lines, &(LinePass){survey, func, upright}, survey->cancellable,
                      NULL);
}

// ---- Noise and holes

// Sorts the values, of which there must be some. For so few, insertion beats fb_sort_floats().
static float median_of_few(float *values, int count) {
  for (int i = 1; i < count; i++) {
    const float value = values[i];
    int j = i;
    for (; j > 0 && values[j - 1] > value; j--)
      values[j] = values[j - 1];
    values[j] = value;
  }
  return values[count / 2];
}

static void estimate_error(FbRect patch, FbScratch *scratch, void *data) {
  const Survey *survey = data;
  const int width = survey->terrain->size.width;
  const float *q = survey->disparity;
  const FbRect inner = fb_rect_intersect(
      fb_rect_grow(patch, 1, 1), fb_rect_grow(fb_rect_of_size(survey->terrain->size), -1, -1));
  float bends[(PATCH_SIDE + 2) * (PATCH_SIDE + 2)];
  int count = 0;
  for (int y = inner.y; y < fb_rect_bottom(inner); y += 2)
    for (int x = inner.x; x < fb_rect_right(inner); x += 2) {
      const int i = y * width + x;
      if (q[i] > 0 && !survey->holes[i])
        bends[count++] = (fabsf(q[i - 1] - 2 * q[i] + q[i + 1]) +
                          fabsf(q[i - width] - 2 * q[i] + q[i + width])) /
                         (2 * q[i]);
    }
  float mean = 0;
  for (int k = 0; k < count; k++)
    mean += bends[k] / count;
  // For Gaussian noise the median is 1.8 σ, and this is 3 σ. Much more than 5% is not noise but
  // foliage. A sensor's terraces escape the median but not the mean: half a step of a Kinect at 2 m
  // is 0.3%.
  const float grain = count > 0 ? fminf(1.65F * median_of_few(bends, count), 0.05F) : 0;
  const float noise = fmaxf(grain, fminf(4 * mean, 0.003F));
  const double middle = survey->terrain->middle;
  for (int y = patch.y; y < fb_rect_bottom(patch); y++)
    for (int i = y * width + patch.x; i < y * width + fb_rect_right(patch); i++) {
      const float z = q[i] > 0 ? (float)(middle / q[i]) : 0;
      const float rounding = z > 0 ? fminf(fb_depth_rounding(survey->depth, z) / z, 1) : 0;
      survey->error[i] = q[i] * MAX(noise, 0.75F * rounding);
    }
}

// The most that two cells of one surface differ by, slope aside.
static float allowance(const Survey *survey, int a, int b) {
  const float *q = survey->disparity;
  return MAX(gap_fraction * MAX(q[a], q[b]), 1.1F * (survey->error[a] + survey->error[b]));
}

// Of the measured cells from `k` on, in a `direction` of the line. NaN if there are too few.
static float slope_beside_hole(const Survey *survey, GridLine line, int k, int direction) {
  const int start = line.first + k * line.step, step = direction * line.step;
  int n = 0;
  while (n < 16 && k + (n + 1) * direction >= 0 && k + (n + 1) * direction < line.count &&
         !survey->holes[start + (n + 1) * step])
    n++;
  return n < 3 ? NAN
               : (survey->disparity[start + n * step] - survey->disparity[start]) / (n * direction);
}

static void span_holes(const Survey *survey, GridLine line) {
  float *q = survey->disparity;
  for (int k = 0, last = -1; k < line.count; k++) {
    const int b = line.first + k * line.step, a = line.first + last * line.step, span = k - last;
    if (survey->holes[b])
      continue;
    if (last >= 0 && span > 1 && q[a] > 0 && q[b] > 0) {
      const float rise = q[b] - q[a], room = allowance(survey, a, b);
      const float before = slope_beside_hole(survey, line, last, -1) * span;
      const float after = slope_beside_hole(survey, line, k, 1) * span;
      const float spare = room + fabsf(rise) / 4;
      const bool continues =
          fabsf(rise) <= room || (fabsf(rise - before) <= spare && fabsf(rise - after) <= spare);
      for (int j = 1; continues && j < span; j++) {
        q[a + j * line.step] = q[a] + rise * j / span;
        survey->holes[a + j * line.step] = false;
      }
    }
    last = k;
  }
}

// ---- Outlines

// Of `count` steps, from the one after `q` on in a `direction`, along the sign of `sign`. On a
// receding floor this is needed at every cell, so it sorts without a branch.
static float median_step(const float *q, int stride, int direction, int count, float sign) {
  float steps[SLOPE_STEPS];
#pragma GCC unroll 9
  for (int i = 0; i < SLOPE_STEPS; i++) {
    const int at = i * direction * stride;
    float step = i < count ? (q[at + stride] - q[at]) * copysignf(1, sign) : INFINITY;
#pragma GCC unroll 9
    for (int j = 0; j < i; j++) {
      const float higher = step > steps[j] ? step : steps[j];
      steps[j] = step < steps[j] ? step : steps[j];
      step = higher;
    }
    steps[i] = step;
  }
  return steps[count / 2];
}

// How much of the step after cell `k` is more than the slope on either side of it accounts for, in
// allowances and with its sign. Less than a half is given as 0.
static float excess_step(const Survey *survey, GridLine line, int k) {
  const int i = line.first + k * line.step;
  const float *q = survey->disparity + i;
  if (q[0] == 0 || q[line.step] == 0)
    return 0;
  const float step = q[line.step] - q[0], room = allowance(survey, i, i + line.step);
  // One level of a coarse map is never part of an outline.
  if (fabsf(step) <= room / 2 ||
      fabsf(step) <= 0.7F * (survey->error[i] + survey->error[i + line.step]))
    return 0;
  float slope = 0;
  for (int side = -1; side <= 1; side += 2) {
    const int count = MIN(side > 0 ? line.count - 2 - k : k, SLOPE_STEPS);
    if (count > 2)
      slope = fmaxf(slope, median_step(q + side * line.step, line.step, side, count, step));
  }
  // Where the grid does not divide the map evenly, some steps of a plane are twice as large.
  const float excess = (fabsf(step) - 2 * slope) / room;
  return excess > 0.5F ? copysignf(excess, step) : 0;
}

static void sharpen_outlines(const Survey *survey, GridLine line) {
  float excess[FB_TERRAIN_SIDE] = {0};
  for (int k = 0; k + 1 < line.count; k++)
    excess[k] = excess_step(survey, line, k);
  float *q = survey->disparity + line.first;
  for (int k = 0, end = 0; k < line.count; k = MAX(end, k + 1)) {
    float total = 0;
    for (end = k; excess[end] * excess[k] > 0; end++)
      total += fabsf(excess[end]);
    const float from = q[k * line.step], to = q[end * line.step];
    for (int j = k + 1; total > 1 && j < end; j++)
      q[j * line.step] = fabsf(q[j * line.step] - from) < fabsf(q[j * line.step] - to) ? from : to;
  }
}

static void cut_links(const Survey *survey, GridLine line) {
  const float *q = survey->disparity;
  for (int k = 0, i = line.first; k < line.count; k++, i += line.step) {
    const float excess = k + 1 < line.count ? excess_step(survey, line, k) : 0;
    line.leans[i] = (int8_t)((excess > 0) - (excess < 0));
    line.cuts[i] = k + 1 == line.count || q[i] == 0 || q[i + line.step] == 0 || fabsf(excess) > 1;
  }
}

// Hysteresis, as in Canny's edge detector: a cut runs on through smaller steps of its sign. One
// link that noise had left whole would let color through.
static void follow_outlines(const Survey *survey, int axis) {
  const FbSize size = survey->terrain->size;
  const int count = size.width * size.height;
  const int along = axis ? size.width : 1, across = axis ? 1 : size.width;
  const int8_t *leans = survey->leans[axis];
  bool *cuts = survey->cuts[axis];
  for (int direction = -1; direction <= 1; direction += 2)
    for (int i = direction > 0 ? 0 : count - 1; i >= 0 && i < count; i += direction)
      for (int k = -1; k <= 1 && leans[i] && cuts[i]; k++) {
        const int j = i + direction * across + k * along;
        if (j >= 0 && j < count && leans[j] == leans[i])
          cuts[j] = true;
      }
}

// Gives each cell at a cut the one across it, if that is nearer (`sign` is 1) or farther (−1).
// Returns how many it has put in `queue`.
static int look_across_cuts(const Survey *survey, int sign, int32_t *others, int *queue) {
  const FbSize size = survey->terrain->size;
  const int count = size.width * size.height;
  const float *q = survey->disparity;
  int length = 0;
  for (int i = 0; i < count; i++)
    for (int axis = 0; axis < 2; axis++) {
      const int j = i + (axis ? size.width : 1);
      if (!survey->cuts[axis][i] || j >= count || (!axis && j % size.width == 0) || q[i] == q[j])
        continue;
      const int own = (q[j] - q[i]) * sign > 0 ? i : j, other = i + j - own;
      if (others[own] == own && q[other] > 0)
        others[queue[length++] = own] = other;
    }
  return length;
}

// A breadth-first search hands those on within each surface.
static void note_other_side(FbRect which, FbScratch *scratch, void *data) {
  const Survey *survey = data;
  int32_t *others = survey->terrain->other_side[which.x];
  const FbSize size = survey->terrain->size;
  const int count = size.width * size.height, steps[2] = {1, size.width};
  const float *q = survey->disparity;
  for (int i = 0; i < count; i++)
    others[i] = i;
  int *queue = fb_scratch_new(scratch, int, count);
  int length = look_across_cuts(survey, which.x ? -1 : 1, others, queue);
  for (int ring = 1, next = 0; ring < OUTLINE_REACH; ring++)
    for (const int end = length; next < end; next++)
      for (int side = 0; side < 4; side++) {
        const int i = queue[next], axis = side % 2, j = i + (side < 2 ? 1 : -1) * steps[axis];
        if (j < 0 || j >= count || others[j] != j || j == others[i])
          continue;
        const bool in_sky = q[i] == 0 && q[j] == 0 && (axis || i / size.width == j / size.width);
        if (in_sky || !survey->cuts[axis][MIN(i, j)])
          others[queue[length++] = j] = others[i];
      }
}

// A cell answers for the pixels between it and its neighbors.
static void measure_slack(const Survey *survey, GridLine line) {
  const float *guide = survey->terrain->guide[0];
  float before = 0;
  for (int k = 0, i = line.first; k < line.count; k++, i += line.step) {
    const float after = line.cuts[i] ? 0 : fabsf(guide[i + line.step] - guide[i]);
    survey->terrain->slack[i] += MAX(before, after);
    before = after;
  }
}

// ---- Smoothing

// Each cell takes its value on the straight line that best fits the cells within the radius, up to
// the nearest cuts. That leaves a plane as it is, even at its borders.
static void smooth_line(const Survey *survey, GridLine line) {
  double sums[FB_TERRAIN_SIDE + 1] = {0}, moments[FB_TERRAIN_SIDE + 1] = {0};
  const int radius = survey->radius;
  g_assert(radius > 0 && radius < FB_TERRAIN_SIDE);
  const double per_window = 1.0 / (2 * radius + 1);
  for (int start = 0, count = 0; start < line.count; start += count) {
    const int first = line.first + start * line.step;
    float *q = survey->disparity + first;
    count = 0;
    do {
      sums[count + 1] = sums[count] + q[count * line.step];
      moments[count + 1] = moments[count] + (double)q[count * line.step] * count;
    } while (!line.cuts[first + count++ * line.step]);
    for (int k = 0; k < count && count > 2; k++) {
      const int from = MAX(k - radius, 0), to = MIN(k + radius + 1, count), n = to - from;
      const double sum = sums[to] - sums[from], middle = (from + to - 1) / 2.0;
      if (n == 2 * radius + 1) {
        q[k * line.step] = (float)(sum * per_window);
        continue;
      }
      const double slope = (moments[to] - moments[from] - middle * sum) * 12 / (n * (n * n - 1.0));
      q[k * line.step] = MAX((float)(sum / n + slope * (k - middle)), q[k * line.step] / 2);
    }
  }
}

// Wide windows flatten long terraces, but may move a cell only within its error, which spares
// folds.
static void smooth_surfaces(Survey *survey) {
  static const int radii[] = {14, 6, 2, 1};
  const int count = survey->terrain->size.width * survey->terrain->size.height;
  float *q = survey->disparity;
  memcpy(survey->measured, q, sizeof *q * (size_t)count);
  for (size_t pass = 0; pass < G_N_ELEMENTS(radii); pass++) {
    survey->radius = radii[pass];
    for_each_line(survey, smooth_line);
    for (int i = 0; survey->radius > 2 && i < count; i++) {
      const float measured = survey->measured[i], room = survey->error[i];
      q[i] = CLAMP(q[i], measured - room, measured + room);
    }
  }
}

// ---- Links

// A link joins these two corners of a square of four cells, which are numbered in reading order.
static const int link_ends[FB_LINK_KINDS][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}};

static inline float length_in_scene(const Survey *survey, int ax, int ay, int bx, int by) {
  const FbTerrain *terrain = survey->terrain;
  const double a = terrain->z[ay * terrain->size.width + ax],
               b = terrain->z[by * terrain->size.width + bx];
  const double dx = survey->rays[0][bx] * b - survey->rays[0][ax] * a;
  const double dy = survey->rays[1][by] * b - survey->rays[1][ay] * a;
  const double unit = 1.0 / terrain->middle;
  return sqrtf((float)((dx * dx + dy * dy + (b - a) * (b - a)) * (unit * unit)));
}

static float link_in_scene(const Survey *survey, int x, int y, int kind) {
  const int width = survey->terrain->size.width, i = y * width + x;
  const int ax = x + link_ends[kind][0], bx = x + link_ends[kind][1] % 2;
  const int by = y + link_ends[kind][1] / 2, a = y * width + ax, b = by * width + bx;
  const bool *right = survey->cuts[0] + i, *down = survey->cuts[1] + i;
  const float *q = survey->measured;
  bool cut = kind == FB_LINK_ALONG ? *right : *down;
  // A slanting link holds if there is a way round by a corner, or along a stem one cell wide.
  if (kind == FB_LINK_DIAGONAL)
    cut = (right[0] || down[1]) && (down[0] || right[width]);
  else if (kind == FB_LINK_ANTIDIAGONAL)
    cut = (right[0] || down[0]) && (down[1] || right[width]);
  if (cut &&
      (kind < FB_LINK_DIAGONAL || q[a] == 0 || fabsf(q[a] - q[b]) > gap_fraction * MAX(q[a], q[b])))
    return INFINITY;
  return length_in_scene(survey, ax, y, bx, by);
}

// `measured` holds how surely each cell is at an edge.
static float link_on_picture(const Survey *survey, int x, int y, int kind) {
  // From black to white is as far as this part of the picture's longer side.
  const float toll = 0.6F;
  const FbTerrain *terrain = survey->terrain;
  const int width = terrain->size.width;
  const int ax = x + link_ends[kind][0], bx = x + link_ends[kind][1] % 2;
  const int by = y + link_ends[kind][1] / 2, a = y * width + ax, b = by * width + bx;
  float contrast = 0;
  for (int c = 0; c < 3; c++)
    contrast += powf(terrain->guide[c][a] - terrain->guide[c][b], 2);
  const FbSize layer = terrain->view.layer;
  const double detour =
      toll * MAX(layer.width, layer.height) * (survey->measured[a] + survey->measured[b]) / 2;
  const double dx = (bx - ax) * fb_view_step_x(terrain->view);
  const double dy = (by - y) * fb_view_step_y(terrain->view);
  return (float)(sqrt(dx * dx + dy * dy + detour * detour * contrast) / terrain->middle);
}

static void set_link(const FbTerrain *terrain, int x, int y, int kind, float length) {
  const FbLinks *links = terrain->links;
  const int turned = kind < FB_LINK_DIAGONAL ? FB_LINK_ACROSS - kind : kind;
  links[0].lengths[kind][y * links[0].stride + x] = length;
  links[1].lengths[turned][x * links[1].stride + y] = length;
}

static void measure_links(FbRect rows, FbScratch *scratch, void *data) {
  const Survey *survey = data;
  const FbSize size = survey->terrain->size;
  for (int kind = 0; kind < FB_LINK_KINDS; kind++) {
    const int bottom = MIN(fb_rect_bottom(rows), size.height - (kind != FB_LINK_ALONG));
    for (int x = 0; x < size.width - (kind != FB_LINK_ACROSS); x++)
      for (int y = rows.y; y < bottom; y++)
        set_link(survey->terrain, x, y, kind,
                 survey->depth ? link_in_scene(survey, x, y, kind)
                               : link_on_picture(survey, x, y, kind));
  }
}

// ---- Specks

// Floods the surface of cell `start` into `queue`, and marks it with `label`. Returns its size, or
// 0 as soon as it is seen to be no speck. Filled holes do not count towards that.
static int flood_speck(const Survey *survey, int start, int label, int *labels, int *queue) {
  const FbTerrain *terrain = survey->terrain;
  const int width = terrain->size.width;
  const int most = width * terrain->size.height / SPECKS_IN_PICTURE;
  int length = 0, measured = 0;
  labels[queue[length++] = start] = label;
  for (int next = 0; next < length; next++) {
    const int i = queue[next];
    measured += !survey->holes[i];
    if (measured > most)
      return 0;
    for (int k = 0; k < 9; k++) {
      const int dx = k % 3 - 1, dy = k / 3 - 1, j = i + dy * width + dx;
      if (k == 4 || !fb_is_linked(terrain->links, i % width, i / width, dx, dy) ||
          labels[j] == label)
        continue;
      if (labels[j] != 0) // an earlier flood found it to be large
        return 0;
      labels[queue[length++] = j] = label;
    }
  }
  return length;
}

// Links a speck to the neighbor that is nearest in depth. One link is a dead end, so it makes no
// bridge between two surfaces.
static bool link_speck(const Survey *survey, const int *labels, const int *cells, int count) {
  const FbTerrain *terrain = survey->terrain;
  const FbSize size = terrain->size;
  float least = INFINITY;
  FbRect best = {0}; // from one cell to the other
  for (int k = 0; k < 4 * count; k++) {
    const int i = cells[k / 4], x = i % size.width, y = i / size.width;
    const int dx = (int[]){1, -1, 0, 0}[k % 4], dy = (int[]){0, 0, 1, -1}[k % 4];
    const int j = i + dy * size.width + dx;
    if (!fb_rect_contains(fb_rect_of_size(size), (FbRect){x + dx, y + dy, 1, 1}) ||
        labels[j] == labels[i] || !(fabsf(terrain->z[j] - terrain->z[i]) < least))
      continue;
    least = fabsf(terrain->z[j] - terrain->z[i]);
    best = (FbRect){MIN(x, x + dx), MIN(y, y + dy), abs(dx), abs(dy)};
  }
  if (isfinite(least))
    set_link(terrain, best.x, best.y, best.height ? FB_LINK_ACROSS : FB_LINK_ALONG,
             length_in_scene(survey, best.x, best.y, fb_rect_right(best), fb_rect_bottom(best)));
  return isfinite(least);
}

// Every speck has a cut to the right of some cell. One that is linked to another speck is flooded
// again, together with that.
static void link_specks(const Survey *survey, FbScratch *scratch) {
  const FbTerrain *terrain = survey->terrain;
  const int count = terrain->size.width * terrain->size.height;
  int *queue = fb_scratch_new(scratch, int, count), *labels = fb_scratch_new(scratch, int, count);
  memset(labels, 0, sizeof *labels * (size_t)count);
  for (int i = 0; i < count; i++)
    for (bool linked = survey->cuts[0][i] && !labels[i] && isfinite(terrain->z[i]); linked;) {
      const int length = flood_speck(survey, i, i + 1, labels, queue);
      linked = length > 0 && link_speck(survey, labels, queue, length);
      for (int k = 0; linked && k < length; k++)
        labels[queue[k]] = 0;
    }
}

// ---- The two surveys

static void read_disparity(FbRect rect, FbScratch *scratch, void *data) {
  const Survey *survey = data;
  const FbTerrain *terrain = survey->terrain;
  const FbTile z = fb_tile_new(scratch, rect, 1);
  fb_depth_read(survey->depth, scratch, terrain->view, rect, z.pixels, z.stride);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int x = 0, i = y * rect.width; x < rect.width; x++, i++) {
      const float depth = *fb_tile_at(&z, x, y), q = terrain->middle / depth;
      terrain->guide[0][i] = isinf(depth) ? 0 : CLAMP(q, 1 / FB_TERRAIN_RANGE, FB_TERRAIN_RANGE);
    }
}

static void survey_scene(Survey *survey, FbScratch *scratch) {
  FbTerrain *terrain = survey->terrain;
  const FbRect all = fb_rect_of_size(terrain->size);
  const int count = all.width * all.height;
  memcpy(survey->disparity, terrain->guide[0], sizeof(float) * (size_t)count);
  fb_depth_read_holes(survey->depth, scratch, terrain->size, survey->holes);
  fb_parallel_tiles(all, (FbSize){PATCH_SIDE, PATCH_SIDE}, estimate_error, survey, NULL, NULL);
  bool *filled = memcpy(fb_scratch_new(scratch, bool, count), survey->holes, (size_t)count);
  for_each_line(survey, span_holes);
  for_each_line(survey, sharpen_outlines);
  for_each_line(survey, cut_links);
  if (g_cancellable_is_cancelled(survey->cancellable))
    return;
  follow_outlines(survey, 0);
  follow_outlines(survey, 1);
  // The pixels of a bridged hole still have the depth that it was filled with.
  for (int i = 0; i < count; i++) {
    if (!filled[i] || survey->holes[i])
      terrain->guide[0][i] = survey->disparity[i];
    terrain->slack[i] = allowance(survey, i, i) / 2;
  }
  for_each_line(survey, measure_slack);
  fb_parallel_tiles((FbRect){0, 0, 2, 1}, (FbSize){1, 1}, note_other_side, survey, NULL,
                    &survey->failure);
  smooth_surfaces(survey);
  for (int i = 0; i < count; i++)
    terrain->z[i] = survey->measured[i] > 0 ? terrain->middle / survey->disparity[i] : INFINITY;
}

// An edge is where the blurred picture is still steep, which texture and grain are not.
static void survey_picture(Survey *survey, FbScratch *scratch) {
  const float faint = 0.012F, strong = 0.04F; // changes from cell to cell of a full-size grid
  FbTerrain *terrain = survey->terrain;
  const FbSize size = terrain->size;
  const int count = size.width * size.height;
  for (int i = 0; i < count; i++) {
    survey->cuts[0][i] = i % size.width + 1 == size.width;
    survey->cuts[1][i] = i + size.width >= count;
    survey->measured[i] = 0;
    terrain->z[i] = terrain->middle;
  }
  float *blurred = survey->disparity;
  for (int c = 0; c < 3; c++) {
    for (int i = 0; i < count; i++)
      blurred[i] = terrain->guide[c][i] + 10; // smoothing is for positive values
    for (survey->radius = 2; survey->radius > 0; survey->radius--)
      for_each_line(survey, smooth_line);
    for (int i = 0; i < count; i++) {
      const float across = survey->cuts[0][i] ? 0 : blurred[i + 1] - blurred[i];
      const float down = survey->cuts[1][i] ? 0 : blurred[i + size.width] - blurred[i];
      survey->measured[i] += across * across + down * down;
    }
  }
  for (int i = 0; i < count; i++) {
    const float sure = (sqrtf(survey->measured[i]) - faint) / (strong - faint);
    survey->measured[i] = CLAMP(sure, 0, 1);
  }
}

static void take_survey(FbScratch *scratch, void *data) {
  Survey *survey = data;
  const FbSize size = survey->terrain->size;
  const int count = size.width * size.height;
  survey->disparity = fb_scratch_new(scratch, float, count);
  survey->measured = fb_scratch_new(scratch, float, count);
  survey->error = fb_scratch_new(scratch, float, count);
  survey->holes = fb_scratch_new(scratch, bool, count);
  for (int axis = 0; axis < 2; axis++) {
    survey->cuts[axis] = fb_scratch_new(scratch, bool, count);
    survey->leans[axis] = fb_scratch_new(scratch, int8_t, count);
  }
  for (int i = 0; i < FB_TERRAIN_SIDE; i++) {
    survey->rays[0][i] = fb_front_x(survey->terrain->view, i) / survey->terrain->focal;
    survey->rays[1][i] = fb_front_y(survey->terrain->view, i) / survey->terrain->focal;
  }
  (survey->depth ? survey_scene : survey_picture)(survey, scratch);
  fb_parallel_tiles(fb_rect_of_size(size), (FbSize){size.width, 16}, measure_links, survey,
                    survey->cancellable, NULL);
  if (survey->depth && !g_cancellable_is_cancelled(survey->cancellable))
    link_specks(survey, scratch);
}

static bool read_guide_colors(FbTerrain *terrain, const FbJob *job, GError **error) {
  const FbJob small = {job->settings, job->inputs, terrain->view, .cancellable = job->cancellable};
  g_autoptr(FbStage) graph =
      fb_source_stage(&small, job->inputs->picture, "terrain", FB_PREMULTIPLIED, error);
  g_autoptr(FbPicture) colors = fb_picture_new(fb_format_named("RGBA float", NULL), terrain->size,
                                               fb_rect_of_size(terrain->size), error);
  if (!colors || !fb_encode(graph, colors, job->cancellable, error))
    return false;
  fb_geodesic_kernels()->to_guide((const float *)colors->pixels, terrain->guide,
                                  terrain->size.width * terrain->size.height);
  return true;
}

// ---- The terrain

static void terrain_clear(void *data) {
  fb_free(((FbTerrain *)data)->memory);
  g_free(((FbTerrain *)data)->key);
}

void fb_terrain_unref(void *terrain) {
  g_atomic_rc_box_release_full(terrain, terrain_clear);
}

static bool allocate_terrain(FbTerrain *terrain, GError **error) {
  const FbSize size = terrain->size, sizes[2] = {size, {size.height, size.width}};
  const size_t plane = (size_t)(size.width * size.height) + FB_ROW_SLACK;
  size_t linked = 0;
  for (int turn = 0; turn < 2; turn++) {
    terrain->links[turn] =
        (FbLinks){sizes[turn], fb_round_up(sizes[turn].width, FB_SWEEP_BLOCK) + FB_ROW_SLACK};
    terrain->links[turn].plain =
        terrain->has_depth
            ? INFINITY
            : (float)(fmax(fb_view_step_x(terrain->view), fb_view_step_y(terrain->view)) /
                      terrain->middle) *
                  1.01F;
    linked += FB_LINK_KINDS * fb_links_floats(&terrain->links[turn]);
  }
  float *next = terrain->memory = fb_alloc(sizeof(float) * (linked + 5 * plane), error);
  if (!next)
    return false;
  for (size_t i = 0; i < linked; i++)
    next[i] = INFINITY;
  for (int k = 0; k < 2 * FB_LINK_KINDS; k++) {
    terrain->links[k % 2].lengths[k / 2] = next + FB_ROW_SLACK;
    next += fb_links_floats(&terrain->links[k % 2]);
  }
  terrain->z = next;
  for (int c = 0; c < (terrain->has_depth ? 1 : 3); c++)
    terrain->guide[c] = next + (1 + c) * plane;
  if (terrain->has_depth) {
    terrain->slack = next + 2 * plane;
    terrain->other_side[0] = (int32_t *)(next + 3 * plane);
    terrain->other_side[1] = (int32_t *)(next + 4 * plane);
  }
  return true;
}

FbTerrain *fb_terrain_get(const FbJob *job, const FbDepth *depth, GError **error) {
  const FbSize layer = job->view.layer;
  const double focal =
      fb_focal_length(layer, depth ? fb_depth_info(depth)->fov : job->settings->depth.fov);
  g_autofree char *source =
      depth ? fb_depth_key(depth) : g_strdup_printf("flat %u", job->inputs->picture->serial);
  g_autofree char *key = g_strdup_printf("%s %d %d %a", source, layer.width, layer.height, focal);
  g_autoptr(FbTerrain) terrain = fb_memo_find(job->memo, "spread-terrain", key);
  if (terrain)
    return g_steal_pointer(&terrain);

  terrain = g_atomic_rc_box_new0(FbTerrain);
  terrain->key = g_steal_pointer(&key);
  terrain->view = fb_view_within(layer, FB_TERRAIN_SIDE);
  terrain->size = terrain->view.size;
  terrain->focal = focal;
  terrain->has_depth = depth;
  terrain->middle =
      depth ? sqrtf(fb_depth_info(depth)->nearest) * sqrtf(fb_depth_info(depth)->farthest)
            : (float)focal;
  Survey survey = {terrain, depth, job->cancellable};
  if (!allocate_terrain(terrain, error))
    return NULL;
  const FbRect all = fb_rect_of_size(terrain->size);
  const bool read = depth ? fb_parallel_tiles(all, (FbSize){all.width, 32}, read_disparity, &survey,
                                              job->cancellable, error)
                          : read_guide_colors(terrain, job, error);
  const bool taken = read && fb_with_scratch(take_survey, &survey, error);
  if (survey.failure)
    g_propagate_error(taken ? error : NULL, survey.failure);
  if (!taken || survey.failure || g_cancellable_set_error_if_cancelled(job->cancellable, error))
    return NULL;
  fb_memo_keep(job->memo, "spread-terrain", terrain->key, terrain, fb_terrain_unref);
  return g_steal_pointer(&terrain);
}
