// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/discs/gather.h"

#include "core/vary/discs/gather-kernels.h"

#include <math.h>

typedef struct {
  FbStage stage;
  const FbDiscs *discs;
  FbShares *shares;
} Gather;

static FbRect gather_needs(const FbStage *stage, FbRect rect) {
  const FbSize reach = ((const Gather *)stage)->discs->reach;
  return fb_rect_grow(rect, reach.width, reach.height);
}

static void gather_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Gather *self = (const Gather *)stage;
  const FbGatherKernels *kernels = fb_gather_kernels();
  const FbDiscs *discs = self->discs;
  const FbRect rect = tile->rect;
  const FbPlane positions = fb_shares_read(self->shares, scratch, rect);
  float highest = -1;
  for (int i = 0; i < rect.height; i++)
    highest = fmaxf(highest, kernels->locate(discs, fb_plane_row(positions, i), rect.width));
  if (highest < 0) {
    fb_tile_clear(tile);
    return;
  }

  const FbSize reach = g_array_index(discs->intervals, FbInterval, (int)highest).reach;
  const FbTile pixels = fb_tile_new(scratch, fb_rect_grow(rect, reach.width, reach.height));
  fb_stage_fill(stage->input, scratch, &pixels);
  float *table = fb_scratch_new(scratch, float, (size_t)discs->table_stride *(reach.height + 1U));
  for (int x = 0; x < rect.width; x += FB_GATHER_CHUNK)
    for (int y = 0; y < rect.height; y++)
      kernels->gather(discs, fb_plane_row(positions, y) + x,
                      fb_tile_at(&pixels, rect.x + x, rect.y + y), pixels.stride, table,
                      fb_tile_at(tile, rect.x + x, rect.y + y),
                      MIN(FB_GATHER_CHUNK, rect.width - x));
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
