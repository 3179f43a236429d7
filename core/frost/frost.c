// SPDX-License-Identifier: GPL-3.0-or-later
// Frosted Glass, in the order that light meets it: the mean, the bevel, the rough surface, the
// color of the glass, then what lies on its face. A stage that would change nothing is left out.
#include "core/frost/bevel/refraction.h"
#include "core/frost/bevel/rim.h"
#include "core/frost/lengths.h"
#include "core/frost/light.h"
#include "core/frost/mask.h"
#include "core/frost/mean.h"
#include "core/frost/shift/shift.h"
#include "core/frost/surface/finish.h"
#include "core/frost/surface/scatter.h"
#include "core/frost/weigh.h"
#include "core/stages/source.h"
#include "core/vary/vary.h"

static bool frost_check(const FbSettings *settings, FbSize layer, bool has_depth, GError **error) {
  const FbBlur blur = fb_frost_blur(&settings->frost, (FbView){layer, layer});
  if (blur.radius_y > FB_MAX_BLUR_RADIUS)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“radius” times “aspect” comes to %.0f pixels. The most is %d."),
                   ceil(blur.radius_y), FB_MAX_BLUR_RADIUS);
  return fb_vary_check(settings, has_depth, error);
}

static FbRect frost_reads(const FbSettings *settings, FbSize layer, FbRect rect) {
  const FbFrostSettings *frost = &settings->frost;
  const FbView view = {layer, layer};
  const int reach = fb_shift_reach(fb_pixels_of(frost->scatter, view)) +
                    fb_shift_reach(fb_refraction_distance(frost, view));
  return fb_mean_reads(frost, layer,
                       fb_rect_intersect(fb_rect_grow(rect, reach, reach), fb_rect_of_size(layer)));
}

// Each of these takes over `chain`, and returns NULL on failure.
typedef FbStage *(*Step)(FbStage *chain, const FbJob *job, GError **error);

static FbStage *to_linear(FbStage *chain, const FbJob *job, GError **error) {
  return fb_light_is_perceptual(job) ? fb_linear_stage(chain) : chain;
}

static FbStage *cut_to_shape(FbStage *chain, const FbJob *job, GError **error) {
  if (!job->inputs->shape)
    return chain;
  FbStage *shape = fb_source_stage(job, job->inputs->shape, "shape", FB_PREMULTIPLIED, error);
  return fb_weigh_by_mask_stage(chain, shape, fb_weigh_kernels()->multiply_alpha,
                                fb_mask_in_view(job, job->inputs->shape), (FbSize){0});
}

static FbStage *frost_build(const FbJob *job, GError **error) {
  static const Step steps[] = {fb_add_refraction, fb_add_scatter, fb_add_tone,  to_linear,
                               fb_add_rim,        fb_add_grain,   cut_to_shape, fb_add_dither};
  FbStage *chain = fb_mean_stage(job, error);
  for (size_t i = 0; chain && i < G_N_ELEMENTS(steps); i++)
    chain = steps[i](chain, job, error);
  return chain;
}

const FbFilter fb_frosted_glass = {
    .name = "frosted-glass",
    .title = N_("Frosted Glass"),
    .blurb = N_("Blurs as frosted glass does: each pixel becomes the mean of the disc around it."),
    .key_tables = (const FbKey *const[]){fb_frost_keys, fb_vary_keys, fb_depth_keys, NULL},
    .uses_depth = fb_vary_uses_depth,
    .check = frost_check,
    .reads = frost_reads,
    .build = frost_build,
};
