// SPDX-License-Identifier: GPL-3.0-or-later
// Where everything stands.
#include "tests/scene/things.h"

enum { PINK, GOLD, VIOLET, RED, BLUE, ORANGE, HUES };

static const Petals hues[HUES] = {
    [PINK] = {{1, 0.72f, 0.7f}, {1, 0.035f, 0.3f}},
    [GOLD] = {{1, 0.85f, 0.35f}, {1, 0.56f, 0.01f}},
    [VIOLET] = {{0.8f, 0.62f, 1}, {0.36f, 0.05f, 1}},
    [RED] = {{1, 0.35f, 0.15f}, {0.95f, 0.015f, 0.03f}},
    [BLUE] = {{0.65f, 0.88f, 1}, {0.02f, 0.3f, 1}},
    [ORANGE] = {{1, 0.75f, 0.2f}, {1, 0.18f, 0.01f}},
};

static const struct {
  float x, y, z, size, openness;
  int hue;
} flowers[] = {
    {0, 0.42f, 4.1f, 0.76f, 1, PINK},         {-0.86f, 0.07f, 3.45f, 0.29f, 1, GOLD},
    {0.8f, 0.07f, 3.3f, 0.3f, 1, BLUE},       {1.3f, 0.2f, 4.5f, 0.33f, 0.9f, ORANGE},
    {-1.25f, 0.62f, 4.6f, 0.32f, 0.1f, PINK}, {-1.42f, 0.08f, 2.65f, 0.36f, 1, VIOLET},
    {1.5f, 0.08f, 2.6f, 0.33f, 1, RED},       {-2.35f, 0.25f, 4.7f, 0.42f, 0.95f, RED},
    {2.5f, 0.12f, 4.5f, 0.4f, 1, VIOLET},     {-1.75f, 0.1f, 6.4f, 0.38f, 1, BLUE},
    {2.3f, 0.2f, 6.9f, 0.42f, 1, GOLD},       {2.05f, 0.75f, 3.9f, 0.28f, 0.2f, PINK},
    {-3.5f, 0.3f, 7, 0.45f, 0.9f, ORANGE},    {-2.1f, 0.6f, 3.6f, 0.25f, 0.15f, GOLD},
};

static const struct {
  float x, z, radius;
  int hue;
} lanterns[] = {
    {0.62f, 2.62f, 0.09f, ORANGE}, {-1.55f, 3.95f, 0.15f, ORANGE}, {1.65f, 3.6f, 0.14f, GOLD},
    {1.45f, 6.3f, 0.16f, RED},     {-2.5f, 7.2f, 0.17f, GOLD},     {3.7f, 6.6f, 0.19f, ORANGE},
    {-1.5f, 10, 0.19f, ORANGE},    {3.1f, 10, 0.2f, PINK},         {-4.1f, 10.5f, 0.2f, RED},
    {4.7f, 11, 0.2f, GOLD},        {1.9f, 14, 0.2f, ORANGE},       {-3.6f, 14, 0.2f, GOLD},
};

static const struct {
  float x, z, height;
  V3 color;
} trees[] = {
    {-10.2f, 17, 4.7f, {1, 0.22f, 0.42f}},      {-13, 25, 5.2f, {0.35f, 0.1f, 0.7f}},
    {-9.2f, 23.5f, 3.6f, {0.95f, 0.3f, 0.03f}}, {10.6f, 17.5f, 4.8f, {0.9f, 0.06f, 0.03f}},
    {13, 26, 5, {0.95f, 0.5f, 0.03f}},          {11.5f, 32, 3.8f, {0.05f, 0.3f, 0.12f}},
    {0.3f, 22.6f, 2.5f, {1, 0.3f, 0.5f}},
};

// Claims a circle of water, unless something floats there. `taken` holds (x, radius, z).
static bool claim(GArray *taken, V3 place, float radius) {
  for (unsigned i = 0; i < taken->len; i++) {
    const V3 other = g_array_index(taken, V3, i);
    if (norm(other - up(other[1]) - place) < other[1] + radius)
      return false;
  }
  const V3 circle = place + up(radius);
  g_array_append_val(taken, circle);
  return true;
}

static V3 random_place(Mesh *mesh, float near, float far) {
  const float z = near * powf(far / near, mesh_random(mesh, 0, 1));
  return (V3){mesh_random(mesh, -1, 1) * (0.68f * z + 0.5f), 0, z};
}

// The way to the sun is kept clear, for its reflection.
static bool is_open_water(V3 place) {
  return place[2] > 5.3f && fabsf(place[0] - 0.17f * place[2]) < 0.13f * place[2];
}

static void add_floating_things(Mesh *mesh) {
  g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(V3));
  for (size_t i = 0; i < G_N_ELEMENTS(lanterns); i++) {
    const V3 place = {lanterns[i].x, 0, lanterns[i].z};
    const float radius = lanterns[i].radius;
    add_lantern(mesh, place + up(radius), radius, hues[lanterns[i].hue].tip);
    claim(taken, place - (V3){0, 0, 1.2f * radius}, 2.2f * radius);
  }
  for (int i = 0; i < 900; i++) {
    const V3 place = random_place(mesh, 2.2f, 17);
    const float radius = mesh_random(mesh, 0.3f, 0.5f) * (i < 450 ? 1 : 0.45f);
    if (is_open_water(place) || !claim(taken, place, radius * 1.04f))
      continue;
    add_lily_pad(mesh, place, radius);
    if (place[2] > 7.2f && i % 4 == 0)
      add_lotus(mesh, place + up(0.08f), 0.2f + 0.35f * radius, 0.95f, hues[i / 4 % HUES]);
  }
}

static void add_garland(Mesh *mesh, V3 from, V3 to, float sag) {
  const Arc cable = {from, to, up(-sag), {0.02f, 0.01f, 0.02f}, 0.008f};
  mesh_add_arc(mesh, cable);
  for (int i = 1; i < 26; i++) {
    const V3 hook = arc_point(&cable, i / 26.0f);
    if (i % 3 == 1)
      add_lantern(mesh, hook - up(0.16f), 0.17f, hues[i / 3 % HUES].tip);
    else
      add_spark(mesh, hook - up(0.04f), 0.04f, (V3){1, 0.7f, 0.3f});
  }
}

static void add_shore(Mesh *mesh) {
  for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
    const V3 foot = {trees[i].x, 0, trees[i].z};
    const float height = trees[i].height;
    add_tree(mesh, foot, height, trees[i].color);
    for (int spark = 0; spark < 22; spark++)
      add_spark(mesh,
                foot + (up(0.55f) + mesh_random_direction(mesh) * (V3){0.6f, 0.3f, 0.7f}) * height,
                0.008f * height, (V3){1, 0.7f, 0.3f});
  }
  add_bridge(mesh, (V3){-8, 0.1f, 21}, (V3){-0.6f, 0.1f, 22}, 1.05f);
  add_garland(mesh, (V3){-10, 4.3f, 15.5f}, (V3){10, 4.3f, 16}, 0.85f);
  add_mountains(mesh, 50, 5, (V3){0.025f, 0.04f, 0.15f});
  add_mountains(mesh, 80, 12, (V3){0.09f, 0.07f, 0.27f});
  add_mountains(mesh, 130, 22, (V3){0.25f, 0.13f, 0.38f});
}

void add_pond(Mesh *mesh) {
  add_floating_things(mesh);
  for (size_t i = 0; i < G_N_ELEMENTS(flowers); i++)
    add_lotus(mesh, (V3){flowers[i].x, flowers[i].y, flowers[i].z}, flowers[i].size,
              flowers[i].openness, hues[flowers[i].hue]);
  add_shore(mesh);
  for (int i = 0; i < 45; i++) {
    const V3 place = random_place(mesh, 4.8f, 16);
    add_spark(mesh, place + up(mesh_random(mesh, 0.2f, 1.3f)), 0.003f + 0.0012f * place[2],
              (V3){1, 0.75f, 0.2f});
  }
}
