// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/cell-shares.h"

#include "core/stages/cache.h"
#include "core/stages/enlarge.h"
#include "core/vary/layers/band-kernels.h"
#include "core/vary/layers/members.h"

FbStage *fb_cell_weights_stage(const FbCells *cells) {
  const FbSurvey *survey = cells->survey;
  // With depth, what lies past the border has the depth of what the edge mode shows there.
  const FbEdge edge = survey->blur.edge;
  const bool repeats = survey->with_depth && fb_edge_is_periodic(edge);
  return fb_cells_stage(cells, fb_weights_stage(survey, cells->band),
                        repeats ? edge : FB_EDGE_EXTEND, (FbSize){0}, fb_cells_keep_weights(cells));
}

typedef struct {
  FbShares shares;
  FbStage *weights, *around;
} CellShares;

static FbPlane cell_shares_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const CellShares *self = (const CellShares *)shares;
  const FbPlane plane = fb_plane_new(scratch, rect);
  const unsigned mark = fb_scratch_mark(scratch);
  const FbTile weights = fb_tile_new(scratch, rect), around = fb_tile_new(scratch, rect);
  fb_stage_fill(self->weights, scratch, &weights);
  fb_stage_fill(self->around, scratch, &around);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_band_kernels()->mean_share(fb_tile_row(&weights, y), fb_tile_row(&around, y),
                                  fb_plane_row(plane, y - rect.y), rect.width);
  fb_scratch_release(scratch, mark);
  return plane;
}

static bool cell_shares_prepare(FbShares *shares, FbRect rect, GCancellable *cancellable,
                                GError **error) {
  const CellShares *self = (const CellShares *)shares;
  return fb_stage_prepare(self->around, rect, cancellable, error) &&
         fb_stage_prepare(self->weights, rect, cancellable, error);
}

static void cell_shares_clear(FbShares *shares) {
  fb_stage_free(((CellShares *)shares)->around);
  fb_stage_free(((CellShares *)shares)->weights);
}

static FbStage *smeared(const FbCells *cells, FbStage *weights, FbSize beyond) {
  const FbCellSize group = {beyond.width + 2, beyond.height + 2};
  FbStage *stage = fb_reduce_stage(weights, group, FB_REDUCE_TENT);
  if (!fb_cells_keep_weights(cells)) {
    const FbCellSize size = {group.x * cells->size.x, group.y * cells->size.y};
    const FbSize tent = {(int)cells->size.x, (int)cells->size.y};
    stage = fb_cache_stage(fb_gate_stage(cells, stage, size, tent));
  }
  return fb_enlarge_stage(stage, group);
}

FbShares *fb_cell_shares(const FbCells *cells, FbStage *weights, FbSize beyond) {
  const CellShares self = {{cell_shares_read, cell_shares_prepare, cell_shares_clear},
                           weights,
                           smeared(cells, fb_stage_share(weights), beyond)};
  return g_memdup2(&self, sizeof self);
}

typedef struct {
  FbShares shares;
  const FbShares *all;
  const FbBand *band;
} MemberShares;

static FbPlane member_shares_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const MemberShares *self = (const MemberShares *)shares;
  const FbPlane plane = fb_shares_read(self->all, scratch, rect);
  for (int i = 0; i < rect.height; i++)
    fb_band_kernels()->drop_others(self->band, fb_plane_row(plane, i), rect.width);
  return plane;
}

FbShares *fb_member_shares(const FbSurvey *survey, int band) {
  const MemberShares self = {{member_shares_read}, survey->shares, &survey->bands.at[band]};
  return g_memdup2(&self, sizeof self);
}
