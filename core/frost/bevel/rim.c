// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/frost/bevel/rim.h"

#include "core/frost/bevel/relief.h"
#include "core/frost/lengths.h"

typedef struct {
  FbStage stage;
  FbRelief *relief;
  float strength;
  float ray_x, ray_y; // the way the light travels
} Rim;

static float shine(const Rim *self, FbBorderPixel pixel) {
  const float all_round = 0.2F, entering = 0.8F, leaving = 0.45F;
  const float facing = pixel.inward_x * self->ray_x + pixel.inward_y * self->ray_y;
  const float lit = all_round + (facing > 0 ? entering : leaving) * facing * facing;
  return self->strength * pixel.nearness * pixel.nearness * (3 - 2 * pixel.nearness) * MIN(lit, 1);
}

// Toward white by the square root of the light, so that it fades evenly to the eye.
static float lighten(float value, float share) {
  const float root = sqrtf(CLAMP(value, 0, 1)), lift = (1 - root) * share;
  return value + lift * (2 * root + lift);
}

static void rim_fill(const FbStage *stage, FbScratch *scratch, const FbTile *tile) {
  const Rim *self = (const Rim *)stage;
  const FbRect rect = tile->rect;
  fb_stage_fill(stage->input, scratch, tile);
  FbBorderPixel *border = fb_scratch_new(scratch, FbBorderPixel, rect.width);
  for (int y = rect.y; y < fb_rect_bottom(rect); y++) {
    const int count = fb_relief_border(self->relief, (FbRect){rect.x, y, rect.width, 1}, border);
    for (int i = 0; i < count; i++) {
      float *rgba = fb_tile_at(tile, border[i].x, y);
      const float share = shine(self, border[i]);
      for (int c = 0; c < 3; c++)
        rgba[c] = lighten(rgba[c], share);
    }
  }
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
  self->strength = (float)(frost->rim / 100 * wanted / width);
  self->ray_x = (float)-cos(frost->light_angle * G_PI / 180);
  self->ray_y = (float)sin(frost->light_angle * G_PI / 180);
  self->relief = fb_relief_get(job, width, "rim", error);
  return self->relief ? g_steal_pointer(&rim) : NULL;
}
