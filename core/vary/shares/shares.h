// SPDX-License-Identifier: GPL-3.0-or-later
// Each pixel's share of the full radius, from 0 to 1. Where the shares stand for depth, those in
// front of the focus are negative.
#pragma once

#include "core/stages/stage.h"

// One value for each pixel of a rectangle, in scratch memory. Rows have FB_ROW_SLACK.
typedef struct {
  float *values;
  ptrdiff_t stride;
} FbPlane;

FbPlane fb_plane_new(FbScratch *scratch, FbRect rect);

// Rows count from the top of the rectangle.
static inline float *fb_plane_row(FbPlane plane, int row) {
  return plane.values + row * plane.stride;
}

// The first member of every kind of shares, which come from g_malloc(). As in FbStageClass, but
// `rect` lies within the view.
typedef struct FbShares FbShares;
struct FbShares {
  FbPlane (*read)(const FbShares *shares, FbScratch *scratch, FbRect rect);
  bool (*prepare)(FbShares *shares, FbRect rect, GCancellable *cancellable, GError **error);
  void (*clear)(FbShares *shares);
};

static inline FbPlane fb_shares_read(const FbShares *shares, FbScratch *scratch, FbRect rect) {
  return shares->read(shares, scratch, rect);
}

bool fb_shares_prepare(FbShares *shares, FbRect rect, GCancellable *cancellable, GError **error);
void fb_shares_free(FbShares *shares);
