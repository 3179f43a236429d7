// SPDX-License-Identifier: GPL-3.0-or-later
// Frosted Glass, in the order that light meets it: the mean, the pattern, the bevel, the rough
// surface, the color of the glass, then what lies on its face and around it. A stage that would
// change nothing is left out.
#include "core/frost/private.h"

static FbDepthUse frost_depth_use(const FbSettings *settings) {
  const FbVaryMode mode = fb_frost(settings)->vary.mode;
  return mode == FB_VARY_DEPTH ? FB_USES_DISTANCES
         : mode == FB_VARY_MAP ? FB_USES_MAP
                               : FB_USES_NO_DEPTH;
}

static bool has_bevel(const FbFrostSettings *frost) {
  return frost->rim > 0 || frost->edge_shade > 0 || frost->refraction.value > 0;
}

static bool frost_reads_selection(const FbSettings *settings) {
  const FbFrostSettings *frost = fb_frost(settings);
  return frost->sample == FB_SAMPLE_SELECTION || (!fb_frosts_below(settings) && has_bevel(frost));
}

static bool frost_works_unbounded(const FbSettings *settings) {
  const FbFrostSettings *frost = fb_frost(settings);
  return frost->vary.mode == FB_VARY_NONE && !has_bevel(frost) &&
         frost->pattern.kind == FB_PATTERN_NONE && !fb_lens_reads_all(&frost->lens);
}

static bool frost_check(const FbSettings *settings, FbSize layer, bool has_depth, GError **error) {
  const FbBlur blur = fb_frost_blur(fb_frost(settings), (FbView){layer, layer});
  if (blur.aperture.radius_y > FB_MAX_BLUR_RADIUS)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“radius” times “aspect” comes to %.0f pixels. The most is %d."),
                   ceil(blur.aperture.radius_y), FB_MAX_BLUR_RADIUS);
  const int64_t blades = fb_frost(settings)->lens.blades;
  if (blades == 1 || blades == 2)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“blades” must be 0, for a round aperture, or from 3 to 16."));
  const FbPatternSettings *pattern = &fb_frost(settings)->pattern;
  if (pattern->kind == FB_PATTERN_LAYER && !pattern->layer)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("This pattern needs a height map. Choose a layer as “pattern-layer”."));
  const FbVarySettings *vary = &fb_frost(settings)->vary;
  if (vary->mode == FB_VARY_GRADIENT &&
      hypot(vary->end_x - vary->start_x, vary->end_y - vary->start_y) < 1e-6)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("The gradient has no direction. Move “end-x” and “end-y” away from “start-x” "
                     "and “start-y”."));
  if (frost_depth_use(settings) == FB_USES_NO_DEPTH)
    return true;
  if (has_depth)
    return fb_depth_settings_check(&settings->depth, error);
  return fb_fail(error, FB_ERROR_SETTING,
                 vary->mode == FB_VARY_MAP
                     ? _("“vary=map” needs a map. Give it as the depth layer or as “depth-file”.")
                     : _("“vary=depth” needs depth. Give a depth layer or “depth-file”, or set "
                         "“depth-source” to photo."));
}

static FbRect frost_reads(const FbSettings *settings, FbSize layer, FbRect rect) {
  const FbFrostSettings *frost = fb_frost(settings);
  if (fb_lens_reads_all(&frost->lens))
    return fb_rect_of_size(layer);
  const FbView view = {layer, layer};
  const int reach = fb_displacement_reach(fb_pattern_distance(frost, view)) +
                    fb_displacement_reach(fb_scatter_distance(frost, view)) +
                    fb_displacement_reach(fb_refraction_distance(frost, view));
  const FbBlur blur = fb_frost_blur(frost, view);
  return fb_blur_reads(&blur,
                       fb_rect_intersect(fb_rect_grow(rect, reach, reach), fb_rect_of_size(layer)));
}

static bool frost_aim(FbSettings *settings, const FbDepth *depth, const FbClick *click, bool afresh,
                      GError **error) {
  static const char *const keys[] = {"focus-x", "focus-y", "focus-range"};
  for (size_t i = 0; afresh && i < G_N_ELEMENTS(keys); i++)
    fb_settings_reset(settings, fb_filter_find_key(settings->filter, keys[i]));
  if (afresh || !fb_settings_named(settings, "focus-z"))
    fb_settings_reset(settings, fb_filter_find_key(settings->filter, "focus-z"));
  const FbSubjectQuery query = fb_subject_query(depth, settings, keys[0], keys[1], click);
  FbSubject subject;
  if (!fb_subject_find(depth, &query, &subject, error))
    return false;
  if (!subject.found)
    return fb_fail(error, FB_ERROR_SETTING, _("There is only sky there. Aim at a surface."));
  const double values[] = {subject.focus_x, subject.focus_y, subject.focus_range};
  for (size_t i = query.pinned ? 2 : 0; i < G_N_ELEMENTS(keys); i++)
    if (!fb_settings_named(settings, keys[i]))
      fb_settings_set_number(settings, keys[i], values[i], FB_PIXELS);
  return true;
}

static FbStage *cut_to_shape(FbStage *graph, const FbJob *job, GError **error) {
  const FbPicture *shape = job->inputs->shape;
  if (!shape)
    return graph;
  return fb_weigh_stage(graph, fb_source_stage(job, shape, "shape", FB_PREMULTIPLIED, error),
                        fb_blend_kernels()->multiply_alpha,
                        fb_view_is_scaled(job->view) ? NULL : shape, (FbSize){0});
}

static FbStage *frost_build(const FbJob *job, GError **error) {
  static FbStage *(*const steps[])(FbStage *, const FbJob *, GError **) = {
      fb_add_refraction, fb_add_scatter, fb_add_tone,   fb_add_linear, fb_add_rim,
      fb_add_grain,      cut_to_shape,   fb_add_shadow, fb_add_dither};
  FbStage *graph = fb_pattern_stage(job, error);
  for (size_t i = 0; graph && i < G_N_ELEMENTS(steps); i++)
    graph = steps[i](graph, job, error);
  return graph;
}

const FbFilter fb_frosted_glass = {
    .name = "frosted-glass",
    .title = N_("Frosted Glass"),
    .blurb = N_("Blurs as frosted glass does: each pixel becomes the mean of the disc around it."),
    .menu_label = N_("F_rosted Glass..."),
    .canvas_title = N_("Frosted Glass on Canvas"),
    .menu = "Blur",
    .key_tables =
        (const FbKey *const[]){fb_frost_keys, fb_depth_keys, fb_lens_keys, fb_surface_keys, NULL},
    .presets = fb_frost_presets,
    .depth_use = frost_depth_use,
    .reads_selection = frost_reads_selection,
    .works_unbounded = frost_works_unbounded,
    .aim = frost_aim,
    .check = frost_check,
    .reads = frost_reads,
    .build = frost_build,
};
