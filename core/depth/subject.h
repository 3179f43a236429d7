// SPDX-License-Identifier: GPL-3.0-or-later
// The small grid of disparity on which the subject is found (subject.c) and aimed at (aim.c).
#pragma once

#include "core/depth/private.h"

typedef struct {
  const FbSubjectQuery *query;
  FbScratch *scratch;
  FbSize size;
  int count;
  float focal;      // in cells
  float nearest;    // the z of the nearest surface
  float *disparity; // `nearest` / z, and so 0 for sky
  float far_end;    // the disparity that things stand out from
  // How much nearer a cell is than the farthest to its left and the farthest to its right: the less
  // of the two, and the more.
  float *prominence, *one_sided;
  bool *ground;
  int *queue; // the cells of the latest flood
  int click;  // a cell, or -1
} FbSubjectGrid;

// Neighbors whose disparities differ by up to this fraction may still be parts of one thing, as a
// hand is before a chest.
#define FB_SELF_OCCLUSION 0.15F

static inline bool *fb_cell_mask_new(const FbSubjectGrid *grid) {
  return memset(fb_scratch_new(grid->scratch, bool, grid->count), 0, (size_t)grid->count);
}

// The cell that is one step to the left, right, top or bottom, or -1 past the frame.
static inline int fb_cell_beside(const FbSubjectGrid *grid, int cell, int side) {
  const int width = grid->size.width;
  if (side == 0)
    return cell % width > 0 ? cell - 1 : -1;
  if (side == 1)
    return cell % width < width - 1 ? cell + 1 : -1;
  const int other = side == 2 ? cell - width : cell + width;
  return other >= 0 && other < grid->count ? other : -1;
}

// Marks the `open` cells that are joined to `start` by steps of at most `step` of their disparity.
// They are left in the queue, and their number is returned.
int fb_subject_flood(const FbSubjectGrid *grid, int start, float step, const bool *open,
                     bool *marked);

// Fills in the grid, and returns the subject's cells, or NULL if there is none. Both lie in
// `scratch`.
const bool *fb_subject_segment(const FbDepth *depth, const FbSubjectQuery *query,
                               FbScratch *scratch, FbSubjectGrid *grid);
