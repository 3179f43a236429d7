// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/shares/focus.h"

#include "core/depth/depth.h"
#include "core/vary/shares/share-kernels.h"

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

FbShares *fb_focus_shares(const FbJob *job, GError **error) {
  FbDepth *depth = fb_depth_prepare(job, error);
  if (!depth)
    return NULL;
  const Focus focus = {{focus_read, NULL, focus_clear},
                       depth,
                       job->view,
                       lens_of(job->settings, depth, job->view.layer)};
  return g_memdup2(&focus, sizeof focus);
}
