// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/grid.h"

typedef struct {
  const FbStage *plane;
  const FbGrid *grid;
} GridReading;

static void read_grid_tile(FbRect rect, FbScratch *scratch, void *data) {
  const GridReading *reading = data;
  const FbRect area = reading->grid->area;
  const FbTile whole = {area, reading->grid->values, area.width, 1};
  const FbTile tile = fb_stage_read(reading->plane, scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    memcpy(fb_tile_at(&whole, rect.x, y), fb_tile_row(&tile, y), fb_tile_row_bytes(&tile));
}

FbGrid *fb_grid_read(FbStage *plane, FbView view, FbRect area, GCancellable *cancellable,
                     GError **error) {
  g_autoptr(FbStage) graph = plane;
  if (!graph)
    return NULL;
  g_autoptr(FbGrid) grid = g_atomic_rc_box_new(FbGrid);
  *grid = (FbGrid){view, area, fb_alloc(sizeof(float) * area.width * area.height, error)};
  const bool read =
      grid->values && fb_stage_prepare(graph, area, cancellable, error) &&
      fb_parallel_tiles(area, fb_parallel_balance(area, graph->tile_size), read_grid_tile,
                        &(GridReading){graph, grid}, cancellable, error);
  return read ? g_steal_pointer(&grid) : NULL;
}

static void clear_grid(void *grid) {
  fb_free(((FbGrid *)grid)->values);
}

void fb_grid_unref(FbGrid *grid) {
  g_atomic_rc_box_release_full(grid, clear_grid);
}

GString *fb_grid_key(const FbJob *job, FbView view, FbRect area) {
  const FbPicture *map = job->inputs->depth.picture;
  GString *key = g_string_new(NULL);
  g_string_printf(key, "%u %u %d %d %d %d %d %d", job->inputs->picture->serial,
                  map ? map->serial : 0, view.size.width, view.size.height, area.x, area.y,
                  area.width, area.height);
  for (const FbKey *each = fb_depth_keys; each->name; each++) {
    g_autofree char *value = fb_key_format(each, job->settings);
    g_string_append_printf(key, " %s", value);
  }
  return key;
}

void fb_view_coarsen(FbView *view, FbRect *area, double coarseness) {
  const FbSize fine = view->size;
  const FbSize size = {MAX((int)(fine.width / coarseness), 1),
                       MAX((int)(fine.height / coarseness), 1)};
  const double across = (double)size.width / fine.width, down = (double)size.height / fine.height;
  const int x = (int)(area->x * across), y = (int)(area->y * down);
  const FbRect coarse = {x, y, (int)ceil(fb_rect_right(*area) * across) - x,
                         (int)ceil(fb_rect_bottom(*area) * down) - y};
  *area = fb_rect_intersect(coarse, fb_rect_of_size(size));
  view->size = size;
}
