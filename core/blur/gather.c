// SPDX-License-Identifier: GPL-3.0-or-later
// A gather blur: each pixel sums an aperture of its own size.
//
// An aperture is a weighted sum of upright runs of pixels that start from its middle row, two or
// three for each pixel of its radius. The runs are summed once for a stretch of a row, and serve
// apertures of every size. Their weights are tabulated at knots, which are radii so close together
// that each weight is as good as linear from one to the next. For a symmetric aperture nothing is
// subtracted, so no value leaves a trace outside its disc.
#include "core/blur/layers.h"

// ---- The table

// An aperture first leaves its own pixel at a radius of ½, and changes fastest there.
static double knot_position(double radius) {
  return sqrt(fmax(radius - 0.5, 0));
}

// At a radius r, knots are √r ÷ 9 pixels apart. Interpolating between two keeps the mean radius and
// only softens the outline over that width, which is under a pixel up to a radius of 81.
static const double knots_per_unit = 18;

static FbSpans spans_at_knot(const FbGatherTable *table, double position) {
  const double coc =
      (position * position + 0.5) / MAX(table->aperture.radius_x, table->aperture.radius_y);
  FbAperture aperture = table->aperture;
  aperture.radius_x *= coc;
  aperture.radius_y *= coc;
  return fb_spans_of(aperture);
}

FbGatherTable *fb_gather_table_new(FbAperture aperture, double least, double most) {
  const double radius = MAX(aperture.radius_x, aperture.radius_y);
  FbGatherTable *table = g_atomic_rc_box_new(FbGatherTable);
  *table = (FbGatherTable){aperture, least, most, .radius = (float)radius};
  g_auto(FbSpans) largest = spans_at_knot(table, knot_position(most * radius));
  table->reach = largest.reach;
  table->directions = largest.symmetric ? 1 : 2;
  table->table_stride =
      4 * (fb_round_up(FB_GATHER_CHUNK + 2 * largest.reach.width + FB_ROW_SLACK, 8) + 4);
  return table;
}

static void gather_table_clear(void *data) {
  FbGatherTable *table = data;
  g_clear_pointer(&table->knots, g_array_unref);
  g_clear_pointer(&table->taps, g_array_unref);
}

void fb_gather_table_unref(FbGatherTable *table) {
  g_atomic_rc_box_release_full(table, gather_table_clear);
}

// A run of one column, and its weight at this knot and the next.

typedef struct {
  int row;
  float weights[2];
} ColumnRun;

// The part of a run's weight that the next shorter one would take over, if the longer took the
// rest.
static float part_of_shorter(const ColumnRun *runs, int count, int i) {
  if (i == 0 || i == count - 1)
    return i > 0;
  return (float)(runs[i + 1].row - runs[i].row) / (float)(runs[i + 1].row - runs[i - 1].row);
}

// How many pixels' worth of weight that would move. Without its longest or shortest run, a column's
// end moves, which shows far more in the outline of a light's disc.
static float cost_of_leaving_out(const ColumnRun *runs, int count, int i) {
  const float shorter = part_of_shorter(runs, count, i);
  const float down = (float)(runs[i].row - runs[MAX(i - 1, 0)].row);
  const float up = (float)(runs[MIN(i + 1, count - 1)].row - runs[i].row);
  return MAX(runs[i].weights[0], runs[i].weights[1]) * (shorter * down + (1 - shorter) * up) *
         (down * up > 0 ? 1.0F : 3);
}

// Returns how many runs are left.
static int leave_out_slight_runs(ColumnRun *runs, int count, float slight) {
  for (; count > 1; count--) {
    int least = 0;
    for (int i = 1; i < count; i++)
      if (cost_of_leaving_out(runs, count, i) < cost_of_leaving_out(runs, count, least))
        least = i;
    if (cost_of_leaving_out(runs, count, least) >= slight)
      break;
    const float shorter = part_of_shorter(runs, count, least);
    for (int end = 0; end < 2; end++) {
      const float weight = runs[least].weights[end];
      runs[MAX(least - 1, 0)].weights[end] += weight * shorter;
      runs[MIN(least + 1, count - 1)].weights[end] += weight * (1 - shorter);
    }
    memmove(runs + least, runs + least + 1, sizeof *runs * (size_t)(count - least - 1));
  }
  return count;
}

// What may be moved for each run that is left out: in all, under 0.003 of a mean.
static float slight_weight(FbSize reach) {
  const float width = (float)reach.width, height = (float)reach.height;
  return MIN(width * height / (width + height + 1) / 40, 0.3F);
}

// The weights of one column, from the middle row outwards in one direction, and a zero.
static float *column_weights(const FbGatherTable *table, float *weights, int direction,
                             int column) {
  const int columns = 2 * table->reach.width + 1;
  return weights + (direction * columns + table->reach.width + column) * (table->reach.height + 2);
}

// Adds a tap for each run of one column, and the weight of those runs to `areas`.
static void add_column_taps(FbGatherTable *table, float *const weights[2], FbSize reach,
                            int direction, int column, double areas[2]) {
  // A run's weight is the step in the column's weights at its end.
  const bool symmetric = table->directions == 1;
  const float *smaller = column_weights(table, weights[0], direction, column);
  const float *greater = column_weights(table, weights[1], direction, column);
  const float least = symmetric ? 0 : -1;
  g_autofree ColumnRun *runs = g_new(ColumnRun, reach.height + 1);
  int count = 0;
  for (int row = 0; row <= reach.height; row++) {
    runs[count] = (ColumnRun){
        row,
        {MAX(smaller[row] - smaller[row + 1], least), MAX(greater[row] - greater[row + 1], least)}};
    count += runs[count].weights[0] != 0 || runs[count].weights[1] != 0;
  }
  if (symmetric)
    count = leave_out_slight_runs(runs, count, slight_weight(reach));

  // A column may be its own pair, and a run that goes one way counts its pixels twice.
  const float part = !symmetric ? 0.25F : column == 0 ? 0.5F : 1;
  for (const ColumnRun *run = runs; run < runs + count; run++) {
    const int middle = (direction * (table->reach.height + 1) + run->row) * table->table_stride;
    const FbRunTap tap = {middle - 4 * column, middle + 4 * (symmetric ? column : -column),
                          part * run->weights[0], part * run->weights[1]};
    g_array_append_val(table->taps, tap);
    areas[0] += (4.0 * run->row + 2) * tap.smaller;
    areas[1] += (4.0 * run->row + 2) * tap.greater;
  }
}

// Adds the taps from the aperture in `weights[0]` to that in `weights[1]`, which reaches further.
static void add_knot(FbGatherTable *table, float *const weights[2], FbSize reach) {
  const bool symmetric = table->directions == 1;
  const int first = (int)table->taps->len;
  double areas[2] = {0};
  for (int direction = 0; direction < table->directions; direction++)
    for (int column = symmetric ? 0 : -reach.width; column <= reach.width; column++)
      add_column_taps(table, weights, reach, direction, column, areas);

  if (table->taps->len % 2)
    g_array_append_val(table->taps, (FbRunTap){0});
  for (int i = first; i < (int)table->taps->len; i++) {
    FbRunTap *tap = &g_array_index(table->taps, FbRunTap, i);
    tap->smaller = (float)(tap->smaller / areas[0]);
    tap->greater = (float)(tap->greater / areas[1]);
  }
  const FbKnot knot = {first, ((int)table->taps->len - first) / 2, reach};
  g_array_append_val(table->knots, knot);
}

// Each knot's aperture covers the one before, so drawing over that leaves nothing behind.
static FbSize draw_knot(const FbGatherTable *table, double position, float *weights) {
  g_auto(FbSpans) spans = spans_at_knot(table, position);
  for (int direction = 0; direction < table->directions; direction++)
    for (int row = 0; row <= spans.reach.height; row++) {
      const int y = direction == 0 ? row : -row;
      const FbSpan span = spans.rows[spans.symmetric ? y : y + spans.reach.height];
      for (int x = span.first; x <= span.last; x++)
        column_weights(table, weights, direction, x)[row] = fb_spans_coverage(&spans, x, y);
    }
  return spans.reach;
}

void fb_gather_table_compile(FbGatherTable *table) {
  if (table->knots)
    return;
  const double radius = MAX(table->aperture.radius_x, table->aperture.radius_y);
  const double from = knot_position(table->least * radius),
               to = knot_position(table->most * radius);
  const int count = (int)ceil((to - from) * knots_per_unit);
  table->knots = g_array_new(FALSE, FALSE, sizeof(FbKnot));
  table->taps = g_array_new(FALSE, FALSE, sizeof(FbRunTap));
  table->origin = (float)from;
  // Rounding must not keep the largest CoC from the last knot.
  table->gain = count > 0 ? (float)(count * (1 + 1e-5) / (to - from)) : 0;

  const int area = table->directions * (2 * table->reach.width + 1) * (table->reach.height + 2);
  g_autofree float *weights = g_new0(float, 2 * (size_t)area);
  for (int i = 0; i <= count; i++) {
    float *const greater = weights + i % 2 * area, *const smaller = weights + (1 - i % 2) * area;
    const FbSize reach =
        draw_knot(table, i == count ? to : from + (to - from) * i / count, greater);
    if (i > 0)
      add_knot(table, (float *const[]){smaller, greater}, reach);
    if (i == count)
      add_knot(table, (float *const[]){greater, greater}, reach);
  }
}

// ---- The stage

typedef struct {
  FbStage stage; // inputs: the picture, and the CoC
  FbGatherTable *table;
} Gather;

// Columns of the picture.
typedef struct {
  int first, end;
} ColumnRange;

static const ColumnRange nowhere = {INT_MAX / 2, INT_MIN / 2};

// From the first pixel of a row that is not transparent to the last.
static ColumnRange paint_in(const FbTile *pixels, int y) {
  ColumnRange paint = {pixels->rect.x, fb_rect_right(pixels->rect)};
  while (paint.first < paint.end && fb_tile_at(pixels, paint.first, y)[3] == 0)
    paint.first++;
  while (paint.first < paint.end && fb_tile_at(pixels, paint.end - 1, y)[3] == 0)
    paint.end--;
  return paint.first < paint.end ? paint : nowhere;
}

// Where an aperture of this reach can touch the paint of the rows around `paint`.
static ColumnRange near_paint(const ColumnRange *paint, FbSize reach, bool round) {
  ColumnRange near = nowhere;
  for (int dy = -reach.height; dy <= reach.height; dy++) {
    const float up = !round ? 0 : (float)MAX(ABS(dy) - 1, 0) / (float)(reach.height + 1);
    const int dx = (int)((float)(reach.width + 1) * sqrtf(1 - up * up)) + 1;
    near = (ColumnRange){MIN(near.first, paint[dy].first - dx), MAX(near.end, paint[dy].end + dx)};
  }
  return near;
}

// A layer of depth is mostly empty, and an aperture with nothing in it needs no sum.
static void drop_empty_apertures(const FbTile *pixels, const FbGatherRange *ranges,
                                 const FbTile *positions, bool round, FbScratch *scratch) {
  const FbRect rect = positions->rect;
  ColumnRange *paint = fb_scratch_new(scratch, ColumnRange, pixels->rect.height);
  for (int i = 0; i < pixels->rect.height; i++)
    paint[i] = paint_in(pixels, pixels->rect.y + i);
  for (int i = 0; i < rect.height; i++) {
    if (ranges[i].first >= ranges[i].end)
      continue;
    const ColumnRange near =
        near_paint(paint + (rect.y + i - pixels->rect.y), ranges[i].reach, round);
    float *row = fb_tile_row(positions, rect.y + i);
    for (int x = 0; x < MIN(near.first - rect.x, rect.width); x++)
      row[x] = -1;
    for (int x = MAX(near.end - rect.x, 0); x < rect.width; x++)
      row[x] = -1;
  }
}

static FbRect gather_needs(const FbStage *stage, int input, FbRect rect) {
  const FbSize reach = ((const Gather *)stage)->table->reach;
  return input == 0 ? fb_rect_grow(rect, reach.width, reach.height) : rect;
}

static void gather_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const FbGatherTable *table = ((const Gather *)stage)->table;
  const FbGatherKernels *kernels = fb_gather_kernels();
  const FbRect rect = tile->rect;

  // Only the pixels that some aperture covers are read.
  const FbTile positions = fb_stage_read(stage->inputs[1], scratch, rect);
  FbGatherRange *ranges = fb_scratch_new(scratch, FbGatherRange, rect.height);
  FbRect covered = {0};
  for (int i = 0; i < rect.height; i++) {
    const FbGatherRange range = ranges[i] =
        kernels->locate(table, fb_tile_row(&positions, rect.y + i), rect.width);
    const FbRect row = {rect.x + range.first, rect.y + i, range.end - range.first, 1};
    if (row.width > 0)
      covered = fb_rect_union(covered, fb_rect_grow(row, range.reach.width, range.reach.height));
  }
  if (fb_rect_is_empty(covered)) {
    fb_tile_clear(tile);
    return;
  }
  const FbTile pixels = fb_stage_read(stage->inputs[0], scratch, covered);
  drop_empty_apertures(&pixels, ranges, &positions, !table->aperture.blades, scratch);

  float *runs = fb_scratch_new(
      scratch, float, (table->table_stride * table->directions * (table->reach.height + 1)));
  for (int x = rect.x; x < fb_rect_right(rect); x += FB_GATHER_CHUNK)
    for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
      const FbTile means =
          fb_tile_part(tile, (FbRect){x, y, MIN(FB_GATHER_CHUNK, fb_rect_right(rect) - x), 1});
      kernels->gather(table, fb_tile_at(&positions, x, y), &pixels, runs, &means);
    }
}

// The CoC goes first, as it reaches furthest into the caches that both inputs read.
static bool gather_prepare(FbStage *stage, FbRect rect, GCancellable *cancellable, GError **error) {
  fb_gather_table_compile(((Gather *)stage)->table);
  return fb_stage_prepare_input(stage, 1, rect, cancellable, error) &&
         fb_stage_prepare_input(stage, 0, rect, cancellable, error);
}

static void gather_clear(FbStage *stage) {
  fb_gather_table_unref(((Gather *)stage)->table);
}

FbStage *fb_gather_stage(FbStage *input, FbStage *coc, FbGatherTable *table) {
  static const FbStageClass class = {
      .fill = gather_fill, .needs = gather_needs, .prepare = gather_prepare, .clear = gather_clear};
  Gather *self = fb_stage_new(Gather, &class, input, coc);
  self->table = g_atomic_rc_box_acquire(table);
  return &self->stage;
}
