// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/layer.h"

#include "core/stages/enlarge.h"
#include "core/stages/sharpen.h"
#include "core/vary/discs/gather.h"
#include "core/vary/layers/cell-shares.h"
#include "core/vary/layers/members.h"

#include <math.h>

static FbDiscs discs_of(const FbCells *cells) {
  const FbBlur *blur = &cells->survey->blur;
  const FbBand *band = &cells->survey->bands.at[cells->band];
  // A picture that is a single cell across is flat at any radius, so a small one will do.
  const double largest = 6.0 * FB_FIRST_REDUCED / band->most;
  return fb_discs_new(fmin(blur->radius_x / cells->size.x, largest),
                      fmin(blur->radius_y / cells->size.y, largest), band->least, band->most);
}

// `endless` is in cells, and the result in pixels.
static FbStage *blurred(const FbLayer *layer, const FbCells *cells, FbStage *endless) {
  FbStage *means = fb_gather_stage(endless, &layer->discs, layer->shares);
  if (fb_cells_are_pixels(cells))
    return means;
  return fb_enlarge_stage(fb_sharpen_stage(means, cells->size, 0.38F), cells->size);
}

static FbStage *mean_of(const FbLayer *layer, const FbCells *cells, FbStage *picture,
                        FbSize reach) {
  const bool keep = fb_cells_keep_colors(cells);
  return blurred(layer, cells,
                 fb_cells_stage(cells, picture, cells->survey->blur.edge, reach, keep));
}

static void init_flat(FbLayer *layer, const FbCells *cells, FbSize reach) {
  const FbSize sharpened_with = {FB_SHARPEN_REACH, FB_SHARPEN_REACH};
  layer->shares = fb_cells_are_pixels(cells)
                      ? fb_member_shares(cells->survey, cells->band)
                      : fb_cell_shares(cells, fb_cell_weights_stage(cells), sharpened_with);
  layer->everything = mean_of(layer, cells, fb_stage_share(cells->survey->source), reach);
}

// The band shows as far past its members as its discs reach.
static void init_with_depth(FbLayer *layer, const FbCells *cells, FbSize reach) {
  const FbSurvey *survey = cells->survey;
  FbStage *weights = fb_cell_weights_stage(cells), *members = fb_members_stage(survey, cells->band);
  layer->shares = fb_cell_shares(cells, fb_stage_share(weights), layer->discs.reach);
  layer->coverage = blurred(layer, cells, weights);
  layer->members = mean_of(layer, cells, members, (FbSize){0});
  if (survey->bands.at[cells->band].in_front)
    layer->everything = mean_of(layer, cells, fb_stage_share(survey->source),
                                (FbSize){2 * reach.width, 2 * reach.height});
}

void fb_layer_init(FbLayer *layer, FbSurvey *survey, int band) {
  const FbCells cells = fb_cells_of(survey, band);
  const FbSize reach = fb_varying_reach(&survey->blur, survey->bands.at[band].most);
  *layer = (FbLayer){.discs = discs_of(&cells)};
  (survey->with_depth ? init_with_depth : init_flat)(layer, &cells, reach);
}

void fb_layer_clear(FbLayer *layer) {
  fb_stage_free(layer->everything);
  fb_stage_free(layer->members);
  fb_stage_free(layer->coverage);
  fb_shares_free(layer->shares);
  fb_discs_clear(&layer->discs);
}

bool fb_layer_prepare(FbLayer *layer, FbRect rect, GCancellable *cancellable, GError **error) {
  return fb_stage_prepare(layer->coverage, rect, cancellable, error) &&
         fb_stage_prepare(layer->members, rect, cancellable, error) &&
         fb_stage_prepare(layer->everything, rect, cancellable, error);
}
