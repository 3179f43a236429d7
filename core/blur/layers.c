// SPDX-License-Identifier: GPL-3.0-or-later
// The layers of a varying blur. Each band of the CoC is blurred at its own level:
//
//   picture ─ × membership ─ downsample ─ cache ─┐
//                                                ├─ gather ─ sharpen ─ upsample
//   CoC ───── weights ────── downsample ─ cache ─┘
//
// A low-resolution pixel takes the mean CoC of the band's members in it. Beside them, where their
// blur spills, it takes that of the members around, by normalized convolution. A band with a coarse
// level is made twice in this way, and refine-layer.c chooses between the two.
#include "core/blur/layers.h"

// ---- The foreground's outline

typedef struct {
  FbStage stage;
  FbRect whole;
} Dilation;

static FbRect dilation_needs(const FbStage *stage, int input, FbRect rect) {
  return fb_rect_intersect(fb_rect_grow(rect, 1, 1), ((const Dilation *)stage)->whole);
}

// A pixel on an outline holds some of the nearer thing's color, whichever depth it was given, and
// would be left behind as a sharp trace of it. Hence a separable 3 × 3 minimum of negative values.
static void dilation_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbLayerKernels *kernels = fb_layer_kernels();
  const FbRect rect = tile->rect, from = dilation_needs(stage, 0, rect);
  const FbTile coc = fb_stage_read(stage->inputs[0], scratch, from);
  float *columns = fb_scratch_new(scratch, float, from.width + 2 + FB_ROW_SLACK) + 1;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    kernels->foremost(fb_tile_row(&coc, MAX(y - 1, from.y)), fb_tile_row(&coc, y),
                      fb_tile_row(&coc, MIN(y + 1, fb_rect_bottom(from) - 1)), columns, from.width);
    columns[-1] = columns[from.width] = INFINITY;
    const float *middle = columns + (rect.x - from.x);
    kernels->foremost(middle - 1, middle, middle + 1, fb_tile_row(tile, y), rect.width);
  }
}

FbStage *fb_dilate_foreground_stage(FbStage *coc, FbSize size) {
  static const FbStageClass class = {.fill = dilation_fill, .needs = dilation_needs};
  Dilation *self = fb_stage_new(Dilation, &class, coc);
  self->whole = fb_rect_of_size(size);
  self->stage.tile_size = (FbSize){512, 64};
  return &self->stage;
}

// ---- Membership

typedef enum {
  MEMBERS_COLORS,   // the picture, times how much each pixel belongs to the band
  MEMBERS_COVERAGE, // the same of a white picture
  MEMBERS_WEIGHTS,  // see FbLayerKernels
} MembersKind;

typedef struct {
  FbStage stage; // inputs: the occupancy, and the stages below
  MembersKind kind;
  int number;
  FbBand band;
  const FbStage *coc, *picture, *near_coc, *shares;
} Members;

static void fill_member_run(const Members *self, FbScratch *scratch, FbMembership membership,
                            const FbTile *tile) {
  const FbLayerKernels *kernels = fb_layer_kernels();
  const FbRect rect = tile->rect;
  const bool weighs = self->kind == MEMBERS_WEIGHTS;
  if (self->kind == MEMBERS_COLORS)
    fb_stage_fill(self->picture, scratch, tile);
  for (int y = rect.y; self->kind == MEMBERS_COVERAGE && y < fb_rect_bottom(rect); y++)
    for (int i = 0; i < 4 * rect.width; i++)
      fb_tile_row(tile, y)[i] = 1;
  if (membership == FB_ONLY_MEMBERS && !weighs)
    return;

  const FbTile coc = fb_lookaside_read(self->coc, scratch, rect);
  if (membership != FB_FRINGED_MEMBERS) {
    for (int y = rect.y; y < fb_rect_bottom(rect); y++)
      (weighs ? kernels->weigh_members : kernels->keep_members)(&self->band, fb_tile_row(&coc, y),
                                                                fb_tile_row(tile, y), rect.width);
    return;
  }
  const FbTile near = fb_stage_read(self->near_coc, scratch, rect);
  const FbTile shares = fb_stage_read(self->shares, scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    (weighs ? kernels->weigh_parts
            : kernels->keep_parts)(&self->band, fb_tile_row(&coc, y), fb_tile_row(&near, y),
                                   fb_tile_row(&shares, y), fb_tile_row(tile, y), rect.width);
}

// A run may spill into the one on its right, which is filled after it.
static void members_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Members *self = (const Members *)stage;
  const unsigned mark = fb_scratch_mark(scratch);
  for (FbMemberRun run = {0};
       fb_occupancy_next_run(stage->inputs[0], self->number, tile->rect, &run);) {
    const FbTile part = fb_tile_part(tile, run.rect);
    if (run.membership == FB_NO_MEMBERS)
      fb_tile_clear(&part);
    else
      fill_member_run(self, scratch, run.membership, &part);
    fb_scratch_release(scratch, mark);
  }
}

// Nothing else that it reads needs preparing.
static FbRect members_needs(const FbStage *stage, int input, FbRect rect) {
  return input == 0 ? fb_cells_of(rect) : (FbRect){0};
}

static FbStage *members_stage(const FbLayerInputs *inputs, int band, MembersKind kind) {
  static const FbStageClass class = {.fill = members_fill, .needs = members_needs};
  const FbFringe fringe = inputs->fringe;
  Members *self = fb_stage_new(Members, &class, fb_stage_ref(inputs->occupancy));
  FbStage *const others[] = {inputs->coc, inputs->source, fringe.shares, fringe.coc};
  for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
    if (others[i])
      fb_stage_add_input(&self->stage, fb_stage_ref(others[i]));
  *self = (Members){self->stage, kind,
                    band,        inputs->plan->bands.at[band],
                    inputs->coc, inputs->source,
                    fringe.coc,  kind == MEMBERS_COLORS ? fringe.shares : fringe.where};
  self->stage.channels = kind == MEMBERS_WEIGHTS ? 2 : 4;
  return &self->stage;
}

// ---- One layer, at one level

typedef struct {
  const FbLayerInputs *inputs;
  int band;
  FbLevel level;
  FbGatherTable *table;
  FbStage *weights;
} Layer;

static void layer_clear(Layer *layer) {
  g_clear_pointer(&layer->table, fb_gather_table_unref);
  fb_stage_unref(layer->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layer, layer_clear)

// `picture` at the layer's level and edge-extended, good within `reach` full-size pixels of the
// band.
static FbStage *layer_downsample(const Layer *layer, FbStage *picture, FbEdge edge, FbSize reach) {
  const FbLevel *level = &layer->level;
  FbStage *stage = fb_edge_stage(picture, fb_rect_of_size(layer->inputs->plan->blur.size), edge);
  if (!level->downsampled)
    return stage;
  stage = fb_gate_stage(fb_downsample_stage(stage, level->factor, FB_TENT_FILTER),
                        fb_stage_ref(layer->inputs->occupancy), layer->band, level->factor, reach);
  if (level->is_cached)
    return fb_level_extend(level, fb_cache_stage(stage), edge);
  const FbSize past = layer->table->reach;
  return fb_block_stage(
      stage, fb_rect_grow(fb_rect_of_size(level->size), 3 * past.width + 8, 3 * past.height + 8),
      layer->inputs->blocks);
}

static Layer layer_at(const FbLayerInputs *inputs, int band, FbLevel level) {
  const FbBlur *blur = &inputs->plan->blur;
  const FbBand *own = &inputs->plan->bands.at[band];
  Layer layer = {inputs, band, level, fb_gather_table_new(level.aperture, own->least, own->most)};
  // Under a signed CoC, what lies past the border has the depth of what the edge mode shows there.
  const bool repeats = blur->coc == FB_COC_SIGNED && fb_edge_is_periodic(blur->edge);
  layer.weights = layer_downsample(&layer, members_stage(inputs, band, MEMBERS_WEIGHTS),
                                   repeats ? blur->edge : FB_EDGE_EXTEND, (FbSize){0});
  return layer;
}

// The weights, downsampled by another `smear` of the layer's own pixels.
typedef struct {
  FbStage *stage;
  FbFactor factor; // in all
} Smeared;

static Smeared smeared(const Layer *layer, FbFactor smear) {
  const FbFactor own = layer->level.factor, factor = {smear.x * own.x, smear.y * own.y};
  FbStage *stage = fb_downsample_stage(fb_stage_ref(layer->weights), smear, FB_TENT_FILTER);
  if (layer->level.is_cached)
    return (Smeared){stage, factor};
  stage = fb_gate_stage(stage, fb_stage_ref(layer->inputs->occupancy), layer->band, factor,
                        (FbSize){(int)own.x, (int)own.y});
  return (Smeared){fb_cache_stage(stage), factor};
}

// Inputs: the weights smeared, and the weights.
static void mean_coc_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  const FbTile around = fb_stage_read(stage->inputs[0], scratch, rect);
  const FbTile weights = fb_stage_read(stage->inputs[1], scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_layer_kernels()->mean_coc(fb_tile_row(&weights, y), fb_tile_row(&around, y),
                                 fb_tile_row(tile, y), rect.width);
}

// The CoC at the layer's level: -1 as far from the members as `around` is blank.
static FbStage *layer_coc(const Layer *layer, Smeared around) {
  static const FbStageClass class = {.fill = mean_coc_fill};
  const FbLayerInputs *inputs = layer->inputs;
  const FbBand *own = &inputs->plan->bands.at[layer->band];
  if (inputs->plan->blur.coc == FB_COC_FLAT && !layer->level.downsampled)
    return fb_point_stage(fb_stage_ref(inputs->coc), fb_layer_kernels()->drop_others, own,
                          sizeof *own);
  const FbFactor smear = {around.factor.x / layer->level.factor.x,
                          around.factor.y / layer->level.factor.y};
  FbStage *stage =
      fb_stage_new(FbStage, &class, fb_upsample_stage(fb_stage_ref(around.stage), smear),
                   fb_stage_ref(layer->weights));
  stage->channels = 1;
  return stage;
}

// Makes all parts but FB_LAYER_CLOSE.
static void blur_layer(const Layer *layer, Smeared around, FbStage *parts[FB_N_LAYER_PARTS]) {
  const FbLayerInputs *inputs = layer->inputs;
  const FbBlur *blur = &inputs->plan->blur;
  const FbBand *own = &inputs->plan->bands.at[layer->band];
  const FbLevel *level = &layer->level;
  const bool is_signed = blur->coc == FB_COC_SIGNED;
  if (!is_signed || own->in_front) {
    const FbSize reach = fb_layer_reach(blur, own->most);
    const int reaches = is_signed ? 2 : 1;
    parts[FB_LAYER_MEAN] =
        layer_downsample(layer, fb_stage_ref(inputs->source), blur->edge,
                         (FbSize){reaches * reach.width, reaches * reach.height});
  }
  if (is_signed) {
    parts[FB_LAYER_MEMBERS] = layer_downsample(
        layer, members_stage(inputs, layer->band, MEMBERS_COLORS), blur->edge, (FbSize){0});
    parts[FB_LAYER_COVERAGE] = layer_downsample(
        layer, members_stage(inputs, layer->band, MEMBERS_COVERAGE),
        fb_edge_is_periodic(blur->edge) ? blur->edge : FB_EDGE_EXTEND, (FbSize){0});
  }
  g_autoptr(FbStage) coc = layer_coc(layer, around);
  for (FbStage **part = parts; part < parts + FB_LAYER_CLOSE; part++) {
    if (*part)
      *part = fb_gather_stage(*part, fb_stage_ref(coc), layer->table);
    if (*part && level->downsampled)
      *part = fb_upsample_stage(fb_sharpen_stage(*part, level->factor, level->sharpening),
                                level->factor);
  }
}

void fb_layer_stages(const FbLayerInputs *inputs, int band, FbStage *parts[FB_N_LAYER_PARTS]) {
  const FbBlurPlan *plan = inputs->plan;
  const FbBand *own = &plan->bands.at[band];
  const FbCoarseLevel coarse = fb_plan_coarse_level(&plan->blur, own);
  g_auto(Layer) layer =
      layer_at(inputs, band, coarse.contrast > 0 ? coarse.level : plan->levels[band]);

  // Under a signed CoC, a band shows as far past its members as its apertures reach.
  const FbSize reach = layer.table->reach;
  const FbSize beyond =
      plan->blur.coc == FB_COC_SIGNED ? reach : (FbSize){FB_SHARPEN_REACH, FB_SHARPEN_REACH};
  const Smeared around = smeared(&layer, (FbFactor){beyond.width + 2, beyond.height + 2});
  memset(parts, 0, sizeof(FbStage *[FB_N_LAYER_PARTS]));
  blur_layer(&layer, around, parts);
  if (coarse.contrast > 0) {
    g_auto(Layer) fine = layer_at(inputs, band, plan->levels[band]);
    FbStage *fine_parts[FB_N_LAYER_PARTS] = {0};
    blur_layer(&fine, around, fine_parts);
    g_autoptr(FbStage) estimate = fb_layer_estimate_stage(layer_coc(&layer, around), inputs, band);
    for (int part = 0; part < FB_N_LAYER_PARTS; part++)
      if (parts[part])
        parts[part] = fb_refined_layer_stage(parts[part], fine_parts[part], estimate);
  }
  fb_stage_unref(around.stage);

  // The tent and the upsampling together reach twice this far, which is within the band's reach.
  const FbFactor close = {MAX(reach.width * 2 / 5, 1), MAX(reach.height * 2 / 5, 1)};
  if (inputs->fringe.where && own->in_front && close.x * close.y >= 9) {
    const Smeared weights = smeared(&layer, close);
    parts[FB_LAYER_CLOSE] = fb_upsample_stage(weights.stage, weights.factor);
  }
}
