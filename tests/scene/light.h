// SPDX-License-Identifier: GPL-3.0-or-later
// Diffuse light is traced once for each vertex, not for each pixel, which makes soft shadows free
// of noise and their cost independent of the picture's size.
#pragma once

#include "tests/scene/bvh.h"

#define LIGHT_KEY ((V3){0.66f, 0.72f, -0.21f}) // toward the main light

// Turns every vertex toward `eye` and sets its light.
bool light_bake(Mesh *mesh, const Bvh *bvh, V3 eye, bool shadows, GError **error);

// The halos of the lamps that a ray passes within `limit`.
V3 light_halos(const Mesh *mesh, Ray ray, float limit);
