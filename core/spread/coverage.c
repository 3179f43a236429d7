// SPDX-License-Identifier: GPL-3.0-or-later
// How much of its color each pixel keeps. A pixel is unprojected into the scene, and its distance
// from a center, plus noise, runs through the soft edge. Further spheres are fuzzy sets: their
// union is the maximum, and their difference the minimum with the complement.
//
// Most of a picture is plainly inside a sphere or outside it. So each square of the view is first
// culled as a bounding cone, cut off at the bounds of its depth, or by the bounds of its
// geodesic distances. Only where that meets a soft edge
// is the depth itself read, and only that sphere is worked out.
#include "core/spread/private.h"

#include <stdatomic.h>

typedef struct {
  FbStage stage; // its input, if it has one, is z, or else the picture whose edges a path follows
  bool has_z;
  FbFronts fronts;
  bool invert;
  FbView view;
  // For each square of the view, reached when first needed: that of all the fronts, and of each.
  _Atomic(uint8_t) *verdicts;
  int columns;
} Coverage;

// ---- Culling

enum { ZONE_SIDE = 32 };

typedef enum { UNJUDGED, MIXED, INSIDE, OUTSIDE, SKY } Verdict;

// What a square of the view may show: the points s · (`ray` + e), for s from `near` to `far` and
// any e up to `spread` long.
typedef struct {
  FbPoint ray;
  double spread, near, far;
} Beam;

static double dot_product(FbPoint a, FbPoint b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// From the center to the beam's axis at s.
static double beam_distance(const Beam *beam, FbPoint center, double s) {
  const FbPoint ray = beam->ray;
  const FbPoint way = {s * ray.x - center.x, s * ray.y - center.y, s * ray.z - center.z};
  return sqrt(dot_product(way, way));
}

// A sphere is convex, so the beam's ends tell.
static bool is_within(const Beam *beam, FbPoint center, double radius) {
  return beam_distance(beam, center, beam->near) + beam->near * beam->spread < radius &&
         beam_distance(beam, center, beam->far) + beam->far * beam->spread < radius;
}

// beam_distance(s)² − (radius + s · spread)² is a parabola, of which the lowest point tells.
static bool is_clear_of(const Beam *beam, FbPoint center, double radius) {
  const double curve = dot_product(beam->ray, beam->ray) - beam->spread * beam->spread;
  const double lowest = (dot_product(beam->ray, center) + radius * beam->spread) / curve;
  const double s = CLAMP(lowest, beam->near, beam->far);
  return curve > 0 && beam_distance(beam, center, s) > radius + s * beam->spread;
}

static Verdict judge_surfaces(const FbFront *front, FbView view, FbRect square, FbDepthBounds z) {
  const double margin = 0.001; // for the kernel's rounding
  const double width = square.width * fb_view_step_x(view);
  const double height = square.height * fb_view_step_y(view);
  const Beam beam = {
      {fb_front_x(view, square.x + (square.width - 1) / 2.0),
       fb_front_y(view, square.y + (square.height - 1) / 2.0), front->focal},
      sqrt(width * width + height * height) / 2,
      MIN((double)z.nearest / front->center[2], FB_DEEPEST) * (1 - FB_DEPTH_BOUNDS_ROUNDING),
      MIN((double)z.farthest / front->center[2], FB_DEEPEST) * (1 + FB_DEPTH_BOUNDS_ROUNDING)};
  const FbPoint center = {front->center[0], front->center[1], front->focal};
  if (is_clear_of(&beam, center,
                  MAX(front->radius + front->fade, 0) + margin * front->fade +
                      margin * fabsf(front->radius)))
    return OUTSIDE;
  return is_within(&beam, center, front->radius * (1 - margin) - front->noise.amount) ? INSIDE
                                                                                      : MIXED;
}

static Verdict judge_paths(const FbFront *front, FbDepthBounds distances) {
  const float margin = 0.001F, scale = front->geodesic_scale;
  if (distances.nearest * scale * (1 - margin) > front->radius + front->fade)
    return OUTSIDE;
  return distances.farthest * scale * (1 + margin) < front->radius - front->noise.amount ? INSIDE
                                                                                         : MIXED;
}

static Verdict judge_front(const FbFront *front, FbView view, FbRect square, FbDepthBounds z) {
  const Verdict sky = front->sky == 0 ? OUTSIDE : SKY;
  const FbDepthBounds paths =
      front->geodesic ? fb_geodesic_bounds(front->geodesic, view, square) : z;
  if (z.nearest > z.farthest || paths.nearest > paths.farthest)
    return sky;
  const Verdict surfaces =
      front->geodesic ? judge_paths(front, paths) : judge_surfaces(front, view, square, z);
  return !(z.sky || paths.sky) || surfaces == sky ? surfaces : MIXED;
}

static Verdict verdict_of_union(Verdict a, Verdict b) {
  if (a == INSIDE || b == OUTSIDE || a == b)
    return a;
  return b == INSIDE || a == OUTSIDE ? b : MIXED;
}

static Verdict verdict_of_difference(Verdict a, Verdict b) {
  if (a == OUTSIDE || b == OUTSIDE)
    return a;
  return b == INSIDE ? OUTSIDE : MIXED;
}

static _Atomic(uint8_t) *verdicts_at(const Coverage *self, int x, int y) {
  return self->verdicts +
         ((ptrdiff_t)(y / ZONE_SIDE) * self->columns + x / ZONE_SIDE) * (1 + self->fronts.count);
}

static Verdict verdict_at(const Coverage *self, int x, int y) {
  _Atomic(uint8_t) *known = verdicts_at(self, x, y);
  Verdict verdict = atomic_load_explicit(known, memory_order_acquire);
  if (verdict != UNJUDGED)
    return verdict;
  const FbFronts *fronts = &self->fronts;
  const FbRect square = fb_rect_intersect(
      (FbRect){x / ZONE_SIDE * ZONE_SIDE, y / ZONE_SIDE * ZONE_SIDE, ZONE_SIDE, ZONE_SIDE},
      fb_rect_of_size(self->view.size));
  const float flat = fronts->items[0].center[2];
  const FbDepthBounds z = self->has_z ? fb_depth_stage_bounds(self->stage.inputs[0], square)
                                      : (FbDepthBounds){flat, flat};
  verdict = OUTSIDE;
  for (int i = 0; i < fronts->count; i++) {
    const Verdict own = judge_front(&fronts->items[i], self->view, square, z);
    atomic_store_explicit(known + 1 + i, (uint8_t)own, memory_order_relaxed);
    verdict =
        i < fronts->added ? verdict_of_union(verdict, own) : verdict_of_difference(verdict, own);
  }
  atomic_store_explicit(known, (uint8_t)verdict, memory_order_release);
  return verdict;
}

static FbZone zone_at(const Coverage *self, FbRect rect, int x, int y) {
  const int right = fb_rect_right(rect);
  Verdict verdict = verdict_at(self, x, y);
  int end = fb_round_up(x + 1, ZONE_SIDE);
  while (end < right && verdict_at(self, end, y) == verdict)
    end += ZONE_SIDE;
  // Odd pixels at the end go with the mixed.
  int width = end - x;
  if (end < right && (verdict == MIXED || width < FB_ROW_SLACK)) {
    verdict = MIXED;
    width = fb_round_up(width, FB_ROW_SLACK);
  } else if (end < right) {
    width -= width % FB_ROW_SLACK;
  }
  const float t = verdict == SKY ? self->fronts.items[0].sky : (float)(verdict == INSIDE);
  return (FbZone){fb_rect_intersect((FbRect){x, y, width, ZONE_SIDE - y % ZONE_SIDE}, rect),
                  verdict != MIXED, self->invert ? 1 - t : t};
}

bool fb_coverage_next_zone(const FbStage *coverage, FbRect rect, FbZone *zone) {
  const FbRect last = zone->rect;
  int x = rect.x, y = rect.y;
  if (!fb_rect_is_empty(last)) {
    const bool row_ends = fb_rect_right(last) == fb_rect_right(rect);
    x = row_ends ? rect.x : fb_rect_right(last);
    y = row_ends ? fb_rect_bottom(last) : last.y;
  }
  if (rect.width <= 0 || y >= fb_rect_bottom(rect))
    return false;
  *zone = zone_at((const Coverage *)coverage, rect, x, y);
  return true;
}

// ---- The stage

// The columns of `zone` in which a front has any say, as whole vectors from the zone's left.
static FbRect part_within(const Coverage *self, int front, FbRect zone) {
  int left = fb_rect_right(zone), right = zone.x;
  for (int x = zone.x / ZONE_SIDE * ZONE_SIDE; x < fb_rect_right(zone); x += ZONE_SIDE) {
    verdict_at(self, x, zone.y);
    if (atomic_load_explicit(verdicts_at(self, x, zone.y) + 1 + front, memory_order_relaxed) !=
        OUTSIDE) {
      left = MIN(left, MAX(x, zone.x));
      right = x + ZONE_SIDE;
    }
  }
  if (right <= left)
    return (FbRect){0};
  left -= (left - zone.x) % FB_ROW_SLACK;
  return fb_rect_intersect(
      (FbRect){left, zone.y, fb_round_up(right - left, FB_ROW_SLACK), zone.height}, zone);
}

// The first front fills `part`, and each later one is joined to that. `guide` is the stage's input
// there, and `own` has room for a row.
static void cover_with(const Coverage *self, int number, const FbTile *guide, float *own,
                       const FbTile *part) {
  const FbCoverageKernels *kernels = fb_coverage_kernels();
  const FbFront *front = &self->fronts.items[number];
  const FbRect rect = part->rect;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    float *row = fb_tile_row(part, y);
    const float *guides = fb_tile_at(guide, rect.x, y);
    if (front->geodesic)
      fb_geodesic_read(front->geodesic, self->view, (FbRect){rect.x, y, rect.width, 1}, guides,
                       front->geodesic_scale, own);
    kernels->cover(front, self->has_z ? guides : NULL, front->geodesic ? own : NULL, rect.x,
                   (float)fb_front_y(self->view, y), number == 0 ? row : own, rect.width);
    if (number > 0)
      (number < self->fronts.added ? kernels->unite : kernels->take_away)(own, row, rect.width);
  }
}

static void cover_zone(const Coverage *self, FbScratch *scratch, const FbTile *zone) {
  // One sphere alone works in place of z.
  FbTile guide = *zone;
  if (self->has_z && self->fronts.count == 1)
    fb_stage_fill(self->stage.inputs[0], scratch, zone);
  else if (self->stage.n_inputs > 0)
    guide = fb_stage_read(self->stage.inputs[0], scratch, zone->rect);
  float *own = fb_scratch_new(scratch, float, zone->rect.width + FB_ROW_SLACK);
  for (int i = 0; i < self->fronts.count; i++) {
    const FbRect rect = i == 0 ? zone->rect : part_within(self, i, zone->rect);
    if (fb_rect_is_empty(rect))
      continue;
    const FbTile part = fb_tile_part(zone, rect);
    cover_with(self, i, &guide, own, &part);
  }
  for (int y = zone->rect.y; self->invert && y < fb_rect_bottom(zone->rect); y++)
    fb_coverage_kernels()->invert(fb_tile_row(zone, y), zone->rect.width);
}

static void coverage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const unsigned mark = fb_scratch_mark(scratch);
  for (FbZone zone = {0}; fb_coverage_next_zone(stage, tile->rect, &zone);) {
    const FbTile part = fb_tile_part(tile, zone.rect);
    if (!zone.even) {
      cover_zone((const Coverage *)stage, scratch, &part);
      fb_scratch_release(scratch, mark);
      continue;
    }
    // Only the sky is even and partly covered.
    const float level = zone.kept < 1 ? -zone.kept : 1;
    for (int y = zone.rect.y; y < fb_rect_bottom(zone.rect); y++) {
      float *row = fb_tile_row(&part, y);
      for (int i = 0; i < zone.rect.width; i++)
        row[i] = level;
    }
  }
}

static void coverage_clear(FbStage *stage) {
  fb_fronts_clear(&((Coverage *)stage)->fronts);
  fb_free((void *)((Coverage *)stage)->verdicts);
}

FbStage *fb_coverage_stage(const FbJob *job, const FbSphere *sphere, FbStage *z, GError **error) {
  static const FbStageClass class = {.fill = coverage_fill, .clear = coverage_clear};
  const FbView view = job->view;
  Coverage *self = z ? fb_stage_new(Coverage, &class, z) : fb_stage_new_source(Coverage, &class);
  g_autoptr(FbStage) stage = &self->stage;
  stage->channels = 1;
  self->has_z = z;
  self->view = view;
  self->invert = fb_spread(job->settings)->invert;
  if (!fb_fronts_init(&self->fronts, job, sphere, error))
    return NULL;

  if (!z && sphere->geodesic) {
    FbStage *picture =
        fb_source_stage(job, job->inputs->picture, "picture", FB_PREMULTIPLIED, error);
    if (!picture)
      return NULL;
    fb_stage_add_input(stage, picture);
  }

  self->columns = (view.size.width - 1) / ZONE_SIDE + 1;
  const size_t count = (size_t)self->columns * (size_t)((view.size.height - 1) / ZONE_SIDE + 1) *
                       (size_t)(1 + self->fronts.count);
  void *verdicts = fb_alloc(count, error);
  if (!verdicts)
    return NULL;
  self->verdicts = memset(verdicts, UNJUDGED, count);
  return g_steal_pointer(&stage);
}
