// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/apply/tiles.h"

#include <gegl-buffer-backend.h>
#include <string.h>

typedef struct {
  GeglTileSource *source; // the buffer's backend, which talks to GIMP
  FbSize tile;
  FbRect extent;
} Grid;

static Grid grid_of(GeglBuffer *buffer) {
  Grid grid = {.extent = {0, 0, gegl_buffer_get_width(buffer), gegl_buffer_get_height(buffer)}};
  g_object_get(buffer, "backend", &grid.source, "tile-width", &grid.tile.width, "tile-height",
               &grid.tile.height, NULL);
  g_object_unref(grid.source); // the buffer keeps it
  return grid;
}

static FbRect tile_at(const Grid *grid, int x, int y) {
  const FbSize tile = grid->tile;
  return (FbRect){x - x % tile.width, y - y % tile.height, tile.width, tile.height};
}

static void *command(const Grid *grid, GeglTileCommand verb, FbRect place, GeglTile *tile) {
  return gegl_tile_source_command(grid->source, verb, place.x / place.width, place.y / place.height,
                                  0, tile);
}

static FbPicture as_picture(GeglTile *tile, FbRect place, const FbFormat *format) {
  return (FbPicture){.format = format,
                     .area = place,
                     .stride = (size_t)place.width * (size_t)format->bytes_per_pixel,
                     .pixels = gegl_tile_get_data(tile)};
}

static void copy_rect(const FbPicture *from, const FbPicture *to, FbRect rect) {
  const size_t bytes = (size_t)rect.width * (size_t)to->format->bytes_per_pixel;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    memcpy(fb_picture_at(to, rect.x, y), fb_picture_at(from, rect.x, y), bytes);
}

static void read_tile(const Grid *grid, FbRect place, const FbPicture *picture, FbRect rect) {
  GeglTile *tile = command(grid, GEGL_TILE_GET, place, NULL);
  const FbPicture from = as_picture(tile, place, picture->format);
  copy_rect(&from, picture, fb_rect_intersect(place, rect));
  gegl_tile_unref(tile);
}

// GIMP takes only whole tiles, so one that `rect` covers in part is fetched first.
static void write_tile(const Grid *grid, FbRect place, const FbPicture *picture, FbRect rect) {
  GeglTile *tile =
      fb_rect_contains(rect, fb_rect_intersect(place, grid->extent))
          ? gegl_tile_new(place.width * place.height * picture->format->bytes_per_pixel)
          : command(grid, GEGL_TILE_GET, place, NULL);
  const FbPicture to = as_picture(tile, place, picture->format);
  copy_rect(picture, &to, fb_rect_intersect(place, rect));
  command(grid, GEGL_TILE_SET, place, tile);
  gegl_tile_unref(tile);
}

static void for_each_tile(const Grid *grid, const FbPicture *picture, FbRect rect,
                          void (*move)(const Grid *, FbRect, const FbPicture *, FbRect)) {
  rect = fb_rect_intersect(rect, grid->extent);
  if (fb_rect_is_empty(rect))
    return;
  const FbRect first = tile_at(grid, rect.x, rect.y);
  for (FbRect place = first; place.y < fb_rect_bottom(rect); place.y += place.height)
    for (place.x = first.x; place.x < fb_rect_right(rect); place.x += place.width)
      move(grid, place, picture, rect);
}

void fb_tiles_read_strip(GeglBuffer *buffer, FbPicture *picture) {
  const Grid grid = grid_of(buffer);
  const FbRect area = picture->area;
  const int missing = picture->missing_rows, y = fb_rect_bottom(area) - missing;
  const FbRect strip = {area.x, y, area.width,
                        MIN(missing, grid.tile.height - fb_modulo(y, grid.tile.height))};
  if (!fb_rect_contains(grid.extent, strip))
    memset(fb_picture_at(picture, area.x, y), 0, picture->stride * (size_t)strip.height);
  for_each_tile(&grid, picture, strip, read_tile);
  fb_picture_set_missing_rows(picture, missing - strip.height);
}

void fb_tiles_write(GeglBuffer *buffer, const FbPicture *picture, int dx, int dy) {
  const Grid grid = grid_of(buffer);
  FbPicture moved = *picture;
  moved.area.x += dx;
  moved.area.y += dy;
  for_each_tile(&grid, &moved, moved.area, write_tile);
}
