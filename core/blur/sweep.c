// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/blur/sweep.h"

#include "core/blur/blur-kernels.h"
#include "core/blur/pack-kernels.h"

typedef struct {
  FbStage stage;
  FbSweep sweep;
  FbSize reach;
  bool *column_is_read; // by distance
} Sweep;

FbSweep fb_sweep_new(int kind) {
  return (FbSweep){kind, g_array_new(FALSE, FALSE, sizeof(FbStep)),
                   g_array_new(FALSE, FALSE, sizeof(FbTap)), 1};
}

void fb_sweep_clear(FbSweep *sweep) {
  g_array_unref(sweep->steps);
  g_array_unref(sweep->taps);
}

// How many steps input row `y` must take before it has nothing more for `rect`.
static int steps_for_row(const FbSweep *sweep, int y, FbRect rect) {
  int count = (int)sweep->steps->len;
  for (; count > 0; count--) {
    const int row = g_array_index(sweep->steps, FbStep, count - 1).row;
    if ((unsigned)(y + row - rect.y) < (unsigned)rect.height ||
        (unsigned)(y - row - rect.y) < (unsigned)rect.height)
      break;
  }
  return count;
}

// The stretches of a row that the taps read; a wide grid leaves gaps. Ends with an empty one.
static const FbRect *spans_to_read(const Sweep *self, FbRect rect, FbScratch *scratch) {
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

static FbRect sweep_needs(const FbStage *stage, FbRect rect) {
  const FbSize reach = ((const Sweep *)stage)->reach;
  return fb_rect_grow(rect, reach.width, reach.height);
}

// What the alpha of opaque pixels sums to, rounding and all.
static float opaque_sum(const Sweep *self, FbScratch *scratch) {
  const FbRect pixel = {0, 0, 1, 1}, from = sweep_needs(&self->stage, pixel);
  const FbTile sum = fb_tile_new(scratch, pixel);
  FbTile ones = fb_tile_new(scratch, (FbRect){from.x, from.y, from.width, 1});
  for (int i = 0; i < 4 * from.width; i++)
    ones.pixels[i] = 1;
  fb_tile_clear(&sum);
  for (; ones.rect.y < fb_rect_bottom(from); ones.rect.y++)
    fb_blur_kernels()->sweep_disc(&self->sweep, &ones, 1, &sum);
  return sum.pixels[0];
}

// Packs the batch to `*channels`. False if it needs more, which it then adds to `*channels`.
static bool pack_batch(const FbTile *batch, int *channels) {
  const int assumed = *channels;
  for (int y = batch->rect.y; y < fb_rect_bottom(batch->rect) && assumed < 4; y++) {
    *channels = fb_pack_kernels()->pack(fb_tile_row(batch, y), batch->rect.width, assumed);
    if (*channels != assumed)
      return false;
  }
  return true;
}

static bool sum_packed(const Sweep *self, FbScratch *scratch, FbTile batch, int *channels,
                       const FbTile *tile) {
  const int rows = batch.rect.height, bottom = fb_rect_bottom(tile->rect) + self->reach.height;
  for (; batch.rect.y < bottom; batch.rect.y += rows) {
    batch.rect.height = MIN(rows, bottom - batch.rect.y);
    fb_stage_fill(self->stage.input, scratch, &batch);
    if (!pack_batch(&batch, channels))
      return false;
    // Sums are cleared just before their first use, while that leaves them in the cache.
    FbRect reached = batch.rect;
    reached.y += self->reach.height;
    reached = fb_rect_intersect(reached, tile->rect);
    reached.width = (reached.width * *channels + 3) / 4;
    const FbTile fresh = fb_tile_part(tile, reached);
    fb_tile_clear(&fresh);
    fb_blur_kernels()->sweep_disc(&self->sweep, &batch, *channels, tile);
  }
  return true;
}

// Most tiles are opaque and some are grey, so it sums as few channels as it can, and starts again
// if it meets a pixel that needs more. The result is the same to the last bit.
static void disc_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Sweep *self = (const Sweep *)stage;
  FbRect first_rows = sweep_needs(stage, tile->rect);
  first_rows.height = CLAMP(2 * self->reach.height, 1, FB_SWEEP_BATCH);
  const FbTile batch = fb_tile_new(scratch, first_rows);
  const bool worth_packing = self->reach.width + self->reach.height >= 16;
  int channels = worth_packing ? 1 : 4;
  while (!sum_packed(self, scratch, batch, &channels, tile))
    continue;
  if (channels == 4)
    return;
  const float alpha = opaque_sum(self, scratch);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    fb_pack_kernels()->unpack(fb_tile_row(tile, y), tile->rect.width, channels, alpha);
}

static void grid_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Sweep *self = (const Sweep *)stage;
  const FbRect from = sweep_needs(stage, tile->rect);
  const FbRect *spans = spans_to_read(self, tile->rect, scratch);
  const FbTile comb = fb_tile_new(scratch, (FbRect){0, 0, tile->rect.width, 1});
  FbTile row = fb_tile_new(scratch, (FbRect){from.x, from.y, from.width, 1});
  fb_tile_clear(tile);
  for (int y = from.y; y < fb_rect_bottom(from); row.rect.y = ++y) {
    const int n_steps = steps_for_row(&self->sweep, y, tile->rect);
    for (const FbRect *span = spans; span->width > 0 && n_steps > 0; span++) {
      const FbTile part = fb_tile_part(&row, (FbRect){span->x, y, span->width, 1});
      fb_stage_fill(stage->input, scratch, &part);
    }
    fb_blur_kernels()->sweep_grid(&self->sweep, fb_tile_at(&row, tile->rect.x, y), y, n_steps,
                                  comb.pixels, tile);
  }
}

static void sweep_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  (((const Sweep *)stage)->sweep.kind == FB_SWEEP_DISC ? disc_fill : grid_fill)(stage, scratch,
                                                                                tile);
}

static void sweep_clear(FbStage *stage) {
  Sweep *self = (Sweep *)stage;
  fb_sweep_clear(&self->sweep);
  g_free(self->column_is_read);
}

static const FbStageClass sweep_class = {
    .fill = sweep_fill, .needs = sweep_needs, .clear = sweep_clear};

// Rows above and below a tile are swept for it too, so tiles grow taller with the reach.
static FbSize tile_size_for(const FbSweep *sweep, int reach) {
  const int width = sweep->kind == FB_SWEEP_DISC ? 1024 : 256;
  if (reach <= 6)
    return (FbSize){width, 32};
  return (FbSize){width, reach <= 32 ? 256 : CLAMP(fb_round_up(3 * reach, 512), 512, 2048)};
}

FbStage *fb_sweep_stage(FbStage *input, FbSweep sweep) {
  Sweep *self = fb_stage_new(Sweep, &sweep_class, input);
  self->sweep = sweep;
  for (unsigned i = 0; i < sweep.taps->len; i++)
    self->reach.width = MAX(self->reach.width, g_array_index(sweep.taps, FbTap, i).column);
  for (unsigned i = 0; i < sweep.steps->len; i++)
    self->reach.height = MAX(self->reach.height, g_array_index(sweep.steps, FbStep, i).row);

  self->column_is_read = g_new0(bool, self->reach.width + 1);
  self->column_is_read[0] = sweep.kind == FB_SWEEP_DISC;
  for (unsigned i = 0; i < sweep.taps->len; i++)
    self->column_is_read[g_array_index(sweep.taps, FbTap, i).column] = true;
  self->stage.tile_size = tile_size_for(&sweep, self->reach.height);
  return &self->stage;
}
