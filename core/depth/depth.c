// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/depth.h"

#include "core/depth/auto/auto.h"
#include "core/depth/overview.h"
#include "core/depth/prepared.h"
#include "core/depth/summary.h"

// With this much more than `near`, 1 − v of a Z buffer is as good as proportional to 1/z.
#define Z_BUFFER_FAR 100000

static void depth_clear(void *data) {
  FbDepth *depth = data;
  g_clear_pointer(&depth->surface, fb_depth_surface_unref);
  g_free((char *)depth->info.summary);
}

void fb_depth_unref(const FbDepth *depth) {
  g_atomic_rc_box_release_full((FbDepth *)depth, depth_clear);
}

const FbDepthInfo *fb_depth_info(const FbDepth *depth) {
  return &depth->info;
}

static bool recall_or_choose(FbMemo *memo, const FbDepthSource *source, FbDepthReading *reading,
                             GError **error) {
  g_autofree char *key = g_strdup_printf("%u", source->serial);
  FbDepthReading *kept = fb_memo_find(memo, "depth-auto", key);
  if (!kept) {
    if (!fb_depth_choose_reading(source, reading, error))
      return false;
    kept = g_atomic_rc_box_dup(sizeof *reading, reading);
    fb_memo_keep(memo, "depth-auto", key, kept, g_atomic_rc_box_release);
  }
  *reading = *kept;
  g_atomic_rc_box_release(kept);
  return true;
}

static bool find_reading(const FbJob *job, const FbDepthSource *source, FbDepthReading *reading,
                         GError **error) {
  const FbDepthSettings *settings = &job->settings->depth;
  *reading = (FbDepthReading){settings->type};
  if (settings->type == FB_DEPTH_AUTO && !recall_or_choose(job->memo, source, reading, error))
    return false;
  if (reading->guessed && job->unattended)
    return fb_fail(
        error, FB_ERROR_SETTING,
        _("The depth map does not show which end is near. Set “depth-type” to inverse if "
          "white is near, or to linear if white is far."));
  // What auto took for sky was at the far end, so a swap takes that back too.
  if (settings->invert)
    *reading =
        (FbDepthReading){reading->type, !reading->invert, reading->guessed, reading->zero_is_hole};
  if (settings->zero != FB_ZERO_AUTO) {
    reading->zero_is_hole = settings->zero == FB_ZERO_HOLE;
    reading->zero_is_sky = settings->zero == FB_ZERO_SKY;
  }
  if (!isnan(settings->sky))
    reading->background = (float)MIN(settings->sky, FB_DEPTH_BACKGROUND);
  return true;
}

static bool find_formula(FbDepth *depth, const FbDepthReading *reading, FbDepthSettings settings,
                         GError **error) {
  const bool ends_untouched = settings.near == 1 && settings.far == 5;
  if (reading->z_buffer && ends_untouched && isnan(settings.min) && isnan(settings.max))
    settings.far = Z_BUFFER_FAR;
  depth->far = settings.far;
  const FbDepthField *field = &depth->surface->field;
  return fb_depth_reading_formula(reading, &settings, &field->map, field->range, &depth->formula,
                                  error);
}

static bool survey(FbDepth *depth, GError **error) {
  FbDepthInfo *info = &depth->info;
  const FbDepthBounds range = fb_depth_bounds_of_values(depth, depth->surface->shown);
  info->nearest = range.nearest;
  info->farthest = range.farthest;
  info->has_sky = range.sky;
  if (depth->focal_length > 0 &&
      !fb_depth_find_extremes(depth, depth->layer, &info->nearest, &info->farthest, error))
    return false;
  info->default_x = depth->layer.width / 2;
  info->default_y = depth->layer.height / 2;
  return !range.sky || !isinf(fb_depth_at(depth, info->default_x, info->default_y)) ||
         fb_depth_find_surface(depth, depth->layer, &info->default_x, &info->default_y, error);
}

static void describe(FbDepth *depth, const FbDepthReading *reading) {
  FbDepthInfo *info = &depth->info;
  info->type = reading->type;
  info->invert = reading->invert;
  info->guessed = reading->guessed;
  info->ruined = depth->surface->source->ruined;
  info->summary = fb_depth_summarize(depth->surface, reading);
  if (info->ruined)
    info->advice = _("This map lost most of its depth when it was opened as a layer of an 8-bit "
                     "image. Choose its file instead.");
  else if (info->guessed)
    info->advice =
        _("Which end is near is a guess. If the result looks inside out, swap near and far.");
}

FbDepth *fb_depth_prepare(const FbJob *job, GError **error) {
  const FbDepthSettings *settings = &job->settings->depth;
  g_autoptr(FbDepthSource) source = fb_depth_source_get(job, error);
  FbDepthReading reading;
  if (!source || !find_reading(job, source, &reading, error))
    return NULL;
  g_autoptr(FbDepth) depth = g_atomic_rc_box_new0(FbDepth);
  depth->layer = job->view.layer;
  depth->focal_length = settings->radial ? fb_focal_length(depth->layer, settings->fov) : 0;
  depth->surface = fb_depth_surface_get(job, source, &reading, error);
  if (!depth->surface || !find_formula(depth, &reading, *settings, error) || !survey(depth, error))
    return NULL;
  depth->reading = reading;
  describe(depth, &reading);
  return g_steal_pointer(&depth);
}

static void set_number(FbSettings *settings, const char *name, double value) {
  g_autofree char *text = fb_format_number(value);
  fb_settings_set(settings, name, text, NULL);
}

void fb_depth_name_reading(const FbDepth *depth, FbSettings *settings) {
  const FbDepthReading *reading = &depth->reading;
  const FbKey *type = fb_filter_find_key(settings->filter, "depth-type");
  fb_settings_set(settings, type->name, type->choices[reading->type].name, NULL);
  fb_settings_set(settings, "depth-invert", reading->invert ? "true" : "false", NULL);
  if (reading->zero_is_hole || reading->zero_is_sky)
    fb_settings_set(settings, "depth-zero", reading->zero_is_sky ? "sky" : "hole", NULL);
  if (reading->background > 0)
    set_number(settings, "depth-sky", reading->background);
  if (depth->far != settings->depth.far)
    set_number(settings, "far", depth->far);
}
