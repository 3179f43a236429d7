// SPDX-License-Identifier: GPL-3.0-or-later
// The reduced picture on which a band is blurred.
#pragma once

#include "core/stages/reduce.h"
#include "core/vary/layers/survey.h"

typedef struct {
  FbSurvey *survey; // borrowed
  int band;
  FbCellSize size;
  bool folded; // the discs are so large that the edge mode is best applied to the cells
  // But not along an axis where they are short: a tile at one border could then have a cache hold
  // every cell up to the other.
  bool folded_across, folded_down;
} FbCells;

FbCells fb_cells_of(FbSurvey *survey, int band);

static inline bool fb_cells_are_pixels(const FbCells *cells) {
  return cells->size.x * cells->size.y <= 1 && !cells->folded;
}

// Smaller cells would take much memory, and are soon worked out again.
static inline bool fb_cells_keep_colors(const FbCells *cells) {
  return cells->folded || cells->size.x * cells->size.y > 4.5;
}

static inline bool fb_cells_keep_weights(const FbCells *cells) {
  return cells->folded || MAX(cells->size.x, cells->size.y) >= 8;
}

// `picture` in cells and without end, good within `reach` pixels of the band.
FbStage *fb_cells_stage(const FbCells *cells, FbStage *picture, FbEdge edge, FbSize reach,
                        bool keep);

// Spares `input`, whose pixels are of `size`, where the band is more than `reach` pixels away, and
// gives zeros there.
FbStage *fb_gate_stage(const FbCells *cells, FbStage *input, FbCellSize size, FbSize reach);
