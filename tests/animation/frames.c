// SPDX-License-Identifier: GPL-3.0-or-later
// The short cuts that frames take must not show.
#include "core/movie/movie.h"
#include "tests/support/patterns.h"

enum { WIDTH = 160, HEIGHT = 100 };
static const float red[4] = {1, 0, 0, 1};

// A soft edge gets one sample a pixel, and a hard one several.
static void test_small_frames_without_depth(const void *words) {
  g_autoptr(FbPicture) picture = test_picture("RGB float", 3 * WIDTH, 3 * HEIGHT, paint_flat, red);
  FbSettings settings = test_settings(&fb_color_spread, words);
  settings.frames = 5;
  settings.movie.width = WIDTH;
  g_autoptr(FbMemo) memo = fb_memo_new();
  const FbInputs inputs = {picture};
  const FbJob job = {&settings, &inputs, {picture->size, picture->size}, memo};
  g_autoptr(FbFrames) frames = fb_frames_new(&job, picture->format, NULL);
  for (; settings.frame < settings.frames; settings.frame++) {
    const FbPicture *small = fb_frames_next(frames, NULL);
    g_autoptr(FbPicture) large = test_try_render(&settings, &inputs, NULL);
    for (int k = 0; k < WIDTH * HEIGHT; k++) {
      const int x = k % WIDTH, y = k / WIDTH;
      double sum = 0;
      for (int i = 0; i < 9; i++)
        sum += test_value(large, 3 * x + i % 3, 3 * y + i / 3, 1);
      g_assert_cmpfloat_with_epsilon(test_value(small, x, y, 1), sum / 9, 1.0 / 255);
    }
  }
}

static void paint_slope(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, abs(x - 50) < 12 ? 1.5 : 4 - y / 50.0);
}

// Each call differs from the one before in one thing that the pace depends on.
static void test_memo_follows_the_pace(void) {
  static const char *const changes[] = {
      "frames=5",      "center-x=70",   "center-z=3",   "fov=30",         "also=20,80,9",
      "also=20,80,40", "except=5,5,30", "path=surface", "depth-scale=10", "radius=25"};
  g_autoptr(FbPicture) picture = test_picture("RGB float", WIDTH, HEIGHT, paint_flat, red);
  g_autoptr(FbPicture) map = test_picture("Y float", WIDTH, HEIGHT, paint_slope, NULL);
  const FbInputs inputs = {picture, .depth = {map}};
  g_autoptr(FbMemo) memo = fb_memo_new();
  FbSettings settings = test_settings(&fb_color_spread, "depth-type=distance depth-edges=hard");
  for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_assert_true(fb_settings_parse(&settings, changes[i], NULL));
    settings.frame = 2;
    g_autoptr(FbPicture) fresh = test_try_render(&settings, &inputs, NULL);
    g_autoptr(FbPicture) kept = fb_picture_new(fresh->format, fresh->size, fresh->area, NULL);
    g_autoptr(FbStage) graph =
        fb_render_graph(&(FbJob){&settings, &inputs, {map->size, map->size}, memo}, NULL);
    g_assert_true(fb_encode(graph, kept, NULL, NULL));
    test_assert_same_pixels(kept, fresh);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/frames/without-depth/soft", "fade=10", test_small_frames_without_depth);
  g_test_add_data_func("/frames/without-depth/hard", "fade=0.1", test_small_frames_without_depth);
  g_test_add_func("/frames/memo-follows-the-pace", test_memo_follows_the_pace);
  return g_test_run();
}
