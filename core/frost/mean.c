// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/mean.h"

#include "core/frost/lengths.h"
#include "core/frost/light.h"
#include "core/frost/mask.h"
#include "core/frost/mix.h"
#include "core/frost/weigh.h"
#include "core/stages/decode.h"
#include "core/stages/source.h"
#include "core/vary/layers/band.h"
#include "core/vary/vary.h"

FbBlur fb_frost_blur(const FbFrostSettings *frost, FbView view) {
  const double radius = fb_pixels_of(frost->radius, view);
  return (FbBlur){radius / fb_view_step_x(view), radius * frost->aspect / fb_view_step_y(view),
                  (int)frost->smoothness, frost->edge, view.size};
}

FbRect fb_mean_reads(const FbFrostSettings *frost, FbSize layer, FbRect rect) {
  FbBlur blur = fb_frost_blur(frost, (FbView){layer, layer});
  if (frost->vary.mode != FB_VARY_NONE)
    return fb_varying_reads(&blur, rect);
  g_autoptr(FbStage) plain = fb_blur_stage(NULL, &blur);
  blur.is_divided = true; // only the layer and its selection can tell which it will be
  g_autoptr(FbStage) divided = fb_blur_stage(NULL, &blur);
  return fb_rect_union(rect,
                       fb_rect_union(fb_stage_reads(plain, rect), fb_stage_reads(divided, rect)));
}

FbStage *fb_selection_stage(const FbJob *job, GError **error) {
  return fb_source_stage(job, job->inputs->selection, "selection", FB_PREMULTIPLIED, error);
}

static FbStage *picture_stage(const FbJob *job, FbAlphaForm form, GError **error) {
  const bool linear = !fb_light_is_perceptual(job);
  const FbPicture *picture = job->inputs->picture;
  if (!linear && !fb_view_is_scaled(job->view) && fb_format_is_perceptual(picture->format))
    return fb_decode_stored_stage(picture, form);
  FbStage *source = fb_source_stage(job, picture, "picture", linear ? form : FB_STRAIGHT, error);
  return source && !linear ? fb_perceptual_stage(source, form) : source;
}

// Passes on a NULL source.
static FbStage *blurred(FbStage *source, const FbJob *job, const FbBlur *blur, GError **error) {
  if (!source)
    return NULL;
  return job->settings->frost.vary.mode == FB_VARY_NONE ? fb_blur_stage(source, blur)
                                                        : fb_vary_stage(source, job, blur, error);
}

// Each pixel counts as much as it is selected.
static FbStage *mean_of_selected(FbStage *source, const FbJob *job, FbBlur blur, GError **error) {
  const FbWeighKernels *weigh = fb_weigh_kernels();
  const FbPicture *mask = fb_mask_in_view(job, job->inputs->selection);
  FbStage *selected = fb_weigh_by_mask_stage(source, fb_selection_stage(job, error),
                                             weigh->multiply, mask, (FbSize){0});
  FbStage *sum = blurred(selected, job, &blur, error);
  // Without alpha, the fourth channel is free to carry the weight.
  if (!sum || !job->inputs->picture->format->alpha)
    return sum;
  // The emptiness past the layer is as selected as the border is.
  if (blur.edge == FB_EDGE_TRANSPARENT)
    blur.edge = FB_EDGE_EXTEND;
  // Around a large disc, looking through the selection would take longer than dividing by it.
  const FbSize reach = fb_varying_reach(&blur, 1); // the plain blur reaches no further
  return fb_weigh_by_mask_stage(sum, blurred(fb_selection_stage(job, error), job, &blur, error),
                                weigh->divide, MAX(reach.width, reach.height) < 256 ? mask : NULL,
                                reach);
}

FbStage *fb_mean_stage(const FbJob *job, GError **error) {
  const FbFrostSettings *frost = &job->settings->frost;
  g_autoptr(FbStage) sharp = picture_stage(job, FB_STRAIGHT, error);
  if (!sharp || frost->radius.value == 0 || frost->mix == 0)
    return g_steal_pointer(&sharp);

  const bool opaque = !job->inputs->picture->format->alpha;
  FbBlur blur = fb_frost_blur(frost, job->view);
  blur.is_divided = fb_samples_selection(job) || job->inputs->lock_alpha ||
                    (opaque && frost->edge == FB_EDGE_TRANSPARENT);
  FbStage *source = picture_stage(job, FB_PREMULTIPLIED, error);
  FbStage *mean = source && fb_samples_selection(job) ? mean_of_selected(source, job, blur, error)
                                                      : blurred(source, job, &blur, error);
  const FbMix mix = {(float)(frost->mix / 100), opaque, job->inputs->lock_alpha};
  return fb_mix_stage(mean, g_steal_pointer(&sharp), mix);
}
