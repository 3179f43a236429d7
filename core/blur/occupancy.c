// SPDX-License-Identifier: GPL-3.0-or-later
// An occupancy grid of the CoC: one bit for each band in each square of the picture. It lets a band
// be blurred only around its own pixels. Squares are examined when they are first prepared.
#include "core/blur/layers.h"

enum { OCCUPANCY_BLOCK = 64 };

typedef struct {
  FbStage stage; // inputs: the CoC, and the picture
  FbBlur blur;
  FbBands bands;
  FbFringe fringe;  // the layers hold its stages
  uint32_t *blocks; // as from fb_occupancy_bands(); 0 until known
  int columns;
} Occupancy;

static FbRect blocks_of(FbRect rect) {
  const int x = rect.x / OCCUPANCY_BLOCK, y = rect.y / OCCUPANCY_BLOCK;
  return (FbRect){x, y, (fb_rect_right(rect) - 1) / OCCUPANCY_BLOCK + 1 - x,
                  (fb_rect_bottom(rect) - 1) / OCCUPANCY_BLOCK + 1 - y};
}

static FbRect pixels_of_blocks(const Occupancy *self, FbRect blocks) {
  const FbRect rect = {blocks.x * OCCUPANCY_BLOCK, blocks.y * OCCUPANCY_BLOCK,
                       blocks.width * OCCUPANCY_BLOCK, blocks.height * OCCUPANCY_BLOCK};
  return fb_rect_intersect(rect, fb_rect_of_size(self->blur.size));
}

static uint32_t *occupancy_at(const Occupancy *self, int x, int y) {
  return self->blocks + (ptrdiff_t)y * self->columns + x;
}

static FbRect unknown_blocks(const Occupancy *self, FbRect blocks) {
  FbRect missing = {0};
  for (int y = blocks.y; y < fb_rect_bottom(blocks); y++)
    for (int x = blocks.x; x < fb_rect_right(blocks); x++)
      if (*occupancy_at(self, x, y) == 0)
        missing = fb_rect_union(missing, (FbRect){x, y, 1, 1});
  return missing;
}

static FbRect blocks_shown(const Occupancy *self, FbRect rect) {
  return blocks_of(fb_edge_reads(fb_rect_of_size(self->blur.size), self->blur.edge, rect));
}

static bool picture_is_opaque(const FbStage *picture, FbScratch *scratch, FbRect rect) {
  enum { ROWS = 4 };
  FbTile batch = fb_tile_new(scratch, (FbRect){rect.x, 0, rect.width, ROWS}, 4);
  for (int y = rect.y; y < fb_rect_bottom(rect); y += ROWS) {
    batch.rect = fb_rect_intersect(rect, (FbRect){rect.x, y, rect.width, ROWS});
    fb_stage_fill(picture, scratch, &batch);
    for (int i = 0; i < batch.rect.height; i++)
      if (!fb_layer_kernels()->is_opaque(fb_tile_row(&batch, y + i), rect.width))
        return false;
  }
  return true;
}

// `tile` is part of one row of blocks.
static void examine_blocks(FbRect tile, FbScratch *scratch, void *data) {
  const Occupancy *self = data;
  const FbRect blocks = unknown_blocks(self, tile), rect = pixels_of_blocks(self, blocks);
  if (fb_rect_is_empty(blocks))
    return;
  const FbTile coc = fb_stage_read(self->stage.inputs[0], scratch, rect);
  const bool see_through =
      self->blur.coc == FB_COC_SIGNED && !picture_is_opaque(self->stage.inputs[1], scratch, rect);
  for (int x = 0; x < rect.width; x += OCCUPANCY_BLOCK) {
    const FbSize size = {MIN(OCCUPANCY_BLOCK, rect.width - x), rect.height};
    *occupancy_at(self, blocks.x + x / OCCUPANCY_BLOCK, blocks.y) =
        (see_through ? FB_NOT_OPAQUE : 0) |
        fb_layer_kernels()->find_bands(&self->bands, coc.pixels + x, coc.stride, size);
  }
  for (FbSquares run = {0}; fb_stage_next_squares(self->fringe.where, scratch, rect, &run);) {
    const FbTile near =
        run.blank ? (FbTile){0} : fb_stage_read(self->fringe.coc, scratch, run.rect);
    for (int x = near.rect.x; x < fb_rect_right(near.rect);
         x = fb_round_up(x + 1, OCCUPANCY_BLOCK)) {
      const int end = MIN(fb_round_up(x + 1, OCCUPANCY_BLOCK), fb_rect_right(near.rect));
      *occupancy_at(self, x / OCCUPANCY_BLOCK, blocks.y) |=
          fb_layer_kernels()->find_bands(&self->bands, fb_tile_at(&near, x, near.rect.y),
                                         near.stride, (FbSize){end - x, near.rect.height});
    }
  }
}

static bool occupancy_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable,
                              GError **error) {
  Occupancy *self = (Occupancy *)stage;
  if (!self->blocks) {
    const FbRect all = blocks_of(fb_rect_of_size(self->blur.size));
    const size_t bytes = sizeof(uint32_t) * (size_t)all.width * (size_t)all.height;
    self->blocks = fb_alloc(bytes, error);
    if (!self->blocks)
      return false;
    memset(self->blocks, 0, bytes);
    self->columns = all.width;
  }
  const FbRect missing = unknown_blocks(self, blocks_shown(self, rect));
  return fb_parallel_tiles(missing, (FbSize){8, 1}, examine_blocks, self, cancellable, error);
}

static void occupancy_clear(FbStage *stage) {
  fb_free(((Occupancy *)stage)->blocks);
}

FbStage *fb_occupancy_stage(FbStage *coc, FbStage *source, FbFringe fringe,
                            const FbBlurPlan *plan) {
  static const FbStageClass class = {.prepare = occupancy_prepare, .clear = occupancy_clear};
  Occupancy *self = fb_stage_new(Occupancy, &class, coc, source);
  self->blur = plan->blur;
  self->bands = plan->bands;
  self->fringe = fringe;
  return &self->stage;
}

uint32_t fb_occupancy_bands(const FbStage *occupancy, FbRect rect) {
  const Occupancy *self = (const Occupancy *)occupancy;
  const FbRect blocks = blocks_shown(self, rect);
  const bool sees_past = self->blur.edge == FB_EDGE_TRANSPARENT &&
                         !fb_rect_contains(fb_rect_of_size(self->blur.size), rect);
  uint32_t found = sees_past ? FB_NOT_OPAQUE : 0;
  for (int y = blocks.y; y < fb_rect_bottom(blocks); y++)
    for (int x = blocks.x; x < fb_rect_right(blocks); x++)
      found |= *occupancy_at(self, x, y);
  return found;
}

uint32_t fb_occupancy_near(const FbStage *occupancy, int band, FbRect rect) {
  const Occupancy *self = (const Occupancy *)occupancy;
  const FbSize reach = self->blur.coc == FB_COC_SIGNED
                           ? fb_layer_reach(&self->blur, self->bands.at[band].most)
                           : (FbSize){0};
  return fb_occupancy_bands(occupancy, fb_rect_grow(rect, reach.width, reach.height));
}

static FbRect if_shown(const FbStage *occupancy, int band, FbRect rect) {
  return fb_occupancy_near(occupancy, band, rect) >> band & 1 ? rect : (FbRect){0};
}

FbRect fb_occupancy_extent(const FbStage *occupancy, int band, FbRect rect) {
  enum { STEP = OCCUPANCY_BLOCK / 2 };
  FbRect columns = {0}, rows = {0};
  if (fb_rect_is_empty(if_shown(occupancy, band, rect)))
    return columns;
  for (int x = rect.x; x < fb_rect_right(rect); x += STEP) {
    const FbRect strip = fb_rect_intersect(rect, (FbRect){x, rect.y, STEP, rect.height});
    columns = fb_rect_union(columns, if_shown(occupancy, band, strip));
  }
  for (int y = rect.y; y < fb_rect_bottom(rect); y += STEP) {
    const FbRect strip = fb_rect_intersect(rect, (FbRect){rect.x, y, rect.width, STEP});
    rows = fb_rect_union(rows, if_shown(occupancy, band, strip));
  }
  return fb_rect_intersect(columns, rows);
}

// ---- The gate

typedef struct {
  FbStage stage; // inputs: what it lets through, and the occupancy
  uint32_t band;
  FbFactor factor;
  FbSize reach;
} Gate;

static FbRect gate_needs(const FbStage *stage, int input, FbRect rect) {
  const Gate *self = (const Gate *)stage;
  return input == 0 ? rect
                    : fb_rect_grow(fb_rect_to_full_res(rect, self->factor), self->reach.width,
                                   self->reach.height);
}

static bool gate_is_open(const FbStage *stage, FbRect rect) {
  return fb_occupancy_bands(stage->inputs[1], gate_needs(stage, 1, rect)) &
         ((const Gate *)stage)->band;
}

static void gate_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  if (gate_is_open(stage, tile->rect))
    fb_stage_fill(stage->inputs[0], scratch, tile);
  else
    fb_tile_clear(tile);
}

static bool gate_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  return fb_stage_prepare_input(stage, 1, rect, cancellable, error) &&
         (!gate_is_open(stage, rect) || fb_stage_prepare_input(stage, 0, rect, cancellable, error));
}

FbStage *fb_gate_stage(FbStage *input, FbStage *occupancy, int band, FbFactor factor,
                       FbSize reach) {
  static const FbStageClass class = {
      .fill = gate_fill, .needs = gate_needs, .prepare = gate_prepare};
  Gate *self = fb_stage_new(Gate, &class, input, occupancy);
  *self = (Gate){self->stage, 1U << band, factor, reach};
  self->stage.tile_size = (FbSize){MAX((int)(384 / factor.x), 8), MAX((int)(128 / factor.y), 8)};
  return &self->stage;
}
