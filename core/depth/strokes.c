// SPDX-License-Identifier: GPL-3.0-or-later
// The user's corrections to the map, one stroke after another, on the grid of texels.
//
// 1. Otsu's threshold parts the depths around the stroke into two surfaces, and the stroke's kind
//    picks one of them.
// 2. The brush snaps to the picture by geodesic segmentation (Bai and Sapiro, 2007). The middle of
//    the brush and the other surface outside the brush both spread, and a change of color costs
//    distance. What the stroke reaches first is its own.
// 3. Those texels take the depth of the chosen surface's closest texel.
//
// Matting then finds the outline at the picture's own size.
#include "core/depth/private.h"

typedef struct {
  FbCorrections *result;
  float *values;         // 1/z of each texel, with the strokes so far
  const FbStage *colors; // of the texels
  float lowest;          // two surfaces are at least this far apart
  float subject_middle;  // the median 1/z of the main subject, or NAN
  const FbStroke *stroke;
} Painting;

// A rectangle of texels around one stroke.
typedef struct {
  FbRect rect;
  float radius;    // of the brush, in texels
  float *distance; // from the stroke's line
  float *values;
} Window;

static Window window_around(const Painting *self, FbScratch *scratch, float margin) {
  const FbStroke *stroke = self->stroke;
  const FbSize size = self->result->size;
  const double across = size.width / 100.0, down = size.height / 100.0;
  Window window = {.radius = fmaxf((float)(stroke->radius * MAX(across, down)), 1)};
  const int reach = (int)(window.radius + margin) + 1;
  for (int i = 0; i < stroke->count; i++)
    window.rect =
        fb_rect_union(window.rect, (FbRect){(int)floor(stroke->points[2 * i] * across),
                                            (int)floor(stroke->points[2 * i + 1] * down), 1, 1});
  const FbRect rect = window.rect =
      fb_rect_intersect(fb_rect_grow(window.rect, reach, reach), fb_rect_of_size(size));
  window.distance = fb_scratch_new(scratch, float, rect.width *rect.height);
  window.values = fb_scratch_new(scratch, float, rect.width *rect.height);
  for (int i = 0; i < rect.width * rect.height; i++) {
    window.distance[i] = INFINITY;
    window.values[i] =
        self->values[(rect.y + i / rect.width) * size.width + rect.x + i % rect.width];
  }
  // The line is drawn in steps of half a texel. What lies outside the layer is left out.
  for (int i = 0; i < stroke->count; i++) {
    const double *to = &stroke->points[2 * i], *from = i > 0 ? to - 2 : to;
    const int steps = (int)(2 * hypot((to[0] - from[0]) * across, (to[1] - from[1]) * down)) + 1;
    for (int step = 1; step <= steps; step++) {
      const int x = (int)floor((from[0] + (to[0] - from[0]) * step / steps) * across) - rect.x;
      const int y = (int)floor((from[1] + (to[1] - from[1]) * step / steps) * down) - rect.y;
      if (x >= 0 && y >= 0 && x < rect.width && y < rect.height)
        window.distance[y * rect.width + x] = 0;
    }
  }
  fb_chamfer_flood((FbSize){rect.width, rect.height}, window.distance, NULL, NULL);
  return window;
}

// ---- 1. The two surfaces

typedef struct {
  float far, threshold, near; // the two classes' means, and what parts them
} Parting;

// What is in front of the main subject counts as level with it, and is never a class of its own.
static Parting part_surfaces(const Painting *self, const Window *window, FbScratch *scratch,
                             float reach) {
  float *values = fb_scratch_new(scratch, float, window->rect.width * window->rect.height);
  int count = 0;
  for (int i = 0; i < window->rect.width * window->rect.height; i++)
    if (window->distance[i] <= reach)
      values[count++] = fminf(window->values[i], self->subject_middle);
  const FbOtsuSplit split = fb_otsu_split(values, count);
  return (Parting){split.below, (split.below + split.above) / 2, split.above};
}

// A stroke that starts on a nearer surface means that one. Any other stroke for the subject means
// the main subject, however far off that is.
static bool parting_serves(const Painting *self, const Window *window, Parting parting) {
  if (parting.near - parting.far < self->lowest)
    return false;
  bool serves = !self->stroke->subject || !(parting.near < self->subject_middle - 2 * self->lowest);
  for (int i = 0; !serves && i < window->rect.width * window->rect.height; i++)
    serves = window->distance[i] == 0 && window->values[i] > parting.threshold;
  return serves;
}

// ---- 2. Snapping

// Chamfer passes, in which a step also costs the change of color that it crosses.
static void flood_by_color(const Window *window, const FbTile *colors, float step_cost,
                           float *cost) {
  static const int behind[4][2] = {{-1, 0}, {0, -1}, {-1, -1}, {1, -1}};
  const int width = window->rect.width, height = window->rect.height;
  for (int pass = 0, way = 1; pass < 4; pass++, way = -way)
    for (int i = way > 0 ? 0 : width * height - 1; i >= 0 && i < width * height; i += way)
      for (int k = 0; k < 4 && window->distance[i] <= window->radius; k++) {
        const int x = i % width + way * behind[k][0], y = i / width + way * behind[k][1];
        if (x < 0 || y < 0 || x >= width || y >= height)
          continue;
        const float *a = colors->pixels + i / width * colors->stride + (ptrdiff_t)4 * (i % width);
        const float *b = colors->pixels + y * colors->stride + (ptrdiff_t)4 * x;
        const float change = fabsf(a[0] - b[0]) + fabsf(a[1] - b[1]) + fabsf(a[2] - b[2]);
        // Squaring lets one edge outweigh a long way through texture.
        cost[i] =
            MIN(cost[i], cost[y * width + x] + change * change + step_cost * (k < 2 ? 1 : 1.41F));
      }
}

// Which of the texels that are not `right` the stroke takes.
static bool *snap_to_picture(const Painting *self, FbScratch *scratch, const Window *window,
                             const bool *right) {
  const FbRect rect = window->rect;
  const int count = rect.width * rect.height;
  const FbTile colors = fb_stage_read(self->colors, scratch, rect);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    fb_depth_kernels()->to_lightness(fb_tile_row(&colors, y), 4 * rect.width);
  float *own = fb_scratch_new(scratch, float, count),
        *other = fb_scratch_new(scratch, float, count);
  for (int i = 0; i < count; i++) {
    own[i] = window->distance[i] <= window->radius / 3 ? 0 : INFINITY;
    other[i] = window->distance[i] > window->radius && !right[i] ? 0 : INFINITY;
  }
  // Where there is no edge, the stroke is four times as fast, and so takes most of the brush. Its
  // way to the rim costs about as much as one step of an eighth in lightness.
  flood_by_color(window, &colors, 0.0225F / window->radius, own);
  flood_by_color(window, &colors, 0.09F / window->radius, other);
  bool *taken = fb_scratch_new(scratch, bool, count);
  for (int i = 0; i < count; i++)
    taken[i] = !right[i] && own[i] < other[i];
  return taken;
}

// ---- 3. Painting

static void paint_stroke(FbScratch *scratch, void *data) {
  Painting *self = data;
  const FbSize size = self->result->size;
  // The surroundings widen until they hold a second surface.
  Window window = {0};
  Parting parting = {0};
  const unsigned mark = fb_scratch_mark(scratch);
  for (int margin = 4; !parting_serves(self, &window, parting); margin *= 2) {
    if (margin > 2 * MAX(MAX(size.width, size.height), 2))
      return;
    fb_scratch_release(scratch, mark);
    window = window_around(self, scratch, (float)margin);
    parting = part_surfaces(self, &window, scratch, window.radius + (float)margin);
  }
  const FbRect rect = window.rect;
  const int count = rect.width * rect.height;
  bool *right = fb_scratch_new(scratch, bool, count);
  float *cost = fb_scratch_new(scratch, float, count),
        *tolls = fb_scratch_new(scratch, float, count);
  for (int i = 0; i < count; i++) {
    // The slope of the map's old edge is neither surface, and gives its depth to nothing.
    const float sureness = (window.values[i] - parting.threshold) *
                           (self->stroke->subject ? 2.0F : -2.0F) / (parting.near - parting.far);
    right[i] = sureness > 0.6F;
    cost[i] = sureness > 0.95F ? 0 : INFINITY;
    tolls[i] = 1;
  }
  const bool *taken = snap_to_picture(self, scratch, &window, right);
  fb_chamfer_flood((FbSize){rect.width, rect.height}, cost, window.values, tolls);
  for (int i = 0; i < count; i++) {
    const FbRect texel = {rect.x + i % rect.width, rect.y + i / rect.width, 1, 1};
    if (!taken[i])
      continue;
    self->values[texel.y * size.width + texel.x] = window.values[i];
    self->result->z[texel.y * size.width + texel.x] = 1 / window.values[i];
    self->result->changed = fb_rect_union(self->result->changed, texel);
  }
}

static float middle_of_subject(const FbDepth *depth, const float *values, FbSize texels) {
  FbSize size;
  g_autofree bool *region =
      fb_subject_region(depth, &(FbSubjectQuery){depth->layer, depth->info.fov}, &size);
  g_autofree float *inside = region ? g_new(float, size.width *size.height) : NULL;
  int count = 0;
  for (int i = 0; region && i < size.width * size.height; i++)
    if (region[i])
      inside[count++] =
          values[fb_nearest_sample(i / size.width, size.height, texels.height) * texels.width +
                 fb_nearest_sample(i % size.width, size.width, texels.width)];
  fb_sort_floats(inside, count);
  return count > 0 ? inside[count / 2] : NAN;
}

FbCorrections *fb_corrections_get(const FbJob *job, const FbDepth *depth, GError **error) {
  const char *text = job->settings->depth.strokes;
  g_autofree char *of_depth = fb_depth_key(depth);
  g_autofree char *key = g_strconcat(of_depth, text, NULL);
  FbCorrections *result = fb_memo_find(job->memo, "depth-strokes", key);
  g_autofree float *values = result ? NULL : fb_depth_read_texels(depth, job->cancellable, error);
  if (!values)
    return result;
  const FbSize size = fb_depth_texels(depth), layer = depth->layer;
  result = g_atomic_rc_box_alloc0(sizeof *result +
                                  sizeof(float) * (size_t)size.width * (size_t)size.height);
  result->strokes = text;
  result->size = size;

  const FbFactor factor = {(double)layer.width / size.width, (double)layer.height / size.height};
  g_autoptr(FbStage) colors = fb_downsample_stage(
      fb_decode_stage(job->inputs->picture, FB_PREMULTIPLIED), factor, FB_BOX_FILTER);
  Painting painting = {result, values, colors, FB_LOWEST_OUTLINE * fb_depth_span(depth),
                       middle_of_subject(depth, values, size)};
  g_autoptr(GPtrArray) strokes = fb_strokes_parse(text);
  for (unsigned i = 0; i < strokes->len; i++) {
    painting.stroke = strokes->pdata[i];
    if (g_cancellable_set_error_if_cancelled(job->cancellable, error) ||
        !fb_with_scratch(paint_stroke, &painting, error)) {
      g_atomic_rc_box_release(result);
      return NULL;
    }
  }
  fb_memo_keep(job->memo, "depth-strokes", key, result, g_atomic_rc_box_release);
  return result;
}

// ---- Reading

void fb_corrections_apply(const FbCorrections *self, FbSize layer, const FbLattice *pixels,
                          float *z, ptrdiff_t stride) {
  for (int j = 0; j < pixels->count.height; j++, z += stride) {
    const int y = fb_nearest_sample(pixels->rows[j], layer.height, self->size.height);
    const float *row = self->z + (ptrdiff_t)y * self->size.width;
    for (int i = 0; fb_rect_has_row(self->changed, y) && i < pixels->count.width; i++) {
      const float corrected =
          row[fb_nearest_sample(pixels->columns[i], layer.width, self->size.width)];
      z[i] = corrected > 0 ? corrected : z[i];
    }
  }
}

FbDepthBounds fb_corrections_widen(const FbCorrections *self, FbSize layer, FbRect pixels,
                                   FbDepthBounds bounds) {
  const FbRect texels =
      fb_rect_intersect(fb_samples_under(pixels, layer, self->size), self->changed);
  for (int y = texels.y; y < fb_rect_bottom(texels); y++)
    for (int x = texels.x; x < fb_rect_right(texels); x++) {
      const float z = self->z[y * self->size.width + x];
      if (isinf(z))
        bounds.sky = true;
      else if (z > 0)
        bounds = (FbDepthBounds){MIN(bounds.nearest, z), MAX(bounds.farthest, z), bounds.sky};
    }
  return bounds;
}
