// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/blur.h"

#include "core/blur/exact/exact.h"
#include "core/blur/reduced/reduced.h"

FbStage *fb_blur_stage(FbStage *input, const FbBlur *blur) {
  FbStage *endless = fb_edge_stage(input, fb_rect_of_size(blur->size), blur->edge);
  if (blur->smoothness < FB_TRUE_DISC)
    return fb_exact_stage(endless, fb_grid_sweep(blur));
  if (MAX(blur->radius_x, blur->radius_y) <= FB_LARGEST_EXACT_DISC)
    return fb_exact_stage(endless, fb_disc_sweep(blur->radius_x, blur->radius_y));
  return fb_reduced_disc_stage(endless, blur);
}
