// SPDX-License-Identifier: GPL-3.0-or-later
// Compiles kernels into sweeps. A sweep is convolution by running sums: each row of a kernel
// differs little from the one before, so one pass over a row of the input serves every height. The
// sum widens by a pair of pixels at a time, and is added to the rows of the result that need it at
// that width. The cost grows with the kernel's outline, not its area.
//
// Rows are taken from the top and from the bottom towards the widest, so the sum only grows, and a
// huge value leaves no trace outside its own aperture. Only an annulus subtracts, and a tilted
// polygon between the rows of its leftmost and its rightmost corner.
#include "core/blur/private.h"

static FbSweep sweep_new(FbSweepKind kind) {
  return (FbSweep){kind, g_array_new(FALSE, FALSE, sizeof(FbStep)),
                   g_array_new(FALSE, FALSE, sizeof(FbTap)), 1, true};
}

void fb_sweep_clear(FbSweep *sweep) {
  g_array_unref(sweep->steps);
  g_array_unref(sweep->taps);
}

// Makes a step of the taps from `first_tap` on. It belongs to the last walk that has begun.
static void end_step(FbSweep *sweep, unsigned first_tap, int above, int below, float weight) {
  const FbStep step = {above, below, (int)(sweep->taps->len - first_tap), weight};
  g_array_append_val(sweep->steps, step);
  sweep->walks[sweep->walks[1].first_step > 0].n_steps++;
  sweep->reach.height = MAX(sweep->reach.height, ABS(above));
  for (unsigned i = first_tap; i < sweep->taps->len; i++)
    sweep->reach.width = MAX(sweep->reach.width, ABS(g_array_index(sweep->taps, FbTap, i).column));
}

int fb_sweep_steps_for_row(const FbSweep *sweep, int walk, int y, FbRect rect) {
  const FbStep *steps = &g_array_index(sweep->steps, FbStep, sweep->walks[walk].first_step);
  int count = sweep->walks[walk].n_steps;
  while (count > 0 && !fb_rect_has_row(rect, y + steps[count - 1].above) &&
         !fb_rect_has_row(rect, y + steps[count - 1].below))
    count--;
  return count;
}

// ---- An aperture that is symmetric both ways

// It is walked along a quarter of its outline, from the top to the side.
static FbSweep nested_sweep(const FbSpans *spans) {
  FbSweep sweep = sweep_new(FB_SWEEP_NESTED);
  sweep.scale = (float)(1 / spans->area);
  for (int row = spans->reach.height, column = 0; row >= 0; row--) {
    const unsigned first_tap = sweep.taps->len;
    const float cut = fb_spans_coverage(spans, column, row) * sweep.scale;
    while (column < spans->rows[row].last) {
      column++;
      const FbTap tap = {column, fb_spans_coverage(spans, column, row) * sweep.scale};
      g_array_append_val(sweep.taps, tap);
    }
    end_step(&sweep, first_tap, -row, row, cut);
  }
  return sweep;
}

// ---- Any other shape
//
// The running sum holds whole columns, and a step taps those that differ from it in its row. The
// last tap stays in a register, so a column that the outline goes on cutting needs no new one.

typedef struct {
  const FbSpans *outside, *hole; // the latter may be NULL
} Region;

static float coverage_at(const FbSpans *spans, int x, int y) {
  return spans ? fb_spans_coverage(spans, spans->symmetric ? ABS(x) : x,
                                   spans->symmetric ? ABS(y) : y)
               : 0;
}

static float weight_at(const Region *region, int x, int y) {
  return coverage_at(region->outside, x, y) - coverage_at(region->hole, x, y);
}

static bool is_cut(float coverage) {
  return coverage > 0 && coverage < 1;
}

// A pair would count the middle twice.
static float column_scale(const FbSweep *sweep, int x) {
  return sweep->paired && x == 0 ? sweep->scale / 2 : sweep->scale;
}

enum { NO_COLUMN = 1 << 28 };

typedef struct {
  const Region *region;
  int y, direction;
  bool *in_sum; // by column
  int held;     // the column of the last tap
} Walker;

// Taps the columns that the outline will cut in the next row, or else the others. A column joins
// the running sum unless it is on its way out.
static void tap_columns(FbSweep *sweep, Walker *walker, int spared, bool stay_cut) {
  const Region *region = walker->region;
  const int reach = region->outside->reach.width;
  for (int x = sweep->paired ? 0 : -reach; x <= reach; x++) {
    const float before = walker->in_sum[x], now = weight_at(region, x, walker->y);
    if (now == before || x == spared)
      continue;
    const float next = weight_at(region, x, walker->y + walker->direction);
    if (is_cut(next) != stay_cut)
      continue;
    walker->in_sum[x] = now == 1 || (now > 0 && next >= now);
    walker->held = x;
    // Light that lands right of the middle comes from the left.
    const float scale = column_scale(sweep, x), after = walker->in_sum[x];
    const FbTap tap = {-x, (now - before) * scale, (after - before) * scale};
    g_array_append_val(sweep->taps, tap);
  }
}

static void walk_outline(FbSweep *sweep, const Region *region, int first_row, int last_row,
                         int direction) {
  const FbSpans *spans = region->outside;
  g_autofree bool *columns = g_new0(bool, 2 * spans->reach.width + 1);
  Walker walker = {region, first_row, direction, columns + spans->reach.width, NO_COLUMN};
  for (; walker.y != last_row + direction; walker.y += direction) {
    const unsigned first_tap = sweep->taps->len;
    const float cut = weight_at(region, walker.held, walker.y);
    const int spared = is_cut(cut) ? walker.held : NO_COLUMN;
    const float weight =
        is_cut(cut) ? (cut - (float)walker.in_sum[spared]) * column_scale(sweep, spared) : 0;
    tap_columns(sweep, &walker, spared, false);
    tap_columns(sweep, &walker, spared, true);
    if (walker.held != NO_COLUMN)
      end_step(sweep, first_tap, walker.y, spans->symmetric && walker.y ? -walker.y : FB_NO_ROW,
               weight);
  }
}

static int widest_row(const FbSpans *spans) {
  int widest = 0;
  for (int i = 0; i <= 2 * spans->reach.height; i++)
    if (spans->rows[i].last - spans->rows[i].first >
        spans->rows[widest].last - spans->rows[widest].first)
      widest = i;
  return widest - spans->reach.height;
}

static FbSweep outline_sweep(const Region *region, double area) {
  const FbSpans *spans = region->outside;
  FbSweep sweep = sweep_new(FB_SWEEP_OUTLINE);
  sweep.scale = (float)(1 / area);
  sweep.paired = spans->mirrored;
  const int last_row = spans->symmetric ? 0 : widest_row(spans);
  walk_outline(&sweep, region, -spans->reach.height, last_row, 1);
  sweep.walks[1] = (FbWalk){(int)sweep.steps->len, 0, (int)sweep.taps->len};
  if (!spans->symmetric)
    walk_outline(&sweep, region, spans->reach.height, last_row + 1, -1);
  return sweep;
}

FbSweep fb_aperture_sweep(FbAperture aperture) {
  g_auto(FbSpans) spans = fb_spans_of(aperture);
  return spans.symmetric ? nested_sweep(&spans) : outline_sweep(&(Region){&spans}, spans.area);
}

FbSweep fb_annulus_sweep(FbAperture outside, FbAperture inside, double area) {
  g_auto(FbSpans) outer = fb_hard_spans_of(outside);
  g_auto(FbSpans) inner = fb_hard_spans_of(inside);
  return outline_sweep(&(Region){&outer, &inner}, area);
}

// ---- The grid
//
// These are the bilinear samples that give patterned glass its ghost copies. With n samples across,
// they lie at m ÷ n of the radius, for m = -n, -n + 2, … n. Each line of them has the columns of
// the one above it, so one running sum widens from the top line to the middle one.

typedef struct {
  const FbBlur *blur;
  int n;
  int n_lines;    // from the top one down to the middle
  float scale;    // 1 ÷ the number of samples
  int kept_lines; // how many lines' taps are in the running sum so far
} SampleGrid;

static int line_height(const SampleGrid *grid, int line) {
  return grid->n % 2 + 2 * (grid->n_lines - 1 - line);
}

static bool has_sample(const SampleGrid *grid, int line, int m) {
  const int height = line_height(grid, line);
  return m * m + height * height <= grid->n * grid->n;
}

// What the samples at ±m give to the pixels at ±`pixel`.
static double bilinear_weight(double radius, int m, int n, int pixel) {
  const double count = m == 0 ? 0.5 : 1; // a pair would count the middle twice
  return count * fmax(1 - fabs(radius * m / n - pixel), 0);
}

static double line_weight(const SampleGrid *grid, int line, int row) {
  return grid->scale *
         bilinear_weight(grid->blur->aperture.radius_y, line_height(grid, line), grid->n, row);
}

// Merges `tap` with one of the same column, from `first` on.
static void merge_tap(GArray *taps, unsigned first, FbTap tap) {
  for (unsigned i = first; i < taps->len; i++) {
    FbTap *known = &g_array_index(taps, FbTap, i);
    if (known->column == tap.column) {
      known->weight += tap.weight;
      known->kept += tap.kept;
      return;
    }
  }
  g_array_append_val(taps, tap);
}

// Adds the taps that `line` has and the one above it lacks.
static void add_line_taps(GArray *taps, unsigned first, const SampleGrid *grid, int line,
                          double weight, bool keep) {
  const FbBlur *blur = grid->blur;
  for (int m = grid->n % 2; has_sample(grid, line, m); m += 2) {
    const int left = (int)(blur->aperture.radius_x * m / grid->n);
    for (int x = left; x <= left + 1 && (line == 0 || !has_sample(grid, line - 1, m)); x++) {
      const double part = bilinear_weight(blur->aperture.radius_x, m, grid->n, x);
      const int column = fb_edge_fold(blur->edge, blur->size.width, x);
      if (part > 0)
        merge_tap(taps, first, (FbTap){column, (float)(part * weight), keep ? (float)part : 0});
    }
  }
}

// A row of pixels takes from every line within a pixel of it.
static void add_grid_step(FbSweep *sweep, SampleGrid *grid, int row) {
  const unsigned first_tap = sweep->taps->len;
  double weight = 0; // of this line and those below, which all have its taps
  int kept_lines = grid->kept_lines;
  for (int line = grid->n_lines - 1; line >= 0; line--) {
    weight += line_weight(grid, line, row);
    if (weight == 0 || line < grid->kept_lines)
      continue;
    // Taps may join the running sum if every line that later rows take from has them.
    const bool keep = line == 0 || row == 0 ||
                      grid->blur->aperture.radius_y * line_height(grid, line - 1) / grid->n >= row;
    add_line_taps(sweep->taps, first_tap, grid, line, weight, keep);
    kept_lines = keep ? MAX(kept_lines, line + 1) : kept_lines;
  }
  grid->kept_lines = kept_lines;
  const int folded = fb_edge_fold(grid->blur->edge, grid->blur->size.height, row);
  if (weight > 0)
    end_step(sweep, first_tap, -folded, folded, (float)weight);
}

static int count_samples(int n) {
  int count = 0;
  for (int a = -n; a <= n; a += 2)
    for (int b = -n; b <= n; b += 2)
      count += a * a + b * b <= n * n;
  return count;
}

FbSweep fb_grid_sweep(const FbBlur *blur) {
  const int n = blur->smoothness;
  // For odd n, no sample of the line at the very top is inside.
  SampleGrid grid = {blur, n, n / 2 + 1 - n % 2, 1.0F / (float)count_samples(n)};
  FbSweep sweep = sweep_new(FB_SWEEP_GRID);
  for (int line = 0, done = INT_MAX; line < grid.n_lines; line++) {
    const int below = (int)(blur->aperture.radius_y * line_height(&grid, line) / n);
    for (int row = MIN(below + 1, done - 1); row >= below; done = row--)
      add_grid_step(&sweep, &grid, row);
  }
  return sweep;
}
