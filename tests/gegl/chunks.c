// SPDX-License-Identifier: GPL-3.0-or-later
// However the result is asked for, and whatever changes, it is the core's, at little extra cost.
#include "tests/gegl/graph.h"

#include <string.h>

enum { WIDTH = 2100, HEIGHT = 1300, AREA = WIDTH * HEIGHT, ONE_PASS = 4096 };

static const struct {
  const FbFilter *filter;
  const char *words;
} cases[] = {
    {&fb_frosted_glass, ""},
    {&fb_frosted_glass, "radius=3.5 edge=extend mix=60"},
    {&fb_frosted_glass, "radius=35 edge=transparent"},
    {&fb_frosted_glass, "radius=20 edge=wrap"},
    {&fb_frosted_glass, "radius=200 aspect=0.25"},
    {&fb_frosted_glass, "radius=900"},
    {&fb_frosted_glass, "radius=50 smoothness=7"},
    {&fb_frosted_glass, "radius=12 light=perceptual tint=#ff8000 tint-opacity=20 grain=20 "
                        "scatter=6 dither=true seed=3 rim=60 refraction=20 dispersion=40"},
    {&fb_frosted_glass, "radius=24 vary=gradient"},
    {&fb_color_spread, "center-x=30 boundary-opacity=50"},
    {&fb_color_spread, "outside-blur=1"},
};

static const FbPicture *noise(void) {
  static FbPicture *picture;
  if (!picture)
    picture = test_picture("R'G'B'A u8", WIDTH, HEIGHT, paint_random, NULL);
  return picture;
}

static void test_chunks_match(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    for (int chunk = 128; chunk <= ONE_PASS; chunk *= 32) {
      g_auto(Graph) graph = graph_new(cases[i].filter, cases[i].words, noise(), -37, 1001);
      graph_assert_result(&graph, cases[i].filter, cases[i].words, chunk);
      graph_assert_error_says(&graph, "");
    }
}

static void test_work_is_not_multiplied(void) {
  static const char *const words[] = {"radius=40", "radius=75", "radius=200", "radius=2000"};
  for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
    g_auto(Graph) graph = graph_new(&fb_frosted_glass, words[i], noise(), 0, 0);
    fb_picture_unref(graph_render(&graph, 128));
    g_assert_cmpint(graph_take_count(&graph), <, AREA * 1.6);
    fb_picture_unref(graph_render(&graph, 100));
    g_assert_cmpint(graph_take_count(&graph), ==, 0);
  }
}

static void dab(const Graph *graph, GeglRectangle rect) {
  g_autofree uint8_t *white = g_malloc(4 * (size_t)rect.width * (size_t)rect.height);
  memset(white, 255, 4 * (size_t)rect.width * (size_t)rect.height);
  gegl_buffer_set(graph->buffer, &rect, 0, babl_format("R'G'B'A u8"), white, GEGL_AUTO_ROWSTRIDE);
}

static void note_rect(GeglNode *node, const GeglRectangle *rect, GeglRectangle *spoiled) {
  gegl_rectangle_bounding_box(spoiled, spoiled, rect);
}

static void assert_same_outside(const FbPicture *a, const FbPicture *b, GeglRectangle spoiled) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      if (memcmp(fb_picture_at(a, x, y), fb_picture_at(b, x, y), 4) != 0)
        g_assert_true(gegl_rectangle_contains(&spoiled, GEGL_RECTANGLE(x, y, 1, 1)));
}

static void test_painting(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(Graph) graph = graph_new(cases[i].filter, cases[i].words, noise(), 0, 0);
    g_autoptr(FbPicture) before = graph_render(&graph, ONE_PASS);
    GeglRectangle spoiled = {0};
    g_signal_connect(graph.end, "invalidated", G_CALLBACK(note_rect), &spoiled);
    const int x = i % 2 ? 0 : g_test_rand_int_range(0, WIDTH - 90);
    dab(&graph, (GeglRectangle){x, g_test_rand_int_range(0, HEIGHT - 90), 90, 90});
    graph_assert_result(&graph, cases[i].filter, cases[i].words, 300);
    g_autoptr(FbPicture) after = graph_render(&graph, ONE_PASS);
    assert_same_outside(before, after, spoiled);
    g_signal_handlers_disconnect_by_data(graph.end, &spoiled);
  }
}

static void check_cost_of_a_dab(const char *words, int reach) {
  g_auto(Graph) graph = graph_new(&fb_frosted_glass, words, noise(), 0, 0);
  fb_picture_unref(graph_render(&graph, ONE_PASS));
  graph_take_count(&graph);
  GeglRectangle spoiled = {0};
  g_signal_connect(graph.end, "invalidated", G_CALLBACK(note_rect), &spoiled);
  dab(&graph, (GeglRectangle){200, 200, 10, 10});
  g_assert_cmpint(spoiled.width, <=, 10 + 2 * reach);
  g_assert_cmpint(spoiled.height, <=, 10 + 2 * reach);
  fb_picture_unref(graph_render(&graph, 128));
  g_assert_cmpint(graph_take_count(&graph), <, AREA / 3);
  g_signal_handlers_disconnect_by_data(graph.end, &spoiled);
}

// The largest exact blur reaches two pixels past its radius. The next has a level of half the
// size, and reads five of that level's pixels more.
static void test_a_dab_costs_little(void) {
  check_cost_of_a_dab("radius=25", 25 + 2);
  check_cost_of_a_dab("radius=26", 26 + 2 + 5 * 2);
}

static void test_other_changes(void) {
  g_autoptr(FbPicture) picture = test_picture("R'G'B' u16", 300, 200, paint_random, NULL);
  g_auto(Graph) graph = graph_new(&fb_frosted_glass, "radius=9", picture, 0, 0);
  graph_assert_result(&graph, &fb_frosted_glass, "radius=9", 64);
  gegl_node_set(graph.filter, "radius", 14.0, NULL);
  graph_assert_result(&graph, &fb_frosted_glass, "radius=14", 64);

  gegl_node_set_passthrough(graph.filter, TRUE);
  dab(&graph, (GeglRectangle){20, 20, 50, 50});
  graph_assert_result(&graph, &fb_frosted_glass, "radius=0", 64);
  gegl_node_set_passthrough(graph.filter, FALSE);
  graph_assert_result(&graph, &fb_frosted_glass, "radius=14", 64);

  // Another source, of the same size and then of another size and format.
  for (int width = 300; width <= 400; width += 100) {
    g_autoptr(FbPicture) next =
        test_picture(width == 300 ? "R'G'B' u16" : "YA float", width, 200, paint_random, NULL);
    g_auto(Graph) other = graph_new(&fb_frosted_glass, "", next, 0, 0);
    g_set_object(&graph.buffer, other.buffer);
    gegl_node_link(gegl_node_new_child(graph.root, "operation", "gegl:buffer-source", "buffer",
                                       graph.buffer, NULL),
                   graph.meter);
    graph_assert_result(&graph, &fb_frosted_glass, "radius=14", 64);
  }
}

static void test_depth(void) {
  const char *path = depth_file_new(2);
  g_autofree char *words = g_strdup_printf("depth-file='%s' depth-type=distance", path);
  g_auto(Graph) graph = graph_new(&fb_color_spread, words, noise(), 5, 5);
  graph_assert_result(&graph, &fb_color_spread, words, 128);
  g_assert_cmpint(graph_take_count(&graph), ==, AREA);

  gegl_node_set(graph.filter, "radius", 40.0, NULL);
  depth_file_write(path, 7);
  g_autofree char *larger = g_strconcat(words, " radius=40", NULL);
  graph_assert_result(&graph, &fb_color_spread, larger, 128);
  g_assert_cmpint(graph_take_count(&graph), ==, 0);
  dab(&graph, (GeglRectangle){1200, 400, 200, 200});
  graph_assert_result(&graph, &fb_color_spread, larger, 128);

  g_autofree char *focus = g_strconcat(words, " vary=depth radius=12", NULL);
  g_auto(Graph) frost = graph_new(&fb_frosted_glass, focus, noise(), 0, 0);
  graph_assert_result(&frost, &fb_frosted_glass, focus, 128);
}

// A point filter works in the buffer that it is handed, if it may.
static void test_result_is_not_spoiled_downstream(void) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 256, 256, paint_random, NULL);
  g_auto(Graph) graph = graph_new(&fb_frosted_glass, "radius=5 gegl:invert-linear", picture, 0, 0);
  g_autoptr(FbPicture) first = graph_render(&graph, ONE_PASS);
  g_autoptr(FbPicture) second = graph_render(&graph, ONE_PASS);
  test_assert_same_pixels(first, second);
}

static void *render_elsewhere(void *graph) {
  return graph_render(graph, 200);
}

// Two threads pull on one operation, and a third on its own, so that GEGL's pool is often busy.
static void test_threads(void) {
  g_auto(Graph) graph = graph_new(&fb_frosted_glass, "radius=25", noise(), 0, 0);
  g_auto(Graph) other = graph_new(&fb_frosted_glass, "radius=25", noise(), 0, 0);
  Graph twin = graph;
  twin.end = gegl_node_new_child(graph.root, "operation", "gegl:nop", NULL);
  gegl_node_link(graph.filter, twin.end);
  Graph *graphs[] = {&graph, &twin, &other};
  GThread *threads[G_N_ELEMENTS(graphs)];
  for (size_t i = 0; i < G_N_ELEMENTS(graphs); i++)
    threads[i] = g_thread_new(NULL, render_elsewhere, graphs[i]);
  g_autoptr(FbPicture) expected = test_filter(&fb_frosted_glass, noise(), "radius=25");
  for (size_t i = 0; i < G_N_ELEMENTS(graphs); i++) {
    g_autoptr(FbPicture) result = g_thread_join(threads[i]);
    test_assert_same_pixels(result, expected);
  }
}

void add_chunk_tests(void) {
  g_test_add_func("/chunks/match", test_chunks_match);
  g_test_add_func("/chunks/work-is-not-multiplied", test_work_is_not_multiplied);
  g_test_add_func("/chunks/painting", test_painting);
  g_test_add_func("/chunks/a-dab-costs-little", test_a_dab_costs_little);
  g_test_add_func("/chunks/other-changes", test_other_changes);
  g_test_add_func("/chunks/depth", test_depth);
  g_test_add_func("/chunks/not-spoiled-downstream", test_result_is_not_spoiled_downstream);
  g_test_add_func("/chunks/threads", test_threads);
}
