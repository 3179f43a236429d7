// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/discs/gather.h"

#include "core/vary/discs/gather-kernels.h"

#include <limits.h>
#include <math.h>

// Turns the shares of `rect` into positions, and returns the pixels that their discs cover.
static FbRect locate(const FbDiscs *discs, FbPlane shares, FbRect rect, FbSpan *spans) {
  FbRect covered = {0};
  for (int i = 0; i < rect.height; i++) {
    const FbSpan span = spans[i] =
        fb_gather_kernels()->locate(discs, fb_plane_row(shares, i), rect.width);
    const FbRect row = {rect.x + span.first, rect.y + i, span.end - span.first, 1};
    if (row.width > 0)
      covered = fb_rect_union(covered, fb_rect_grow(row, span.reach.width, span.reach.height));
  }
  return covered;
}

// Columns of the picture.
typedef struct {
  int first, end;
} Stretch;

static const Stretch nowhere = {INT_MAX / 2, INT_MIN / 2};

// From the first pixel of a row that is not transparent to the last.
static Stretch paint_in(const FbTile *pixels, int y) {
  Stretch paint = {pixels->rect.x, fb_rect_right(pixels->rect)};
  while (paint.first < paint.end && fb_tile_at(pixels, paint.first, y)[3] == 0)
    paint.first++;
  while (paint.first < paint.end && fb_tile_at(pixels, paint.end - 1, y)[3] == 0)
    paint.end--;
  return paint.first < paint.end ? paint : nowhere;
}

// Where a disc of this reach can touch the paint of the rows around `paint`.
static Stretch near_paint(const Stretch *paint, FbSize reach) {
  Stretch near = nowhere;
  for (int dy = -reach.height; dy <= reach.height; dy++) {
    const float up = (float)MAX(ABS(dy) - 1, 0) / (float)(reach.height + 1);
    const int dx = (int)((float)(reach.width + 1) * sqrtf(1 - up * up)) + 1;
    near = (Stretch){MIN(near.first, paint[dy].first - dx), MAX(near.end, paint[dy].end + dx)};
  }
  return near;
}

// A layer of depth is mostly empty, and a disc with nothing in it needs no sum.
static void drop_empty_discs(const FbTile *pixels, const FbSpan *spans, FbPlane positions,
                             FbRect rect, FbScratch *scratch) {
  Stretch *paint = fb_scratch_new(scratch, Stretch, pixels->rect.height);
  for (int i = 0; i < pixels->rect.height; i++)
    paint[i] = paint_in(pixels, pixels->rect.y + i);
  for (int i = 0; i < rect.height; i++) {
    if (spans[i].first >= spans[i].end)
      continue;
    const Stretch near = near_paint(paint + (rect.y + i - pixels->rect.y), spans[i].reach);
    float *row = fb_plane_row(positions, i);
    for (int x = 0; x < MIN(near.first - rect.x, rect.width); x++)
      row[x] = -1;
    for (int x = MAX(near.end - rect.x, 0); x < rect.width; x++)
      row[x] = -1;
  }
}

static void sum_discs(const FbDiscs *discs, FbPlane positions, const FbTile *pixels,
                      FbScratch *scratch, const FbTile *tile) {
  const FbRect rect = tile->rect;
  float *table =
      fb_scratch_new(scratch, float, (size_t)discs->table_stride *(discs->reach.height + 1U));
  for (int x = 0; x < rect.width; x += FB_GATHER_CHUNK)
    for (int y = 0; y < rect.height; y++) {
      const FbRect chunk = {rect.x + x, rect.y + y, MIN(FB_GATHER_CHUNK, rect.width - x), 1};
      const FbTile means = fb_tile_part(tile, chunk);
      fb_gather_kernels()->gather(discs, fb_plane_row(positions, y) + x, pixels, table, &means);
    }
}

typedef struct {
  FbStage stage;
  const FbDiscs *discs;
  FbShares *shares;
} Gather;

static FbRect gather_needs(const FbStage *stage, FbRect rect) {
  const FbSize reach = ((const Gather *)stage)->discs->reach;
  return fb_rect_grow(rect, reach.width, reach.height);
}

static void gather_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Gather *self = (const Gather *)stage;
  const FbPlane positions = fb_shares_read(self->shares, scratch, tile->rect);
  FbSpan *spans = fb_scratch_new(scratch, FbSpan, tile->rect.height);
  const FbRect covered = locate(self->discs, positions, tile->rect, spans);
  if (fb_rect_is_empty(covered)) {
    fb_tile_clear(tile);
    return;
  }
  const FbTile pixels = fb_tile_new(scratch, covered);
  fb_stage_fill(stage->input, scratch, &pixels);
  drop_empty_discs(&pixels, spans, positions, tile->rect, scratch);
  sum_discs(self->discs, positions, &pixels, scratch, tile);
}

static bool gather_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  return fb_shares_prepare(((Gather *)stage)->shares, rect, cancellable, error) &&
         fb_stage_prepare(stage->input, gather_needs(stage, rect), cancellable, error);
}

static const FbStageClass gather_class = {
    .fill = gather_fill, .needs = gather_needs, .prepare = gather_prepare};

FbStage *fb_gather_stage(FbStage *input, const FbDiscs *discs, FbShares *shares) {
  Gather *self = fb_stage_new(Gather, &gather_class, input);
  self->discs = discs;
  self->shares = shares;
  return &self->stage;
}
