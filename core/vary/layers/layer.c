// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/layers/layer.h"

#include "core/stages/cache.h"
#include "core/stages/enlarge.h"
#include "core/vary/discs/gather.h"
#include "core/vary/layers/band-kernels.h"
#include "core/vary/layers/borrow.h"
#include "core/vary/layers/gate.h"
#include "core/vary/layers/members.h"

#include <math.h>

// Smaller cells are quicker to work out again than to keep.
enum { SMALLEST_KEPT_CELL = 8 };

typedef struct {
  FbSurvey *survey;
  int band;
  FbCellSize cell;
  bool folded; // the discs are so large that the edge mode is best applied to the cells
} Plan;

// For the smallest radius of a band. The error goes with cell size ÷ radius, and 48 cells keep it
// within 0.01 even in the middle of a white disc of the blur's own size.
static double cell_size_for(double radius, bool with_depth) {
  if (with_depth)
    return radius < FB_FIRST_REDUCED_WITH_DEPTH - 0.01 ? 1 : ceil(radius / 32 - 0.01);
  return radius < FB_FIRST_REDUCED - 0.01 ? 1 : radius / 48;
}

static Plan plan_of(FbSurvey *survey, int index) {
  const FbBlur *blur = &survey->blur;
  const FbBand *band = &survey->bands.at[index];
  const FbSize size = blur->size, reach = fb_varying_reach(blur, band->most);
  Plan plan = {survey,
               index,
               {cell_size_for(band->least * blur->radius_x, survey->with_depth),
                cell_size_for(band->least * blur->radius_y, survey->with_depth)}};
  plan.folded = plan.cell.x * plan.cell.y > 1 &&
                (4 * reach.width > size.width || 4 * reach.height > size.height);
  // Cells must fit the picture exactly to repeat as it does.
  if (plan.folded && fb_edge_is_periodic(blur->edge))
    plan.cell = (FbCellSize){size.width / fmax(round(size.width / plan.cell.x), 1),
                             size.height / fmax(round(size.height / plan.cell.y), 1)};
  return plan;
}

static bool is_reduced(const Plan *plan) {
  return plan->cell.x * plan->cell.y > 1 || plan->folded;
}

// A picture that is a single cell across is flat at any radius, so a small one will do.
static double radius_in_cells(double radius, double cell, const FbBand *band) {
  return fmin(radius / cell, 3.0 * FB_FIRST_REDUCED / band->most);
}

// `picture` in the plan's cells and without end, good within `reach` of the band.
static FbStage *cells_of(const Plan *plan, FbStage *picture, FbEdge edge, FbSize reach, bool keep) {
  const FbSize size = plan->survey->blur.size;
  FbStage *stage = fb_edge_stage(picture, fb_rect_of_size(size), edge);
  if (!is_reduced(plan))
    return stage;
  stage = fb_reduce_stage(stage, plan->cell, FB_REDUCE_TENT);
  stage = fb_gate_stage(stage, plan->survey, plan->band, plan->cell, reach);
  if (!plan->folded)
    return keep ? fb_cache_stage(stage) : stage;
  const FbRect cells = {0, 0, (int)ceil(size.width / plan->cell.x - 1e-6),
                        (int)ceil(size.height / plan->cell.y - 1e-6)};
  const int margin = fb_edge_is_periodic(edge) ? 0 : 2; // as far as the tent shows the picture
  return fb_edge_stage(fb_cache_stage(stage), fb_rect_grow(cells, margin, margin), edge);
}

// A cell takes the mean share of its members. With depth, a band also shows beyond them, with the
// mean share of those around.
typedef struct {
  FbShares shares;
  const FbShares *of_pixels;
  const FbBand *band;
  FbStage *weights, *around;
} CellShares;

static FbPlane cell_shares_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const CellShares *self = (const CellShares *)shares;
  const FbBandKernels *kernels = fb_band_kernels();
  if (!self->weights) {
    const FbPlane plane = fb_shares_read(self->of_pixels, scratch, rect);
    for (int i = 0; i < rect.height; i++)
      kernels->drop_others(self->band, fb_plane_row(plane, i), rect.width);
    return plane;
  }
  const FbPlane plane = fb_plane_new(scratch, rect);
  const unsigned mark = fb_scratch_mark(scratch);
  const FbTile weights = fb_tile_new(scratch, rect), around = fb_tile_new(scratch, rect);
  fb_stage_fill(self->weights, scratch, &weights);
  if (self->around)
    fb_stage_fill(self->around, scratch, &around);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    kernels->mean_share(fb_tile_row(&weights, y), self->around ? fb_tile_row(&around, y) : NULL,
                        fb_plane_row(plane, y - rect.y), rect.width);
  fb_scratch_release(scratch, mark);
  return plane;
}

static bool cell_shares_prepare(FbShares *shares, FbRect rect, GCancellable *cancellable,
                                GError **error) {
  const CellShares *self = (const CellShares *)shares;
  return fb_stage_prepare(self->around, rect, cancellable, error) &&
         fb_stage_prepare(self->weights, rect, cancellable, error);
}

static void cell_shares_clear(FbShares *shares) {
  fb_stage_free(((CellShares *)shares)->around);
  fb_stage_free(((CellShares *)shares)->weights);
}

// The weights, smeared over at least a disc's reach.
static FbStage *smeared(const Plan *plan, FbStage *weights, FbSize disc, bool weights_are_kept) {
  const FbCellSize group = {disc.width + 2, disc.height + 2};
  FbStage *stage = fb_reduce_stage(fb_borrow_stage(weights), group, FB_REDUCE_TENT);
  if (!weights_are_kept) {
    const FbCellSize cell = {group.x * plan->cell.x, group.y * plan->cell.y};
    const FbSize tent = {(int)plan->cell.x, (int)plan->cell.y};
    stage = fb_cache_stage(fb_gate_stage(stage, plan->survey, plan->band, cell, tent));
  }
  return fb_enlarge_stage(stage, group);
}

static CellShares *cell_shares_new(const Plan *plan, FbSize disc) {
  const FbSurvey *survey = plan->survey;
  CellShares *self = g_new(CellShares, 1);
  *self = (CellShares){{cell_shares_read, cell_shares_prepare, cell_shares_clear},
                       survey->shares,
                       &survey->bands.at[plan->band]};
  if (!survey->with_depth && !is_reduced(plan))
    return self;
  // With depth, what lies past the border has the depth of what the edge mode shows there.
  const FbEdge edge = survey->blur.edge;
  const bool repeats = survey->with_depth && fb_edge_is_periodic(edge);
  const bool keep = plan->folded || MAX(plan->cell.x, plan->cell.y) >= SMALLEST_KEPT_CELL;
  self->weights = cells_of(plan, fb_weights_stage(survey, plan->band),
                           repeats ? edge : FB_EDGE_EXTEND, (FbSize){0}, keep);
  if (survey->with_depth)
    self->around = smeared(plan, self->weights, disc, keep);
  return self;
}

static FbStage *blurred(const Plan *plan, const FbLayer *layer, FbStage *cells) {
  FbStage *means = fb_gather_stage(cells, &layer->discs, layer->shares);
  return is_reduced(plan) ? fb_enlarge_stage(means, plan->cell) : means;
}

void fb_layer_init(FbLayer *layer, FbSurvey *survey, int band) {
  const Plan plan = plan_of(survey, band);
  const FbBlur *blur = &survey->blur;
  const FbBand *own = &survey->bands.at[band];
  const FbSize reach = fb_varying_reach(blur, own->most);
  *layer = (FbLayer){
      .reach = survey->with_depth ? reach : (FbSize){0},
      .discs =
          fb_discs_new(radius_in_cells(blur->radius_x, plan.cell.x, own),
                       radius_in_cells(blur->radius_y, plan.cell.y, own), own->least, own->most),
  };
  CellShares *shares = cell_shares_new(&plan, layer->discs.reach);
  layer->shares = &shares->shares;
  if (survey->with_depth) {
    FbStage *members = fb_members_stage(survey, band);
    layer->members = blurred(&plan, layer, cells_of(&plan, members, blur->edge, (FbSize){0}, true));
    layer->coverage = blurred(&plan, layer, fb_borrow_stage(shares->weights));
  }
  if (!survey->with_depth || own->in_front) {
    const FbSize read = {layer->reach.width + reach.width, layer->reach.height + reach.height};
    FbStage *source = fb_borrow_stage(survey->source);
    layer->everything = blurred(&plan, layer, cells_of(&plan, source, blur->edge, read, true));
  }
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
