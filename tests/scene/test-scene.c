// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/scene/scene.h"
#include "tests/scene/things.h"
#include "tests/support/support.h"

static const FbSize size = {160, 100};

static float depth_at(const Scene *scene, int x, int y) {
  float rgba[4];
  test_pixel(scene->depth, x, y, rgba);
  return rgba[0];
}

// Rebuilt by Color Spread's own formula, the water is level, and nothing lies under it.
static void test_water_is_level(const void *scene) {
  const double focal = size.width / 2.0 / tan(SCENE_FOV * G_PI / 360);
  const double pitch = SCENE_PITCH * G_PI / 180;
  int on_water = 0;
  for (int y = size.height / 2; y < size.height; y++)
    for (int x = 0; x < size.width; x++) {
      const double slope = sin(pitch) + cos(pitch) * (y + 0.5 - size.height / 2.0) / focal;
      const double height = POND_EYE[1] - slope * depth_at(scene, x, y);
      g_assert_cmpfloat(height, >, -1e-5);
      on_water += height < 1e-5;
    }
  g_assert_cmpint(on_water, >, size.width * size.height / 10);
}

static void test_flower_under_sky(const void *scene) {
  g_assert_cmpfloat_with_epsilon(depth_at(scene, size.width / 2, size.height / 2), 4, 0.3);
  g_assert_true(isinf(depth_at(scene, size.width / 2, 0)));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_auto(Scene) scene = {0};
  g_assert_true(scene_render(&scene, size, SCENE_DRAFT, NULL));
  g_test_add_data_func("/scene/water-is-level", &scene, test_water_is_level);
  g_test_add_data_func("/scene/flower-under-sky", &scene, test_flower_under_sky);
  return g_test_run();
}
