// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/render.h"

const FbFilter *const fb_filters[] = {&fb_frosted_glass, &fb_color_spread, NULL};
const FbFilter *const fb_lens_filter = &fb_frosted_glass;

FbRect fb_render_reads(const FbSettings *settings, FbSize layer, bool has_depth, FbRect rect) {
  // Depth is analyzed and upsampled with the help of the whole picture.
  const FbRect whole = fb_rect_of_size(layer);
  return has_depth ? whole
                   : fb_rect_intersect(settings->filter->reads(settings, layer, rect), whole);
}

FbStage *fb_render_graph(const FbJob *job, GError **error) {
  const bool has_depth = fb_has_depth(job->settings, job->inputs->depth.picture);
  if (!fb_settings_check(job->settings, job->view.layer, has_depth, error))
    return NULL;
  g_autoptr(FbMemo) own_memo = NULL;
  FbSettings settings = *job->settings;
  FbJob aimed = *job;
  aimed.settings = &settings;
  if (has_depth && settings.depth.aim == FB_AIM_SUBJECT && fb_depth_use(&settings) != FB_USES_MAP) {
    // Aiming prepares the depth too, which a memo spares doing twice.
    own_memo = job->memo ? NULL : fb_memo_new();
    aimed.memo = job->memo ? job->memo : own_memo;
    g_autoptr(FbDepth) depth = fb_depth_prepare(&aimed, error);
    if (!depth || !fb_settings_aim(&settings, depth, NULL, false, error))
      return NULL;
  }
  FbStage *graph = settings.filter->build(&aimed, error);
  if (graph)
    fb_stage_fit_budget(graph, job->view.size);
  return graph;
}
