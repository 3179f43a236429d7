// SPDX-License-Identifier: GPL-3.0-or-later
// The outline of a pane: the line on which its coverage is one half, traced between the points of
// a lattice. Point (i, j) is the middle of pixel (i · cell, j · cell).
#pragma once

#include "core/base/scratch.h"
#include "core/pixels/picture.h"

typedef struct {
  const FbPicture *mask; // NULL: all of `bounds` is covered
  FbRect bounds;         // nothing outside is
  int cell;
} FbOutline;

// Stores, for each lattice point of `rect`, its distance from the outline in cells: positive
// inside, and no more than `range` either way. Rows are `stride` apart, and have a vector to spare.
// Stores nothing and returns false if no point is within range.
bool fb_outline_distances(const FbOutline *outline, FbRect rect, int range, float *distances,
                          int stride, FbScratch *scratch);
