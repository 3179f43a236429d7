// SPDX-License-Identifier: GPL-3.0-or-later
// The picture is drained to its luminance where the spheres do not cover it, and may be blurred
// there too.
//
//   z ─ coverage ─┬──────────── CoC ─┐
//       picture ──┴─ paint ───── blur ─
#include "core/spread/private.h"

// ---- Paint

typedef struct {
  FbStage stage; // inputs: the picture, and the coverage
  FbPaint paint;
} Paint;

static void paint_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbPaint *paint = &((const Paint *)stage)->paint;
  const unsigned mark = fb_scratch_mark(scratch);
  fb_stage_fill(stage->inputs[0], scratch, tile);
  for (FbZone zone = {0}; fb_coverage_next_zone(stage->inputs[1], tile->rect, &zone);) {
    const FbRect rect = zone.rect;
    if (zone.even && zone.kept == 0) {
      for (int y = rect.y; y < fb_rect_bottom(rect); y++)
        fb_paint_kernels()->drain(paint, fb_tile_at(tile, rect.x, y), rect.width);
    } else if (!zone.even || zone.kept < 1) {
      const FbTile coverage = fb_stage_read(stage->inputs[1], scratch, rect);
      for (int y = rect.y; y < fb_rect_bottom(rect); y++)
        fb_paint_kernels()->paint(paint, fb_tile_row(&coverage, y), fb_tile_at(tile, rect.x, y),
                                  rect.width);
      fb_scratch_release(scratch, mark);
    }
  }
}

static FbPaint paint_of(const FbSpreadSettings *spread, const FbFormat *format) {
  const float opacity = (float)(spread->boundary_opacity / 100);
  const float brightness = (float)spread->boundary_brightness;
  FbPaint paint = {.intensity = (float)(spread->intensity / 100),
                   .has_boundary = opacity > 0 && spread->boundary_style == FB_BOUNDARY_BAND};
  float color[4];
  fb_luminance_weights(format, paint.luminance);
  fb_color_to_linear(spread->boundary_color, format, color);
  for (int c = 0; c < 3; c++)
    paint.gain[c] = opacity * (color[c] + brightness - 1);
  return paint;
}

// Straight alpha in and out.
static FbStage *paint_stage(FbStage *picture, FbStage *coverage, const FbJob *job) {
  static const FbStageClass class = {.fill = paint_fill};
  Paint *self = fb_stage_new(Paint, &class, picture, coverage);
  self->paint = paint_of(fb_spread(job->settings), job->inputs->picture->format);
  if (coverage->tile_size.height > picture->tile_size.height)
    self->stage.tile_size = coverage->tile_size;
  return &self->stage;
}

// ---- The outside blur, whose circle of confusion is what the coverage lacks

typedef struct {
  FbStage stage; // inputs: the coverage and, if nearer things spill over the sphere, z
  float focus;
} OutsideCoc;

static void outside_coc_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  const FbTile z =
      stage->n_inputs > 1 ? fb_stage_read(stage->inputs[1], scratch, rect) : (FbTile){0};
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_paint_kernels()->uncovered(fb_tile_row(tile, y), z.pixels ? fb_tile_row(&z, y) : NULL,
                                  ((const OutsideCoc *)stage)->focus, rect.width);
}

static FbBlur outside_blur(double radius, FbView view, bool has_depth) {
  return (FbBlur){{radius / fb_view_step_x(view), radius / fb_view_step_y(view)},
                  FB_TRUE_DISC,
                  FB_EDGE_MIRROR,
                  view.size,
                  has_depth ? FB_COC_SIGNED : FB_COC_FLAT};
}

// Straight alpha in and out. It takes references of its own.
static FbStage *outside_blur_stage(FbStage *painted, FbStage *coverage, const FbSphere *sphere,
                                   const FbJob *job, GError **error) {
  static const FbStageClass class = {.fill = outside_coc_fill};
  const FbSpreadSettings *spread = fb_spread(job->settings);
  const double radius = fb_length_in(spread->outside_blur, FB_PIXELS, sphere->ruler);
  if (radius > FB_MAX_BLUR_RADIUS) {
    fb_fail(error, FB_ERROR_SETTING,
            _("“%s” comes to %.0f pixels on this layer. The most is %.0f."), "outside-blur", radius,
            (double)FB_MAX_BLUR_RADIUS);
    return NULL;
  }
  OutsideCoc *coc = fb_stage_new(OutsideCoc, &class, fb_stage_ref(coverage));
  coc->focus = (float)sphere->center.z;
  if (sphere->depth && !spread->invert)
    fb_stage_add_input(&coc->stage, fb_stage_ref(coverage->inputs[0]));
  const FbBlur blur = outside_blur(radius, job->view, sphere->depth);
  FbStage *mean = fb_blur_stage(fb_premultiply_stage(fb_stage_ref(painted)), &coc->stage, &blur);
  return fb_mix_stage(mean, fb_stage_ref(painted),
                      (FbMix){1, !job->inputs->picture->format->alpha, job->inputs->lock_alpha});
}

// ---- The whole

static bool is_frosted(const FbSettings *settings) {
  return fb_spread(settings)->outside_blur.value > 0 && settings->output < FB_OUTPUT_MASK;
}

FbRect fb_paint_reads(const FbSettings *settings, FbSize layer, FbRect rect) {
  const FbView view = {layer, layer};
  const FbBlur blur =
      outside_blur(fb_layer_pixels(fb_spread(settings)->outside_blur, view), view, false);
  return is_frosted(settings) ? fb_blur_reads(&blur, rect) : rect;
}

FbStage *fb_paint_stage(const FbJob *job, const FbSphere *sphere, GError **error) {
  const FbSettings *settings = job->settings;
  FbStage *z = sphere->depth ? fb_depth_stage(sphere->depth, job->view) : NULL;
  g_autoptr(FbStage) coverage = fb_coverage_stage(job, sphere, z, error);
  if (!coverage)
    return NULL;
  if (settings->output >= FB_OUTPUT_MASK)
    return fb_gray_stage(g_steal_pointer(&coverage));

  FbStage *picture = fb_source_stage(job, job->inputs->picture, "picture", FB_STRAIGHT, error);
  if (!picture || (fb_spread(settings)->intensity == 0 && !is_frosted(settings)))
    return picture;
  g_autoptr(FbStage) painted = paint_stage(picture, fb_stage_ref(coverage), job);
  return is_frosted(settings) ? outside_blur_stage(painted, coverage, sphere, job, error)
                              : g_steal_pointer(&painted);
}
