// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/depth/overview.h"

#include "core/depth/field/flood.h"
#include "core/depth/source/map.h"
#include "core/pixels/codec.h"

enum { COARSEST = 128, FINEST = 2048, SIDE_FOR_EXTREMES = 512 };

typedef struct {
  const FbDepth *depth;
  FbView view;
  int x, y;
  bool found;
} Search;

// Rows of z without gaps between them.
static float *read_view(const FbDepth *depth, FbScratch *scratch, FbView view) {
  const FbSize size = view.size;
  const ptrdiff_t stride = size.width + FB_ROW_SLACK;
  float *z = fb_scratch_new(scratch, float, stride *size.height);
  fb_depth_read(depth, scratch, view, fb_rect_of_size(size), z, stride);
  for (ptrdiff_t y = 1; y < size.height; y++)
    memmove(z + y * size.width, z + y * stride, (size_t)size.width * sizeof *z);
  return z;
}

// How far each pixel of the view is from the sky.
static float *measure_room(const Search *search, FbScratch *scratch) {
  const FbSize size = search->view.size;
  float *room = read_view(search->depth, scratch, search->view);
  for (int i = 0; i < size.width * size.height; i++)
    room[i] = isinf(room[i]) ? 0 : INFINITY;
  fb_flood_cheapest(size, room, NULL, NULL);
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
    // A small view can miss where an enlarged map puts its edges.
    if (distance < closest && (room[i] > 2 || !isinf(fb_depth_at(search->depth, x, y)))) {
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

typedef struct {
  const FbDepth *depth;
  FbView view;
  float nearest, farthest;
} Extremes;

static void measure_extremes(FbScratch *scratch, void *data) {
  Extremes *found = data;
  const float *z = read_view(found->depth, scratch, found->view);
  for (int i = 0; i < found->view.size.width * found->view.size.height; i++) {
    found->nearest = MIN(found->nearest, z[i]);
    found->farthest = MAX(found->farthest, isinf(z[i]) ? 0 : z[i]);
  }
}

bool fb_depth_find_extremes(const FbDepth *depth, FbSize layer, float *nearest, float *farthest,
                            GError **error) {
  Extremes found = {depth, {layer, fb_size_within(layer, SIDE_FOR_EXTREMES)}, INFINITY, 0};
  if (!fb_with_scratch(measure_extremes, &found, error))
    return false;
  if (found.farthest > 0) {
    *nearest = found.nearest;
    *farthest = found.farthest;
  }
  return true;
}
