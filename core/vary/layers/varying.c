// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/varying.h"

#include "core/vary/layers/band-kernels.h"
#include "core/vary/layers/layer.h"
#include "core/vary/shares/cached.h"
#include "core/vary/shares/outline.h"

enum {
  // Tiles read the source directly within this distance, and the rest through caches.
  DIRECT_REACH = 5 * FB_FIRST_REDUCED / 4,
  // Depth is slow to read and each layer reads it, so it is kept this far around.
  KEPT_REACH = 256,
};

typedef struct {
  FbStage stage;
  FbSurvey survey;
  FbLayer layers[FB_MAX_BANDS]; // each is made when its band first shows
} Varying;

// The bands that occur within the layer's reach of `rect`.
static uint32_t bands_near(const Varying *self, int band, FbRect rect) {
  const FbSurvey *survey = &self->survey;
  const FbSize reach = survey->with_depth
                           ? fb_varying_reach(&survey->blur, survey->bands.at[band].most)
                           : (FbSize){0};
  return fb_survey_bands(survey, fb_rect_grow(rect, reach.width, reach.height));
}

static bool shows_in(const Varying *self, int band, FbRect rect) {
  return bands_near(self, band, rect) >> band & 1;
}

// The part of `rect` in which a band may show.
static FbRect extent_of(const Varying *self, int band, FbRect rect) {
  enum { STEP = FB_SURVEY_BLOCK / 2 };
  FbRect columns = {0}, rows = {0};
  if (!shows_in(self, band, rect))
    return columns;
  for (int x = rect.x; x < fb_rect_right(rect); x += STEP) {
    const FbRect strip = fb_rect_intersect(rect, (FbRect){x, rect.y, STEP, rect.height});
    columns = shows_in(self, band, strip) ? fb_rect_union(columns, strip) : columns;
  }
  for (int y = rect.y; y < fb_rect_bottom(rect); y += STEP) {
    const FbRect strip = fb_rect_intersect(rect, (FbRect){rect.x, y, rect.width, STEP});
    rows = shows_in(self, band, strip) ? fb_rect_union(rows, strip) : rows;
  }
  return fb_rect_intersect(columns, rows);
}

static FbTile tile_from(const FbStage *chain, FbScratch *scratch, FbRect rect) {
  const FbTile tile = fb_tile_new(scratch, rect);
  fb_stage_fill(chain, scratch, &tile);
  return tile;
}

// Kernels work in whole blocks of pixels, so a part must not spill into the rest of its tile:
// extent_of() gives whole blocks, or runs to the tile's side.
typedef void (*LayerFunc)(const Varying *self, int band, FbScratch *scratch, const FbTile *part,
                          const FbTile *covered);

static void paint_layer(const Varying *self, int band, LayerFunc paint, FbScratch *scratch,
                        const FbTile *tile, const FbTile *covered) {
  const FbRect extent = extent_of(self, band, tile->rect);
  if (fb_rect_is_empty(extent))
    return;
  const unsigned mark = fb_scratch_mark(scratch);
  const FbTile part = fb_tile_part(tile, extent);
  paint(self, band, scratch, &part, covered);
  fb_scratch_release(scratch, mark);
}

static void add_members(const Varying *self, int band, FbScratch *scratch, const FbTile *part,
                        const FbTile *covered) {
  const FbRect rect = part->rect;
  const FbTile means = tile_from(self->layers[band].everything, scratch, rect);
  const FbPlane shares = fb_shares_read(self->survey.shares, scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_band_kernels()->add_members(&self->survey.bands.at[band], fb_plane_row(shares, y - rect.y),
                                   fb_tile_row(&means, y), fb_tile_row(part, y), rect.width);
}

// In an opaque picture, a layer's alpha is its coverage.
static FbTile coverage_of(const Varying *self, int band, FbScratch *scratch,
                          const FbTile *members) {
  return bands_near(self, band, members->rect) & FB_NOT_OPAQUE
             ? tile_from(self->layers[band].coverage, scratch, members->rect)
             : *members;
}

static void add_behind(const Varying *self, int band, FbScratch *scratch, const FbTile *part,
                       const FbTile *covered) {
  const FbRect rect = part->rect;
  const FbTile members = tile_from(self->layers[band].members, scratch, rect);
  const FbTile coverage = coverage_of(self, band, scratch, &members);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_band_kernels()->add_behind(fb_tile_row(&members, y), fb_tile_row(&coverage, y),
                                  fb_tile_row(part, y), fb_tile_at(covered, rect.x, y), rect.width);
}

static void lay_in_front(const Varying *self, int band, FbScratch *scratch, const FbTile *part,
                         const FbTile *covered) {
  const FbRect rect = part->rect;
  const FbLayer *layer = &self->layers[band];
  if ((fb_survey_bands(&self->survey, rect) & ~FB_NOT_OPAQUE) >> band <= 1) {
    fb_stage_fill(layer->everything, scratch, part); // no pixel lies behind this layer
    return;
  }
  const FbTile everything = tile_from(layer->everything, scratch, rect);
  const FbTile members = tile_from(layer->members, scratch, rect);
  const FbTile coverage = coverage_of(self, band, scratch, &members);
  const FbPlane shares = fb_shares_read(self->survey.shares, scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_band_kernels()->lay_in_front(&self->survey.bands.at[band], fb_plane_row(shares, y - rect.y),
                                    fb_tile_row(&members, y), fb_tile_row(&coverage, y),
                                    fb_tile_row(&everything, y), fb_tile_row(part, y), rect.width);
}

static void fill_flat(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Varying *self = (const Varying *)stage;
  const int count = self->survey.bands.count;
  const uint32_t bands = count == 1 ? 1 : fb_survey_bands(&self->survey, tile->rect);
  if ((bands & (bands - 1)) == 0) {
    fb_stage_fill(self->layers[g_bit_nth_lsf(bands, -1)].everything, scratch, tile);
    return;
  }
  fb_tile_clear(tile);
  for (int band = 0; band < count; band++)
    paint_layer(self, band, add_members, scratch, tile, NULL);
}

// From the focus backwards, layers fill what those before them have left. Those in front of the
// focus are then laid over that.
static void fill_with_depth(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Varying *self = (const Varying *)stage;
  const int count = self->survey.bands.count, focus = count / 2;
  const FbRect rect = tile->rect;
  const FbTile covered = fb_tile_new(scratch, rect);
  fb_tile_clear(tile);
  fb_tile_clear(&covered);
  for (int band = focus; band < count; band++)
    paint_layer(self, band, add_behind, scratch, tile, &covered);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_band_kernels()->fill_out(fb_tile_row(tile, y), fb_tile_row(&covered, y), rect.width);
  for (int band = focus - 1; band >= 0; band--)
    paint_layer(self, band, lay_in_front, scratch, tile, NULL);
}

static FbRect grown_by_at_most(FbRect rect, FbSize reach, int most) {
  return fb_rect_grow(rect, MIN(reach.width, most), MIN(reach.height, most));
}

static bool prepare_survey(FbSurvey *survey, FbRect rect, GCancellable *cancellable,
                           GError **error) {
  if (!survey->with_depth)
    return survey->bands.count == 1 || fb_survey_prepare(survey, rect, cancellable, error);
  const FbSize reach = fb_varying_reach(&survey->blur, 1);
  const FbSize read = {2 * reach.width + FB_SURVEY_BLOCK, 2 * reach.height + FB_SURVEY_BLOCK};
  const FbRect kept = fb_rect_intersect(grown_by_at_most(rect, read, KEPT_REACH),
                                        fb_rect_of_size(survey->blur.size));
  return fb_shares_prepare(survey->shares, kept, cancellable, error) &&
         fb_survey_prepare(survey, fb_rect_grow(rect, reach.width, reach.height), cancellable,
                           error);
}

static bool varying_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable,
                            GError **error) {
  Varying *self = (Varying *)stage;
  FbSurvey *survey = &self->survey;
  if (!prepare_survey(survey, rect, cancellable, error))
    return false;
  for (int band = 0; band < survey->bands.count; band++) {
    FbLayer *layer = &self->layers[band];
    if (survey->bands.count > 1 && !shows_in(self, band, rect))
      continue;
    if (!layer->shares)
      fb_layer_init(layer, survey, band);
    if (!fb_layer_prepare(layer, rect, cancellable, error))
      return false;
  }
  const FbRect direct = grown_by_at_most(rect, fb_varying_reach(&survey->blur, 1), DIRECT_REACH);
  return fb_stage_prepare(survey->source, fb_stage_reads(survey->edge, direct), cancellable, error);
}

static void varying_clear(FbStage *stage) {
  Varying *self = (Varying *)stage;
  for (int band = 0; band < self->survey.bands.count; band++)
    if (self->layers[band].shares)
      fb_layer_clear(&self->layers[band]);
  fb_survey_clear(&self->survey);
}

FbStage *fb_varying_stage(FbStage *source, FbShares *shares, const FbBlur *blur, bool with_depth,
                          GError **error) {
  static const FbStageClass classes[] = {
      {.fill = fill_flat, .prepare = varying_prepare, .clear = varying_clear},
      {.fill = fill_with_depth, .prepare = varying_prepare, .clear = varying_clear},
  };
  Varying *self = fb_stage_new(Varying, &classes[with_depth], NULL);
  g_autoptr(FbStage) stage = &self->stage;
  stage->tile_size = blur->radius_y <= 6 ? (FbSize){256, 32} : (FbSize){256, 128};
  if (with_depth)
    shares = fb_cached_shares(fb_outlined_shares(shares, blur->size), blur->size);
  return fb_survey_init(&self->survey, source, shares, blur, with_depth, error)
             ? g_steal_pointer(&stage)
             : NULL;
}

FbRect fb_varying_reads(const FbBlur *blur, FbRect rect) {
  g_autoptr(FbStage) edge = fb_edge_stage(NULL, fb_rect_of_size(blur->size), blur->edge);
  const FbSize reach = fb_varying_reach(blur, 1);
  return fb_stage_reads(edge, fb_rect_grow(rect, reach.width, reach.height));
}
