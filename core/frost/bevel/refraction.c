// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/refraction.h"

#include "core/frost/bevel/bevel-kernels.h"
#include "core/frost/bevel/relief.h"
#include "core/frost/lengths.h"
#include "core/frost/shift/shift.h"

// With full dispersion, blue is shifted this much further than green, and red this much less.
static const double widest_spectrum = 0.25;

typedef struct {
  FbShift shift;
  FbRelief *relief;
  FbRefraction refraction;
} Refraction;

double fb_refraction_distance(const FbFrostSettings *frost, FbView view) {
  return fb_pixels_of(frost->refraction, view) *
         (1 + widest_spectrum * frost->dispersion / 100 + FB_LONGEST_STRETCH / 2);
}

static void refraction_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Refraction *self = (const Refraction *)stage;
  const FbBevelKernels *kernels = fb_bevel_kernels();
  const FbRect rect = tile->rect;
  const FbBorder border = fb_relief_border(self->relief, scratch, rect);
  if (border.count == 0) {
    fb_stage_fill(stage->input, scratch, tile);
    return;
  }
  // Often far less than the reach all round, as the pixels of a tile mostly look one way.
  const FbRect around = fb_rect_intersect(kernels->sampled(&self->refraction, border, rect),
                                          fb_shift_needs(stage, rect));
  const FbTile source = fb_shift_read(&self->shift, scratch, around);
  fb_shift_begin(&self->shift, scratch, &source, fb_shift_is_solid(&self->shift, &source), tile);
  kernels->refract(&self->refraction, border, &source, tile);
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
  const double distance = fb_pixels_of(frost->refraction, view);
  self->refraction = (FbRefraction){
      .distance = (float)(distance / fb_view_step(view)),
      .steepness = (float)MIN(3 * distance / bevel, 1e6),
      .spectrum = colored ? (float)(widest_spectrum * frost->dispersion / 100) : 0,
      .keep_alpha = self->shift.keep_alpha,
  };
  self->relief = fb_relief_get(job, bevel, "bevel", error);
  return self->relief ? g_steal_pointer(&refraction) : NULL;
}
