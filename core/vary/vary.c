// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/vary.h"

#include "core/depth/depth.h"
#include "core/vary/map.h"
#include "core/vary/share-kernels.h"
#include "core/vary/varying.h"

// The share of the view's pixel (x, y) is offset + x · across + y · down.
typedef struct {
  FbShares shares;
  double offset, across, down;
} Gradient;

static FbPlane gradient_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const Gradient *self = (const Gradient *)shares;
  const FbPlane plane = fb_plane_new(scratch, rect);
  for (int i = 0; i < rect.height; i++)
    fb_share_kernels()->slope((float)(self->offset + (rect.y + i) * self->down),
                              (float)self->across, rect.x, fb_plane_row(plane, i), rect.width);
  return plane;
}

static FbShares *gradient_shares(const FbVarySettings *vary, FbView view) {
  const double width = view.layer.width / 100.0, height = view.layer.height / 100.0;
  const double dx = (vary->end_x - vary->start_x) * width;
  const double dy = (vary->end_y - vary->start_y) * height;
  const double squared = dx * dx + dy * dy;
  const double across = dx / squared * fb_view_step_x(view);
  const double down = dy / squared * fb_view_step_y(view);
  const double at_start = (vary->start_x * width * dx + vary->start_y * height * dy) / squared;
  const Gradient gradient = {{gradient_read}, (across + down) / 2 - at_start, across, down};
  return g_memdup2(&gradient, sizeof gradient);
}

typedef struct {
  FbShares shares;
  FbDepth *depth;
  FbView view;
  FbLens lens;
} Focus;

static FbPlane focus_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const Focus *self = (const Focus *)shares;
  const FbPlane plane = fb_plane_new(scratch, rect);
  fb_depth_read(self->depth, scratch, self->view, rect, plane.values, plane.stride);
  for (int i = 0; i < rect.height; i++)
    fb_share_kernels()->defocus(self->lens, fb_plane_row(plane, i), rect.width);
  return plane;
}

static void focus_clear(FbShares *shares) {
  fb_depth_unref(((Focus *)shares)->depth);
}

// A focus that the user left alone moves off the sky.
static float z_in_focus(const FbSettings *settings, const FbDepth *depth, FbSize layer) {
  const FbVarySettings *vary = &settings->frost.vary;
  const FbDepthInfo *info = fb_depth_info(depth);
  if (!fb_settings_given(settings, "focus-x") && !fb_settings_given(settings, "focus-y"))
    return fb_depth_at(depth, info->default_x, info->default_y);
  return fb_depth_at(depth, (int)(vary->focus_x * layer.width / 100 + 1e-9),
                     (int)(vary->focus_y * layer.height / 100 + 1e-9));
}

// As through a lens, the disc grows in proportion to the change in 1/z.
static FbLens lens_of(const FbSettings *settings, const FbDepth *depth, FbSize layer) {
  const FbDepthInfo *info = fb_depth_info(depth);
  const float focus = 1 / z_in_focus(settings, depth, layer);
  // Rounding alone must not blur a single flat surface.
  const float furthest =
      fmaxf(fmaxf(1 / info->nearest - focus, focus - 1 / info->farthest), focus * 1e-3F);
  const float sharp = furthest * (float)(settings->frost.vary.focus_range / 100);
  return (FbLens){focus, sharp, 1 / (furthest - sharp)};
}

static FbShares *focus_shares(const FbJob *job, GError **error) {
  FbDepth *depth = fb_depth_prepare(job, error);
  if (!depth)
    return NULL;
  const Focus focus = {{focus_read, NULL, focus_clear},
                       depth,
                       job->view,
                       lens_of(job->settings, depth, job->view.layer)};
  return g_memdup2(&focus, sizeof focus);
}

bool fb_vary_check(const FbSettings *settings, bool has_depth, GError **error) {
  const FbVarySettings *vary = &settings->frost.vary;
  if (vary->mode == FB_VARY_GRADIENT &&
      hypot(vary->end_x - vary->start_x, vary->end_y - vary->start_y) < 1e-6)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("The gradient has no direction. Move “end-x” and “end-y” away from “start-x” "
                     "and “start-y”."));
  if (!fb_vary_uses_depth(settings))
    return true;
  if (has_depth)
    return fb_depth_settings_check(&settings->depth, error);
  return fb_fail(error, FB_ERROR_SETTING,
                 vary->mode == FB_VARY_MAP
                     ? _("“vary=map” needs a map. Give it as the depth layer or as “depth-file”.")
                     : _("“vary=depth” needs depth. Give a depth layer or “depth-file”."));
}

FbRect fb_vary_reads(const FbBlur *blur, FbRect rect) {
  return fb_varying_reads(blur, rect);
}

FbStage *fb_vary_stage(FbStage *source, const FbJob *job, const FbBlur *blur, GError **error) {
  const FbVarySettings *vary = &job->settings->frost.vary;
  FbShares *shares = vary->mode == FB_VARY_GRADIENT ? gradient_shares(vary, job->view)
                     : vary->mode == FB_VARY_MAP    ? fb_map_shares(job, error)
                                                    : focus_shares(job, error);
  if (shares)
    return fb_varying_stage(source, shares, blur, vary->mode == FB_VARY_DEPTH, error);
  fb_stage_free(source);
  return NULL;
}
