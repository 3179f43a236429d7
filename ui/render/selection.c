// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/selection.h"

#include "core/frost/mean.h"
#include "core/stages/source.h"

#include <string.h>

// The input is the result, and the second the untouched layer.
typedef struct {
  FbStage stage;
  FbStage *coverage;
} Selection;

// In linear light, with each color weighted by its alpha.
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
  fb_stage_fill(stage->second, scratch, &original);
  fb_stage_fill(self->coverage, scratch, &coverage);
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    mix_row(fb_tile_row(tile, y), fb_tile_row(&original, y), fb_tile_row(&coverage, y),
            tile->rect.width);
}

static void clear(FbStage *stage) {
  fb_stage_free(((Selection *)stage)->coverage);
}

FbStage *fb_through_selection(const FbJob *job, FbStage *result, GError **error) {
  static const FbStageClass class = {.fill = fill, .clear = clear};
  FbStage *original = fb_source_stage(job, job->inputs->picture, "picture", FB_STRAIGHT, error);
  Selection *self = fb_stage_join(Selection, &class, result, original);
  if (!self)
    return NULL;
  g_autoptr(FbStage) stage = &self->stage;
  self->coverage = fb_selection_stage(job, error);
  return self->coverage ? g_steal_pointer(&stage) : NULL;
}
