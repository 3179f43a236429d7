// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/gegl/graph.h"

#include <gegl-plugin.h>
#include <glib/gstdio.h>
#include <string.h>

// Hands on no more than it is asked for, so that reading anything else gives wrong pixels.
typedef struct {
  GeglOperationFilter parent;
  int64_t count;
} Meter;
typedef GeglOperationFilterClass MeterClass;

GType meter_get_type(void);
G_DEFINE_TYPE(Meter, meter, GEGL_TYPE_OPERATION_FILTER) // NOLINT(performance-no-int-to-ptr)

static void meter_prepare(GeglOperation *operation) {
  gegl_operation_set_format(operation, "output",
                            gegl_operation_get_source_format(operation, "input"));
}

static gboolean meter_process(GeglOperation *operation, GeglBuffer *input, GeglBuffer *output,
                              const GeglRectangle *rect, int level) {
  ((Meter *)operation)->count += (int64_t)rect->width * rect->height;
  gegl_buffer_copy(input, rect, GEGL_ABYSS_NONE, output, rect);
  return TRUE;
}

static void meter_init(Meter *self) {
}

static void meter_class_init(MeterClass *class) {
  class->process = meter_process;
  GEGL_OPERATION_CLASS(class)->prepare = meter_prepare;
  GEGL_OPERATION_CLASS(class)->threaded = FALSE;
  gegl_operation_class_set_key(GEGL_OPERATION_CLASS(class), "name", "test:meter");
}

Graph graph_new(const FbFilter *filter, const char *words, const FbPicture *picture, int x, int y) {
  g_type_ensure(meter_get_type());
  const GeglRectangle extent = {x, y, picture->size.width, picture->size.height};
  Graph graph = {gegl_node_new(), .buffer = gegl_buffer_new(&extent, picture->format->babl)};
  gegl_buffer_set(graph.buffer, &extent, 0, NULL, picture->pixels, GEGL_AUTO_ROWSTRIDE);
  graph.source = gegl_node_new_child(graph.root, "operation", "gegl:buffer-source", "buffer",
                                     graph.buffer, NULL);
  graph.meter = gegl_node_new_child(graph.root, "operation", "test:meter", NULL);
  graph.end = gegl_node_new_child(graph.root, "operation", "gegl:nop", NULL);
  gegl_node_link_many(graph.source, graph.meter, graph.end, NULL);
  g_autofree char *chain = g_strdup_printf("frostbloom:%s %s", filter->name, words);
  g_autoptr(GError) error = NULL;
  gegl_create_chain(g_strchomp(chain), graph.meter, graph.end, 0, 1, NULL, &error);
  g_assert_no_error(error);
  graph.filter = gegl_node_get_producer(graph.end, "input", NULL);
  return graph;
}

void graph_clear(Graph *graph) {
  g_clear_object(&graph->root);
  g_clear_object(&graph->buffer);
}

static FbPicture *blank_like(GeglBuffer *buffer) {
  const FbSize size = {gegl_buffer_get_width(buffer), gegl_buffer_get_height(buffer)};
  return fb_picture_new(fb_format_get(gegl_buffer_get_format(buffer)), size, fb_rect_of_size(size),
                        NULL);
}

FbPicture *graph_render(const Graph *graph, int chunk) {
  FbPicture *result = blank_like(graph->buffer);
  const GeglRectangle *extent = gegl_buffer_get_extent(graph->buffer);
  const int columns = (extent->width - 1) / chunk + 1;
  const int count = columns * ((extent->height - 1) / chunk + 1);
  const int64_t prime = 1000003, start = g_test_rand_int_range(0, count);
  for (int i = 0; i < count; i++) {
    const int at = (int)((start + i * prime) % count);
    const FbRect rect = fb_rect_intersect(
        (FbRect){at % columns * chunk, at / columns * chunk, chunk, chunk}, result->area);
    gegl_node_blit(graph->end, 1,
                   GEGL_RECTANGLE(extent->x + rect.x, extent->y + rect.y, rect.width, rect.height),
                   result->format->babl, fb_picture_at(result, rect.x, rect.y), (int)result->stride,
                   GEGL_BLIT_DEFAULT);
  }
  return result;
}

FbPicture *graph_input(const Graph *graph) {
  FbPicture *picture = blank_like(graph->buffer);
  gegl_buffer_get(graph->buffer, NULL, 1, NULL, picture->pixels, GEGL_AUTO_ROWSTRIDE,
                  GEGL_ABYSS_NONE);
  return picture;
}

int64_t graph_take_count(const Graph *graph) {
  Meter *meter = (Meter *)gegl_node_get_gegl_operation(graph->meter);
  const int64_t count = meter->count;
  meter->count = 0;
  return count;
}

void graph_assert_result(const Graph *graph, const FbFilter *filter, const char *words, int chunk) {
  g_test_message("%s %s, in chunks of %d", filter->name, words, chunk);
  g_autoptr(FbPicture) input = graph_input(graph);
  g_autoptr(FbPicture) expected = test_filter(filter, input, "%s", words);
  g_autoptr(FbPicture) result = graph_render(graph, chunk);
  test_assert_same_pixels(result, expected);
}

void graph_assert_error_says(const Graph *graph, const char *words) {
  g_autofree char *text = NULL;
  gegl_node_get(graph->filter, "error", &text, NULL);
  if (*words ? !strstr(text, words) : *text)
    g_error("The error is “%s”, not “%s”", text, words);
}

void depth_file_write(const char *path, float nearest) {
  enum { WIDTH = 96, HEIGHT = 64 };
  g_autoptr(GString) file = g_string_new(NULL);
  g_string_printf(file, "Pf\n%d %d\n%d\n", WIDTH, HEIGHT, G_BYTE_ORDER == G_BIG_ENDIAN ? 1 : -1);
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      const float z = x > 60 && y < 40 ? nearest : nearest + (float)y / 16;
      g_string_append_len(file, (const char *)&z, sizeof z);
    }
  g_assert_true(g_file_set_contents(path, file->str, (gssize)file->len, NULL));
}

static void depth_file_delete(void *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_unlink(path);
  g_rmdir(folder);
  g_free(path);
}

const char *depth_file_new(float nearest) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  char *path = g_build_filename(folder, "depth.pfm", NULL);
  depth_file_write(path, nearest);
  g_test_queue_destroy(depth_file_delete, path);
  return path;
}
