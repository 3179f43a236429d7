// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/members.h"

#include "core/vary/band-kernels.h"

#include <math.h>

typedef struct {
  FbStage stage;
  FbStage *chain;
} Borrow;

static void borrow_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  fb_stage_fill(((const Borrow *)stage)->chain, scratch, tile);
}

static bool borrow_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  return fb_stage_prepare(((Borrow *)stage)->chain, rect, cancellable, error);
}

FbStage *fb_borrow_stage(FbStage *chain) {
  static const FbStageClass class = {.fill = borrow_fill, .prepare = borrow_prepare};
  Borrow *self = fb_stage_new(Borrow, &class, NULL);
  self->chain = chain;
  return &self->stage;
}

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
  return members_of(fb_borrow_stage(survey->source), survey, band);
}

FbStage *fb_weights_stage(const FbSurvey *survey, int band) {
  return members_of(NULL, survey, band);
}

typedef struct {
  FbStage stage;
  FbSurvey *survey;
  uint32_t band;
  FbCellSize cell;
  FbSize reach;
} Gate;

static FbRect surroundings(const Gate *self, FbRect cells) {
  // A cell's tent reaches half a cell past it.
  const int x = (int)floor((cells.x - 0.5) * self->cell.x);
  const int y = (int)floor((cells.y - 0.5) * self->cell.y);
  const FbRect pixels = {x, y, (int)ceil((fb_rect_right(cells) + 0.5) * self->cell.x) - x,
                         (int)ceil((fb_rect_bottom(cells) + 0.5) * self->cell.y) - y};
  return fb_rect_grow(pixels, self->reach.width, self->reach.height);
}

static bool is_open(const Gate *self, FbRect cells) {
  return fb_survey_bands(self->survey, surroundings(self, cells)) & self->band;
}

static void gate_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  if (is_open((const Gate *)stage, tile->rect))
    fb_stage_fill(stage->input, scratch, tile);
  else
    fb_tile_clear(tile);
}

static bool gate_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  const Gate *self = (const Gate *)stage;
  return fb_survey_prepare(self->survey, surroundings(self, rect), cancellable, error) &&
         (!is_open(self, rect) || fb_stage_prepare(stage->input, rect, cancellable, error));
}

FbStage *fb_gate_stage(FbStage *input, FbSurvey *survey, int band, FbCellSize cell, FbSize reach) {
  static const FbStageClass class = {.fill = gate_fill, .prepare = gate_prepare};
  Gate *self = fb_stage_new(Gate, &class, input);
  *self = (Gate){self->stage, survey, 1U << band, cell, reach};
  self->stage.tile_size = (FbSize){MAX((int)(384 / cell.x), 8), MAX((int)(128 / cell.y), 8)};
  return &self->stage;
}
