// SPDX-License-Identifier: GPL-3.0-or-later
// When the exact picture is too slow to follow a slider, a coarser draft goes before it. This
// decides when, and how coarse, from what the last frames cost.
#pragma once

#include "ui/render/frame.h"

// Starts as zeros.
typedef struct {
  bool wanted;
  int coarseness; // to draw the next draft with
  bool tried;     // the pieces that such a draft needs have been made, and its cost is known
  FbSize view;    // what all this was learned on
} FbDrafting;

// From a frame that was finished.
void fb_drafting_learn(FbDrafting *self, const FbFrame *frame);

// An exact frame was given up, so the next request must not go without a picture too.
void fb_drafting_insist(FbDrafting *self);
