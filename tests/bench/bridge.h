// SPDX-License-Identifier: GPL-3.0-or-later
// What the benchmark's Python side calls, so that the core and its peers work on the same memory.
#pragma once

#include <stdbool.h>

typedef struct {
  const char *encoding; // babl's name for it
  int width, height;
  void *pixels; // NULL for no picture
} BridgeArray;

void bridge_init(void);
bool bridge_force_isa(const char *name);

// Fills "R'G'B' u8" colour and "Y float" depth with the test scene.
void bridge_scene(const BridgeArray *color, const BridgeArray *depth);

// On all threads.
void bridge_copy(const BridgeArray *from, const BridgeArray *to);

// Prepares and renders from scratch.
void bridge_render(const char *filter, const char *words, const BridgeArray *picture,
                   const BridgeArray *depth, const BridgeArray *result);

// Runs a chain of GEGL operations, as its command line would write it. Returns the seconds that
// the graph took, without the copying into and out of GEGL's tiles.
double bridge_gegl(const char *chain, const BridgeArray *picture, const BridgeArray *aux);
