// SPDX-License-Identifier: GPL-3.0-or-later
// The glow is light from a line: the middle of the soft edge, where it lies on a surface. Marching
// squares trace that line on the smoothed terrain, so a sensor's noise does not fray it, and an
// outline, where the coverage only jumps, has none.
//
// The light is drawn on the picture and not in the scene, as a lens would see it. So it is as wide
// on a floor as on a wall, and spills over the sky and over nearer things. Its core follows each
// pixel's distance from the line, and its bloom is a sum of Gaussian blurs on a small grid.
#include "core/spread/private.h"

enum { BLOOM_SIDE = 256, WIDEST_BLUR = 32 }; // both in the bloom's cells; the latter is a σ

typedef struct {
  FbStage stage;
  FbView view;
  FbShine shine;
  GArray *line;      // of FbSegment, in the layer's pixels, from the top down
  double row_height; // of the squares that they lie in
  FbSize bloom_size;
  float *bloom; // the rows of its cells, each enlarged to the view's width
} Glow;

// ---- The line

typedef struct {
  Glow *glow;
  FbView grid;
  const FbTerrain *terrain; // NULL if all is one plane
  FbFronts fronts;
  FbTile cells;
} Tracing;

// The coverage of each cell. Each soft edge has been widened, so that this is linear around the
// line.
static void cover_cells(FbRect rows, FbScratch *scratch, void *data) {
  const Tracing *tracing = data;
  const FbCoverageKernels *kernels = fb_coverage_kernels();
  const int width = rows.width;
  float *own = fb_scratch_new(scratch, float, width + FB_ROW_SLACK);
  for (int i = 0; i < tracing->fronts.count; i++) {
    FbFront front = tracing->fronts.items[i];
    const float wide = fb_glow_fade(tracing->grid.layer);
    front.radius += (front.fade - wide) / 2;
    front.fade = wide;
    front.sky = 0;
    for (int y = rows.y; y < fb_rect_bottom(rows); y++) {
      float *row = fb_tile_row(&tracing->cells, y);
      for (int x = 0; front.geodesic && x < width; x++)
        own[x] = front.geodesic->distances[y * width + x] * front.geodesic_scale;
      const bool has_z = tracing->terrain && tracing->terrain->has_depth;
      kernels->cover(&front, has_z ? tracing->terrain->z + y * width : NULL,
                     front.geodesic ? own : NULL, 0, (float)fb_front_y(tracing->grid, y),
                     i == 0 ? row : own, width);
      if (i > 0)
        (i < tracing->fronts.added ? kernels->unite : kernels->take_away)(own, row, width);
    }
  }
}

// The square of four cells from (x, y). Along the border the cells repeat, out to the very edge.
static void trace_in_square(const Tracing *tracing, int x, int y) {
  const FbTile *cells = &tracing->cells;
  static const int corners[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
  const FbSize size = tracing->grid.size;
  float points[4][2];
  bool on_surface[4];
  int count = 0;
  for (int side = 0; side < 4; side++) {
    const int *from = corners[side], *to = corners[side + 1];
    const int ax = CLAMP(x + from[0], 0, size.width - 1), bx = CLAMP(x + to[0], 0, size.width - 1);
    const int ay = CLAMP(y + from[1], 0, size.height - 1);
    const int by = CLAMP(y + to[1], 0, size.height - 1);
    const float a = *fb_tile_at(cells, ax, ay) - 0.5F, b = *fb_tile_at(cells, bx, by) - 0.5F;
    if ((a > 0) == (b > 0))
      continue;
    const double across = x + 0.5 + from[0] + (to[0] - from[0]) * a / (a - b);
    const double down = y + 0.5 + from[1] + (to[1] - from[1]) * a / (a - b);
    points[count][0] = (float)(CLAMP(across, 0, size.width) * fb_view_step_x(tracing->grid));
    points[count][1] = (float)(CLAMP(down, 0, size.height) * fb_view_step_y(tracing->grid));
    on_surface[count++] =
        !tracing->terrain || fb_is_linked(tracing->terrain->links, ax, ay, bx - ax, by - ay);
  }
  for (int i = 0; i + 1 < count; i += 2) {
    const FbSegment segment = {points[i][0], points[i][1], points[i + 1][0] - points[i][0],
                               points[i + 1][1] - points[i][1]};
    if (on_surface[i] && on_surface[i + 1])
      g_array_append_val(tracing->glow->line, segment);
  }
}

static void trace_line(const Tracing *tracing) {
  const FbSize size = tracing->grid.size;
  for (int y = -1; y < size.height; y++) {
    const float *above = fb_tile_row(&tracing->cells, MAX(y, 0));
    const float *below = fb_tile_row(&tracing->cells, MIN(y + 1, size.height - 1));
    for (int x = -1, left = (above[0] > 0.5F) + (below[0] > 0.5F); x < size.width; x++) {
      const int next = MIN(x + 1, size.width - 1);
      const int right = (above[next] > 0.5F) + (below[next] > 0.5F);
      if ((left + right) % 4)
        trace_in_square(tracing, x, y);
      left = right;
    }
  }
}

static bool find_line(Glow *glow, const FbJob *job, const FbSphere *sphere, GError **error) {
  g_autoptr(FbTerrain) terrain = NULL;
  if (sphere->geodesic)
    terrain = g_atomic_rc_box_acquire(sphere->geodesic->terrain);
  else if (sphere->depth && !(terrain = fb_terrain_get(job, sphere->depth, error)))
    return false;
  FbJob on_grid = *job;
  on_grid.view = fb_view_within(job->view.layer, FB_TERRAIN_SIDE);
  glow->row_height = fb_view_step_y(on_grid.view);
  g_auto(FbFronts) fronts = {0};
  if (!fb_fronts_init(&fronts, &on_grid, sphere, error))
    return false;
  const FbRect all = fb_rect_of_size(on_grid.view.size);
  const int stride = all.width + FB_ROW_SLACK;
  float *cells = fb_alloc(sizeof(float) * (size_t)(stride * all.height), error);
  Tracing tracing = {glow, on_grid.view, terrain, fronts, {all, cells, stride, 1}};
  const bool covered = cells && fb_parallel_tiles(all, (FbSize){all.width, 16}, cover_cells,
                                                  &tracing, job->cancellable, error);
  if (covered)
    trace_line(&tracing);
  fb_free(cells);
  return covered;
}

// ---- The bloom

// The σ of each blur, as a part of the soft edge's width, and its height over a straight line.
static const double blurs[][2] = {{0.2, 0.55}, {0.6, 0.33}, {1.5, 0.12}};

typedef struct {
  const Glow *glow;
  double width; // of the soft edge, in the layer's pixels
  float line[BLOOM_SIDE * BLOOM_SIDE];
  float blurred[G_N_ELEMENTS(blurs)][BLOOM_SIDE * BLOOM_SIDE];
} Blooming;

// Blurs the rows of `from`, mirrored at their ends, into the columns of `to`.
static void blur_and_turn(const float *from, FbSize size, double sigma, double gain, float *to,
                          FbScratch *scratch) {
  g_assert(size.width > 0);
  const int reach = (int)ceil(3.5 * sigma), taps = 2 * reach + 1;
  float *weights = fb_scratch_new(scratch, float, taps);
  float *padded = fb_scratch_new(scratch, float, size.width + taps);
  float *row = fb_scratch_new(scratch, float, size.width + 4 * FB_ROW_SLACK);
  for (int i = 0; i < taps; i++)
    weights[i] = (float)(gain * exp(-pow((i - reach) / sigma, 2) / 2) / (sigma * sqrt(2 * G_PI)));
  for (int y = 0; y < size.height; y++, from += size.width) {
    for (int i = 0; i < size.width + taps; i++) {
      const int x = (unsigned)(i - reach) < (unsigned)size.width
                        ? i - reach
                        : fb_modulo(i - reach, 2 * size.width);
      padded[i] = from[MIN(x, 2 * size.width - 1 - x)];
    }
    fb_resample_kernels()->add_rows(padded, 1, weights, taps, true, row, size.width);
    for (int x = 0; x < size.width; x++)
      to[x * size.height + y] = row[x];
  }
}

// A segment is shorter than a cell, so its length goes to the four cells around its middle.
static void draw_line(const Glow *glow, float *line) {
  const FbSize size = glow->bloom_size;
  const FbView grid = {glow->view.layer, size};
  memset(line, 0, sizeof(float) * (size_t)(size.width * size.height));
  for (unsigned i = 0; i < glow->line->len; i++) {
    const FbSegment s = g_array_index(glow->line, FbSegment, i);
    const double across = fb_view_step_x(grid), down = fb_view_step_y(grid);
    const double x = CLAMP((s.x + s.dx / 2) / across - 0.5, 0, size.width - 1);
    const double y = CLAMP((s.y + s.dy / 2) / down - 0.5, 0, size.height - 1);
    const double length = hypot(s.dx / across, s.dy / down);
    for (int k = 0; k < 4; k++) {
      const int column = (int)x + k % 2, row = (int)y + k / 2;
      if (column < size.width && row < size.height)
        line[row * size.width + column] +=
            (float)(length * (1 - fabs(x - column)) * (1 - fabs(y - row)));
    }
  }
}

static void blur_line(FbRect which, FbScratch *scratch, void *data) {
  Blooming *blooming = data;
  const FbSize size = blooming->glow->bloom_size;
  const FbView grid = {blooming->glow->view.layer, size};
  const double cell = fmax(fb_view_step_x(grid), fb_view_step_y(grid));
  // Bilinear upsampling shows in a narrower blur.
  const double sigma = CLAMP(blurs[which.x][0] * blooming->width / cell, 1.5, WIDEST_BLUR);
  float *turned = fb_scratch_new(scratch, float, size.width *size.height);
  blur_and_turn(blooming->line, size, sigma, 1, turned, scratch);
  blur_and_turn(turned, (FbSize){size.height, size.width}, sigma,
                blurs[which.x][1] * sigma * sqrt(2 * G_PI), blooming->blurred[which.x], scratch);
}

// The cell whose middle comes last before that of a pixel, and the fraction of the way to the next.
static int bloom_cell(int pixel, int pixels, int cells, float *fraction) {
  const double place = CLAMP((pixel + 0.5) * cells / pixels - 0.5, 0, cells - 1);
  *fraction = (float)(place - (int)place);
  return (int)place;
}

static float *bloom_row(const Glow *glow, int row) {
  return glow->bloom + (ptrdiff_t)row * (glow->view.size.width + 4 * FB_ROW_SLACK);
}

// The tail comes smoothly to an end, so that the rest of the picture is untouched.
static void enlarge_bloom(FbRect rows, FbScratch *scratch, void *data) {
  const float faint = 0.001F;
  const Blooming *blooming = data;
  const int width = blooming->glow->view.size.width;
  float *fractions = fb_scratch_new(scratch, float, width),
        cells[BLOOM_SIDE + 4 * FB_ROW_SLACK] = {0};
  int *columns = fb_scratch_new(scratch, int, width);
  for (int x = 0; x < width; x++)
    columns[x] = bloom_cell(x, width, rows.width, &fractions[x]);
  for (int y = rows.y; y < fb_rect_bottom(rows); y++) {
    for (int x = 0; x < rows.width; x++) {
      float sum = 0;
      for (size_t i = 0; i < G_N_ELEMENTS(blurs); i++)
        sum += blooming->blurred[i][y * rows.width + x];
      const float above = MAX(sum - faint, 0);
      cells[x] = above * above / (above + 10 * faint);
    }
    fb_resample_kernels()->upsample_row(cells, 1, columns, fractions, bloom_row(blooming->glow, y),
                                        width);
  }
}

static bool make_bloom(Glow *glow, double width, GCancellable *cancellable, GError **error) {
  const FbSize size = glow->bloom_size = fb_view_within(glow->view.layer, BLOOM_SIDE).size;
  glow->bloom = fb_alloc(sizeof(float) * (size_t)size.height *
                             (size_t)(glow->view.size.width + 4 * FB_ROW_SLACK),
                         error);
  Blooming *blooming = glow->bloom ? fb_alloc(sizeof *blooming, error) : NULL;
  if (!blooming)
    return false;
  blooming->glow = glow;
  blooming->width = width;
  draw_line(glow, blooming->line);
  const bool made = fb_parallel_tiles((FbRect){0, 0, G_N_ELEMENTS(blurs), 1}, (FbSize){1, 1},
                                      blur_line, blooming, cancellable, error) &&
                    fb_parallel_tiles(fb_rect_of_size(size), (FbSize){size.width, 16},
                                      enlarge_bloom, blooming, cancellable, error);
  fb_free(blooming);
  return made;
}

// ---- The stage

static void fill_with_infinity(const FbTile *plane) {
  for (int y = plane->rect.y; y < fb_rect_bottom(plane->rect); y++)
    for (float *row = fb_tile_row(plane, y), *end = row + plane->rect.width; row < end; row++)
      *row = INFINITY;
}

// The squared distance from the line to each pixel, as far as the core reaches. If that is
// to none of them, this writes nothing and returns false.
static bool measure_to_line(const Glow *self, const FbTile *nearest) {
  const FbRect rect = nearest->rect;
  const double across = fb_view_step_x(self->view), down = fb_view_step_y(self->view);
  const double reach = self->shine.reach, margin = reach + 2 * self->row_height;
  const FbSegment *line = (const FbSegment *)self->line->data;
  bool reached = false;
  int first = 0;
  for (int last = (int)self->line->len; first < last;) {
    const int middle = (first + last) / 2;
    if (line[middle].y < rect.y * down - margin)
      first = middle + 1;
    else
      last = middle;
  }
  for (int i = first; i < (int)self->line->len && line[i].y < fb_rect_bottom(rect) * down + margin;
       i++) {
    const FbSegment s = line[i];
    const int left = (int)floor((s.x + MIN(s.dx, 0) - reach) / across);
    const int top = (int)floor((s.y + MIN(s.dy, 0) - reach) / down);
    const FbRect near =
        fb_rect_intersect(rect, (FbRect){left, top, (int)((fabsf(s.dx) + 2 * reach) / across) + 2,
                                         (int)((fabsf(s.dy) + 2 * reach) / down) + 2});
    if (fb_rect_is_empty(near))
      continue;
    if (!reached)
      fill_with_infinity(nearest);
    reached = true;
    for (int y = near.y; y < fb_rect_bottom(near); y++)
      fb_glow_kernels()->near_segment(s, (float)across, near.x, (float)((y + 0.5) * down),
                                      fb_tile_at(nearest, near.x, y), near.width);
  }
  return reached;
}

static void glow_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Glow *self = (const Glow *)stage;
  const FbRect rect = tile->rect;
  const int rows = self->bloom_size.height;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  const FbTile nearest = fb_tile_new(scratch, rect, 1);
  const bool has_core = measure_to_line(self, &nearest);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    FbBloomRow bloom;
    const int row = bloom_cell(y, self->view.size.height, rows, &bloom.down);
    bloom.above = bloom_row(self, row) + rect.x;
    bloom.below = bloom_row(self, MIN(row + 1, rows - 1)) + rect.x;
    fb_glow_kernels()->shine(&self->shine, has_core ? fb_tile_row(&nearest, y) : NULL, bloom,
                             fb_tile_row(tile, y), rect.width);
  }
}

static void glow_clear(FbStage *stage) {
  g_array_unref(((Glow *)stage)->line);
  fb_free(((Glow *)stage)->bloom);
}

static FbShine shine_of(const FbJob *job, double width) {
  const FbSpreadSettings *spread = fb_spread(job->settings);
  const double side = fb_ruler_of_layer(job->view.layer).longer_side;
  // The core stays a line however soft the edge is. Where it is thinner than a pixel of the view,
  // it is drawn wider and dimmer.
  const double core = CLAMP(width / 18, side / 1500, side / 300);
  const double drawn = hypot(core, fb_view_step(job->view) / 2);
  const float power = (float)(1 + spread->boundary_brightness), height = (float)(core / drawn);
  // The factors are a look, which was chosen by eye on dark and pale photos.
  FbShine shine = {(float)drawn, (float)(6 * drawn),
                   (float)(spread->boundary_opacity / 100 * spread->intensity / 100),
                   .tint = {1.3F, 0.8F * height}};
  fb_color_to_linear(spread->boundary_color, job->inputs->picture->format, shine.color);
  for (int c = 0; c < 3; c++) {
    const float color = shine.color[c] = CLAMP(shine.color[c], 0, 1);
    shine.bloom[c] = 0.1F * power * color;
    shine.reflected[c] = 0.7F * power * color;
    shine.halo[c] = 0.7F * power * height * color;
    shine.warm[c] = 0.9F * power * height * sqrtf(color);
    shine.hot = MAX(shine.hot, 0.6F * power * height * color);
  }
  return shine;
}

bool fb_has_glow(const FbSettings *settings) {
  const FbSpreadSettings *spread = fb_spread(settings);
  return spread->boundary_style == FB_BOUNDARY_GLOW && spread->boundary_opacity > 0 &&
         spread->fade.value > 0 && spread->intensity > 0 && settings->output < FB_OUTPUT_MASK;
}

FbStage *fb_glow_stage(FbStage *painted, const FbJob *job, const FbSphere *sphere, GError **error) {
  static const FbStageClass class = {.fill = glow_fill, .clear = glow_clear};
  Glow *self = fb_stage_new(Glow, &class, painted);
  if (!self)
    return NULL;
  g_autoptr(FbStage) stage = &self->stage;
  const double width = fb_length_in(fb_spread(job->settings)->fade, FB_PIXELS, sphere->ruler);
  self->view = job->view;
  self->shine = shine_of(job, width);
  self->line = g_array_new(FALSE, FALSE, sizeof(FbSegment));
  if (!find_line(self, job, sphere, error))
    return NULL;
  if (self->line->len == 0)
    return fb_stage_ref(painted);
  return make_bloom(self, width, job->cancellable, error) ? g_steal_pointer(&stage) : NULL;
}
