// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/reduced/detail.h"

#include "core/blur/reduced/reduced-kernels.h"

#include <math.h>

typedef struct {
  FbStage stage;
  FbStage *full;
  FbCellSize cell;
} Detail;

static int middle_of(int cell, double size) {
  return (int)floor((cell + 0.5) * size);
}

static FbRect middles_of(FbRect cells, FbCellSize size) {
  const int x = middle_of(cells.x, size.x), y = middle_of(cells.y, size.y);
  return (FbRect){x, y, middle_of(fb_rect_right(cells) - 1, size.x) + 1 - x,
                  middle_of(fb_rect_bottom(cells) - 1, size.y) + 1 - y};
}

static void detail_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Detail *self = (const Detail *)stage;
  const FbRect rect = tile->rect;
  FbTile row = fb_tile_new(scratch, middles_of((FbRect){rect.x, 0, rect.width, 1}, self->cell));
  int *middles = fb_scratch_new(scratch, int, rect.width);
  for (int i = 0; i < rect.width; i++)
    middles[i] = middle_of(rect.x + i, self->cell.x) - row.rect.x;
  fb_stage_fill(stage->input, scratch, tile);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    row.rect.y = middle_of(y, self->cell.y);
    fb_stage_fill(self->full, scratch, &row);
    fb_reduced_kernels()->lost_detail(row.pixels, middles, fb_tile_row(tile, y), rect.width);
  }
}

static bool detail_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  const Detail *self = (const Detail *)stage;
  return fb_stage_prepare(stage->input, rect, cancellable, error) &&
         fb_stage_prepare(self->full, middles_of(rect, self->cell), cancellable, error);
}

static void detail_clear(FbStage *stage) {
  fb_stage_free(((Detail *)stage)->full);
}

FbStage *fb_detail_stage(FbStage *cells, FbStage *full, FbCellSize cell) {
  static const FbStageClass class = {
      .fill = detail_fill, .prepare = detail_prepare, .clear = detail_clear};
  Detail *self = fb_stage_new(Detail, &class, cells);
  self->full = full;
  self->cell = cell;
  return &self->stage;
}
