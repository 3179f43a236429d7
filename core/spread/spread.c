// SPDX-License-Identifier: GPL-3.0-or-later
// Color Spread as a filter: what it checks, and its graph.
#include "core/spread/private.h"

static FbDepthUse spread_depth_use(const FbSettings *settings) {
  return FB_USES_SCENE;
}

static const char *key_that_needs_depth(const FbSettings *settings) {
  if (fb_spread(settings)->center_z > 0 && fb_spread(settings)->path == FB_PATH_STRAIGHT)
    return "center-z";
  if (settings->depth.aim == FB_AIM_SUBJECT)
    return "aim=subject";
  if (settings->output == FB_OUTPUT_DEPTH)
    return "output=depth";
  FB_FOR_EACH_KEY (key, settings->filter) {
    const FbLength *length = NULL;
    for (int i = 0; (length = fb_key_length(key, settings, i)); i++)
      if (length->units == FB_SCENE)
        return "units=scene";
  }
  return settings->units == FB_SCENE ? "units=scene" : NULL;
}

static bool spread_check(const FbSettings *settings, FbSize layer, bool has_depth, GError **error) {
  const char *needy = has_depth ? NULL : key_that_needs_depth(settings);
  if (needy)
    return fb_fail(
        error, FB_ERROR_SETTING,
        _("“%s” needs depth. Give a depth layer or “depth-file”, or set “depth-source” to photo."),
        needy);
  return fb_depth_settings_check(&settings->depth, error);
}

// Without depth, a path along the surfaces may lead anywhere in the picture.
static FbRect spread_reads(const FbSettings *settings, FbSize layer, FbRect rect) {
  return fb_spread(settings)->path == FB_PATH_SURFACE ? fb_rect_of_size(layer)
                                                      : fb_paint_reads(settings, layer, rect);
}

static FbStage *spread_build(const FbJob *job, GError **error) {
  const FbSettings *settings = job->settings;
  if (settings->output == FB_OUTPUT_DEPTH) {
    g_autoptr(FbDepth) depth = fb_depth_prepare(job, error);
    return depth ? fb_nearness_stage(depth, job->view) : NULL;
  }
  g_auto(FbSphere) sphere = {0};
  if (!fb_sphere_init(&sphere, job, FB_PATHS_RENDERED, error))
    return NULL;
  FbStage *painted = fb_paint_stage(job, &sphere, error);
  return fb_has_glow(settings) ? fb_glow_stage(painted, job, &sphere, error) : painted;
}

const FbFilter fb_color_spread = {
    .name = "color-spread",
    .title = N_("Color Spread"),
    .blurb = N_("Turns the picture gray, except inside a sphere in the scene that a depth map "
                "describes."),
    .menu_label = N_("Color Sprea_d..."),
    .canvas_title = N_("Color Spread on Canvas"),
    .menu = "Artistic",
    .key_tables = (const FbKey *const[]){fb_spread_keys, fb_depth_keys, fb_animation_keys, NULL},
    .presets = fb_spread_presets,
    .has_sphere = true,
    .depth_use = spread_depth_use,
    .aim = fb_spread_aim,
    .check = spread_check,
    .reads = spread_reads,
    .build = spread_build,
};
