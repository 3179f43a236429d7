// SPDX-License-Identifier: GPL-3.0-or-later
// How much of its color each pixel keeps. A pixel is unprojected into the scene, and its distance
// from the center, plus noise, runs through the soft edge.
//
// Most of a picture is plainly inside the sphere or outside it. So each square of the view is first
// culled as a bounding cone, cut off at the bounds of its depth. Only where that meets the soft
// edge is the depth itself read.
#include "core/spread/private.h"

#include <stdatomic.h>

typedef struct {
  FbStage stage; // its input, if it has one, is z
  FbFront front;
  FbView view;
  _Atomic(uint8_t) *verdicts; // for each square of the view, reached when first needed
  int columns;
} Coverage;

// Where a pixel of the view has its middle.
static double front_x(FbView view, double column) {
  return (column + 0.5) * fb_view_step_x(view) - view.layer.width / 2.0;
}

static double front_y(FbView view, double row) {
  return (row + 0.5) * fb_view_step_y(view) - view.layer.height / 2.0;
}

// ---- Noise

enum { MOST_MEGAPIXELS = 500 };

static bool load_texture(FbNoise *noise, const FbPicture *picture, GError **error) {
  const FbSize size = picture->size;
  if ((int64_t)size.width * size.height > MOST_MEGAPIXELS * INT64_C(1000000))
    return fb_fail(error, FB_ERROR_INPUT, _("“noise-layer” may have at most %d megapixels."),
                   MOST_MEGAPIXELS);
  noise->texture = fb_alloc(sizeof(float) * (size_t)size.width * (size_t)size.height, error);
  noise->texture_size = size;
  for (int y = 0; y < size.height && noise->texture; y++)
    fb_read_channel(picture->format, fb_picture_at(picture, 0, y), 0,
                    noise->texture + (ptrdiff_t)y * size.width, size.width);
  return noise->texture != NULL;
}

static FbNoiseAxes axes_of(const FbSpreadSettings *spread, const FbSphere *sphere, bool textured) {
  const float k = fb_bounded(1 / fb_length_in(spread->noise_size, FB_PIXELS, sphere->ruler));
  const float sine = (float)sin(spread->pitch * G_PI / 180);
  const float cosine = (float)cos(spread->pitch * G_PI / 180);
  if (!sphere->depth)
    return (FbNoiseAxes){{{k, 0, 0}, {0, k, 0}}};
  if (textured || spread->noise_space == FB_NOISE_GROUND)
    return (FbNoiseAxes){{{k, 0, 0}, {0, -k * sine, k * cosine}}};
  return (FbNoiseAxes){{{k, 0, 0}, {0, k, 0}, {0, 0, k}}};
}

// Askew, so that no lattice lines up with the floor or a wall.
static FbNoiseAxes turn_axes(FbNoiseAxes axes, float zoom) {
  for (int i = 0; i < 3; i++) {
    const float x = axes.rows[0][i], y = axes.rows[1][i], z = axes.rows[2][i];
    axes.rows[0][i] = (2 * x - y + 2 * z) * (zoom / 3);
    axes.rows[1][i] = (2 * x + 2 * y - z) * (zoom / 3);
    axes.rows[2][i] = (2 * y - x + 2 * z) * (zoom / 3);
  }
  return axes;
}

// Fractal value noise. Each octave is 2.13 times as fine as the last, which is not 2 so that their
// lattices never line up, and 0.45 times as tall. The first is nearly half the range, so the sum is
// seldom clamped.
static void stack_octaves(FbOctave octaves[FB_OCTAVES], FbNoiseAxes axes, uint32_t seed) {
  for (int i = 0; i < FB_OCTAVES; i++) {
    axes = turn_axes(axes, i == 0 ? 1 : 2.13F);
    seed = (seed ^ (seed >> 16)) * 0x85ebca6bU + 0x9e3779b9U;
    octaves[i] = (FbOctave){axes, seed, i == 0 ? 0.47F : octaves[i - 1].height * 0.45F};
    for (int earlier = 0; earlier < i; earlier++)
      octaves[earlier].rest += octaves[i].height * 1.001F;
  }
}

static bool init_noise(FbNoise *noise, const FbJob *job, const FbSphere *sphere, GError **error) {
  const FbSpreadSettings *spread = fb_spread(job->settings);
  const FbPicture *texture = spread->noise_layer ? job->inputs->noise : NULL;
  const FbNoiseAxes axes = axes_of(spread, sphere, texture);
  *noise = (FbNoise){fb_bounded(fb_length_in(spread->noise, FB_PIXELS, sphere->ruler)),
                     .texture_axes = axes};
  stack_octaves(noise->octaves, axes, (uint32_t)spread->seed);
  return !texture || load_texture(noise, texture, error);
}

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

static Verdict judge_surfaces(const Coverage *self, FbRect square, FbDepthBounds z) {
  const FbFront *front = &self->front;
  const FbView view = self->view;
  const double margin = 0.001; // for the kernel's rounding
  const double width = square.width * fb_view_step_x(view);
  const double height = square.height * fb_view_step_y(view);
  const Beam beam = {
      {front_x(view, square.x + (square.width - 1) / 2.0),
       front_y(view, square.y + (square.height - 1) / 2.0), front->focal},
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

static Verdict judge_square(const Coverage *self, FbRect square) {
  const FbFront *front = &self->front;
  const FbDepthBounds z = self->stage.n_inputs > 0
                              ? fb_depth_stage_bounds(self->stage.inputs[0], square)
                              : (FbDepthBounds){front->center[2], front->center[2]};
  const Verdict sky = front->sky == 0 ? OUTSIDE : SKY;
  if (z.nearest > z.farthest)
    return sky;
  const Verdict surfaces = judge_surfaces(self, square, z);
  return !z.sky || surfaces == sky ? surfaces : MIXED;
}

static Verdict verdict_at(const Coverage *self, int x, int y) {
  _Atomic(uint8_t) *known =
      self->verdicts + (ptrdiff_t)(y / ZONE_SIDE) * self->columns + x / ZONE_SIDE;
  Verdict verdict = atomic_load_explicit(known, memory_order_relaxed);
  if (verdict == UNJUDGED) {
    const FbRect square = {x / ZONE_SIDE * ZONE_SIDE, y / ZONE_SIDE * ZONE_SIDE, ZONE_SIDE,
                           ZONE_SIDE};
    verdict = judge_square(self, fb_rect_intersect(square, fb_rect_of_size(self->view.size)));
    atomic_store_explicit(known, (uint8_t)verdict, memory_order_relaxed);
  }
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
  const float t = verdict == SKY ? self->front.sky : (float)(verdict == INSIDE);
  return (FbZone){fb_rect_intersect((FbRect){x, y, width, ZONE_SIDE - y % ZONE_SIDE}, rect),
                  verdict != MIXED, self->front.invert ? 1 - t : t};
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

static void coverage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Coverage *self = (const Coverage *)stage;
  for (FbZone zone = {0}; fb_coverage_next_zone(stage, tile->rect, &zone);) {
    const FbTile part = fb_tile_part(tile, zone.rect);
    const bool reads_depth = !zone.even && stage->n_inputs > 0;
    if (reads_depth)
      fb_stage_fill(stage->inputs[0], scratch, &part);
    // Only the sky is even and partly covered.
    const float level = zone.kept < 1 ? -zone.kept : 1;
    for (int y = zone.rect.y; y < fb_rect_bottom(zone.rect); y++) {
      float *row = fb_tile_row(&part, y);
      if (zone.even)
        for (int i = 0; i < zone.rect.width; i++)
          row[i] = level;
      else
        fb_coverage_kernels()->cover(&self->front, reads_depth ? row : NULL, zone.rect.x,
                                     (float)front_y(self->view, y), row, zone.rect.width);
    }
  }
}

static void coverage_clear(FbStage *stage) {
  fb_free(((Coverage *)stage)->front.noise.texture);
  fb_free((void *)((Coverage *)stage)->verdicts);
}

FbStage *fb_coverage_stage(const FbJob *job, const FbSphere *sphere, FbStage *z, GError **error) {
  static const FbStageClass class = {.fill = coverage_fill, .clear = coverage_clear};
  const FbSpreadSettings *spread = fb_spread(job->settings);
  const FbView view = job->view;
  Coverage *self = z ? fb_stage_new(Coverage, &class, z) : fb_stage_new_source(Coverage, &class);
  g_autoptr(FbStage) stage = &self->stage;
  FbPace progress;
  if (!fb_pace_at_frame(&progress, job->settings, sphere, error))
    return NULL;
  stage->channels = 1;
  self->view = view;
  self->front = (FbFront){
      .step = (float)fb_view_step_x(view),
      .half_width = (float)sphere->layer.width / 2,
      .center = {(float)(sphere->pixel_x - sphere->layer.width / 2.0),
                 (float)(sphere->pixel_y - sphere->layer.height / 2.0), (float)sphere->center.z},
      .focal = (float)sphere->focal,
      .radius = fb_bounded(progress.radius),
      .fade = fb_bounded(fb_length_in(spread->fade, FB_PIXELS, sphere->ruler)),
      .sky = (float)progress.sky,
      .invert = spread->invert,
  };

  if (!init_noise(&self->front.noise, job, sphere, error))
    return NULL;

  self->columns = (view.size.width - 1) / ZONE_SIDE + 1;
  const size_t count = (size_t)self->columns * (size_t)((view.size.height - 1) / ZONE_SIDE + 1);
  void *verdicts = fb_alloc(count, error);
  if (!verdicts)
    return NULL;
  self->verdicts = memset(verdicts, UNJUDGED, count);
  return g_steal_pointer(&stage);
}
