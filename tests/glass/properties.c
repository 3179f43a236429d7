// SPDX-License-Identifier: GPL-3.0-or-later
// What holds for any mixture of finishes.
#include "tests/glass/glass.h"

#include <gegl.h>
#include <string.h>

static double any_size(double most) {
  return exp(g_test_rand_double_range(log(0.05), log(most)));
}

static FbSettings random_settings(void) {
  g_autoptr(GString) words = g_string_new(NULL);
  g_string_printf(words, "radius=%g edge=%s", g_test_rand_bit() ? any_size(200) : 0,
                  test_edges[g_test_rand_int_range(0, 4)]);
  if (g_test_rand_bit())
    g_string_append_printf(words, " scatter=%g scatter-size=%g",
                           g_test_rand_bit() ? any_size(200) : 200 + any_size(800), any_size(50));
  if (g_test_rand_bit())
    g_string_append_printf(words, " refraction=%g bevel=%g dispersion=100",
                           g_test_rand_bit() ? any_size(200) : 400 + any_size(600), any_size(300));
  if (g_test_rand_bit())
    g_string_append_printf(words, " rim=70 edge-shade=30 rim-width=%g", any_size(100));
  if (g_test_rand_bit()) {
    static const char *const patterns[] = {"reeded", "hammered", "rippled", "layer"};
    g_string_append_printf(words, " pattern=%s pattern-layer=map",
                           patterns[g_test_rand_int_range(0, 4)]);
    g_string_append_printf(words, " pattern-size=%g", any_size(200));
    g_string_append_printf(words, " pattern-depth=%g", any_size(200));
    g_string_append_printf(words, " pattern-angle=%d", g_test_rand_int_range(-90, 90));
  }
  if (g_test_rand_bit())
    g_string_append_printf(words, " shadow=60 shadow-size=%g", any_size(200));
  static const char *const switches[] = {"sample=selection",
                                         "light=perceptual",
                                         "mix=70",
                                         "vary=gradient start-y=10 end-x=70",
                                         "grain=30 dither=true",
                                         "saturation=150 tint-opacity=9"};
  for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
    if (g_test_rand_bit())
      g_string_append_printf(words, " %s", switches[i]);
  g_test_message("%s", words->str);
  return test_settings(&fb_frosted_glass, words->str);
}

static FbRect random_part(FbRect whole) {
  const FbRect part = {g_test_rand_int_range(0, whole.width),
                       g_test_rand_int_range(0, whole.height), g_test_rand_int_range(1, 150),
                       g_test_rand_int_range(1, 150)};
  return fb_rect_intersect(part, whole);
}

static void test_crop_equals_full_render(void) {
  static const char *const encodings[] = {"RGBA float", "RGB float", "R'G'B' u8", "Y'A u16"};
  const FbSize size = {331, 293};
  g_autoptr(FbPicture) round =
      test_picture("Y u8", size.width, size.height, paint_circle, &(Circle){140, 170, 150});
  for (int i = 0; i < 60; i++) {
    g_autoptr(FbPicture) picture =
        test_picture(encodings[i % 4], size.width, size.height, paint_random, NULL);
    const FbSettings settings = random_settings();
    FbInputs inputs = {picture, i % 7 == 0, .noise = round, .selection = i % 3 ? round : NULL,
                       .shape = i % 5 ? NULL : round};
    g_object_set(gegl_config(), "threads", 3, NULL);
    g_autoptr(FbPicture) whole = test_try_render(&settings, &inputs, NULL);

    // The crop is given only the pixels that the core says it reads.
    const FbRect crop = random_part(picture->area);
    const FbSettings untouched = test_settings(&fb_frosted_glass, "radius=0");
    g_autoptr(FbPicture) held = test_render_view(&untouched, &(FbInputs){picture}, size,
                                                 fb_render_reads(&settings, size, false, crop));
    inputs.picture = held;
    g_object_set(gegl_config(), "threads", 1, NULL);
    g_autoptr(FbPicture) part = test_render_view(&settings, &inputs, size, crop);
    test_assert_same_pixels(part, whole);
  }
}

static void test_any_size_and_view(void) {
  for (int i = 0; i < 60; i++) {
    const FbSize size = {g_test_rand_int_range(1, i % 2 ? 4 : 150), g_test_rand_int_range(1, 60)};
    const FbSize view = {g_test_rand_int_range(1, size.width + 1),
                         g_test_rand_int_range(1, size.height + 1)};
    g_autoptr(FbPicture) picture =
        test_picture("RGBA float", size.width, size.height, paint_random, NULL);
    g_autoptr(FbPicture) specks = test_picture("Y u8", size.width, size.height, paint_random, NULL);
    const FbSettings settings = random_settings();
    g_autoptr(FbPicture) result = test_render_view(
        &settings,
        &(FbInputs){picture, .noise = picture, .selection = specks, .shape = i % 3 ? NULL : specks},
        view, fb_rect_of_size(view));
    FOR_EACH_PIXEL (x, y, result->area) {
      const RefPixel p = pixel_of(result, x, y);
      g_assert_true(isfinite(p.r + p.g + p.b) && p.a >= 0 && p.a <= 1.0001);
    }
  }
}

static void paint_waves(int x, int y, float rgba[4], const void *data) {
  paint_grey(rgba, 0.4 + 0.15 * (sin(x / 14.0) + sin(y / 11.0)));
}

static void test_small_view_shows_the_result(void) {
  const FbSize size = {400, 400}, view = {100, 100};
  const Circle circle = {200, 200, 170};
  g_autoptr(FbPicture) picture = test_picture("RGB float", 400, 400, paint_waves, NULL);
  g_autoptr(FbPicture) selection = test_picture("Y u8", 400, 400, paint_circle, &circle);
  const FbInputs inputs = {picture, .selection = selection};
  const FbSettings settings = test_settings(
      &fb_frosted_glass,
      "radius=4 refraction=30 bevel=60 rim=60 rim-width=24 scatter=16 scatter-size=40 grain=10");
  const FbSettings untouched = test_settings(&fb_frosted_glass, "radius=0");
  g_autoptr(FbPicture) full = test_render_view(&settings, &inputs, size, picture->area);
  g_autoptr(FbPicture) expected =
      test_render_view(&untouched, &(FbInputs){full}, view, fb_rect_of_size(view));
  g_autoptr(FbPicture) preview = test_render_view(&settings, &inputs, view, expected->area);
  FOR_EACH_PIXEL (x, y, preview->area)
    if (circle_depth(&circle, 4 * x + 2, 4 * y + 2) > 0)
      assert_near(pixel_of(preview, x, y), pixel_of(expected, x, y), 0.04);
}

static void test_small_pane_reads_little(void) {
  const FbSettings settings =
      test_settings(&fb_frosted_glass, "radius=20 scatter=10 refraction=20 dispersion=100 rim=50");
  const FbRect pane = {9000, 7000, 300, 200};
  g_assert_true(fb_rect_contains(fb_rect_grow(pane, 64, 64),
                                 fb_render_reads(&settings, (FbSize){20000, 20000}, false, pane)));
}

// Under `sample=selection` the mean keeps all its pixels, and this selection changes nothing else.
static void test_coarse_mean_serves_as_well(void) {
  static const char *const looks[] = {
      "radius=12 scatter=200", "radius=30 scatter=300 scatter-size=90",
      "radius=30 scatter=200 refraction=500 bevel=60", "radius=20 pattern=rippled"};
  g_autoptr(FbPicture) picture = test_picture("RGB float", 400, 300, paint_shapes, NULL);
  g_autoptr(FbPicture) all = test_picture("Y u8", 400, 300, paint_flat, (float[]){1, 1, 1, 1});
  for (size_t i = 0; i < G_N_ELEMENTS(looks); i++) {
    g_autoptr(FbPicture) coarse = glass(&(FbInputs){picture}, "%s", looks[i]);
    g_autoptr(FbPicture) fine =
        glass(&(FbInputs){picture, .selection = all}, "%s sample=selection", looks[i]);
    FOR_EACH_PIXEL (x, y, picture->area)
      assert_near(pixel_of(coarse, x, y), pixel_of(fine, x, y), 0.03);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_each_isa("/glass/crop-equals-full-render", test_crop_equals_full_render);
  g_test_add_func("/glass/any-size-and-view", test_any_size_and_view);
  g_test_add_func("/glass/small-view-shows-the-result", test_small_view_shows_the_result);
  g_test_add_func("/glass/small-pane-reads-little", test_small_pane_reads_little);
  g_test_add_func("/glass/coarse-mean-serves-as-well", test_coarse_mean_serves_as_well);
  return g_test_run();
}
