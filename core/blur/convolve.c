// SPDX-License-Identifier: GPL-3.0-or-later
// Exact convolution with a sweep (see sweep.c). The input is read in batches of rows, and each adds
// what it gives to the sums of a whole tile. A kernel a few pixels across is quicker as a dense
// table of weights, as its sums then fit in registers.
#include "core/blur/private.h"

// Its steps and taps, which take about as long as each other.
static int sweep_length(const FbSweep *sweep) {
  return (int)(sweep->steps->len + sweep->taps->len);
}

// ---- A dense table

typedef struct {
  FbStage stage;
  FbDenseWeights table;
} Dense;

static FbRect dense_needs(const FbStage *stage, int input, FbRect rect) {
  const int reach = ((const Dense *)stage)->table.reach;
  return fb_rect_grow(rect, reach, reach);
}

static void dense_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  // A tall tile is read in pieces that fit the cache.
  const int rows = stage->tile_size.height;
  FbTile around = fb_tile_new(scratch, dense_needs(stage, 0, (FbRect){0, 0, rect.width, rows}),
                              stage->channels);
  for (int y = rect.y; y < fb_rect_bottom(rect); y += rows) {
    const FbTile part =
        fb_tile_part(tile, fb_rect_intersect((FbRect){rect.x, y, rect.width, rows}, rect));
    around.rect = dense_needs(stage, 0, part.rect);
    fb_stage_fill(stage->inputs[0], scratch, &around);
    fb_convolve_kernels()->dense(&((const Dense *)stage)->table, &around, &part);
  }
}

// The weights are the sweep's impulse response.
static FbStage *dense_stage(FbStage *input, FbSweep sweep, int reach) {
  enum { SIDE = FB_DENSE_REACH + 1 };
  static const FbStageClass class = {.fill = dense_fill, .needs = dense_needs};
  float row[2 * SIDE + FB_SWEEP_BLOCK] = {[SIDE] = 1}, sums[SIDE][FB_SWEEP_BLOCK] = {0};
  fb_convolve_kernels()->sweep(&sweep, &(FbTile){{-SIDE, 0, 2 * SIDE, 1}, row, 0, 1},
                               &(FbSums){{{0, 0, SIDE, SIDE}, sums[0], FB_SWEEP_BLOCK, 1}});
  fb_sweep_clear(&sweep);

  Dense *self = fb_stage_new(Dense, &class, input);
  self->table.reach = reach;
  for (int y = 0; y < SIDE; y++)
    memcpy(self->table.weights[y], sums[y], sizeof self->table.weights[y]);
  self->stage.tile_size = reach <= 2 ? (FbSize){1024, 16} : (FbSize){384, 48};
  return &self->stage;
}

// ---- The sweep

typedef struct {
  FbStage stage;
  FbSweep sweep;
  bool *column_is_read; // by distance, in a grid; other sweeps read them all
} Convolution;

static FbRect convolution_needs(const FbStage *stage, int input, FbRect rect) {
  const FbSize reach = ((const Convolution *)stage)->sweep.reach;
  return fb_rect_grow(rect, reach.width, reach.height);
}

// The stretches of a row that the taps read; a wide grid leaves gaps. Ends with an empty one.
static const FbRect *stretches_to_read(const Convolution *self, FbRect rect, FbScratch *scratch) {
  FbRect *stretches = fb_scratch_new(scratch, FbRect, 2 * self->sweep.taps->len + 2);
  int count = 0;
  if (!self->column_is_read)
    stretches[count++] = convolution_needs(&self->stage, 0, rect);
  for (int column = -self->sweep.reach.width;
       self->column_is_read && column <= self->sweep.reach.width; column++) {
    if (!self->column_is_read[ABS(column)])
      continue;
    const FbRect stretch = {rect.x + column, 0, rect.width, 1};
    if (count > 0 && stretch.x <= fb_rect_right(stretches[count - 1]) + FB_ROW_SLACK)
      stretches[count - 1] = fb_rect_union(stretches[count - 1], stretch);
    else
      stretches[count++] = stretch;
  }
  stretches[count] = (FbRect){0};
  return stretches;
}

static bool row_counts(const Convolution *self, int y, FbRect rect) {
  return fb_sweep_steps_for_row(&self->sweep, 0, y, rect) > 0 ||
         fb_sweep_steps_for_row(&self->sweep, 1, y, rect) > 0;
}

// Moves `batch` down to the next rows that give anything to `rect`, at most `most` of them.
static bool next_batch(const Convolution *self, FbRect rect, int most, FbRect *batch) {
  const int bottom = fb_rect_bottom(rect) + self->sweep.reach.height;
  batch->y += batch->height;
  while (batch->y < bottom && !row_counts(self, batch->y, rect))
    batch->y++;
  batch->height = 0;
  while (batch->height < most && fb_rect_bottom(*batch) < bottom &&
         row_counts(self, fb_rect_bottom(*batch), rect))
    batch->height++;
  return batch->height > 0;
}

// Reads the batch, packed to `*channels`. False if it needs more, which `*channels` then becomes.
static bool read_packed(const Convolution *self, FbScratch *scratch, const FbTile *batch,
                        const FbRect *stretches, int *channels) {
  enum { ROWS = 6 }; // are packed while they are still in the cache
  const int assumed = *channels, bottom = fb_rect_bottom(batch->rect);
  for (int top = batch->rect.y; top < bottom; top += ROWS)
    for (const FbRect *stretch = stretches; stretch->width > 0; stretch++) {
      const FbTile part =
          fb_tile_part(batch, (FbRect){stretch->x, top, stretch->width, MIN(ROWS, bottom - top)});
      fb_stage_fill(self->stage.inputs[0], scratch, &part);
      for (int y = top; y < fb_rect_bottom(part.rect) && assumed < batch->channels; y++) {
        float *packed = fb_tile_row(batch, y) + assumed * (stretch->x - batch->rect.x);
        *channels =
            fb_convolve_kernels()->pack(fb_tile_row(&part, y), packed, stretch->width, assumed);
        if (*channels != assumed)
          return false;
      }
    }
  return true;
}

static bool sum_packed(const Convolution *self, FbScratch *scratch, FbTile batch,
                       const FbRect *stretches, FbSums *sums) {
  const int most = batch.rect.height;
  sums->cleared = 0;
  for (batch.rect.height = 0; next_batch(self, sums->tile.rect, most, &batch.rect);) {
    if (!read_packed(self, scratch, &batch, stretches, &sums->tile.channels))
      return false;
    fb_convolve_kernels()->sweep(&self->sweep, &batch, sums);
  }
  return true;
}

// What the alpha of opaque pixels sums to, rounding and all.
static float opaque_sum(const Convolution *self, FbScratch *scratch) {
  const FbRect pixel = {0, 0, 1, 1}, from = convolution_needs(&self->stage, 0, pixel);
  FbSums sum = {fb_tile_new(scratch, pixel, 1)};
  FbTile ones = fb_tile_new(scratch, (FbRect){from.x, from.y, from.width, 1}, 1);
  for (int i = 0; i < from.width + FB_SWEEP_BLOCK; i++)
    ones.pixels[i] = 1;
  ones.stride = 0;
  for (ones.rect.height = 0; next_batch(self, pixel, FB_SWEEP_BATCH, &ones.rect);)
    fb_convolve_kernels()->sweep(&self->sweep, &ones, &sum);
  return sum.tile.pixels[0];
}

// A grid adds to too many rows at a time for the caches, unless each block's lie together.
static FbSums sums_for(const Convolution *self, FbScratch *scratch, const FbTile *tile) {
  if (self->sweep.kind != FB_SWEEP_GRID)
    return (FbSums){*tile, FB_SWEEP_BLOCK};
  const int height = tile->rect.height,
            floats = fb_round_up(tile->channels * tile->rect.width, FB_SWEEP_BLOCK) * height;
  return (FbSums){
      {tile->rect, fb_scratch_new(scratch, float, floats), FB_SWEEP_BLOCK, tile->channels},
      FB_SWEEP_BLOCK * height};
}

static void line_up_blocks(const FbSums *sums, int y, float *row) {
  const float *block = fb_tile_row(&sums->tile, y);
  for (int i = 0; i < sums->tile.channels * sums->tile.rect.width;
       i += FB_SWEEP_BLOCK, block += sums->block_stride)
    memcpy(row + i, block, sizeof(float[FB_SWEEP_BLOCK]));
}

// Most tiles are opaque and some are gray, so it sums as few channels as it can, and starts again
// if it meets a pixel that needs more. The result is the same to the last bit.
static void convolution_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Convolution *self = (const Convolution *)stage;
  FbRect first_rows = convolution_needs(stage, 0, tile->rect);
  first_rows.height = CLAMP(2 * self->sweep.reach.height, 1, FB_SWEEP_BATCH);
  const FbTile batch = fb_tile_new(scratch, first_rows, stage->channels);
  const FbRect *stretches = stretches_to_read(self, tile->rect, scratch);
  FbSums sums = sums_for(self, scratch, tile);
  if (stage->channels == 4 && sweep_length(&self->sweep) >= 16)
    sums.tile.channels = 1;
  while (!sum_packed(self, scratch, batch, stretches, &sums))
    continue;

  const bool packed = sums.tile.channels < stage->channels;
  const float alpha = packed && sums.tile.channels % 2 ? opaque_sum(self, scratch) : 0;
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++) {
    if (sums.tile.pixels != tile->pixels)
      line_up_blocks(&sums, y, fb_tile_row(tile, y));
    if (packed)
      fb_convolve_kernels()->unpack(fb_tile_row(tile, y), tile->rect.width, sums.tile.channels,
                                    alpha);
  }
}

typedef struct {
  FbStage stage;
  const FbTile *pixels;
} TileSource;

static void tile_source_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbTile from = fb_tile_part(((const TileSource *)stage)->pixels, tile->rect);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    memcpy(fb_tile_row(tile, y), fb_tile_row(&from, y), fb_tile_row_bytes(tile));
}

void fb_convolve_tile(const FbSweep *sweep, const FbTile *around, FbScratch *scratch,
                      const FbTile *result) {
  static const FbStageClass source_class = {.fill = tile_source_fill},
                            class = {.fill = convolution_fill};
  TileSource source = {{&source_class, .channels = around->channels}, around};
  const Convolution self = {{&class, (FbStage *[]){&source.stage}, 1, around->channels}, *sweep};
  fb_stage_fill(&self.stage, scratch, result);
}

static void convolution_clear(FbStage *stage) {
  Convolution *self = (Convolution *)stage;
  fb_sweep_clear(&self->sweep);
  g_free(self->column_is_read);
}

// Rows above and below a tile are swept for it too, so tiles grow taller with the reach. Columns
// beside it are only read, which matters once they are several times its width.
static FbSize sweep_tile_size(int reach) {
  if (reach <= 6)
    return (FbSize){512, 32};
  if (reach <= 40)
    return (FbSize){1024, 256};
  return (FbSize){reach <= 256 ? 256 : 384, CLAMP(fb_round_up(6 * reach, 512), 512, 2048)};
}

FbStage *fb_convolve_stage(FbStage *input, FbSweep sweep) {
  static const FbStageClass class = {
      .fill = convolution_fill, .needs = convolution_needs, .clear = convolution_clear};
  const int reach = MAX(MAX(sweep.reach.width, sweep.reach.height), 1);
  // Three steps or taps take as long as seven weights.
  if (sweep.kind != FB_SWEEP_OUTLINE && reach <= FB_DENSE_REACH &&
      3 * (reach + 1) * (reach + 1) <= 7 * sweep_length(&sweep))
    return dense_stage(input, sweep, reach);

  Convolution *self = fb_stage_new(Convolution, &class, input);
  self->sweep = sweep;
  if (sweep.kind == FB_SWEEP_GRID) {
    self->column_is_read = g_new0(bool, sweep.reach.width + 1);
    for (unsigned i = 0; i < sweep.taps->len; i++)
      self->column_is_read[g_array_index(sweep.taps, FbTap, i).column] = true;
  }
  self->stage.tile_size = sweep_tile_size(sweep.reach.height);
  return &self->stage;
}
