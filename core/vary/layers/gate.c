// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/gate.h"

#include <math.h>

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
