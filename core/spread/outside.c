// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/spread/outside.h"

#include "core/frost/mix.h"
#include "core/pixels/codec-kernels.h"
#include "core/vary/layers/varying.h"
#include "core/vary/shares/share-kernels.h"

typedef struct {
  FbShares shares;
  const FbCoverage *coverage;
  FbSphere sphere;
  FbView view;
  bool has_front; // what is nearer than the centre spills over the sphere
} Outside;

static FbPlane outside_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const Outside *self = (const Outside *)shares;
  const FbCoverageTile coverage = fb_coverage_read(self->coverage, scratch, rect);
  const FbPlane plane = {coverage.kept, coverage.stride}, z = fb_plane_new(scratch, rect);
  if (self->has_front)
    fb_depth_read(self->sphere.depth, scratch, self->view, rect, z.values, z.stride);
  for (int i = 0; i < rect.height; i++)
    fb_share_kernels()->complement(fb_plane_row(plane, i),
                                   self->has_front ? fb_plane_row(z, i) : NULL,
                                   (float)self->sphere.center.z, rect.width);
  return plane;
}

static void outside_clear(FbShares *shares) {
  fb_sphere_clear(&((Outside *)shares)->sphere);
}

static FbBlur blur_of(double radius, FbView view) {
  return (FbBlur){radius / fb_view_step_x(view), radius / fb_view_step_y(view), FB_TRUE_DISC,
                  FB_EDGE_MIRROR, view.size};
}

FbRect fb_outside_blur_reads(const FbSettings *settings, FbSize layer, FbRect rect) {
  const double radius =
      fb_length_in(settings->spread.outside_blur, FB_PIXELS, fb_ruler_of_layer(layer));
  const FbBlur blur = blur_of(radius, (FbView){layer, layer});
  return fb_varying_reads(&blur, rect);
}

static void premultiply_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  fb_stage_fill(stage->input, scratch, tile);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    fb_codec_kernels()->premultiply(fb_tile_row(tile, y), tile->rect.width);
}

static FbStage *mean_of(FbStage *painted, const FbCoverage *coverage, const FbJob *job,
                        GError **error) {
  static const FbStageClass premultiply_class = {.fill = premultiply_fill};
  const FbSpreadSettings *spread = &job->settings->spread;
  g_auto(FbSphere) sphere = {0};
  if (!fb_sphere_init(&sphere, job, error))
    return NULL;
  const double radius = fb_length_in(spread->outside_blur, FB_PIXELS, sphere.ruler);
  if (radius > FB_MAX_BLUR_RADIUS) {
    fb_fail(error, FB_ERROR_SETTING,
            _("“%s” comes to %.0f pixels on this layer. The most is %.0f."), "outside-blur", radius,
            (double)FB_MAX_BLUR_RADIUS);
    return NULL;
  }
  const FbBlur blur = blur_of(radius, job->view);
  const bool with_depth = sphere.depth != NULL;
  const Outside outside = {{outside_read, NULL, outside_clear},
                           coverage,
                           sphere,
                           job->view,
                           with_depth && !spread->invert};
  sphere.depth = NULL;
  return fb_varying_stage(fb_stage_new(FbStage, &premultiply_class, fb_stage_share(painted)),
                          g_memdup2(&outside, sizeof outside), &blur, with_depth, error);
}

FbStage *fb_outside_blur_stage(FbStage *painted, const FbCoverage *coverage, const FbJob *job,
                               GError **error) {
  FbStage *mean = mean_of(painted, coverage, job, error);
  const FbMix mix = {1, !job->inputs->picture->format->alpha, job->inputs->lock_alpha};
  return fb_mix_stage(mean, painted, mix);
}
