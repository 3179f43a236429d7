// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/enlarge.h"

#include "core/stages/resample-kernels.h"

#include <math.h>

typedef struct {
  FbStage stage;
  FbCellSize cell;
} Enlarge;

// The cell whose middle comes last before the pixel's, and the share of the way to the next.
static int cell_before(int pixel, double size, float *share) {
  const double position = (pixel + 0.5) / size - 0.5;
  const int cell = (int)(position + 1024) - 1024; // rounds down, as no pixel is far below zero
  if (share)
    *share = (float)(position - cell);
  return cell;
}

FbRect fb_cells_under(FbRect pixels, FbCellSize cell) {
  if (fb_rect_is_empty(pixels))
    return (FbRect){0};
  const int x = cell_before(pixels.x, cell.x, NULL), y = cell_before(pixels.y, cell.y, NULL);
  return (FbRect){x, y, cell_before(fb_rect_right(pixels) - 1, cell.x, NULL) + 2 - x,
                  cell_before(fb_rect_bottom(pixels) - 1, cell.y, NULL) + 2 - y};
}

FbRect fb_pixels_over(FbRect cells, FbCellSize cell) {
  if (fb_rect_is_empty(cells))
    return (FbRect){0};
  const int x = (int)floor((cells.x - 0.5) * cell.x), y = (int)floor((cells.y - 0.5) * cell.y);
  return (FbRect){x, y, (int)ceil((fb_rect_right(cells) + 0.5) * cell.x) - x,
                  (int)ceil((fb_rect_bottom(cells) + 0.5) * cell.y) - y};
}

static FbRect enlarge_needs(const FbStage *stage, FbRect rect) {
  return fb_cells_under(rect, ((const Enlarge *)stage)->cell);
}

static void enlarge_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbResampleKernels *kernels = fb_resample_kernels();
  const FbCellSize cell = ((const Enlarge *)stage)->cell;
  const FbRect rect = tile->rect;
  const FbTile cells = fb_tile_new(scratch, enlarge_needs(stage, rect));
  fb_stage_fill(stage->input, scratch, &cells);

  int *left = fb_scratch_new(scratch, int, rect.width);
  float *shares = fb_scratch_new(scratch, float, rect.width);
  for (int i = 0; i < rect.width; i++)
    left[i] = cell_before(rect.x + i, cell.x, &shares[i]) - cells.rect.x;

  const FbTile stretched = fb_tile_new(scratch, (FbRect){0, 0, rect.width, 2});
  const float *wide[2] = {0}; // the last two rows of cells, at full width
  for (int y = rect.y, next = cells.rect.y; y < fb_rect_bottom(rect); y++) {
    float share = 0;
    const int above = cell_before(y, cell.y, &share);
    for (; next <= above + 1; next++) {
      float *row = fb_tile_row(&cells, next), *own = fb_tile_row(&stretched, next & 1);
      if (cell.x != 1)
        kernels->stretch_row(row, left, shares, own, rect.width);
      wide[next & 1] = cell.x != 1 ? own : row;
    }
    kernels->mix_rows(wide[above & 1], wide[~above & 1], share, fb_tile_row(tile, y), rect.width);
  }
}

static const FbStageClass enlarge_class = {.fill = enlarge_fill, .needs = enlarge_needs};

FbStage *fb_enlarge_stage(FbStage *input, FbCellSize cell) {
  Enlarge *self = fb_stage_new(Enlarge, &enlarge_class, input);
  self->cell = cell;
  self->stage.tile_size = (FbSize){512, 32};
  return &self->stage;
}
