// SPDX-License-Identifier: GPL-3.0-or-later
// Geodesic distance over the terrain, by the heap-cell method: blocks of cells are taken nearest
// first, as in fast marching, and each is solved by fast sweeping. Down, up, right and left in
// turn, each line of its cells is relaxed from the line before, until nothing changes. A block is
// taken again whenever a cell at its border has come nearer.
//
// Marching cell by cell would need acute triangles, which a floor seen at a slant does not have.
// And the cells of a line do not depend on one another, so a sweep is vector code. Sweeps to the
// side work on a transposed copy.
#include "core/spread/private.h"

// ---- Sweeping

enum { BLOCKS_ACROSS = FB_TERRAIN_SIDE / FB_SWEEP_BLOCK + 2 }; // with a border all round

typedef struct {
  const FbLinks *links; // as they lie, and transposed
  float *distances[2];  // likewise
  // For each block: the least new distance beside it, if it is waiting.
  float waiting[BLOCKS_ACROSS * BLOCKS_ACROSS];
  int queue[BLOCKS_ACROSS * BLOCKS_ACROSS], length; // those that are, in no order
} Sweeper;

// Tells the blocks that read cell (x, y) of its new distance, but for `own`.
static void announce(Sweeper *sweeper, int x, int y, int own) {
  const float distance = sweeper->distances[0][y * sweeper->links->stride + x];
  for (int k = 0; k < 4; k++) {
    const int column = (x + k % 2 * 2 - 1 + FB_SWEEP_BLOCK) / FB_SWEEP_BLOCK;
    const int row = (y + k / 2 * 2 - 1 + FB_SWEEP_BLOCK) / FB_SWEEP_BLOCK;
    const int block = row * BLOCKS_ACROSS + column;
    float *waiting = &sweeper->waiting[block];
    if (block == own || distance >= *waiting)
      continue;
    if (isinf(*waiting))
      sweeper->queue[sweeper->length++] = block;
    *waiting = distance;
  }
}

// The lines of a block that a sweep down, and one up, have yet to relax. Each has a bit.
typedef struct {
  uint32_t down, up;
} StaleLines;

static void note_changes(StaleLines *stale, uint32_t lines) {
  stale->down |= lines << 1;
  stale->up |= lines >> 1;
}

// Returns the lines that have changed.
static uint32_t sweep_block(const FbLinks *links, float *distances, FbRect block, int direction,
                            StaleLines *stale) {
  const FbGeodesicKernels *kernels = fb_geodesic_kernels();
  uint32_t changed = 0, *wanted = direction > 0 ? &stale->down : &stale->up;
  for (int k = 0; k < block.height; k++) {
    const int y = direction > 0 ? block.y + k : fb_rect_bottom(block) - 1 - k;
    const uint32_t bit = 1U << (y - block.y);
    if (!(*wanted & bit) || y - direction < 0 || y - direction >= links->size.height)
      continue;
    const ptrdiff_t before = (y - direction) * links->stride;
    const ptrdiff_t between = MIN(y, y - direction) * links->stride;
    const FbSweepLine line = {
        distances + before,
        links->lengths[FB_LINK_ALONG] + before,
        links->lengths[FB_LINK_ACROSS] + between,
        links->lengths[direction > 0 ? FB_LINK_DIAGONAL : FB_LINK_ANTIDIAGONAL] + between - 1,
        links->lengths[direction > 0 ? FB_LINK_ANTIDIAGONAL : FB_LINK_DIAGONAL] + between,
        links->plain};
    if (kernels->relax_line(&line, block.x, distances + y * links->stride, FB_SWEEP_BLOCK)) {
      changed |= bit;
      note_changes(stale, bit);
    }
  }
  *wanted = 0;
  return changed;
}

// Copies some `lines` of `block` to the other turn, and returns the lines that have changed there.
static uint32_t transpose_lines(const Sweeper *sweeper, int turn, FbRect block, uint32_t lines) {
  const ptrdiff_t stride = sweeper->links[1 - turn].stride;
  uint32_t changed = 0;
  for (int y = block.y; lines; y++, lines >>= 1) {
    const float *from = sweeper->distances[turn] + y * sweeper->links[turn].stride + block.x;
    float *to = sweeper->distances[1 - turn] + block.x * stride + y;
    for (int x = 0; lines & 1 && x < block.width; x++) {
      changed |= (uint32_t)(from[x] < to[x * stride]) << x;
      to[x * stride] = from[x];
    }
  }
  return changed;
}

static void solve_block(Sweeper *sweeper, FbRect block, int number) {
  const FbLinks *links = sweeper->links;
  const FbRect turns[2] = {block, {block.y, block.x, block.height, block.width}};
  const float *corner = sweeper->distances[0] + block.y * links->stride + block.x;
  float old[FB_SWEEP_BLOCK][FB_SWEEP_BLOCK];
  for (int y = 0; y < block.height; y++)
    memcpy(old[y], corner + y * links->stride, sizeof old[y]);
  StaleLines stale[2] = {{UINT32_MAX, UINT32_MAX}, {UINT32_MAX, UINT32_MAX}};
  for (int turn = 0; stale[0].down | stale[0].up | stale[1].down | stale[1].up; turn = 1 - turn) {
    float *distances = sweeper->distances[turn];
    uint32_t changed = sweep_block(&links[turn], distances, turns[turn], 1, &stale[turn]);
    changed |= sweep_block(&links[turn], distances, turns[turn], -1, &stale[turn]);
    note_changes(&stale[1 - turn], transpose_lines(sweeper, turn, turns[turn], changed));
  }
  for (int y = 0; y < block.height; y++) {
    const int step = y == 0 || y == FB_SWEEP_BLOCK - 1 ? 1 : FB_SWEEP_BLOCK - 1;
    for (int x = 0; x < block.width; x += step)
      if (corner[y * links->stride + x] < old[y][x])
        announce(sweeper, block.x + x, block.y + y, number);
  }
}

// A pixel blends three cells each way. So one that is within `reach` reads no greater distance
// than this, which can be far more where the reach ends at an edge.
static float farthest_read(const Sweeper *sweeper, float reach) {
  const FbSize size = sweeper->links->size;
  const ptrdiff_t stride = sweeper->links->stride;
  const float *distances = sweeper->distances[0];
  float farthest = reach;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++) {
      if (distances[y * stride + x] > reach)
        continue;
      const FbRect near = fb_rect_intersect((FbRect){x - 2, y - 2, 5, 5}, fb_rect_of_size(size));
      for (int j = near.y; j < fb_rect_bottom(near); j++)
        for (int i = near.x; i < fb_rect_right(near); i++)
          farthest = MAX(farthest, distances[j * stride + i]);
    }
  return farthest;
}

// Returns the distance up to which the cells are solved, or infinity if all are. The front is a few
// dozen blocks long, so a plain search beats a heap.
static float solve_blocks(Sweeper *sweeper, float reach, GCancellable *cancellable) {
  float *waiting = sweeper->waiting, enough = reach;
  while (sweeper->length > 0 && !g_cancellable_is_cancelled(cancellable)) {
    int nearest = 0;
    for (int i = 1; i < sweeper->length; i++)
      nearest = waiting[sweeper->queue[i]] < waiting[sweeper->queue[nearest]] ? i : nearest;
    const int number = sweeper->queue[nearest];
    // What is still to solve may shorten the way round an edge, so this is asked again in a while.
    if (waiting[number] > enough)
      enough = MIN(farthest_read(sweeper, reach), 1.5F * waiting[number]);
    if (waiting[number] > enough)
      return waiting[number];
    sweeper->queue[nearest] = sweeper->queue[--sweeper->length];
    waiting[number] = INFINITY;
    const FbRect block = fb_rect_intersect((FbRect){(number % BLOCKS_ACROSS - 1) * FB_SWEEP_BLOCK,
                                                    (number / BLOCKS_ACROSS - 1) * FB_SWEEP_BLOCK,
                                                    FB_SWEEP_BLOCK, FB_SWEEP_BLOCK},
                                           fb_rect_of_size(sweeper->links->size));
    if (!fb_rect_is_empty(block))
      solve_block(sweeper, block, number);
  }
  return INFINITY;
}

static Sweeper *sweeper_new(const FbLinks *links, FbScratch *scratch) {
  Sweeper *sweeper = fb_scratch_new(scratch, Sweeper, 1);
  sweeper->links = links;
  sweeper->length = 0;
  for (int turn = 0; turn < 2; turn++) {
    const size_t floats = fb_links_floats(&links[turn]);
    float *distances = fb_scratch_new(scratch, float, floats);
    for (size_t i = 0; i < floats; i++)
      distances[i] = INFINITY;
    sweeper->distances[turn] = distances + FB_ROW_SLACK;
  }
  for (int i = 0; i < BLOCKS_ACROSS * BLOCKS_ACROSS; i++)
    sweeper->waiting[i] = INFINITY;
  return sweeper;
}

// ---- The source

typedef struct {
  FbGeodesic *field;
  const FbSphere *sphere;
  GCancellable *cancellable;
  FbPoint source;
} Measurement;

static void seed_cell(const Measurement *measurement, Sweeper *sweeper, int x, int y) {
  const FbTerrain *terrain = measurement->field->terrain;
  const FbPoint point = fb_terrain_point(terrain, x, y, terrain->z[y * terrain->size.width + x]);
  const FbPoint source = measurement->source;
  sweeper->distances[0][y * terrain->links[0].stride + x] =
      sweeper->distances[1][x * terrain->links[1].stride + y] =
          (float)(hypot(hypot(point.x - source.x, point.y - source.y), point.z - source.z) /
                  terrain->middle);
  announce(sweeper, x, y, -1);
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
static void plant_source(Measurement *measurement, Sweeper *sweeper) {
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
    if (fb_is_linked(terrain->links, x, y, dx, dy))
      disparity += (1 / terrain->z[home + dy * width + dx] - 1 / terrain->z[home]) *
                   fmin(fabs(offsets[axis]), 0.5);
  }
  measurement->source =
      fb_sphere_unproject(sphere, sphere->pixel_x, sphere->pixel_y, 1 / disparity);

  const bool beside = sphere->pixel_x < 0 || sphere->pixel_x > sphere->layer.width;
  const bool above_or_below = sphere->pixel_y < 0 || sphere->pixel_y > sphere->layer.height;
  seed_cell(measurement, sweeper, x, y);
  for (int k = 0; k < 9; k++) {
    const int dx = k % 3 - 1, dy = k / 3 - 1;
    const bool runs_on = (beside && dx == 0) || (above_or_below && dy == 0);
    for (int n = 0; k != 4 && (n == 0 || runs_on); n++) {
      if (!fb_is_linked(terrain->links, x + n * dx, y + n * dy, dx, dy))
        break;
      seed_cell(measurement, sweeper, x + (n + 1) * dx, y + (n + 1) * dy);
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
  Sweeper *sweeper = sweeper_new(links, scratch);
  plant_source(measurement, sweeper);
  const float solved = solve_blocks(sweeper, field->reach, measurement->cancellable);
  const FbSize size = links->size;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      field->distances[y * size.width + x] =
          MIN(sweeper->distances[0][y * links->stride + x], solved);
  bound_blocks(field);
}

static void geodesic_clear(void *data) {
  fb_free(((FbGeodesic *)data)->distances);
  fb_terrain_unref(((FbGeodesic *)data)->terrain);
}

void fb_geodesic_unref(void *field) {
  g_atomic_rc_box_release_full(field, geodesic_clear);
}

static FbGeodesic *geodesic_new(FbTerrain *terrain, const FbSphere *sphere, float reach,
                                GError **error) {
  const FbSize size = terrain->size;
  const size_t cells = (size_t)size.width * (size_t)size.height;
  const size_t blocks =
      (size_t)blocks_across(size) * (((size_t)size.height - 1) / FB_GEODESIC_BLOCK + 1);
  float *memory = fb_alloc(sizeof(float) * cells + sizeof(FbDepthBounds) * blocks, error);
  if (!memory)
    return NULL;
  FbGeodesic *field = g_atomic_rc_box_new(FbGeodesic);
  *field = (FbGeodesic){
      g_atomic_rc_box_acquire(terrain), sphere->pixel_x, sphere->pixel_y, reach, memory,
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

static FbGeodesic *find_on_shelf(const FieldShelf *shelf, double x, double y, float reach) {
  for (int i = 0; shelf && i < shelf->count; i++)
    if (shelf->fields[i]->pixel_x == x && shelf->fields[i]->pixel_y == y &&
        shelf->fields[i]->reach >= reach)
      return shelf->fields[i];
  return NULL;
}

static void put_on_shelf(FieldShelf *shelf, FbGeodesic *field) {
  if (shelf->count < KEPT_FIELDS &&
      !find_on_shelf(shelf, field->pixel_x, field->pixel_y, field->reach))
    shelf->fields[shelf->count++] = g_atomic_rc_box_acquire(field);
}

// How far a render reads a sphere's distances. An animation is paced by all of them, and with depth
// a pixel also reads cells across an outline, which a path may reach last.
static float reach_of_render(const FbSphere *sphere, const FbTerrain *terrain,
                             const FbSettings *settings) {
  if (terrain->has_depth || fb_settings_animate(settings))
    return INFINITY;
  const double fade = fb_length_in(fb_spread(settings)->fade, FB_PIXELS, sphere->ruler);
  const double glow = fb_has_glow(settings) ? fb_glow_fade(sphere->layer) / 2 : 0;
  const double pixels = 1.01 * (sphere->radius + fade + glow) + 1; // with room for rounding
  return fb_bounded(pixels / (terrain->middle * sphere->ruler.pixels_per_scene));
}

bool fb_geodesics_measure(FbSphere *first, FbTerrain *terrain, const FbJob *job,
                          FbPathExtent extent, GError **error) {
  g_autoptr(FieldShelf) old = fb_memo_find(job->memo, "spread-geodesics", terrain->key);
  g_autoptr(FieldShelf) shelf = g_atomic_rc_box_new0(FieldShelf);
  Measurement missing[FB_MAX_SPHERES];
  int count = 0;
  for (int i = 0; i < fb_sphere_count(first); i++) {
    FbSphere *sphere = i == 0 ? first : &first->others[i - 1];
    const float reach =
        extent == FB_PATHS_RENDERED ? reach_of_render(sphere, terrain, job->settings) : INFINITY;
    FbGeodesic *known = find_on_shelf(old, sphere->pixel_x, sphere->pixel_y, reach);
    sphere->geodesic =
        known ? g_atomic_rc_box_acquire(known) : geodesic_new(terrain, sphere, reach, error);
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
