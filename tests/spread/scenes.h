// SPDX-License-Identifier: GPL-3.0-or-later
// Scenes whose geometry is known, and the faults of real depth maps.
#pragma once

#include "tests/support/patterns.h"

typedef enum { CLEAN, KINECT, GRAINY, EIGHT_BITS, HOLES, N_FAULTS } MapFault;

// The plane through (0, 0, 2) that turns `slant` degrees away from the camera, and recedes towards
// `bearing` degrees from the top of the picture. Beyond z = 40 is sky.
typedef struct {
  FbSize size;
  double slant, bearing;
  double fold; // from x = 0 to the right, the plane turns this many degrees towards the camera
  double gap;  // and its right half is this many times as far, if not 0
  MapFault fault;
} Stagecraft;

// The true point in the middle of a pixel.
FbPoint scene_point(const Stagecraft *scene, int x, int y);

// Renders Color Spread on a flat picture of the linear color `rgba`, with the scene's map.
FbPicture *scene_render_spread(const Stagecraft *scene, const float rgba[4], const char *format,
                               ...) G_GNUC_PRINTF(3, 4);

// One of the real pictures, or NULL if the test is skipped.
FbPicture *real_photo(const char *name);
