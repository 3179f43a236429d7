// SPDX-License-Identifier: GPL-3.0-or-later
// The evidence on which a map's reading is chosen: its histogram (auto.c) and its cues (cues.c).
#pragma once

#include "core/depth/private.h"

// All the pixels that have some one value.
typedef struct {
  float fraction; // of the map
  float top;      // of its top row
  bool ragged;    // in specks and slivers, as holes are, rather than in one piece like sky
} FbDepthPatch;

typedef struct {
  FbSize size;
  int count;
  float *surfaces; // the sample, with NaN for holes and background, and FB_ROW_SLACK
  float *sorted;   // `count` of those
  FbDepthPatch zeros, infinities;
  bool zeros_apart; // a gap parts them from the other values, so they are a mark, not a depth
  bool negative;    // values run on below zero
  bool has_marked_background; // 1e10 or 65504
  float far_plane;            // the highest value, if that is a background too; else 0
} FbDepthHistogram;

void fb_depth_histogram_init(const FbDepthSource *source, FbDepthHistogram *histogram);
void fb_depth_histogram_clear(FbDepthHistogram *histogram);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbDepthHistogram, fb_depth_histogram_clear)

FbDepthPatch fb_depth_patch_of(FbSize size, const float *values, float value);

// NaN outside.
static inline float fb_value_at(FbSize size, const float *values, int x, int y) {
  return x >= 0 && y >= 0 && x < size.width && y < size.height ? values[y * size.width + x] : NAN;
}

// The value that `fraction` of the surfaces are below. There must be some.
static inline float fb_depth_quantile(const FbDepthHistogram *histogram, double fraction) {
  return histogram->sorted[(int)(fraction * (histogram->count - 1))];
}

// A map's shape, whatever its encoding.
typedef struct {
  FbSize size;
  float *heights; // 0 to 1, or NaN
} FbHeightField;

// The caller frees `heights`.
FbHeightField fb_equalize_heights(const FbDepthHistogram *histogram);

// Each is from −1, if it says that high values are far, to 1, if it says that they are near.
typedef struct {
  float ground;    // surfaces recede upwards
  float lower;     // the bottom of a picture is nearer than the top
  float central;   // the subject is nearer than the top and sides
  float occlusion; // a surface goes on behind the things that hide it
  float tops;      // things stand on something, so they have edges above and not below
  float creases;   // floors, walls and things meet in hollow corners
  float rounding;  // a thing curves away towards its own outline
  float rims;      // the same, against sky or a blank background
  float backdrop;  // a wide area of just the lowest or highest value is the far end
  float texture;   // not a cue: the fraction of the map that is as busy as a photograph
} FbDepthCues;

FbDepthCues fb_depth_find_cues(const FbDepthHistogram *histogram);

// A plane is straight in 1/z and bent in z. These are fractions of the sloping, smooth stretches.
typedef struct {
  float straight, bent;
} FbDepthPlanes;

// Supposes that z is `offset` + `gain` · v. `step` is the values' rounding.
FbDepthPlanes fb_depth_find_planes(const FbDepthHistogram *histogram, float offset, float gain,
                                   float step);

// The fields of FbDepthCues, then a sky of zeros, and planes that are straight in the values.
enum {
  FB_CUE_GROUND,
  FB_CUE_LOWER,
  FB_CUE_CENTRAL,
  FB_CUE_OCCLUSION,
  FB_CUE_TOPS,
  FB_CUE_CREASES,
  FB_CUE_ROUNDING,
  FB_CUE_RIMS,
  FB_CUE_BACKDROP,
  FB_CUE_SKY,
  FB_CUE_PLANES,
  FB_N_CUES,
};

// The input of a linear classifier: high values are near if prior + weights · cues is positive.
typedef struct {
  float cues[FB_N_CUES]; // all 0 if the map shows no scene
  float prior;           // what the encoding says
} FbDepthEvidence;

extern const float fb_depth_cue_weights[FB_N_CUES];
#define FB_DEPTH_CONVINCING 0.2F // a sum closer to 0 than this is a guess

// What fb_depth_choose_reading() weighs, for fitting the weights. A flat map gives zeros.
FbDepthEvidence fb_depth_evidence(const FbDepthSource *source);
