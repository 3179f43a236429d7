// SPDX-License-Identifier: GPL-3.0-or-later
// What the benchmark's Python side calls, so that the core and its peers work on the same memory.
#pragma once

#include <stdbool.h>
#include <stdint.h>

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

// The name and the words of a filter's built-in preset, with a space between. NULL past the last.
const char *bridge_preset(const char *filter, int index);

// Prepares and renders from scratch. An animation's frames are rendered and dropped. Returns NULL,
// or what is wrong.
const char *bridge_render(const char *filter, const char *words, const BridgeArray *picture,
                          const BridgeArray *depth, const BridgeArray *result);

// Runs a chain of GEGL operations, as its command line would write it. `seconds` is what the graph
// took, without the copying into and out of GEGL's tiles. Returns NULL, or what is wrong.
const char *bridge_gegl(const char *chain, const BridgeArray *picture, const BridgeArray *aux,
                        double *seconds);

// ---- trace.c

typedef struct {
  int64_t loop;      // counted from 0
  uint64_t function; // its address
  double start, end; // in seconds, by the process's CPU clock
} BridgeTask;

// Until the trace ends, work is cut up as for that many threads, but all runs on the calling one.
// Each task of each parallel loop is added to `tasks`.
void bridge_trace_begin(int threads, BridgeTask *tasks, int room);
// Returns the number of tasks.
int bridge_trace_end(void);
