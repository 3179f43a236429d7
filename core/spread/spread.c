// SPDX-License-Identifier: GPL-3.0-or-later
// Color Spread as a filter: what it checks, how it aims, and its graph.
#include "core/spread/private.h"

static FbDepthUse spread_depth_use(const FbSettings *settings) {
  return FB_USES_SCENE;
}

static const char *key_that_needs_depth(const FbSettings *settings) {
  if (fb_spread(settings)->center_z > 0)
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

// A preset's fade is its look, so that stays. So does an animation's want of a radius, which lets
// it run until all is in color.
static bool spread_aim(FbSettings *settings, const FbDepth *depth, const FbClick *click,
                       bool afresh, GError **error) {
  static const char *const keys[] = {"center-x", "center-y", "center-z", "radius"};
  const bool open_ended = fb_settings_animate(settings) && !fb_settings_given(settings, "radius");
  for (size_t i = 0; afresh && i < G_N_ELEMENTS(keys); i++)
    fb_settings_reset(settings, fb_filter_find_key(settings->filter, keys[i]));
  const FbSpreadSettings *spread = fb_spread(settings);
  FbSubjectQuery query = fb_subject_query(depth, settings, keys[0], keys[1], click);
  FbRuler ruler = fb_ruler_of_layer(query.layer);
  query.center_z = spread->center_z;
  if (spread->noise.units == FB_SCENE)
    query.noise_scene = spread->noise.value;
  else
    query.noise_fraction = fb_length_in(spread->noise, FB_PERCENT, ruler) / 100;
  FbSubject subject;
  if (!fb_subject_find(depth, &query, &subject, error))
    return false;
  if (!subject.found)
    return fb_fail(error, FB_ERROR_SETTING, _("There is only sky there. Aim at a surface."));

  ruler.pixels_per_scene = fb_focal_length(query.layer, query.fov) / subject.center_z;
  const FbUnits units = settings->units;
  if (!query.pinned) {
    fb_settings_set_number(settings, "center-x", subject.center_x, units);
    fb_settings_set_number(settings, "center-y", subject.center_y, units);
  }
  fb_settings_set_number(settings, "center-z", subject.center_z, units);
  if (!open_ended && !fb_settings_named(settings, "radius"))
    fb_settings_set_number(settings, "radius",
                           fb_length_in((FbLength){subject.radius, FB_SCENE}, units, ruler), units);
  if (!fb_settings_given(settings, "fade"))
    fb_settings_set_number(settings, "fade",
                           fb_length_in((FbLength){subject.fade, FB_SCENE}, units, ruler), units);
  return true;
}

static FbStage *spread_build(const FbJob *job, GError **error) {
  const FbSettings *settings = job->settings;
  if (settings->output == FB_OUTPUT_DEPTH) {
    g_autoptr(FbDepth) depth = fb_depth_prepare(job, error);
    return depth ? fb_nearness_stage(depth, job->view) : NULL;
  }
  g_auto(FbSphere) sphere = {0};
  return fb_sphere_init(&sphere, job, error) ? fb_paint_stage(job, &sphere, error) : NULL;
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
    .aim = spread_aim,
    .check = spread_check,
    .reads = fb_paint_reads,
    .build = spread_build,
};
