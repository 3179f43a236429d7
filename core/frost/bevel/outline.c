// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/outline.h"

#include "core/frost/bevel/relief-kernels.h"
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
} Patch;

static const uint8_t *inside_at(const Patch *patch, int i, int j) {
  return patch->inside + (j - patch->rect.y) * patch->rect.width + (i - patch->rect.x);
}

static float coverage(const FbOutline *outline, int x, int y) {
  float values[1 + FB_ROW_SLACK] = {fb_rect_contains(outline->bounds, (FbRect){x, y, 1, 1})};
  if (values[0] > 0 && outline->mask)
    fb_read_channel(outline->mask->format, fb_picture_at(outline->mask, x, y), 0, values, 1);
  return values[0];
}

static FbRect pixels_of(const FbOutline *outline, FbRect rect) {
  const int cell = outline->cell;
  return (FbRect){rect.x * cell, rect.y * cell, (rect.width - 1) * cell + 1,
                  (rect.height - 1) * cell + 1};
}

// Most of a large pane is passed over here, at the speed of memory.
static bool is_level(const FbOutline *outline, FbRect rect) {
  const FbRect pixels = pixels_of(outline, rect);
  const FbPicture *mask = outline->mask;
  if (!fb_rect_contains(outline->bounds, pixels))
    return fb_rect_is_empty(fb_rect_intersect(outline->bounds, pixels));
  if (!mask)
    return true;
  const size_t pixel = (size_t)mask->format->bytes_per_pixel, row = pixel * (size_t)pixels.width;
  const uint8_t *first = fb_picture_at(mask, pixels.x, pixels.y);
  for (int y = pixels.y; y < fb_rect_bottom(pixels); y += outline->cell)
    if (memcmp(first, fb_picture_at(mask, pixels.x, y), row) != 0)
      return false;
  return memcmp(first, first + pixel, row - pixel) == 0;
}

static Patch read_patch(const FbOutline *outline, FbRect rect, FbScratch *scratch) {
  const FbRect pixels = pixels_of(outline, rect), held = fb_rect_intersect(pixels, outline->bounds);
  const Patch patch = {outline, rect, fb_scratch_new(scratch, uint8_t, rect.width * rect.height)};
  float *row = fb_scratch_new(scratch, float, held.width + FB_ROW_SLACK);
  const FbPicture *mask = outline->mask;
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

// The same, from one lattice point to the next.
static float crossing(const FbOutline *outline, Point from, Point direction) {
  const int cell = outline->cell, x = from.x * cell, y = from.y * cell;
  const bool inside = coverage(outline, x, y) >= 0.5F;
  int k = 1;
  while (k < cell &&
         (coverage(outline, x + k * direction.x, y + k * direction.y) >= 0.5F) == inside)
    k++;
  float values[4];
  for (int i = 0; i < 4; i++)
    values[i] = coverage(outline, x + (k - 2 + i) * direction.x, y + (k - 2 + i) * direction.y);
  return ((float)(k - 1) + fminf(fmaxf(crossing_between(values), 0), 1)) / (float)cell;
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
    const float share = crossing(patch->outline, from, direction);
    ends[count][0] = (float)sides[side].from.x + share * (float)direction.x;
    ends[count++][1] = (float)sides[side].from.y + share * (float)direction.y;
  }
  return count;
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
  const FbRect rect = patch->rect;
  bool found = false;
  for (int j = rect.y; j + 1 < fb_rect_bottom(rect); j++) {
    const uint8_t *upper = inside_at(patch, rect.x, j), *lower = upper + rect.width;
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
  if (!add_outline(&(Field){rect, distances, stride, range}, &patch))
    return false;
  for (int j = 0; j < rect.height; j++)
    fb_relief_kernels()->signed_roots(inside_at(&patch, rect.x, rect.y + j), distances + j * stride,
                                      rect.width);
  return true;
}
