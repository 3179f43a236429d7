// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/spread/scenes.h"

#include "core/io/io.h"

FbPoint scene_point(const Stagecraft *scene, int x, int y) {
  const double focal = fb_focal_length(scene->size, 65), degree = G_PI / 180;
  const double u = (x + 0.5 - scene->size.width / 2.0) / focal;
  const double v = (y + 0.5 - scene->size.height / 2.0) / focal;
  const double toward = u * sin(scene->bearing * degree) - v * cos(scene->bearing * degree);
  const double slant = scene->slant - (u > 0 ? scene->fold : 0);
  double z = 2 / (1 - toward * tan(slant * degree));
  z = z < 0 || z > 40 ? INFINITY : z * (u > 0 && scene->gap ? scene->gap : 1);
  return (FbPoint){u * z, v * z, z};
}

static double gaussian(void) {
  return sqrt(-2 * log(1 - g_test_rand_double())) * cos(2 * G_PI * g_test_rand_double());
}

static void paint_map(int x, int y, float rgba[4], const void *data) {
  const Stagecraft *scene = data;
  const double z = scene_point(scene, x, y).z;
  const double level = 0.00285; // of a Kinect's disparity, in 1/m
  const int width = scene->size.width, height = scene->size.height;
  // Specks, a large patch, and a band right across the picture.
  const bool hole = (x * 7 + y * 13) % 41 == 0 || abs(y - height * 3 / 4) < height / 30 ||
                    hypot(x - 0.7 * width, y - 0.4 * height) < 0.06 * width;
  switch (scene->fault) {
  case KINECT: paint_grey(rgba, 1 / (level * round(1 / z / level + 0.5 * gaussian()))); break;
  case GRAINY: paint_grey(rgba, z * (1 + 0.005 * gaussian())); break;
  case EIGHT_BITS: paint_grey(rgba, (1 / z - 0.05) / 0.95); break;
  case HOLES: paint_grey(rgba, hole ? 0 : z); break;
  default: paint_grey(rgba, z);
  }
}

FbPicture *scene_render_spread(const Stagecraft *scene, const float rgba[4], const char *format,
                               ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *own = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const bool coarse = scene->fault == EIGHT_BITS;
  g_autofree char *words = g_strconcat(
      coarse ? "depth-type=inverse near=1 far=20 depth-min=0 depth-max=255" : "depth-type=distance",
      " depth-edges=hard ", own, NULL);
  const FbSize size = scene->size;
  g_autoptr(FbPicture) picture =
      test_picture("RGB float", size.width, size.height, paint_flat, rgba);
  g_autoptr(FbPicture) map =
      test_picture(coarse ? "Y u8" : "Y float", size.width, size.height, paint_map, scene);
  return test_render(&fb_color_spread, words, &(FbInputs){picture, .depth = {map}});
}

FbPicture *real_photo(const char *name) {
  g_autofree char *path = test_data_path(name);
  if (!path)
    return NULL;
  g_auto(FbPictureFile) file = {0};
  g_assert_true(fb_file_read(&file, path, FB_READ_PICTURE, NULL));
  return fb_file_decode(&file, NULL);
}
