// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/base/scratch.h"
#include "core/pixels/codec.h"
#include "core/pixels/picture.h"

#include <stddef.h>

// Working pixels (see codec.h). Each row has FB_ROW_SLACK more that a stage may overwrite.
typedef struct {
  FbRect rect;
  float *pixels;
  ptrdiff_t stride; // in floats; may be negative
} FbTile;

FbTile fb_tile_new(FbScratch *scratch, FbRect rect);

static inline float *fb_tile_at(const FbTile *tile, int x, int y) {
  return tile->pixels + (y - tile->rect.y) * tile->stride + (ptrdiff_t)4 * (x - tile->rect.x);
}

static inline float *fb_tile_row(const FbTile *tile, int y) {
  return fb_tile_at(tile, tile->rect.x, y);
}

static inline FbTile fb_tile_part(const FbTile *tile, FbRect rect) {
  return (FbTile){rect, fb_tile_at(tile, rect.x, rect.y), tile->stride};
}

// The tile's pixels, and the same ones of a picture that holds them.
static inline FbRows fb_tile_rows(const FbTile *tile, const FbPicture *picture) {
  return (FbRows){fb_picture_at(picture, tile->rect.x, tile->rect.y),
                  (ptrdiff_t)picture->stride,
                  tile->pixels,
                  tile->stride,
                  {tile->rect.width, tile->rect.height}};
}

void fb_tile_clear(const FbTile *tile);
