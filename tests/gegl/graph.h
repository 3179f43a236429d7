// SPDX-License-Identifier: GPL-3.0-or-later
// A small GEGL graph around one of the operations: a buffer, a meter, the operation.
#pragma once

#include "tests/support/patterns.h"

#include <gegl.h>

typedef struct {
  GeglNode *root, *source, *meter, *filter, *end;
  GeglBuffer *buffer;
} Graph;

// `words` are properties, as the gegl command takes them. The picture's corner is put at (x, y).
Graph graph_new(const FbFilter *filter, const char *words, const FbPicture *picture, int x, int y);
void graph_clear(Graph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

// Asks for all of the result, in shuffled squares of `chunk` pixels.
FbPicture *graph_render(const Graph *graph, int chunk);

// The buffer as it is now.
FbPicture *graph_input(const Graph *graph);

// The pixels that the operation has asked of its input since the last call.
int64_t graph_take_count(const Graph *graph);

// Asserts that the result is the core's for the buffer as it is now, and `words`.
void graph_assert_result(const Graph *graph, const FbFilter *filter, const char *words, int chunk);

void graph_assert_error_says(const Graph *graph, const char *words);

// A PFM file of a slanted floor, in a folder that goes when the test ends.
const char *depth_file_new(float nearest);
void depth_file_write(const char *path, float nearest);

void add_chunk_tests(void);
void add_odd_input_tests(void);
void add_property_tests(void);
