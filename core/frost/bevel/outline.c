// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/outline.h"

#include "core/frost/bevel/relief-kernels.h"
#include "core/frost/mask.h"
#include "core/pixels/codec.h"

#include <math.h>
#include <string.h>

typedef struct {
  int x, y;
} Point;

// Which points of a patch of the lattice are inside.
typedef struct {
  const FbOutline *outline;
  FbRect rect;
  uint8_t *inside;
  // The pixels from one point to the next, and one more at each end: as stored, and as coverage.
  uint8_t *native;
  float *line;
} Patch;

static const uint8_t *inside_at(const Patch *patch, int i, int j) {
  return patch->inside + (j - patch->rect.y) * patch->rect.width + (i - patch->rect.x);
}

static FbRect pixels_of(const FbOutline *outline, FbRect rect) {
  const int cell = outline->cell;
  return (FbRect){rect.x * cell, rect.y * cell, (rect.width - 1) * cell + 1,
                  (rect.height - 1) * cell + 1};
}

static bool is_level(const FbOutline *outline, FbRect rect) {
  const FbRect pixels = pixels_of(outline, rect);
  if (!fb_rect_contains(outline->bounds, pixels))
    return fb_rect_is_empty(fb_rect_intersect(outline->bounds, pixels));
  return !outline->mask || fb_mask_is_level(outline->mask, pixels, outline->cell);
}

static Patch read_patch(const FbOutline *outline, FbRect rect, FbScratch *scratch) {
  const FbRect pixels = pixels_of(outline, rect), held = fb_rect_intersect(pixels, outline->bounds);
  const FbPicture *mask = outline->mask;
  const size_t on_line = (size_t)outline->cell + 3 + FB_ROW_SLACK;
  const Patch patch = {
      outline, rect, fb_scratch_new(scratch, uint8_t, rect.width * rect.height),
      fb_scratch_alloc(scratch, mask ? on_line * (size_t)mask->format->bytes_per_pixel : 0),
      fb_scratch_new(scratch, float, on_line)};
  float *row = fb_scratch_new(scratch, float, held.width + FB_ROW_SLACK);
  uint8_t *inside = patch.inside;
  for (int y = pixels.y; y < fb_rect_bottom(pixels); y += outline->cell) {
    const bool crosses = y >= held.y && y < fb_rect_bottom(held);
    if (crosses && mask)
      fb_read_channel(mask->format, fb_picture_at(mask, held.x, y), 0, row, held.width);
    for (int i = 0, x = pixels.x - held.x; i < rect.width; i++, x += outline->cell)
      *inside++ = crosses && x >= 0 && x < held.width && (!mask || row[x] >= 0.5F);
  }
  return patch;
}

// The share of the way from one pixel to the next at which the outline passes, given the coverage
// of those two and of one more at each end.
static float crossing_between(const float values[4]) {
  const float first = values[1], second = values[2];
  // A crisp edge lies where the area that it covers says. A feathered one is a slope.
  if (fabsf(values[0] - values[3]) < 0.99F)
    return (first - 0.5F) / (first - second);
  return first > second ? first + second - 0.5F : 1.5F - first - second;
}

static void read_line(const Patch *patch, Point from, Point direction) {
  const FbOutline *outline = patch->outline;
  const int count = outline->cell + 3;
  const FbRect all = {from.x * outline->cell - direction.x, from.y * outline->cell - direction.y,
                      direction.x ? count : 1, direction.y ? count : 1};
  const FbRect held = fb_rect_intersect(all, outline->bounds);
  const int first = held.x - all.x + held.y - all.y, n_held = held.width * held.height;
  const FbPicture *mask = outline->mask;
  if (mask) {
    const size_t pixel = (size_t)mask->format->bytes_per_pixel;
    const uint8_t *stored = fb_picture_at(mask, held.x, held.y);
    for (size_t i = 0; direction.y && i < (size_t)n_held; i++)
      for (size_t k = 0; k < pixel; k++)
        patch->native[i * pixel + k] = stored[i * mask->stride + k];
    fb_read_channel(mask->format, direction.y ? patch->native : stored, 0, patch->line + first,
                    n_held);
  }
  for (int i = 0; i < count && (!mask || n_held < count); i++)
    patch->line[i] = i < first || i >= first + n_held ? 0 : mask ? patch->line[i] : 1;
}

// The same, from one lattice point to the next, of which just one is inside.
static float crossing(const Patch *patch, Point from, Point direction) {
  const int cell = patch->outline->cell;
  const float *line = patch->line;
  read_line(patch, from, direction);
  int k = 1;
  while (k < cell && (line[k + 1] >= 0.5F) == (line[1] >= 0.5F))
    k++;
  const float share = crossing_between(line + k - 1);
  return ((float)(k - 1) + (share > 0 ? MIN(share, 1) : 0)) / (float)cell;
}

// Finds the ends of the pieces of outline in one square, from its upper left: 0, 2 or 4 of them.
static int trace_square(const Patch *patch, int i, int j, float ends[4][2]) {
  static const struct {
    Point from, direction;
  } sides[] = {{{0, 0}, {1, 0}}, {{1, 0}, {0, 1}}, {{0, 1}, {1, 0}}, {{0, 0}, {0, 1}}};
  int count = 0;
  for (int side = 0; side < 4; side++) {
    const Point from = {i + sides[side].from.x, j + sides[side].from.y};
    const Point direction = sides[side].direction;
    if (*inside_at(patch, from.x, from.y) ==
        *inside_at(patch, from.x + direction.x, from.y + direction.y))
      continue;
    const float share = crossing(patch, from, direction);
    ends[count][0] = (float)sides[side].from.x + share * (float)direction.x;
    ends[count++][1] = (float)sides[side].from.y + share * (float)direction.y;
  }
  return count;
}

static bool is_mixed(const Patch *patch, int i, int j, int side) {
  const uint8_t other = !*inside_at(patch, i, j);
  for (int row = j; row < j + side; row++)
    if (memchr(inside_at(patch, i, row), other, (size_t)side))
      return true;
  return false;
}

static bool is_mixed_all_over(const Patch *patch, FbRect rect, int side) {
  for (int j = rect.y; j < fb_rect_bottom(rect); j += side)
    for (int i = rect.x; i < fb_rect_right(rect); i += side)
      if (!is_mixed(patch, i, j, side))
        return false;
  return true;
}

// In a speckled pane no point is far from the outline, and pieces further away need no look.
static int range_needed(const Patch *patch, FbRect rect, int range) {
  for (int side = 2; 3 * side / 2 < range; side += 2)
    if (is_mixed_all_over(patch, rect, side))
      return 3 * side / 2; // more than the square's diagonal
  return range;
}

// The squares of the distances, as far as they are known.
typedef struct {
  FbRect rect;
  float *values;
  int stride, range;
} Field;

static void add_square(const Field *field, const Patch *patch, int i, int j) {
  float ends[4][2];
  const int count = trace_square(patch, i, j, ends);
  const FbRect near = fb_rect_intersect(
      fb_rect_grow((FbRect){i, j, 2, 2}, field->range - 1, field->range - 1), field->rect);
  float *first = field->values + (near.y - field->rect.y) * field->stride + near.x - field->rect.x;
  for (int k = 0; k < count; k += 2)
    fb_relief_kernels()->approach(ends[k], ends[k + 1],
                                  (FbRect){near.x - i, near.y - j, near.width, near.height}, first,
                                  field->stride);
}

static bool add_outline(const Field *field, const Patch *patch) {
  const FbRect rect = fb_rect_grow(field->rect, field->range, field->range);
  bool found = false;
  for (int j = rect.y; j + 1 < fb_rect_bottom(rect); j++) {
    const uint8_t *upper = inside_at(patch, rect.x, j), *lower = upper + patch->rect.width;
    for (int i = 0; i + 1 < rect.width; i++)
      if ((upper[i] + upper[i + 1] + lower[i] + lower[i + 1]) % 4 != 0) {
        add_square(field, patch, rect.x + i, j);
        found = true;
      }
  }
  return found;
}

bool fb_outline_distances(const FbOutline *outline, FbRect rect, int range, float *distances,
                          int stride, FbScratch *scratch) {
  const FbRect around = fb_rect_grow(rect, range, range);
  if (is_level(outline, around))
    return false;
  const Patch patch = read_patch(outline, around, scratch);
  for (int i = 0; i < stride * rect.height; i++)
    distances[i] = (float)(range * range);
  if (!add_outline(&(Field){rect, distances, stride, range_needed(&patch, rect, range)}, &patch))
    return false;
  for (int j = 0; j < rect.height; j++)
    fb_relief_kernels()->signed_roots(inside_at(&patch, rect.x, rect.y + j), distances + j * stride,
                                      rect.width);
  return true;
}
