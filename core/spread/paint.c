// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/paint.h"

#include "core/spread/paint-kernels.h"

typedef struct {
  FbStage stage;
  FbCoverage *coverage;
  FbPaint paint;
} Paint;

static void paint_part(const Paint *self, FbScratch *scratch, const FbTile *part) {
  const FbRect rect = part->rect;
  const unsigned mark = fb_scratch_mark(scratch);
  const FbCoverageTile coverage = fb_coverage_read(self->coverage, scratch, rect);
  for (int i = 0; i < rect.height; i++)
    fb_paint_kernels()->paint(&self->paint, coverage.kept + i * coverage.stride,
                              coverage.boundary + i * coverage.stride,
                              fb_tile_row(part, rect.y + i), rect.width);
  fb_scratch_release(scratch, mark);
}

static void drain_part(const Paint *self, const FbTile *part) {
  for (int y = part->rect.y; y < fb_rect_bottom(part->rect); y++)
    fb_paint_kernels()->drain(&self->paint, fb_tile_row(part, y), part->rect.width);
}

static void paint_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Paint *self = (const Paint *)stage;
  fb_stage_fill(stage->input, scratch, tile);
  for (FbZone zone = {0}; fb_zones_next(fb_coverage_zones(self->coverage), tile->rect, &zone);) {
    const FbTile part = fb_tile_part(tile, zone.rect);
    if (zone.even && zone.kept == 0)
      drain_part(self, &part);
    else if (!zone.even || zone.kept < 1)
      paint_part(self, scratch, &part);
  }
}

static void mask_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  const FbCoverageTile coverage = fb_coverage_read(((const Paint *)stage)->coverage, scratch, rect);
  for (int i = 0; i < rect.height; i++)
    fb_paint_kernels()->grey(coverage.kept + i * coverage.stride, fb_tile_row(tile, rect.y + i),
                             rect.width);
}

static void paint_clear(FbStage *stage) {
  fb_coverage_free(((Paint *)stage)->coverage);
}

static const FbStageClass paint_class = {.fill = paint_fill, .clear = paint_clear};
static const FbStageClass mask_class = {.fill = mask_fill, .clear = paint_clear};

static FbPaint paint_of(const FbSpreadSettings *spread, const FbFormat *format) {
  const float opacity = (float)(spread->boundary_opacity / 100);
  const float brightness = (float)spread->boundary_brightness;
  const float glow_in_the_dark = 0.25F; // a glow gives light of its own, and more on a pale surface
  FbPaint paint = {.intensity = (float)(spread->intensity / 100), .has_boundary = opacity > 0};
  float color[4];
  fb_luminance_weights(format, paint.luminance);
  fb_color_to_linear(spread->boundary_color, format, color);
  for (int c = 0; c < 3; c++)
    if (spread->boundary_style == FB_BOUNDARY_GLOW) {
      paint.gain[c] = opacity * (color[c] * (1 + brightness) - 1);
      paint.light[c] = opacity * color[c] * (1 + brightness) * glow_in_the_dark;
    } else {
      paint.gain[c] = opacity * (color[c] + brightness - 1);
    }
  return paint;
}

static Paint *paint_new(const FbStageClass *class, FbStage *source, FbCoverage *coverage) {
  Paint *self = fb_stage_new(Paint, class, source);
  self->coverage = coverage;
  self->stage.tile_size = fb_coverage_tile_size(coverage, self->stage.tile_size);
  return self;
}

FbStage *fb_paint_stage(FbStage *source, FbCoverage *coverage, const FbSpreadSettings *spread,
                        const FbFormat *format) {
  Paint *self = paint_new(&paint_class, source, coverage);
  self->paint = paint_of(spread, format);
  return &self->stage;
}

FbStage *fb_mask_stage(FbCoverage *coverage) {
  return &paint_new(&mask_class, NULL, coverage)->stage;
}

typedef struct {
  FbStage stage;
  FbDepth *depth;
  FbView view;
} Nearness;

static void nearness_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Nearness *self = (const Nearness *)stage;
  const FbDepthInfo *info = fb_depth_info(self->depth);
  const FbRect rect = tile->rect;
  const ptrdiff_t stride = rect.width + FB_ROW_SLACK;
  float *z = fb_scratch_new(scratch, float, stride *rect.height);
  fb_depth_read(self->depth, scratch, self->view, rect, z, stride);
  // A single flat surface is the nearest, with the sky behind it.
  const float farthest = info->farthest > info->nearest ? info->farthest : INFINITY;
  for (int i = 0; i < rect.height; i++, z += stride) {
    fb_paint_kernels()->nearness(z, info->nearest, farthest, rect.width);
    fb_paint_kernels()->grey(z, fb_tile_row(tile, rect.y + i), rect.width);
  }
}

static void nearness_clear(FbStage *stage) {
  fb_depth_unref(((Nearness *)stage)->depth);
}

FbStage *fb_nearness_stage(FbDepth *depth, FbView view) {
  static const FbStageClass class = {.fill = nearness_fill, .clear = nearness_clear};
  Nearness *self = fb_stage_new(Nearness, &class, NULL);
  self->depth = depth;
  self->view = view;
  self->stage.tile_size = fb_depth_tile_size(depth, self->stage.tile_size);
  return &self->stage;
}
