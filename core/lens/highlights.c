// SPDX-License-Identifier: GPL-3.0-or-later
// Gives lamps back the light that was clipped from them, so that the blur makes them bright discs.
// The light is added run by run, and each run is shared among the pixels of a scaled view by area,
// so a lamp that is smaller than one of those still makes its disc.
#include "core/lens/private.h"

// A lamp is taken to have been this many stops above white at `highlights=100`.
static const double most_stops = 5;

// Up to the first radius, in the layer's pixels, a lamp is still sharp, and more light would only
// give it a jagged outline. It has all of its light from the second on.
static const float sharp_radius = 1.5F, blurred_radius = 8;

// Inputs: the picture, and the CoC if there is one.
typedef struct {
  FbStage stage;
  FbLamps *lamps;
  float *light; // a pixel for each lamp: what it adds, in the job's light
  double step_x, step_y;
  float radius;
} Highlights;

// The first of a row's runs that ends past column `x`.
static const FbLampRun *first_run_from(const FbLampRun *first, const FbLampRun *end, int x) {
  for (ptrdiff_t count = end - first; count > 0;) {
    const FbLampRun *middle = first + count / 2;
    const bool before = middle->right <= x;
    first = before ? middle + 1 : first;
    count = before ? (count - 1) / 2 : count / 2;
  }
  return first;
}

// How much of the view's pixel `pixel` is taken by the span from `from` to `to` in that view.
static float share_of_pixel(int pixel, double from, double to) {
  const double share = MIN(to, pixel + 1) - MAX(from, pixel);
  return (float)MAX(share, 0);
}

// A run, as far as it lies in one row of a tile.
typedef struct {
  const FbLampRun *run;
  FbRect pixels;
  float down; // the share of their height that it takes
} LitSpan;

typedef void (*LitSpanFunc)(const Highlights *self, const LitSpan *span, void *data);

static void for_each_span(const Highlights *self, FbRect rect, LitSpanFunc func, void *data) {
  const FbLamps *lamps = self->lamps;
  const FbLampRun *runs = (const FbLampRun *)lamps->runs->data;
  const int left = (int)(rect.x * self->step_x);
  const int right = (int)ceil(fb_rect_right(rect) * self->step_x);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int row = (int)(y * self->step_y); row < (y + 1) * self->step_y; row++) {
      if (!fb_rect_has_row(lamps->area, row))
        continue;
      const int *starts = lamps->starts + row - lamps->area.y;
      const FbLampRun *end = runs + starts[1];
      const float down = share_of_pixel(y, row / self->step_y, (row + 1) / self->step_y);
      for (const FbLampRun *run = first_run_from(runs + starts[0], end, left);
           run < end && run->left < right; run++) {
        const int first = MAX((int)(run->left / self->step_x), rect.x);
        const int past = MIN((int)ceil(run->right / self->step_x), fb_rect_right(rect));
        if (first < past)
          func(self, &(LitSpan){run, {first, y, past - first, 1}, down}, data);
      }
    }
}

// The CoC is dear, and lamps are small and far apart. So it is read only around those in each
// stretch of this many columns.
enum { LIT_STRETCH = 64 };

typedef struct {
  const FbTile *tile;
  FbRect *lit; // for each stretch
  FbTile coc;
} Lighting;

static void note_span(const Highlights *self, const LitSpan *span, void *data) {
  const Lighting *lighting = data;
  const FbRect rect = lighting->tile->rect;
  for (int i = (span->pixels.x - rect.x) / LIT_STRETCH;
       rect.x + i * LIT_STRETCH < fb_rect_right(span->pixels); i++) {
    const FbRect stretch = {rect.x + i * LIT_STRETCH, rect.y, LIT_STRETCH, rect.height};
    lighting->lit[i] = fb_rect_union(lighting->lit[i], fb_rect_intersect(span->pixels, stretch));
  }
}

static void light_span(const Highlights *self, const LitSpan *span, void *data) {
  const Lighting *lighting = data;
  const FbLampRun *run = span->run;
  const double from = run->left / self->step_x, to = run->right / self->step_x;
  for (int x = span->pixels.x, y = span->pixels.y; x < fb_rect_right(span->pixels); x++) {
    float *pixel = fb_tile_at(lighting->tile, x, y);
    const float coc = lighting->coc.pixels ? fabsf(*fb_tile_at(&lighting->coc, x, y)) : 1;
    const float amount = fb_smooth_step(self->radius * coc, sharp_radius, blurred_radius) *
                         pixel[3] * span->down * share_of_pixel(x, from, to);
    for (int c = 0; c < 3; c++)
      pixel[c] += amount * self->light[4 * run->lamp + c];
  }
}

// False if no lamp is in the tile.
static bool read_coc_of_lamps(const Highlights *self, FbScratch *scratch, Lighting *lighting) {
  const FbRect rect = lighting->tile->rect;
  const int stretches = (rect.width - 1) / LIT_STRETCH + 1;
  lighting->lit =
      memset(fb_scratch_new(scratch, FbRect, stretches), 0, sizeof(FbRect) * (size_t)stretches);
  for_each_span(self, rect, note_span, lighting);
  // From left to right, because each part's rows may run over into the next one's.
  for (const FbRect *lit = lighting->lit; lit < lighting->lit + stretches; lit++) {
    if (fb_rect_is_empty(*lit))
      continue;
    if (!lighting->coc.pixels)
      lighting->coc = fb_tile_new(scratch, rect, 1);
    const FbTile part = fb_tile_part(&lighting->coc, *lit);
    fb_stage_fill(self->stage.inputs[1], scratch, &part);
  }
  return lighting->coc.pixels != NULL;
}

static void highlights_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Highlights *self = (const Highlights *)stage;
  Lighting lighting = {tile};
  fb_stage_fill(stage->inputs[0], scratch, tile);
  if (stage->n_inputs == 1 || read_coc_of_lamps(self, scratch, &lighting))
    for_each_span(self, tile->rect, light_span, &lighting);
}

static void highlights_clear(FbStage *stage) {
  Highlights *self = (Highlights *)stage;
  fb_lamps_unref(self->lamps);
  fb_free(self->light);
}

// The difference between white with the lamp's lost light and white alone.
static float *light_of_lamps(const GArray *lamps, const FbLensSettings *lens, GError **error) {
  const int count = (int)lamps->len;
  float *light = fb_alloc(sizeof(float[4]) * (size_t)count, error);
  if (!light)
    return NULL;
  for (int i = 0; i < count; i++) {
    const FbLamp *lamp = &g_array_index(lamps, FbLamp, i);
    const float lost = (float)exp2(most_stops * lens->highlights / 100 * lamp->certainty) - 1;
    for (int c = 0; c < 4; c++)
      light[4 * i + c] = c < 3 ? 1 + lost * lamp->color[c] : 1;
  }
  if (lens->perceptual)
    fb_codec_kernels()->apply_curves(&fb_curves_of_space(babl_space("sRGB"))->from_linear, light,
                                     count);
  for (int i = 0; i < 4 * count; i++)
    light[i] = (light[i] - 1) * g_array_index(lamps, FbLamp, i / 4).crowding;
  return light;
}

FbStage *fb_highlights_stage(FbStage *source, FbStage *coc, const FbBlur *blur,
                             const FbLensSettings *lens, const FbJob *job, GError **error) {
  static const FbStageClass class = {.fill = highlights_fill, .clear = highlights_clear};
  g_autoptr(FbStage) picture = source;
  g_autoptr(FbStage) radii = coc;
  const float radius = fb_lens_radius(blur, job->view);
  if (!picture || lens->highlights == 0 || radius <= sharp_radius || job->inputs->coverage)
    return g_steal_pointer(&picture);
  g_autoptr(FbLamps) lamps = fb_lamps_get(job, error);
  if (!lamps || lamps->runs->len == 0)
    return lamps ? g_steal_pointer(&picture) : NULL;
  float *light = light_of_lamps(lamps->lamps, lens, error);
  if (!light)
    return NULL;

  Highlights *self = fb_stage_new(Highlights, &class, g_steal_pointer(&picture));
  if (radii)
    fb_stage_add_input(&self->stage, g_steal_pointer(&radii));
  *self = (Highlights){self->stage,
                       g_steal_pointer(&lamps),
                       light,
                       fb_view_step_x(job->view),
                       fb_view_step_y(job->view),
                       radius};
  return &self->stage;
}
