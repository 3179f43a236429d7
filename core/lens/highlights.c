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

// The first run that is in row `y` and ends past column `x`, or else in a later row.
static const FbLampRun *first_run_from(const GArray *runs, int x, int y) {
  const FbLampRun *first = (const FbLampRun *)runs->data;
  for (unsigned count = runs->len; count > 0;) {
    const FbLampRun *middle = first + count / 2;
    const bool before = middle->y < y || (middle->y == y && middle->right <= x);
    first = before ? middle + 1 : first;
    count = before ? (count - 1) / 2 : count / 2;
  }
  return first;
}

// How much of the view's pixel `pixel` is taken by the layer's pixels from `from` up to `to`.
static float share_of_pixel(int pixel, double step, int from, int to) {
  return (float)fmax(fmin(to / step, pixel + 1) - fmax(from / step, pixel), 0);
}

// Adds the lamps to `tile`, or without `coc` only finds the part of it that they touch.
static FbRect add_lamps(const Highlights *self, const FbTile *tile, const FbTile *coc) {
  const GArray *runs = self->lamps->runs;
  const FbLampRun *end = (const FbLampRun *)runs->data + runs->len;
  const FbRect rect = tile->rect;
  const int left = (int)(rect.x * self->step_x);
  const int right = (int)ceil(fb_rect_right(rect) * self->step_x);
  FbRect lit = {0};
  for (int y = rect.y; y < fb_rect_bottom(rect); y++)
    for (int row = (int)(y * self->step_y); row < (y + 1) * self->step_y; row++) {
      const float down = share_of_pixel(y, self->step_y, row, row + 1);
      for (const FbLampRun *run = first_run_from(runs, left, row);
           run < end && run->y == row && run->left < right; run++) {
        const int first = MAX((int)(run->left / self->step_x), rect.x);
        const int past = MIN((int)ceil(run->right / self->step_x), fb_rect_right(rect));
        lit = fb_rect_union(lit, (FbRect){first, y, past - first, 1});
        for (int x = first; coc && x < past; x++) {
          float *pixel = fb_tile_at(tile, x, y);
          const float radius = self->radius * fabsf(*fb_tile_at(coc, x, y));
          const float amount = fb_smooth_step(radius, sharp_radius, blurred_radius) * pixel[3] *
                               down * share_of_pixel(x, self->step_x, run->left, run->right);
          for (int c = 0; c < 3; c++)
            pixel[c] += amount * self->light[4 * run->lamp + c];
        }
      }
    }
  return lit;
}

static void highlights_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Highlights *self = (const Highlights *)stage;
  fb_stage_fill(stage->inputs[0], scratch, tile);
  const FbRect lit = add_lamps(self, tile, NULL);
  if (fb_rect_is_empty(lit))
    return;
  const FbTile coc = fb_lens_read_coc(stage, scratch, lit), part = fb_tile_part(tile, lit);
  add_lamps(self, &part, &coc);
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
