// SPDX-License-Identifier: GPL-3.0-or-later
// The map at the resolution of its own edges. A model's map is often saved at the photo's size,
// although it knows no more than one a quarter as large.
#include "core/depth/private.h"

// ---- The width of edges

enum { ROWS_SEARCHED = 96, MOST_EDGES = 4096 };

// An edge's width is its height over its steepest step. It reaches as far from that step as the
// slope stays above a fifth of it, so a floor that leads up to an edge is no part of it.
static void measure_edges_in_row(const float *row, int count, float lowest, GArray *widths) {
  for (int x = 1; x + 2 < count; x++) {
    const float step = row[x + 1] - row[x];
    if (fabsf(step) <= fabsf(row[x] - row[x - 1]) || fabsf(step) < fabsf(row[x + 2] - row[x + 1]))
      continue;
    int from = x, to = x + 1;
    while (from > 0 && (row[from] - row[from - 1]) / step > 0.2F)
      from--;
    while (to + 1 < count && (row[to + 1] - row[to]) / step > 0.2F)
      to++;
    const float width = (row[to] - row[from]) / step;
    if (fabsf(row[to] - row[from]) > lowest && to - from < count / 16)
      g_array_append_val(widths, width);
    x = to - 1;
  }
}

// A row crosses most edges at a slant, which makes them look wider. Hence the lower quartile.
static float measure_edge_width(const FbDepthField *field, FbDepthType type) {
  const FbSize size = fb_depth_map_size(&field->map);
  const bool inverts = type == FB_DEPTH_DISTANCE && field->range.low > 0;
  const float low = field->range.low, high = field->range.high;
  const float lowest = 0.1F * (inverts ? 1 / low - 1 / high : high - low);
  g_autofree float *row = g_new(float, size.width + FB_MEMORY_SLACK);
  g_autoptr(GArray) widths = g_array_new(FALSE, FALSE, sizeof(float));
  const int rows = MIN(ROWS_SEARCHED, size.height);
  for (int i = 0; i < rows && widths->len < MOST_EDGES; i++) {
    fb_depth_field_row(field, 0, fb_nearest_sample(i, rows, size.height), size.width, row);
    for (int x = 0; inverts && x < size.width; x++)
      row[x] = 1 / row[x];
    measure_edges_in_row(row, size.width, lowest, widths);
  }
  fb_sort_floats((float *)widths->data, (int)widths->len);
  return widths->len > 0 ? g_array_index(widths, float, widths->len / 4) : 1;
}

float fb_depth_edge_width(FbDepthSurface *surface) {
  if (surface->edge_width == 0)
    surface->edge_width = measure_edge_width(&surface->field, surface->type) *
                          (float)surface->place.width / (float)surface->field.map.area.width;
  return surface->edge_width;
}

// An antialiased edge takes two pixels. A model's edges are never in quite the right place.
bool fb_depth_has_soft_edges(const FbDepth *depth) {
  FbDepthSurface *surface = depth->surface;
  return surface->upsampler || surface->source->is_reciprocal || depth->corrections ||
         fb_depth_edge_width(surface) > 2;
}

// ---- Texels

FbSize fb_depth_texels(const FbDepth *depth) {
  const double most_texels = 450000; // as many as a phone's map has, or a model's
  FbDepthSurface *surface = depth->surface;
  const FbSize layer = depth->layer, map = fb_depth_map_size(&surface->field.map);
  const double least = fmax(fmax(fb_depth_edge_width(surface) / 1.5, 3),
                            sqrt((double)layer.width * layer.height / most_texels));
  // Where the map's own grid will nearly do, it is read without resampling.
  if (surface->upsampler && (double)layer.width / map.width > fmax(0.7 * least, 2) &&
      (double)layer.height / map.height > fmax(0.7 * least, 2))
    return map;
  return (FbSize){(int)ceil(layer.width / least), (int)ceil(layer.height / least)};
}

float fb_depth_span(const FbDepth *depth) {
  const FbDepthInfo *info = &depth->info;
  return fmaxf(1 / info->nearest - (info->has_sky ? 0 : 1 / info->farthest), 0.01F / info->nearest);
}

typedef struct {
  const FbDepth *depth;
  FbSize size;
  int samples; // across each texel
  float *values;
} TexelReading;

static void read_texel_rows(FbRect rows, FbScratch *scratch, void *data) {
  const TexelReading *self = data;
  const int n = self->samples;
  const FbView view = {self->depth->layer, {n * self->size.width, n * self->size.height}};
  const FbTile z =
      fb_tile_new(scratch, (FbRect){0, n * rows.y, view.size.width, n * rows.height}, 1);
  fb_depth_read(self->depth, scratch, view, z.rect, z.pixels, z.stride);
  for (int y = z.rect.y; y < fb_rect_bottom(z.rect); y++) {
    float *sums = self->values + (ptrdiff_t)(y / n) * self->size.width;
    for (int i = 0; i < n; i++)
      for (int x = 0; x < self->size.width; x++)
        sums[x] += 1 / (fb_tile_row(&z, y)[n * x + i] * (float)(n * n));
  }
}

float *fb_depth_read_texels(const FbDepth *depth, GCancellable *cancellable, GError **error) {
  const FbSize size = fb_depth_texels(depth), map = fb_depth_map_size(&depth->surface->field.map);
  const bool finer = MIN(map.width, depth->layer.width) >= 2 * size.width &&
                     MIN(map.height, depth->layer.height) >= 2 * size.height;
  g_autofree float *values = g_new0(float, (size_t)size.width *(size_t)size.height);
  TexelReading reading = {depth, size, finer ? 2 : 1, values};
  return fb_parallel_tiles(fb_rect_of_size(size), (FbSize){size.width, 16}, read_texel_rows,
                           &reading, cancellable, error)
             ? g_steal_pointer(&values)
             : NULL;
}
