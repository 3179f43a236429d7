// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/discs/gather.h"

#include "core/vary/discs/gather-kernels.h"

typedef struct {
  FbStage stage;
  const FbDiscs *discs;
  FbShares *shares;
} Gather;

static FbRect gather_needs(const FbStage *stage, FbRect rect) {
  const FbSize reach = ((const Gather *)stage)->discs->reach;
  return fb_rect_grow(rect, reach.width, reach.height);
}

// Turns the shares of `rect` into positions, and returns the pixels that their discs cover.
static FbRect locate(const FbDiscs *discs, FbPlane shares, FbRect rect) {
  FbRect covered = {0};
  for (int i = 0; i < rect.height; i++) {
    const FbSpan span = fb_gather_kernels()->locate(discs, fb_plane_row(shares, i), rect.width);
    const FbRect row = {rect.x + span.first, rect.y + i, span.end - span.first, 1};
    if (row.width > 0)
      covered = fb_rect_union(covered, fb_rect_grow(row, span.reach.width, span.reach.height));
  }
  return covered;
}

bool fb_gather(const FbStage *input, const FbDiscs *discs, FbPlane shares, FbScratch *scratch,
               const FbTile *tile) {
  const FbRect rect = tile->rect, covered = locate(discs, shares, rect);
  if (fb_rect_is_empty(covered))
    return false;
  const FbTile pixels = fb_tile_new(scratch, covered);
  fb_stage_fill(input, scratch, &pixels);
  float *table =
      fb_scratch_new(scratch, float, (size_t)discs->table_stride *(discs->reach.height + 1U));
  for (int x = 0; x < rect.width; x += FB_GATHER_CHUNK)
    for (int y = 0; y < rect.height; y++) {
      const FbRect chunk = {rect.x + x, rect.y + y, MIN(FB_GATHER_CHUNK, rect.width - x), 1};
      const FbTile means = fb_tile_part(tile, chunk);
      fb_gather_kernels()->gather(discs, fb_plane_row(shares, y) + x, &pixels, table, &means);
    }
  return true;
}

static void gather_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Gather *self = (const Gather *)stage;
  const FbPlane shares = fb_shares_read(self->shares, scratch, tile->rect);
  if (!fb_gather(stage->input, self->discs, shares, scratch, tile))
    fb_tile_clear(tile);
}

static bool gather_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  return fb_shares_prepare(((Gather *)stage)->shares, rect, cancellable, error) &&
         fb_stage_prepare(stage->input, gather_needs(stage, rect), cancellable, error);
}

static const FbStageClass gather_class = {
    .fill = gather_fill, .needs = gather_needs, .prepare = gather_prepare};

FbStage *fb_gather_stage(FbStage *input, const FbDiscs *discs, FbShares *shares) {
  Gather *self = fb_stage_new(Gather, &gather_class, input);
  self->discs = discs;
  self->shares = shares;
  self->stage.tile_size = discs->reach.height <= 6 ? (FbSize){256, 32} : (FbSize){256, 128};
  return &self->stage;
}
