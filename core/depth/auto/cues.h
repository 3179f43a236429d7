// SPDX-License-Identifier: GPL-3.0-or-later
// How the shapes in a map compare with those of real scenes.
#pragma once

#include "core/depth/auto/census.h"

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
  float texture;   // not a cue: the share of the map that is as busy as a photograph
} FbDepthCues;

FbDepthCues fb_depth_find_cues(const FbDepthCensus *census);

// A plane is straight in 1/z and bent in z. These are shares of the sloping, smooth stretches.
typedef struct {
  float straight, bent;
} FbDepthPlanes;

// Supposes that z is `offset` + `gain` · v. `step` is the values' rounding.
FbDepthPlanes fb_depth_find_planes(const FbDepthCensus *census, float offset, float gain,
                                   float step);
