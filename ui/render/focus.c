// SPDX-License-Identifier: GPL-3.0-or-later
#include "ui/render/focus.h"

#include "ui/render/grid.h"

// Depth-of-field tables allow a circle of confusion of 1/1500 of the diagonal, and no blur within a
// pixel can be seen.
FbSharpness fb_sharpness_of(const FbSettings *settings, const FbDepth *depth, FbSize layer) {
  return (FbSharpness){fb_frost_lens(settings, depth, layer),
                       fb_layer_pixels(fb_frost(settings)->radius, (FbView){layer, layer}),
                       fmax(hypot(layer.width, layer.height) / 1500 / 2, 0.5)};
}

double fb_sharpness_radius_at(const FbSharpness *sharpness, float z) {
  const FbLens lens = sharpness->lens;
  const float behind = lens.focus - 1 / z, coc = (fabsf(behind) - lens.sharp) * lens.gain;
  return sharpness->radius * CLAMP(coc, 0, 1) * (behind < 0 ? lens.near : 1);
}

// The memo keeps it while the focus and its range move.
static FbGrid *read_z(const FbJob *job, const FbDepth *depth, FbRect area, GError **error) {
  g_autoptr(GString) key = fb_grid_key(job, job->view, area);
  FbGrid *z = fb_memo_find(job->memo, "focus", key->str);
  if (z)
    return z;
  z = fb_grid_read(fb_depth_stage(depth, job->view), job->view, area, job->cancellable, error);
  if (z)
    fb_memo_keep(job->memo, "focus", key->str, z, (GDestroyNotify)fb_grid_unref);
  return z;
}

cairo_surface_t *fb_focus_mask(const FbJob *job, const FbDepth *depth, FbRect area,
                               GError **error) {
  g_autoptr(FbGrid) z = read_z(job, depth, area, error);
  if (!z)
    return NULL;
  const FbSharpness sharpness = fb_sharpness_of(job->settings, depth, job->view.layer);
  cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, area.width, area.height);
  uint8_t *row = cairo_image_surface_get_data(mask);
  const double per_limit = 1 / sharpness.limit;
  for (int y = 0; row && y < area.height; y++, row += cairo_image_surface_get_stride(mask))
    for (int x = 0; x < area.width; x++) {
      // The mark fades out by twice the limit, which gives it a smooth edge.
      const double sharp = 2 - fb_sharpness_radius_at(&sharpness, fb_grid_at(z, x, y)) * per_limit;
      row[x] = (uint8_t)(255 * CLAMP(sharp, 0, 1));
    }
  cairo_surface_mark_dirty(mask);
  return mask;
}
