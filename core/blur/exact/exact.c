// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/exact/exact.h"

#include "core/blur/exact/dense.h"
#include "core/blur/exact/pack-kernels.h"
#include "core/blur/exact/sweep-kernels.h"

#include <string.h>

typedef struct {
  FbStage stage;
  FbSweep sweep;
  FbSize reach;
  bool *column_is_read; // by distance
} Exact;

static FbRect exact_needs(const FbStage *stage, FbRect rect) {
  const FbSize reach = ((const Exact *)stage)->reach;
  return fb_rect_grow(rect, reach.width, reach.height);
}

// The stretches of a row that the taps read; a wide grid leaves gaps. Ends with an empty one.
static const FbRect *spans_to_read(const Exact *self, FbRect rect, FbScratch *scratch) {
  FbRect *spans = fb_scratch_new(scratch, FbRect, 2 * self->sweep.taps->len + 2);
  int count = 0;
  for (int column = -self->reach.width; column <= self->reach.width; column++) {
    if (!self->column_is_read[ABS(column)])
      continue;
    const FbRect span = {rect.x + column, 0, rect.width, 1};
    if (count > 0 && span.x <= fb_rect_right(spans[count - 1]) + FB_ROW_SLACK)
      spans[count - 1] = fb_rect_union(spans[count - 1], span);
    else
      spans[count++] = span;
  }
  spans[count] = (FbRect){0};
  return spans;
}

// Moves `batch` down to the next rows that give anything to `rect`, at most `most` of them.
static bool next_batch(const Exact *self, FbRect rect, int most, FbRect *batch) {
  const int bottom = fb_rect_bottom(rect) + self->reach.height;
  batch->y += batch->height;
  while (batch->y < bottom && fb_sweep_steps_for_row(&self->sweep, batch->y, rect) == 0)
    batch->y++;
  batch->height = 0;
  while (batch->height < most && fb_rect_bottom(*batch) < bottom &&
         fb_sweep_steps_for_row(&self->sweep, fb_rect_bottom(*batch), rect) > 0)
    batch->height++;
  return batch->height > 0;
}

// Reads the batch, packed to `*channels`. False if it needs more, which `*channels` then becomes.
static bool read_packed(const Exact *self, FbScratch *scratch, const FbTile *batch,
                        const FbRect *spans, int *channels) {
  enum { ROWS = 6 }; // are packed while they are still in the cache
  const int assumed = *channels, bottom = fb_rect_bottom(batch->rect);
  for (int top = batch->rect.y; top < bottom; top += ROWS)
    for (const FbRect *span = spans; span->width > 0; span++) {
      const FbTile part =
          fb_tile_part(batch, (FbRect){span->x, top, span->width, MIN(ROWS, bottom - top)});
      fb_stage_fill(self->stage.input, scratch, &part);
      for (int y = top; y < fb_rect_bottom(part.rect) && assumed < 4; y++) {
        float *packed = fb_tile_row(batch, y) + assumed * (span->x - batch->rect.x);
        *channels = fb_pack_kernels()->pack(fb_tile_row(&part, y), packed, span->width, assumed);
        if (*channels != assumed)
          return false;
      }
    }
  return true;
}

static bool sum_packed(const Exact *self, FbScratch *scratch, FbTile batch, const FbRect *spans,
                       FbSums *sums) {
  const int most = batch.rect.height;
  sums->cleared = 0;
  for (batch.rect.height = 0; next_batch(self, sums->tile.rect, most, &batch.rect);) {
    if (!read_packed(self, scratch, &batch, spans, &sums->channels))
      return false;
    fb_sweep_kernels()->sweep(&self->sweep, &batch, sums);
  }
  return true;
}

// What the alpha of opaque pixels sums to, rounding and all.
static float opaque_sum(const Exact *self, FbScratch *scratch) {
  const FbRect pixel = {0, 0, 1, 1}, from = exact_needs(&self->stage, pixel);
  FbSums sum = {fb_tile_new(scratch, pixel), .channels = 1};
  FbTile ones = fb_tile_new(scratch, (FbRect){from.x, from.y, from.width, 1});
  for (int i = 0; i < 4 * from.width; i++)
    ones.pixels[i] = 1;
  ones.stride = 0;
  for (ones.rect.height = 0; next_batch(self, pixel, FB_SWEEP_BATCH, &ones.rect);)
    fb_sweep_kernels()->sweep(&self->sweep, &ones, &sum);
  return sum.tile.pixels[0];
}

// A grid adds to too many rows at a time for the caches, unless each block's lie together.
static FbSums sums_for(const Exact *self, FbScratch *scratch, const FbTile *tile) {
  if (self->sweep.kind == FB_SWEEP_DISC)
    return (FbSums){*tile, FB_SWEEP_BLOCK};
  const int height = tile->rect.height,
            floats = fb_round_up(4 * tile->rect.width, FB_SWEEP_BLOCK) * height;
  return (FbSums){{tile->rect, fb_scratch_new(scratch, float, floats), FB_SWEEP_BLOCK},
                  FB_SWEEP_BLOCK * height};
}

static void line_up_blocks(const FbSums *sums, int y, float *row) {
  const float *block = fb_tile_row(&sums->tile, y);
  for (int i = 0; i < sums->channels * sums->tile.rect.width;
       i += FB_SWEEP_BLOCK, block += sums->block_stride)
    memcpy(row + i, block, sizeof(float[FB_SWEEP_BLOCK]));
}

// Most tiles are opaque and some are grey, so it sums as few channels as it can, and starts again
// if it meets a pixel that needs more. The result is the same to the last bit.
static void exact_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Exact *self = (const Exact *)stage;
  FbRect first_rows = exact_needs(stage, tile->rect);
  first_rows.height = CLAMP(2 * self->reach.height, 1, FB_SWEEP_BATCH);
  const FbTile batch = fb_tile_new(scratch, first_rows);
  const FbRect *spans = spans_to_read(self, tile->rect, scratch);
  FbSums sums = sums_for(self, scratch, tile);
  const bool worth_packing = fb_sweep_length(&self->sweep) >= 16;
  sums.channels = worth_packing ? 1 : 4;
  while (!sum_packed(self, scratch, batch, spans, &sums))
    continue;

  const float alpha = sums.channels % 2 ? opaque_sum(self, scratch) : 0;
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++) {
    if (sums.tile.pixels != tile->pixels)
      line_up_blocks(&sums, y, fb_tile_row(tile, y));
    if (sums.channels < 4)
      fb_pack_kernels()->unpack(fb_tile_row(tile, y), tile->rect.width, sums.channels, alpha);
  }
}

static void exact_clear(FbStage *stage) {
  Exact *self = (Exact *)stage;
  fb_sweep_clear(&self->sweep);
  g_free(self->column_is_read);
}

// Rows above and below a tile are swept for it too, so tiles grow taller with the reach.
static FbSize tile_size_for(int reach) {
  if (reach <= 6)
    return (FbSize){512, 32};
  if (reach <= 40)
    return (FbSize){1024, 256};
  return (FbSize){256, CLAMP(fb_round_up(6 * reach, 512), 512, 2048)};
}

FbStage *fb_exact_stage(FbStage *input, FbSweep sweep) {
  if (fb_dense_suits(&sweep))
    return fb_dense_stage(input, sweep);
  static const FbStageClass class = {
      .fill = exact_fill, .needs = exact_needs, .clear = exact_clear};
  Exact *self = fb_stage_new(Exact, &class, input);
  self->sweep = sweep;
  self->reach = fb_sweep_reach(&sweep);
  self->column_is_read = g_new0(bool, self->reach.width + 1);
  self->column_is_read[0] = sweep.kind == FB_SWEEP_DISC;
  for (unsigned i = 0; i < sweep.taps->len; i++)
    self->column_is_read[g_array_index(sweep.taps, FbTap, i).column] = true;
  self->stage.tile_size = tile_size_for(self->reach.height);
  return &self->stage;
}
