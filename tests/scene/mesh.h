// SPDX-License-Identifier: GPL-3.0-or-later
// Everything but the water and the sky is made of triangles.
#pragma once

#include "tests/scene/vector.h"

typedef struct {
  float gloss;
  float translucency; // how much light from behind comes through
  float glow;         // light of its own
  float veins;        // how dark the fine lines are
  float flare;        // how much of its color Scene.bright adds
  bool shadowed;
} Material;

typedef struct {
  V3 position, normal, color;
  V3 light;    // what falls on it: see light.h
  float phase; // a vein runs along each whole value
  const Material *material;
} Vertex;

typedef struct {
  unsigned corners[3];
} Triangle;

typedef struct {
  V3 position, color;
  float radius;
} Lamp;

typedef struct {
  GArray *vertices, *triangles, *lamps;
  GRand *random;
} Mesh;

// Gives the position, color and phase of a surface, for u and v from 0 to 1.
typedef Vertex (*Surface)(float u, float v, const void *shape);

// A tube or a cable, which bows away from the straight line by `bow` at its middle.
typedef struct {
  V3 from, to, bow, color;
  float radius;
} Arc;

extern const Material matte, glowing;

Mesh mesh_new(void);
void mesh_clear(Mesh *mesh);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mesh, mesh_clear)

float mesh_random(Mesh *mesh, float low, float high);
V3 mesh_random_direction(Mesh *mesh);

void mesh_add_triangle(Mesh *mesh, const Vertex corners[3]);
void mesh_add_surface(Mesh *mesh, Surface surface, const void *shape, int columns, int rows,
                      const Material *material);
void mesh_add_ball(Mesh *mesh, V3 center, V3 radii, V3 color, int rows, const Material *material);
void mesh_add_arc(Mesh *mesh, Arc arc);

V3 arc_point(const Arc *arc, float share);

static inline Vertex *mesh_corner(const Mesh *mesh, unsigned triangle, int corner) {
  const unsigned index = g_array_index(mesh->triangles, Triangle, triangle).corners[corner];
  return &g_array_index(mesh->vertices, Vertex, index);
}
