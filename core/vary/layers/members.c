// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/members.h"

#include "core/vary/layers/band-kernels.h"

typedef struct {
  FbStage stage;
  const FbSurvey *survey;
  const FbBand *band;
} Members;

static void members_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Members *self = (const Members *)stage;
  const FbBandKernels *kernels = fb_band_kernels();
  const FbRect rect = tile->rect;
  if (stage->input)
    fb_stage_fill(stage->input, scratch, tile);
  const FbPlane shares = fb_shares_read(self->survey->shares, scratch, rect);
  for (int i = 0; i < rect.height; i++)
    (stage->input ? kernels->keep_members : kernels->weigh)(
        self->band, fb_plane_row(shares, i), fb_tile_row(tile, rect.y + i), rect.width);
}

static FbStage *members_of(FbStage *input, const FbSurvey *survey, int band) {
  static const FbStageClass class = {.fill = members_fill};
  Members *self = fb_stage_new(Members, &class, input);
  self->survey = survey;
  self->band = &survey->bands.at[band];
  return &self->stage;
}

FbStage *fb_members_stage(const FbSurvey *survey, int band) {
  return members_of(fb_stage_share(survey->source), survey, band);
}

FbStage *fb_weights_stage(const FbSurvey *survey, int band) {
  return members_of(NULL, survey, band);
}
