// SPDX-License-Identifier: GPL-3.0-or-later
// Color Spread.
#pragma once

#include "core/blur/blur.h"
#include "core/depth/depth.h"

extern const FbFilter fb_color_spread;

typedef enum { FB_PATH_STRAIGHT, FB_PATH_SURFACE } FbPath;
typedef enum { FB_NOISE_VOLUME, FB_NOISE_GROUND } FbNoiseSpace;
typedef enum { FB_BOUNDARY_BAND, FB_BOUNDARY_GLOW } FbBoundaryStyle;
typedef enum { FB_EASE_SMOOTH, FB_EASE_LINEAR, FB_EASE_IN, FB_EASE_OUT } FbEasing;

typedef struct {
  double center_x, center_y; // % of the width and of the height
  double center_z;           // 0 is the surface there
  FbLength radius;           // full color within this
  FbLength fade;             // and none beyond this much more
  double intensity;          // % of the effect in the result
  bool invert;               // drains the inside, and keeps the outside
  FbLength outside_blur;     // the radius of the frost where there is no color

  FbPath path;
  FbCircles also, except; // further spheres, each on the surface at its place

  FbLength noise, noise_size; // how deep blotches eat into the radius, and how wide they are
  FbNoiseSpace noise_space;
  const char *noise_layer;
  double pitch; // degrees that the camera looks down
  int64_t seed;

  FbColor boundary_color;
  double boundary_opacity, boundary_brightness;
  FbBoundaryStyle boundary_style;

  FbEasing easing;
  bool reverse;
} FbSpreadSettings;

static inline const FbSpreadSettings *fb_spread(const FbSettings *settings) {
  _Static_assert(sizeof(FbSpreadSettings) <= sizeof settings->own, "FbSettings needs more room");
  return (const FbSpreadSettings *)&settings->own;
}

// ---- Where the spheres lie in the scene, and what that makes of their units (sphere.c)

typedef struct {
  double x, y, z;
} FbPoint;

typedef struct FbGeodesic FbGeodesic;

typedef struct FbSphere {
  FbDepth *depth; // NULL without depth: then z is the focal length everywhere
  FbSize layer;
  double focal;            // in pixels
  double pixel_x, pixel_y; // the center on the layer: the middle of a pixel
  FbPoint center;          // in scene units
  FbRuler ruler;           // for its radius, and for the fade and the noise around it
  double radius;           // in pixels, as it is set
  FbGeodesic *geodesic;    // the distances from the center under `path=surface`, and else NULL

  // The main sphere holds those of `also`, and after them those of `except`.
  struct FbSphere *others;
  int n_also, n_except;
} FbSphere;

// Under `path=surface`, distances are right everywhere, or only as far as the job's render needs.
typedef enum { FB_PATHS_EVERYWHERE, FB_PATHS_RENDERED } FbPathExtent;

// The main sphere. Prepares the depth, if there is any. Fails if the user put a center on sky.
bool fb_sphere_init(FbSphere *sphere, const FbJob *job, FbPathExtent extent, GError **error);
// A sphere by itself, on the surface at the middle of `circle`. Fails on sky.
bool fb_sphere_init_at(FbSphere *sphere, const FbJob *job, FbCircle circle, GError **error);
void fb_sphere_clear(FbSphere *sphere);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbSphere, fb_sphere_clear)

// The point at depth z behind position (x, y) of the layer.
FbPoint fb_sphere_unproject(const FbSphere *sphere, double x, double y, double z);

// The surface seen in the middle of pixel (x, y) of the layer, in scene units. Sky has infinite z.
FbPoint fb_sphere_surface(const FbSphere *sphere, int x, int y);

// In a straight line from the center to `point`, in scene units.
double fb_sphere_distance(const FbSphere *sphere, FbPoint point);

// From the center to the surface at pixel (x, y) of the layer, along `path`, in scene units. It is
// infinite on sky, and where no path leads.
double fb_sphere_distance_at(const FbSphere *sphere, int x, int y);

// The same as a plane, which may outlive the sphere.
FbStage *fb_distance_stage(const FbSphere *sphere, FbView view);
