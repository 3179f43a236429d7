// SPDX-License-Identifier: GPL-3.0-or-later
// `also` and `except`, and the keys that hold lists.
#include "tests/support/patterns.h"

enum { WIDTH = 331, HEIGHT = 203 };

// A receding floor with a near pillar, under a band of sky.
static void paint_yard(int x, int y, float rgba[4], const void *data) {
  const double ground = abs(x - 100) < 14 ? 2 : 4 - y / 150.0 + 0.05 * sin(x / 15.0);
  paint_grey(rgba, y < 36 ? INFINITY : ground);
}

typedef struct {
  FbPicture *picture, *map;
  FbInputs inputs;
} Yard;

static Yard yard_new(bool has_depth) {
  Yard yard = {test_picture("RGB float", WIDTH, HEIGHT, paint_random, NULL),
               test_picture("Y float", WIDTH, HEIGHT, paint_yard, NULL)};
  yard.inputs = (FbInputs){yard.picture, .depth = {has_depth ? yard.map : NULL}};
  return yard;
}

static void yard_clear(Yard *yard) {
  fb_picture_unref(yard->picture);
  fb_picture_unref(yard->map);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Yard, yard_clear)

static FbPicture *render_area(const FbJob *job, FbRect area) {
  g_autoptr(FbStage) graph = fb_render_graph(job, NULL);
  FbPicture *result = fb_picture_new(job->inputs->picture->format, job->view.size, area, NULL);
  g_assert_true(graph && fb_encode(graph, result, NULL, NULL));
  return result;
}

// Each sphere is rendered alone, as the main one, and the masks are put together here.
static void check_against_single_spheres(int round, const char *path) {
  enum { ADDED = 3, COUNT = 5 };
  const bool has_depth = round % 3, invert = round % 4 == 3, in_scene = has_depth && round % 2;
  g_auto(Yard) yard = yard_new(has_depth);
  const double unit = in_scene ? 0.04 : 1;
  g_autofree char *common = g_strdup_printf(
      "output=mask depth-type=distance depth-edges=hard path=%s units=%s fade=%g noise=%g "
      "noise-size=%g",
      path, in_scene ? "scene" : "percent", round % 5 * unit, round % 4 * 2 * unit, 4 * unit);
  g_autoptr(GString) words = g_string_new(common);
  g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func((GDestroyNotify)fb_picture_unref);
  for (int i = 0; i < COUNT; i++) {
    const double x = g_test_rand_double_range(0, 100), y = g_test_rand_double_range(20, 100);
    const double radius = g_test_rand_double_range(2, i < ADDED ? 35 : 20) * unit;
    g_autofree char *alone =
        g_strdup_printf("%s center-x=%g center-y=%g radius=%g", common, x, y, radius);
    g_ptr_array_add(masks, test_render(&fb_color_spread, alone, &yard.inputs));
    if (i == 0)
      g_string_assign(words, alone);
    else
      g_string_append_printf(words, "%s%g,%g,%g",
                             (const char *[]){" also=", ";", " except=", ";"}[i - 1], x, y, radius);
  }
  g_string_append(words, invert ? " invert=true" : "");
  g_test_message("%s", words->str);
  // The crops take their distances over the surfaces from the memo, which spares most of the time.
  g_autoptr(FbMemo) memo = fb_memo_new();
  const FbSettings settings = test_settings(&fb_color_spread, words->str);
  const FbJob job = {&settings, &yard.inputs, {yard.map->size, yard.map->size}, memo};
  g_autoptr(FbPicture) all = render_area(&job, yard.map->area);
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      float t = 0;
      for (int i = 0; i < COUNT; i++) {
        const float own = test_value(masks->pdata[i], x, y, 0);
        t = i < ADDED ? fmaxf(t, own) : fminf(t, 1 - own);
      }
      g_assert_cmpfloat_with_epsilon(test_value(all, x, y, 0), invert ? 1 - t : t, 1e-6);
    }

  for (int x = 3; x < WIDTH; x += 71) {
    const FbRect area = {x, x / 3, g_test_rand_int_range(1, WIDTH - x), 50};
    g_autoptr(FbPicture) crop = render_area(&job, area);
    test_assert_same_pixels(crop, all);
  }
}

static void test_union_and_difference(void) {
  for (int round = 0; round < 12; round++)
    check_against_single_spheres(round, round < 8 ? "straight" : "surface");
}

static void test_sky_is_refused(void) {
  g_auto(Yard) yard = yard_new(true);
  for (int i = 0; i < 2; i++) {
    const char *key = i ? "except" : "also";
    g_autofree char *words = g_strdup_printf("depth-type=distance %s=50,80,5;12.5,5,3", key);
    const FbSettings settings = test_settings(&fb_color_spread, words);
    g_autoptr(GError) error = NULL;
    g_assert_null(test_try_render(&settings, &yard.inputs, &error));
    test_assert_error_says(error, key);
    test_assert_error_says(error, "12.5% across and 5% down is on the sky");
  }
}

static bool is_gray(const FbPicture *picture, int x, int y) {
  return fabsf(test_value(picture, x, y, 0) - test_value(picture, x, y, 1)) < 1e-6;
}

static int colored_in_row(const FbPicture *picture, int y, int from, int to) {
  int count = 0;
  for (int x = from; x < to; x++)
    count += !is_gray(picture, x, y);
  return count;
}

static void test_spheres_grow_together(void) {
  static const float red[4] = {0.8F, 0.1F, 0.1F, 1};
  g_autoptr(FbPicture) picture = test_picture("RGB float", 400, 200, paint_flat, red);
  const char *words = "center-x=25 radius=20 also=75,50,10 except=25,70,4 fade=0 noise=0";
  g_autoptr(FbPicture) still = test_render(&fb_color_spread, words, &(FbInputs){picture});
  FbSettings settings = test_settings(&fb_color_spread, words);
  settings.frames = 8;
  for (int before = -1; settings.frame < settings.frames; settings.frame++) {
    g_autoptr(FbPicture) frame = test_try_render(&settings, &(FbInputs){picture}, NULL);
    const int large = colored_in_row(frame, 100, 0, 200);
    g_assert_cmpint(large, >, before);
    g_assert_cmpint(abs(large - 2 * colored_in_row(frame, 100, 200, 400)), <=, 3);
    g_assert_true(is_gray(frame, 100, 140) && is_gray(frame, 100, 126));
    if (settings.frame == 0)
      g_assert_cmpint(large, ==, 0);
    if (settings.frame == settings.frames - 1)
      test_assert_same_pixels(frame, still);
    before = large;
  }

  // The others grow without a main sphere too.
  settings = test_settings(&fb_color_spread, "radius=0 also=75,50,10 fade=0 noise=0 frames=3");
  settings.frame = 1;
  g_autoptr(FbPicture) halfway = test_try_render(&settings, &(FbInputs){picture}, NULL);
  g_assert_cmpint(abs(colored_in_row(halfway, 100, 210, 400) - 48), <, 10);
}

static void test_distances_as_a_plane(void) {
  g_auto(Yard) yard = yard_new(true);
  for (int round = 0; round < 2; round++) {
    const FbSettings settings = test_settings(
        &fb_color_spread, round ? "depth-type=distance path=surface" : "depth-type=distance");
    const FbJob job = {&settings, &yard.inputs, {yard.map->size, yard.map->size}};
    g_auto(FbSphere) sphere = {0};
    g_assert_true(fb_sphere_init_at(&sphere, &job, (FbCircle){70, 60, {0.5, FB_SCENE}}, NULL));
    g_assert_cmpfloat_with_epsilon(sphere.center.z, test_value(yard.map, 231, 121, 0), 1e-6);
    g_assert_cmpfloat_with_epsilon(sphere.radius, 0.5 * sphere.focal / sphere.center.z, 1e-6);
    g_autoptr(FbStage) graph = fb_gray_stage(fb_distance_stage(&sphere, job.view));
    g_autoptr(FbPicture) plane =
        fb_picture_new(yard.map->format, yard.map->size, yard.map->area, NULL);
    g_assert_true(fb_encode(graph, plane, NULL, NULL));
    for (int y = 40; y < HEIGHT; y += 9)
      for (int x = 120; x < WIDTH; x += 7)
        g_assert_cmpfloat_with_epsilon(test_value(plane, x, y, 0),
                                       fb_sphere_distance_at(&sphere, x, y), 1e-5);
    g_assert_true(isinf(fb_sphere_distance_at(&sphere, 50, 5)));
  }
}

// ---- The keys

static void assert_refused(const char *key, const char *text) {
  FbSettings settings = fb_settings_defaults(&fb_color_spread);
  const FbSettings before = settings;
  g_autoptr(GError) error = NULL;
  g_test_message("%s=%s", key, text);
  g_assert_false(fb_settings_set(&settings, key, text, &error));
  test_assert_error_says(error, key);
  test_assert_error_says(error, "semicolons");
  g_assert_cmpmem(settings.own.bytes, sizeof settings.own, before.own.bytes, sizeof before.own);
}

static void test_circles_parse(void) {
  const FbSettings settings =
      test_settings(&fb_color_spread, "also=' 30, 40% ,10;;-5,600,2%; 1,2,3px;' units=scene");
  const FbCircles *also = &fb_spread(&settings)->also;
  const FbCircle wanted[] = {
      {30, 40, {10, FB_SCENE}}, {-5, 600, {2, FB_PERCENT}}, {1, 2, {3, FB_PIXELS}}};
  g_assert_cmpint(also->count, ==, G_N_ELEMENTS(wanted));
  for (int i = 0; i < also->count; i++) {
    const FbCircle got = also->items[i];
    g_assert_true(got.x == wanted[i].x && got.y == wanted[i].y);
    g_assert_true(got.radius.value == wanted[i].radius.value);
    g_assert_cmpint(got.radius.units, ==, wanted[i].radius.units);
  }
  g_assert_cmpint(fb_spread(&settings)->except.count, ==, 0);

  // Written out, every radius is in the units that the words name.
  g_autofree char *words = fb_settings_format(&settings, (FbRuler){1000, 4});
  g_assert_cmpstr(words, ==, "units=scene also='30,40,10;-5,600,5;1,2,0.75'");

  static const char *const wrong[] = {"1,2",     "1,2,3,4", "1,2,-3",  "a,2,3", "1,2,3m",
                                      "1,601,3", "1,2,inf", "1px,2,3", "1,,3",  "1 2 3"};
  for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
    assert_refused(i % 2 ? "also" : "except", wrong[i]);
  g_autoptr(GString) many = g_string_new(NULL);
  for (int i = 0; i < FB_MAX_CIRCLES; i++)
    g_string_append(many, "50,50,1;");
  FbSettings full = settings;
  g_assert_true(fb_settings_set(&full, "also", many->str, NULL));
  assert_refused("also", g_string_append(many, "1,1,1")->str);
}

static void test_scene_radii_need_depth(void) {
  FbSettings settings = test_settings(&fb_color_spread, "units=scene except=50,50,1");
  g_assert_true(fb_settings_set(&settings, "units", "percent", NULL));
  g_autoptr(GError) error = NULL;
  g_assert_true(fb_settings_check(&settings, (FbSize){10, 10}, true, NULL));
  g_assert_false(fb_settings_check(&settings, (FbSize){10, 10}, false, &error));
  test_assert_error_says(error, "units=scene");
}

static void test_strokes_parse(void) {
  const char *text = "subject,1.5,30,40,32,41; Background , 2%, -5, 600;";
  g_autoptr(GPtrArray) strokes = fb_strokes_parse(text);
  g_assert_cmpint(strokes->len, ==, 2);
  const FbStroke *first = strokes->pdata[0], *second = strokes->pdata[1];
  g_assert_true(first->subject && first->radius == 1.5 && first->count == 2);
  g_assert_true(first->points[0] == 30 && first->points[3] == 41);
  g_assert_true(!second->subject && second->radius == 2 && second->count == 1);

  FbSettings settings = fb_settings_defaults(&fb_color_spread);
  g_assert_true(fb_settings_set(&settings, "depth-strokes", text, NULL));
  g_autofree char *words = fb_settings_format(&settings, (FbRuler){100, 1});
  g_assert_true(test_settings(&fb_color_spread, words).depth.strokes == settings.depth.strokes);
  g_assert_true(fb_settings_set(&settings, "depth-strokes", " ; ", NULL));
  g_assert_null(settings.depth.strokes);

  static const char *const wrong[] = {"subject",         "subject,1",     "subject,1,2",
                                      "subject,1,2,3,4", "subject,0,2,3", "sky,1,2,3",
                                      "subject,101,2,3", "subject,1,x,3", "subject,1,2,601"};
  for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
    assert_refused("depth-strokes", wrong[i]);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/spheres/union-and-difference", test_union_and_difference);
  g_test_add_func("/spheres/sky-is-refused", test_sky_is_refused);
  g_test_add_func("/spheres/grow-together", test_spheres_grow_together);
  g_test_add_func("/spheres/distances-as-a-plane", test_distances_as_a_plane);
  g_test_add_func("/keys/circles", test_circles_parse);
  g_test_add_func("/keys/scene-radii-need-depth", test_scene_radii_need_depth);
  g_test_add_func("/keys/strokes", test_strokes_parse);
  return g_test_run();
}
