// SPDX-License-Identifier: GPL-3.0-or-later
// Layered depth of field: the picture is cut into layers by its CoC, each is blurred by itself (see
// layers.c), and the layers are composited.
//
// Under a flat CoC, each pixel simply takes the means of the bands that it belongs to. Under a
// signed one, layers hide each other. From the focus backwards, each fills what those before it
// have left, and the sum is divided by what was filled, so a sharp subject leaves no halo on its
// background. The layers in front of the focus are then laid over that, from far to near.
//
// With a matte, a pixel on an outline is a member of two layers. Hair must then keep its own alpha,
// so what is missing behind it is made up from the far part's layer and those behind that alone.
//
// Source: Joe Demers, "Depth of Field: A Survey of Techniques", GPU Gems, chapter 23.
#include "core/blur/layers.h"

// A signed CoC is slow to read and each layer reads it, so it is cached up to this far around.
// Levels are made ahead of the tiles, and only the layers at full size look back.
enum { COC_CACHE_AHEAD = 448, COC_CACHE_BEHIND = 72 };

// For the blocks of all levels: enough for a piece of 24 MP, and its reach, in which several bands
// are everywhere. With less, blocks are worked out again.
enum { LEVEL_BYTES = 24000000 };

enum { CACHED_COC, OCCUPANCY, COC }; // the first inputs; the layers follow

typedef struct {
  FbStage stage;
  FbBlur blur;
  FbBands bands;
  bool has_fringe;
  int parts[FB_MAX_BANDS][FB_N_LAYER_PARTS]; // the number of each one's input, or 0
} Layered;

typedef struct {
  const Layered *self;
  FbScratch *scratch;
  const FbTile *tile;
  FbTile coc;
  FbTile covered; // how much the layers behind take, and then how much one in front hides
  // The layers that are nearer than a pixel spill over it. Their color is kept apart only behind a
  // fringe.
  FbTile spilt, spilt_over;
} Canvas;

static FbTile read_layer(const Canvas *canvas, int band, FbLayerPart part, FbRect rect) {
  return fb_stage_read(canvas->self->stage.inputs[canvas->self->parts[band][part]], canvas->scratch,
                       rect);
}

// ---- A flat CoC

static void join_layers(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Layered *self = (const Layered *)stage;
  const FbStage *occupancy = stage->inputs[OCCUPANCY];
  const uint32_t bands =
      self->bands.count == 1
          ? 1
          : (uint32_t)(fb_occupancy_bands(occupancy, tile->rect) & (FB_NOT_OPAQUE - 1));
  if ((bands & (bands - 1)) == 0) {
    fb_stage_fill(stage->inputs[self->parts[g_bit_nth_lsf(bands, -1)][FB_LAYER_MEAN]], scratch,
                  tile);
    return;
  }
  const Canvas canvas = {self, scratch, tile,
                         fb_lookaside_read(stage->inputs[COC], scratch, tile->rect)};
  const unsigned mark = fb_scratch_mark(scratch);
  fb_tile_clear(tile);
  for (int band = 0; band < self->bands.count; band++) {
    const FbRect rect = fb_occupancy_extent(occupancy, band, tile->rect);
    if (fb_rect_is_empty(rect))
      continue;
    const FbTile means = read_layer(&canvas, band, FB_LAYER_MEAN, rect);
    for (int y = rect.y; y < fb_rect_bottom(rect); y++)
      fb_layer_kernels()->add_members(&self->bands.at[band], fb_tile_at(&canvas.coc, rect.x, y),
                                      fb_tile_row(&means, y), fb_tile_at(tile, rect.x, y),
                                      rect.width);
    fb_scratch_release(scratch, mark);
  }
}

// ---- A signed CoC

FbRect fb_extent_between(const FbTile *plane, FbRect rect, float low, float high) {
  if (fb_rect_is_empty(rect))
    return rect;
  return fb_layer_kernels()->find_extent(fb_tile_at(plane, rect.x, rect.y), plane->stride, rect,
                                         low, high);
}

// Adds a band's own pixels, behind what is there or over it.
static void add_layer(const Canvas *canvas, int band, FbRect rect) {
  if (fb_rect_is_empty(rect))
    return;
  const FbLayerKernels *kernels = fb_layer_kernels();
  const unsigned mark = fb_scratch_mark(canvas->scratch);
  const FbTile members = read_layer(canvas, band, FB_LAYER_MEMBERS, rect);
  // In an opaque picture, a layer's alpha is its coverage.
  const FbTile coverage =
      fb_occupancy_near(canvas->self->stage.inputs[OCCUPANCY], band, rect) & FB_NOT_OPAQUE
          ? read_layer(canvas, band, FB_LAYER_COVERAGE, rect)
          : members;
  const FbTile close = canvas->self->parts[band][FB_LAYER_CLOSE]
                           ? read_layer(canvas, band, FB_LAYER_CLOSE, rect)
                           : (FbTile){0};
  const FbBand *own = &canvas->self->bands.at[band];
  const FbRect behind = canvas->spilt.pixels && !own->in_front
                            ? fb_extent_between(&canvas->coc, rect, own->fall.from, INFINITY)
                            : (FbRect){0};
  for (int x = behind.x, y = behind.y; y < fb_rect_bottom(behind); y++)
    kernels->add_spilt(own, fb_tile_at(&canvas->coc, x, y), fb_tile_at(&members, x, y),
                       fb_tile_at(&coverage, x, y), fb_tile_at(&canvas->covered, x, y),
                       fb_tile_at(&canvas->spilt, x, y), fb_tile_at(&canvas->spilt_over, x, y),
                       behind.width);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    float *sum = fb_tile_at(canvas->tile, rect.x, y),
          *covered = fb_tile_at(&canvas->covered, rect.x, y);
    if (own->in_front)
      kernels->spill(fb_tile_row(&members, y), fb_tile_row(&coverage, y),
                     close.pixels ? fb_tile_row(&close, y) : NULL, sum, covered,
                     fb_tile_at(&canvas->spilt_over, rect.x, y), rect.width);
    else
      kernels->add_behind(fb_tile_row(&members, y), fb_tile_row(&coverage, y), sum, covered,
                          rect.width);
  }
  fb_scratch_release(canvas->scratch, mark);
}

// Over what lies behind it, a layer spills. What it hides is unknown, so the mean of everything
// stands in for that.
static void lay_in_front(const Canvas *canvas, int band, FbRect rect) {
  const FbLayerKernels *kernels = fb_layer_kernels();
  const FbBand *own = &canvas->self->bands.at[band];
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    kernels->mark_hidden(own, fb_tile_at(&canvas->coc, rect.x, y),
                         fb_tile_at(&canvas->covered, rect.x, y), rect.width);
  add_layer(canvas, band, fb_extent_between(&canvas->coc, rect, own->fall.from, INFINITY));

  const FbRect hidden = fb_extent_between(&canvas->covered, rect, 0, INFINITY);
  if (fb_rect_is_empty(hidden))
    return;
  const unsigned mark = fb_scratch_mark(canvas->scratch);
  const FbTile everything = read_layer(canvas, band, FB_LAYER_MEAN, hidden);
  for (int y = hidden.y; y < fb_rect_bottom(hidden); y++)
    kernels->stand_in(fb_tile_row(&everything, y), fb_tile_at(&canvas->covered, hidden.x, y),
                      fb_tile_at(canvas->tile, hidden.x, y), hidden.width);
  fb_scratch_release(canvas->scratch, mark);
}

static void stack_layers(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Layered *self = (const Layered *)stage;
  const FbLayerKernels *kernels = fb_layer_kernels();
  const FbStage *occupancy = stage->inputs[OCCUPANCY];
  const FbRect rect = tile->rect;
  const FbTile coc = fb_lookaside_read(stage->inputs[COC], scratch, rect);
  Canvas canvas = {self,
                   scratch,
                   tile,
                   coc,
                   fb_tile_new(scratch, rect, 1),
                   .spilt_over = fb_tile_new(scratch, rect, 1)};
  const int focus = self->bands.count / 2;
  int shown = 0;
  for (int band = focus; self->has_fringe && band < self->bands.count; band++)
    shown += (int)(fb_occupancy_near(occupancy, band, rect) >> band & 1);
  if (shown > 1) {
    canvas.spilt = fb_tile_new(scratch, rect, 4);
    fb_tile_clear(&canvas.spilt);
    fb_tile_clear(&canvas.spilt_over);
  }

  fb_tile_clear(tile);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    kernels->mark_nearer(&self->bands.at[focus], fb_tile_row(&coc, y),
                         fb_tile_row(&canvas.covered, y), rect.width);
  for (int band = focus; band < self->bands.count; band++)
    add_layer(&canvas, band,
              fb_extent_between(&canvas.covered, fb_occupancy_extent(occupancy, band, rect), -1,
                                FB_ALL_COVERED));
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    if (canvas.spilt.pixels)
      kernels->fill_behind(fb_tile_row(&canvas.spilt, y), fb_tile_row(&canvas.spilt_over, y),
                           fb_tile_row(tile, y), fb_tile_row(&canvas.covered, y), rect.width);
    kernels->fill_out(fb_tile_row(tile, y), fb_tile_row(&canvas.covered, y), rect.width);
  }

  fb_tile_clear(&canvas.spilt_over);
  for (int band = focus - 1; band >= 0; band--)
    lay_in_front(&canvas, band, fb_occupancy_extent(occupancy, band, rect));
}

// ---- The stage

static FbRect layered_needs(const FbStage *stage, int input, FbRect rect) {
  const FbBlur *blur = &((const Layered *)stage)->blur;
  const FbSize reach = blur->coc == FB_COC_SIGNED ? fb_layer_reach(blur, 1) : (FbSize){0};
  if (input == OCCUPANCY)
    return fb_cells_of(fb_rect_grow(rect, reach.width, reach.height));
  if (blur->coc != FB_COC_SIGNED || input > OCCUPANCY)
    return rect;
  // A layer's CoC is smeared by one reach and gathered over another, in whole blocks and squares.
  const int ahead = MIN(5 * reach.height / 2 + 144, COC_CACHE_AHEAD);
  const int behind = MIN(reach.height + 8, COC_CACHE_BEHIND);
  FbRect around = fb_rect_grow(rect, MIN(5 * reach.width / 2 + 144, COC_CACHE_AHEAD), behind);
  around.height += ahead - behind;
  return fb_rect_intersect(around, fb_rect_of_size(blur->size));
}

// Only the layers that show are prepared.
static bool layered_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable,
                            GError **error) {
  const Layered *self = (const Layered *)stage;
  const bool one_flat_band = self->blur.coc == FB_COC_FLAT && self->bands.count == 1;
  if (!fb_stage_prepare_input(stage, CACHED_COC, rect, cancellable, error) ||
      (!one_flat_band && !fb_stage_prepare_input(stage, OCCUPANCY, rect, cancellable, error)))
    return false;
  for (int band = 0; band < self->bands.count; band++) {
    const uint64_t near =
        one_flat_band ? 1 : fb_occupancy_near(stage->inputs[OCCUPANCY], band, rect);
    if (!(near >> band & 1))
      continue;
    for (int part = FB_N_LAYER_PARTS - 1; part >= 0; part--)
      if (self->parts[band][part] && (part != FB_LAYER_COVERAGE || near & FB_NOT_OPAQUE) &&
          !fb_stage_prepare_input(stage, self->parts[band][part], rect, cancellable, error))
        return false;
  }
  return true;
}

FbStage *fb_layered_stage(FbStage *source, FbStage *coc, FbFringe fringe, const FbBlurPlan *plan) {
  static const FbStageClass flat_class = {
      .fill = join_layers, .needs = layered_needs, .prepare = layered_prepare};
  static const FbStageClass signed_class = {
      .fill = stack_layers, .needs = layered_needs, .prepare = layered_prepare};
  const FbBlur *blur = &plan->blur;
  const bool is_signed = blur->coc == FB_COC_SIGNED;
  FbStage *cached = is_signed ? fb_cache_stage(fb_dilate_foreground_stage(coc, blur->size)) : coc;
  coc = is_signed ? fb_lookaside_stage(fb_stage_ref(cached)) : fb_stage_ref(coc);
  FbStage *occupancy = fb_occupancy_stage(fb_stage_ref(coc), source, fringe, plan);

  Layered *self =
      fb_stage_new(Layered, is_signed ? &signed_class : &flat_class, cached, occupancy, coc);
  self->stage.channels = 4;
  self->stage.tile_size = (FbSize){256, blur->aperture.radius_y <= 6 ? 32 : 128};
  self->blur = *blur;
  self->bands = plan->bands;
  self->has_fringe = fringe.where;
  const FbLayerInputs inputs = {plan,      source, coc,
                                occupancy, fringe, fb_block_store_new(0, LEVEL_BYTES)};
  for (int band = 0; band < plan->bands.count; band++) {
    FbStage *parts[FB_N_LAYER_PARTS];
    fb_layer_stages(&inputs, band, parts);
    for (int part = 0; part < FB_N_LAYER_PARTS; part++)
      self->parts[band][part] = parts[part] ? fb_stage_add_input(&self->stage, parts[part]) : 0;
  }
  fb_block_store_unref(inputs.blocks);
  return &self->stage;
}
