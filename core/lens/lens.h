// SPDX-License-Identifier: GPL-3.0-or-later
// What a real lens and sensor add to a blur.
#pragma once

#include "core/blur/blur.h"
#include "core/filter/filter.h"

typedef struct {
  double highlights;  // from 0 to 100: how much light a clipped highlight is taken to have had
  int64_t blades;     // 0 is round
  double blade_angle; // in degrees
  double near_blur;   // % of its blur that the foreground keeps
  double photo_grain; // % of the photo's own grain that blurred areas get back
  double focus_z;     // 0 is the surface at the focus point
  bool perceptual;    // not a key: the stages hold sRGB's values, and not linear light
} FbLensSettings;

// Lamps and grain are found in the whole picture, however small a part of it is rendered.
static inline bool fb_lens_reads_all(const FbLensSettings *lens) {
  return lens->highlights > 0 || lens->photo_grain > 0;
}

// What the blur is to read in place of `source`. Both are premultiplied, in the job's light, and
// hold no cache. `coc` is as for fb_blur_stage(), and NULL for one radius. Takes over both stages.
FbStage *fb_highlights_stage(FbStage *source, FbStage *coc, const FbBlur *blur,
                             const FbLensSettings *lens, const FbJob *job, GError **error);

// Gives back the grain that `blur` took from the job's picture. Straight alpha in and out. Takes
// over both stages.
FbStage *fb_photo_grain_stage(FbStage *blurred, FbStage *coc, const FbBlur *blur,
                              const FbLensSettings *lens, const FbJob *job, GError **error);
