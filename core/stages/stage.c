// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/stages/stage.h"

// Wide for the memory prefetcher, and small enough for the level 2 cache.
static const FbSize plain_tile_size = {4096, 3};

void *fb_stage_alloc(size_t size, const FbStageClass *class, FbStage *input) {
  FbStage *stage = g_malloc0(size);
  *stage = (FbStage){class, input, .tile_size = plain_tile_size};
  if (input) {
    stage->tile_size = input->tile_size;
    stage->band = input->band;
    stage->strip = input->strip;
  }
  return stage;
}

void *fb_stage_alloc_joining(size_t size, const FbStageClass *class, FbStage *input,
                             FbStage *second) {
  if (!input || !second) {
    fb_stage_free(input);
    fb_stage_free(second);
    return NULL;
  }
  FbStage *stage = fb_stage_alloc(size, class, input);
  stage->second = second;
  if (!stage->strip)
    stage->strip = second->strip;
  return stage;
}

FbStage *fb_stage_share(FbStage *stage) {
  stage->other_owners++;
  return stage;
}

// NOLINTNEXTLINE(misc-no-recursion): chains are a few dozen stages long at most
void fb_stage_free(FbStage *stage) {
  if (!stage || stage->other_owners-- > 0)
    return;
  if (stage->class->clear)
    stage->class->clear(stage);
  fb_stage_free(stage->input);
  fb_stage_free(stage->second);
  g_free(stage);
}

void fb_stage_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const unsigned mark = fb_scratch_mark(scratch);
  stage->class->fill(stage, scratch, tile);
  fb_scratch_release(scratch, mark);
}

static FbRect needs(const FbStage *stage, FbRect rect) {
  return stage->class->needs && !fb_rect_is_empty(rect) ? stage->class->needs(stage, rect) : rect;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool fb_stage_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  if (!stage || fb_rect_is_empty(rect))
    return true;
  if (stage->class->prepare)
    return stage->class->prepare(stage, rect, cancellable, error);
  return fb_stage_prepare(stage->input, needs(stage, rect), cancellable, error) &&
         fb_stage_prepare(stage->second, rect, cancellable, error);
}

// NOLINTNEXTLINE(misc-no-recursion)
FbRect fb_stage_reads(const FbStage *stage, FbRect rect) {
  if (!stage)
    return rect;
  const FbRect first = fb_stage_reads(stage->input, needs(stage, rect));
  return stage->second ? fb_rect_union(first, fb_stage_reads(stage->second, rect)) : first;
}
