// SPDX-License-Identifier: GPL-3.0-or-later
// Color Spread: depth, coverage, paint, frost.
#include "core/spread/outside.h"
#include "core/spread/paint.h"
#include "core/stages/source.h"

static bool spread_uses_depth(const FbSettings *settings) {
  return true;
}

static const char *key_that_needs_depth(const FbSettings *settings) {
  if (settings->spread.center_z > 0)
    return "center-z";
  if (settings->output == FB_OUTPUT_DEPTH)
    return "output=depth";
  FB_FOR_EACH_KEY (key, settings->filter) {
    if (key->kind == FB_KEY_LENGTH && ((FbLength *)fb_key_field(key, settings))->units == FB_SCENE)
      return "units=scene";
  }
  return settings->units == FB_SCENE ? "units=scene" : NULL;
}

static bool spread_check(const FbSettings *settings, FbSize layer, bool has_depth, GError **error) {
  const char *needy = has_depth ? NULL : key_that_needs_depth(settings);
  if (needy)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“%s” needs depth. Give a depth layer or “depth-file”."), needy);
  return fb_depth_settings_check(&settings->depth, error);
}

static bool is_frosted(const FbSettings *settings) {
  return settings->spread.outside_blur.value > 0 && settings->output < FB_OUTPUT_MASK;
}

static FbRect spread_reads(const FbSettings *settings, FbSize layer, FbRect rect) {
  return is_frosted(settings) ? fb_outside_blur_reads(settings, layer, rect) : rect;
}

static FbStage *spread_build(const FbJob *job, GError **error) {
  const FbSettings *settings = job->settings;
  const FbPicture *picture = job->inputs->picture;
  if (settings->output == FB_OUTPUT_DEPTH) {
    FbDepth *depth = fb_depth_prepare(job, error);
    return depth ? fb_nearness_stage(depth, job->view) : NULL;
  }

  g_autoptr(FbCoverage) coverage = fb_coverage_new(job, error);
  if (!coverage)
    return NULL;
  if (settings->output >= FB_OUTPUT_MASK)
    return fb_mask_stage(g_steal_pointer(&coverage));
  FbStage *source = fb_source_stage(job, picture, "picture", FB_STRAIGHT, error);
  if (!source || (settings->spread.intensity == 0 && !is_frosted(settings)))
    return source;
  FbCoverage *shared = g_steal_pointer(&coverage);
  FbStage *painted = fb_paint_stage(source, shared, &settings->spread, picture->format);
  return is_frosted(settings) ? fb_outside_blur_stage(painted, shared, job, error) : painted;
}

const FbFilter fb_color_spread = {
    .name = "color-spread",
    .title = N_("Color Spread"),
    .blurb = N_("Turns the picture gray, except inside a sphere in the scene that a depth map "
                "describes."),
    .key_tables = (const FbKey *const[]){fb_spread_keys, fb_depth_keys, NULL},
    .uses_depth = spread_uses_depth,
    .check = spread_check,
    .reads = spread_reads,
    .build = spread_build,
};
