// SPDX-License-Identifier: GPL-3.0-or-later
// What a varying blur is made from, and which bands occur where, so that each band is worked out
// only around its own pixels. Blocks of the picture are surveyed when they are first needed.
#pragma once

#include "core/vary/layers/band.h"
#include "core/vary/shares/shares.h"

#define FB_NOT_OPAQUE (1U << FB_MAX_BANDS)

enum { FB_SURVEY_BLOCK = 64 };

typedef struct {
  FbStage *source;
  FbShares *shares;
  FbBlur blur;
  bool with_depth;
  FbBands bands;
  FbStage *edge;    // has no input: says which part of the picture a rectangle shows
  uint32_t *blocks; // as from fb_survey_bands(); 0 until surveyed
  int columns;
} FbSurvey;

// Takes over the source and the shares. Clear it even if this fails.
bool fb_survey_init(FbSurvey *survey, FbStage *source, FbShares *shares, const FbBlur *blur,
                    bool with_depth, GError **error);
void fb_survey_clear(FbSurvey *survey);

// In both, `rect` may reach past the picture.
bool fb_survey_prepare(FbSurvey *survey, FbRect rect, GCancellable *cancellable, GError **error);
// A bit for each band that may occur in `rect` and, with depth, FB_NOT_OPAQUE.
uint32_t fb_survey_bands(const FbSurvey *survey, FbRect rect);
// The same, as far around `rect` as the band can show from.
uint32_t fb_survey_near(const FbSurvey *survey, int band, FbRect rect);
// The part of `rect` in which the band may show. Its sides are those of `rect`, or a multiple of
// FB_ROW_SLACK from its left, so kernels that work on it do not spill into the rest.
FbRect fb_survey_extent(const FbSurvey *survey, int band, FbRect rect);
