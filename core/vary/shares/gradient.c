// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/shares/gradient.h"

#include "core/vary/shares/share-kernels.h"

// The share of the view's pixel (x, y) is offset + x · across + y · down.
typedef struct {
  FbShares shares;
  double offset, across, down;
} Gradient;

static FbPlane gradient_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const Gradient *self = (const Gradient *)shares;
  const FbPlane plane = fb_plane_new(scratch, rect);
  for (int i = 0; i < rect.height; i++)
    fb_share_kernels()->slope((float)(self->offset + (rect.y + i) * self->down),
                              (float)self->across, rect.x, fb_plane_row(plane, i), rect.width);
  return plane;
}

FbShares *fb_gradient_shares(const FbVarySettings *vary, FbView view) {
  const double width = view.layer.width / 100.0, height = view.layer.height / 100.0;
  const double dx = (vary->end_x - vary->start_x) * width;
  const double dy = (vary->end_y - vary->start_y) * height;
  const double squared = dx * dx + dy * dy;
  const double across = dx / squared * fb_view_step_x(view);
  const double down = dy / squared * fb_view_step_y(view);
  const double at_start = (vary->start_x * width * dx + vary->start_y * height * dy) / squared;
  const Gradient gradient = {{gradient_read}, (across + down) / 2 - at_start, across, down};
  return g_memdup2(&gradient, sizeof gradient);
}
