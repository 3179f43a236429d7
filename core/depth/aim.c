// SPDX-License-Identifier: GPL-3.0-or-later
// The sphere and the focus that fit the object that subject.c finds.
//
// 1. Compass search moves the sphere's center. For each center, a histogram of distances gives the
//    radius with the best Tversky index, an intersection over union in which a miss costs more.
// 2. The focus goes near the middle of the region's disparities, and its range to their ends.
#include "core/depth/subject.h"

// ---- The sphere

typedef struct {
  float x, y, z;
} CloudPoint;

// The scene without its sky, in units of the subject's mean z.
typedef struct {
  float *x, *y, *z; // of each point; the subject's come first
  float *costs;     // of missing a point of the subject, or of taking in another
  int inside, count;
  double unit;       // in scene units
  CloudPoint middle; // of the subject's bounding box
  float extent;      // half of that box's diagonal
} SubjectCloud;

static CloudPoint point_of_cell(const FbSubjectGrid *grid, int cell, double unit) {
  const int x = cell % grid->size.width, y = cell / grid->size.width;
  // Whatever is a million times as far is as good as sky, and its square stays finite.
  const float z = (float)MIN(grid->nearest / (grid->disparity[cell] * unit), 1e6);
  return (CloudPoint){(x + 0.5F - grid->size.width / 2.0F) * z / grid->focal,
                      (y + 0.5F - grid->size.height / 2.0F) * z / grid->focal, z};
}

static SubjectCloud gather_subject_cloud(const FbSubjectGrid *grid, const bool *region) {
  // A gray ear is far more noticeable than some color on the wall, and a pool of color on the
  // ground looks intended.
  const float miss_cost = 4, spill_cost = 1, ground_cost = 0.5F;
  float *planes = fb_scratch_new(grid->scratch, float, 4 * grid->count);
  SubjectCloud cloud = {planes, planes + grid->count, planes + 2 * grid->count,
                        planes + 3 * grid->count};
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
    cloud.x[place] = p.x, cloud.y[place] = p.y, cloud.z[place] = p.z;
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

// A bin is then narrower than the narrowest fade.
enum { DISTANCE_BINS = 256 };

// A histogram of the costs of the points from `first` up to `end`, by their distance from `center`.
// The last bin has all that are further off.
static void bin_costs(const SubjectCloud *cloud, int first, int end, CloudPoint center,
                      float bin_width, float histogram[DISTANCE_BINS + 1]) {
  // Neighbors mostly share a bin, so they take turns among copies and need not wait for each other.
  enum { BATCH = 256, COPIES = 8 };
  float copies[DISTANCE_BINS + 1][COPIES] = {0};
  for (; first < end; first += BATCH) {
    const int count = MIN(end - first, BATCH);
    float bins[BATCH];
    for (int i = 0; i < count; i++) {
      const float dx = cloud->x[first + i] - center.x, dy = cloud->y[first + i] - center.y,
                  dz = cloud->z[first + i] - center.z;
      bins[i] = sqrtf(dx * dx + dy * dy + dz * dz) / bin_width;
    }
    for (int i = 0; i < count; i++)
      copies[bins[i] < DISTANCE_BINS ? (int)bins[i] : DISTANCE_BINS][i % COPIES] +=
          cloud->costs[first + i];
  }
  for (int bin = 0; bin <= DISTANCE_BINS; bin++) {
    histogram[bin] = 0;
    for (int i = 0; i < COPIES; i++)
      histogram[bin] += copies[bin][i];
  }
}

// Fills in the radius, the fade and the rating for the trial's center.
static SphereTrial size_trial_sphere(const FbSubjectGrid *grid, const SubjectCloud *cloud,
                                     SphereTrial trial) {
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
  float missed[DISTANCE_BINS + 1], spilled[DISTANCE_BINS + 1];
  bin_costs(cloud, 0, cloud->inside, center, bin_width, missed);
  bin_costs(cloud, cloud->inside, cloud->count, center, bin_width, spilled);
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
static SphereTrial search_sphere_center(const FbSubjectGrid *grid, const SubjectCloud *cloud) {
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

static void fit_subject_sphere(const FbSubjectGrid *grid, const bool *region, FbSubject *subject) {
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
static const bool *adopt_cut_neighbors(const FbSubjectGrid *grid, const bool *region,
                                       const FbSubject *sphere) {
  const double scale = sphere->center_z / grid->focal;
  const double x = (sphere->center_x / 100 - 0.5) * grid->size.width * scale;
  const double y = (sphere->center_y / 100 - 0.5) * grid->size.height * scale;
  bool *open = fb_cell_mask_new(grid), *seen = fb_cell_mask_new(grid),
       *whole = fb_cell_mask_new(grid);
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
    const int length = fb_subject_flood(grid, i, FB_SELF_OCCLUSION, open, seen);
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
static int cell_to_focus_on(const FbSubjectGrid *grid, const bool *region, float disparity) {
  float *inset = fb_scratch_new(grid->scratch, float, grid->count);
  for (int i = 0; i < grid->count; i++) {
    inset[i] = region[i] ? INFINITY : 0;
    for (int side = 0; side < 4 && region[i]; side++)
      inset[i] = fb_cell_beside(grid, i, side) < 0 ? 1 : inset[i];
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

static void fit_subject_focus(const FbSubjectGrid *grid, const bool *region, const FbDepth *depth,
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
  FbSubjectGrid grid;
  const bool *region = fb_subject_segment(search->depth, search->query, scratch, &grid);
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
