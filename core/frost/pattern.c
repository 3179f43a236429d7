// SPDX-License-Identifier: GPL-3.0-or-later
// Patterned glass. Each pixel's ray is deflected by the relief (relief.c), and travels on to the
// picture behind the pane. The pixel is the mean of the patch that its rays land on, which the
// kernel finds from the derivatives of that mapping: anisotropic texture filtering.
#include "core/frost/private.h"

// How far the steepest slope throws a ray, in the layer's pixels. At a depth of 100, a reed shows a
// slice of the picture that is four times its own width.
static double longest_throw(const FbPatternSettings *pattern, double bump) {
  const double most = 700; // so that what one tile reaches fits the memory budget
  return MIN(1.5 * bump * pattern->depth / 100, most);
}

// With room for the patch around where a ray lands.
static double reach_of_throw(double distance) {
  return 1.3 * distance + 1;
}

double fb_pattern_distance(const FbFrostSettings *frost, FbView view) {
  const FbPatternSettings *pattern = &frost->pattern;
  if (pattern->kind == FB_PATTERN_NONE)
    return 0;
  const double bump = pattern->kind == FB_PATTERN_LAYER ? fb_largest_bump(view.layer)
                                                        : fb_layer_pixels(pattern->size, view);
  return reach_of_throw(longest_throw(pattern, bump)) + fb_coarse_reach(frost, view);
}

// ---- How far behind the pane things are

// A ray that turns at a pane at z₀ meets a surface at z aside by 1/z₀ − 1/z, as the camera sees it.
// The pane stands where the nearest surface gets its share of the farthest one's throw.
static FbStage *throws_by_depth(const FbJob *job, double distance, GError **error) {
  g_autoptr(FbDepth) depth = fb_depth_prepare(job, error);
  if (!depth)
    return NULL;
  const FbDepthInfo *info = fb_depth_info(depth);
  const float nearest = 1 / info->nearest, farthest = info->has_sky ? 0 : 1 / info->farthest;
  const float pane = nearest + MAX((nearest - farthest) * FB_NEAREST_SHARE / (1 - FB_NEAREST_SHARE),
                                   nearest * 1e-3F);
  const FbLens lens = {.focus = pane, .gain = 1 / (pane - farthest), .near = 1};
  // A ray lands beside its pixel, so the depth counts over that distance. Otherwise the true
  // outline of a near thing would show through the pattern, sharp. Eight samples across that
  // distance place the outline well enough.
  const double span = CLAMP(distance / 2, 1, 64), step = MAX(floor(span / 8), 1);
  const FbSize view = job->view.size;
  const FbSize size = {(int)ceil(view.width / step), (int)ceil(view.height / step)};
  FbStage *throws = fb_point_stage(fb_depth_stage(depth, (FbView){job->view.layer, size}),
                                   fb_coc_kernels()->defocus, &lens, sizeof lens);
  FbStage *means = fb_downsample_stage(
      fb_edge_stage(throws, fb_rect_of_size(size), FB_EDGE_MIRROR),
      (FbFactor){span * size.width / view.width, span * size.height / view.height}, FB_TENT_FILTER);
  return fb_upsample_stage(fb_cache_stage(means), (FbFactor){span, span});
}

// Nothing touches the pane, so nothing is quite sharp, wherever the focus is.
static FbStage *blur_the_nearest(FbStage *source, const FbFrostSettings *frost, FbView view) {
  FbBlur blur = fb_frost_blur(frost, view);
  blur.aperture = (FbAperture){FB_NEAREST_SHARE * blur.aperture.radius_x,
                               FB_NEAREST_SHARE * blur.aperture.radius_y};
  blur.smoothness = FB_TRUE_DISC;
  blur.edge = FB_EDGE_MIRROR;
  blur.coc = FB_COC_NONE;
  return fb_blur_stage(fb_cache_stage(source), NULL, &blur);
}

// ---- The stage

// Its first input is a cache of what rays may land on, premultiplied.
typedef struct {
  FbStage stage;
  FbRelief *relief;
  FbPattern pattern;
  int own, throws; // the numbers of the inputs that give these, or 0
} Pattern;

static FbRect pattern_needs(const FbStage *stage, int input, FbRect rect) {
  const FbPattern *pattern = &((const Pattern *)stage)->pattern;
  return input > 0
             ? rect
             : fb_rect_grow(fb_coarse_rect(rect, pattern->scale), pattern->margin, pattern->margin);
}

static void pattern_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Pattern *self = (const Pattern *)stage;
  const FbPattern *pattern = &self->pattern;
  const FbRect rect = tile->rect, around = pattern_needs(stage, 0, rect);
  const float **rows = fb_scratch_new(scratch, const float *, around.height);
  for (int i = 0; i < around.height; i++)
    rows[i] = fb_cache_at(stage->inputs[0], around.x, around.y + i);
  const FbPlaces columns = fb_coarse_places(scratch, rect.x, rect.width, pattern->scale[0]);
  const FbPlaces lines = fb_coarse_places(scratch, rect.y, rect.height, pattern->scale[1]);
  if (self->own)
    fb_stage_fill(stage->inputs[self->own], scratch, tile);
  const FbTile throws =
      self->throws ? fb_stage_read(stage->inputs[self->throws], scratch, rect) : (FbTile){0};
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    const FbBehind behind = {rows + lines.before[y - rect.y], columns.before, columns.past,
                             lines.past[y - rect.y], self->throws ? fb_tile_row(&throws, y) : NULL};
    fb_pattern_kernels()->look_through(pattern, &behind, (FbRect){rect.x, y, rect.width, 1},
                                       fb_tile_row(tile, y));
  }
}

static void pattern_clear(FbStage *stage) {
  g_clear_pointer(&((Pattern *)stage)->relief, fb_relief_unref);
}

static FbPattern describe_pattern(const FbJob *job, const FbRelief *relief, FbSize behind) {
  const FbFrostSettings *frost = fb_frost(job->settings);
  const FbView view = job->view;
  const FbSize size = relief->table->size;
  const double angle = frost->pattern.angle * G_PI / 180, step = fb_view_step(view);
  const double light = frost->light_angle * G_PI / 180 - angle;
  const double distance = longest_throw(&frost->pattern, relief->bump) / step;
  // Repeats in a pixel of the layer. Along a table of one texel, there is nowhere to go.
  const double across = size.width > 1 ? 1 / relief->width : 0;
  const double down = size.height > 1 ? 1 / relief->height : 0;
  FbPattern pattern = {
      .texels = (const FbTexel *)relief->table->pixels,
      .size = size,
      .repeats = {{across * cos(angle) * fb_view_step_x(view),
                   -across * sin(angle) * fb_view_step_y(view)},
                  {down * sin(angle) * fb_view_step_x(view),
                   down * cos(angle) * fb_view_step_y(view)}},
      .texels_per_pixel = {(float)(across * size.width * step), (float)(down * size.height * step)},
      .cosine = (float)cos(angle),
      .sine = (float)sin(angle),
      .distance = (float)distance,
      .reach = (float)reach_of_throw(distance),
      .scale = {(double)behind.width / view.size.width, (double)behind.height / view.size.height},
      .spacing = (float)fb_finest_detail(frost, view),
      .gloss = (float)(frost->pattern.gloss / 100),
      .light_x = (float)cos(light),
      .light_y = (float)-sin(light),
      .gloss_fades = frost->vary.mode != FB_VARY_DEPTH,
      .perceptual = fb_light_is_perceptual(job),
  };
  pattern.margin = (int)ceil(pattern.reach * MAX(pattern.scale[0], pattern.scale[1])) + 2;
  // A lamp is wide enough that a reed, which tilts only one way, mirrors some part of it.
  if (frost->pattern.kind == FB_PATTERN_REEDED) {
    pattern.gloss *= 0.6F + 0.4F * fabsf(pattern.light_x);
    pattern.light_x = copysignf(1, pattern.light_x);
    pattern.light_y = 0;
  }
  return pattern;
}

FbStage *fb_pattern_stage(const FbJob *job, GError **error) {
  static const FbStageClass class = {
      .fill = pattern_fill, .needs = pattern_needs, .clear = pattern_clear};
  const FbFrostSettings *frost = fb_frost(job->settings);
  const FbPatternSettings *settings = &frost->pattern;
  if (settings->kind == FB_PATTERN_NONE || (settings->depth == 0 && settings->gloss == 0))
    return fb_mean_stage(job, error);
  const bool needs_own = fb_needs_own_pixels(job);
  const FbSize size = fb_coarse_size(job);
  FbStage *mean = fb_coarse_mean_stage(job, error);
  g_autoptr(FbStage) behind = needs_own ? fb_cache_stage(mean) : mean;
  g_autoptr(FbRelief) relief = behind ? fb_relief_get(job, error) : NULL;
  if (!relief)
    return NULL;

  FbStage *source = fb_premultiply_stage(fb_stage_ref(behind));
  if (fb_samples_selection(job))
    source = fb_weigh_stage(source, fb_selection_stage(job, error), fb_blend_kernels()->multiply,
                            fb_selection_in_view(job), (FbSize){0});
  if (source && fb_is_behind_door(frost) && frost->radius.value > 0)
    source = blur_the_nearest(source, frost, (FbView){job->view.layer, size});
  source = fb_edge_stage(source, fb_rect_of_size(size), FB_EDGE_MIRROR);
  Pattern *self = fb_stage_new(Pattern, &class, fb_cache_stage(source));
  if (!self)
    return NULL;
  g_autoptr(FbStage) stage = &self->stage;
  self->pattern = describe_pattern(job, relief, size);
  self->pattern.keep_alpha = needs_own;
  self->relief = g_steal_pointer(&relief);
  stage->band = MAX(behind->band, behind->tile_size.height);
  stage->tile_size = (FbSize){256, 32};
  if (needs_own)
    self->own = fb_stage_add_input(stage, g_steal_pointer(&behind));
  if (frost->vary.mode != FB_VARY_NONE) {
    FbStage *throws = frost->vary.mode == FB_VARY_DEPTH
                          ? throws_by_depth(job, self->pattern.distance, error)
                          : fb_coc_stage(job, error);
    if (!throws)
      return NULL;
    self->throws = fb_stage_add_input(stage, throws);
  }
  return g_steal_pointer(&stage);
}
