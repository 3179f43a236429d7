// SPDX-License-Identifier: GPL-3.0-or-later
// Frosted Glass: source, blur, mix.
#include "core/blur/blur.h"
#include "core/frost/mix.h"
#include "core/stages/source.h"

static FbBlur blur_of(const FbFrostSettings *frost, FbView view) {
  const double radius = fb_length_in(frost->radius, FB_PIXELS, fb_ruler_of_layer(view.layer));
  return (FbBlur){radius / fb_view_step_x(view), radius * frost->aspect / fb_view_step_y(view),
                  (int)frost->smoothness, frost->edge, view.size};
}

static bool frost_uses_depth(const FbSettings *settings) {
  return false;
}

static bool frost_check(const FbSettings *settings, FbSize layer, bool has_depth, GError **error) {
  const FbBlur blur = blur_of(&settings->frost, (FbView){layer, layer});
  if (blur.radius_y > FB_MAX_BLUR_RADIUS)
    return fb_fail(error, FB_ERROR_SETTING,
                   _("“radius” times “aspect” comes to %.0f pixels. The most is %d."),
                   ceil(blur.radius_y), FB_MAX_BLUR_RADIUS);
  return true;
}

static FbRect frost_reads(const FbSettings *settings, FbSize layer, FbRect rect) {
  const FbBlur blur = blur_of(&settings->frost, (FbView){layer, layer});
  g_autoptr(FbStage) chain = fb_blur_stage(NULL, &blur);
  return fb_rect_union(rect, fb_stage_reads(chain, rect));
}

static FbStage *frost_build(const FbJob *job, GError **error) {
  const FbFrostSettings *frost = &job->settings->frost;
  const FbPicture *picture = job->inputs->picture;
  g_autoptr(FbStage) sharp = fb_source_stage(job, picture, "picture", FB_STRAIGHT, error);
  if (!sharp || frost->radius.value == 0 || frost->mix == 0)
    return g_steal_pointer(&sharp);

  FbStage *source = fb_source_stage(job, picture, "picture", FB_PREMULTIPLIED, error);
  if (!source)
    return NULL;
  const FbBlur blur = blur_of(frost, job->view);
  const FbMix mix = {(float)(frost->mix / 100), !picture->format->alpha, job->inputs->lock_alpha};
  return fb_mix_stage(fb_blur_stage(source, &blur), g_steal_pointer(&sharp), mix);
}

const FbFilter fb_frosted_glass = {
    .name = "frosted-glass",
    .title = N_("Frosted Glass"),
    .blurb = N_("Blurs as frosted glass does: each pixel becomes the mean of the disc around it."),
    .key_tables = (const FbKey *const[]){fb_frost_keys, NULL},
    .uses_depth = frost_uses_depth,
    .check = frost_check,
    .reads = frost_reads,
    .build = frost_build,
};
