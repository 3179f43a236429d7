// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/files/upright.h"

#include "core/base/parallel.h"

#include <string.h>

typedef struct {
  const FbPicture *stored, *shown;
  bool transposed, from_right, from_bottom; // the last two are of the stored picture
} Turn;

static void turn_tile(FbRect tile, FbScratch *scratch, void *data) {
  const Turn *turn = data;
  const FbSize size = turn->stored->size;
  for (int y = tile.y; y < fb_rect_bottom(tile); y++)
    for (int x = tile.x; x < fb_rect_right(tile); x++) {
      const int column = turn->transposed ? y : x, row = turn->transposed ? x : y;
      memcpy(fb_picture_at(turn->shown, x, y),
             fb_picture_at(turn->stored, turn->from_right ? size.width - 1 - column : column,
                           turn->from_bottom ? size.height - 1 - row : row),
             (size_t)turn->stored->format->bytes_per_pixel);
    }
}

FbPicture *fb_picture_upright(const FbPicture *picture, int orientation, GError **error) {
  if (orientation < 2 || orientation > 8)
    return fb_picture_ref(picture);
  const int o = orientation;
  Turn turn = {picture, .transposed = o >= 5, .from_right = o == 2 || o == 3 || o == 7 || o == 8,
               .from_bottom = o == 3 || o == 4 || o == 6 || o == 7};
  const FbSize stored = picture->size;
  const FbSize size = turn.transposed ? (FbSize){stored.height, stored.width} : stored;
  g_autoptr(FbPicture) shown = fb_picture_new(picture->format, size, fb_rect_of_size(size), error);
  turn.shown = shown;
  if (!shown || !fb_parallel_tiles(shown->area, (FbSize){64, 64}, turn_tile, &turn, NULL, error))
    return NULL;
  return g_steal_pointer(&shown);
}
