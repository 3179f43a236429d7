// SPDX-License-Identifier: GPL-3.0-or-later
// How much of its colour each pixel keeps: 1 inside the sphere, 0 beyond its soft edge.
#pragma once

#include "core/spread/zones.h"

typedef struct FbCoverage FbCoverage;

// One value for each pixel of a rectangle.
typedef struct {
  float *kept;     // the coverage
  float *boundary; // how strongly the boundary shows, 0 to 1
  ptrdiff_t stride;
} FbCoverageTile;

FbCoverage *fb_coverage_new(const FbJob *job, GError **error);
void fb_coverage_free(FbCoverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FbCoverage, fb_coverage_free)

// See fb_depth_tile_size().
FbSize fb_coverage_tile_size(const FbCoverage *coverage, FbSize usual);

// `rect` lies within the job's view. The values are in scratch memory.
FbCoverageTile fb_coverage_read(const FbCoverage *coverage, FbScratch *scratch, FbRect rect);

// Where reading would only give one value.
const FbZones *fb_coverage_zones(const FbCoverage *coverage);
