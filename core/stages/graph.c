// SPDX-License-Identifier: GPL-3.0-or-later
// Demand-driven evaluation, in two passes. Preparing goes up the graph on one thread, telling each
// stage what will be asked of it, so that caches can fill themselves in parallel. Filling then
// pulls each tile through the graph on one thread, while its pixels are in that core's cache.
#include "core/stages/stages.h"

// Wide for the memory prefetcher, and small enough for the level 2 cache.
static const FbSize plain_tile_size = {4096, 3};

FbTile fb_tile_new(FbScratch *scratch, FbRect rect, int channels) {
  // An odd number of cache lines keeps a column of pixels from falling into a few cache sets.
  const ptrdiff_t stride = fb_round_up(channels * rect.width + 4 * FB_ROW_SLACK, 32) + 16;
  return (FbTile){rect, fb_scratch_new(scratch, float, (stride * rect.height)), stride, channels};
}

void fb_tile_clear(const FbTile *tile) {
  for (int y = tile->rect.y; y < fb_rect_bottom(tile->rect); y++)
    memset(fb_tile_row(tile, y), 0, fb_tile_row_bytes(tile));
}

void *fb_stage_alloc(size_t size, const FbStageClass *class, FbStage *const inputs[],
                     int n_inputs) {
  bool whole = true;
  for (int i = 0; i < n_inputs; i++)
    whole = whole && inputs[i];
  if (!whole) {
    for (int i = 0; i < n_inputs; i++)
      fb_stage_unref(inputs[i]);
    return NULL;
  }
  FbStage *stage = g_malloc0(size);
  *stage = (FbStage){class, .channels = 4, .references = 1, .tile_size = plain_tile_size};
  if (n_inputs > 0) {
    stage->channels = inputs[0]->channels;
    stage->tile_size = inputs[0]->tile_size;
    stage->band = inputs[0]->band;
  }
  for (int i = 0; i < n_inputs; i++)
    fb_stage_add_input(stage, inputs[i]);
  return stage;
}

int fb_stage_add_input(FbStage *stage, FbStage *input) {
  stage->inputs = g_renew(FbStage *, stage->inputs, stage->n_inputs + 1);
  stage->inputs[stage->n_inputs] = input;
  if (!stage->strip)
    stage->strip = input->strip;
  return stage->n_inputs++;
}

FbStage *fb_stage_ref(FbStage *stage) {
  if (stage)
    stage->references++;
  return stage;
}

// NOLINTNEXTLINE(misc-no-recursion): a graph is a few dozen stages deep at most
void fb_stage_unref(FbStage *stage) {
  if (!stage || --stage->references > 0)
    return;
  if (stage->class->clear)
    stage->class->clear(stage);
  for (int i = 0; i < stage->n_inputs; i++)
    fb_stage_unref(stage->inputs[i]);
  g_free(stage->inputs);
  g_free(stage);
}

FbRect fb_stage_needs(const FbStage *stage, int input, FbRect rect) {
  return stage->class->needs && !fb_rect_is_empty(rect) ? stage->class->needs(stage, input, rect)
                                                        : rect;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool fb_stage_prepare_input(FbStage *stage, int input, FbRect rect, GCancellable *cancellable,
                            GError **error) {
  return fb_stage_prepare(stage->inputs[input], fb_stage_needs(stage, input, rect), cancellable,
                          error);
}

// NOLINTNEXTLINE(misc-no-recursion)
bool fb_stage_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  if (fb_rect_is_empty(rect))
    return true;
  if (stage->class->prepare)
    return stage->class->prepare(stage, rect, cancellable, error);
  for (int i = 0; i < stage->n_inputs; i++)
    if (!fb_stage_prepare_input(stage, i, rect, cancellable, error))
      return false;
  return true;
}

void fb_stage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const unsigned mark = fb_scratch_mark(scratch);
  g_assert(tile->channels == stage->channels);
  stage->class->fill(stage, scratch, tile);
  fb_scratch_release(scratch, mark);
}

FbTile fb_stage_read(const FbStage *stage, FbScratch *scratch, FbRect rect) {
  const FbTile tile = fb_tile_new(scratch, rect, stage->channels);
  fb_stage_fill(stage, scratch, &tile);
  return tile;
}

bool fb_stage_next_squares(const FbStage *sparse, FbScratch *scratch, FbRect rect, FbSquares *run) {
  enum { SIDE = 32 };
  const FbRect last = run->rect;
  const bool goes_on = !fb_rect_is_empty(last) && fb_rect_right(last) < fb_rect_right(rect);
  const int x = goes_on ? fb_rect_right(last) : rect.x;
  const int y = goes_on ? last.y : fb_rect_is_empty(last) ? rect.y : fb_rect_bottom(last);
  if (rect.width <= 0 || y >= fb_rect_bottom(rect))
    return false;
  *run = (FbSquares){rect, true};
  if (fb_rect_is_empty(last) && (!sparse || sparse->class->is_blank(sparse, scratch, rect)))
    return true;
  int end = x;
  for (; end < fb_rect_right(rect); end += SIDE) {
    const bool blank = sparse->class->is_blank(
        sparse, scratch, fb_rect_intersect((FbRect){end, y, SIDE, SIDE}, rect));
    if (end > x && blank != run->blank)
      break;
    run->blank = blank;
  }
  run->rect = fb_rect_intersect((FbRect){x, y, end - x, SIDE}, rect);
  return true;
}

// ---- Point operations

typedef struct {
  FbStage stage;
  FbPointFunc func;
  max_align_t params[];
} PointStage;

static void point_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const PointStage *self = (const PointStage *)stage;
  const FbRect rect = tile->rect;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    self->func(self->params, (FbRect){rect.x, y, rect.width, 1}, fb_tile_row(tile, y));
}

FbStage *fb_point_stage(FbStage *input, FbPointFunc func, const void *params, size_t size) {
  static const FbStageClass class = {.fill = point_fill};
  PointStage *self = fb_stage_alloc(sizeof *self + size, &class, &input, 1);
  if (!self)
    return NULL;
  self->func = func;
  if (params)
    memcpy(self->params, params, size);
  return &self->stage;
}
