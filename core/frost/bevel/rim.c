// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/rim.h"

#include "core/frost/bevel/bevel-kernels.h"
#include "core/frost/bevel/relief.h"
#include "core/frost/lengths.h"

typedef struct {
  FbStage stage;
  FbRelief *relief;
  FbRim rim;
} Rim;

static void rim_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Rim *self = (const Rim *)stage;
  fb_stage_fill(stage->input, scratch, tile);
  fb_bevel_kernels()->light_rim(&self->rim, fb_relief_border(self->relief, scratch, tile->rect),
                                tile);
}

static void rim_clear(FbStage *stage) {
  g_clear_pointer(&((Rim *)stage)->relief, fb_relief_unref);
}

FbStage *fb_add_rim(FbStage *chain, const FbJob *job, GError **error) {
  static const FbStageClass rim_class = {.fill = rim_fill, .clear = rim_clear};
  const FbFrostSettings *frost = &job->settings->frost;
  if (frost->rim == 0)
    return chain;
  // A rim too thin for the pixels would break up, so it is drawn wider and fainter.
  const double wanted = fb_pixels_of(frost->rim_width, job->view);
  const double width = MAX(wanted, 2 * fb_view_step(job->view));
  Rim *self = fb_stage_new(Rim, &rim_class, chain);
  g_autoptr(FbStage) rim = &self->stage;
  const double angle = frost->light_angle * G_PI / 180;
  self->rim =
      (FbRim){(float)(frost->rim / 100 * wanted / width), (float)-cos(angle), (float)sin(angle)};
  self->relief = fb_relief_get(job, width, "rim", error);
  return self->relief ? g_steal_pointer(&rim) : NULL;
}
