// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/vary.h"

#include "core/vary/shares/focus.h"
#include "core/vary/shares/gradient.h"
#include "core/vary/shares/map.h"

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

FbStage *fb_vary_stage(FbStage *source, const FbJob *job, const FbBlur *blur, GError **error) {
  const FbVarySettings *vary = &job->settings->frost.vary;
  FbShares *shares = vary->mode == FB_VARY_GRADIENT ? fb_gradient_shares(vary, job->view)
                     : vary->mode == FB_VARY_MAP    ? fb_map_shares(job, error)
                                                    : fb_focus_shares(job, error);
  if (shares)
    return fb_varying_stage(source, shares, blur, vary->mode == FB_VARY_DEPTH, error);
  fb_stage_free(source);
  return NULL;
}
