// SPDX-License-Identifier: GPL-3.0-or-later
// Where Color Spread's spheres cut the surfaces of the picture. Positions are on the layer.
#pragma once

#include "ui/document.h"
#include "ui/render/grid.h"

// All that is at one distance from a center.
typedef struct {
  GPtrArray *lines; // as from fb_contour_trace()
  FbSpot handle;    // on the outermost line, level with the marker, and always in sight
} FbRing;

typedef struct {
  // A fitted center may lie well off its object, so as to miss what is around. This is the click
  // that it was fitted to, or else the surface nearest to it, and how far across the picture the
  // sphere reaches from there. Other spheres are marked at their centers, and have no extent.
  FbSpot marker;
  double extent;
  int side;          // of the handles: 1 for the right, and -1 for the left
  FbRing edge, fade; // only the main sphere has the lines of its fade
} FbSphereOutline;

// Of FbSphereOutline, for `sphere` and then for its others, within `area` of the job's view.
// `fit` is NULL unless that has put the main center off the surfaces.
GArray *fb_outlines_trace(const FbJob *job, FbRect area, const FbSphere *sphere,
                          const FbAiming *fit, GError **error);

// The main sphere is number 0, and its others follow.
static inline const FbSphere *fb_sphere_nth(const FbSphere *sphere, int index) {
  return index == 0 ? sphere : &sphere->others[index - 1];
}
