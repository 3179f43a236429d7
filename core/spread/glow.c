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
  float *bloom;
} Glow;

// ---- The line

typedef struct {
  Glow *glow;
  FbView grid;
  const FbTerrain *terrain; // NULL if all is one plane
  FbFronts fronts;
} Tracing;

// The coverage of each cell. Each soft edge has been widened, so that this is linear around the
// line.
static void cover_cells(const Tracing *tracing, FbScratch *scratch, const FbTile *cells) {
  const FbCoverageKernels *kernels = fb_coverage_kernels();
  const int width = cells->rect.width;
  float *own = fb_scratch_new(scratch, float, width + FB_ROW_SLACK);
  for (int i = 0; i < tracing->fronts.count; i++) {
    FbFront front = tracing->fronts.items[i];
    const float wide = (float)MAX(tracing->grid.layer.width, tracing->grid.layer.height) / 4;
    front.radius += (front.fade - wide) / 2;
    front.fade = wide;
    front.sky = 0;
    for (int y = 0; y < cells->rect.height; y++) {
      float *row = fb_tile_row(cells, y);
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
static void trace_in_square(const Tracing *tracing, const FbTile *cells, int x, int y) {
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

static void trace_line(FbScratch *scratch, void *data) {
  const Tracing *tracing = data;
  const FbSize size = tracing->grid.size;
  const FbTile cells = fb_tile_new(scratch, fb_rect_of_size(size), 1);
  cover_cells(tracing, scratch, &cells);
  for (int y = -1; y < size.height; y++) {
    const float *above = fb_tile_row(&cells, MAX(y, 0));
    const float *below = fb_tile_row(&cells, MIN(y + 1, size.height - 1));
    for (int x = -1, left = (above[0] > 0.5F) + (below[0] > 0.5F); x < size.width; x++) {
      const int next = MIN(x + 1, size.width - 1);
      const int right = (above[next] > 0.5F) + (below[next] > 0.5F);
      if ((left + right) % 4)
        trace_in_square(tracing, &cells, x, y);
      left = right;
    }
  }
}

// ---- The bloom

typedef struct {
  Glow *glow;
  double width; // of the soft edge, in the layer's pixels
} Blooming;

// Blurs the rows of `from`, mirrored at their ends, and adds them to the columns of `to`.
static void blur_and_turn(const float *from, FbSize size, double sigma, double gain, float *to,
                          FbScratch *scratch) {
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
      to[x * size.height + y] += row[x];
  }
}

static void make_bloom(FbScratch *scratch, void *data) {
  // The σ of each blur, as a part of the soft edge's width, and its height over a straight line.
  static const double blurs[][2] = {{0.2, 0.55}, {0.6, 0.33}, {1.5, 0.12}};
  const Blooming *blooming = data;
  const Glow *glow = blooming->glow;
  const FbSize size = glow->bloom_size;
  const FbView grid = {glow->view.layer, size};
  const size_t bytes = sizeof(float) * (size_t)(size.width * size.height);
  float *line = memset(fb_scratch_alloc(scratch, bytes), 0, bytes);
  float *turned = fb_scratch_alloc(scratch, bytes);
  // A segment is shorter than a cell, so its length goes to the four cells around its middle.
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
  memset(glow->bloom, 0, bytes);
  const double cell = fmax(fb_view_step_x(grid), fb_view_step_y(grid));
  for (size_t i = 0; i < G_N_ELEMENTS(blurs); i++) {
    // Bilinear upsampling shows in a narrower blur.
    const double sigma = CLAMP(blurs[i][0] * blooming->width / cell, 1.5, WIDEST_BLUR);
    blur_and_turn(line, size, sigma, 1, memset(turned, 0, bytes), scratch);
    blur_and_turn(turned, (FbSize){size.height, size.width}, sigma,
                  blurs[i][1] * sigma * sqrt(2 * G_PI), glow->bloom, scratch);
  }
  // The tail comes smoothly to an end, so that the rest of the picture is untouched.
  const float faint = 0.001F;
  for (int i = 0; i < size.width * size.height; i++) {
    const float above = MAX(glow->bloom[i] - faint, 0);
    glow->bloom[i] = above * above / (above + 10 * faint);
  }
}

// ---- The stage

// The squared distance from the line to each pixel, as far as the core reaches.
static void measure_to_line(const Glow *self, const FbTile *nearest) {
  const FbRect rect = nearest->rect;
  const double across = fb_view_step_x(self->view), down = fb_view_step_y(self->view);
  const double reach = self->shine.reach, margin = reach + 2 * self->row_height;
  const FbSegment *line = (const FbSegment *)self->line->data;
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (float *row = fb_tile_row(nearest, y), *end = row + rect.width; row < end; row++)
      *row = INFINITY;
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
    for (int y = near.y; near.width > 0 && y < fb_rect_bottom(near); y++)
      fb_glow_kernels()->near_segment(s, (float)across, near.x, (float)((y + 0.5) * down),
                                      fb_tile_at(nearest, near.x, y), near.width);
  }
}

// The cell whose middle comes last before that of a pixel, and the fraction of the way to the next.
static int bloom_cell(int pixel, int pixels, int cells, float *fraction) {
  const double place = CLAMP((pixel + 0.5) * cells / pixels - 0.5, 0, cells - 1);
  *fraction = (float)(place - (int)place);
  return (int)place;
}

static bool is_lit(const Glow *self, FbRect rect) {
  const FbSize size = self->bloom_size, view = self->view.size;
  float unused = 0;
  const int left = bloom_cell(rect.x, view.width, size.width, &unused);
  const int top = bloom_cell(rect.y, view.height, size.height, &unused);
  const int right = bloom_cell(fb_rect_right(rect), view.width, size.width, &unused) + 1;
  const int bottom = bloom_cell(fb_rect_bottom(rect), view.height, size.height, &unused) + 1;
  for (int y = top; y <= MIN(bottom, size.height - 1); y++)
    for (int x = left; x <= MIN(right, size.width - 1); x++)
      if (self->bloom[y * size.width + x] > 0)
        return true;
  return false;
}

static void glow_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Glow *self = (const Glow *)stage;
  const FbResampleKernels *resample = fb_resample_kernels();
  const FbRect rect = tile->rect;
  const FbSize size = self->bloom_size, view = self->view.size;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  if (!is_lit(self, rect))
    return;
  const FbTile nearest = fb_tile_new(scratch, rect, 1);
  measure_to_line(self, &nearest);
  float *cells = fb_scratch_new(scratch, float, size.width + 4 * FB_ROW_SLACK);
  float *bloom = fb_scratch_new(scratch, float, rect.width + 4 * FB_ROW_SLACK);
  float *fractions = fb_scratch_new(scratch, float, rect.width);
  int *columns = fb_scratch_new(scratch, int, rect.width);
  for (int i = 0; i < rect.width; i++)
    columns[i] = bloom_cell(rect.x + i, view.width, size.width, &fractions[i]);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    float fraction = 0;
    const int row = bloom_cell(y, view.height, size.height, &fraction);
    resample->lerp_rows(self->bloom + row * size.width,
                        self->bloom + MIN(row + 1, size.height - 1) * size.width, fraction, cells,
                        size.width);
    cells[size.width] = 0;
    resample->upsample_row(cells, 1, columns, fractions, bloom, rect.width);
    fb_glow_kernels()->shine(&self->shine, fb_tile_row(&nearest, y), bloom, fb_tile_row(tile, y),
                             rect.width);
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
  const FbSize layer = job->view.layer;
  const double width = fb_length_in(fb_spread(job->settings)->fade, FB_PIXELS, sphere->ruler);
  self->view = job->view;
  self->shine = shine_of(job, width);
  self->line = g_array_new(FALSE, FALSE, sizeof(FbSegment));
  self->bloom_size = fb_view_within(layer, BLOOM_SIDE).size;
  self->bloom = fb_alloc(sizeof(float) * BLOOM_SIDE * BLOOM_SIDE, error);
  if (!self->bloom)
    return NULL;

  g_autoptr(FbTerrain) terrain = NULL;
  if (sphere->geodesic)
    terrain = g_atomic_rc_box_acquire(sphere->geodesic->terrain);
  else if (sphere->depth && !(terrain = fb_terrain_get(job, sphere->depth, error)))
    return NULL;
  FbJob on_grid = *job;
  on_grid.view = fb_view_within(layer, FB_TERRAIN_SIDE);
  self->row_height = fb_view_step_y(on_grid.view);
  g_auto(FbFronts) fronts = {0};
  if (!fb_fronts_init(&fronts, &on_grid, sphere, error) ||
      !fb_with_scratch(trace_line, &(Tracing){self, on_grid.view, terrain, fronts}, error))
    return NULL;
  if (self->line->len == 0)
    return fb_stage_ref(painted);
  return fb_with_scratch(make_bloom, &(Blooming){self, width}, error) ? g_steal_pointer(&stage)
                                                                      : NULL;
}
