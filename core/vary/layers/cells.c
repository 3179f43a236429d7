// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/cells.h"

#include "core/stages/cache.h"
#include "core/stages/enlarge.h"

#include <math.h>

// The error goes with cell size ÷ radius, and peaks in the middle of rings of the blur's own size.
// These are the largest cells that keep it within 0.01 there.
static double cell_size_for(double radius) {
  return radius < 2 * FB_FIRST_REDUCED ? 1 : MAX(2, radius / 44);
}

static FbCellSize cell_for(double radius_x, double radius_y) {
  const FbCellSize cell = {cell_size_for(radius_x), cell_size_for(radius_y)};
  // Rows alone can be halved sooner, as long as the disc's sides make up half of its outline.
  const bool rows_only = cell.x * cell.y == 1 && MIN(radius_x, radius_y) >= FB_FIRST_REDUCED;
  return rows_only ? (FbCellSize){1, 2} : cell;
}

FbCells fb_cells_of(FbSurvey *survey, int band) {
  const FbBlur *blur = &survey->blur;
  const FbBand *own = &survey->bands.at[band];
  const FbSize size = blur->size, reach = fb_varying_reach(blur, own->most);
  // Rounding, or a view's uneven scale, must not leave the smallest disc just short of a step.
  const double least = 1.005 * own->least;
  FbCells cells = {survey, band, cell_for(least * blur->radius_x, least * blur->radius_y)};
  cells.folded = MAX(cells.size.x, cells.size.y) > 2 &&
                 (4 * reach.width > size.width || 4 * reach.height > size.height);
  cells.folded_across = cells.folded && 8 * reach.width > size.width;
  cells.folded_down = cells.folded && 8 * reach.height > size.height;
  // Cells must fit the picture exactly to repeat as it does.
  if (cells.folded && fb_edge_is_periodic(blur->edge))
    cells.size = (FbCellSize){size.width / ceil(size.width / cells.size.x),
                              size.height / ceil(size.height / cells.size.y)};
  return cells;
}

// The cells to which the edge mode is applied.
static FbRect fold_of(const FbCells *cells, FbEdge edge) {
  enum { ENDLESS = 1 << 28 };
  const FbSize size = cells->survey->blur.size;
  const FbRect all = {0, 0, (int)ceil(size.width / cells->size.x - 1e-6),
                      (int)ceil(size.height / cells->size.y - 1e-6)};
  const int margin = fb_edge_is_periodic(edge) ? 0 : 2; // as far as the tent shows the picture
  return fb_rect_grow(all, cells->folded_across ? margin : ENDLESS,
                      cells->folded_down ? margin : ENDLESS);
}

FbStage *fb_cells_stage(const FbCells *cells, FbStage *picture, FbEdge edge, FbSize reach,
                        bool keep) {
  const FbSize size = cells->survey->blur.size;
  FbStage *stage = fb_edge_stage(picture, fb_rect_of_size(size), edge);
  if (fb_cells_are_pixels(cells))
    return stage;
  stage =
      fb_gate_stage(cells, fb_reduce_stage(stage, cells->size, FB_REDUCE_TENT), cells->size, reach);
  if (!cells->folded)
    return keep ? fb_cache_stage(stage) : stage;
  return fb_edge_stage(fb_cache_stage(stage), fold_of(cells, edge), edge);
}

typedef struct {
  FbStage stage;
  FbSurvey *survey;
  uint32_t band;
  FbCellSize cell;
  FbSize reach;
} Gate;

static FbRect surroundings(const Gate *self, FbRect cells) {
  return fb_rect_grow(fb_pixels_over(cells, self->cell), self->reach.width, self->reach.height);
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

FbStage *fb_gate_stage(const FbCells *cells, FbStage *input, FbCellSize size, FbSize reach) {
  static const FbStageClass class = {.fill = gate_fill, .prepare = gate_prepare};
  Gate *self = fb_stage_new(Gate, &class, input);
  *self = (Gate){self->stage, cells->survey, 1U << cells->band, size, reach};
  self->stage.tile_size = (FbSize){MAX((int)(384 / size.x), 8), MAX((int)(128 / size.y), 8)};
  return &self->stage;
}
