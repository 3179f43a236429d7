// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/vary/shares/shares.h"

FbPlane fb_plane_new(FbScratch *scratch, FbRect rect) {
  const ptrdiff_t stride = fb_round_up(rect.width + FB_ROW_SLACK, 8);
  return (FbPlane){fb_scratch_new(scratch, float, (size_t)(stride * rect.height)), stride};
}

bool fb_shares_prepare(FbShares *shares, FbRect rect, GCancellable *cancellable, GError **error) {
  return !shares->prepare || shares->prepare(shares, rect, cancellable, error);
}

void fb_shares_free(FbShares *shares) {
  if (shares && shares->clear)
    shares->clear(shares);
  g_free(shares);
}
