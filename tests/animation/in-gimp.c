// SPDX-License-Identifier: GPL-3.0-or-later
// Sized, held and exported animations, as a script asks for them.
#include "core/io/io.h"
#include "tests/gimp/stage.h"

#include <glib/gstdio.h>

static int32_t new_photo(void) {
  const int32_t image = stage_image(600, 400, GIMP_RGB, GIMP_PRECISION_U8_GAMMA);
  return stage_layer(image, (FbRect){0, 0, 600, 400}, false, paint_flat,
                     (float[]){0.6F, 0.2F, 0.1F, 1});
}

static int count_images(void) {
  int count = 0;
  g_free(gimp_image_list(&count));
  return count;
}

static void test_layers(const void *width) {
  g_autofree char *words = g_strdup_printf(
      "frames=4 there-and-back=true hold-start=100 frame-width=%d", GPOINTER_TO_INT(width));
  const int32_t photo = new_photo(), top = stage_call(&fb_color_spread, photo, -1, words);
  const int32_t movie = stage_own(gimp_item_get_image(top));
  int count = 0;
  g_autofree int32_t *layers = gimp_image_get_layers(movie, &count);
  g_assert_cmpint(count, ==, 6);
  g_assert_cmpint(layers[0], ==, top);
  g_assert_cmpint(gimp_image_width(movie), ==, GPOINTER_TO_INT(width));

  static const int durations[] = {140, 40, 40, 1240, 40, 40};
  g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)fb_picture_unref);
  for (int i = 0; i < count; i++) {
    g_autofree char *name = gimp_item_get_name(layers[count - 1 - i]);
    g_autofree char *expected = g_strdup_printf("Frame %d (%dms) (replace)", i + 1, durations[i]);
    g_assert_cmpstr(name, ==, expected);
    g_ptr_array_add(frames, stage_pixels(layers[count - 1 - i]));
  }
  const FbPicture *first = frames->pdata[0], *last = frames->pdata[3];
  g_autoptr(FbPicture) color = stage_pixels(photo);
  g_assert_cmpint(last->size.height, ==, GPOINTER_TO_INT(width) * 2 / 3);
  g_assert_cmpint(first->pixels[0], ==, first->pixels[2]);
  g_assert_cmpmem(fb_picture_at(last, 0, last->size.height - 1), last->stride, color->pixels,
                  last->stride);
  g_assert_false(fb_picture_equal(frames->pdata[1], frames->pdata[2]));
  test_assert_same_pixels(frames->pdata[4], frames->pdata[2]);
  test_assert_same_pixels(frames->pdata[5], frames->pdata[1]);
}

static void test_export(void) {
  g_autofree char *folder = g_dir_make_tmp("animation-XXXXXX", NULL);
  const int32_t photo = new_photo(), image = gimp_item_get_image(photo);
  const int images = count_images();
  gimp_image_clean_all(image);
  static const char *const types[][2] = {{"gif", "GIF89a"}, {"mp4", "ftyp"}, {"webp", "WEBP"}};
  g_autofree char *ffmpeg = g_find_program_in_path("ffmpeg");
  for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
    if (!ffmpeg && g_str_equal(types[i][0], "mp4"))
      continue;
    g_autofree char *path = g_strdup_printf("%s/loop.%s", folder, types[i][0]);
    g_autofree char *words = g_strdup_printf("frames=4 frame-width=150 export='%s'", path);
    g_autofree char *contents = NULL;
    g_assert_cmpint(stage_call(&fb_color_spread, photo, -1, words), ==, photo);
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_assert_true(g_str_has_prefix(contents + 4 * i, types[i][1]));
    if (g_str_equal(types[i][0], "webp")) {
      g_auto(FbPictureFile) file = {0};
      g_assert_true(fb_file_read(&file, path, FB_READ_PICTURE, NULL));
      g_assert_cmpint(file.frames, ==, 4);
      g_assert_cmpint(file.picture->size.height, ==, 100);
      g_assert_cmpint(count_images(), ==, images);
      g_assert_false(gimp_image_is_dirty(image));

      // An earlier export may be replaced, but not a photo's own file, or a depth map's.
      stage_call(&fb_color_spread, photo, -1, words);
      g_assert_true(fb_file_write(&file, path, 0, NULL));
      const int32_t opened = stage_own(gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path));
      const int32_t layer = gimp_image_get_active_layer(opened);
      stage_assert_refused(&fb_color_spread, layer, -1, words, "file of the photo");
      stage_assert_refused(&fb_color_spread, photo, layer, words, "of its depth");
    }
    g_unlink(path);
  }
  stage_assert_refused(&fb_color_spread, photo, -1, "export=still.gif", "“frames”");
  g_assert_cmpint(g_rmdir(folder), ==, 0);
}

static void add_tests(void) {
  g_test_add_data_func("/animation/layers/full-size", GINT_TO_POINTER(600), test_layers);
  g_test_add_data_func("/animation/layers/scaled", GINT_TO_POINTER(240), test_layers);
  g_test_add_func("/animation/export", test_export);
}

int main(int argc, char **argv) {
  return stage_main(argc, argv, add_tests);
}
