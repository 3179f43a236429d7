// SPDX-License-Identifier: GPL-3.0-or-later
// Geodesic distance over the terrain, by fast sweeping: down, up, right and left in turn, each line
// of cells is relaxed from the line before it, until nothing changes. The cells of a line do not
// depend on one another, so a sweep is vector code. Sweeps to the side work on a transposed copy.
//
// Fast marching would visit each cell once, but needs acute triangles, which a floor seen at a
// slant does not have. Instead, a sweep skips each block near which the last four changed nothing.
#include "core/spread/private.h"

// ---- Sweeping

typedef struct {
  const FbLinks *links;
  float *distances;
  int *stamps; // for each block, with a border all round: the last sweep that changed it
  int columns; // of stamps
} SweepPlane;

static int *stamp_at(const SweepPlane *plane, int x, int y) {
  return plane->stamps + (y / FB_SWEEP_BLOCK + 1) * plane->columns + x / FB_SWEEP_BLOCK + 1;
}

static bool sweep_plane(const SweepPlane *plane, int direction, int now) {
  const FbLinks *links = plane->links;
  const FbSize size = links->size;
  const FbGeodesicKernels *kernels = fb_geodesic_kernels();
  bool changed = false;
  for (int y = direction > 0 ? 1 : size.height - 2; y >= 0 && y < size.height; y += direction) {
    const ptrdiff_t before = (y - direction) * links->stride;
    const ptrdiff_t between = MIN(y, y - direction) * links->stride;
    const FbSweepLine line = {
        plane->distances + before, links->lengths[FB_LINK_ALONG] + before,
        links->lengths[FB_LINK_ACROSS] + between,
        links->lengths[direction > 0 ? FB_LINK_DIAGONAL : FB_LINK_ANTIDIAGONAL] + between - 1,
        links->lengths[direction > 0 ? FB_LINK_ANTIDIAGONAL : FB_LINK_DIAGONAL] + between};
    for (int x = 0; x < size.width; x += FB_SWEEP_BLOCK) {
      const int *stamp = stamp_at(plane, x, y - direction);
      if (MAX(MAX(stamp[-1], stamp[0]), stamp[1]) >= now - 4 &&
          kernels->relax(&line, x, plane->distances + y * links->stride, FB_SWEEP_BLOCK)) {
        *stamp_at(plane, x, y) = now;
        changed = true;
      }
    }
  }
  return changed;
}

// Copies the blocks that the sweeps from number `since` on may have touched.
static void transpose_blocks(const SweepPlane *from, const SweepPlane *to, int since) {
  const FbSize size = from->links->size;
  for (int top = 0; top < size.height; top += FB_SWEEP_BLOCK)
    for (int left = 0; left < size.width; left += FB_SWEEP_BLOCK) {
      if (*stamp_at(from, left, top) < since)
        continue;
      *stamp_at(to, top, left) = *stamp_at(from, left, top);
      for (int x = left; x < MIN(left + FB_SWEEP_BLOCK, size.width); x++)
        for (int y = top; y < MIN(top + FB_SWEEP_BLOCK, size.height); y++)
          to->distances[x * to->links->stride + y] = from->distances[y * from->links->stride + x];
    }
}

static SweepPlane sweep_plane_new(const FbLinks *links, FbScratch *scratch) {
  const size_t floats = fb_links_floats(links);
  const int columns = (links->size.width - 1) / FB_SWEEP_BLOCK + 3;
  const int blocks = columns * ((links->size.height - 1) / FB_SWEEP_BLOCK + 3);
  float *distances = fb_scratch_new(scratch, float, floats);
  int *stamps = fb_scratch_new(scratch, int, blocks);
  for (size_t i = 0; i < floats; i++)
    distances[i] = INFINITY;
  for (int i = 0; i < blocks; i++)
    stamps[i] = INT_MIN;
  return (SweepPlane){links, distances + FB_ROW_SLACK, stamps, columns};
}

// ---- The source

typedef struct {
  FbGeodesic *field;
  const FbSphere *sphere;
  GCancellable *cancellable;
  FbPoint source;
} Measurement;

static void seed_cell(const Measurement *measurement, const SweepPlane *plane, int x, int y) {
  const FbTerrain *terrain = measurement->field->terrain;
  const FbPoint point = fb_terrain_point(terrain, x, y, terrain->z[y * terrain->size.width + x]);
  const FbPoint source = measurement->source;
  plane->distances[y * plane->links->stride + x] =
      (float)(hypot(hypot(point.x - source.x, point.y - source.y), point.z - source.z) /
              terrain->middle);
  *stamp_at(plane, x, y) = -1;
}

// The cell near the center that is most surely on its surface, or −1 if there is only sky.
static int find_home(const FbTerrain *terrain, const FbSphere *sphere) {
  const FbSize size = terrain->size;
  const double x = CLAMP(sphere->pixel_x / fb_view_step_x(terrain->view) - 0.5, 0, size.width - 1);
  const double y = CLAMP(sphere->pixel_y / fb_view_step_y(terrain->view) - 0.5, 0, size.height - 1);
  const FbRect near =
      fb_rect_intersect((FbRect){(int)x - 2, (int)y - 2, 6, 6}, fb_rect_of_size(size));
  const double disparity = terrain->middle / sphere->center.z;
  double least = INFINITY;
  int home = -1;
  for (int j = near.y; j < fb_rect_bottom(near); j++)
    for (int i = near.x, cell = j * size.width + i; i < fb_rect_right(near); i++, cell++) {
      const double misfit =
          terrain->has_depth ? fabs(terrain->guide[0][cell] - disparity) - terrain->slack[cell] : 0;
      // Missing the depth by 1% is as bad as being five cells away.
      const double cost = hypot(i - x, j - y) + 500 * fmax(misfit, 0) / disparity;
      if (cost < least && isfinite(terrain->z[cell]))
        least = cost, home = cell;
    }
  return home;
}

// The cells around the center start with their straight distance from it. So do those along the
// border, if the center is beyond that.
static void plant_source(Measurement *measurement, const SweepPlane *plane) {
  const FbTerrain *terrain = measurement->field->terrain;
  const FbSphere *sphere = measurement->sphere;
  const int home = find_home(terrain, sphere), width = terrain->size.width;
  if (home < 0)
    return;
  const int x = home % width, y = home / width;
  // The center lies on the smoothed surface, wherever noise or a hole has put its own pixel.
  double disparity = 1 / terrain->z[home];
  const double offsets[2] = {sphere->pixel_x / fb_view_step_x(terrain->view) - 0.5 - x,
                             sphere->pixel_y / fb_view_step_y(terrain->view) - 0.5 - y};
  for (int axis = 0; axis < 2; axis++) {
    const int side = offsets[axis] < 0 ? -1 : 1, dx = axis ? 0 : side, dy = axis ? side : 0;
    if (fb_is_linked(plane->links, x, y, dx, dy))
      disparity += (1 / terrain->z[home + dy * width + dx] - 1 / terrain->z[home]) *
                   fmin(fabs(offsets[axis]), 0.5);
  }
  measurement->source =
      fb_sphere_unproject(sphere, sphere->pixel_x, sphere->pixel_y, 1 / disparity);

  const bool beside = sphere->pixel_x < 0 || sphere->pixel_x > sphere->layer.width;
  const bool above_or_below = sphere->pixel_y < 0 || sphere->pixel_y > sphere->layer.height;
  seed_cell(measurement, plane, x, y);
  for (int k = 0; k < 9; k++) {
    const int dx = k % 3 - 1, dy = k / 3 - 1;
    const bool runs_on = (beside && dx == 0) || (above_or_below && dy == 0);
    for (int n = 0; k != 4 && (n == 0 || runs_on); n++) {
      if (!fb_is_linked(plane->links, x + n * dx, y + n * dy, dx, dy))
        break;
      seed_cell(measurement, plane, x + (n + 1) * dx, y + (n + 1) * dy);
    }
  }
}

// ---- The field

static int blocks_across(FbSize size) {
  return (size.width - 1) / FB_GEODESIC_BLOCK + 1;
}

static void widen_bounds(FbDepthBounds *bounds, FbDepthBounds more) {
  *bounds = (FbDepthBounds){MIN(bounds->nearest, more.nearest),
                            MAX(bounds->farthest, more.farthest), bounds->sky || more.sky};
}

static void bound_blocks(const FbGeodesic *field) {
  const FbTerrain *terrain = field->terrain;
  const FbSize size = terrain->size;
  for (int y = 0, i = 0; y < size.height; y++) {
    FbDepthBounds *row = field->blocks + y / FB_GEODESIC_BLOCK * blocks_across(size);
    for (int x = 0; x < size.width; x++, i++) {
      FbDepthBounds *block = row + x / FB_GEODESIC_BLOCK;
      if (x % FB_GEODESIC_BLOCK == 0 && y % FB_GEODESIC_BLOCK == 0)
        *block = (FbDepthBounds){INFINITY, 0};
      for (int side = -1; side < (terrain->has_depth ? 2 : 0); side++) {
        const float d = field->distances[side < 0 ? i : terrain->other_side[side][i]];
        widen_bounds(block, (FbDepthBounds){d, d < INFINITY ? d : 0, d == INFINITY});
      }
    }
  }
}

static void measure_field(FbRect one, FbScratch *scratch, void *data) {
  Measurement *measurement = (Measurement *)data + one.x;
  const FbGeodesic *field = measurement->field;
  const FbLinks *links = field->terrain->links;
  const SweepPlane planes[2] = {sweep_plane_new(&links[0], scratch),
                                sweep_plane_new(&links[1], scratch)};
  plant_source(measurement, &planes[0]);
  // The source counts as changed by sweep −1.
  for (int now = 0, last = -1; now - last <= 4; now += 2) {
    if (g_cancellable_is_cancelled(measurement->cancellable))
      return;
    const SweepPlane *plane = &planes[now / 2 % 2];
    last = sweep_plane(plane, 1, now) ? now : last;
    last = sweep_plane(plane, -1, now + 1) ? now + 1 : last;
    transpose_blocks(plane, &planes[1 - now / 2 % 2], now > 0 ? now : -1);
  }
  const FbSize size = links->size;
  for (int y = 0; y < size.height; y++)
    memcpy(field->distances + y * size.width, planes[0].distances + y * links->stride,
           sizeof(float) * (size_t)size.width);
  bound_blocks(field);
}

static void geodesic_clear(void *data) {
  fb_free(((FbGeodesic *)data)->distances);
  fb_terrain_unref(((FbGeodesic *)data)->terrain);
}

void fb_geodesic_unref(void *field) {
  g_atomic_rc_box_release_full(field, geodesic_clear);
}

static FbGeodesic *geodesic_new(FbTerrain *terrain, const FbSphere *sphere, GError **error) {
  const FbSize size = terrain->size;
  const size_t cells = (size_t)(size.width * size.height);
  const size_t blocks = (size_t)(blocks_across(size) * ((size.height - 1) / FB_GEODESIC_BLOCK + 1));
  float *memory = fb_alloc(sizeof(float) * cells + sizeof(FbDepthBounds) * blocks, error);
  if (!memory)
    return NULL;
  FbGeodesic *field = g_atomic_rc_box_new(FbGeodesic);
  *field = (FbGeodesic){g_atomic_rc_box_acquire(terrain), sphere->pixel_x, sphere->pixel_y, memory,
                        (FbDepthBounds *)(memory + cells)};
  return field;
}

// ---- The memo holds the fields that were last asked for, newest first. So dragging one sphere
// measures only that one again, and the others are found wherever they stand in their lists.

enum { KEPT_FIELDS = FB_MAX_SPHERES + 1, SPARE_FIELDS = 8 };

typedef struct {
  FbGeodesic *fields[KEPT_FIELDS];
  int count;
} FieldShelf;

static void shelf_clear(void *data) {
  const FieldShelf *shelf = data;
  for (int i = 0; i < shelf->count; i++)
    fb_geodesic_unref(shelf->fields[i]);
}

static void shelf_unref(void *shelf) {
  g_atomic_rc_box_release_full(shelf, shelf_clear);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FieldShelf, shelf_unref)

static FbGeodesic *find_on_shelf(const FieldShelf *shelf, double x, double y) {
  for (int i = 0; shelf && i < shelf->count; i++)
    if (shelf->fields[i]->pixel_x == x && shelf->fields[i]->pixel_y == y)
      return shelf->fields[i];
  return NULL;
}

static void put_on_shelf(FieldShelf *shelf, FbGeodesic *field) {
  if (shelf->count < KEPT_FIELDS && !find_on_shelf(shelf, field->pixel_x, field->pixel_y))
    shelf->fields[shelf->count++] = g_atomic_rc_box_acquire(field);
}

bool fb_geodesics_measure(FbSphere *first, FbTerrain *terrain, const FbJob *job, GError **error) {
  g_autoptr(FieldShelf) old = fb_memo_find(job->memo, "spread-geodesics", terrain->key);
  g_autoptr(FieldShelf) shelf = g_atomic_rc_box_new0(FieldShelf);
  Measurement missing[FB_MAX_SPHERES];
  int count = 0;
  for (int i = 0; i < fb_sphere_count(first); i++) {
    FbSphere *sphere = i == 0 ? first : &first->others[i - 1];
    FbGeodesic *known = find_on_shelf(old, sphere->pixel_x, sphere->pixel_y);
    sphere->geodesic =
        known ? g_atomic_rc_box_acquire(known) : geodesic_new(terrain, sphere, error);
    if (!sphere->geodesic)
      return false;
    if (!known)
      missing[count++] = (Measurement){sphere->geodesic, sphere, job->cancellable};
    put_on_shelf(shelf, sphere->geodesic);
  }
  if (!fb_parallel_tiles((FbRect){0, 0, count, 1}, (FbSize){1, 1}, measure_field, missing,
                         job->cancellable, error))
    return false;
  const FbSpreadSettings *spread = fb_spread(job->settings);
  const int room = 1 + spread->also.count + spread->except.count + SPARE_FIELDS;
  for (int i = 0; old && i < old->count && shelf->count < room; i++)
    put_on_shelf(shelf, old->fields[i]);
  fb_memo_keep(job->memo, "spread-geodesics", terrain->key, shelf, shelf_unref);
  return true;
}

// ---- Reading it

FbDepthBounds fb_geodesic_bounds(const FbGeodesic *field, FbView view, FbRect rect) {
  const FbSize size = field->terrain->size;
  const double across = (double)size.width / view.size.width;
  const double down = (double)size.height / view.size.height;
  // A pixel reads the cell that it is in, and those around that.
  const int left = MAX((int)(rect.x * across) - 1, 0), top = MAX((int)(rect.y * down) - 1, 0);
  const int right = MIN((int)(fb_rect_right(rect) * across) + 1, size.width - 1);
  const int bottom = MIN((int)(fb_rect_bottom(rect) * down) + 1, size.height - 1);
  FbDepthBounds bounds = {INFINITY, 0};
  for (int y = top / FB_GEODESIC_BLOCK; y <= bottom / FB_GEODESIC_BLOCK; y++)
    for (int x = left / FB_GEODESIC_BLOCK; x <= right / FB_GEODESIC_BLOCK; x++)
      widen_bounds(&bounds, field->blocks[y * blocks_across(size) + x]);
  return bounds;
}

void fb_geodesic_read(const FbGeodesic *field, FbView view, FbRect row, const float *guide,
                      float scale, float *distances) {
  const FbTerrain *terrain = field->terrain;
  const FbGeodesicKernels *kernels = fb_geodesic_kernels();
  const FbCellRow cells = {(float)terrain->size.width / view.size.width,
                           (float)((row.y + 0.5) * terrain->size.height / view.size.height - 0.5),
                           scale};
  (terrain->has_depth ? kernels->look_up_by_depth : kernels->look_up_by_color)(
      field, cells, row.x, guide, distances, row.width);
}
