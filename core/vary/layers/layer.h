// SPDX-License-Identifier: GPL-3.0-or-later
// The blur of one band: reduce, gather, sharpen, enlarge.
#pragma once

#include "core/vary/discs/discs.h"
#include "core/vary/layers/survey.h"

typedef struct {
  // Each chain is good only within the band's reach of its members.
  FbStage *everything; // the mean of all pixels; with depth, only in front of the focus
  FbStage *members;    // with depth: the part of that mean which is the band's own
  FbStage *coverage;   // with depth: its alpha is the weight of that part

  FbDiscs discs;
  FbShares *shares; // of the cells
} FbLayer;

// The layer must stay where it is, and so must the survey.
void fb_layer_init(FbLayer *layer, FbSurvey *survey, int band);
void fb_layer_clear(FbLayer *layer);

bool fb_layer_prepare(FbLayer *layer, FbRect rect, GCancellable *cancellable, GError **error);
