// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/refraction.h"

#include "core/frost/bevel/relief.h"
#include "core/frost/lengths.h"
#include "core/frost/surface/sample.h"
#include "core/frost/surface/shift.h"

enum { MOST_TAPS = 8 };

// With full dispersion, blue is shifted this much further than green, and red this much less.
static const double widest_spectrum = 0.25;

// No stretch is longer than this share of its shift.
static const float longest_stretch = 0.5F;

typedef struct {
  FbShift shift;
  FbRelief *relief;
  float distance;  // of green at the very edge, in pixels of the view
  float steepness; // how fast that falls there, for each pixel further in
  float spectrum;
} Refraction;

// Where the bevel squeezes the picture, a pixel sees a stretch of it. Lengths are along the way in.
typedef struct {
  float middle, length;
} Stretch;

static Stretch stretch_of(const Refraction *self, FbBorderPixel pixel) {
  const float square = pixel.nearness * pixel.nearness;
  const float middle = self->distance * square * pixel.nearness;
  const float squeeze = square * self->steepness - 1;
  // Reading between pixels already spans one of them. The upper limit bounds the reach.
  return (Stretch){middle, CLAMP(squeeze - 1, 0, middle * longest_stretch)};
}

double fb_refraction_distance(const FbFrostSettings *frost, FbView view) {
  return fb_pixels_of(frost->refraction, view) *
         (1 + widest_spectrum * frost->dispersion / 100 + longest_stretch / 2);
}

static int round_down(float x) {
  const int whole = (int)x;
  return whole - ((float)whole > x);
}

static FbPixel sample(const FbTile *source, FbBorderPixel pixel, float distance) {
  const float dx = pixel.inward_x * distance, dy = pixel.inward_y * distance;
  const int left = round_down(dx), top = round_down(dy);
  return pixel_between(fb_tile_at(source, pixel.x + left, pixel.y + top), source->stride,
                       dx - (float)left, dy - (float)top);
}

static FbPixel sum_over(const FbTile *source, FbBorderPixel pixel, Stretch stretch, int taps) {
  const float step = taps > 1 ? stretch.length / (float)(taps - 1) : 0;
  FbPixel sum = {0};
  for (int i = 0; i < taps; i++)
    sum += sample(source, pixel, stretch.middle - stretch.length / 2 + step * (float)i);
  return sum;
}

static void refract(const Refraction *self, const FbTile *source, FbBorderPixel pixel,
                    float *rgba) {
  const Stretch green = stretch_of(self, pixel);
  const int taps = MIN(1 - round_down(-green.length), MOST_TAPS);
  FbPixel sum = sum_over(source, pixel, green, taps);
  for (int c = 0; c < 3 && self->spectrum > 0; c += 2) {
    const Stretch own = {green.middle * (1 + self->spectrum * (float)(c - 1)), green.length};
    const FbPixel other = sum_over(source, pixel, own, taps);
    if (other[3] > FB_WEIGHTLESS)
      sum[c] = other[c] / other[3] * sum[3];
  }
  pixel_settle(rgba, sum, taps, self->shift.keep_alpha);
}

// Often far less than the reach all round, as the pixels of a tile mostly look one way.
static FbRect samples_of(const Refraction *self, const FbBorderPixel *border, int count,
                         FbRect rect) {
  int left = rect.x, top = rect.y, right = fb_rect_right(rect), bottom = fb_rect_bottom(rect);
  for (const FbBorderPixel *pixel = border; pixel < border + count; pixel++) {
    const Stretch green = stretch_of(self, *pixel);
    const float furthest = green.middle * (1 + self->spectrum) + green.length / 2;
    const int x = pixel->x + (int)(pixel->inward_x * furthest);
    const int y = pixel->y + (int)(pixel->inward_y * furthest);
    left = MIN(left, x), right = MAX(right, x);
    top = MIN(top, y), bottom = MAX(bottom, y);
  }
  return fb_rect_grow((FbRect){left, top, right - left, bottom - top}, 3, 3);
}

static void refraction_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Refraction *self = (const Refraction *)stage;
  const FbRect rect = tile->rect;
  FbBorderPixel *border = fb_scratch_new(scratch, FbBorderPixel, rect.width * rect.height);
  const int count = fb_relief_border(self->relief, rect, border);
  if (count == 0) {
    fb_stage_fill(stage->input, scratch, tile);
    return;
  }
  const FbRect around =
      fb_rect_intersect(samples_of(self, border, count, rect), fb_shift_needs(stage, rect));
  const FbTile source = fb_shift_read(&self->shift, scratch, around);
  fb_shift_begin(&self->shift, scratch, &source, fb_shift_is_solid(&self->shift, &source), tile);
  for (int i = 0; i < count; i++)
    refract(self, &source, border[i], fb_tile_at(tile, border[i].x, border[i].y));
}

static void refraction_clear(FbStage *stage) {
  g_clear_pointer(&((Refraction *)stage)->relief, fb_relief_unref);
  fb_shift_clear(stage);
}

static const FbStageClass refraction_class = {
    .fill = refraction_fill, .needs = fb_shift_needs, .clear = refraction_clear};

FbStage *fb_add_refraction(FbStage *chain, const FbJob *job, GError **error) {
  const FbFrostSettings *frost = &job->settings->frost;
  const FbView view = job->view;
  if (frost->refraction.value == 0)
    return chain;
  Refraction *self = fb_shift_alloc(sizeof *self, &refraction_class, chain,
                                    fb_refraction_distance(frost, view), job, error);
  if (!self)
    return NULL;
  g_autoptr(FbStage) refraction = &self->shift.stage;
  const double bevel = fb_pixels_of(frost->bevel, view);
  const bool colored = job->inputs->picture->format->colors > 1;
  self->distance = (float)(fb_pixels_of(frost->refraction, view) / fb_view_step(view));
  self->steepness = (float)MIN(3 * fb_pixels_of(frost->refraction, view) / bevel, 1e6);
  self->spectrum = colored ? (float)(widest_spectrum * frost->dispersion / 100) : 0;
  self->relief = fb_relief_get(job, bevel, "bevel", error);
  return self->relief ? g_steal_pointer(&refraction) : NULL;
}
