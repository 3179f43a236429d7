// SPDX-License-Identifier: GPL-3.0-or-later
// Writes the scene as color.png, depth.png and bright.exr, which scene.h describes.
#include "tests/scene/scene.h"

#include <errno.h>
#include <gegl.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <math.h>

#define LONGEST_SIDE 20000

static FbPicture *encode_depth(const FbPicture *depth, GError **error) {
  FbPicture *file =
      fb_picture_new(fb_format_named("Y' u16", NULL), depth->size, depth->area, error);
  if (!file)
    return NULL;
  const float *z = (const float *)depth->pixels;
  uint16_t *stored = (uint16_t *)file->pixels;
  for (size_t i = 0; i < (size_t)depth->size.width * (size_t)depth->size.height; i++)
    stored[i] = (uint16_t)lrint(MIN(SCENE_FILE_SCALE / (double)z[i], UINT16_MAX));
  return file;
}

static bool save(const FbPicture *picture, const char *folder, const char *name, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  // GEGL's savers report no errors, so find out first whether the file can be written.
  if (!g_file_set_contents(path, "", 0, error))
    return false;
  const GeglRectangle extent = {0, 0, picture->size.width, picture->size.height};
  g_autoptr(GeglBuffer) buffer = gegl_buffer_linear_new_from_data(
      picture->pixels, picture->format->babl, &extent, (int)picture->stride, NULL, NULL);
  g_autoptr(GeglNode) graph = gegl_node_new();
  GeglNode *source =
      gegl_node_new_child(graph, "operation", "gegl:buffer-source", "buffer", buffer, NULL);
  const FbSampleType type = picture->format->type;
  GeglNode *saver = gegl_node_new_child(
      graph, "operation", type == FB_FLOAT ? "gegl:exr-save" : "gegl:png-save", "path", path, NULL);
  if (type == FB_U8)
    gegl_node_set(saver, "bitdepth", 8, NULL);
  gegl_node_link(source, saver);
  gegl_node_process(saver);
  return true;
}

static bool write_scene(const char *folder, FbSize size, GError **error) {
  if (g_mkdir_with_parents(folder, 0777) != 0) {
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "Cannot create %s: %s", folder,
                g_strerror(errno));
    return false;
  }
  g_auto(Scene) scene = {0};
  if (!scene_render(&scene, size, SCENE_FINE, error))
    return false;
  g_autoptr(FbPicture) depth = encode_depth(scene.depth, error);
  return depth && save(scene.color, folder, "color.png", error) &&
         save(depth, folder, "depth.png", error) && save(scene.bright, folder, "bright.exr", error);
}

static bool parse_side(const char *text, int *side, GError **error) {
  gint64 value = 0;
  const bool valid = g_ascii_string_to_signed(text, 10, 1, LONGEST_SIDE, &value, error);
  *side = (int)value;
  return valid;
}

int main(int argc, char **argv) {
  if ((argc != 2 && argc != 4) || argv[1][0] == '-') {
    g_printerr("Usage: frostbloom-scene FOLDER [WIDTH HEIGHT]\n");
    return 2;
  }
  (void)setlocale(LC_CTYPE, "");
  gegl_init(NULL, NULL);
  g_autoptr(GError) error = NULL;
  FbSize size = {1600, 1000};
  const bool sized = argc == 2 || (parse_side(argv[2], &size.width, &error) &&
                                   parse_side(argv[3], &size.height, &error));
  if (sized && write_scene(argv[1], size, &error))
    return 0;
  g_printerr("frostbloom-scene: %s\n", error->message);
  return 1;
}
