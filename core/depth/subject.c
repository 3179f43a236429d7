// SPDX-License-Identifier: GPL-3.0-or-later
// Salient object detection on a depth map, and the sphere and the focus that fit the object.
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
// 4. Compass search moves the sphere's center. For each center, a histogram of distances gives the
//    radius with the best Tversky index, an intersection over union in which a miss costs more.
// 5. The focus goes near the middle of the region's disparities, and its range to their ends.
#include "core/depth/private.h"

// Cells along the longer side: enough for a far cyclist, and few enough to flood many times.
enum { SUBJECT_GRID_SIDE = 160 };
// Neighbors whose disparities differ by this fraction lie across a discontinuity. At the default
// field of view, one surface would have to slant by over 80°.
static const float discontinuity_fraction = 0.05F;
// Up to this fraction, the two may still be parts of one thing, as a hand is before a chest.
static const float self_occlusion_fraction = 0.15F;

typedef struct {
  const FbSubjectQuery *query;
  FbScratch *scratch;
  FbSize size;
  int count;
  float focal;      // in cells
  float nearest;    // the z of the nearest surface
  float *disparity; // `nearest` / z, and so 0 for sky
  float far_end;    // the disparity that things stand out from
  // How much nearer a cell is than the farthest to its left and the farthest to its right: the less
  // of the two, and the more.
  float *prominence, *one_sided;
  bool *ground;
  int *queue; // the cells of the latest flood
  int click;  // a cell, or -1
} SubjectGrid;

static bool *new_cell_mask(const SubjectGrid *grid) {
  return memset(fb_scratch_new(grid->scratch, bool, grid->count), 0, (size_t)grid->count);
}

static SubjectGrid read_subject_grid(const FbDepth *depth, const FbSubjectQuery *query,
                                     FbScratch *scratch) {
  const FbSize layer = query->layer, size = fb_size_within(layer, SUBJECT_GRID_SIDE);
  SubjectGrid grid = {query, scratch, size, size.width * size.height, .click = -1};
  grid.focal = (float)fb_focal_length(size, query->fov);
  grid.disparity = fb_scratch_new(scratch, float, grid.count);
  grid.nearest = fb_depth_info(depth)->nearest;
  grid.far_end = grid.nearest / fb_depth_info(depth)->farthest;
  // A thing with only sky behind it must stand out too, as from a wall three times as far.
  if (fb_depth_info(depth)->has_sky)
    grid.far_end = MIN(grid.far_end, 1 / 3.0F);
  grid.ground = new_cell_mask(&grid);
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

static void measure_row_prominence(SubjectGrid *grid) {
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

// The cell that is one step to the left, right, top or bottom, or -1 past the frame.
static int cell_beside(const SubjectGrid *grid, int cell, int side) {
  const int width = grid->size.width;
  if (side == 0)
    return cell % width > 0 ? cell - 1 : -1;
  if (side == 1)
    return cell % width < width - 1 ? cell + 1 : -1;
  const int other = side == 2 ? cell - width : cell + width;
  return other >= 0 && other < grid->count ? other : -1;
}

// Marks the `open` cells that are joined to `start` by steps of at most `step` of their disparity.
// They are left in the queue, and their number is returned.
static int flood_surface(const SubjectGrid *grid, int start, float step, const bool *open,
                         bool *marked) {
  int length = 0;
  grid->queue[length++] = start;
  marked[start] = true;
  for (int next = 0; next < length; next++) {
    const int cell = grid->queue[next];
    for (int side = 0; side < 4; side++) {
      const int other = cell_beside(grid, cell, side);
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
static int list_level_cells(const SubjectGrid *grid, LevelCell *cells) {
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
static bool find_ground_plane(const SubjectGrid *grid, const LevelCell *cells, int count,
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
static void mark_ground_on_plane(const SubjectGrid *grid, DisparityRamp ramp) {
  const int width = grid->size.width;
  bool *exact = new_cell_mask(grid), *sloping = new_cell_mask(grid), *low = new_cell_mask(grid);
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
  bool *seen = new_cell_mask(grid);
  for (int i = 0; i < grid->count; i++) {
    if (!sloping[i] || !exact[i] || seen[i])
      continue;
    const int length = flood_surface(grid, i, self_occlusion_fraction, sloping, seen);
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

static void mark_ground(const SubjectGrid *grid) {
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

static float *measure_saliency(const SubjectGrid *grid) {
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

// Otsu's threshold: the one that leaves the most variance between the two classes.
static float otsu_threshold(const float *values, int count) {
  enum { OTSU_BINS = 128 };
  float highest = 0;
  for (int i = 0; i < count; i++)
    highest = MAX(highest, values[i]);
  if (highest == 0)
    return 0;
  int histogram[OTSU_BINS + 1] = {0};
  double total = 0;
  for (int i = 0; i < count; i++) {
    const int bin = (int)(values[i] / highest * OTSU_BINS);
    histogram[bin]++;
    total += bin;
  }
  double below = 0, sum = 0, most = 0;
  int best = 0;
  for (int bin = 0; bin < OTSU_BINS; bin++) {
    below += histogram[bin];
    sum += (double)bin * histogram[bin];
    const double variance = pow(total * below - sum * count, 2) / MAX(below * (count - below), 1);
    if (variance > most)
      most = variance, best = bin;
  }
  return highest * (float)(best + 1) / OTSU_BINS;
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
static void find_subject_seeds(const SubjectGrid *grid, const float *saliency,
                               SubjectSeed seeds[MOST_SEEDS]) {
  const float threshold = otsu_threshold(saliency, grid->count);
  bool *salient = new_cell_mask(grid), *seen = new_cell_mask(grid);
  // Noise and rounding make a flat wall stand out from itself, though by less than 1%.
  for (int i = 0; i < grid->count; i++)
    salient[i] = saliency[i] > MAX(threshold, 0.01F * grid->disparity[i]);
  memset(seeds, 0, MOST_SEEDS * sizeof *seeds);
  for (int i = 0; i < grid->count; i++) {
    if (!salient[i] || seen[i])
      continue;
    const int length = flood_surface(grid, i, self_occlusion_fraction, salient, seen);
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
static float rate_region_outline(const SubjectGrid *grid, const bool *region, int length,
                                 const SubjectSeed *seed) {
  const FbRect box = seed->box;
  const float seed_size = (float)MAX(box.width, box.height);
  // A step of a third of the seed's height above the far end is a full edge.
  const float full_step = MAX((seed->disparity - grid->far_end) / 3, seed->disparity / 100);
  float occluding = 0, outline = 0;
  for (const int *cell = grid->queue; cell < grid->queue + length; cell++)
    for (int side = 0; side < 4; side++) {
      const int other = cell_beside(grid, *cell, side);
      if (other < 0 || region[other])
        continue;
      // A map's edges are soft, so the step is measured over two cells.
      const int beyond = cell_beside(grid, other, side);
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
static bool *grow_subject_region(const SubjectGrid *grid, int start, const SubjectSeed *seed,
                                 FbRect box) {
  // From the start's disparity down to the far end, this many levels are closer than a
  // discontinuity is high.
  enum { REGION_LEVELS = 24 };
  bool *open = new_cell_mask(grid), *region = new_cell_mask(grid), *best = new_cell_mask(grid);
  // A click asks for one thing, and not for those that it overlaps.
  const float step = grid->click >= 0 ? discontinuity_fraction : self_occlusion_fraction;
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
    const int length = flood_surface(grid, start, step, open, region);
    const float rating = rate_region_outline(grid, region, length, seed);
    if (rating > best_rating) {
      best_rating = rating;
      memcpy(best, region, (size_t)grid->count);
    }
  }
  return best_rating > least_rating ? best : NULL;
}

// What runs out of the frame on both sides, for a sixth of its height each, is scenery.
static bool region_is_scenery(const SubjectGrid *grid, const bool *region) {
  int left = 0, right = 0;
  for (int i = 0; i < grid->count; i += grid->size.width) {
    left += region[i];
    right += region[i + grid->size.width - 1];
  }
  return 6 * MIN(left, right) > grid->size.height;
}

// An object that merges with the scenery shows only its top, and is taken to be as tall as wide.
static bool *grow_subject_object(const SubjectGrid *grid, int start, const SubjectSeed *seed) {
  const FbRect frame = fb_rect_of_size(grid->size);
  bool *region = grow_subject_region(grid, start, seed, frame);
  if (region && !region_is_scenery(grid, region))
    return region;
  FbRect seed_box = seed->box;
  seed_box.height = MAX(seed_box.height, seed_box.width);
  return grow_subject_region(grid, start, seed, fb_rect_intersect(seed_box, frame));
}

// The surface around `middle`, as far as Color Spread's default radius, a quarter of the frame.
static bool *take_surface_patch(const SubjectGrid *grid, int middle) {
  const int width = grid->size.width;
  const float reach = (float)MAX(width, grid->size.height) / 4;
  bool *open = new_cell_mask(grid), *patch = new_cell_mask(grid);
  for (int i = 0; i < grid->count; i++) {
    const int dx = i % width - middle % width, dy = i / width - middle / width;
    // As a focus, the patch must be shallow: a tenth of its distance either way.
    open[i] = hypotf(dx, dy) <= reach &&
              fabsf(grid->disparity[i] - grid->disparity[middle]) < grid->disparity[middle] / 10;
  }
  flood_surface(grid, middle, discontinuity_fraction, open, patch);
  return patch;
}

// NULL if the click is on sky.
static const bool *segment_clicked_object(const SubjectGrid *grid, const SubjectSeed *seeds) {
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
static const bool *segment_main_subject(const SubjectGrid *grid, const float *saliency,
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
static const bool *take_foreground(const SubjectGrid *grid) {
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
  bool *foreground = new_cell_mask(grid);
  for (int i = 0; i < grid->count; i++)
    foreground[i] = grid->disparity[i] >= lowest;
  return foreground;
}

// Adds what lies deep within the subject, as a face does under a hood: cells that have the region
// above them and to both sides, and that still stand out from the background.
static const bool *fill_region_hollows(const SubjectGrid *grid, const bool *region) {
  const int width = grid->size.width;
  bool *filled = new_cell_mask(grid), *roofed = new_cell_mask(grid);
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

static const bool *segment_subject(const SubjectGrid *grid) {
  mark_ground(grid);
  const float *saliency = measure_saliency(grid);
  SubjectSeed seeds[MOST_SEEDS];
  find_subject_seeds(grid, saliency, seeds);
  if (grid->click >= 0)
    return segment_clicked_object(grid, seeds);
  const bool *subject = segment_main_subject(grid, saliency, seeds);
  return subject ? fill_region_hollows(grid, subject) : take_foreground(grid);
}

// ---- The sphere

typedef struct {
  float x, y, z;
} CloudPoint;

// The scene without its sky, in units of the subject's mean z.
typedef struct {
  CloudPoint *points; // the subject's come first
  float *costs;       // of missing a point of the subject, or of taking in another
  int inside, count;
  double unit;       // in scene units
  CloudPoint middle; // of the subject's bounding box
  float extent;      // half of that box's diagonal
} SubjectCloud;

static CloudPoint point_of_cell(const SubjectGrid *grid, int cell, double unit) {
  const int x = cell % grid->size.width, y = cell / grid->size.width;
  // Whatever is a million times as far is as good as sky, and its square stays finite.
  const float z = (float)MIN(grid->nearest / (grid->disparity[cell] * unit), 1e6);
  return (CloudPoint){(x + 0.5F - grid->size.width / 2.0F) * z / grid->focal,
                      (y + 0.5F - grid->size.height / 2.0F) * z / grid->focal, z};
}

static SubjectCloud gather_subject_cloud(const SubjectGrid *grid, const bool *region) {
  // A gray ear is far more noticeable than some color on the wall, and a pool of color on the
  // ground looks intended.
  const float miss_cost = 4, spill_cost = 1, ground_cost = 0.5F;
  SubjectCloud cloud = {fb_scratch_new(grid->scratch, CloudPoint, grid->count),
                        fb_scratch_new(grid->scratch, float, grid->count)};
  for (int i = 0; i < grid->count; i++)
    if (region[i]) {
      cloud.inside++;
      cloud.unit += grid->disparity[i];
    }
  cloud.unit = grid->nearest * (cloud.inside / cloud.unit);
  CloudPoint low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, 0};
  cloud.count = cloud.inside;
  for (int i = 0, inside = 0; i < grid->count; i++) {
    if (grid->disparity[i] == 0)
      continue;
    const CloudPoint p = point_of_cell(grid, i, cloud.unit);
    const int place = region[i] ? inside++ : cloud.count++;
    cloud.points[place] = p;
    cloud.costs[place] = grid->ground[i] ? ground_cost : spill_cost;
    if (!region[i])
      continue;
    cloud.costs[place] = miss_cost;
    low = (CloudPoint){MIN(low.x, p.x), MIN(low.y, p.y), MIN(low.z, p.z)};
    high = (CloudPoint){MAX(high.x, p.x), MAX(high.y, p.y), MAX(high.z, p.z)};
  }
  cloud.middle = (CloudPoint){(low.x + high.x) / 2, (low.y + high.y) / 2, 1};
  cloud.extent =
      hypotf(hypotf(high.x - low.x, high.y - low.y), high.z - low.z) / 2 + 1 / grid->focal;
  return cloud;
}

// Lengths are in the cloud's units.
typedef struct {
  double x, y; // in fractions of the layer's width and height
  double z, radius, fade;
  double rating;
} SphereTrial;

// Fills in the radius, the fade and the rating for the trial's center.
static SphereTrial size_trial_sphere(const SubjectGrid *grid, const SubjectCloud *cloud,
                                     SphereTrial trial) {
  // A bin is then narrower than the narrowest fade.
  enum { DISTANCE_BINS = 256 };
  const CloudPoint center = {(trial.x - 0.5) * grid->size.width * trial.z / grid->focal,
                             (trial.y - 0.5) * grid->size.height * trial.z / grid->focal, trial.z};
  const double frame = MAX(grid->size.width, grid->size.height) / grid->focal;
  const double noise =
      grid->query->noise_fraction * frame * trial.z + grid->query->noise_scene / cloud->unit;
  const double offset =
      hypot(hypot(center.x - cloud->middle.x, center.y - cloud->middle.y), center.z - 1);
  // The fade is from 2% of the frame up to the default 5%, and less around a small subject.
  const double widest = MIN(0.05 * frame, cloud->extent / 4), narrowest = 0.4 * widest;
  const float bin_width = (float)((offset + 1.5 * cloud->extent + widest) / DISTANCE_BINS);

  // Each becomes the cost of the points beyond a bin, or of those up to it.
  float missed[DISTANCE_BINS + 1] = {0}, spilled[DISTANCE_BINS + 1] = {0};
  for (int i = 0; i < cloud->count; i++) {
    const CloudPoint p = cloud->points[i];
    const float dx = p.x - center.x, dy = p.y - center.y, dz = p.z - center.z;
    const float bin = sqrtf(dx * dx + dy * dy + dz * dz) / bin_width;
    (i < cloud->inside ? missed : spilled)[bin < DISTANCE_BINS ? (int)bin : DISTANCE_BINS] +=
        cloud->costs[i];
  }
  for (int bin = 1; bin <= DISTANCE_BINS; bin++) {
    spilled[bin] += spilled[bin - 1];
    missed[DISTANCE_BINS - bin] += missed[DISTANCE_BINS - bin + 1];
  }

  // Noise seldom eats more than three quarters of its length, and on average half.
  const int rim = (int)MIN((noise / 4 + narrowest / 2) / bin_width, DISTANCE_BINS);
  int best = 0;
  trial.rating = -1;
  for (int bin = 0; bin < DISTANCE_BINS; bin++) {
    const double taken = cloud->inside * (1 - missed[bin + 1] / missed[0]);
    const double tversky =
        taken / (taken + missed[bin + 1] + spilled[MIN(bin + rim, DISTANCE_BINS)]);
    if (tversky > trial.rating)
      trial.rating = tversky, best = bin;
  }
  // The room before the background, up to 1% more spill, is shared by a margin for what is too thin
  // for the grid, and by the fade.
  const int edge = MIN(best + rim, DISTANCE_BINS);
  int clear = edge;
  while (clear < DISTANCE_BINS - 1 && spilled[clear + 1] - spilled[edge] < 0.01F * cloud->inside)
    clear++;
  const double room = (clear - edge) * bin_width;
  trial.radius = (best + 1) * bin_width + 0.75 * noise + MIN(room / 2, widest);
  trial.fade = CLAMP(room / 2, narrowest, widest);
  // Of spheres that do equally well, the one around the subject's middle is easiest to adjust.
  trial.rating -= 0.05 * offset / cloud->extent;
  return trial;
}

// Compass search: tries a step each way along each free axis, and takes the best.
static SphereTrial search_sphere_center(const SubjectGrid *grid, const SubjectCloud *cloud) {
  const FbSubjectQuery *query = grid->query;
  const FbSize layer = query->layer;
  const double across = grid->focal / grid->size.width, down = grid->focal / grid->size.height;
  SphereTrial best = {CLAMP(0.5 + cloud->middle.x * across, 0, 1),
                      CLAMP(0.5 + cloud->middle.y * down, 0, 1),
                      query->center_z > 0 ? query->center_z / cloud->unit : 1};
  if (query->pinned)
    best.x = (query->x + 0.5) / layer.width, best.y = (query->y + 0.5) / layer.height;
  best = size_trial_sphere(grid, cloud, best);

  // The step halves whenever no move helps. The search is over well within this many rounds.
  enum { COMPASS_ROUNDS = 16 };
  // Moves come in pairs, for x, y and z.
  const int first_move = query->pinned ? 4 : 0, end_move = query->center_z > 0 ? 4 : 6;
  double step = MIN(cloud->extent, 1) / 2;
  for (int round = 0; round < COMPASS_ROUNDS && step > MIN(cloud->extent, 1) / 20; round++) {
    const SphereTrial from = best;
    for (int move = first_move; move < end_move; move++) {
      SphereTrial trial = from;
      const double length = move % 2 ? step : -step;
      // The center stays well in the picture, and far enough from the camera to be drawn on it.
      if (move < 2)
        trial.x = CLAMP(from.x + length * across, 0.1, 0.9);
      else if (move < 4)
        trial.y = CLAMP(from.y + length * down, 0.1, 0.9);
      else
        trial.z = MAX(from.z + length, 0.5);
      trial = size_trial_sphere(grid, cloud, trial);
      best = trial.rating > best.rating ? trial : best;
    }
    if (best.rating <= from.rating)
      step /= 2;
  }
  return best;
}

static void fit_subject_sphere(const SubjectGrid *grid, const bool *region, FbSubject *subject) {
  const FbSubjectQuery *query = grid->query;
  const FbSize layer = query->layer;
  const SubjectCloud cloud = gather_subject_cloud(grid, region);
  SphereTrial best = search_sphere_center(grid, &cloud);
  // Color Spread snaps the center to the middle of a pixel.
  if (!query->pinned) {
    best.x = (MIN(floor(best.x * layer.width), layer.width - 1) + 0.5) / layer.width;
    best.y = (MIN(floor(best.y * layer.height), layer.height - 1) + 0.5) / layer.height;
    best = size_trial_sphere(grid, &cloud, best);
  }
  subject->center_x = 100 * best.x;
  subject->center_y = 100 * best.y;
  subject->center_z = query->center_z > 0 ? query->center_z : best.z * cloud.unit;
  subject->radius = best.radius * cloud.unit;
  subject->fade = best.fade * cloud.unit;
}

// A neighbor that is half in color looks like a mistake. Returns the region and all such things,
// or NULL if there are none.
static const bool *adopt_cut_neighbors(const SubjectGrid *grid, const bool *region,
                                       const FbSubject *sphere) {
  const double scale = sphere->center_z / grid->focal;
  const double x = (sphere->center_x / 100 - 0.5) * grid->size.width * scale;
  const double y = (sphere->center_y / 100 - 0.5) * grid->size.height * scale;
  bool *open = new_cell_mask(grid), *seen = new_cell_mask(grid), *whole = new_cell_mask(grid);
  float sum = 0, count = 0;
  for (int i = 0; i < grid->count; i++) {
    whole[i] = region[i];
    sum += region[i] ? grid->disparity[i] : 0;
    count += region[i];
  }
  // Only what is before the subject's middle is adopted, so the background stays out.
  for (int i = 0; i < grid->count; i++)
    open[i] = !region[i] && !grid->ground[i] && grid->disparity[i] > sum / count;
  bool adopted = false;
  for (int i = 0; i < grid->count; i++) {
    if (!open[i] || seen[i])
      continue;
    const int length = flood_surface(grid, i, self_occlusion_fraction, open, seen);
    int taken = 0;
    for (int k = 0; k < length; k++) {
      const CloudPoint p = point_of_cell(grid, grid->queue[k], sphere->center_z);
      const double z = sphere->center_z;
      taken += hypot(hypot(p.x * z - x, p.y * z - y), p.z * z - z) < sphere->radius;
    }
    // It must be 2% of the picture to be noticed, and have a quarter of itself in the sphere.
    if (50 * length < grid->count || 4 * taken < length)
      continue;
    for (int k = 0; k < length; k++)
      whole[grid->queue[k]] = true;
    adopted = true;
  }
  return adopted ? whole : NULL;
}

// ---- The focus

// The region's cell that is closest to `disparity`, and for preference well inside the region.
static int cell_to_focus_on(const SubjectGrid *grid, const bool *region, float disparity) {
  float *inset = fb_scratch_new(grid->scratch, float, grid->count);
  for (int i = 0; i < grid->count; i++) {
    inset[i] = region[i] ? INFINITY : 0;
    for (int side = 0; side < 4 && region[i]; side++)
      inset[i] = cell_beside(grid, i, side) < 0 ? 1 : inset[i];
  }
  fb_chamfer_flood(grid->size, inset, NULL, NULL);
  int best = 0;
  float least = INFINITY;
  for (int i = 0; i < grid->count; i++) {
    if (!region[i])
      continue;
    // Being on the outline is as bad as missing the disparity by a quarter.
    const float cost = fabsf(grid->disparity[i] / disparity - 1) + 0.25F / inset[i];
    if (cost < least)
      least = cost, best = i;
  }
  return best;
}

static void fit_subject_focus(const SubjectGrid *grid, const bool *region, const FbDepth *depth,
                              FbSubject *subject) {
  const FbSize size = grid->size, layer = grid->query->layer;
  float *sorted = fb_scratch_new(grid->scratch, float, grid->count);
  int count = 0;
  // The lowest twentieth of the frame is left out, unless there is nothing else: the edge of a bed
  // or a sill often juts in there.
  const int above_sill = (size.height - size.height / 20) * size.width;
  for (int i = 0; i < grid->count && (i != above_sill || count == 0); i++)
    if (region[i])
      sorted[count++] = grid->disparity[i];
  fb_sort_floats(sorted, count);
  // The farthest 2% are mostly the soft edge of the map, and the nearest 0.5% may be noise.
  const float back = sorted[count / 50], front = sorted[count - 1 - count / 200];

  // The blur is full at the depth that is furthest out of focus. If that is the floor at the
  // camera, a focus towards the subject's front leaves more of the blur for the background.
  const float farthest = grid->nearest / fb_depth_info(depth)->farthest;
  const float target = CLAMP((1 + farthest) / 2, (back + front) / 2, (back + 3 * front) / 4);
  int x = grid->query->x, y = grid->query->y;
  if (!grid->query->pinned) {
    const int cell = cell_to_focus_on(grid, region, target);
    x = fb_nearest_sample(cell % size.width, size.width, layer.width);
    y = fb_nearest_sample(cell / size.width, size.height, layer.height);
  }
  subject->focus_x = 100 * (x + 0.5) / layer.width;
  subject->focus_y = 100 * (y + 0.5) / layer.height;

  // `focus-range` is a fraction of the way to the disparity that is furthest out of focus.
  const double focus = grid->nearest / fb_depth_at(depth, x, y);
  const double furthest = fmax(fmax(1 - focus, focus - farthest), focus * 1e-3);
  const double needed = fmax(front - focus, focus - back) / furthest;
  // A little more covers what the grid has missed, and 99 is the key's limit.
  subject->focus_range = CLAMP(100 * needed + 3, 0, 99);
}

typedef struct {
  const FbDepth *depth;
  const FbSubjectQuery *query;
  FbSubject *subject;
} SubjectSearch;

static void search_for_subject(FbScratch *scratch, void *data) {
  const SubjectSearch *search = data;
  SubjectGrid grid = read_subject_grid(search->depth, search->query, scratch);
  measure_row_prominence(&grid);
  const bool *region = segment_subject(&grid);
  if (!region)
    return;
  search->subject->found = true;
  fit_subject_sphere(&grid, region, search->subject);
  const bool *group = grid.click < 0 ? adopt_cut_neighbors(&grid, region, search->subject) : NULL;
  if (group)
    fit_subject_sphere(&grid, group, search->subject);
  fit_subject_focus(&grid, region, search->depth, search->subject);
}

bool fb_subject_find(const FbDepth *depth, const FbSubjectQuery *query, FbSubject *subject,
                     GError **error) {
  *subject = (FbSubject){0};
  SubjectSearch search = {depth, query, subject};
  return fb_with_scratch(search_for_subject, &search, error);
}

typedef struct {
  const FbDepth *depth;
  const FbSubjectQuery *query;
  bool *region;
  FbSize size;
} RegionSearch;

static void search_for_region(FbScratch *scratch, void *data) {
  RegionSearch *search = data;
  SubjectGrid grid = read_subject_grid(search->depth, search->query, scratch);
  measure_row_prominence(&grid);
  search->region = g_memdup2(segment_subject(&grid), (size_t)grid.count);
  search->size = grid.size;
}

bool *fb_subject_region(const FbDepth *depth, const FbSubjectQuery *query, FbSize *size) {
  RegionSearch search = {depth, query};
  fb_with_scratch(search_for_region, &search, NULL);
  *size = search.size;
  return search.region;
}

FbSubjectQuery fb_subject_query(const FbDepth *depth, const FbSettings *settings, const char *x_key,
                                const char *y_key, const FbClick *click) {
  FbSubjectQuery query = {depth->layer, depth->info.fov};
  if (fb_settings_named(settings, x_key) || fb_settings_named(settings, y_key)) {
    const double *x = fb_key_field(fb_filter_find_key(settings->filter, x_key), settings);
    const double *y = fb_key_field(fb_filter_find_key(settings->filter, y_key), settings);
    query.clicked = query.pinned = true;
    query.x = (int)floor(*x * query.layer.width / 100 + 1e-9);
    query.y = (int)floor(*y * query.layer.height / 100 + 1e-9);
  } else if (click) {
    query.clicked = true;
    query.x = click->x;
    query.y = click->y;
  }
  return query;
}
