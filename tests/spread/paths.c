// SPDX-License-Identifier: GPL-3.0-or-later
// `path=surface`, against distances that geometry gives in closed form.
#include "tests/spread/scenes.h"

static const float red[4] = {0.8F, 0.1F, 0.1F, 1};

// With no radius and a very wide fade, the mask is 1 − distance / FADE.
enum { FADE = 200 };

static FbPicture *distances_from(const Stagecraft *scene, int x, int y) {
  return scene_render_spread(
      scene, red,
      "output=mask path=surface units=scene radius=0 noise=0 fade=%d center-x=%g center-y=%g", FADE,
      100 * (x + 0.5) / scene->size.width, 100 * (y + 0.5) / scene->size.height);
}

static double distance_in(const FbPicture *mask, int x, int y) {
  const float t = test_value(mask, x, y, 0);
  return t > 0 ? (1.0 - t) * FADE : INFINITY;
}

static double straight(FbPoint a, FbPoint b) {
  return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

// A fold at x = 0, z = 2 opens out flat.
static double unfolded(FbPoint a, FbPoint b) {
  return hypot(copysign(hypot(a.x, a.z - 2), a.x) - copysign(hypot(b.x, b.z - 2), b.x), a.y - b.y);
}

// The largest relative error, from a twentieth of the picture away up to `farthest`.
static double worst_error(const Stagecraft *scene, int from_x, int from_y, double farthest) {
  g_autoptr(FbPicture) mask = distances_from(scene, from_x, from_y);
  const FbSize size = scene->size;
  const FbPoint from = scene_point(scene, from_x, from_y);
  double worst = 0;
  int count = 0;
  for (int y = 1; y < size.height - 1; y += 3)
    for (int x = 1; x < size.width - 1; x += 3) {
      const FbPoint to = scene_point(scene, x, y);
      if (to.z > farthest ||
          hypot(x - from_x, y - from_y) < size.width / (scene->fault ? 10 : 20.0))
        continue;
      const double wanted = scene->fold ? unfolded(from, to) : straight(from, to);
      const double error = distance_in(mask, x, y) / wanted - 1;
      worst = fabs(error) > fabs(worst) ? error : worst;
      count++;
    }
  g_test_message("slant %g, bearing %g, fold %g, fault %d, %d wide: %+.2f%%", scene->slant,
                 scene->bearing, scene->fold, scene->fault, size.width, 100 * worst);
  g_assert_cmpint(count, >, 1000);
  return fabs(worst);
}

static void test_planes(void) {
  static const double slants[] = {0, 30, 60, 75, 82, 86};
  for (int i = 0; i < 12; i++) {
    const Stagecraft scene = {i % 4 == 3 ? (FbSize){700, 400} : (FbSize){320, 240}, slants[i / 2],
                              i % 2 * 35};
    g_assert_cmpfloat(worst_error(&scene, scene.size.width * 2 / 5, scene.size.height * 3 / 5, 12),
                      <, 0.02);
  }
}

static void test_folds(void) {
  for (int fold = -90; fold <= 90; fold += 180) {
    const Stagecraft scene = {{400, 300}, fold / 2.0, 90, fold};
    g_assert_cmpfloat(worst_error(&scene, 110, 120, 40), <, 0.02);
  }
}

static void test_faults_do_not_lengthen(void) {
  for (MapFault fault = KINECT; fault < N_FAULTS; fault++)
    for (int slant = 10; slant <= 55; slant += 45) {
      const Stagecraft scene = {{640, 480}, slant, 10, .fault = fault};
      g_assert_cmpfloat(worst_error(&scene, 250, 270, 40), <, 0.02);
    }
}

static void test_center_outside(void) {
  const Stagecraft scene = {{320, 240}};
  g_assert_cmpfloat(worst_error(&scene, -60, 100, 40), <, 0.02);
  g_assert_cmpfloat(worst_error(&scene, 400, -50, 40), <, 0.02);
}

// The grid's cells are four pixels wide, and the gap is not at their border.
static void test_gap_is_not_jumped(void) {
  for (MapFault fault = CLEAN; fault <= EIGHT_BITS; fault++) {
    const Stagecraft scene = {{2046, 120}, 20, .gap = 1.06, fault};
    g_autoptr(FbPicture) mask = distances_from(&scene, 900, 60);
    for (int y = 0; y < 120; y++)
      for (int x = 900; x < 1150; x++)
        g_assert_cmpint(distance_in(mask, x, y) < FADE, ==, x < 1023);
  }
}

// A wall at z = 2, with a slit that shows a far wall, from the top down to y = 150.
static void paint_slit(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, x >= 150 && x < 170 && y < 150 ? 3 : 2);
}

static void test_way_round_a_slit(void) {
  g_autoptr(FbPicture) map = test_picture("Y float", 320, 240, paint_slit, NULL);
  g_autoptr(FbPicture) mask = test_render(
      &fb_color_spread,
      "output=mask depth-type=distance depth-edges=hard path=surface units=pixels radius=0 noise=0 "
      "fade=1000 center-x=25 center-y=25",
      &(FbInputs){map, .depth = {map}});
  for (int y = 0; y < 140; y += 5) {
    g_assert_cmpfloat(test_value(mask, 160, y, 0), ==, 0);
    for (int x = 172; x < 320; x += 5) {
      const double wanted = hypot(149 - 80, 150 - 60) + 21 + hypot(x - 170, y - 150);
      g_assert_cmpfloat_with_epsilon((1 - test_value(mask, x, y, 0)) * 1000 / wanted, 1, 0.02);
    }
  }
}

// The near wall has a tenth of the picture, so it does not take up most of the time.
static void paint_tablet(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, abs(x - 160) < 48 && abs(y - 120) < 40 ? 2 : 3);
}

static void test_unreached_come_last(void) {
  g_autoptr(FbPicture) map = test_picture("Y float", 320, 240, paint_tablet, NULL);
  g_autoptr(FbPicture) picture = test_picture("RGB float", 320, 240, paint_flat, red);
  const FbInputs inputs = {picture, .depth = {map}};
  FbSettings settings = test_settings(
      &fb_color_spread, "depth-type=distance depth-edges=hard path=surface frames=20");
  for (double before = -1e-9; settings.frame < settings.frames; settings.frame++) {
    g_autoptr(FbPicture) frame = test_try_render(&settings, &inputs, NULL);
    double colored = 0, far = 0;
    for (int y = 0; y < 240; y++)
      for (int x = 0; x < 320; x++) {
        const double t = (test_value(frame, x, y, 0) - test_value(frame, x, y, 1)) / 0.7;
        colored += t / (320 * 240);
        far += test_value(map, x, y, 0) == 3 && t > 1e-6;
      }
    if (far > 0)
      g_assert_cmpfloat(test_value(frame, 113, 81, 0), ==, red[0]);
    g_assert_cmpfloat(colored, >, before);
    g_assert_cmpfloat(colored, <, before + 0.15);
    if (settings.frame == settings.frames - 1)
      test_assert_same_pixels(frame, picture);
    before = colored;
  }
}

// A grainy red disc on grainy green.
static void paint_disc(int x, int y, float rgba[4], const void *data) {
  const bool inside = hypot(x - 500, y - 400) < 250;
  paint_grey(rgba, 0.1 * g_test_rand_double_range(0.8, 1.2));
  rgba[inside ? 0 : 1] += 0.4F;
}

static void test_without_depth(void) {
  const char *words =
      "output=mask path=surface units=pixels noise=0 center-x=30 center-y=50 radius=%d fade=%d";
  g_autoptr(FbPicture) picture = test_picture("RGB float", 1300, 800, paint_disc, NULL);
  g_autoptr(FbPicture) ramp = test_filter(&fb_color_spread, picture, words, 0, 1000);
  for (int x = 450; x < 740; x += 10)
    g_assert_cmpfloat_with_epsilon((1 - test_value(ramp, x, 400, 0)) * 1000 / (x - 390), 1, 0.02);
  g_autoptr(FbPicture) mask = test_filter(&fb_color_spread, picture, words, 420, 0);
  for (int y = 0; y < 800; y++)
    for (int x = 0; x < 1300; x++)
      if (fabs(hypot(x - 500, y - 400) - 250) > 2)
        g_assert_cmpfloat(test_value(mask, x, y, 0), ==, hypot(x - 500, y - 400) < 250);

  const FbSettings settings = test_settings(&fb_color_spread, "path=surface");
  const FbRect reads = fb_render_reads(&settings, picture->size, false, (FbRect){5, 5, 1, 1});
  g_assert_true(fb_rect_equal(reads, picture->area));
}

// Patches of random colors.
static void paint_crumpled(int x, int y, float rgba[4], const void *data) {
  for (int c = 0; c < 3; c++)
    rgba[c] = (float)((x / 3 * 7919 + y / 3 * 104729) % (1009 + 4 * c) % 97) / 97;
  rgba[3] = 1;
}

static void test_edges_are_no_short_cut(void) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 300, 200, paint_crumpled, NULL);
  g_autoptr(FbPicture) ramp = test_filter(
      &fb_color_spread, picture, "output=mask path=surface units=pixels noise=0 radius=0 fade=1e5");
  for (int y = 0; y < 200; y++)
    for (int x = 0; x < 300; x++)
      g_assert_cmpfloat((1.0 - test_value(ramp, x, y, 0)) * 1e5, >, hypot(x - 150, y - 100) - 2);
}

// Grainy rings and tiles, whose edges are of every strength.
static void paint_tiles(int x, int y, float rgba[4], const void *data) {
  const int patch = x / 47 + 13 * (y / 31) + 101 * (int)(hypot(x - 90, y - 150) / 55);
  for (int c = 0; c < 3; c++)
    rgba[c] = (float)(patch * (7919 + 606 * c) % 97 / 97.0 * g_test_rand_double_range(0.9, 1));
  rgba[3] = 1;
}

// A render measures only as far as it reads. One that finds whole fields in the memo uses those.
static void test_measuring_less_changes_nothing(void) {
  static const char *const looks[] = {"output=mask noise=0", "output=mask invert=true",
                                      "boundary-style=glow boundary-opacity=100"};
  g_autoptr(FbPicture) picture = test_picture("RGB float", 330, 240, paint_tiles, NULL);
  for (int i = 0; i < 9; i++) {
    int n[9];
    for (int k = 0; k < 9; k++)
      n[k] = g_test_rand_int_range(0, 100);
    g_autofree char *words = g_strdup_printf(
        "path=surface %s center-x=%d center-y=%d radius=%d fade=%d also=%d,%d,%d except=%d,%d,2",
        looks[i % 3], n[0], n[1], n[2] / 3, n[3] % 7, n[4], n[5], n[6] / 9, n[7], n[8]);
    g_test_message("%s", words);
    const FbSettings settings = test_settings(&fb_color_spread, words);
    g_autoptr(FbMemo) memo = fb_memo_new();
    const FbJob job = {&settings, &(FbInputs){picture}, {picture->size, picture->size}, memo};
    g_auto(FbSphere) part = {0}, whole = {0};
    g_assert_true(fb_sphere_init(&part, &job, FB_PATHS_RENDERED, NULL));
    g_assert_true(fb_sphere_init(&whole, &job, FB_PATHS_EVERYWHERE, NULL));
    g_assert_true(part.geodesic != whole.geodesic);

    g_autoptr(FbPicture) result = test_render(&fb_color_spread, words, job.inputs);
    g_autoptr(FbPicture) wanted = fb_picture_new(result->format, result->size, result->area, NULL);
    g_autoptr(FbStage) graph = fb_render_graph(&job, NULL);
    g_assert_true(fb_encode(graph, wanted, NULL, NULL));
    test_assert_same_pixels(result, wanted);
  }
}

static void test_memo_keeps_each_center(void) {
  g_autoptr(FbPicture) map = test_picture("Y float", 320, 240, paint_slit, NULL);
  g_autoptr(FbMemo) memo = fb_memo_new();
  const char *const calls[] = {"also=10,10,5;80,80,5",
                               "radius=9 frames=3 except=80,80,2 also=9,9,1",
                               "fov=40 also=80,80,5;9,9,1"};
  FbSphere spheres[3];
  for (int i = 0; i < 3; i++) {
    g_autofree char *words =
        g_strconcat("depth-type=distance path=surface center-x=20 ", calls[i], NULL);
    const FbSettings settings = test_settings(&fb_color_spread, words);
    const FbJob job = {
        &settings, &(FbInputs){map, .depth = {map}}, {map->size, {320 - i, 240}}, memo};
    g_assert_true(fb_sphere_init(&spheres[i], &job, FB_PATHS_EVERYWHERE, NULL));
  }
  g_assert_true(spheres[1].geodesic == spheres[0].geodesic);
  g_assert_true(spheres[1].others[1].geodesic == spheres[0].others[1].geodesic);
  g_assert_true(spheres[1].others[0].geodesic != spheres[0].others[0].geodesic);
  g_assert_true(spheres[2].geodesic != spheres[0].geodesic);
  for (int i = 0; i < 3; i++)
    fb_sphere_clear(&spheres[i]);
}

static void paint_wild(int x, int y, float rgba[4], const void *data) {
  static const float odd[] = {1e-30F, 1e-3F, 1, 1.01F, 5, 1e8F, INFINITY, NAN};
  paint_grey(rgba, x + y == 0 ? 1 : odd[g_test_rand_int_range(0, G_N_ELEMENTS(odd))]);
}

static void test_odd_maps(void) {
  static const FbSize sizes[] = {{1, 1}, {2, 2}, {37, 1}, {1, 29}, {3, 1500}, {97, 61}};
  for (int i = 0; i < 12; i++) {
    const FbSize size = sizes[i / 2];
    g_autoptr(FbPicture) map = test_picture("Y float", size.width, size.height, paint_wild, NULL);
    g_autoptr(FbPicture) mask = test_render(
        &fb_color_spread, "output=mask depth-type=distance path=surface center-x=0 center-y=0",
        &(FbInputs){map, .depth = {i % 2 ? map : NULL}});
    for (int k = 0; k < size.width * size.height; k++) {
      const float t = test_value(mask, k % size.width, k / size.width, 0);
      g_assert_true(t >= 0 && t <= 1);
    }
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/paths/planes", test_planes);
  g_test_add_func("/paths/folds", test_folds);
  g_test_add_func("/paths/faults-do-not-lengthen", test_faults_do_not_lengthen);
  g_test_add_func("/paths/center-outside", test_center_outside);
  g_test_add_func("/paths/gap-is-not-jumped", test_gap_is_not_jumped);
  g_test_add_func("/paths/way-round-a-slit", test_way_round_a_slit);
  g_test_add_func("/paths/unreached-come-last", test_unreached_come_last);
  g_test_add_func("/paths/without-depth", test_without_depth);
  g_test_add_func("/paths/edges-are-no-short-cut", test_edges_are_no_short_cut);
  g_test_add_func("/paths/measuring-less-changes-nothing", test_measuring_less_changes_nothing);
  g_test_add_func("/paths/memo-keeps-each-center", test_memo_keeps_each_center);
  g_test_add_func("/paths/odd-maps", test_odd_maps);
  return g_test_run();
}
