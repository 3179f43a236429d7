// SPDX-License-Identifier: GPL-3.0-or-later
#include "plug-in/gimp3/ids.h"

int32_t fb_id(void *object) {
  return GIMP_IS_IMAGE(object) ? gimp_image_get_id(object) : gimp_item_get_id(object);
}

int32_t *fb_take_ids(void *objects, int *count) {
  g_autofree GObject **array = objects;
  *count = array ? (int)gimp_core_object_array_get_length(array) : 0;
  int32_t *ids = g_new(int32_t, *count);
  for (int i = 0; i < *count; i++)
    ids[i] = fb_id(array[i]);
  return ids;
}

int32_t fb_channel_new(int32_t image, const char *name, int width, int height, double opacity,
                       const GimpRGB *color) {
  g_autoptr(GObject) object = G_OBJECT(gegl_color_new(NULL));
  gegl_color_set_pixel(GEGL_COLOR(object), babl_format("R'G'B'A double"), color);
  return fb_id((gimp_channel_new)(IMAGE(image), name, width, height, opacity, GEGL_COLOR(object)));
}

char *fb_image_get_filename(int32_t image) {
  g_autoptr(GFile) file = gimp_image_get_file(IMAGE(image));
  return file ? g_file_get_path(file) : NULL;
}

long fb_parasite_size(const GimpParasite *parasite) {
  uint32_t size = 0;
  gimp_parasite_get_data(parasite, &size);
  return size;
}
