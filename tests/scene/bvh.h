// SPDX-License-Identifier: GPL-3.0-or-later
// Finds what a ray hits, through a tree of boxes with one branch for each lane of a vector.
#pragma once

#include "tests/scene/mesh.h"

typedef struct {
  GArray *nodes, *leaves;
} Bvh;

typedef struct {
  float distance; // in lengths of the ray's direction
  unsigned triangle;
  float u, v; // the weights of its second and third corners
} Hit;

Bvh bvh_new(const Mesh *mesh);
void bvh_clear(Bvh *bvh);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bvh, bvh_clear)

// Finds the nearest hit closer than `limit`.
bool bvh_trace(const Bvh *bvh, Ray ray, float limit, Hit *hit);
