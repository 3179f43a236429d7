// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/center.h"

#include "core/depth/holes.h"
#include "core/pixels/codec.h"

enum { COARSEST = 128, FINEST = 2048 };

typedef struct {
  const FbDepth *depth;
  FbView view;
  int x, y;
  bool found;
} Search;

// How far each pixel of the view is from the sky.
static float *measure_room(const Search *search, FbScratch *scratch) {
  const FbSize size = search->view.size;
  const int stride = size.width + FB_ROW_SLACK;
  float *room = fb_scratch_new(scratch, float, (ptrdiff_t)stride *size.height);
  fb_depth_read(search->depth, scratch, search->view, fb_rect_of_size(size), room, stride);
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      room[y * size.width + x] = isinf(room[y * stride + x]) ? 0 : INFINITY;
  fb_spread_cheapest(size, room, NULL, NULL);
  return room;
}

static void search_view(FbScratch *scratch, void *data) {
  Search *search = data;
  const FbSize size = search->view.size, layer = search->view.layer;
  const float *room = measure_room(search, scratch);
  float widest = 0;
  for (int i = 0; i < size.width * size.height; i++)
    widest = MAX(widest, room[i]);
  const float enough = MIN(0.75F * widest, 0.04F * (float)MAX(size.width, size.height));
  const int from_x = search->x, from_y = search->y;
  double closest = INFINITY;
  for (int i = 0; i < size.width * size.height; i++) {
    if (room[i] == 0 || room[i] < enough)
      continue;
    const int x = fb_cell_at_middle(i % size.width, size.width, layer.width);
    const int y = fb_cell_at_middle(i / size.width, size.height, layer.height);
    const double distance = pow(x - from_x, 2) + pow(y - from_y, 2);
    if (distance < closest) {
      closest = distance;
      *search = (Search){search->depth, search->view, x, y, true};
    }
  }
}

bool fb_depth_find_surface(const FbDepth *depth, FbSize layer, int *x, int *y, GError **error) {
  Search search = {depth, .x = *x, .y = *y};
  for (int side = COARSEST; side <= FINEST && !search.found; side *= 4) {
    search.view = (FbView){layer, fb_size_within(layer, side)};
    if (!fb_with_scratch(search_view, &search, error))
      return false;
  }
  *x = search.x;
  *y = search.y;
  return true;
}
