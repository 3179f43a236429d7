// SPDX-License-Identifier: GPL-3.0-or-later
// Passing over the plain parts of a selection or shape, at the speed of memory.
#pragma once

#include "core/filter.h"

// NULL if the view's pixels are not the mask's.
static inline const FbPicture *fb_mask_in_view(const FbJob *job, const FbPicture *mask) {
  return fb_view_is_scaled(job->view) ? NULL : mask;
}

// Are the pixels of `rect` all the same, in every `step`th row? The mask must hold them.
bool fb_mask_is_level(const FbPicture *mask, FbRect rect, int step);

// Are they all 1? Not if `mask` is NULL.
bool fb_mask_is_full(const FbPicture *mask, FbRect rect);
