// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "ui/layout.h"

// Chooses where depth comes from, and says what was made of it.
GtkWidget *fb_depth_chooser_new(FbModel *model);

// The photo's own depth needs no telling how to read it.
static inline bool fb_order_may_read_map(const FbOrder *order) {
  return !fb_order_uses_photo(order);
}

#define FB_MAP_ROW(key) \
  { key, .shown = fb_order_may_read_map }

// The rest of the depth keys.
#define FB_DEPTH_ROWS                                                                     \
  FB_ROWS({"depth-edges"}, {"fov"}, FB_MAP_ROW("depth-type"), FB_MAP_ROW("depth-invert"), \
          FB_MAP_ROW("near"), FB_MAP_ROW("far"), FB_MAP_ROW("depth-scale"),               \
          FB_MAP_ROW("depth-min"), FB_MAP_ROW("depth-max"), FB_MAP_ROW("depth-zero"),     \
          FB_MAP_ROW("depth-sky"), FB_MAP_ROW("depth-radial"), FB_MAP_ROW("depth-curve"), \
          FB_MAP_ROW("depth-fit"))
