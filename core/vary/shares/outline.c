// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/shares/outline.h"

#include "core/vary/shares/share-kernels.h"

#include <math.h>

typedef struct {
  FbShares shares;
  FbShares *inner;
  FbRect whole;
} Outlined;

static FbPlane outlined_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  const Outlined *self = (const Outlined *)shares;
  const FbShareKernels *kernels = fb_share_kernels();
  const FbPlane result = fb_plane_new(scratch, rect);
  const unsigned mark = fb_scratch_mark(scratch);
  const FbRect from = fb_rect_intersect(fb_rect_grow(rect, 1, 1), self->whole);
  const FbPlane plane = fb_shares_read(self->inner, scratch, from);
  float *columns = fb_scratch_new(scratch, float, from.width + 2 + FB_ROW_SLACK) + 1;
  for (int i = 0; i < rect.height; i++) {
    const int row = rect.y + i - from.y;
    kernels->foremost(fb_plane_row(plane, MAX(row - 1, 0)), fb_plane_row(plane, row),
                      fb_plane_row(plane, MIN(row + 1, from.height - 1)), columns, from.width);
    columns[-1] = columns[from.width] = INFINITY;
    const float *middle = columns + (rect.x - from.x);
    kernels->foremost(middle - 1, middle, middle + 1, fb_plane_row(result, i), rect.width);
  }
  fb_scratch_release(scratch, mark);
  return result;
}

static void outlined_clear(FbShares *shares) {
  fb_shares_free(((Outlined *)shares)->inner);
}

FbShares *fb_outlined_shares(FbShares *shares, FbSize size) {
  const Outlined outlined = {{outlined_read, NULL, outlined_clear}, shares, fb_rect_of_size(size)};
  return g_memdup2(&outlined, sizeof outlined);
}
