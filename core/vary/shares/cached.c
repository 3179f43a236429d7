// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/shares/cached.h"

#include "core/stages/cache.h"

#include <string.h>

// Four neighbouring shares make one working pixel, so that the cache of pixels can hold them.
typedef struct {
  FbStage stage;
  const FbShares *shares;
  int width;
} Pack;

static FbRect packed(FbRect rect) {
  return (FbRect){rect.x / 4, rect.y, (fb_rect_right(rect) + 3) / 4 - rect.x / 4, rect.height};
}

static void pack_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Pack *self = (const Pack *)stage;
  FbRect rect = tile->rect;
  rect.x *= 4;
  rect.width = MIN(4 * rect.width, self->width - rect.x);
  const FbPlane plane = fb_shares_read(self->shares, scratch, rect);
  for (int i = 0; i < rect.height; i++)
    memcpy(fb_tile_row(tile, rect.y + i), fb_plane_row(plane, i),
           sizeof(float) * (size_t)rect.width);
}

typedef struct {
  FbShares shares;
  FbShares *inner;
  FbStage *cache;
  FbRect held;
} Cached;

static FbPlane cached_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const Cached *self = (const Cached *)shares;
  if (!fb_rect_contains(self->held, rect))
    return fb_shares_read(self->inner, scratch, rect);
  const FbTile tile = fb_tile_new(scratch, packed(rect));
  fb_stage_fill(self->cache, scratch, &tile);
  return (FbPlane){tile.pixels + rect.x % 4, tile.stride};
}

static bool cached_prepare(FbShares *shares, FbRect rect, GCancellable *cancellable,
                           GError **error) {
  Cached *self = (Cached *)shares;
  const bool done = fb_stage_prepare(self->cache, packed(rect), cancellable, error);
  self->held = done ? rect : (FbRect){0};
  return done;
}

static void cached_clear(FbShares *shares) {
  fb_stage_free(((Cached *)shares)->cache);
  fb_shares_free(((Cached *)shares)->inner);
}

FbShares *fb_cached_shares(FbShares *shares, FbSize size) {
  static const FbStageClass pack_class = {.fill = pack_fill};
  Pack *pack = fb_stage_new(Pack, &pack_class, NULL);
  pack->shares = shares;
  pack->width = size.width;
  pack->stage.tile_size = (FbSize){128, 64};
  Cached *self = g_new(Cached, 1);
  *self =
      (Cached){{cached_read, cached_prepare, cached_clear}, shares, fb_cache_stage(&pack->stage)};
  return &self->shares;
}
