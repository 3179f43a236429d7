// SPDX-License-Identifier: GPL-3.0-or-later
// Salient object detection on a depth map.
//
// All is done on a small grid of disparity (1/z), in which a plane of the scene is a linear ramp.
//
// 1. RANSAC finds the ground plane: the floor or table that the subject stands on.
// 2. A cell's saliency is its topographic prominence within its row, times a center prior. Floors
//    have none, however near they come. Otsu's threshold splits it into connected components, and
//    the one with the most saliency is the seed.
// 3. Region growing takes the seed down to each of several disparity levels, never across a depth
//    discontinuity or into the ground. The region whose outline best follows occluding edges wins.
//    A scene with no subject gives its foreground instead.
#include "core/depth/subject.h"

// Cells along the longer side: enough for a far cyclist, and few enough to flood many times.
enum { SUBJECT_GRID_SIDE = 160 };
// Neighbors whose disparities differ by this fraction lie across a discontinuity. At the default
// field of view, one surface would have to slant by over 80°.
static const float discontinuity_fraction = 0.05F;
static FbSubjectGrid read_subject_grid(const FbDepth *depth, const FbSubjectQuery *query,
                                       FbScratch *scratch) {
  const FbSize layer = query->layer, size = fb_size_within(layer, SUBJECT_GRID_SIDE);
  FbSubjectGrid grid = {query, scratch, size, size.width * size.height, .click = -1};
  grid.focal = (float)fb_focal_length(size, query->fov);
  grid.disparity = fb_scratch_new(scratch, float, grid.count);
  grid.nearest = fb_depth_info(depth)->nearest;
  grid.far_end = grid.nearest / fb_depth_info(depth)->farthest;
  // A thing with only sky behind it must stand out too, as from a wall three times as far.
  if (fb_depth_info(depth)->has_sky)
    grid.far_end = MIN(grid.far_end, 1 / 3.0F);
  grid.ground = fb_cell_mask_new(&grid);
  grid.queue = fb_scratch_new(scratch, int, grid.count);
  const int stride = size.width + FB_ROW_SLACK;
  float *z = fb_scratch_new(scratch, float, (ptrdiff_t)stride *size.height);
  fb_depth_read(depth, scratch, (FbView){layer, size}, fb_rect_of_size(size), z, stride);
  for (int i = 0; i < grid.count; i++)
    grid.disparity[i] = grid.nearest / z[i / size.width * stride + i % size.width];
  if (query->clicked) {
    const int x = CLAMP(query->x, 0, layer.width - 1), y = CLAMP(query->y, 0, layer.height - 1);
    grid.click = fb_nearest_sample(y, layer.height, size.height) * size.width +
                 fb_nearest_sample(x, layer.width, size.width);
    // Beside an outline, the cell's middle may be on another surface than the click.
    grid.disparity[grid.click] = grid.nearest / fb_depth_at(depth, x, y);
  }
  return grid;
}

static void measure_row_prominence(FbSubjectGrid *grid) {
  const int width = grid->size.width;
  grid->prominence = fb_scratch_new(grid->scratch, float, grid->count);
  grid->one_sided = fb_scratch_new(grid->scratch, float, grid->count);
  for (int row = 0; row < grid->count; row += width) {
    float farthest = INFINITY;
    for (int i = row; i < row + width; i++) {
      // Sky counts as the farthest surface, or every tree on the skyline would stand out.
      farthest = MIN(farthest, MAX(grid->disparity[i], grid->far_end));
      grid->prominence[i] = MAX(grid->disparity[i] - farthest, 0);
    }
    farthest = INFINITY;
    for (int i = row + width - 1; i >= row; i--) {
      farthest = MIN(farthest, MAX(grid->disparity[i], grid->far_end));
      const float left = grid->prominence[i], right = MAX(grid->disparity[i] - farthest, 0);
      grid->prominence[i] = MIN(left, right);
      grid->one_sided[i] = MAX(left, right);
    }
  }
}

int fb_subject_flood(const FbSubjectGrid *grid, int start, float step, const bool *open,
                     bool *marked) {
  int length = 0;
  grid->queue[length++] = start;
  marked[start] = true;
  for (int next = 0; next < length; next++) {
    const int cell = grid->queue[next];
    for (int side = 0; side < 4; side++) {
      const int other = fb_cell_beside(grid, cell, side);
      if (other < 0 || marked[other] || !open[other])
        continue;
      const float a = grid->disparity[cell], b = grid->disparity[other];
      if (fabsf(a - b) <= step * MAX(a, b)) {
        marked[other] = true;
        grid->queue[length++] = other;
      }
    }
  }
  return length;
}

// ---- The ground plane

// The disparity at cell (x, y) is `origin` + `across` · x + `down` · y.
typedef struct {
  float origin, across, down;
} DisparityRamp;

typedef struct {
  float x, y, disparity;
  DisparityRamp tangent;
  float tolerance; // by what fraction its slope may differ from a plane's
} LevelCell;

// A model's floors are bent by about this fraction of their disparity.
static const float ground_tolerance = 0.04F;
// A prominence of this fraction of the disparity is more than any bump in the ground has.
static const float standing_out = 0.1F;

// Lists the cells whose surface faces upwards.
static int list_level_cells(const FbSubjectGrid *grid, LevelCell *cells) {
  const int width = grid->size.width, height = grid->size.height;
  int count = 0;
  // Differences span two cells each way, which evens out a sensor's noise.
  for (int y = 2; y < height - 2; y++)
    for (int x = 2; x < width - 2; x++) {
      const float *here = grid->disparity + y * width + x;
      const float above = (*here - here[-2 * width]) / 2, below = (here[2 * width] - *here) / 2;
      const float across = (here[2] - here[-2]) / 4, down = (above + below) / 2;
      // The normal is (across, down, forward). The camera may roll by 25° and look down by 55°.
      const float forward =
          (*here - across * (x - width / 2.0F) - down * (y - height / 2.0F)) / grid->focal;
      const bool level = down > 2 * fabsf(across) && down > 0.7F * fabsf(forward);
      // What stands out from its row may be a back or a shoulder. It must be as flat as
      // a table to count.
      const float tolerance = grid->prominence[y * width + x] > *here * standing_out ? 0.2F : 0.6F;
      if (level && fabsf(above - below) < down)
        cells[count++] =
            (LevelCell){x, y, *here, {*here - across * x - down * y, across, down}, tolerance};
    }
  return count;
}

static bool lies_on_ramp(const LevelCell *cell, DisparityRamp ramp) {
  const float expected = ramp.origin + ramp.across * cell->x + ramp.down * cell->y;
  const float dx = cell->tangent.across - ramp.across, dy = cell->tangent.down - ramp.down;
  const float allowed = cell->tolerance * ramp.down;
  return fabsf(cell->disparity - expected) < ground_tolerance * cell->disparity &&
         dx * dx + dy * dy < allowed * allowed;
}

// The least-squares plane through the inliers of `ramp`.
static DisparityRamp refit_ramp(const LevelCell *cells, int count, DisparityRamp ramp) {
  double n = 0, x = 0, y = 0, d = 0, xx = 0, xy = 0, yy = 0, xd = 0, yd = 0;
  for (const LevelCell *cell = cells; cell < cells + count; cell++)
    if (lies_on_ramp(cell, ramp)) {
      n++, x += cell->x, y += cell->y, d += cell->disparity;
      xx += cell->x * cell->x, xy += cell->x * cell->y, yy += cell->y * cell->y;
      xd += (double)cell->x * cell->disparity, yd += (double)cell->y * cell->disparity;
    }
  xx = n * xx - x * x, xy = n * xy - x * y, yy = n * yy - y * y;
  xd = n * xd - x * d, yd = n * yd - y * d;
  const double determinant = xx * yy - xy * xy;
  if (determinant < 1)
    return ramp;
  const double across = (xd * yy - yd * xy) / determinant, down = (yd * xx - xd * xy) / determinant;
  return (DisparityRamp){(d - across * x - down * y) / n, across, down};
}

// Each hypothesis is one cell's tangent plane, refitted to its inliers. The cells are taken at even
// steps, so that nothing is left to chance.
static bool find_ground_plane(const FbSubjectGrid *grid, const LevelCell *cells, int count,
                              DisparityRamp *ground) {
  // A plane that has a tenth of the level cells is tried several times.
  enum { HYPOTHESES = 32 };
  // Less than 2% of the picture, or than half of its width, may be a shoulder or an animal's back.
  int most = grid->count / 50;
  bool found = false;
  for (int i = 0; i < HYPOTHESES && count > most; i++) {
    DisparityRamp ramp = cells[fb_nearest_sample(i, HYPOTHESES, count)].tangent;
    ramp = refit_ramp(cells, count, refit_ramp(cells, count, ramp));
    int inliers = 0;
    float left = INFINITY, right = 0;
    for (const LevelCell *cell = cells; cell < cells + count; cell++)
      if (lies_on_ramp(cell, ramp)) {
        inliers++;
        left = MIN(left, cell->x);
        right = MAX(right, cell->x);
      }
    if (inliers > most && 2 * (right - left) > grid->size.width) {
      most = inliers;
      *ground = ramp;
      found = true;
    }
  }
  return found;
}

// Ground is the cells near the plane that slope as it does, in connected patches. That leaves out
// the lines along which the plane, carried on, cuts through other things.
static void mark_ground_on_plane(const FbSubjectGrid *grid, DisparityRamp ramp) {
  const int width = grid->size.width;
  bool *exact = fb_cell_mask_new(grid), *sloping = fb_cell_mask_new(grid),
       *low = fb_cell_mask_new(grid);
  for (int i = 0; i < grid->count; i++) {
    const int x = i % width, y = i / width;
    const float expected = ramp.origin + ramp.across * x + ramp.down * y;
    const float error = fabsf(grid->disparity[i] - expected);
    const int top = MAX(y - 2, 0), bottom = MIN(y + 2, grid->size.height - 1);
    const float down = (grid->disparity[bottom * width + x] - grid->disparity[top * width + x]) /
                       (float)(bottom - top);
    low[i] = grid->prominence[i] < grid->disparity[i] * standing_out;
    exact[i] = error < ground_tolerance * expected;
    // What does not stand out may be far off the plane, for open ground is seldom quite flat.
    sloping[i] = error < (low[i] ? 6 : 2) * ground_tolerance * expected && down > ramp.down / 2;
  }
  bool *seen = fb_cell_mask_new(grid);
  for (int i = 0; i < grid->count; i++) {
    if (!sloping[i] || !exact[i] || seen[i])
      continue;
    const int length = fb_subject_flood(grid, i, FB_SELF_OCCLUSION, sloping, seen);
    int low_cells = 0;
    for (int k = 0; k < length; k++)
      low_cells += low[grid->queue[k]];
    // A patch that stands out from its rows, as a table does, must be 2% of the picture.
    if (2 * low_cells > length || 50 * length > grid->count)
      for (int k = 0; k < length; k++)
        grid->ground[grid->queue[k]] = true;
  }
  // The slope could not be measured in the two cells below a thing's outline, or above the edge of
  // a table.
  memcpy(seen, grid->ground, (size_t)grid->count);
  for (int i = 2 * width; i < grid->count - 2 * width; i++)
    grid->ground[i] |= exact[i] && low[i] && (seen[i - 2 * width] || seen[i + 2 * width]);
}

static void mark_ground(const FbSubjectGrid *grid) {
  LevelCell *cells = fb_scratch_new(grid->scratch, LevelCell, grid->count);
  int count = list_level_cells(grid, cells);
  DisparityRamp ramp = {0};
  // There may be both a floor and a table.
  for (int plane = 0; plane < 2 && find_ground_plane(grid, cells, count, &ramp); plane++) {
    mark_ground_on_plane(grid, ramp);
    int rest = 0;
    for (int i = 0; i < count; i++)
      if (!grid->ground[(int)cells[i].y * grid->size.width + (int)cells[i].x])
        cells[rest++] = cells[i];
    count = rest;
  }
}

// ---- The seed

static float *measure_saliency(const FbSubjectGrid *grid) {
  const int width = grid->size.width, height = grid->size.height;
  // The prior is a Gaussian, in fractions of the frame. At the thirds it still has 0.8 of its peak.
  float middle_x = 0.5F, middle_y = 0.5F, sigma = 0.25F;
  if (grid->click >= 0) {
    const int column = grid->click % width, row = grid->click / width;
    middle_x = (column + 0.5F) / width, middle_y = (row + 0.5F) / height, sigma = 0.12F;
  }
  // What stands out to one side only is a wall as often as it is a subject that the frame cuts.
  const float side_fraction = 0.2F;
  float *saliency = fb_scratch_new(grid->scratch, float, grid->count);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      // Heads are near the top and feet near the bottom, so height counts for half.
      const float dx = (x + 0.5F) / width - middle_x, dy = ((y + 0.5F) / height - middle_y) / 2;
      const int i = y * width + x;
      const float height_in_row =
          (1 - side_fraction) * grid->prominence[i] + side_fraction * grid->one_sided[i];
      const float prior = expf(-(dx * dx + dy * dy) / (2 * sigma * sigma));
      saliency[i] = grid->ground[i] ? 0 : height_in_row * prior;
    }
  return saliency;
}

FbOtsuSplit fb_otsu_split(const float *values, int count) {
  enum { BINS = 128 };
  float lowest = count > 0 ? values[0] : 0, highest = lowest;
  for (int i = 0; i < count; i++) {
    lowest = MIN(lowest, values[i]);
    highest = MAX(highest, values[i]);
  }
  FbOtsuSplit best = {highest, highest, highest};
  if (highest == lowest)
    return best;
  int members[BINS + 1] = {0};
  double sums[BINS + 1] = {0}, total = 0;
  for (int i = 0; i < count; i++) {
    const int bin = (int)((values[i] - lowest) / (highest - lowest) * BINS);
    members[bin]++;
    sums[bin] += values[i];
    total += values[i];
  }
  // The first bin and the last are never empty.
  double below = 0, sum = 0, most = 0;
  for (int bin = 0; bin < BINS; bin++) {
    below += members[bin];
    sum += sums[bin];
    const double low = sum / below, high = (total - sum) / (count - below);
    const double variance = below * (count - below) * (high - low) * (high - low);
    if (variance > most) {
      most = variance;
      best = (FbOtsuSplit){lowest + (highest - lowest) * (float)(bin + 1) / BINS, low, high};
    }
  }
  return best;
}

typedef struct {
  int peak;        // its most salient cell
  float saliency;  // in all, weighted by how far each cell stands out, so that near beats large
  float disparity; // on average
  FbRect box;
} SubjectSeed;

// A group portrait has several; past this many, the sphere takes in the rest by itself.
enum { MOST_SEEDS = 4 };

// Fills `seeds` with the most salient connected components, best first, and zeros after them.
static void find_subject_seeds(const FbSubjectGrid *grid, const float *saliency,
                               SubjectSeed seeds[MOST_SEEDS]) {
  const float threshold = fb_otsu_split(saliency, grid->count).threshold;
  bool *salient = fb_cell_mask_new(grid), *seen = fb_cell_mask_new(grid);
  // Noise and rounding make a flat wall stand out from itself, though by less than 1%.
  for (int i = 0; i < grid->count; i++)
    salient[i] = saliency[i] > MAX(threshold, 0.01F * grid->disparity[i]);
  memset(seeds, 0, MOST_SEEDS * sizeof *seeds);
  for (int i = 0; i < grid->count; i++) {
    if (!salient[i] || seen[i])
      continue;
    const int length = fb_subject_flood(grid, i, FB_SELF_OCCLUSION, salient, seen);
    SubjectSeed seed = {.peak = i};
    for (const int *cell = grid->queue; cell < grid->queue + length; cell++) {
      seed.saliency += saliency[*cell] * grid->one_sided[*cell];
      seed.disparity += grid->disparity[*cell] / (float)length;
      seed.peak = saliency[*cell] > saliency[seed.peak] ? *cell : seed.peak;
      const FbRect own = {*cell % grid->size.width, *cell / grid->size.width, 1, 1};
      seed.box = fb_rect_union(seed.box, own);
    }
    for (int rank = 0; rank < MOST_SEEDS; rank++)
      if (seed.saliency > seeds[rank].saliency) {
        const SubjectSeed displaced = seeds[rank];
        seeds[rank] = seed;
        seed = displaced;
      }
  }
}

// ---- The region

// How well the region's outline follows occluding edges near the seed: the length that does, times
// the cube of its fraction of the whole. The region's `length` cells are in the queue.
static float rate_region_outline(const FbSubjectGrid *grid, const bool *region, int length,
                                 const SubjectSeed *seed) {
  const FbRect box = seed->box;
  const float seed_size = (float)MAX(box.width, box.height);
  // A step of a third of the seed's height above the far end is a full edge.
  const float full_step = MAX((seed->disparity - grid->far_end) / 3, seed->disparity / 100);
  float occluding = 0, outline = 0;
  for (const int *cell = grid->queue; cell < grid->queue + length; cell++)
    for (int side = 0; side < 4; side++) {
      const int other = fb_cell_beside(grid, *cell, side);
      if (other < 0 || region[other])
        continue;
      // A map's edges are soft, so the step is measured over two cells.
      const int beyond = fb_cell_beside(grid, other, side);
      const float behind = MAX(grid->disparity[beyond < 0 ? other : beyond], grid->far_end);
      const float strength = CLAMP((grid->disparity[*cell] - behind) / full_step, 0, 1);
      const int x = *cell % grid->size.width, y = *cell / grid->size.width;
      const int dx = x - CLAMP(x, box.x, fb_rect_right(box));
      const int dy = y - CLAMP(y, box.y, fb_rect_bottom(box));
      // Edges count for half at a seed's size away from it, and for less under 60% of its height.
      const float height = (grid->disparity[*cell] - grid->far_end) / (1.8F * full_step);
      occluding +=
          strength * MIN(height, 1) / (1 + (float)(dx * dx + dy * dy) / (seed_size * seed_size));
      // Where a thing meets the ground, no edge is expected.
      outline += grid->ground[other] ? strength : 1;
    }
  return outline > 0 ? occluding * powf(occluding / outline, 3) : 0;
}

// The object around `start` that lies within `box`. NULL if no outline occludes anything.
static bool *grow_subject_region(const FbSubjectGrid *grid, int start, const SubjectSeed *seed,
                                 FbRect box) {
  // From the start's disparity down to the far end, this many levels are closer than a
  // discontinuity is high.
  enum { REGION_LEVELS = 24 };
  bool *open = fb_cell_mask_new(grid), *region = fb_cell_mask_new(grid),
       *best = fb_cell_mask_new(grid);
  // A click asks for one thing, and not for those that it overlaps.
  const float step = grid->click >= 0 ? discontinuity_fraction : FB_SELF_OCCLUSION;
  // The outline of a single cell, which may be noise, rates this much.
  const float least_rating = 4;
  float best_rating = least_rating;
  for (int level = REGION_LEVELS - 1; level >= 0; level--) {
    const float lowest =
        grid->far_end + (grid->disparity[start] - grid->far_end) * (float)level / REGION_LEVELS;
    for (int y = box.y; y < fb_rect_bottom(box); y++)
      for (int i = y * grid->size.width + box.x, n = 0; n < box.width; i++, n++)
        open[i] = grid->disparity[i] > lowest && !grid->ground[i];
    memset(region, 0, (size_t)grid->count);
    const int length = fb_subject_flood(grid, start, step, open, region);
    const float rating = rate_region_outline(grid, region, length, seed);
    if (rating > best_rating) {
      best_rating = rating;
      memcpy(best, region, (size_t)grid->count);
    }
  }
  return best_rating > least_rating ? best : NULL;
}

// What runs out of the frame on both sides, for a sixth of its height each, is scenery.
static bool region_is_scenery(const FbSubjectGrid *grid, const bool *region) {
  int left = 0, right = 0;
  for (int i = 0; i < grid->count; i += grid->size.width) {
    left += region[i];
    right += region[i + grid->size.width - 1];
  }
  return 6 * MIN(left, right) > grid->size.height;
}

// An object that merges with the scenery shows only its top, and is taken to be as tall as wide.
static bool *grow_subject_object(const FbSubjectGrid *grid, int start, const SubjectSeed *seed) {
  const FbRect frame = fb_rect_of_size(grid->size);
  bool *region = grow_subject_region(grid, start, seed, frame);
  if (region && !region_is_scenery(grid, region))
    return region;
  FbRect seed_box = seed->box;
  seed_box.height = MAX(seed_box.height, seed_box.width);
  return grow_subject_region(grid, start, seed, fb_rect_intersect(seed_box, frame));
}

// The surface around `middle`, as far as Color Spread's default radius, a quarter of the frame.
static bool *take_surface_patch(const FbSubjectGrid *grid, int middle) {
  const int width = grid->size.width;
  const float reach = (float)MAX(width, grid->size.height) / 4;
  bool *open = fb_cell_mask_new(grid), *patch = fb_cell_mask_new(grid);
  for (int i = 0; i < grid->count; i++) {
    const int dx = i % width - middle % width, dy = i / width - middle / width;
    // As a focus, the patch must be shallow: a tenth of its distance either way.
    open[i] = hypotf(dx, dy) <= reach &&
              fabsf(grid->disparity[i] - grid->disparity[middle]) < grid->disparity[middle] / 10;
  }
  fb_subject_flood(grid, middle, discontinuity_fraction, open, patch);
  return patch;
}

// NULL if the click is on sky.
static const bool *segment_clicked_object(const FbSubjectGrid *grid, const SubjectSeed *seeds) {
  if (grid->disparity[grid->click] == 0)
    return NULL;
  const FbRect cell = {grid->click % grid->size.width, grid->click / grid->size.width, 1, 1};
  // If no seed is under the click, the object is first supposed to be an eighth of the frame.
  SubjectSeed seed = {.disparity = grid->disparity[grid->click],
                      .box = fb_rect_grow(cell, SUBJECT_GRID_SIDE / 16, SUBJECT_GRID_SIDE / 16)};
  for (int rank = MOST_SEEDS - 1; rank >= 0; rank--)
    if (fb_rect_contains(seeds[rank].box, cell))
      seed.box = seeds[rank].box;
  const bool *object =
      grid->ground[grid->click] ? NULL : grow_subject_object(grid, grid->click, &seed);
  return object ? object : take_surface_patch(grid, grid->click);
}

// NULL if there is no subject, as in a street or an empty room.
static const bool *segment_main_subject(const FbSubjectGrid *grid, const float *saliency,
                                        const SubjectSeed *seeds) {
  bool *region = seeds[0].saliency > 0 ? grow_subject_object(grid, seeds[0].peak, seeds) : NULL;
  if (!region)
    return NULL;
  // A companion has a quarter of the subject's saliency, and is within a quarter of its distance.
  for (const SubjectSeed *seed = seeds + 1; seed < seeds + MOST_SEEDS; seed++) {
    if (4 * seed->saliency < seeds[0].saliency || region[seed->peak] ||
        fabsf(seed->disparity - seeds[0].disparity) > seeds[0].disparity / 4)
      continue;
    const bool *companion = grow_subject_object(grid, seed->peak, seed);
    for (int i = 0; companion && i < grid->count; i++)
      region[i] |= companion[i];
  }
  double own = 0, all = 0;
  int area = 0;
  for (int i = 0; i < grid->count; i++) {
    const double weight = saliency[i] * grid->one_sided[i];
    all += weight;
    own += region[i] ? weight : 0;
    area += region[i];
  }
  // A thing under 5% of the picture is the subject only if it outweighs all else that stands out.
  return 20 * area > grid->count || 2 * own > all ? region : NULL;
}

// The nearer 60% of all but the sky, which reaches into a street's middle distance. NULL if there
// is only sky.
static const bool *take_foreground(const FbSubjectGrid *grid) {
  float *sorted = fb_scratch_new(grid->scratch, float, grid->count);
  int count = 0;
  for (int i = 0; i < grid->count; i++)
    if (grid->disparity[i] > 0)
      sorted[count++] = grid->disparity[i];
  if (count == 0)
    return NULL;
  fb_sort_floats(sorted, count);
  const float lowest = sorted[count * 2 / 5];
  // A flat map has no foreground.
  const int middle = grid->size.height / 2 * grid->size.width + grid->size.width / 2;
  if (sorted[0] > (1 - discontinuity_fraction) * sorted[count - 1] && grid->disparity[middle] > 0)
    return take_surface_patch(grid, middle);
  bool *foreground = fb_cell_mask_new(grid);
  for (int i = 0; i < grid->count; i++)
    foreground[i] = grid->disparity[i] >= lowest;
  return foreground;
}

// Adds what lies deep within the subject, as a face does under a hood: cells that have the region
// above them and to both sides, and that still stand out from the background.
static const bool *fill_region_hollows(const FbSubjectGrid *grid, const bool *region) {
  const int width = grid->size.width;
  bool *filled = fb_cell_mask_new(grid), *roofed = fb_cell_mask_new(grid);
  for (int row = 0; row < grid->count; row += width) {
    int first = row + width, last = row;
    for (int i = row; i < row + width; i++)
      if (region[i]) {
        first = MIN(first, i), last = i;
        filled[i] = roofed[i - row] = true;
      }
    for (int i = first; i < last; i++)
      filled[i] |= roofed[i - row] && !grid->ground[i] &&
                   grid->prominence[i] > 2 * standing_out * grid->disparity[i];
  }
  return filled;
}

const bool *fb_subject_segment(const FbDepth *depth, const FbSubjectQuery *query,
                               FbScratch *scratch, FbSubjectGrid *grid) {
  *grid = read_subject_grid(depth, query, scratch);
  measure_row_prominence(grid);
  mark_ground(grid);
  const float *saliency = measure_saliency(grid);
  SubjectSeed seeds[MOST_SEEDS];
  find_subject_seeds(grid, saliency, seeds);
  if (grid->click >= 0)
    return segment_clicked_object(grid, seeds);
  const bool *subject = segment_main_subject(grid, saliency, seeds);
  return subject ? fill_region_hollows(grid, subject) : take_foreground(grid);
}

typedef struct {
  const FbDepth *depth;
  const FbSubjectQuery *query;
  bool *region;
  FbSize size;
} RegionSearch;

static void search_for_region(FbScratch *scratch, void *data) {
  RegionSearch *search = data;
  FbSubjectGrid grid;
  const bool *region = fb_subject_segment(search->depth, search->query, scratch, &grid);
  search->region = g_memdup2(region, (size_t)grid.count);
  search->size = grid.size;
}

bool *fb_subject_region(const FbDepth *depth, const FbSubjectQuery *query, FbSize *size) {
  RegionSearch search = {depth, query};
  fb_with_scratch(search_for_region, &search, NULL);
  *size = search.size;
  return search.region;
}
