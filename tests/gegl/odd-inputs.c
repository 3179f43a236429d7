// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/gegl/graph.h"

#include <glib/gstdio.h>

static FbPicture *small_noise(void) {
  return test_picture("R'G'B'A u8", 150, 100, paint_random, NULL);
}

static void feed(Graph *graph, const char *operation) {
  gegl_node_link(gegl_node_new_child(graph->root, "operation", operation, NULL), graph->filter);
}

static void test_empty(void) {
  g_autoptr(FbPicture) picture = small_noise();
  g_auto(Graph) graph = graph_new(&fb_color_spread, "", picture, 0, 0);
  for (int connected = 1; connected >= 0; connected--) {
    if (connected)
      feed(&graph, "gegl:buffer-source");
    else
      gegl_node_disconnect(graph.filter, "input");
    g_assert_cmpint(gegl_node_get_bounding_box(graph.end).width, ==, 0);
    g_autoptr(FbPicture) result = graph_render(&graph, 64);
    g_assert_cmpfloat(test_value(result, 75, 50, 3), ==, 0);
  }
}

static void test_one_pixel(void) {
  g_autoptr(FbPicture) picture = test_picture("Y' u8", 1, 1, paint_random, NULL);
  g_auto(Graph) frost = graph_new(&fb_frosted_glass, "radius=1000", picture, -1, -1);
  graph_assert_result(&frost, &fb_frosted_glass, "radius=1000", 1);
  g_auto(Graph) spread = graph_new(&fb_color_spread, "", picture, 3, 3);
  graph_assert_result(&spread, &fb_color_spread, "", 1);
}

// The middle of a large piece of the plane is as good as the plane.
static void test_endless(void) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 640, 640, paint_random, NULL);
  g_auto(Graph) plane = graph_new(&fb_frosted_glass, "radius=0", picture, -320, -320);
  feed(&plane, "gegl:checkerboard");
  g_autoptr(FbPicture) sharp = graph_render(&plane, 640);
  for (int radius = 7; radius < 300; radius *= 6) {
    gegl_node_set(plane.filter, "radius", (double)radius, NULL);
    g_autoptr(FbPicture) result = graph_render(&plane, 128);
    g_autoptr(FbPicture) expected = test_filter(&fb_frosted_glass, sharp, "radius=%d", radius);
    for (int i = 290; i < 350; i++)
      g_assert_cmpfloat_with_epsilon(test_value(result, i, i, 0), test_value(expected, i, i, 0),
                                     radius <= 16 ? 1e-5 : 0.004);
  }
  g_auto(Graph) spread = graph_new(&fb_color_spread, "", picture, -320, -320);
  feed(&spread, "gegl:checkerboard");
  g_autoptr(FbPicture) untouched = graph_render(&spread, 640);
  test_assert_same_pixels(untouched, sharp);
  graph_assert_error_says(&spread, "gegl:crop");
}

static void test_formats(void) {
  static const char *const formats[] = {"RaGaBaA float", "cairo-ARGB32", "CIE Lab float",
                                        "YaA float", "CMYK float"};
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 90, 70, paint_random, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_auto(Graph) graph = graph_new(&fb_frosted_glass, "radius=6", picture, 0, 0);
    const GeglRectangle *extent = gegl_buffer_get_extent(graph.buffer);
    g_autoptr(GeglBuffer) odd = gegl_buffer_new(extent, babl_format(formats[i]));
    gegl_buffer_copy(graph.buffer, extent, GEGL_ABYSS_NONE, odd, extent);
    gegl_buffer_copy(odd, extent, GEGL_ABYSS_NONE, graph.buffer, extent);
    gegl_node_set(graph.source, "buffer", odd, NULL);
    g_autoptr(FbPicture) input = graph_input(&graph);
    g_autoptr(FbPicture) expected = test_filter(&fb_frosted_glass, input, "radius=6");
    g_autoptr(FbPicture) result = graph_render(&graph, 32);
    for (int c = 0; c < 4; c++)
      g_assert_cmpfloat_with_epsilon(test_value(result, 40, 30, c), test_value(expected, 40, 30, c),
                                     1e-4);
  }
}

// Squares of four pixels lose nothing at level 2.
static void paint_squares(int x, int y, float rgba[4], const void *data) {
  paint_shapes(MIN(x, 399) / 4 * 4, MIN(y, 299) / 4 * 4, rgba, data);
}

// With mipmaps on, gegl:invert-linear renders the reduced level alone.
static void test_mipmap_levels(void) {
  g_autoptr(FbPicture) picture = test_picture("RGBA float", 401, 303, paint_squares, NULL);
  float pixels[2][75][100][4];
  g_auto(Graph) graph = graph_new(&fb_frosted_glass, "radius=40", picture, 0, 0);
  GeglNode *invert = gegl_node_new_child(graph.root, "operation", "gegl:invert-linear", NULL);
  gegl_node_link_many(graph.source, invert, graph.filter, NULL);
  for (int mipmaps = 1; mipmaps >= 0; mipmaps--) {
    g_object_set(gegl_config(), "mipmap-rendering", mipmaps, NULL);
    gegl_node_blit(graph.end, 0.25, GEGL_RECTANGLE(0, 0, 100, 75), picture->format->babl,
                   pixels[mipmaps], GEGL_AUTO_ROWSTRIDE, GEGL_BLIT_DEFAULT);
  }
  for (int y = 0; y < 75; y++)
    for (int x = 0; x < 100; x++)
      for (int c = 0; c < 4; c++)
        g_assert_cmpfloat_with_epsilon(pixels[1][y][x][c], pixels[0][y][x][c], 1e-5);

  // Nothing coarse is left behind.
  g_autoptr(FbPicture) after = graph_render(&graph, 500);
  gegl_node_set(graph.filter, "radius", 1.0, NULL);
  gegl_node_set(graph.filter, "radius", 40.0, NULL);
  g_autoptr(FbPicture) fresh = graph_render(&graph, 500);
  test_assert_same_pixels(after, fresh);
}

static void assert_refused(const Graph *graph, const char *says) {
  graph_assert_result(graph, &fb_frosted_glass, "radius=0", 64);
  graph_assert_error_says(graph, says);
}

static void count_call(int *count) {
  ++*count;
}

static void test_bad_depth_files(void) {
  g_autoptr(FbPicture) picture = small_noise();
  const char *path = depth_file_new(2);
  g_autofree char *words = g_strdup_printf("depth-file='%s' depth-type=distance", path);
  g_auto(Graph) graph = graph_new(&fb_color_spread, words, picture, 0, 0);
  int notices = 0;
  g_signal_connect_swapped(graph.filter, "notify::error", G_CALLBACK(count_call), &notices);

  g_assert_true(g_file_set_contents(path, "Pf\n96 64\n-1\nshort", -1, NULL));
  assert_refused(&graph, "damaged");
  while (g_main_context_iteration(NULL, FALSE)) {
  }
  g_assert_cmpint(notices, ==, 1);

  g_unlink(path);
  gegl_node_set(graph.filter, "seed", 1, NULL);
  assert_refused(&graph, "no such file");

  depth_file_write(path, 2);
  gegl_node_set(graph.filter, "seed", 0, NULL);
  graph_assert_result(&graph, &fb_color_spread, words, 64);
  graph_assert_error_says(&graph, "");
}

static void test_bad_settings(void) {
  g_autoptr(FbPicture) picture = small_noise();
  g_auto(Graph) scene = graph_new(&fb_color_spread, "units=scene", picture, 0, 0);
  assert_refused(&scene, "needs depth");
  g_auto(Graph) text = graph_new(&fb_color_spread, "depth-min=low", picture, 0, 0);
  assert_refused(&text, "depth-min");
  g_auto(Graph) tall = graph_new(&fb_frosted_glass, "radius=9000 aspect=50", picture, 0, 0);
  assert_refused(&tall, "aspect");
  g_auto(Graph) relief = graph_new(&fb_frosted_glass, "pattern=layer", picture, 0, 0);
  assert_refused(&relief, "sees no other layer");
}

void add_odd_input_tests(void) {
  g_test_add_func("/inputs/empty", test_empty);
  g_test_add_func("/inputs/one-pixel", test_one_pixel);
  g_test_add_func("/inputs/endless", test_endless);
  g_test_add_func("/inputs/formats", test_formats);
  g_test_add_func("/inputs/mipmap-levels", test_mipmap_levels);
  g_test_add_func("/inputs/bad-depth-files", test_bad_depth_files);
  g_test_add_func("/inputs/bad-settings", test_bad_settings);
}
