// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/reduced/refine.h"

#include "core/blur/reduced/reduced-kernels.h"
#include "core/stages/cache.h"
#include "core/stages/enlarge.h"

// On discs, rings and zone plates, the coarse blur's error is at most 0.6 times its doubt.
static const float harmless = 0.006F, harmful = 0.009F;
static const float rounding = 1e-6F; // how far a pixel's doubt can lie outside that of its cells

typedef struct {
  FbStage stage;  // its inputs are the coarse blur and the fine one
  FbStage *doubt; // in pixels, enlarged from a cache
  FbCellSize coarse, fine;
} Refine;

typedef struct {
  FbRect rect;   // around the pixels in which the fine blur has a share
  bool all_fine; // the coarse one has none anywhere
} Doubted;

static Doubted doubted_in(const Refine *self, FbRect rect) {
  const FbRect cells = fb_cells_under(rect, self->coarse);
  FbRect found = {0};
  bool all_fine = true;
  for (int y = cells.y; y < fb_rect_bottom(cells); y++) {
    const float *row = fb_cache_at(self->doubt->input, cells.x, y);
    const FbStretch stretch =
        fb_reduced_kernels()->find_above(row, harmless - rounding, cells.width);
    all_fine = all_fine && fb_reduced_kernels()->all_above(row, harmful + rounding, cells.width);
    found = fb_rect_union(found, (FbRect){cells.x + stretch.first, y, stretch.count, 1});
  }
  return (Doubted){fb_rect_intersect(fb_pixels_over(found, self->coarse), rect), all_fine};
}

static FbRect coarse_cells_wanted(FbRect cells, const void *data) {
  const Refine *self = data;
  return doubted_in(self, fb_pixels_over(cells, self->coarse)).all_fine ? (FbRect){0} : cells;
}

static FbRect fine_cells_wanted(FbRect cells, const void *data) {
  const Refine *self = data;
  const FbRect pixels = doubted_in(self, fb_pixels_over(cells, self->fine)).rect;
  return fb_rect_intersect(fb_cells_under(pixels, self->fine), cells);
}

// The pixels whose doubt decides which cells are wanted for `rect`.
static FbRect asked_about(FbRect rect, FbCellSize cell) {
  return fb_pixels_over(fb_cells_under(rect, cell), cell);
}

static bool refine_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  const Refine *self = (const Refine *)stage;
  const FbRect around =
      fb_rect_union(asked_about(rect, self->coarse), asked_about(rect, self->fine));
  return fb_stage_prepare(self->doubt, around, cancellable, error) &&
         fb_stage_prepare(stage->input, rect, cancellable, error) &&
         fb_stage_prepare(stage->second, rect, cancellable, error);
}

static void refine_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Refine *self = (const Refine *)stage;
  const Doubted doubted = doubted_in(self, tile->rect);
  fb_stage_fill(doubted.all_fine ? stage->second : stage->input, scratch, tile);
  const FbRect rect = doubted.rect;
  if (doubted.all_fine || fb_rect_is_empty(rect))
    return;
  const FbTile fine = fb_tile_new(scratch, rect), doubts = fb_tile_new(scratch, rect);
  fb_stage_fill(stage->second, scratch, &fine);
  fb_stage_fill(self->doubt, scratch, &doubts);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_reduced_kernels()->blend(fb_tile_row(&fine, y), fb_tile_row(&doubts, y), harmless, harmful,
                                fb_tile_at(tile, rect.x, y), rect.width);
}

static void refine_clear(FbStage *stage) {
  fb_stage_free(((Refine *)stage)->doubt);
}

static FbStage *enlarged_where(FbWantedFunc wanted, FbCellStage cells, const Refine *self) {
  return fb_enlarge_stage(fb_partial_cache_stage(cells.stage, wanted, self), cells.cell);
}

FbStage *fb_refine_stage(FbCellStage coarse, FbCellStage fine, FbStage *doubt) {
  static const FbStageClass class = {
      .fill = refine_fill, .prepare = refine_prepare, .clear = refine_clear};
  Refine *self = fb_stage_new(Refine, &class, NULL);
  self->stage.input = enlarged_where(coarse_cells_wanted, coarse, self);
  self->stage.second = enlarged_where(fine_cells_wanted, fine, self);
  self->stage.tile_size = self->stage.input->tile_size;
  self->doubt = fb_enlarge_stage(fb_cache_stage(doubt), coarse.cell);
  self->coarse = coarse.cell;
  self->fine = fine.cell;
  return &self->stage;
}
