// SPDX-License-Identifier: GPL-3.0-or-later
// What a long displacement samples. Copying all that a tile can reach would cost many times the
// tile, so each sample is read from where it lies. Time and memory then go with the bytes within
// reach, and the smallest of these serves:
//
// - the layer itself, if nothing has changed it;
// - the coarse mean, if nothing has bent that, and a long scatter hides its softness;
// - a cache, which for an 8-bit layer holds half floats. They are within 1/16 of a level.
#include "core/frost/private.h"

// Its first input is the cache, or else the decoded `layer`.
typedef struct {
  FbStage stage;
  FbPicture *layer;
  const FbFormat *format; // see FbPixelTable
  FbSize size;
  double scale[2];  // its pixels in one of the view
  int reach;        // in those
  int own, allowed; // the numbers of the inputs that give these, or 0
} Texture;

// ---- Packing for the caches

// Four halves lie in the bits of two floats.
static void halves_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbTile floats = fb_stage_read(stage->inputs[0], scratch, tile->rect);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    fb_codec_kernels()->floats_to_halves(fb_tile_row(&floats, y), (uint16_t *)fb_tile_row(tile, y),
                                         4 * tile->rect.width);
}

static void plane_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbTile gray = fb_stage_read(stage->inputs[0], scratch, tile->rect);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    fb_codec_kernels()->narrow(fb_tile_row(&gray, y), 1, fb_tile_row(tile, y), tile->rect.width);
}

static FbStage *packed_cache(FbStage *input, int channels) {
  static const FbStageClass classes[] = {[1] = {.fill = plane_fill}, [2] = {.fill = halves_fill}};
  FbStage *packed = fb_stage_new(FbStage, &classes[channels], input);
  if (packed)
    packed->channels = channels;
  return fb_cache_stage(packed);
}

// ---- The stage

static FbRect within_reach(const Texture *self, FbRect rect) {
  return fb_rect_grow(fb_coarse_rect(rect, self->scale), self->reach, self->reach);
}

static FbRect texture_needs(const FbStage *stage, int input, FbRect rect) {
  const Texture *self = (const Texture *)stage;
  return input > 0 && input == self->own
             ? rect
             : fb_edge_reads(fb_rect_of_size(self->size), FB_EDGE_MIRROR, within_reach(self, rect));
}

static const uint8_t *stored_at(const Texture *self, int x, int y) {
  return self->layer ? fb_picture_at(self->layer, x, y)
                     : (const uint8_t *)fb_cache_at(self->stage.inputs[0], x, y);
}

static void texture_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Texture *self = (const Texture *)stage;
  const FbRect rect = tile->rect;
  if (self->own || self->layer)
    fb_stage_fill(stage->inputs[self->own], scratch, tile);
  else if (!self->format)
    fb_tile_clear(tile);
  else
    for (int y = rect.y; y < fb_rect_bottom(rect); y++)
      fb_decode_row(self->format, stored_at(self, rect.x, y), fb_tile_row(tile, y), rect.width,
                    FB_STRAIGHT);
}

static int mirror_index(int position, int length) {
  const int at = (unsigned)position < (unsigned)length ? position : fb_modulo(position, 2 * length);
  return at < length ? at : 2 * length - 1 - at;
}

FbPixelTable fb_texture_table(const FbStage *texture, FbScratch *scratch, FbRect rect) {
  const Texture *self = (const Texture *)texture;
  const FbRect around = within_reach(self, rect), held = texture_needs(texture, 0, rect);
  if (self->layer)
    fb_picture_await(self->layer, fb_rect_bottom(held));
  const uint8_t **rows = fb_scratch_new(scratch, const uint8_t *, around.height);
  const float **allowed = fb_scratch_new(scratch, const float *, around.height);
  int32_t *columns = fb_scratch_new(scratch, int32_t, around.width);
  for (int i = 0; i < around.height; i++) {
    const int y = mirror_index(around.y + i, self->size.height);
    rows[i] = stored_at(self, held.x, y);
    allowed[i] = self->allowed ? fb_cache_at(texture->inputs[self->allowed], held.x, y) : NULL;
  }
  for (int i = 0; i < around.width; i++)
    columns[i] = mirror_index(around.x + i, self->size.width) - held.x;
  return (FbPixelTable){self->format,
                        rows + self->reach,
                        self->allowed ? allowed + self->reach : NULL,
                        columns + self->reach,
                        rect,
                        fb_coarse_places(scratch, rect.x, rect.width, self->scale[0]),
                        fb_coarse_places(scratch, rect.y, rect.height, self->scale[1]),
                        {(float)self->scale[0], (float)self->scale[1]}};
}

static void texture_clear(FbStage *stage) {
  g_clear_pointer(&((Texture *)stage)->layer, fb_picture_unref);
}

static bool mean_is_the_layer(const FbJob *job) {
  const FbFrostSettings *frost = fb_frost(job->settings);
  return (frost->radius.value == 0 || frost->mix == 0) && !fb_light_is_perceptual(job) &&
         !fb_view_is_scaled(job->view);
}

FbStage *fb_texture_stage(FbStage *graph, FbTextureUse use, const FbJob *job, GError **error) {
  static const FbStageClass class = {
      .fill = texture_fill, .needs = texture_needs, .clear = texture_clear};
  g_autoptr(FbStage) given = graph;
  const FbPicture *layer = job->inputs->picture;
  const FbSize view = job->view.size,
               size = use.is_mean && fb_scatters_far(fb_frost(job->settings), job->view)
                          ? fb_coarse_size(job)
                          : view;
  const bool is_coarse = size.width < view.width || size.height < view.height;
  const bool is_layer = use.is_mean && mean_is_the_layer(job);
  const bool has_halves = layer->format->type == FB_U8;
  FbStage *texels = is_coarse
                        ? fb_cache_stage(fb_premultiply_stage(fb_coarse_mean_stage(job, error)))
                    : is_layer   ? fb_stage_ref(graph)
                    : has_halves ? packed_cache(fb_stage_ref(graph), 2)
                                 : fb_cache_stage(fb_stage_ref(graph));
  Texture *self = fb_stage_new(Texture, &class, texels);
  if (!self)
    return NULL;
  g_autoptr(FbStage) stage = &self->stage;
  stage->channels = 4;
  stage->band = MAX(graph->band, graph->tile_size.height);
  // The tables are made for each tile, so it must not be small.
  stage->tile_size = (FbSize){256, FB_HOST_TILE};
  self->size = size;
  self->scale[0] = (double)size.width / view.width;
  self->scale[1] = (double)size.height / view.height;
  self->reach =
      1 + fb_displacement_reach(use.distance * MAX(size.width / (double)layer->size.width,
                                                   size.height / (double)layer->size.height));
  if (!is_coarse) {
    self->layer = is_layer ? fb_picture_ref(layer) : NULL;
    self->format =
        is_layer ? layer->format : fb_format_named(has_halves ? "RGBA half" : "RGBA float", NULL);
  } else if (use.shows_own) {
    FbStage *extended = fb_edge_stage(fb_stage_ref(texels), fb_rect_of_size(size), FB_EDGE_MIRROR);
    const FbFactor factor = {1 / self->scale[0], 1 / self->scale[1]};
    self->own =
        fb_stage_add_input(stage, fb_unpremultiply_stage(fb_upsample_stage(extended, factor)));
  }
  if (fb_samples_selection(job)) {
    FbStage *allowed = packed_cache(fb_selection_stage(job, error), 1);
    if (!allowed)
      return NULL;
    self->allowed = fb_stage_add_input(stage, allowed);
  }
  return g_steal_pointer(&stage);
}
