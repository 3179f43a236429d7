// SPDX-License-Identifier: GPL-3.0-or-later
// `photo-grain`: blurred areas get noise like the photo's own, and nothing else does.
#include "tests/reference/reference.h"
#include "tests/support/patterns.h"

enum { WIDTH = 384, HEIGHT = 256 };

static const FbRect left_half = {20, 20, 150, 216}, right_half = {214, 20, 150, 216};

// In sRGB's values. The left half is a dark gray, and the right a light one.
typedef struct {
  double dark, light; // the noise's deviation in each half
  bool colored;       // each channel has noise of its own
  bool coarse;        // each value is the sum of 2 × 2, so that neighbors correlate by a half
  bool furry;         // the right half has a strong pattern
  uint32_t seed;
} Photo;

// Of variance 1.
static double white_noise(int x, int y, uint32_t seed) {
  uint64_t bits = ((uint64_t)seed << 32 | (uint64_t)(y * 1024 + x)) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return ((double)(bits >> 40) / (1 << 24) - 0.5) * sqrt(12);
}

static void paint_photo(int x, int y, float rgba[4], const void *data) {
  const Photo *photo = data;
  const bool dark = x < WIDTH / 2;
  for (int c = 0; c < 3; c++) {
    const uint32_t seed = photo->seed + (photo->colored ? c : 0);
    double noise = white_noise(x, y, seed);
    for (int i = 1; photo->coarse && i < 4; i++)
      noise += white_noise(x + i % 2, y + i / 2, seed);
    noise *= (dark ? photo->dark : photo->light) / (photo->coarse ? 2 : 1);
    const double fur = photo->furry && !dark ? 0.1 * sin(x + 0.3 * y) : 0;
    rgba[c] = (float)ref_srgb_to_linear((dark ? 0.31 : 0.69) + noise + fur);
  }
  rgba[3] = 1;
}

static FbPicture *photo_picture(Photo photo) {
  photo.seed = (uint32_t)g_test_rand_int();
  return test_picture("RGBA float", WIDTH, HEIGHT, paint_photo, &photo);
}

typedef struct {
  double deviation;             // of green
  double with_next, with_other; // its correlation with the next pixel's, and with red
} Grain;

static Grain grain_in(const FbPicture *picture, FbRect rect) {
  const double count = rect.width * rect.height;
  double mean = 0, squares = 0, with_next = 0, with_other = 0;
  for (int pass = 0; pass < 2; pass++)
    for (int y = rect.y; y < fb_rect_bottom(rect); y++)
      for (int x = rect.x; x < fb_rect_right(rect); x++) {
        const double green = ref_linear_to_srgb(test_value(picture, x, y, 1));
        if (pass == 0) {
          mean += green / count;
          continue;
        }
        squares += (green - mean) * (green - mean);
        with_next += (green - mean) * (ref_linear_to_srgb(test_value(picture, x + 1, y, 1)) - mean);
        with_other += (green - mean) * (ref_linear_to_srgb(test_value(picture, x, y, 0)) - mean);
      }
  return (Grain){sqrt(squares / count), with_next / squares, with_other / squares};
}

static void assert_like_photo(Photo photo, const char *words) {
  g_test_message("%s", words);
  g_autoptr(FbPicture) picture = photo_picture(photo);
  g_autoptr(FbPicture) result =
      test_filter(&fb_frosted_glass, picture, "photo-grain=100 %s", words);
  for (int i = 0; i < 2; i++) {
    const FbRect half = i ? right_half : left_half;
    const Grain own = grain_in(picture, half), given = grain_in(result, half);
    g_assert_cmpfloat_with_epsilon(given.deviation / own.deviation, 1, 0.1);
    g_assert_cmpfloat_with_epsilon(given.with_other, own.with_other, 0.1);
    // What is left after a slight blur is coarser than it was.
    if (strstr(words, "radius=12"))
      g_assert_cmpfloat_with_epsilon(given.with_next, own.with_next, 0.1);
  }
}

static void test_like_the_photo(void) {
  assert_like_photo((Photo){0.02, 0.01}, "radius=12");
  assert_like_photo((Photo){0.01, 0.015, .colored = true}, "radius=12");
  assert_like_photo((Photo){0.02, 0.02, .coarse = true}, "radius=12");
  assert_like_photo((Photo){0.02, 0.01, .colored = true}, "radius=12 light=perceptual");
}

static void test_only_what_was_taken(void) {
  assert_like_photo((Photo){0.02, 0.02}, "radius=1");
  assert_like_photo((Photo){0.02, 0.02, .coarse = true}, "radius=2");
  assert_like_photo((Photo){0.02, 0.02}, "radius=10 mix=40");
  assert_like_photo((Photo){0.02, 0.02}, "radius=6 vary=gradient start-y=20");
}

static void test_detail_is_not_grain(void) {
  g_autoptr(FbPicture) picture = photo_picture((Photo){0.004, 0.004, .furry = true});
  g_autoptr(FbPicture) result =
      test_filter(&fb_frosted_glass, picture, "radius=14 photo-grain=100");
  g_assert_cmpfloat(grain_in(result, right_half).deviation, <, 0.01);
}

static void test_clean_pictures_stay_clean(void) {
  const FbSize sizes[] = {{400, 300}, {15, 40}, {1, 1}};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autoptr(FbPicture) shapes =
        test_picture("R'G'B' u8", sizes[i].width, sizes[i].height, paint_shapes, NULL);
    g_autoptr(FbPicture) plain = test_filter(&fb_frosted_glass, shapes, "radius=9");
    g_autoptr(FbPicture) result =
        test_filter(&fb_frosted_glass, shapes, "radius=9 photo-grain=200");
    test_assert_same_pixels(result, plain);
  }
}

static void test_sharp_areas_and_crops(void) {
  g_autoptr(FbPicture) picture = photo_picture((Photo){0.02, 0.02, .colored = true});
  const FbInputs inputs = {picture};
  const FbSettings settings =
      test_settings(&fb_frosted_glass, "radius=10 vary=gradient photo-grain=100");
  g_autoptr(FbPicture) plain = test_filter(&fb_frosted_glass, picture, "radius=10 vary=gradient");
  g_autoptr(FbPicture) top =
      test_render_view(&settings, &inputs, picture->size, (FbRect){0, 0, WIDTH, HEIGHT / 2});
  test_assert_same_pixels(top, plain);

  g_autoptr(FbPicture) whole = test_render_view(&settings, &inputs, picture->size, picture->area);
  g_autoptr(FbPicture) part =
      test_render_view(&settings, &inputs, picture->size, (FbRect){61, 121, 203, 99});
  test_assert_same_pixels(part, whole);
  g_assert_cmpfloat_with_epsilon(test_value(whole, 9, HEIGHT - 1, 3), 1, 1e-6);
}

// The mean of 4 × 4 pixels of white noise has a quarter of its deviation.
static void test_scaled_view(void) {
  g_autoptr(FbPicture) picture = photo_picture((Photo){0.02, 0.02});
  const FbSettings settings = test_settings(&fb_frosted_glass, "radius=16 photo-grain=100");
  const FbSize size = {WIDTH / 4, HEIGHT / 4};
  g_autoptr(FbPicture) view =
      test_render_view(&settings, &(FbInputs){picture}, size, fb_rect_of_size(size));
  g_assert_cmpfloat_with_epsilon(grain_in(view, (FbRect){2, 2, 38, 60}).deviation, 0.005, 0.0006);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/grain/like-the-photo", test_like_the_photo);
  g_test_add_func("/grain/only-what-was-taken", test_only_what_was_taken);
  g_test_add_func("/grain/detail-is-not-grain", test_detail_is_not_grain);
  g_test_add_func("/grain/clean-pictures-stay-clean", test_clean_pictures_stay_clean);
  g_test_add_func("/grain/sharp-areas-and-crops", test_sharp_areas_and_crops);
  g_test_add_func("/grain/scaled-view", test_scaled_view);
  return g_test_run();
}
