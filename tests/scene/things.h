// SPDX-License-Identifier: GPL-3.0-or-later
// What the scene is made of. The water is the plane y = 0.
#pragma once

#include "tests/scene/mesh.h"

#define POND_EYE ((V3){0, 1.42f, 0})

typedef struct {
  V3 base, tip;
} Petals;

void add_pond(Mesh *mesh);

// `size` is the length of the outer petals; `openness` goes from 0, a bud, to 1.
void add_lotus(Mesh *mesh, V3 place, float size, float openness, Petals colors);
void add_lily_pad(Mesh *mesh, V3 place, float radius);
void add_tree(Mesh *mesh, V3 foot, float height, V3 color);

void add_lantern(Mesh *mesh, V3 center, float radius, V3 color);
void add_spark(Mesh *mesh, V3 center, float radius, V3 color);
void add_bridge(Mesh *mesh, V3 from, V3 to, float rise);
void add_mountains(Mesh *mesh, float distance, float height, V3 color);
