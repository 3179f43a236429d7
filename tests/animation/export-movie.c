// SPDX-License-Identifier: GPL-3.0-or-later
// export-movie PICTURE SETTINGS [CANCEL-AT]: exports Color Spread without GIMP, and cancels once
// the progress reaches that fraction. Prints the milliseconds of rendering and of encoding.
#include "core/io/io.h"
#include "core/movie/movie.h"

#include <stdio.h>

typedef struct {
  GCancellable *cancellable;
  double cancel_at;
  int64_t frames_left, rendered;
} Watch;

static void watch_progress(double fraction, void *data) {
  Watch *watch = data;
  if (--watch->frames_left == 0)
    watch->rendered = g_get_monotonic_time();
  if (fraction >= watch->cancel_at)
    g_cancellable_cancel(watch->cancellable);
}

static bool export_movie(const char *path, const char *words, double cancel_at, GError **error) {
  FbSettings settings = fb_settings_defaults(&fb_color_spread);
  g_auto(FbPictureFile) file = {0};
  if (!fb_settings_parse(&settings, words, error) ||
      !fb_file_read(&file, path, FB_READ_PICTURE, error))
    return false;
  g_autoptr(FbPicture) picture = fb_file_decode(&file, error);
  if (!picture)
    return false;
  g_autoptr(FbMemo) memo = fb_memo_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  const FbInputs inputs = {picture, .photo_file = path};
  const FbJob job = {&settings, &inputs, {picture->size, picture->size}, memo, cancellable, true};
  Watch watch = {cancellable, cancel_at, settings.frames};
  const int64_t began = g_get_monotonic_time();
  if (!fb_movie_export(&job, watch_progress, &watch, error))
    return false;
  printf("%d %d\n", (int)((watch.rendered - began) / 1000),
         (int)((g_get_monotonic_time() - watch.rendered) / 1000));
  return true;
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  if (argc < 3)
    return 2;
  fb_init();
  if (export_movie(argv[1], argv[2], argc > 3 ? g_ascii_strtod(argv[3], NULL) : 2, &error))
    return 0;
  (void)fprintf(stderr, "%s\n", error->message);
  return 1;
}
