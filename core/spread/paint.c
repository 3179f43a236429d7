// SPDX-License-Identifier: GPL-3.0-or-later
// The picture is drained to its luminance where the spheres do not cover it, and may be blurred
// there too.
//
//   z ─ coverage ─┬──────────── CoC ─┐
//       picture ──┴─ paint ───── blur ─
//
// With a matte, each part of a pixel on an outline has a coverage of its own, and is painted and
// blurred by that.
#include "core/spread/private.h"

#include "core/matte/matte.h"

// The coverage of both sheets, and their shares. The last two are NULL if edges are hard.
typedef struct {
  FbStage *far, *near, *shares;
} Coverages;

static void add_fringe(FbStage *stage, const Coverages *coverages) {
  if (!coverages->shares)
    return;
  fb_stage_add_input(stage, fb_stage_ref(coverages->near));
  fb_stage_add_input(stage, fb_stage_ref(coverages->shares));
}

// ---- The mask

static void mask_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbStage *far = stage->inputs[0], *near = stage->inputs[1], *shares = stage->inputs[2];
  const unsigned mark = fb_scratch_mark(scratch);
  fb_stage_fill(far, scratch, tile);
  for (FbZone zone = {0}; fb_coverage_next_zone(far, tile->rect, &zone);)
    for (FbSquares run = {0};
         !zone.even && fb_stage_next_squares(shares, scratch, zone.rect, &run);) {
      if (run.blank)
        continue;
      const FbRect rect = run.rect;
      const FbTile covered = fb_stage_read(near, scratch, rect);
      const FbTile parts = fb_stage_read(shares, scratch, rect);
      for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
        float *row = fb_tile_at(tile, rect.x, y);
        for (int x = 0; x < rect.width; x++)
          row[x] = fabsf(row[x]) + (fabsf(fb_tile_row(&covered, y)[x]) - fabsf(row[x])) *
                                       fb_tile_row(&parts, y)[4 * x + 3];
      }
      fb_scratch_release(scratch, mark);
    }
}

static FbStage *mask_stage(const Coverages *coverages) {
  static const FbStageClass class = {.fill = mask_fill};
  FbStage *mask = fb_stage_ref(coverages->far);
  if (coverages->shares) {
    mask = fb_stage_new(FbStage, &class, mask);
    add_fringe(mask, coverages);
  }
  return fb_gray_stage(mask);
}

// ---- Paint

enum { PICTURE, FAR_COVERAGE, NEAR_COVERAGE, SHARES }; // the inputs

typedef struct {
  FbStage stage;
  FbPaint paint;
} Paint;

static void paint_tile(const Paint *self, const FbTile *coverage, const FbTile *tile) {
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    fb_paint_kernels()->paint(&self->paint, fb_tile_row(coverage, y), fb_tile_row(tile, y),
                              tile->rect.width);
}

// Paint is linear in the color, so the two parts can be painted apart and added up again. Returns
// the near part's shares of the result. Unless those are `wanted`, a pixel whose parts have one
// coverage is painted whole, so that it rounds as it does in an even zone.
static FbTile paint_parts(const Paint *self, FbScratch *scratch, const FbTile *tile, bool wanted) {
  const FbRect rect = tile->rect;
  const FbTile near = fb_stage_read(self->stage.inputs[SHARES], scratch, rect);
  const FbTile far_coverage = fb_stage_read(self->stage.inputs[FAR_COVERAGE], scratch, rect);
  const FbTile near_coverage = fb_stage_read(self->stage.inputs[NEAR_COVERAGE], scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    for (int x = rect.x; !wanted && x < fb_rect_right(rect); x++)
      if (fabsf(*fb_tile_at(&far_coverage, x, y)) == fabsf(*fb_tile_at(&near_coverage, x, y)))
        memset(fb_tile_at(&near, x, y), 0, 4 * sizeof(float));
    fb_parts_kernels()->take(fb_tile_row(tile, y), fb_tile_row(&near, y), rect.width);
  }
  paint_tile(self, &far_coverage, tile);
  paint_tile(self, &near_coverage, &near);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_parts_kernels()->join(fb_tile_row(tile, y), fb_tile_row(&near, y), rect.width);
  return near;
}

static void paint_zone(const Paint *self, FbScratch *scratch, const FbTile *zone) {
  const FbStage *shares = self->stage.n_inputs > SHARES ? self->stage.inputs[SHARES] : NULL;
  const unsigned mark = fb_scratch_mark(scratch);
  for (FbSquares run = {0}; fb_stage_next_squares(shares, scratch, zone->rect, &run);) {
    const FbTile part = fb_tile_part(zone, run.rect);
    if (run.blank) {
      const FbTile coverage = fb_stage_read(self->stage.inputs[FAR_COVERAGE], scratch, run.rect);
      paint_tile(self, &coverage, &part);
    } else {
      paint_parts(self, scratch, &part, false);
    }
    fb_scratch_release(scratch, mark);
  }
}

static void paint_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Paint *self = (const Paint *)stage;
  fb_stage_fill(stage->inputs[PICTURE], scratch, tile);
  for (FbZone zone = {0}; fb_coverage_next_zone(stage->inputs[FAR_COVERAGE], tile->rect, &zone);) {
    const FbTile part = fb_tile_part(tile, zone.rect);
    if (zone.even && zone.kept == 0) {
      for (int y = zone.rect.y; y < fb_rect_bottom(zone.rect); y++)
        fb_paint_kernels()->drain(&self->paint, fb_tile_row(&part, y), zone.rect.width);
    } else if (!zone.even || zone.kept < 1) {
      paint_zone(self, scratch, &part);
    }
  }
}

// The near part's shares of the painted picture.
static void painted_shares_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbTile whole = fb_stage_read(stage->inputs[PICTURE], scratch, tile->rect);
  const FbTile near = paint_parts((const Paint *)stage, scratch, &whole, true);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    memcpy(fb_tile_row(tile, y), fb_tile_row(&near, y), fb_tile_row_bytes(tile));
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

static const FbStageClass paint_class = {.fill = paint_fill};
static const FbStageClass painted_shares_class = {.fill = painted_shares_fill};

// Straight alpha in and out. It takes references of its own.
static FbStage *paint_stage(const FbStageClass *class, FbStage *picture, const Coverages *coverages,
                            const FbJob *job) {
  Paint *self = fb_stage_new(Paint, class, fb_stage_ref(picture), fb_stage_ref(coverages->far));
  add_fringe(&self->stage, coverages);
  self->paint = paint_of(fb_spread(job->settings), job->inputs->picture->format);
  if (coverages->far->tile_size.height > picture->tile_size.height)
    self->stage.tile_size = coverages->far->tile_size;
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

// It takes references of its own. `z` may be NULL.
static FbStage *outside_coc_stage(FbStage *coverage, FbStage *z, const FbSphere *sphere,
                                  const FbJob *job) {
  static const FbStageClass class = {.fill = outside_coc_fill};
  OutsideCoc *coc = fb_stage_new(OutsideCoc, &class, fb_stage_ref(coverage));
  if (!coc)
    return NULL;
  coc->focus = (float)sphere->center.z;
  if (z && !fb_spread(job->settings)->invert)
    fb_stage_add_input(&coc->stage, fb_stage_ref(z));
  return &coc->stage;
}

// Straight alpha in and out. It takes references of its own.
static FbStage *outside_blur_stage(FbStage *painted, const FbSheets *sheets,
                                   const Coverages *coverages, const FbSphere *sphere,
                                   const FbJob *job, GError **error) {
  const FbSpreadSettings *spread = fb_spread(job->settings);
  const double radius = fb_length_in(spread->outside_blur, FB_PIXELS, sphere->ruler);
  if (radius > FB_MAX_BLUR_RADIUS) {
    fb_fail(error, FB_ERROR_SETTING,
            _("“%s” comes to %.0f pixels on this layer. The most is %.0f."), "outside-blur", radius,
            (double)FB_MAX_BLUR_RADIUS);
    return NULL;
  }
  const FbBlur blur = outside_blur(radius, job->view, sphere->depth);
  g_autoptr(FbStage) near_coc = outside_coc_stage(coverages->near, sheets->near_z, sphere, job);
  g_autoptr(FbStage) shares =
      near_coc ? paint_stage(&painted_shares_class, painted->inputs[PICTURE], coverages, job)
               : NULL;
  FbStage *mean = fb_blur_fringed_stage(fb_premultiply_stage(fb_stage_ref(painted)),
                                        outside_coc_stage(coverages->far, sheets->z, sphere, job),
                                        (FbFringe){sheets->shares, shares, near_coc}, &blur);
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
  g_auto(FbSheets) sheets = {0};
  if (sphere->depth && !fb_sheets_init(&sheets, job, sphere->depth, error))
    return NULL;
  g_autoptr(FbStage) far = fb_coverage_stage(job, sphere, fb_stage_ref(sheets.z), error);
  g_autoptr(FbStage) near = far && sheets.shares
                                ? fb_coverage_stage(job, sphere, fb_stage_ref(sheets.near_z), error)
                                : NULL;
  if (!far || (sheets.shares && !near))
    return NULL;
  const Coverages coverages = {far, near, sheets.shares};
  if (settings->output >= FB_OUTPUT_MASK)
    return mask_stage(&coverages);

  g_autoptr(FbStage) picture =
      fb_source_stage(job, job->inputs->picture, "picture", FB_STRAIGHT, error);
  if (!picture || (fb_spread(settings)->intensity == 0 && !is_frosted(settings)))
    return g_steal_pointer(&picture);
  g_autoptr(FbStage) painted = paint_stage(&paint_class, picture, &coverages, job);
  return is_frosted(settings) ? outside_blur_stage(painted, &sheets, &coverages, sphere, job, error)
                              : g_steal_pointer(&painted);
}
