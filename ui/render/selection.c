// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/selection.h"

#include "core/frost/mean.h"
#include "core/stages/source.h"

#include <string.h>

typedef struct {
  FbStage stage;
  FbStage *original, *coverage;
} Selection;

// In linear light, with each colour weighted by its alpha.
static void mix_pixel(float *result, const float *original, float coverage) {
  const float new_part = result[3] * coverage, old_part = original[3] * (1 - coverage);
  const float alpha = new_part + old_part;
  const float share = alpha > 0 ? new_part / alpha : 0;
  for (int c = 0; c < 3; c++)
    result[c] = original[c] + (result[c] - original[c]) * share;
  result[3] = alpha;
}

static void mix_row(float *result, const float *original, const float *coverage, int count) {
  for (ptrdiff_t i = 0; i < 4 * (ptrdiff_t)count; i += 4)
    if (coverage[i] <= 0)
      memcpy(result + i, original + i, sizeof(float[4]));
    else if (coverage[i] < 1)
      mix_pixel(result + i, original + i, coverage[i]);
}

static void fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Selection *self = (const Selection *)stage;
  fb_stage_fill(stage->input, scratch, tile);
  const FbTile original = fb_tile_new(scratch, tile->rect);
  const FbTile coverage = fb_tile_new(scratch, tile->rect);
  fb_stage_fill(self->original, scratch, &original);
  fb_stage_fill(self->coverage, scratch, &coverage);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    mix_row(fb_tile_row(tile, y), fb_tile_row(&original, y), fb_tile_row(&coverage, y),
            tile->rect.width);
}

static void clear(FbStage *stage) {
  const Selection *self = (const Selection *)stage;
  fb_stage_free(self->original);
  fb_stage_free(self->coverage);
}

FbStage *fb_through_selection(const FbJob *job, FbStage *result, GError **error) {
  static const FbStageClass class = {.fill = fill, .clear = clear};
  Selection *self = fb_stage_new(Selection, &class, result);
  g_autoptr(FbStage) stage = &self->stage;
  self->original = fb_source_stage(job, job->inputs->picture, "picture", FB_STRAIGHT, error);
  if (self->original)
    self->coverage = fb_selection_stage(job, error);
  return self->coverage ? g_steal_pointer(&stage) : NULL;
}
