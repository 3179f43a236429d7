// SPDX-License-Identifier: GPL-3.0-or-later
// Contours by crack following, which walks around each region between its cells and those outside.
// Each crack gives a vertex by linear interpolation, as in marching squares. The loops are then cut
// where they follow a silhouette or the border, smoothed and simplified.
#include "ui/render/contour.h"

// A piece with fewer vertices than this is noise in the depth.
enum { SHORTEST_PIECE = 8 };

typedef struct {
  FbSpot spot;
  bool cuts; // the level is passed on a surface
} Vertex;

// One pass of a [1 2 1] filter whose taps are `apart`, wherever the three lie on one surface.
static void smooth_run(const float *restrict from, float *restrict to, ptrdiff_t apart, int count,
                       float leap) {
  for (int i = 0; i < count; i++) {
    const float before = from[i - apart] - from[i], after = from[i + apart] - from[i];
    to[i] = from[i] + (fabsf(before) <= leap && fabsf(after) <= leap ? (before + after) / 4 : 0);
  }
}

// The à trous wavelet transform's smoothing, over two octaves.
void fb_contour_denoise(FbGrid *grid, float leap) {
  const ptrdiff_t width = grid->area.width, height = grid->area.height;
  const size_t bytes = sizeof(float) * width * height;
  g_autofree float *across = g_malloc(bytes);
  for (int apart = 1; apart <= 2; apart++) {
    memcpy(across, grid->values, bytes);
    for (ptrdiff_t row = 0; row < width * height && width > 2L * apart; row += width)
      smooth_run(grid->values + row + apart, across + row + apart, apart, (int)width - 2 * apart,
                 leap);
    memcpy(grid->values, across, bytes);
    if (height > 2L * apart)
      smooth_run(across + apart * width, grid->values + apart * width, apart * width,
                 (int)(width * (height - 2L * apart)), leap);
  }
}

static bool is_on_grid(const FbGrid *grid, int x, int y) {
  return x >= 0 && y >= 0 && x < grid->area.width && y < grid->area.height;
}

static bool is_within(const FbGrid *grid, int x, int y, float level) {
  return is_on_grid(grid, x, y) && fb_grid_at(grid, x, y) <= level;
}

// Starts at the right side of a cell, and marks in `walked` each right side that it passes.
static void walk_loop(const FbGrid *grid, FbClick start, float level, float leap, bool *walked,
                      GArray *loop) {
  static const FbClick sides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  int x = start.x, y = start.y, side = 0;
  do {
    const FbClick out = sides[side], on = sides[(side + 1) % 4];
    const float inner = fb_grid_at(grid, x, y);
    const float rise = is_on_grid(grid, x + out.x, y + out.y)
                           ? fb_grid_at(grid, x + out.x, y + out.y) - inner
                           : INFINITY;
    const double way = rise <= leap ? (level - inner) / rise : 0.5;
    const Vertex vertex = {fb_grid_spot(grid, x + way * out.x, y + way * out.y), rise <= leap};
    g_array_append_val(loop, vertex);
    walked[y * grid->area.width + x] |= side == 0;
    if (!is_within(grid, x + on.x, y + on.y, level))
      side = (side + 1) % 4;
    else if (is_within(grid, x + on.x + out.x, y + on.y + out.y, level))
      x += on.x + out.x, y += on.y + out.y, side = (side + 3) % 4;
    else
      x += on.x, y += on.y;
  } while (x != start.x || y != start.y || side != 0);
}

// By a majority of five, so that noise neither breaks a line nor puts specks on a silhouette.
static bool mostly_cuts(const Vertex *loop, int count, int index) {
  int votes = 0;
  for (int i = index - 2; i <= index + 2; i++)
    votes += loop[fb_modulo(i, count)].cuts;
  return votes >= 3;
}

// Smooths with a binomial filter of seven vertices, which narrows towards an open line's ends.
static GArray *finish_piece(const Vertex *loop, int count, int first, int length, double cell) {
  static const double weights[4][4] = {{64}, {32, 16}, {24, 16, 4}, {20, 15, 6, 1}};
  g_autofree FbSpot *points = g_new0(FbSpot, length);
  for (int i = 0; i < length; i++) {
    const int reach = length > count ? 3 : MIN(3, MIN(i, length - 1 - i));
    for (int k = -reach; k <= reach; k++) {
      const FbSpot spot = loop[fb_modulo(first + i + k, count)].spot;
      points[i].x += spot.x * weights[reach][ABS(k)] / 64;
      points[i].y += spot.y * weights[reach][ABS(k)] / 64;
    }
  }
  return fb_polyline_simplify(points, length, cell / 12);
}

static void add_pieces(GPtrArray *lines, const Vertex *loop, int count, double cell) {
  int gap = 0;
  while (gap < count && mostly_cuts(loop, count, gap))
    gap++;
  if (gap == count) {
    g_ptr_array_add(lines, finish_piece(loop, count, 0, count + 1, cell));
    return;
  }
  for (int i = gap + 1, first = i; i <= gap + count; i++) {
    if (mostly_cuts(loop, count, i))
      continue;
    if (i - first >= SHORTEST_PIECE)
      g_ptr_array_add(lines, finish_piece(loop, count, first, i - first, cell));
    first = i + 1;
  }
}

GPtrArray *fb_contour_trace(const FbGrid *grid, float level, float leap) {
  const int width = grid->area.width, height = grid->area.height;
  GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autofree bool *walked = g_new0(bool, (size_t)width *height);
  g_autoptr(GArray) loop = g_array_new(FALSE, FALSE, sizeof(Vertex));
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      if (!is_within(grid, x, y, level) || is_within(grid, x + 1, y, level) ||
          walked[y * width + x])
        continue;
      walk_loop(grid, (FbClick){x, y}, level, leap, walked, g_array_set_size(loop, 0));
      if (loop->len >= 2 * SHORTEST_PIECE)
        add_pieces(lines, &g_array_index(loop, Vertex, 0), (int)loop->len,
                   fb_view_step(grid->view));
    }
  return lines;
}
