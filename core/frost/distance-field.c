// SPDX-License-Identifier: GPL-3.0-or-later
// A narrow-band signed distance field of the pane's outline. Marching squares traces the line on
// which the coverage is one half, and each lattice point takes its exact distance from the nearest
// piece.
//
// The lattice has at most MOST_CELLS across the border, and is kept in square blocks, only where
// the border touches them. So time and memory go with the length of the outline, whatever the
// width.
#include "core/frost/private.h"

#include <stdatomic.h>

// ---- Marching squares

// Point (i, j) of the lattice is the middle of pixel (i · cell, j · cell).
typedef struct {
  const FbPicture *mask; // NULL: all of `bounds` is covered
  FbRect bounds;         // nothing outside is
  int cell;
} Outline;

typedef struct {
  int x, y;
} LatticePoint;

// Which points of a patch of the lattice are inside.
typedef struct {
  const Outline *outline;
  FbRect rect;
  uint8_t *inside;
  // The pixels from one point to the next, and one more at each end: as stored, and as coverage.
  uint8_t *native;
  float *line;
} OutlinePatch;

static const uint8_t *inside_at(const OutlinePatch *patch, int i, int j) {
  return patch->inside + (j - patch->rect.y) * patch->rect.width + (i - patch->rect.x);
}

static FbRect pixels_of_lattice(const Outline *outline, FbRect rect) {
  const int cell = outline->cell;
  return (FbRect){rect.x * cell, rect.y * cell, (rect.width - 1) * cell + 1,
                  (rect.height - 1) * cell + 1};
}

static bool outline_is_absent(const Outline *outline, FbRect rect) {
  const FbRect pixels = pixels_of_lattice(outline, rect);
  if (!fb_rect_contains(outline->bounds, pixels))
    return fb_rect_is_empty(fb_rect_intersect(outline->bounds, pixels));
  return !outline->mask || fb_mask_is_level(outline->mask, pixels, outline->cell);
}

static OutlinePatch read_patch(const Outline *outline, FbRect rect, FbScratch *scratch) {
  const FbRect pixels = pixels_of_lattice(outline, rect),
               held = fb_rect_intersect(pixels, outline->bounds);
  const FbPicture *mask = outline->mask;
  const size_t on_line = (size_t)outline->cell + 3 + FB_ROW_SLACK;
  const OutlinePatch patch = {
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

// The fraction of the way from one pixel to the next at which the outline passes, given the
// coverage of those two and of one more at each end.
static float crossing_between(const float values[4]) {
  const float first = values[1], second = values[2];
  // A crisp edge lies where the area that it covers says. A feathered one is a slope.
  if (fabsf(values[0] - values[3]) < 0.99F)
    return (first - 0.5F) / (first - second);
  return first > second ? first + second - 0.5F : 1.5F - first - second;
}

static void read_lattice_line(const OutlinePatch *patch, LatticePoint from,
                              LatticePoint direction) {
  const Outline *outline = patch->outline;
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
static float crossing(const OutlinePatch *patch, LatticePoint from, LatticePoint direction) {
  const int cell = patch->outline->cell;
  const float *line = patch->line;
  read_lattice_line(patch, from, direction);
  int k = 1;
  while (k < cell && (line[k + 1] >= 0.5F) == (line[1] >= 0.5F))
    k++;
  const float fraction = crossing_between(line + k - 1);
  return ((float)(k - 1) + (fraction > 0 ? MIN(fraction, 1) : 0)) / (float)cell;
}

// Finds the ends of the pieces of outline in one square, from its upper left: 0, 2 or 4 of them.
static int trace_square(const OutlinePatch *patch, int i, int j, float ends[4][2]) {
  static const struct {
    LatticePoint from, direction;
  } sides[] = {{{0, 0}, {1, 0}}, {{1, 0}, {0, 1}}, {{0, 1}, {1, 0}}, {{0, 0}, {0, 1}}};
  int count = 0;
  for (int side = 0; side < 4; side++) {
    const LatticePoint from = {i + sides[side].from.x, j + sides[side].from.y};
    const LatticePoint direction = sides[side].direction;
    if (*inside_at(patch, from.x, from.y) ==
        *inside_at(patch, from.x + direction.x, from.y + direction.y))
      continue;
    const float fraction = crossing(patch, from, direction);
    ends[count][0] = (float)sides[side].from.x + fraction * (float)direction.x;
    ends[count++][1] = (float)sides[side].from.y + fraction * (float)direction.y;
  }
  return count;
}

static bool is_mixed(const OutlinePatch *patch, int i, int j, int side) {
  const uint8_t other = !*inside_at(patch, i, j);
  for (int row = j; row < j + side; row++)
    if (memchr(inside_at(patch, i, row), other, (size_t)side))
      return true;
  return false;
}

// The last squares overlap those before them.
static bool is_mixed_all_over(const OutlinePatch *patch, FbRect rect, int side) {
  if (rect.width < side || rect.height < side)
    return false;
  for (int j = rect.y; j < fb_rect_bottom(rect); j += side)
    for (int i = rect.x; i < fb_rect_right(rect); i += side)
      if (!is_mixed(patch, MIN(i, fb_rect_right(rect) - side), MIN(j, fb_rect_bottom(rect) - side),
                    side))
        return false;
  return true;
}

// How far from `squares` their pieces can be the nearest. Amid specks that is not far: the way
// from a piece to any point further off leads through a square that holds a nearer one.
static int range_needed(const OutlinePatch *patch, FbRect squares, int range) {
  for (int side = 2; 3 * side / 2 < range; side *= 2) {
    const int reach = 3 * side / 2; // more than the square's diagonal
    if (is_mixed_all_over(
            patch, fb_rect_intersect(fb_rect_grow(squares, reach + 1, reach + 1), patch->rect),
            side))
      return reach;
  }
  return range;
}

// The squares of the distances, as far as they are known.
typedef struct {
  FbRect rect;
  float *values;
  int stride;
} SquaredDistances;

static void add_square(const SquaredDistances *field, const OutlinePatch *patch, int i, int j,
                       int range) {
  const FbRect near =
      fb_rect_intersect(fb_rect_grow((FbRect){i, j, 2, 2}, range - 1, range - 1), field->rect);
  if (fb_rect_is_empty(near))
    return;
  float ends[4][2];
  const int count = trace_square(patch, i, j, ends);
  float *first = field->values + (near.y - field->rect.y) * field->stride + near.x - field->rect.x;
  for (int k = 0; k < count; k += 2)
    fb_bevel_kernels()->approach(ends[k], ends[k + 1],
                                 (FbRect){near.x - i, near.y - j, near.width, near.height}, first,
                                 field->stride);
}

static bool add_squares_of(const SquaredDistances *field, const OutlinePatch *patch, FbRect squares,
                           int range) {
  int needed = 0;
  for (int j = squares.y; j < fb_rect_bottom(squares); j++) {
    const uint8_t *upper = inside_at(patch, squares.x, j), *lower = upper + patch->rect.width;
    for (int i = 0; i < squares.width; i++)
      if ((upper[i] + upper[i + 1] + lower[i] + lower[i + 1]) % 4 != 0) {
        needed = needed ? needed : range_needed(patch, squares, range);
        add_square(field, patch, squares.x + i, j, needed);
      }
  }
  return needed > 0;
}

static bool add_outline(const SquaredDistances *field, const OutlinePatch *patch, int range) {
  enum { GROUP = 12 }; // squares each way that share a range
  const FbRect all = {patch->rect.x, patch->rect.y, patch->rect.width - 1, patch->rect.height - 1};
  bool found = false;
  for (int j = all.y; j < fb_rect_bottom(all); j += GROUP)
    for (int i = all.x; i < fb_rect_right(all); i += GROUP)
      found |=
          add_squares_of(field, patch, fb_rect_intersect((FbRect){i, j, GROUP, GROUP}, all), range);
  return found;
}

// Stores, for each lattice point of `rect`, its distance from the outline in cells: positive
// inside, and no more than `range` either way. Rows are `stride` apart, and have a vector to spare.
// Returns false if no point is within range.
static bool measure_distances_to(const Outline *outline, FbRect rect, int range, float *distances,
                                 int stride, FbScratch *scratch) {
  const OutlinePatch patch = read_patch(outline, fb_rect_grow(rect, range, range), scratch);
  for (int i = 0; i < stride * rect.height; i++)
    distances[i] = (float)(range * range);
  if (!add_outline(&(SquaredDistances){rect, distances, stride}, &patch, range))
    return false;
  for (int j = 0; j < rect.height; j++)
    fb_bevel_kernels()->signed_roots(inside_at(&patch, rect.x, rect.y + j), distances + j * stride,
                                     rect.width);
  return true;
}

// ---- The field

enum { MOST_CELLS = 16, BLOCK = FB_DISTANCE_BLOCK, SIDE = FB_DISTANCE_SIDE };

// A bevel reads nearly a block's width around it, so this many blocks each way are made together.
enum { BEVEL_GROUP = 3 };

struct FbDistanceField {
  double cells_per_x, cells_per_y; // across a pixel of the view
  int cell;
  float width; // in cells
  FbRect grid; // of blocks
  FbBorderKind kind;
  int16_t **blocks;    // NULL where there is no border
  _Atomic int deepest; // the greatest distance in them, in whole cells, rounded up
};

typedef struct {
  FbDistanceField *field;
  Outline outline;
  _Atomic(GError *) error;
} FieldBuilder;

static int16_t **distance_block_at(const FbDistanceField *field, int column, int row) {
  const FbRect grid = field->grid;
  return field->blocks + (size_t)(row - grid.y) * (size_t)grid.width + (column - grid.x);
}

static int block_of(int point) {
  return (point - fb_modulo(point, BLOCK)) / BLOCK;
}

static void keep_block(FieldBuilder *builder, FbRect block, const float *distances, int stride) {
  GError *error = NULL;
  int16_t *kept = fb_alloc(sizeof(int16_t[SIDE][SIDE]), &error);
  *distance_block_at(builder->field, block.x, block.y) = kept;
  if (!kept) {
    error = atomic_exchange(&builder->error, error);
    g_clear_error(&error);
    return;
  }
  for (int j = 0; j < SIDE; j++)
    for (int i = 0; i < SIDE; i++)
      kept[j * SIDE + i] = (int16_t)(distances[j * stride + i] * FB_DISTANCE_UNIT);
}

static void note_deepest(FieldBuilder *builder, const float *distances, int stride) {
  float deepest = 0;
  for (int j = 0; j < SIDE; j++)
    for (int i = 0; i < SIDE; i++)
      deepest = MAX(deepest, distances[j * stride + i]);
  int known = builder->field->deepest;
  while (known < (int)ceilf(deepest) &&
         !atomic_compare_exchange_weak(&builder->field->deepest, &known, (int)ceilf(deepest))) {
  }
}

// Lattice points, of which each step of filtering leaves fewer around the block right.
typedef struct {
  float *values;
  int stride, rows;
} Lattice;

// Moves the values up and left by one point.
static void soften_lattice(Lattice lattice) {
  const int count = lattice.stride * (lattice.rows - 2) - FB_ROW_SLACK;
  fb_bevel_kernels()->soften(lattice.values, lattice.stride, count);
  fb_bevel_kernels()->soften(lattice.values, 1, count);
}

// Where the borders of two sides meet, distances have a crease. Blurring each point by a deviation
// of half its depth opens that into a fan, which looks the same at every depth. A step of
// diffusion adds a variance of 1/2, and `passes` of them have been taken, before `rounding` more.
static void round_creases(Lattice lattice, int passes, int rounding, FbScratch *scratch) {
  const int size = lattice.stride * lattice.rows, first = lattice.stride + 1;
  float *steps = fb_scratch_new(scratch, float, size);
  float *other =
      memcpy(fb_scratch_new(scratch, float, size), lattice.values, sizeof(float) * (size_t)size);
  for (int i = 0; i < size; i++)
    steps[i] = 0.5F * lattice.values[i] * MAX(lattice.values[i], 0);
  float *from = rounding % 2 ? other : lattice.values, *to = rounding % 2 ? lattice.values : other;
  for (int pass = 0; pass < rounding; pass++) {
    fb_bevel_kernels()->diffuse(from + first, steps + first, (float)(passes + pass), lattice.stride,
                                to + first, size - 2 * first - FB_ROW_SLACK);
    float *const written = to;
    to = from;
    from = written;
  }
}

// Stretches the distances so that they reach `width` in the middle of a stroke, however thin that
// is. Half of its thickness is the greatest distance within `radius`, softened by `passes`.
static void fit_to_strokes(Lattice lattice, float width, int radius, int passes,
                           FbScratch *scratch) {
  const int stride = lattice.stride, size = stride * lattice.rows;
  const Lattice deepest = {fb_scratch_new(scratch, float, size), stride, lattice.rows};
  for (int i = 0; i < size; i++)
    deepest.values[i] = CLAMP(lattice.values[i], MIN(width, 1), width);
  for (int span = 1, step = 1; span <= 2 * radius; span += step) {
    step = MIN(span, 2 * radius + 1 - span);
    fb_bevel_kernels()->dilate(deepest.values, step, size - step - FB_ROW_SLACK);
    fb_bevel_kernels()->dilate(deepest.values, step * stride, size - step * stride - FB_ROW_SLACK);
  }
  for (int pass = 0; pass < passes; pass++)
    soften_lattice(deepest);
  const int moved = (radius + passes) * (stride + 1);
  const float most = (float)INT16_MAX / FB_DISTANCE_UNIT;
  for (int i = moved; i < size; i++)
    lattice.values[i] = CLAMP(lattice.values[i] * (width / deepest.values[i - moved]), -most, most);
}

// The points that `blocks` keep.
static FbRect points_of(FbRect blocks) {
  return (FbRect){blocks.x * BLOCK - 1, blocks.y * BLOCK - 1, (blocks.width - 1) * BLOCK + SIDE,
                  (blocks.height - 1) * BLOCK + SIDE};
}

// Softening leaves the distance from a straight edge as it is. It evens out the steps of pixels in
// the outline, which a lens would magnify.
static void build_blocks(FbRect group, FbScratch *scratch, void *data) {
  FieldBuilder *builder = data;
  const float width = builder->field->width;
  const int passes = 1 + (int)(width / 4), range = (int)ceilf(width) + passes + 3;
  // Past half of the width, a bevel bends too little for a crease to show.
  const bool is_bevel = builder->field->kind == FB_BORDER_BEVEL;
  const int rounding = is_bevel ? (int)(width * width / 10) : 0;
  const int radius = (int)ceilf(width) + passes + 1;
  const int margin = is_bevel ? rounding + radius + passes : 0;
  FbRect blocks[BEVEL_GROUP * BEVEL_GROUP], bounds = {0};
  int count = 0;
  for (int k = 0; k < group.width * group.height; k++) {
    const FbRect block = {group.x + k % group.width, group.y + k / group.width, 1, 1};
    if (!outline_is_absent(&builder->outline,
                           fb_rect_grow(points_of(block), passes + range, passes + range)))
      bounds = fb_rect_union(bounds, blocks[count++] = block);
  }
  if (count == 0)
    return;
  const FbRect rect = fb_rect_grow(points_of(bounds), passes + margin, passes + margin);
  const int stride = rect.width + FB_ROW_SLACK;
  const Lattice lattice = {fb_scratch_new(scratch, float, stride *rect.height), stride,
                           rect.height};
  if (!measure_distances_to(&builder->outline, rect, range, lattice.values, stride, scratch))
    return;
  const float *firsts[BEVEL_GROUP * BEVEL_GROUP];
  for (int k = 0; k < count; k++) {
    firsts[k] = lattice.values + margin * (stride + 1) +
                BLOCK * ((blocks[k].y - bounds.y) * stride + blocks[k].x - bounds.x);
    note_deepest(builder, firsts[k] + passes * (stride + 1), stride);
  }
  for (int pass = 0; pass < passes; pass++)
    soften_lattice(lattice);
  if (is_bevel) {
    round_creases(lattice, passes, rounding, scratch);
    fit_to_strokes(lattice, width, radius, passes, scratch);
  }
  for (int k = 0; k < count; k++)
    keep_block(builder, blocks[k], firsts[k], stride);
}

// The blocks that hold `pixels`.
static FbRect grid_over(FbRect pixels, int cell) {
  const int left = block_of(pixels.x / cell - 1), top = block_of(pixels.y / cell - 1);
  return (FbRect){left, top, block_of(fb_rect_right(pixels) / cell) + 1 - left,
                  block_of(fb_rect_bottom(pixels) / cell) + 1 - top};
}

static size_t count_blocks(const FbDistanceField *field) {
  return (size_t)field->grid.width * (size_t)field->grid.height;
}

static FbDistanceField *distance_field_new(const FbJob *job, const FbPicture *mask, double width,
                                           FbBorderKind kind, GError **error) {
  const FbRect layer = fb_rect_of_size(job->view.layer), bounds = mask ? mask->area : layer;
  // A card that is mostly off the canvas is no thin stroke.
  const FbRect measured = fb_rect_intersect(bounds, fb_rect_grow(layer, (int)width, (int)width));
  const int cell = MAX((int)fb_view_step(job->view), (int)ceil(width / MOST_CELLS));
  g_autoptr(FbDistanceField) field = g_atomic_rc_box_new(FbDistanceField);
  *field = (FbDistanceField){fb_view_step_x(job->view) / cell,
                             fb_view_step_y(job->view) / cell,
                             cell,
                             (float)(width / cell),
                             grid_over(measured, cell),
                             kind};
  field->blocks = fb_alloc(count_blocks(field) * sizeof(int16_t *), error);
  if (!field->blocks)
    return NULL;
  memset(field->blocks, 0, count_blocks(field) * sizeof(int16_t *));

  FieldBuilder builder = {field, {mask, bounds, cell}};
  const int group = kind == FB_BORDER_BEVEL ? BEVEL_GROUP : 1;
  const bool done = fb_parallel_tiles(field->grid, (FbSize){group, group}, build_blocks, &builder,
                                      job->cancellable, error);
  if (builder.error)
    g_propagate_error(done ? error : NULL, builder.error);
  return done && !builder.error ? g_steal_pointer(&field) : NULL;
}

FbDistanceField *fb_distance_field_get(const FbJob *job, double width, FbBorderKind kind,
                                       GError **error) {
  const char *slot = kind == FB_BORDER_BEVEL ? "bevel" : "rim";
  const FbPicture *mask = job->inputs->shape ? job->inputs->shape : job->inputs->selection;
  const FbView view = job->view;
  g_autofree char *key =
      g_strdup_printf("%u %u %a %d %d", job->inputs->picture->serial, mask ? mask->serial : 0,
                      width, view.size.width, view.size.height);
  FbDistanceField *field = fb_memo_find(job->memo, slot, key);
  if (field)
    return field;
  field = distance_field_new(job, mask, width, kind, error);
  // The lattice of a wide bevel is too coarse for text, so it is made again for what will fit.
  while (field && kind == FB_BORDER_BEVEL && field->cell > (int)fb_view_step(view) &&
         field->deepest + 1 < 0.75 * field->width) {
    const double fitting = (field->deepest + 1) * field->cell;
    fb_distance_field_unref(field);
    field = distance_field_new(job, mask, fitting, kind, error);
  }
  if (field)
    fb_memo_keep(job->memo, slot, key, field, (GDestroyNotify)fb_distance_field_unref);
  return field;
}

double fb_distance_field_width(const FbDistanceField *field) {
  return (double)field->width * field->cell;
}

static void distance_field_clear(void *data) {
  const FbDistanceField *field = data;
  for (size_t i = 0; field->blocks && i < count_blocks(field); i++)
    fb_free(field->blocks[i]);
  fb_free(field->blocks);
}

void fb_distance_field_unref(FbDistanceField *field) {
  g_atomic_rc_box_release_full(field, distance_field_clear);
}

// The lattice point before a pixel of the view, and the fraction of the way to the next.
static int point_before(const FbDistanceField *field, int pixel, double cells_per_pixel,
                        float *fraction) {
  const double place = (pixel + 0.5) * cells_per_pixel - 0.5 / field->cell;
  const int point = (int)(place + 1) - 1;
  *fraction = (float)(place - point);
  return point;
}

// `rect` lies within one column of blocks.
static void add_border(const FbDistanceField *field, int column, FbDistanceRow row, FbRect rect,
                       FbBorder *border) {
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    const int j = point_before(field, y, field->cells_per_y, &row.down);
    const FbRect where = {column, block_of(j), 1, 1};
    const int16_t *block =
        fb_rect_contains(field->grid, where) ? *distance_block_at(field, where.x, where.y) : NULL;
    if (!block)
      continue;
    row.points = block + (j - where.y * BLOCK + 1) * SIDE + 1;
    fb_bevel_kernels()->find_border(&row, (FbRect){rect.x, y, rect.width, 1}, border);
  }
}

FbBorder fb_distance_field_border(const FbDistanceField *field, FbScratch *scratch, FbRect rect) {
  // Each block can end in a short run.
  const int most_runs =
      rect.width / FB_BORDER_RUN + (int)(rect.width * field->cells_per_x) / BLOCK + 3;
  FbBorder border = {fb_scratch_new(scratch, FbBorderRun, (most_runs * rect.height))};
  int32_t *left = fb_scratch_new(scratch, int32_t, rect.width + FB_BORDER_RUN);
  float *across = fb_scratch_new(scratch, float, rect.width + FB_BORDER_RUN);
  for (int x = rect.x, count = 0; x < fb_rect_right(rect); x += count) {
    const int column = block_of(point_before(field, x, field->cells_per_x, across));
    for (count = 0; x + count < fb_rect_right(rect); count++) {
      left[count] =
          point_before(field, x + count, field->cells_per_x, &across[count]) - column * BLOCK;
      if (left[count] >= BLOCK)
        break;
    }
    for (int i = count; i < count + FB_BORDER_RUN; i++) {
      left[i] = left[count - 1];
      across[i] = 0;
    }
    const FbDistanceRow row = {
        .left = left, .across = across, .width = field->width, .kind = field->kind};
    add_border(field, column, row, (FbRect){x, rect.y, count, rect.height}, &border);
  }
  return border;
}
