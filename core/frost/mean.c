// SPDX-License-Identifier: GPL-3.0-or-later
// The first half of Frosted Glass: the mean of each pixel's disc, mixed with the picture.
//
// The circle of confusion comes from a gradient, a map, or a thin lens. Through such a lens, its
// diameter is in proportion to the change in 1/z from the plane in focus.
//
// Source: Joe Demers, "Depth of Field: A Survey of Techniques", GPU Gems, chapter 23.
#include "core/frost/private.h"

#include "core/matte/matte.h"

// ---- The circle of confusion

// At the view's pixel (x, y), it is offset + x · across + y · down.
typedef struct {
  FbStage stage;
  double offset, across, down;
} Gradient;

static void gradient_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Gradient *self = (const Gradient *)stage;
  const FbRect rect = tile->rect;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_coc_kernels()->ramp((float)(self->offset + y * self->down), (float)self->across, rect.x,
                           fb_tile_row(tile, y), rect.width);
}

static FbStage *gradient_coc(const FbVarySettings *vary, FbView view) {
  static const FbStageClass class = {.fill = gradient_fill};
  const double width = view.layer.width / 100.0, height = view.layer.height / 100.0;
  const double dx = (vary->end_x - vary->start_x) * width;
  const double dy = (vary->end_y - vary->start_y) * height;
  const double squared = dx * dx + dy * dy;
  const double across = dx / squared * fb_view_step_x(view);
  const double down = dy / squared * fb_view_step_y(view);
  const double at_start = (vary->start_x * width * dx + vary->start_y * height * dy) / squared;
  Gradient *self = fb_stage_new_source(Gradient, &class);
  *self = (Gradient){self->stage, (across + down) / 2 - at_start, across, down};
  self->stage.channels = 1;
  return &self->stage;
}

// A focus that the user left alone moves off the sky. Patterned glass stands before everything.
static float z_in_focus(const FbSettings *settings, const FbDepth *depth, FbSize layer) {
  const FbVarySettings *vary = &fb_frost(settings)->vary;
  const FbDepthInfo *info = fb_depth_info(depth);
  if (fb_frost(settings)->lens.focus_z > 0)
    return (float)CLAMP(fb_frost(settings)->lens.focus_z, 1e-30, 1e30);
  if (!fb_settings_given(settings, "focus-x") && !fb_settings_given(settings, "focus-y"))
    return fb_frost(settings)->pattern.kind != FB_PATTERN_NONE
               ? info->nearest
               : fb_depth_at(depth, info->default_x, info->default_y);
  return fb_depth_at(depth, (int)(vary->focus_x * layer.width / 100 + 1e-9),
                     (int)(vary->focus_y * layer.height / 100 + 1e-9));
}

FbLens fb_frost_lens(const FbSettings *settings, const FbDepth *depth, FbSize layer) {
  const FbFrostSettings *frost = fb_frost(settings);
  const FbDepthInfo *info = fb_depth_info(depth);
  const float focus = 1 / z_in_focus(settings, depth, layer);
  // Rounding alone must not blur a single flat surface.
  const float furthest =
      fmaxf(fmaxf(1 / info->nearest - focus, focus - 1 / info->farthest), focus * 1e-3F);
  const float sharp = furthest * (float)(frost->vary.focus_range / 100);
  return (FbLens){focus, sharp, 1 / (furthest - sharp), (float)(frost->lens.near_blur / 100)};
}

FbStage *fb_coc_stage(const FbJob *job, GError **error) {
  const FbVarySettings *vary = &fb_frost(job->settings)->vary;
  return vary->mode == FB_VARY_GRADIENT ? gradient_coc(vary, job->view)
                                        : fb_stored_map_stage(job, error);
}

// All NULL if the radius is the same everywhere, and the last two without a matte.
typedef struct {
  FbStage *own; // of each pixel or, on an outline, of its far part
  FbStage *near, *shares;
} Coc;

static void coc_clear(Coc *coc) {
  fb_stage_unref(coc->own);
  fb_stage_unref(coc->near);
  fb_stage_unref(coc->shares);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Coc, coc_clear)

static bool coc_init(Coc *coc, const FbJob *job, GError **error) {
  const FbVaryMode mode = fb_frost(job->settings)->vary.mode;
  if (mode != FB_VARY_DEPTH) {
    coc->own = mode == FB_VARY_NONE ? NULL : fb_coc_stage(job, error);
    return coc->own || mode == FB_VARY_NONE;
  }
  g_autoptr(FbDepth) depth = fb_depth_prepare(job, error);
  g_auto(FbSheets) sheets = {0};
  if (!depth || !fb_sheets_init(&sheets, job, depth, error))
    return false;
  const FbLens lens = fb_frost_lens(job->settings, depth, job->view.layer);
  const FbPointFunc defocus = fb_coc_kernels()->defocus;
  *coc = (Coc){fb_point_stage(fb_stage_ref(sheets.z), defocus, &lens, sizeof lens),
               fb_point_stage(fb_stage_ref(sheets.near_z), defocus, &lens, sizeof lens),
               fb_stage_ref(sheets.shares)};
  return true;
}

// ---- The mean

FbBlur fb_frost_blur(const FbFrostSettings *frost, FbView view) {
  const double radius = fb_layer_pixels(frost->radius, view);
  const FbVaryMode mode = frost->vary.mode;
  const bool is_grid = frost->smoothness < FB_TRUE_DISC && mode == FB_VARY_NONE;
  return (FbBlur){{radius / fb_view_step_x(view), radius * frost->aspect / fb_view_step_y(view),
                   is_grid || frost->lens.blades < 3 ? 0 : (int)frost->lens.blades,
                   frost->lens.blade_angle},
                  (int)frost->smoothness,
                  frost->edge,
                  view.size,
                  mode == FB_VARY_NONE    ? FB_COC_NONE
                  : mode == FB_VARY_DEPTH ? FB_COC_SIGNED
                                          : FB_COC_FLAT};
}

// `shares` are the matte's own, or made from them.
static FbStage *blurred(FbStage *source, const Coc *coc, FbStage *shares, const FbBlur *blur) {
  return fb_blur_fringed_stage(source, fb_stage_ref(coc->own),
                               (FbFringe){coc->shares, shares, coc->near}, blur);
}

static void shares_by_area(const void *params, FbRect row, float *shares) {
  for (int i = 0; i < 4 * row.width; i++)
    shares[i] = shares[i | 3];
}

static FbStage *picture_in_light(const FbJob *job, FbAlphaForm form, GError **error) {
  const FbPicture *picture = job->inputs->picture;
  if (!fb_light_is_perceptual(job))
    return fb_source_stage(job, picture, "picture", form, error);
  if (!fb_view_is_scaled(job->view) &&
      picture->format->curves == fb_curves_of_space(babl_space("sRGB")))
    return fb_decode_stored_stage(picture, form);
  FbStage *stage =
      fb_perceptual_stage(fb_source_stage(job, picture, "picture", FB_STRAIGHT, error));
  return form == FB_PREMULTIPLIED ? fb_premultiply_stage(stage) : stage;
}

// Normalized convolution: each pixel counts as much as it is selected.
static FbStage *mean_of_selected(FbStage *source, const Coc *coc, const FbJob *job, FbBlur blur,
                                 GError **error) {
  const FbBlendKernels *weigh = fb_blend_kernels();
  const FbPicture *mask = fb_selection_in_view(job);
  FbStage *selected =
      fb_weigh_stage(source, fb_selection_stage(job, error), weigh->multiply, mask, (FbSize){0});
  FbStage *sum = blurred(selected, coc, coc->shares, &blur);
  // Without alpha, the fourth channel is free to carry the weight.
  if (!sum || !job->inputs->picture->format->alpha)
    return sum;
  // The emptiness past the layer is as selected as the border is.
  if (blur.edge == FB_EDGE_TRANSPARENT)
    blur.edge = FB_EDGE_EXTEND;
  // Around a large disc, looking through the selection would take longer than dividing by it.
  const FbSize reach = fb_blur_reach(&blur);
  g_autoptr(FbStage) areas = fb_point_stage(fb_stage_ref(coc->shares), shares_by_area, NULL, 0);
  return fb_weigh_stage(sum, blurred(fb_selection_stage(job, error), coc, areas, &blur),
                        weigh->divide, MAX(reach.width, reach.height) < 256 ? mask : NULL, reach);
}

FbStage *fb_mean_stage(const FbJob *job, GError **error) {
  const FbFrostSettings *frost = fb_frost(job->settings);
  g_autoptr(FbStage) sharp = picture_in_light(job, FB_STRAIGHT, error);
  if (!sharp || frost->radius.value == 0 || frost->mix == 0)
    return g_steal_pointer(&sharp);

  const bool opaque = !job->inputs->picture->format->alpha;
  FbBlur blur = fb_frost_blur(frost, job->view);
  blur.is_divided = fb_samples_selection(job) || job->inputs->lock_alpha ||
                    (opaque && frost->edge == FB_EDGE_TRANSPARENT);
  g_auto(Coc) coc = {0};
  if (!coc_init(&coc, job, error))
    return NULL;
  FbLensSettings lens = frost->lens;
  lens.perceptual = fb_light_is_perceptual(job);
  // What is left of the sharp picture keeps (1 − mix)² of the grain's variance.
  lens.photo_grain *= sqrt(frost->mix * (200 - frost->mix)) / 100;
  FbStage *source = picture_in_light(job, FB_PREMULTIPLIED, error);
  if (source)
    source = fb_highlights_stage(source, fb_stage_ref(coc.own), &blur, &lens, job, error);
  FbStage *mean = source && fb_samples_selection(job)
                      ? mean_of_selected(source, &coc, job, blur, error)
                      : blurred(source, &coc, coc.shares, &blur);
  const FbMix mix = {(float)(frost->mix / 100), opaque, job->inputs->lock_alpha};
  FbStage *mixed = fb_mix_stage(mean, g_steal_pointer(&sharp), mix);
  return mixed ? fb_photo_grain_stage(mixed, fb_stage_ref(coc.own), &blur, &lens, job, error)
               : NULL;
}
