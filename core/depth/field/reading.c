// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/field/reading.h"

#include <float.h>

FbDepthType fb_depth_reading_type(const FbDepthReading *reading) {
  if (!reading->invert || !fb_depth_type_is_absolute(reading->type))
    return reading->type;
  return reading->type == FB_DEPTH_DISTANCE ? FB_DEPTH_RECIPROCAL : FB_DEPTH_DISTANCE;
}

FbDepthRule fb_depth_reading_rule(const FbDepthReading *reading, const FbDepthMap *map) {
  const FbDepthType type = fb_depth_reading_type(reading);
  FbDepthRule rule = {-FB_DEPTH_BACKGROUND, INFINITY, INFINITY, NAN, -INFINITY};
  if (type == FB_DEPTH_RECIPROCAL || type == FB_DEPTH_INVERSE) {
    rule.highest = FB_DEPTH_BACKGROUND / 4;
  } else if (fb_depth_map_is_float(map)) {
    rule.background_from = FB_BEYOND_ANY_SCENE;
    rule.background_also = FB_LARGEST_HALF;
  }
  if (reading->background > 0)
    rule.background_from = reading->background;
  if ((type == FB_DEPTH_DISTANCE && !reading->zero_is_sky) || reading->zero_is_hole)
    rule.lowest = FLT_MIN;
  else if (fb_depth_type_is_absolute(type))
    rule.lowest = rule.sky_up_to = 0;
  else if (reading->zero_is_sky)
    rule.sky_up_to = map->step / 2;
  return rule;
}

// The stored values for which u is 0 and 1.
static bool find_ends(const FbDepthSettings *settings, const FbDepthMap *map, FbDepthRange range,
                      double ends[2], GError **error) {
  const bool stretched = fb_depth_map_is_float(map) && (range.low < 0 || range.high > 1);
  const bool has_min = !isnan(settings->min), has_max = !isnan(settings->max);
  ends[0] = has_min ? settings->min : stretched ? range.low : 0;
  ends[1] = has_max ? settings->max : stretched ? range.high : map->white;
  if (ends[0] < ends[1] || (!has_min && !has_max))
    return true;
  if (has_min)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“depth-min” must be less than %g, the highest value of this depth map."),
                   ends[1]);
  return fb_fail(error, FB_ERROR_SETTING,
                 _("“depth-max” must be more than %g, the lowest value of this depth map."),
                 ends[0]);
}

static float to_float(double value) {
  return (float)CLAMP(value, -FLT_MAX, FLT_MAX);
}

bool fb_depth_reading_formula(const FbDepthReading *reading, const FbDepthSettings *settings,
                              const FbDepthMap *map, FbDepthRange range, FbDepthFormula *formula,
                              GError **error) {
  const FbDepthType type = fb_depth_reading_type(reading);
  const float scale = MAX(to_float(settings->scale), FLT_MIN);
  *formula = (FbDepthFormula){.most = FLT_MAX,
                              .gain = type == FB_DEPTH_DISTANCE ? scale : 1,
                              .numerator = type == FB_DEPTH_RECIPROCAL ? scale : 0,
                              .sky_up_to = fb_depth_reading_rule(reading, map).sky_up_to};
  if (fb_depth_type_is_absolute(type))
    return true;

  if (reading->zero_is_sky) // the scale still starts there
    range.low = 0;
  double ends[2];
  if (!find_ends(settings, map, range, ends, error))
    return false;
  const bool inverse = type == FB_DEPTH_INVERSE;
  const double first = inverse ? 1 / settings->far : settings->near;
  const double span = (inverse ? 1 / settings->near : settings->far) - first;
  const double gain = ends[0] < ends[1] ? span / (ends[1] - ends[0]) : 0;
  formula->origin = to_float(ends[reading->invert]);
  formula->gain = to_float(reading->invert ? -gain : gain);
  formula->most = to_float(span);
  formula->offset = to_float(first);
  formula->numerator = inverse;
  return true;
}
