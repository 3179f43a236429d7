// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/scene/sky.h"
#include "tests/scene/things.h"

static const Material paper = {.glow = 1, .veins = 0.45f};
static const Material bulb = {.glow = 1, .flare = 9};
static const V3 lacquer = {0.75f, 0.035f, 0.015f}, dark_wood = {0.05f, 0.018f, 0.012f};

// Brightest where the flame is right behind the paper.
static Vertex lantern_surface(float u, float v, const void *shape) {
  const Lamp *lamp = shape;
  const float slope = (v - 0.5f) * 2.2f;
  const V3 outward = compass(u * TURN) * cosf(slope) + up(0.92f * sinf(slope));
  const float flame = ramp(0.45f, 1.1f, dot(outward, unit(POND_EYE - lamp->position)));
  return (Vertex){.position = lamp->position + outward * lamp->radius,
                  .color = lamp->color * (0.6f + 1.6f * flame) +
                           (V3){1, 0.62f, 0.2f} * (flame * flame * flame),
                  .phase = v * 15};
}

void add_lantern(Mesh *mesh, V3 center, float radius, V3 color) {
  const Lamp lamp = {center, color, radius};
  g_array_append_val(mesh->lamps, lamp);
  mesh_add_surface(mesh, lantern_surface, &lamp, 28, 14, &paper);
  mesh_add_ball(mesh, center + up(0.84f * radius), (V3){0.5f, 0.1f, 0.5f} * radius, dark_wood, 8,
                &matte);
  mesh_add_ball(mesh, center - up(0.88f * radius), (V3){0.7f, 0.13f, 0.7f} * radius, dark_wood, 8,
                &matte);
}

void add_spark(Mesh *mesh, V3 center, float radius, V3 color) {
  mesh_add_ball(mesh, center, vec_splat(radius), color * color * 3.5f, 6, &bulb);
}

static void add_railing(Mesh *mesh, Arc deck) {
  for (int i = 0; i <= 12; i++) {
    const V3 foot = arc_point(&deck, i / 12.0f);
    mesh_add_arc(mesh, (Arc){foot, foot + up(0.62f), {0}, lacquer, 0.04f});
    add_spark(mesh, foot + up(0.68f), 0.055f, (V3){1, 0.6f, 0.2f});
    if (i % 6 == 3)
      mesh_add_arc(mesh, (Arc){foot, foot - up(foot[1]), {0}, dark_wood, 0.08f});
  }
  mesh_add_arc(mesh, deck);
  for (int rail = 1; rail <= 2; rail++) {
    const V3 lift = up(0.26f * rail);
    mesh_add_arc(mesh, (Arc){deck.from + lift, deck.to + lift, deck.bow, lacquer, 0.032f});
  }
}

void add_bridge(Mesh *mesh, V3 from, V3 to, float rise) {
  const V3 across = {0, 0, 1.2f};
  for (int beam = 0; beam <= 6; beam++) {
    const V3 shift = across * (beam / 6.0f);
    const Arc deck = {from + shift, to + shift, up(rise), lacquer, 0.11f};
    if (beam % 6 == 0)
      add_railing(mesh, deck);
    else
      mesh_add_arc(mesh, deck);
  }
}

typedef struct {
  V3 color;
  float distance, height;
} Range;

static Vertex range_surface(float u, float v, const void *shape) {
  const Range *range = shape;
  const float x = (u - 0.5f) * 2 * range->distance, z = range->distance * (1 + 0.25f * v);
  const float crest = ramp(0.05f, 1.1f, sky_noise(u * 11, range->distance + v * 1.5f, 5));
  const float height = range->height * crest * sinf(v * 2);
  const V3 mist = {0.5f, 0.2f, 0.32f};
  return (Vertex){.position = {x, height, z},
                  .color = mix(range->color, mist, 0.1f * ramp(0.4f * range->height, 0, height))};
}

void add_mountains(Mesh *mesh, float distance, float height, V3 color) {
  mesh_add_surface(mesh, range_surface, &(Range){color, distance, height}, 320, 8, &glowing);
}
