// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/scene/things.h"

static const Material petal_skin = {
    .gloss = 0.1f, .translucency = 0.7f, .glow = 0.05f, .veins = 0.16f, .shadowed = true};
static const Material pad_skin = {.gloss = 0.4f, .veins = 0.3f, .shadowed = true};
static const Material pollen = {.glow = 0.55f};
static const Material foliage = {.translucency = 0.15f};

// How many cuts a surface needs, given its size as seen from the camera.
static int cuts(V3 place, float size, float density, int least) {
  return least + (int)(density * size / norm(place - POND_EYE));
}

typedef struct {
  V3 root, outward;
  float length, rise; // the angle above the level at which it leaves the root
  Petals colors;
} Petal;

// A pointed, cupped blade whose spine curls upward along a circle.
static Vertex petal_surface(float u, float v, const void *shape) {
  const Petal *petal = shape;
  const float curl = 0.95f, angle = petal->rise + curl * v, across = 2 * u - 1;
  const V3 spine =
      petal->outward * (sinf(angle) - sinf(petal->rise)) + up(cosf(petal->rise) - cosf(angle));
  const V3 inward = up(cosf(angle)) - petal->outward * sinf(angle);
  const float width = 0.235f * sinf(TURN / 2 * (0.04f + 0.955f * v * (0.65f + 0.35f * v)));
  const V3 blade =
      cross(petal->outward, up(across * width)) + inward * (across * across * width * width * 2.0f);
  const float blush = ramp(0.25f, 1.1f, v + 0.25f * across * across);
  return (Vertex){.position = petal->root + (spine / curl + blade) * petal->length,
                  .color = mix(petal->colors.base, petal->colors.tip, blush),
                  .phase = u * 13};
}

static void add_stamens(Mesh *mesh, V3 place, float size) {
  const int count = cuts(place, size, 700, 0);
  const V3 gold = {1, 0.55f, 0.02f};
  mesh_add_ball(mesh, place + up(0.14f * size), vec_splat(0.16f * size), gold, 6, &pollen);
  for (int i = 0; count > 25 && i < count; i++) {
    const V3 outward = spiral(i, count * 4), tip = place + (outward * 0.36f + up(0.12f)) * size;
    mesh_add_arc(mesh, (Arc){place + up(0.05f * size), tip, {0}, gold, 0.006f * size});
    mesh_add_ball(mesh, tip, (V3){0.012f, 0.022f, 0.012f} * size, (V3){1.2f, 0.85f, 0.1f}, 3,
                  &pollen);
  }
}

// Tips the vertices from `first` on toward the camera, about `pivot`.
static void lean(Mesh *mesh, unsigned first, V3 pivot, float angle) {
  const V3 axis = {-sinf(angle)}, keep = {1, cosf(angle), cosf(angle)};
  for (unsigned i = first; i < mesh->vertices->len; i++) {
    Vertex *vertex = &g_array_index(mesh->vertices, Vertex, i);
    const V3 offset = vertex->position - pivot;
    vertex->position = pivot + offset * keep + cross(axis, offset);
    vertex->normal = vertex->normal * keep + cross(axis, vertex->normal);
  }
}

void add_lotus(Mesh *mesh, V3 place, float size, float openness, Petals colors) {
  const int count = (int)(8 + openness * MIN(cuts(place, size, 220, 10), 38));
  const int columns = cuts(place, size, 50, 2);
  const float turn = mesh_random(mesh, 0, TURN);
  const unsigned first = mesh->vertices->len;
  for (int i = 0; i < count; i++) {
    const float inner = (float)i / count;
    const V3 outward = compass(turn + 2.399963f * i);
    const Petal petal = {
        .root = place + outward * (0.1f * size * openness) + up(0.05f * size * inner),
        .outward = outward,
        .length = size * (1 - 0.45f * inner * inner) * mesh_random(mesh, 0.93f, 1.05f),
        .rise = 1 - openness * (1.38f - 0.95f * inner),
        .colors = colors,
    };
    mesh_add_surface(mesh, petal_surface, &petal, columns, 2 * columns + 1, &petal_skin);
  }
  if (openness > 0.6f)
    add_stamens(mesh, place, size);
  lean(mesh, first, place, openness * MIN(0.9f * place[1], 0.36f));
  const V3 foot = {place[0] + 0.1f * place[1], -0.01f, place[2]};
  mesh_add_arc(mesh, (Arc){foot, place + up(0.02f), (V3){0.06f * place[1]},
                           (V3){0.05f, 0.17f, 0.025f}, 0.006f + 0.03f * size});
}

typedef struct {
  V3 center, color;
  float radius, turn;
} Pad;

// A disc with a notch and a wavy, lifted rim.
static Vertex pad_surface(float u, float v, const void *shape) {
  const Pad *pad = shape;
  const float angle = pad->turn + u * (TURN - 0.12f - 0.2f * v * v);
  const float reach = sinf(v * TURN / 4), rim = ramp(0.8f, 1.05f, reach);
  const float wave = sinf(5 * angle + pad->turn) + 0.6f * sinf(9 * angle);
  const V3 offset = compass(angle) * (reach * (1 + 0.012f * wave)) +
                    up(rim * (0.028f + 0.016f * wave) + 0.004f * reach * wave);
  const V3 color = mix(pad->color * 1.5f + (V3){0.08f, 0.05f}, pad->color, ramp(0, 0.6f, reach));
  return (Vertex){.position = pad->center + offset * pad->radius,
                  .color = mix(color, (V3){0.45f, 0.42f, 0.03f}, 0.7f * ramp(0.75f, 1, v)),
                  .phase = u * 19};
}

void add_lily_pad(Mesh *mesh, V3 place, float radius) {
  Pad pad = {.center = place + up(mesh_random(mesh, 0.004f, 0.007f)), .radius = radius};
  pad.color = mix((V3){0.004f, 0.11f, 0.05f}, (V3){0.06f, 0.24f, 0.01f}, mesh_random(mesh, 0, 1));
  pad.turn = mesh_random(mesh, 0, TURN);
  mesh_add_surface(mesh, pad_surface, &pad, cuts(place, radius, 600, 8),
                   cuts(place, radius, 140, 2), &pad_skin);
}

// The leaves share the normals of the cloud they make, which shades it as one soft shape.
static void add_bough(Mesh *mesh, V3 center, float radius, V3 color) {
  const int count = cuts(center, radius, 16000, 60);
  const float size = 3.3f * radius / sqrtf(count);
  for (int leaf = 0; leaf < count; leaf++) {
    const V3 outward = mesh_random_direction(mesh);
    const V3 place = center + outward * (V3){1, 0.6f, 1} * radius * mesh_random(mesh, 0.5f, 1.1f);
    const V3 shade = color * mesh_random(mesh, 0.5f, 0.95f);
    Vertex corners[3];
    for (int i = 0; i < 3; i++)
      corners[i] = (Vertex){place + mesh_random_direction(mesh) * size, outward, shade,
                            .material = &foliage};
    mesh_add_triangle(mesh, corners);
  }
}

void add_tree(Mesh *mesh, V3 foot, float height, V3 color) {
  const V3 fork = foot + up(0.33f * height), bark = {0.04f, 0.02f, 0.02f};
  mesh_add_ball(mesh, foot, (V3){0.5f, 0.05f, 0.4f} * height, (V3){0.005f, 0.02f, 0.01f}, 8,
                &foliage);
  for (int i = 0; i < 9; i++) {
    const V3 green =
        mix((V3){0.01f, 0.08f, 0.04f}, (V3){0.08f, 0.2f, 0.02f}, mesh_random(mesh, 0, 1));
    add_bough(mesh, foot + (compass(i * TURN / 9) * 0.42f + up(0.03f)) * height,
              mesh_random(mesh, 0.1f, 0.17f) * height, green);
  }
  mesh_add_arc(mesh, (Arc){foot, fork, (V3){0.02f * height}, bark, 0.028f * height});
  for (int i = 0; i < 16; i++) {
    const V3 tip = fork + up(0.08f * height) +
                   (spiral(i, 32) + mesh_random_direction(mesh) * 0.2f) * (0.47f * height);
    mesh_add_arc(mesh, (Arc){fork, tip, {0}, bark, 0.01f * height});
    add_bough(mesh, tip, 0.21f * height, color);
  }
}
