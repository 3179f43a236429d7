// SPDX-License-Identifier: GPL-3.0-or-later
// A map's values with the background marked and the holes filled.
#pragma once

#include "core/depth/field/chart.h"
#include "core/depth/field/reading.h"

typedef struct {
  FbDepthMap map; // borrowed
  FbDepthRule rule;
  FbDepthRange range;
  FbDepthChart chart; // which counts what holes become
  // What a hole becomes, for each square of 2^`patch_shift` pixels. NULL if there are no holes.
  float *patches;
  int patch_shift;
  FbSize patch_count;
} FbDepthField;

// Fails if the map has no surface at all.
bool fb_depth_field_init(FbDepthField *field, const FbDepthMap *map, const FbDepthReading *reading,
                         GCancellable *cancellable, GError **error);
void fb_depth_field_clear(FbDepthField *field);

// The exact range of `area`, leaving out holes. Reads only `map` and `rule`.
bool fb_depth_field_measure(const FbDepthField *field, FbRect area, FbDepthRange *range,
                            GCancellable *cancellable, GError **error);

// The row may reach past the map, whose border then repeats. `values` has FB_ROW_SLACK.
void fb_depth_field_row(const FbDepthField *field, int x, int y, int count, float *values);
// These must lie within the map.
void fb_depth_field_pick(const FbDepthField *field, const int *columns, int y, int count,
                         float *values);
