// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/movie/movie.h"
#include "tests/support/patterns.h"

enum { WIDTH = 160, HEIGHT = 100, HORIZON = 25, FRAMES = 21 };

// A floor that runs from 1 to 150 units away, under a sky.
static void paint_floor(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, y < HORIZON ? INFINITY : 75 / (y - HORIZON + 0.5));
}

// Renders a frame of a pure red picture, in which green then shows how much colour is missing.
static FbPicture *render_frame(const char *words, int frame) {
  g_autoptr(FbPicture) red =
      test_picture("RGB float", WIDTH, HEIGHT, paint_flat, (float[]){1, 0, 0, 1});
  g_autoptr(FbPicture) depth = test_picture("Y float", WIDTH, HEIGHT, paint_floor, NULL);
  g_autofree char *all =
      g_strdup_printf("depth-type=distance center-y=85 frames=%d %s", FRAMES, words);
  FbSettings settings = test_settings(&fb_color_spread, all);
  settings.frame = frame;
  return test_render_view(&settings, &(FbInputs){red, .depth = {depth}}, red->size, red->area);
}

static double color_at(const FbPicture *frame, int x, int y) {
  return 1 - test_value(frame, x, y, 1) / 0.2126729;
}

static double colored_share(const FbPicture *frame) {
  double sum = 0;
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    sum += color_at(frame, i % WIDTH, i / WIDTH);
  return sum / (WIDTH * HEIGHT);
}

static void test_from_grey_to_color_at_an_even_pace(const void *words) {
  g_autoptr(FbPicture) last = render_frame(words, 0);
  g_assert_cmpfloat_with_epsilon(colored_share(last), 0, 1e-5);
  for (int i = 1; i < FRAMES; i++) {
    g_autoptr(FbPicture) frame = render_frame(words, i);
    const double gain = colored_share(frame) - colored_share(last);
    g_assert_cmpfloat(gain, >, 0.001);
    g_assert_cmpfloat(gain, <, 2.0 / (FRAMES - 1));
    // The noise holds still, so no pixel ever loses colour.
    for (int k = 0; k < WIDTH * HEIGHT; k++)
      g_assert_cmpfloat(color_at(frame, k % WIDTH, k / WIDTH), >=,
                        color_at(last, k % WIDTH, k / WIDTH) - 1e-5);
    fb_picture_unref(last);
    last = g_steal_pointer(&frame);
  }
  g_assert_cmpfloat(colored_share(last), ==, 1);
}

static void test_what_is_taken_away_never_has_color(void) {
  for (int i = 0; i < FRAMES; i++) {
    g_autoptr(FbPicture) frame = render_frame("except=60,85,10", i);
    g_assert_cmpfloat_with_epsilon(color_at(frame, 96, 85), 0, 1e-5);
    g_assert_true(i < FRAMES - 1 || color_at(frame, 5, 5) == 1);
  }
}

static void test_a_given_radius_is_where_it_ends(void) {
  g_autoptr(FbPicture) first = render_frame("radius=30 fade=0", 0);
  g_autoptr(FbPicture) last = render_frame("radius=30", FRAMES - 1);
  g_autoptr(FbPicture) still = render_frame("radius=30 frames=1", 0);
  g_assert_cmpfloat_with_epsilon(colored_share(first), 0, 1e-5);
  test_assert_same_pixels(last, still);
}

static void test_reverse_and_easing(void) {
  g_autoptr(FbPicture) steady = render_frame("easing=linear", 6);
  g_autoptr(FbPicture) backwards = render_frame("easing=linear reverse=true", FRAMES - 7);
  g_autoptr(FbPicture) slow = render_frame("easing=in", 6);
  g_autoptr(FbPicture) quick = render_frame("easing=out", 6);
  test_assert_same_pixels(backwards, steady);
  g_assert_cmpfloat(colored_share(slow), <, colored_share(steady));
  g_assert_cmpfloat(colored_share(quick), >, colored_share(steady));
}

static void test_timeline(void) {
  FbSettings settings = test_settings(
      &fb_color_spread, "frames=3 frame-time=10 hold-start=20 hold-end=10 there-and-back=true");
  static const int shown[] = {0, 0, 0, 1, 2, 2, 1};
  g_assert_cmpint(fb_movie_duration(&settings), ==, 70);
  for (int time = 0; time < 140; time++)
    g_assert_cmpint(fb_movie_shot_at(&settings, time).frame, ==, shown[time / 10 % 7]);
  settings.movie.there_and_back = false;
  g_assert_cmpint(fb_movie_duration(&settings), ==, 60);
  g_assert_cmpint(fb_movie_shot_at(&settings, 60).frame, ==, 0);
}

static void test_sizes(void) {
  static const struct {
    const char *words;
    FbSize layer, size;
  } cases[] = {
      {"", {4032, 3024}, {4032, 3024}},
      {"export=a.gif", {4032, 3024}, {1440, 1080}},
      {"export=a.gif frame-size=full", {4032, 3024}, {4032, 3024}},
      {"frame-size=1080p", {2160, 3840}, {1080, 1920}},
      {"frame-size=720p", {9000, 1}, {1280, 1}},
      {"frame-size=4k", {641, 479}, {641, 479}},
      {"frame-size=480p frame-width=1001", {3000, 2000}, {1001, 668}},
      {"frame-width=5000", {3000, 2000}, {3000, 2000}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const FbSettings settings = test_settings(&fb_color_spread, cases[i].words);
    const FbSize size = fb_movie_size(&settings, cases[i].layer);
    g_assert_cmpint(size.width, ==, cases[i].size.width);
    g_assert_cmpint(size.height, ==, cases[i].size.height);
  }
}

// A near disc with a sharp outline, before a slanting wall.
static void paint_disc(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, hypot(x - 3 * WIDTH / 2.0, y - 3 * HEIGHT / 2.0) < 70 ? 1 : 3 + x / 200.0);
}

static void test_small_frames_are_the_large_ones_averaged(const void *words) {
  g_autoptr(FbPicture) red =
      test_picture("RGB float", 3 * WIDTH, 3 * HEIGHT, paint_flat, (float[]){1, 0, 0, 1});
  g_autoptr(FbPicture) depth = test_picture("Y float", 3 * WIDTH, 3 * HEIGHT, paint_disc, NULL);
  g_autofree char *all =
      g_strdup_printf("depth-type=distance frames=9 frame-width=%d %s", WIDTH, (const char *)words);
  FbSettings settings = test_settings(&fb_color_spread, all);
  g_autoptr(FbMemo) memo = fb_memo_new();
  const FbInputs inputs = {red, .depth = {depth}};
  const FbJob job = {&settings, &inputs, {red->size, red->size}, memo};
  g_autoptr(FbFrames) frames = fb_frames_new(&job, red->format, NULL);
  for (; settings.frame < settings.frames; settings.frame++) {
    const FbPicture *small = fb_frames_next(frames, NULL);
    g_autoptr(FbPicture) large = test_try_render(&settings, &inputs, NULL);
    for (int y = 0; y < HEIGHT; y++)
      for (int x = 0; x < WIDTH; x++) {
        double sum = 0;
        for (int i = 0; i < 9; i++)
          sum += test_value(large, 3 * x + i % 3, 3 * y + i / 3, 1);
        g_assert_cmpfloat_with_epsilon(test_value(small, x, y, 1), sum / 9, 0.001);
      }
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/animation/even-pace/straight", "",
                       test_from_grey_to_color_at_an_even_pace);
  g_test_add_data_func("/animation/even-pace/surface", "path=surface",
                       test_from_grey_to_color_at_an_even_pace);
  g_test_add_data_func("/animation/even-pace/also", "also=10,50,10",
                       test_from_grey_to_color_at_an_even_pace);
  g_test_add_func("/animation/except", test_what_is_taken_away_never_has_color);
  g_test_add_func("/animation/given-radius", test_a_given_radius_is_where_it_ends);
  g_test_add_func("/animation/reverse-and-easing", test_reverse_and_easing);
  g_test_add_func("/animation/timeline", test_timeline);
  g_test_add_func("/animation/sizes", test_sizes);
  g_test_add_data_func("/animation/small-frames/plain", "",
                       test_small_frames_are_the_large_ones_averaged);
  g_test_add_data_func("/animation/small-frames/glow", "preset=scanner-ring",
                       test_small_frames_are_the_large_ones_averaged);
  g_test_add_data_func("/animation/small-frames/blur", "outside-blur=2",
                       test_small_frames_are_the_large_ones_averaged);
  return g_test_run();
}
