// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/coverage.h"

#include "core/spread/coverage-kernels.h"
#include "core/spread/pace.h"

struct FbCoverage {
  FbSphere sphere;
  FbFront front;
  FbZones zones;
};

static FbFront front_of(const FbJob *job, const FbSphere *sphere, FbProgress progress) {
  const FbSpreadSettings *spread = &job->settings->spread;
  return (FbFront){
      .step = (float)fb_view_step_x(job->view),
      .half_width = (float)sphere->layer.width / 2,
      .center = {(float)(sphere->pixel_x - sphere->layer.width / 2.0),
                 (float)(sphere->pixel_y - sphere->layer.height / 2.0), (float)sphere->center.z},
      .focal = (float)sphere->focal,
      .radius = fb_bounded(progress.radius),
      .fade = fb_bounded(fb_length_in(spread->fade, FB_PIXELS, sphere->ruler)),
      .sky = (float)progress.sky,
      .invert = spread->invert,
      .glow = spread->boundary_style == FB_BOUNDARY_GLOW,
  };
}

FbCoverage *fb_coverage_new(const FbJob *job, GError **error) {
  g_autoptr(FbCoverage) self = g_new0(FbCoverage, 1);
  FbSphere *sphere = &self->sphere;
  FbProgress progress;
  if (!fb_sphere_init(sphere, job, error) ||
      !fb_progress_at_frame(&progress, job->settings, sphere, error))
    return NULL;
  self->front = front_of(job, sphere, progress);
  if (!fb_noise_init(&self->front.noise, job, sphere, error) ||
      !fb_zones_init(&self->zones, &self->front, sphere->depth, job->view, error))
    return NULL;
  return g_steal_pointer(&self);
}

void fb_coverage_free(FbCoverage *coverage) {
  fb_zones_clear(&coverage->zones);
  fb_noise_clear(&coverage->front.noise);
  fb_sphere_clear(&coverage->sphere);
  g_free(coverage);
}

FbSize fb_coverage_tile_size(const FbCoverage *coverage, FbSize usual) {
  return fb_depth_tile_size(coverage->sphere.depth, usual);
}

const FbZones *fb_coverage_zones(const FbCoverage *coverage) {
  return &coverage->zones;
}

static void fill_even(const FbZone *zone, FbCoverageTile tile) {
  for (ptrdiff_t j = 0; j < zone->rect.height; j++)
    fb_coverage_kernels()->level(zone->kept, tile.kept + j * tile.stride,
                                 tile.boundary + j * tile.stride, zone->rect.width);
}

static void fill_mixed(const FbCoverage *coverage, FbScratch *scratch, FbRect rect,
                       FbCoverageTile tile) {
  const FbDepth *depth = coverage->sphere.depth;
  const FbView view = coverage->zones.view;
  if (depth)
    fb_depth_read(depth, scratch, view, rect, tile.kept, tile.stride);
  for (int j = 0; j < rect.height; j++) {
    float *kept = tile.kept + j * tile.stride;
    fb_coverage_kernels()->cover(&coverage->front, depth ? kept : NULL, rect.x,
                                 (float)fb_front_y(view, rect.y + j), kept,
                                 tile.boundary + j * tile.stride, rect.width);
  }
}

FbCoverageTile fb_coverage_read(const FbCoverage *coverage, FbScratch *scratch, FbRect rect) {
  const ptrdiff_t stride = fb_round_up(rect.width + FB_ROW_SLACK, 8);
  float *values = fb_scratch_new(scratch, float, 2 * stride * rect.height);
  const FbCoverageTile tile = {values, values + stride * rect.height, stride};
  for (FbZone zone = {0}; fb_zones_next(&coverage->zones, rect, &zone);) {
    const ptrdiff_t start = (zone.rect.y - rect.y) * tile.stride + zone.rect.x - rect.x;
    const FbCoverageTile part = {tile.kept + start, tile.boundary + start, tile.stride};
    if (zone.even)
      fill_even(&zone, part);
    else
      fill_mixed(coverage, scratch, zone.rect, part);
  }
  return tile;
}
