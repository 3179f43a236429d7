// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/survey.h"

#include "core/base/memory.h"
#include "core/vary/layers/band-kernels.h"

#include <string.h>

enum { BLOCK = FB_SURVEY_BLOCK };

static FbRect blocks_of(FbRect rect) {
  const int x = rect.x / BLOCK, y = rect.y / BLOCK;
  return (FbRect){x, y, (fb_rect_right(rect) - 1) / BLOCK + 1 - x,
                  (fb_rect_bottom(rect) - 1) / BLOCK + 1 - y};
}

static FbRect pixels_of(const FbSurvey *survey, FbRect blocks) {
  const FbRect rect = {blocks.x * BLOCK, blocks.y * BLOCK, blocks.width * BLOCK,
                       blocks.height * BLOCK};
  return fb_rect_intersect(rect, fb_rect_of_size(survey->blur.size));
}

static uint32_t *block_at(const FbSurvey *survey, int x, int y) {
  return survey->blocks + (ptrdiff_t)y * survey->columns + x;
}

bool fb_survey_init(FbSurvey *survey, FbStage *source, FbShares *shares, const FbBlur *blur,
                    bool with_depth, GError **error) {
  const FbRect whole = fb_rect_of_size(blur->size), blocks = blocks_of(whole);
  const size_t bytes = sizeof(uint32_t) * (size_t)blocks.width * (size_t)blocks.height;
  *survey = (FbSurvey){source,
                       shares,
                       *blur,
                       with_depth,
                       fb_bands_of(blur, with_depth),
                       fb_edge_stage(NULL, whole, blur->edge),
                       fb_alloc(bytes, error),
                       blocks.width};
  if (survey->blocks)
    memset(survey->blocks, 0, bytes);
  return survey->blocks != NULL;
}

void fb_survey_clear(FbSurvey *survey) {
  fb_stage_free(survey->source);
  fb_shares_free(survey->shares);
  fb_stage_free(survey->edge);
  fb_free(survey->blocks);
}

static FbRect unsurveyed(const FbSurvey *survey, FbRect blocks) {
  FbRect missing = {0};
  for (int y = blocks.y; y < fb_rect_bottom(blocks); y++)
    for (int x = blocks.x; x < fb_rect_right(blocks); x++)
      if (*block_at(survey, x, y) == 0)
        missing = fb_rect_union(missing, (FbRect){x, y, 1, 1});
  return missing;
}

static bool is_opaque(const FbSurvey *survey, FbScratch *scratch, FbRect rect) {
  enum { BATCH = 4 };
  const FbTile rows = fb_tile_new(scratch, (FbRect){rect.x, 0, rect.width, BATCH});
  for (int y = rect.y; y < fb_rect_bottom(rect); y += BATCH) {
    const FbTile batch = {fb_rect_intersect(rect, (FbRect){rect.x, y, rect.width, BATCH}),
                          rows.pixels, rows.stride};
    fb_stage_fill(survey->source, scratch, &batch);
    for (int i = 0; i < batch.rect.height; i++)
      if (!fb_band_kernels()->is_opaque(fb_tile_row(&batch, y + i), rect.width))
        return false;
  }
  return true;
}

// `tile` is part of one row of blocks.
static void survey_tile(FbRect tile, FbScratch *scratch, void *data) {
  const FbSurvey *survey = data;
  const FbRect blocks = unsurveyed(survey, tile), rect = pixels_of(survey, blocks);
  if (fb_rect_is_empty(blocks))
    return;
  const FbPlane shares = fb_shares_read(survey->shares, scratch, rect);
  const uint32_t flags =
      survey->with_depth && !is_opaque(survey, scratch, rect) ? FB_NOT_OPAQUE : 0;
  for (int x = 0; x < rect.width; x += BLOCK) {
    const FbSize size = {MIN(BLOCK, rect.width - x), rect.height};
    *block_at(survey, blocks.x + x / BLOCK, blocks.y) =
        flags |
        fb_band_kernels()->find_bands(&survey->bands, shares.values + x, shares.stride, size);
  }
}

bool fb_survey_prepare(FbSurvey *survey, FbRect rect, GCancellable *cancellable, GError **error) {
  const FbRect missing = unsurveyed(survey, blocks_of(fb_stage_reads(survey->edge, rect)));
  return fb_rect_is_empty(missing) ||
         ((!survey->with_depth ||
           fb_stage_prepare(survey->source, pixels_of(survey, missing), cancellable, error)) &&
          fb_parallel_tiles(missing, (FbSize){8, 1}, survey_tile, survey, cancellable, error));
}

uint32_t fb_survey_bands(const FbSurvey *survey, FbRect rect) {
  const FbRect blocks = blocks_of(fb_stage_reads(survey->edge, rect));
  const bool sees_past = survey->blur.edge == FB_EDGE_TRANSPARENT &&
                         !fb_rect_contains(fb_rect_of_size(survey->blur.size), rect);
  uint32_t found = sees_past ? FB_NOT_OPAQUE : 0;
  for (int y = blocks.y; y < fb_rect_bottom(blocks); y++)
    for (int x = blocks.x; x < fb_rect_right(blocks); x++)
      found |= *block_at(survey, x, y);
  return found;
}

uint32_t fb_survey_near(const FbSurvey *survey, int band, FbRect rect) {
  const FbSize reach = survey->with_depth
                           ? fb_varying_reach(&survey->blur, survey->bands.at[band].most)
                           : (FbSize){0};
  return fb_survey_bands(survey, fb_rect_grow(rect, reach.width, reach.height));
}

static FbRect if_shown(const FbSurvey *survey, int band, FbRect rect) {
  return fb_survey_near(survey, band, rect) >> band & 1 ? rect : (FbRect){0};
}

FbRect fb_survey_extent(const FbSurvey *survey, int band, FbRect rect) {
  enum { STEP = BLOCK / 2 };
  FbRect columns = {0}, rows = {0};
  if (fb_rect_is_empty(if_shown(survey, band, rect)))
    return columns;
  for (int x = rect.x; x < fb_rect_right(rect); x += STEP) {
    const FbRect strip = fb_rect_intersect(rect, (FbRect){x, rect.y, STEP, rect.height});
    columns = fb_rect_union(columns, if_shown(survey, band, strip));
  }
  for (int y = rect.y; y < fb_rect_bottom(rect); y += STEP) {
    const FbRect strip = fb_rect_intersect(rect, (FbRect){rect.x, y, rect.width, STEP});
    rows = fb_rect_union(rows, if_shown(survey, band, strip));
  }
  return fb_rect_intersect(columns, rows);
}
