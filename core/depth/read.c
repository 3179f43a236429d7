// SPDX-License-Identifier: GPL-3.0-or-later
// Reads z out of a prepared map: as rows, as bounds, at one pixel, and as a stage.
#include "core/depth/private.h"

static int layer_pixel(int pixel, int view, int layer) {
  return view == layer ? pixel : fb_nearest_sample(pixel, view, layer);
}

// The layer's pixels at the middles of `count` pixels of a view.
static int *layer_pixels(FbScratch *scratch, int start, int count, int view, int layer) {
  int *pixels = fb_scratch_new(scratch, int, count);
  for (int i = 0; i < count; i++)
    pixels[i] = layer_pixel(start + i, view, layer);
  return pixels;
}

static float slope_of_ray(const FbDepth *depth, int pixel, int length) {
  return (float)((pixel + 0.5 - length / 2.0) / depth->focal_length);
}

void fb_depth_read_some(const FbDepth *depth, FbScratch *scratch, FbView view, FbRect rect,
                        const uint64_t *wanted, float *z, ptrdiff_t stride) {
  if (fb_rect_is_empty(rect))
    return;
  const FbDepthKernels *kernels = fb_depth_kernels();
  const unsigned mark = fb_scratch_mark(scratch);
  const int *columns = layer_pixels(scratch, rect.x, rect.width, view.size.width, view.layer.width);
  const int *rows = layer_pixels(scratch, rect.y, rect.height, view.size.height, view.layer.height);
  const FbLattice pixels = {columns, rows, {rect.width, rect.height}, wanted};
  fb_depth_surface_read(depth->surface, scratch, view, &pixels, z, stride);
  for (int j = 0; j < rect.height; j++)
    kernels->to_z(&depth->formula, z + j * stride, rect.width);
  if (depth->focal_length > 0) {
    float *across = fb_scratch_new(scratch, float, rect.width);
    for (int i = 0; i < rect.width; i++)
      across[i] = slope_of_ray(depth, columns[i], view.layer.width);
    for (int j = 0; j < rect.height; j++)
      kernels->to_planar(z + j * stride, across, slope_of_ray(depth, rows[j], view.layer.height),
                         rect.width);
  }
  if (depth->corrections)
    fb_corrections_apply(depth->corrections, view.layer, &pixels, z, stride);
  fb_scratch_release(scratch, mark);
}

void fb_depth_read(const FbDepth *depth, FbScratch *scratch, FbView view, FbRect rect, float *z,
                   ptrdiff_t stride) {
  fb_depth_read_some(depth, scratch, view, rect, NULL, z, stride);
}

FbDepthBounds fb_depth_bounds_of_values(const FbDepth *depth, FbDepthRange range) {
  if (range.low > range.high)
    return (FbDepthBounds){INFINITY, 0, range.sky};
  float z[FB_ROW_SLACK] = {range.low, range.high};
  fb_depth_kernels()->to_z(&depth->formula, z, 2);
  return (FbDepthBounds){MIN(z[0], z[1]), MAX(z[0], z[1]), range.sky};
}

// How much longer the ray through the layer's pixel (x, y) is than its z.
static float slant_at(const FbDepth *depth, int x, int y) {
  const float across = slope_of_ray(depth, x, depth->layer.width);
  const float down = slope_of_ray(depth, y, depth->layer.height);
  return sqrtf(1 + across * across + down * down);
}

FbDepthBounds fb_depth_bounds(const FbDepth *depth, FbView view, FbRect rect) {
  const FbSize layer = view.layer;
  const int left = layer_pixel(rect.x, view.size.width, layer.width);
  const int top = layer_pixel(rect.y, view.size.height, layer.height);
  const int right = layer_pixel(fb_rect_right(rect) - 1, view.size.width, layer.width);
  const int bottom = layer_pixel(fb_rect_bottom(rect) - 1, view.size.height, layer.height);
  const FbRect pixels = {left, top, right - left + 1, bottom - top + 1};
  FbDepthBounds bounds =
      fb_depth_bounds_of_values(depth, fb_depth_surface_bounds(depth->surface, pixels));
  if (depth->focal_length > 0) {
    bounds.nearest /= slant_at(depth, left + right < layer.width ? left : right,
                               top + bottom < layer.height ? top : bottom);
    bounds.farthest /=
        slant_at(depth, CLAMP(layer.width / 2, left, right), CLAMP(layer.height / 2, top, bottom));
  }
  return depth->corrections ? fb_corrections_widen(depth->corrections, layer, pixels, bounds)
                            : bounds;
}

typedef struct {
  const FbDepth *depth;
  FbRect pixel;
  float z[1 + FB_ROW_SLACK];
} Probe;

static void read_probe(FbScratch *scratch, void *data) {
  Probe *probe = data;
  const FbView view = {probe->depth->layer, probe->depth->layer};
  fb_depth_read(probe->depth, scratch, view, probe->pixel, probe->z, 0);
}

float fb_depth_at(const FbDepth *depth, int x, int y) {
  const FbSize layer = depth->layer;
  Probe probe = {depth, {CLAMP(x, 0, layer.width - 1), CLAMP(y, 0, layer.height - 1), 1, 1}};
  return fb_with_scratch(read_probe, &probe, NULL) ? probe.z[0] : depth->info.nearest;
}

char *fb_depth_key(const FbDepth *depth) {
  const FbDepthFormula *f = &depth->formula;
  return g_strdup_printf("%u %a %a %a %a %a %a %a %a %s", depth->surface->serial, f->origin,
                         f->gain, f->least, f->most, f->offset, f->numerator, f->sky_up_to,
                         depth->focal_length,
                         depth->corrections ? depth->corrections->strokes : "");
}

float fb_depth_rounding(const FbDepth *depth, float z) {
  const FbDepthFormula *f = &depth->formula;
  const float level = fabsf(depth->surface->field.map.step * f->gain);
  return f->numerator == 0 ? level : level * z * z / f->numerator;
}

// ---- Stages

typedef struct {
  FbDepthStage stage;
  const FbDepth *depth;
  FbView view;
} DepthStage;

static void depth_stage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const DepthStage *self = (const DepthStage *)stage;
  fb_depth_read(self->depth, scratch, self->view, tile->rect, tile->pixels, tile->stride);
}

static void depth_stage_clear(FbStage *stage) {
  fb_depth_unref(((DepthStage *)stage)->depth);
}

static FbDepthBounds depth_stage_bounds(const FbStage *stage, FbRect rect) {
  const DepthStage *self = (const DepthStage *)stage;
  return fb_depth_bounds(self->depth, self->view, rect);
}

FbStage *fb_depth_stage(const FbDepth *depth, FbView view) {
  static const FbStageClass class = {.fill = depth_stage_fill, .clear = depth_stage_clear};
  DepthStage *self = fb_stage_new_source(DepthStage, &class);
  FbStage *stage = &self->stage.stage;
  stage->channels = 1;
  self->stage.bounds = depth_stage_bounds;
  self->depth = g_atomic_rc_box_acquire((FbDepth *)depth);
  self->view = view;
  // Upsampling does some work once for all the rows between two of the map's.
  if (depth->surface->upsampler)
    stage->tile_size = (FbSize){2048, 8};
  return stage;
}

FbStage *fb_nearness_stage(const FbDepth *depth, FbView view) {
  const FbDepthInfo *info = &depth->info;
  // A single flat surface is the nearest, with the sky behind it.
  const float ends[2] = {info->nearest, info->farthest > info->nearest ? info->farthest : INFINITY};
  return fb_gray_stage(fb_point_stage(fb_depth_stage(depth, view), fb_depth_kernels()->to_nearness,
                                      ends, sizeof ends));
}
