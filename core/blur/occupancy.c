// SPDX-License-Identifier: GPL-3.0-or-later
// An occupancy grid: which bands of the CoC occur in each square of the picture, and how much
// contrast the picture has there. It lets a band be blurred only around its own pixels, and only as
// finely as the picture needs. Squares are examined when they are first prepared.
#include "core/blur/layers.h"

enum { OCCUPANCY_BLOCK = 64, BLOCK_CELLS = OCCUPANCY_BLOCK / FB_CELL };

typedef struct {
  uint64_t bands; // as from fb_occupancy_bands(); 0 until known
  int contrast;   // the most of any of its cells
} Square;

typedef struct {
  FbStage stage; // inputs: the CoC, and the picture, extended
  FbBlur blur;
  FbBands bands;
  FbFringe fringe; // the layers hold its stages
  bool reads_picture;
  Square *squares;
  uint8_t *cells;
  int columns; // of squares
} Occupancy;

// The squares of `side` pixels that `rect` touches.
static FbRect squares_under(FbRect rect, int side) {
  if (fb_rect_is_empty(rect))
    return (FbRect){0};
  const int x = rect.x - fb_modulo(rect.x, side), y = rect.y - fb_modulo(rect.y, side);
  return (FbRect){x / side, y / side, (fb_rect_right(rect) - 1 - x) / side + 1,
                  (fb_rect_bottom(rect) - 1 - y) / side + 1};
}

static FbRect pixels_of_squares(FbRect squares, int side) {
  return (FbRect){squares.x * side, squares.y * side, squares.width * side, squares.height * side};
}

FbRect fb_cells_of(FbRect rect) {
  return squares_under(rect, FB_CELL);
}

static Square *square_at(const Occupancy *self, int x, int y) {
  return self->squares + (ptrdiff_t)y * self->columns + x;
}

static uint8_t *contrast_at(const Occupancy *self, int x, int y) {
  return self->cells + (ptrdiff_t)y * self->columns * BLOCK_CELLS + x;
}

static FbRect unknown_squares(const Occupancy *self, FbRect squares) {
  FbRect missing = {0};
  for (int y = squares.y; y < fb_rect_bottom(squares); y++)
    for (int x = squares.x; x < fb_rect_right(squares); x++)
      if (square_at(self, x, y)->bands == 0)
        missing = fb_rect_union(missing, (FbRect){x, y, 1, 1});
  return missing;
}

static FbRect squares_shown(const Occupancy *self, FbRect rect) {
  return squares_under(fb_edge_reads(fb_rect_of_size(self->blur.size), self->blur.edge, rect),
                       OCCUPANCY_BLOCK);
}

// ---- Examining a row of squares

static void examine_picture(const Occupancy *self, FbScratch *scratch, FbRect rect) {
  enum { BATCH = 4 }; // rows of cells
  const FbRect cells = fb_cells_of(rect);
  FbTile batch =
      fb_tile_new(scratch, (FbRect){rect.x, 0, FB_CELL * cells.width + 1, FB_CELL * BATCH + 1}, 4);
  for (int y = cells.y; y < fb_rect_bottom(cells); y++) {
    if (y % BATCH == 0) {
      batch.rect.y = FB_CELL * y;
      fb_stage_fill(self->stage.inputs[1], scratch, &batch);
    }
    for (int x = cells.x; x < fb_rect_right(cells); x += BLOCK_CELLS) {
      const int count = MIN(BLOCK_CELLS, fb_rect_right(cells) - x);
      Square *square = square_at(self, x / BLOCK_CELLS, y / BLOCK_CELLS);
      uint8_t *contrast = contrast_at(self, x, y);
      if (!fb_layer_kernels()->measure_cells(fb_tile_at(&batch, FB_CELL * x, FB_CELL * y),
                                             batch.stride, contrast, count))
        square->bands |= FB_NOT_OPAQUE;
      for (int i = 0; i < count; i++)
        square->contrast = MAX(square->contrast, contrast[i]);
    }
  }
}

// Adds the bands that occur in `coc`, and `flags`.
static void examine_coc(const Occupancy *self, const FbTile *coc, uint64_t flags) {
  const FbRect rect = coc->rect;
  for (int x = rect.x; x < fb_rect_right(rect); x = fb_round_up(x + 1, OCCUPANCY_BLOCK)) {
    const int end = MIN(fb_round_up(x + 1, OCCUPANCY_BLOCK), fb_rect_right(rect));
    square_at(self, x / OCCUPANCY_BLOCK, rect.y / OCCUPANCY_BLOCK)->bands |=
        flags | fb_layer_kernels()->find_bands(&self->bands, fb_tile_at(coc, x, rect.y),
                                               coc->stride, (FbSize){end - x, rect.height});
  }
}

// `tile` is part of one row of squares.
static void examine_squares(FbRect tile, FbScratch *scratch, void *data) {
  const Occupancy *self = data;
  const FbRect rect =
      fb_rect_intersect(pixels_of_squares(unknown_squares(self, tile), OCCUPANCY_BLOCK),
                        fb_rect_of_size(self->blur.size));
  if (fb_rect_is_empty(rect))
    return;
  const unsigned mark = fb_scratch_mark(scratch);
  const FbTile coc = fb_lookaside_read(self->stage.inputs[0], scratch, rect);
  examine_coc(self, &coc, 0);
  fb_scratch_release(scratch, mark);
  for (FbSquares run = {0}; fb_stage_next_squares(self->fringe.where, scratch, rect, &run);)
    if (!run.blank) {
      const FbTile near = fb_stage_read(self->fringe.coc, scratch, run.rect);
      examine_coc(self, &near, FB_HAS_FRINGE);
      fb_scratch_release(scratch, mark);
    }
  if (self->reads_picture)
    examine_picture(self, scratch, rect);
}

// ---- The stage

static bool occupancy_prepare(FbStage *stage, FbRect cells, GCancellable *cancellable,
                              GError **error) {
  Occupancy *self = (Occupancy *)stage;
  if (!self->squares) {
    const FbRect all = squares_under(fb_rect_of_size(self->blur.size), OCCUPANCY_BLOCK);
    const size_t count = (size_t)all.width * (size_t)all.height;
    self->squares = fb_alloc(count * (sizeof(Square) + (size_t)BLOCK_CELLS * BLOCK_CELLS), error);
    if (!self->squares)
      return false;
    memset(self->squares, 0, count * sizeof(Square));
    self->cells = (uint8_t *)(self->squares + count);
    self->columns = all.width;
  }
  const FbRect missing =
      unknown_squares(self, squares_shown(self, pixels_of_squares(cells, FB_CELL)));
  return fb_parallel_tiles(missing, (FbSize){4, 1}, examine_squares, self, cancellable, error);
}

static void occupancy_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int x = 0; x < rect.width; x++)
      fb_tile_row(tile, y)[x] = *contrast_at((const Occupancy *)stage, rect.x + x, y);
}

// Nothing before it needs preparing.
static FbRect occupancy_needs(const FbStage *stage, int input, FbRect rect) {
  return (FbRect){0};
}

static void occupancy_clear(FbStage *stage) {
  fb_free(((Occupancy *)stage)->squares);
}

FbStage *fb_occupancy_stage(FbStage *coc, FbStage *source, FbFringe fringe,
                            const FbBlurPlan *plan) {
  static const FbStageClass class = {.fill = occupancy_fill,
                                     .needs = occupancy_needs,
                                     .prepare = occupancy_prepare,
                                     .clear = occupancy_clear};
  const FbBlur *blur = &plan->blur;
  Occupancy *self = fb_stage_new(
      Occupancy, &class, coc, fb_edge_stage(source, fb_rect_of_size(blur->size), FB_EDGE_EXTEND));
  *self = (Occupancy){self->stage, *blur, plan->bands, fringe, blur->coc == FB_COC_SIGNED};
  for (int i = 0; i < plan->bands.count; i++)
    self->reads_picture |= fb_plan_coarse_level(blur, &plan->bands.at[i]).contrast > 0;
  return &self->stage;
}

// ---- What it knows

uint64_t fb_occupancy_bands(const FbStage *occupancy, FbRect rect) {
  const Occupancy *self = (const Occupancy *)occupancy;
  const FbRect squares = squares_shown(self, rect);
  const bool sees_past = self->blur.edge == FB_EDGE_TRANSPARENT &&
                         !fb_rect_contains(fb_rect_of_size(self->blur.size), rect);
  uint64_t found = sees_past ? FB_NOT_OPAQUE : 0;
  for (int y = squares.y; y < fb_rect_bottom(squares); y++)
    for (int x = squares.x; x < fb_rect_right(squares); x++)
      found |= square_at(self, x, y)->bands;
  return found;
}

uint64_t fb_occupancy_near(const FbStage *occupancy, int band, FbRect rect) {
  const Occupancy *self = (const Occupancy *)occupancy;
  const FbSize reach = self->blur.coc == FB_COC_SIGNED
                           ? fb_layer_reach(&self->blur, self->bands.at[band].most)
                           : (FbSize){0};
  return fb_occupancy_bands(occupancy, fb_rect_grow(rect, reach.width, reach.height));
}

int fb_occupancy_contrast(const FbStage *occupancy, FbRect rect) {
  const Occupancy *self = (const Occupancy *)occupancy;
  const FbRect squares = squares_shown(self, rect);
  int most = 0;
  for (int y = squares.y; y < fb_rect_bottom(squares); y++)
    for (int x = squares.x; x < fb_rect_right(squares); x++)
      most = MAX(most, square_at(self, x, y)->contrast);
  return most;
}

static FbMembership membership_at(const Occupancy *self, int band, int x, int y) {
  const uint64_t bands = square_at(self, x / OCCUPANCY_BLOCK, y / OCCUPANCY_BLOCK)->bands;
  const uint64_t own = UINT64_C(1) << band, others = bands & (FB_NOT_OPAQUE - 1) & ~own;
  if (!(bands & own))
    return FB_NO_MEMBERS;
  if (bands & FB_HAS_FRINGE)
    return FB_FRINGED_MEMBERS;
  return others ? FB_SOME_MEMBERS : FB_ONLY_MEMBERS;
}

bool fb_occupancy_next_run(const FbStage *occupancy, int band, FbRect rect, FbMemberRun *run) {
  const Occupancy *self = (const Occupancy *)occupancy;
  const FbRect last = run->rect;
  const bool goes_on = !fb_rect_is_empty(last) && fb_rect_right(last) < fb_rect_right(rect);
  const int x = goes_on ? fb_rect_right(last) : rect.x;
  const int y = goes_on ? last.y : fb_rect_is_empty(last) ? rect.y : fb_rect_bottom(last);
  if (y >= fb_rect_bottom(rect))
    return false;
  run->membership = membership_at(self, band, x, y);
  int end = fb_round_up(x + 1, OCCUPANCY_BLOCK);
  while (end < fb_rect_right(rect) && membership_at(self, band, end, y) == run->membership)
    end += OCCUPANCY_BLOCK;
  run->rect =
      fb_rect_intersect((FbRect){x, y, end - x, fb_round_up(y + 1, OCCUPANCY_BLOCK) - y}, rect);
  return true;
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

static FbRect gate_watches(const Gate *self, FbRect rect) {
  return fb_rect_grow(fb_rect_to_full_res(rect, self->factor), self->reach.width,
                      self->reach.height);
}

static FbRect gate_needs(const FbStage *stage, int input, FbRect rect) {
  return input == 0 ? rect : fb_cells_of(gate_watches((const Gate *)stage, rect));
}

static bool gate_is_shut(const FbStage *stage, FbScratch *scratch, FbRect rect) {
  const Gate *self = (const Gate *)stage;
  return !(fb_occupancy_bands(stage->inputs[1], gate_watches(self, rect)) & self->band);
}

static void gate_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  if (gate_is_shut(stage, scratch, tile->rect))
    fb_tile_clear(tile);
  else
    fb_stage_fill(stage->inputs[0], scratch, tile);
}

static bool gate_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  return fb_stage_prepare_input(stage, 1, rect, cancellable, error) &&
         (gate_is_shut(stage, NULL, rect) ||
          fb_stage_prepare_input(stage, 0, rect, cancellable, error));
}

FbStage *fb_gate_stage(FbStage *input, FbStage *occupancy, int band, FbFactor factor,
                       FbSize reach) {
  static const FbStageClass class = {
      .fill = gate_fill, .needs = gate_needs, .prepare = gate_prepare, .is_blank = gate_is_shut};
  Gate *self = fb_stage_new(Gate, &class, input, occupancy);
  *self = (Gate){self->stage, 1U << band, factor, reach};
  self->stage.tile_size = (FbSize){MAX((int)(384 / factor.x), 8), MAX((int)(128 / factor.y), 8)};
  return &self->stage;
}
