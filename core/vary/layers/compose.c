// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/compose.h"

#include "core/vary/layers/band-kernels.h"

#include <math.h>

typedef struct {
  const FbSurvey *survey;
  const FbLayer *layers;
  FbScratch *scratch;
  const FbTile *tile;
  FbPlane shares;
  FbPlane covered; // with depth: how much the layers behind take, then how much one in front hides
} Canvas;

static float *plane_at(const Canvas *canvas, FbPlane plane, int x, int y) {
  return fb_plane_row(plane, y - canvas->tile->rect.y) + (x - canvas->tile->rect.x);
}

static FbTile tile_from(const Canvas *canvas, const FbStage *chain, FbRect rect) {
  const FbTile tile = fb_tile_new(canvas->scratch, rect);
  fb_stage_fill(chain, canvas->scratch, &tile);
  return tile;
}

typedef void (*Painter)(const Canvas *canvas, int band, FbRect rect);

static void paint(const Canvas *canvas, Painter painter, int band, FbRect rect) {
  const unsigned mark = fb_scratch_mark(canvas->scratch);
  if (!fb_rect_is_empty(rect))
    painter(canvas, band, rect);
  fb_scratch_release(canvas->scratch, mark);
}

static void add_members(const Canvas *canvas, int band, FbRect rect) {
  const FbTile means = tile_from(canvas, canvas->layers[band].everything, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_band_kernels()->add_members(
        &canvas->survey->bands.at[band], plane_at(canvas, canvas->shares, rect.x, y),
        fb_tile_row(&means, y), fb_tile_at(canvas->tile, rect.x, y), rect.width);
}

void fb_join_layers(const FbSurvey *survey, const FbLayer layers[], FbScratch *scratch,
                    const FbTile *tile) {
  const uint32_t bands = survey->bands.count == 1 ? 1 : fb_survey_bands(survey, tile->rect);
  if ((bands & (bands - 1)) == 0) {
    fb_stage_fill(layers[g_bit_nth_lsf(bands, -1)].everything, scratch, tile);
    return;
  }
  const Canvas canvas = {survey, layers, scratch, tile,
                         fb_shares_read(survey->shares, scratch, tile->rect)};
  fb_tile_clear(tile);
  for (int band = 0; band < survey->bands.count; band++)
    paint(&canvas, add_members, band, fb_survey_extent(survey, band, tile->rect));
}

// The part of `rect` around the values that lie between `low` and `high`.
static FbRect where(const Canvas *canvas, FbRect rect, FbPlane plane, float low, float high) {
  if (fb_rect_is_empty(rect))
    return rect;
  return fb_band_kernels()->bounds(plane_at(canvas, plane, rect.x, rect.y), plane.stride, rect, low,
                                   high);
}

// In an opaque picture, a layer's alpha is its coverage.
static FbTile coverage_of(const Canvas *canvas, int band, const FbTile *members) {
  return fb_survey_near(canvas->survey, band, members->rect) & FB_NOT_OPAQUE
             ? tile_from(canvas, canvas->layers[band].coverage, members->rect)
             : *members;
}

static void add_layer(const Canvas *canvas, int band, FbRect rect) {
  const FbBandKernels *kernels = fb_band_kernels();
  const FbTile members = tile_from(canvas, canvas->layers[band].members, rect);
  const FbTile coverage = coverage_of(canvas, band, &members);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    (canvas->survey->bands.at[band].in_front ? kernels->spill : kernels->add_behind)(
        fb_tile_row(&members, y), fb_tile_row(&coverage, y), fb_tile_at(canvas->tile, rect.x, y),
        plane_at(canvas, canvas->covered, rect.x, y), rect.width);
}

static void stand_in(const Canvas *canvas, int band, FbRect rect) {
  const FbTile everything = tile_from(canvas, canvas->layers[band].everything, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_band_kernels()->stand_in(fb_tile_row(&everything, y),
                                plane_at(canvas, canvas->covered, rect.x, y),
                                fb_tile_at(canvas->tile, rect.x, y), rect.width);
}

static void fill_behind(const Canvas *canvas, int focus) {
  const FbSurvey *survey = canvas->survey;
  const FbRect rect = canvas->tile->rect;
  fb_tile_clear(canvas->tile);
  for (int i = 0; i < rect.height; i++)
    fb_band_kernels()->mark_nearer(&survey->bands.at[focus], fb_plane_row(canvas->shares, i),
                                   fb_plane_row(canvas->covered, i), rect.width);
  for (int band = focus; band < survey->bands.count; band++)
    paint(canvas, add_layer, band,
          where(canvas, fb_survey_extent(survey, band, rect), canvas->covered, -1, FB_ALL_COVERED));
  for (int i = 0; i < rect.height; i++)
    fb_band_kernels()->fill_out(fb_tile_row(canvas->tile, rect.y + i),
                                fb_plane_row(canvas->covered, i), rect.width);
}

// Over what lies behind it, a layer spills. What it hides is unknown, so the mean of everything
// stands in for that.
static void lay_in_front(const Canvas *canvas, int band, FbRect rect) {
  const FbBand *own = &canvas->survey->bands.at[band];
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_band_kernels()->mark_hidden(own, plane_at(canvas, canvas->shares, rect.x, y),
                                   plane_at(canvas, canvas->covered, rect.x, y), rect.width);
  paint(canvas, add_layer, band, where(canvas, rect, canvas->shares, own->fall.from, INFINITY));
  paint(canvas, stand_in, band, where(canvas, rect, canvas->covered, 0, INFINITY));
}

void fb_stack_layers(const FbSurvey *survey, const FbLayer layers[], FbScratch *scratch,
                     const FbTile *tile) {
  const FbPlane shares = fb_shares_read(survey->shares, scratch, tile->rect);
  const Canvas canvas = {survey, layers, scratch, tile, shares, fb_plane_new(scratch, tile->rect)};
  const int focus = survey->bands.count / 2;
  fill_behind(&canvas, focus);
  for (int band = focus - 1; band >= 0; band--)
    paint(&canvas, lay_in_front, band, fb_survey_extent(survey, band, tile->rect));
}
