// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/scene/mesh.h"

const Material matte = {.gloss = 0.1f};
const Material glowing = {.glow = 1};

Mesh mesh_new(void) {
  return (Mesh){g_array_new(FALSE, FALSE, sizeof(Vertex)),
                g_array_new(FALSE, FALSE, sizeof(Triangle)),
                g_array_new(FALSE, FALSE, sizeof(Lamp)), g_rand_new_with_seed(7)};
}

void mesh_clear(Mesh *mesh) {
  g_array_unref(mesh->vertices);
  g_array_unref(mesh->triangles);
  g_array_unref(mesh->lamps);
  g_rand_free(mesh->random);
}

float mesh_random(Mesh *mesh, float low, float high) {
  return (float)g_rand_double_range(mesh->random, low, high);
}

V3 mesh_random_direction(Mesh *mesh) {
  return spiral(g_rand_int_range(mesh->random, 0, 4096), 4096);
}

static void join(Mesh *mesh, unsigned a, unsigned b, unsigned c) {
  const Triangle triangle = {{a, b, c}};
  g_array_append_val(mesh->triangles, triangle);
}

void mesh_add_triangle(Mesh *mesh, const Vertex corners[3]) {
  const unsigned first = mesh->vertices->len;
  g_array_append_vals(mesh->vertices, corners, 3);
  join(mesh, first, first + 1, first + 2);
}

// Taken a little inside the border, where a surface may narrow to a point.
static V3 surface_normal(Surface surface, const void *shape, float u, float v) {
  const float step = 0.004f;
  u = CLAMP(u, step, 1 - 2 * step);
  v = CLAMP(v, step, 1 - 2 * step);
  const V3 here = surface(u, v, shape).position;
  return unit(cross(surface(u + step, v, shape).position - here,
                    surface(u, v + step, shape).position - here));
}

void mesh_add_surface(Mesh *mesh, Surface surface, const void *shape, int columns, int rows,
                      const Material *material) {
  for (int row = 0; row <= rows; row++)
    for (int column = 0; column <= columns; column++) {
      const float u = (float)column / columns, v = (float)row / rows;
      Vertex vertex = surface(u, v, shape);
      vertex.normal = surface_normal(surface, shape, u, v);
      vertex.material = material;
      const unsigned here = mesh->vertices->len, above = here - (unsigned)columns - 1;
      g_array_append_val(mesh->vertices, vertex);
      if (row > 0 && column > 0) {
        join(mesh, here, here - 1, above);
        join(mesh, above, here - 1, above - 1);
      }
    }
}

typedef struct {
  V3 center, radii, color;
} Ball;

static Vertex ball_surface(float u, float v, const void *shape) {
  const Ball *ball = shape;
  const V3 outward = compass(u * TURN) * sinf(v * TURN / 2) + up(cosf(v * TURN / 2));
  return (Vertex){
      .position = ball->center + outward * ball->radii, .color = ball->color, .phase = v * 18};
}

void mesh_add_ball(Mesh *mesh, V3 center, V3 radii, V3 color, int rows, const Material *material) {
  mesh_add_surface(mesh, ball_surface, &(Ball){center, radii, color}, 2 * rows, rows, material);
}

V3 arc_point(const Arc *arc, float share) {
  return mix(arc->from, arc->to, share) + arc->bow * (4 * share * (1 - share));
}

static Vertex arc_surface(float u, float v, const void *shape) {
  const Arc *arc = shape;
  const V3 middle = arc_point(arc, v), along = unit(arc_point(arc, v + 0.01f) - middle);
  const V3 side = unit(cross(along, (V3){0.1f, 0, 1}));
  const V3 outward = side * cosf(u * TURN) + cross(along, side) * sinf(u * TURN);
  return (Vertex){.position = middle + outward * arc->radius, .color = arc->color};
}

void mesh_add_arc(Mesh *mesh, Arc arc) {
  const int rows = 1 + (int)(sqrtf(norm(arc.bow)) * 20);
  mesh_add_surface(mesh, arc_surface, &arc, 5, rows, &matte);
}
