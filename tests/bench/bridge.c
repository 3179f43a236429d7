// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/bench/bridge.h"

#include "core/movie/movie.h"
#include "tests/scene/scene.h"

#include <gegl.h>
#include <string.h>

void bridge_init(void) {
  gegl_init(NULL, NULL);
}

bool bridge_force_isa(const char *name) {
  for (FbIsa isa = FB_ISA_BASELINE; isa < FB_N_ISAS; isa++)
    if (g_str_equal(name, fb_isa_name(isa)))
      return fb_isa_force(isa);
  return false;
}

static void keep_pixels(void *picture) {
}

// A picture over the caller's memory. Release it with unwrap().
static FbPicture *wrap(const BridgeArray *array) {
  if (!array->pixels)
    return NULL;
  const FbFormat *format = fb_format_named(array->encoding, NULL);
  const FbSize size = {array->width, array->height};
  FbPicture *picture = g_atomic_rc_box_new(FbPicture);
  *picture = (FbPicture){format, size, fb_rect_of_size(size),
                         (size_t)size.width * (size_t)format->bytes_per_pixel, array->pixels};
  return picture;
}

typedef FbPicture Wrapped;

static void unwrap(Wrapped *picture) {
  g_atomic_rc_box_release_full(picture, keep_pixels);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wrapped, unwrap)

static void copy_rows(FbRect rows, FbScratch *scratch, void *data) {
  const FbPicture *const *ends = data;
  memcpy(fb_picture_at(ends[1], 0, rows.y), fb_picture_at(ends[0], 0, rows.y),
         ends[0]->stride * (size_t)rows.height);
}

static void copy(const FbPicture *from, const BridgeArray *to) {
  g_autoptr(Wrapped) target = wrap(to);
  const FbPicture *ends[] = {from, target};
  fb_parallel_tiles(from->area, (FbSize){from->size.width, 64}, copy_rows, ends, NULL, NULL);
}

void bridge_copy(const BridgeArray *from, const BridgeArray *to) {
  g_autoptr(Wrapped) source = wrap(from);
  copy(source, to);
}

void bridge_scene(const BridgeArray *color, const BridgeArray *depth) {
  g_auto(Scene) scene = {0};
  if (!scene_render(&scene, (FbSize){color->width, color->height}, SCENE_DRAFT, NULL))
    g_error("The scene does not fit in memory");
  copy(scene.color, color);
  copy(scene.depth, depth);
}

static const FbFilter *filter_named(const char *name) {
  return g_str_equal(name, fb_color_spread.name) ? &fb_color_spread : &fb_frosted_glass;
}

const char *bridge_preset(const char *filter, int index) {
  const FbBuiltInPreset *preset = &filter_named(filter)->presets[index];
  g_autofree char *line = preset->name ? g_strjoin(" ", preset->name, preset->words, NULL) : NULL;
  return g_intern_string(line);
}

static bool render(const FbJob *job, const FbPicture *target, GError **error) {
  if (!fb_settings_animate(job->settings)) {
    g_autoptr(FbStage) graph = fb_render_graph(job, error);
    return graph && fb_encode(graph, target, NULL, error);
  }
  g_autoptr(FbFrames) frames = fb_frames_new(job, target->format, error);
  bool done = frames != NULL;
  for (int i = 0; done && i < job->settings->frames; i++)
    done = fb_frames_next(frames, error) != NULL;
  return done;
}

const char *bridge_render(const char *filter, const char *words, const BridgeArray *picture,
                          const BridgeArray *depth, const BridgeArray *result) {
  g_autoptr(Wrapped) source = wrap(picture);
  g_autoptr(Wrapped) map = wrap(depth);
  g_autoptr(Wrapped) target = wrap(result);
  g_autoptr(GError) error = NULL;
  g_autoptr(FbMemo) memo = fb_memo_new();
  FbSettings settings = fb_settings_defaults(filter_named(filter));
  const FbInputs inputs = {source, .depth = {map}};
  const FbJob job = {&settings, &inputs, {source->size, source->size}, memo};
  const bool done = fb_settings_parse(&settings, words, &error) && render(&job, target, &error);
  return done ? NULL : g_intern_string(error->message);
}

static GeglBuffer *buffer_of(const BridgeArray *array) {
  const Babl *format = babl_format(array->encoding);
  GeglBuffer *buffer = gegl_buffer_new(GEGL_RECTANGLE(0, 0, array->width, array->height), format);
  gegl_buffer_set(buffer, NULL, 0, format, array->pixels, GEGL_AUTO_ROWSTRIDE);
  return buffer;
}

static GeglNode *source_node(GeglNode *graph, const BridgeArray *array) {
  g_autoptr(GeglBuffer) buffer = buffer_of(array);
  return gegl_node_new_child(graph, "operation", "gegl:buffer-source", "buffer", buffer, NULL);
}

const char *bridge_gegl(const char *chain, const BridgeArray *picture, const BridgeArray *aux,
                        double *seconds) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GeglNode) graph = gegl_node_new();
  g_autoptr(GeglBuffer) result = buffer_of(picture);
  GeglNode *start = source_node(graph, picture);
  GeglNode *end = gegl_node_new_child(graph, "operation", "gegl:nop", NULL);
  gegl_node_link(start, end);
  gegl_create_chain(chain, start, end, 0, picture->height, NULL, &error);
  if (error)
    return g_intern_string(error->message);
  GeglNode *last = gegl_node_get_producer(end, "input", NULL);
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS // its successor is newer than Debian 12
      if (aux->pixels) gegl_node_connect_to(source_node(graph, aux), "output", last, "aux");
  G_GNUC_END_IGNORE_DEPRECATIONS
  const gint64 began = g_get_monotonic_time();
  gegl_node_blit_buffer(end, result, NULL, 0, GEGL_ABYSS_NONE);
  *seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;

  // An operation that cannot work passes the picture on, which would look very fast.
  g_autofree char *complaint = NULL;
  if (gegl_node_find_property(last, "error"))
    gegl_node_get(last, "error", &complaint, NULL);
  return complaint && *complaint ? g_intern_string(complaint) : NULL;
}
