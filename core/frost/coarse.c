// SPDX-License-Identifier: GPL-3.0-or-later
// The mean at a lower resolution, for stages that sample it between pixels and far around. A
// picture that is blurred all over loses nothing by that, and takes far less time and memory.
#include "core/frost/private.h"

double fb_finest_detail(const FbFrostSettings *frost, FbView view) {
  const FbBlur blur = fb_frost_blur(frost, view);
  const bool even = blur.coc == FB_COC_NONE && blur.smoothness == FB_TRUE_DISC &&
                    frost->mix == 100 && frost->lens.photo_grain == 0;
  const double share = even ? 1 : fb_is_behind_door(frost) ? FB_NEAREST_SHARE : 0;
  return MAX(share * MIN(blur.aperture.radius_x, blur.aperture.radius_y), 1);
}

// The view's pixels across a coarse one. Scaling averages linear light, and a lens looks for single
// bright pixels, so neither of the others can do with it.
static int coarseness(const FbFrostSettings *frost, FbView view) {
  const double least_radius = 6;
  if (fb_view_is_scaled(view) || frost->light != FB_LIGHT_LINEAR || fb_lens_reads_all(&frost->lens))
    return 1;
  return (int)CLAMP(fb_finest_detail(frost, view) / least_radius, 1, 8);
}

// Scaling, blurring and sampling each round outward.
int fb_coarse_reach(const FbFrostSettings *frost, FbView view) {
  return 5 * coarseness(frost, view);
}

FbSize fb_coarse_size(const FbJob *job) {
  const FbSize size = job->view.size;
  const int step = fb_needs_own_pixels(job) ? 1 : coarseness(fb_frost(job->settings), job->view);
  return (FbSize){(size.width - 1) / step + 1, (size.height - 1) / step + 1};
}

FbStage *fb_coarse_mean_stage(const FbJob *job, GError **error) {
  FbJob coarse = *job;
  coarse.view.size = fb_coarse_size(job);
  // A memo would have all of the picture scaled at once, however little of it is wanted. Depth
  // needs all of it in any case.
  if (!fb_view_is_scaled(job->view) && fb_view_is_scaled(coarse.view) &&
      fb_depth_use(job->settings) == FB_USES_NO_DEPTH)
    coarse.memo = NULL;
  return fb_mean_stage(&coarse, error);
}

static double coarse_place(int pixel, double scale) {
  return (pixel + 0.5) * scale - 0.5;
}

FbRect fb_coarse_rect(FbRect rect, const double scale[2]) {
  const int left = (int)floor(coarse_place(rect.x, scale[0]));
  const int top = (int)floor(coarse_place(rect.y, scale[1]));
  const int right = (int)floor(coarse_place(fb_rect_right(rect) - 1, scale[0]));
  const int bottom = (int)floor(coarse_place(fb_rect_bottom(rect) - 1, scale[1]));
  return (FbRect){left, top, right + 1 - left, bottom + 1 - top};
}

FbPlaces fb_coarse_places(FbScratch *scratch, int first, int count, double scale) {
  int32_t *before = fb_scratch_new(scratch, int32_t, count + FB_ROW_SLACK);
  float *past = fb_scratch_new(scratch, float, count + FB_ROW_SLACK);
  const int origin = (int)floor(coarse_place(first, scale));
  for (int i = 0; i < count + FB_ROW_SLACK; i++) {
    const double place = coarse_place(first + i, scale);
    before[i] = (int)floor(place) - origin;
    past[i] = (float)(place - floor(place));
  }
  return (FbPlaces){before, past};
}
