// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/coverage.h"

#include "core/base/memory.h"
#include "core/spread/coverage-kernels.h"
#include "core/spread/pace.h"

struct FbCoverage {
  FbSphere sphere;
  FbView view;
  FbCoverageParams params;
};

// Far beyond any scene, and still finite when squared.
static float bounded(double length) {
  return (float)CLAMP(length, -1e18, 1e18);
}

static bool load_texture(FbNoise *noise, const FbPicture *picture, GError **error) {
  const FbSize size = picture->size;
  if ((int64_t)size.width * size.height > FB_MAX_NOISE_PIXELS)
    return fb_fail(error, FB_ERROR_INPUT, _("“noise-layer” may have at most %d megapixels."),
                   FB_MAX_NOISE_PIXELS / 1000000);
  noise->texture = fb_alloc(sizeof(float) * (size_t)size.width * (size_t)size.height, error);
  noise->texture_size = size;
  for (int y = 0; y < size.height && noise->texture; y++)
    fb_read_channel(picture->format, fb_picture_at(picture, 0, y), 0,
                    noise->texture + (ptrdiff_t)y * size.width, size.width);
  return noise->texture != NULL;
}

static FbNoise place_noise(const FbSpreadSettings *spread, const FbSphere *sphere, bool textured) {
  const float k = bounded(1 / fb_length_in(spread->noise_size, FB_PIXELS, sphere->ruler));
  const float sine = (float)sin(spread->pitch * G_PI / 180);
  const float cosine = (float)cos(spread->pitch * G_PI / 180);
  const FbNoise flat = {{{k, 0, 0}, {0, k, 0}}}, volume = {{{k, 0, 0}, {0, k, 0}, {0, 0, k}}};
  const FbNoise ground = {{{k, 0, 0}, {0, -k * sine, k * cosine}}};

  FbNoise noise = flat;
  if (sphere->depth)
    noise = textured || spread->noise_space == FB_NOISE_GROUND ? ground : volume;
  noise.amount = bounded(fb_length_in(spread->noise, FB_PIXELS, sphere->ruler));
  noise.seed = (uint32_t)spread->seed;
  return noise;
}

FbCoverage *fb_coverage_new(const FbJob *job, GError **error) {
  const FbSpreadSettings *spread = &job->settings->spread;
  const FbPicture *texture = spread->noise_layer ? job->inputs->noise : NULL;
  g_autoptr(FbCoverage) self = g_new0(FbCoverage, 1);
  const FbSphere *sphere = &self->sphere;
  FbFront front;
  if (!fb_sphere_init(&self->sphere, job, error) ||
      !fb_front_at_frame(&front, job->settings, sphere, error))
    return NULL;

  self->view = job->view;
  self->params = (FbCoverageParams){
      .step = (float)fb_view_step_x(job->view),
      .half_width = (float)sphere->layer.width / 2,
      .center = {(float)(sphere->pixel_x - sphere->layer.width / 2.0),
                 (float)(sphere->pixel_y - sphere->layer.height / 2.0), (float)sphere->center.z},
      .focal = (float)sphere->focal,
      .radius = bounded(front.radius),
      .fade = bounded(fb_length_in(spread->fade, FB_PIXELS, sphere->ruler)),
      .sky = (float)front.sky,
      .invert = spread->invert,
      .glow = spread->boundary_style == FB_BOUNDARY_GLOW,
      .noise = place_noise(spread, sphere, texture),
  };
  if (texture && !load_texture(&self->params.noise, texture, error))
    return NULL;
  return g_steal_pointer(&self);
}

void fb_coverage_free(FbCoverage *coverage) {
  fb_sphere_clear(&coverage->sphere);
  fb_free(coverage->params.noise.texture);
  g_free(coverage);
}

FbSize fb_coverage_tile_size(const FbCoverage *coverage, FbSize usual) {
  return fb_depth_tile_size(coverage->sphere.depth, usual);
}

FbCoverageTile fb_coverage_read(const FbCoverage *coverage, FbScratch *scratch, FbRect rect) {
  const FbDepth *depth = coverage->sphere.depth;
  const ptrdiff_t stride = fb_round_up(rect.width + FB_ROW_SLACK, 8);
  float *values = fb_scratch_new(scratch, float, 2 * stride * rect.height);
  const FbCoverageTile tile = {values, values + stride * rect.height, stride};
  if (depth)
    fb_depth_read(depth, scratch, coverage->view, rect, tile.kept, stride);

  for (int i = 0; i < rect.height; i++) {
    const double y = (rect.y + i + 0.5) * fb_view_step_y(coverage->view);
    float *kept = tile.kept + i * stride;
    fb_coverage_kernels()->cover(&coverage->params, depth ? kept : NULL, rect.x,
                                 (float)(y - coverage->view.layer.height / 2.0), kept,
                                 tile.boundary + i * stride, rect.width);
  }
  return tile;
}
