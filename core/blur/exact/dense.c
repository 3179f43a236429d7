// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/exact/dense.h"

#include "core/blur/exact/dense-kernels.h"
#include "core/blur/exact/sweep-kernels.h"

typedef struct {
  FbStage stage;
  FbDenseKernel kernel;
} Dense;

static int reach_of(const FbSweep *sweep) {
  const FbSize reach = fb_sweep_reach(sweep);
  return MAX(MAX(reach.width, reach.height), 1);
}

bool fb_dense_suits(const FbSweep *sweep) {
  const int side = reach_of(sweep) + 1;
  // Three steps or taps take as long as seven weights.
  return side <= FB_DENSE_REACH + 1 && 3 * side * side <= 7 * fb_sweep_length(sweep);
}

// The weights are what the sweep makes of a single point.
static FbDenseKernel kernel_of(const FbSweep *sweep) {
  enum { SIDE = FB_DENSE_REACH + 1 };
  float row[2 * SIDE + FB_SWEEP_BLOCK] = {[SIDE] = 1}, sums[SIDE][FB_SWEEP_BLOCK] = {0};
  fb_sweep_kernels()->sweep(
      sweep, &(FbTile){{-SIDE, 0, 2 * SIDE, 1}, row},
      &(FbSums){{{0, 0, SIDE, SIDE}, sums[0], FB_SWEEP_BLOCK}, .channels = 1});
  FbDenseKernel kernel = {reach_of(sweep)};
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      kernel.weights[y][x] = sums[y][x];
  return kernel;
}

static FbRect dense_needs(const FbStage *stage, FbRect rect) {
  const int reach = ((const Dense *)stage)->kernel.reach;
  return fb_rect_grow(rect, reach, reach);
}

static void dense_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  // A tall tile is read in pieces that fit the cache.
  const int rows = stage->tile_size.height;
  FbTile around = fb_tile_new(scratch, dense_needs(stage, (FbRect){0, 0, rect.width, rows}));
  for (int y = rect.y; y < fb_rect_bottom(rect); y += rows) {
    const FbTile part =
        fb_tile_part(tile, fb_rect_intersect((FbRect){rect.x, y, rect.width, rows}, rect));
    around.rect = dense_needs(stage, part.rect);
    fb_stage_fill(stage->input, scratch, &around);
    fb_dense_kernels()->convolve(&((const Dense *)stage)->kernel, &around, &part);
  }
}

FbStage *fb_dense_stage(FbStage *input, FbSweep sweep) {
  static const FbStageClass class = {.fill = dense_fill, .needs = dense_needs};
  Dense *self = fb_stage_new(Dense, &class, input);
  self->kernel = kernel_of(&sweep);
  self->stage.tile_size = self->kernel.reach <= 2 ? (FbSize){1024, 16} : (FbSize){384, 48};
  fb_sweep_clear(&sweep);
  return &self->stage;
}
