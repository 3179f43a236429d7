// SPDX-License-Identifier: GPL-3.0-or-later
// Where Color Spread's centre lies in the scene, and what that makes of its units.
#pragma once

#include "core/depth/depth.h"

typedef struct {
  double x, y, z;
} FbPoint;

typedef struct {
  FbDepth *depth; // NULL without depth: then z is the focal length everywhere
  FbSize layer;
  double focal;            // in pixels
  double pixel_x, pixel_y; // the centre on the layer: the middle of a pixel
  FbPoint center;          // in scene units
  FbRuler ruler;
} FbSphere;

// Prepares the depth, if there is any. Fails if the user put the centre on sky.
bool fb_sphere_init(FbSphere *sphere, const FbJob *job, GError **error);
void fb_sphere_clear(FbSphere *sphere);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbSphere, fb_sphere_clear)

// The point at depth z behind position (x, y) of the layer.
FbPoint fb_sphere_unproject(const FbSphere *sphere, double x, double y, double z);

// The surface seen in the middle of pixel (x, y) of the layer, in scene units. Sky has infinite z.
FbPoint fb_sphere_surface(const FbSphere *sphere, int x, int y);

// From the centre to `point`, in scene units.
double fb_sphere_distance(const FbSphere *sphere, FbPoint point);

// A length as a float: at most far beyond any scene, and still finite when squared.
static inline float fb_bounded(double length) {
  return (float)CLAMP(length, -1e18, 1e18);
}
