// SPDX-License-Identifier: GPL-3.0-or-later
// Depth maps whose near end is known: each scene cropped, mirrored, scaled and saved in each
// encoding. Only the evidence that automatic depth finds in them is kept.
#pragma once

#include "core/depth/auto.h"

typedef struct {
  const char *scene, *encoding; // interned
  bool high_is_near;
  bool refused; // as no depth map at all, whatever the weights
  FbDepthEvidence evidence;
} Example;

// These append one Example in every `stride`. The examples of a scene follow each other.
void corpus_add_traced(GArray *examples, int stride);
// FROSTBLOOM_TEST_DATA must name the folder of real pictures.
void corpus_add_real(GArray *examples, int stride);

// A guess is neither right nor wrong, since a script stops at it and the dialog admits it.
typedef struct {
  int right, guessed, wrong, refused;
} Tally;

void tally_add(Tally *tally, const Example *example, const float weights[FB_N_CUES]);
