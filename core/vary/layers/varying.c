// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/varying.h"

#include "core/vary/layers/compose.h"
#include "core/vary/layers/strip.h"
#include "core/vary/shares/cached.h"
#include "core/vary/shares/outline.h"

enum {
  // Tiles read the source directly within this distance, and the rest through caches.
  DIRECT_REACH = 512,
  // Depth is slow to read and each layer reads it, so it is kept this far around.
  KEPT_REACH = 256,
};

typedef struct {
  FbStage stage;
  FbSurvey survey;
  FbLayer layers[FB_MAX_BANDS]; // each is made when its band first shows
} Varying;

static void varying_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Varying *self = (const Varying *)stage;
  (self->survey.with_depth ? fb_stack_layers : fb_join_layers)(&self->survey, self->layers, scratch,
                                                               tile);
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
    if (survey->bands.count > 1 && !(fb_survey_near(survey, band, rect) >> band & 1))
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
  static const FbStageClass class = {
      .fill = varying_fill, .prepare = varying_prepare, .clear = varying_clear};
  Varying *self = fb_stage_new(Varying, &class, NULL);
  g_autoptr(FbStage) stage = &self->stage;
  stage->tile_size = (FbSize){256, blur->radius_y <= 6 ? 32 : 128};
  if (with_depth)
    shares = fb_cached_shares(fb_outlined_shares(shares, blur->size), blur->size);
  if (!fb_survey_init(&self->survey, source, shares, blur, with_depth, error))
    return NULL;
  stage->strip = fb_strip_width(&self->survey, stage->tile_size);
  return g_steal_pointer(&stage);
}

FbRect fb_varying_reads(const FbBlur *blur, FbRect rect) {
  g_autoptr(FbStage) edge = fb_edge_stage(NULL, fb_rect_of_size(blur->size), blur->edge);
  const FbSize reach = fb_varying_reach(blur, 1);
  return fb_stage_reads(edge, fb_rect_grow(rect, reach.width, reach.height));
}
