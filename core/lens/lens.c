// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/lens/lens.h"

FbStage *fb_highlights_stage(FbStage *source, FbStage *coc, const FbBlur *blur,
                             const FbLensSettings *lens, const FbJob *job, GError **error) {
  fb_stage_unref(coc);
  return source;
}

FbStage *fb_photo_grain_stage(FbStage *blurred, FbStage *coc, const FbBlur *blur,
                              const FbLensSettings *lens, const FbJob *job, GError **error) {
  fb_stage_unref(coc);
  return blurred;
}
